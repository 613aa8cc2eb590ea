// Copies part of an ID attachment through a pack buffer.
#pragma once

#include <array>
#include <optional>
#include <span>

#include <raypick/detail/gpu/attachment.hpp>
#include <raypick/detail/gpu/gl_buffer.hpp>

namespace raypick::detail::gl {

/// Checks a colour attachment of the framebuffer that is bound for reading, whose name is `framebuffer`.
inline Result<void> check_attachment(const Functions& gl, unsigned framebuffer, unsigned color_index) {
    const auto parameter = [&](unsigned what) {
        int value = 0;
        gl.GetFramebufferAttachmentParameteriv(read_framebuffer, color_attachment0 + color_index, what,
                                               &value);
        return static_cast<unsigned>(value);
    };
    const auto refuse = [&](const char* fault) {
        return make_error(ErrorCode::invalid_argument,
                          {"colour attachment ", color_index, " of framebuffer ", framebuffer, fault});
    };
    if (gl.CheckFramebufferStatus(read_framebuffer) != framebuffer_complete) {
        return refuse(" cannot be read, since the framebuffer is not complete");
    }
    if (color_index >= gl.get(max_color_attachments) || parameter(attachment_object_type) == 0) {
        return refuse(" does not exist: attach a GL_RGBA32UI image there");
    }
    // The depth is in the blue channel, which `GL_R32UI` and `GL_RG32UI` lack.
    if (parameter(attachment_component_type) != unsigned_int || parameter(attachment_blue_size) != 32) {
        return refuse(" does not have the format GL_RGBA32UI");
    }
    // `GL_SAMPLE_BUFFERS` describes the framebuffer that is bound for drawing.
    const ScopedState drawn(gl.BindFramebuffer, draw_framebuffer, gl.get(draw_framebuffer_binding),
                            framebuffer);
    return gl.get(sample_buffers) == 0 ? Result<void>() : multisampled_error();
}

/// Starts copying `rect` to `buffer`, and sets the buffer's fence.
inline Result<void> copy_attachment(const Functions& gl, unsigned framebuffer, unsigned color_index,
                                    const PixelRect& rect, FencedBuffer& buffer) {
    if (buffer.is_lost()) {
        return make_error(ErrorCode::graphics_failure, {"the ring's OpenGL context is not current, or has "
                                                        "been lost: make a new ring for a new context"});
    }
    if (gl.IsFramebuffer(framebuffer) == 0) {
        return make_error(ErrorCode::invalid_argument, {"there is no framebuffer object ", framebuffer,
                                                        ": draw IDs into a GL_RGBA32UI attachment of one"});
    }
    const ScopedState bound_framebuffer(gl.BindFramebuffer, read_framebuffer,
                                        gl.get(read_framebuffer_binding), framebuffer);
    if (auto checked = check_attachment(gl, framebuffer, color_index); !checked) {
        return checked;
    }
    const std::size_t size = *count_pixels(rect) * sizeof(IdTexel);
    buffer.allocate(size);
    const auto bound = buffer.bind();
    // OpenGL 3.2 and ES 3.0 cannot find the size of a texture from its attachment, and read past its edge
    // with no error. If the last pixel is outside, WebGL must leave this in its place, and Mesa does too.
    gl.BufferSubData(pixel_pack_buffer, static_cast<std::ptrdiff_t>(size - sizeof(IdTexel)), sizeof(IdTexel),
                     unwritten_texel.data());
    // A texel is sixteen bytes, which meets any pack alignment.
    const auto cleared = [&gl](unsigned name) {
        return ScopedState<int>(gl.PixelStorei, name, gl.get(name), 0);
    };
    const std::array packing{cleared(pack_row_length), cleared(pack_skip_rows), cleared(pack_skip_pixels)};
    std::optional<ScopedState<int>> byte_order;
    if (gl.dialect == Dialect::desktop) {
        byte_order.emplace(gl.PixelStorei, pack_swap_bytes, gl.get(pack_swap_bytes), 0);
    }
    const unsigned read_before = gl.get(read_buffer);
    gl.ReadBuffer(color_attachment0 + color_index);
    gl.ReadPixels(rect.first.x, rect.first.y, rect.width, rect.height, rgba_integer, unsigned_int, nullptr);
    gl.ReadBuffer(read_before);
    buffer.set_fence();
    return {};
}

/// Reads what `copy_attachment` copied. Fails if the rectangle reached outside the attachment.
inline Result<void> read_attachment(FencedBuffer& buffer, std::span<IdTexel> texels) {
    const Result<void> read = buffer.read(std::as_writable_bytes(texels));
    return !read || !is_unwritten(texels.back()) ? read : too_small_error();
}

}  // namespace raypick::detail::gl
