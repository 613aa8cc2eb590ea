// An OpenGL context with no window. It comes from EGL, or from the page under Emscripten.
#pragma once

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include <epoxy/gl.h>
#endif

namespace support {

enum class GlDialect {
    desktop,  ///< OpenGL 4.5.
    es,       ///< OpenGL ES 3.0, which under Emscripten is WebGL 2.
};

/// It stays current for as long as it lives.
class GlContext {
public:
    /// Throws `NoDriver`.
    explicit GlContext(GlDialect dialect);
    ~GlContext();
    GlContext(const GlContext&) = delete;
    GlContext& operator=(const GlContext&) = delete;

    static void* load(const char* name);

private:
    void* handle_ = nullptr;
};

}  // namespace support
