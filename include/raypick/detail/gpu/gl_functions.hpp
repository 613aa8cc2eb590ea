// The OpenGL calls that raypick makes, found through the caller's loader. It needs no OpenGL header, and so
// clashes with none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include <raypick/detail/errors.hpp>

#if defined(_WIN32) && !defined(_WIN64)
#define RAYPICK_GL_CALL __stdcall
#else
#define RAYPICK_GL_CALL
#endif

namespace raypick::detail::gl {

// These are OpenGL's constants, in lower case and without the prefix GL_. A few long names are shortened.
enum : unsigned {
    version = 0x1F02,
    unsigned_int = 0x1405,
    rgba_integer = 0x8D99,
    max_color_attachments = 0x8CDF,
    color_attachment0 = 0x8CE0,
    read_buffer = 0x0C02,
    read_framebuffer = 0x8CA8,
    read_framebuffer_binding = 0x8CAA,
    draw_framebuffer = 0x8CA9,
    draw_framebuffer_binding = 0x8CA6,
    sample_buffers = 0x80A8,
    framebuffer_complete = 0x8CD5,
    attachment_blue_size = 0x8214,
    attachment_component_type = 0x8211,
    attachment_object_type = 0x8CD0,
    pack_swap_bytes = 0x0D00,
    pack_row_length = 0x0D02,
    pack_skip_rows = 0x0D03,
    pack_skip_pixels = 0x0D04,
    pixel_pack_buffer = 0x88EB,
    pixel_pack_buffer_binding = 0x88ED,
    storage_buffer = 0x90D2,
    storage_buffer_binding = 0x90D3,
    storage_buffer_start = 0x90D4,
    storage_buffer_size = 0x90D5,
    max_storage_block_size = 0x90DE,
    static_draw = 0x88E4,
    stream_read = 0x88E1,
    map_read_bit = 1,
    sync_gpu_commands_complete = 0x9117,
    sync_flush_commands_bit = 1,
    sync_status = 0x9114,
    unsignaled = 0x9118,
    already_signaled = 0x911A,
    timeout_expired = 0x911B,
    wait_failed = 0x911D,
    compute_shader = 0x91B9,
    link_status = 0x8B82,
    current_program = 0x8B8D,
    buffer_update_barrier_bit = 0x200,
};

template <class Returned, class... Arguments>
using Call = Returned(RAYPICK_GL_CALL*)(Arguments...);

enum class Dialect { desktop, es, webgl };

/// `version_string` is `GL_VERSION`, which is null if no context is current.
inline Dialect dialect_of(const unsigned char* version_string) {
    const char* text = version_string != nullptr ? reinterpret_cast<const char*>(version_string) : "";
    if (std::strstr(text, "WebGL") != nullptr) {
        return Dialect::webgl;
    }
    return std::strstr(text, "OpenGL ES") == text ? Dialect::es : Dialect::desktop;
}

/// Pointers to OpenGL's functions, named without the prefix `gl`. One that has not been loaded is null.
struct Functions {
    Dialect dialect = Dialect::desktop;

    Call<const unsigned char*, unsigned> GetString = nullptr;
    Call<void, unsigned, int*> GetIntegerv = nullptr;
    Call<void, unsigned, int> PixelStorei = nullptr;
    Call<void, unsigned> ReadBuffer = nullptr;
    Call<void, int, int, int, int, unsigned, unsigned, void*> ReadPixels = nullptr;
    Call<void, unsigned, unsigned> BindFramebuffer = nullptr;
    Call<unsigned, unsigned> CheckFramebufferStatus = nullptr;
    Call<void, unsigned, unsigned, unsigned, int*> GetFramebufferAttachmentParameteriv = nullptr;
    Call<unsigned char, unsigned> IsFramebuffer = nullptr;
    Call<unsigned char, unsigned> IsBuffer = nullptr;
    Call<void, int, unsigned*> GenBuffers = nullptr;
    Call<void, int, const unsigned*> DeleteBuffers = nullptr;
    Call<void, unsigned, unsigned> BindBuffer = nullptr;
    Call<void, unsigned, std::ptrdiff_t, const void*, unsigned> BufferData = nullptr;
    Call<void, unsigned, std::ptrdiff_t, std::ptrdiff_t, const void*> BufferSubData = nullptr;
    Call<void*, unsigned, unsigned> FenceSync = nullptr;
    Call<unsigned, void*, unsigned, std::uint64_t> ClientWaitSync = nullptr;
    Call<void, void*> DeleteSync = nullptr;

    // WebGL cannot map a buffer, and OpenGL ES has no other way to read one.
    Call<void*, unsigned, std::ptrdiff_t, std::ptrdiff_t, unsigned> MapBufferRange = nullptr;
    Call<unsigned char, unsigned> UnmapBuffer = nullptr;
    Call<void, unsigned, std::ptrdiff_t, std::ptrdiff_t, void*> GetBufferSubData = nullptr;

    // WebGL polls a fence with these. Emscripten 4's loader gives `glClientWaitSync` the wrong signature.
    Call<void, void*, unsigned, int, int*, int*> GetSynciv = nullptr;
    Call<void> Flush = nullptr;

    // These are loaded only for `Needs::compute`.
    Call<void, unsigned, unsigned, int*> GetIntegeri_v = nullptr;
    Call<void, unsigned, unsigned, std::int64_t*> GetInteger64i_v = nullptr;
    Call<void, unsigned, std::int64_t*> GetInteger64v = nullptr;
    Call<void, unsigned, unsigned, unsigned> BindBufferBase = nullptr;
    Call<void, unsigned, unsigned, unsigned, std::ptrdiff_t, std::ptrdiff_t> BindBufferRange = nullptr;
    Call<unsigned, unsigned, int, const char* const*> CreateShaderProgramv = nullptr;
    Call<void, unsigned, unsigned, int*> GetProgramiv = nullptr;
    Call<void, unsigned, int, int*, char*> GetProgramInfoLog = nullptr;
    Call<void, unsigned> UseProgram = nullptr;
    Call<void, unsigned> DeleteProgram = nullptr;
    Call<void, unsigned, unsigned, unsigned> DispatchCompute = nullptr;
    Call<void, unsigned> Barrier = nullptr;  ///< glMemoryBarrier, whose own name is a macro of windows.h.

    enum class Needs { readback, compute };

    /// Finds each function with `loader(name)`. Fails, naming one, if any that is needed is missing.
    template <class Loader>
    static Result<Functions> load(Loader loader, Needs needs) {
        Functions gl;
        const char* missing = nullptr;
        const auto find = [&](auto& call, const char* name) {
            call = reinterpret_cast<std::remove_reference_t<decltype(call)>>(loader(name));
            missing = call == nullptr ? name : missing;
        };
#define RAYPICK_FIND(name) find(gl.name, "gl" #name)
        RAYPICK_FIND(GetIntegerv), RAYPICK_FIND(PixelStorei), RAYPICK_FIND(ReadBuffer),
            RAYPICK_FIND(ReadPixels);
        RAYPICK_FIND(BindFramebuffer), RAYPICK_FIND(CheckFramebufferStatus),
            RAYPICK_FIND(GetFramebufferAttachmentParameteriv);
        RAYPICK_FIND(GenBuffers), RAYPICK_FIND(DeleteBuffers), RAYPICK_FIND(BindBuffer),
            RAYPICK_FIND(BufferData);
        RAYPICK_FIND(BufferSubData), RAYPICK_FIND(GetString), RAYPICK_FIND(IsFramebuffer),
            RAYPICK_FIND(IsBuffer);
        RAYPICK_FIND(FenceSync), RAYPICK_FIND(ClientWaitSync), RAYPICK_FIND(DeleteSync);
        gl.dialect = missing == nullptr ? dialect_of(gl.GetString(version)) : Dialect::desktop;
        if (gl.dialect == Dialect::webgl) {
            RAYPICK_FIND(GetSynciv), RAYPICK_FIND(Flush), RAYPICK_FIND(GetBufferSubData);
        } else {
            RAYPICK_FIND(MapBufferRange), RAYPICK_FIND(UnmapBuffer);
        }
        if (needs == Needs::compute) {
            RAYPICK_FIND(GetIntegeri_v), RAYPICK_FIND(GetInteger64i_v), RAYPICK_FIND(GetInteger64v);
            RAYPICK_FIND(BindBufferBase), RAYPICK_FIND(BindBufferRange), RAYPICK_FIND(CreateShaderProgramv);
            RAYPICK_FIND(GetProgramiv), RAYPICK_FIND(GetProgramInfoLog), RAYPICK_FIND(UseProgram);
            RAYPICK_FIND(DeleteProgram), RAYPICK_FIND(DispatchCompute), find(gl.Barrier, "glMemoryBarrier");
        }
#undef RAYPICK_FIND
        return missing == nullptr
                   ? Result(gl)
                   : make_error(
                         ErrorCode::graphics_failure,
                         {"the OpenGL loader has no ", missing,
                          gl.dialect == Dialect::webgl
                              ? ": WebGL needs version 2 and `webgl_loader`, and has no compute shaders"
                              : ""});
    }

    /// Returns one integer of the context's state.
    [[nodiscard]] unsigned get(unsigned name) const {
        int value = 0;
        GetIntegerv(name, &value);
        return static_cast<unsigned>(value);
    }
};

/// Sets one piece of the context's state, and restores the caller's value at the end of the scope.
template <class Value>
class ScopedState {
public:
    ScopedState(Call<void, unsigned, Value> set, unsigned target, unsigned before, Value value)
        : set_(set), target_(target), before_(static_cast<Value>(before)) {
        set(target, value);
    }
    ~ScopedState() { set_(target_, before_); }
    ScopedState(const ScopedState&) = delete;
    ScopedState& operator=(const ScopedState&) = delete;

private:
    Call<void, unsigned, Value> set_;
    unsigned target_;
    Value before_;
};

}  // namespace raypick::detail::gl

#undef RAYPICK_GL_CALL
