// Readback on WebGL 2, for programs built with Emscripten and linked with -sMAX_WEBGL_VERSION=2. Opt in by
// including it.
#pragma once

#include <cstring>

#include <raypick/gpu/opengl.hpp>

// These are Emscripten's own. Its headers for them would bring in OpenGL's, which may clash with the
// caller's.
extern "C" {
void* emscripten_webgl_get_proc_address(const char* name);
void emscripten_glGetBufferSubData(unsigned target, long offset, long size, void* data);
}

namespace raypick {

/// The loader to give `GlReadback::create` on WebGL. Emscripten's own loaders, and those of GLFW and SDL on
/// top of them, cannot find `glGetBufferSubData`, which is WebGL's only way to read a buffer.
inline void* webgl_loader(const char* name) {
    return std::strcmp(name, "glGetBufferSubData") == 0
               ? reinterpret_cast<void*>(&emscripten_glGetBufferSubData)
               : emscripten_webgl_get_proc_address(name);
}

}  // namespace raypick
