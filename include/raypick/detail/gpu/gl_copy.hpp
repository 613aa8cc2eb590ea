// Starts the copy of part of an ID attachment to a pack buffer.
#pragma once

#include <array>

#include <raypick/detail/gpu/gl_buffer.hpp>
#include <raypick/select/id_image.hpp>

namespace raypick::detail::gl {

/// Starts copying `rect` to `buffer`, and sets the buffer's fence. Fails if the attachment is not a complete
/// `GL_RGBA32UI` one.
inline Result<void> copy_attachment(const Functions& gl, unsigned framebuffer, unsigned color_index,
                                    const PixelRect& rect, FencedBuffer& buffer) {
    const ScopedState bound_framebuffer(gl.BindFramebuffer, read_framebuffer,
                                        gl.get(read_framebuffer_binding), framebuffer);
    const unsigned attachment = color_attachment0 + color_index;
    const auto attachment_parameter = [&](unsigned what) {
        int value = 0;
        gl.GetFramebufferAttachmentParameteriv(read_framebuffer, attachment, what, &value);
        return static_cast<unsigned>(value);
    };
    if (framebuffer == 0 || gl.CheckFramebufferStatus(read_framebuffer) != framebuffer_complete ||
        attachment_parameter(attachment_object_type) == 0 ||
        attachment_parameter(attachment_component_type) != unsigned_int ||
        attachment_parameter(attachment_red_size) != 32) {
        return make_error(ErrorCode::invalid_argument, {"colour attachment ", color_index, " of framebuffer ",
                                                        framebuffer, " is not a complete GL_RGBA32UI one"});
    }
    buffer.allocate(*count_pixels(rect) * sizeof(IdTexel));
    const auto bound = buffer.bind();
    // A texel is sixteen bytes, which meets any pack alignment.
    const auto cleared = [&gl](unsigned name) {
        return ScopedState<int>(gl.PixelStorei, name, gl.get(name), 0);
    };
    const std::array packing{cleared(pack_row_length), cleared(pack_skip_rows), cleared(pack_skip_pixels)};
    const unsigned read_before = gl.get(read_buffer);
    gl.ReadBuffer(attachment);
    gl.ReadPixels(rect.first.x, rect.first.y, rect.width, rect.height, rgba_integer, unsigned_int, nullptr);
    gl.ReadBuffer(read_before);
    buffer.set_fence();
    return {};
}

}  // namespace raypick::detail::gl
