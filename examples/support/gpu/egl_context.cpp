#include <array>

#include <epoxy/egl.h>

#include "support/gpu/frame.hpp"
#include "support/gpu/gl_context.hpp"

namespace support {
namespace {

EGLDisplay surfaceless_display() {
    return epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")
               ? eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr)
               : EGL_NO_DISPLAY;
}

}  // namespace

GlContext::GlContext(GlDialect dialect) {
    const bool is_es = dialect == GlDialect::es;
    EGLDisplay display = surfaceless_display();
    // A desktop context has the core profile unless another is asked for.
    const std::array<EGLint, 5> wanted{EGL_CONTEXT_MAJOR_VERSION, is_es ? 3 : 4, EGL_CONTEXT_MINOR_VERSION,
                                       is_es ? 0 : 5, EGL_NONE};
    if (display != EGL_NO_DISPLAY && eglInitialize(display, nullptr, nullptr) != 0 &&
        eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) != 0) {
        handle_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
    }
    if (handle_ == EGL_NO_CONTEXT || eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, handle_) == 0) {
        throw NoDriver(is_es ? "there is no OpenGL ES 3 driver that runs without a window"
                             : "there is no OpenGL 4.5 driver that runs without a window");
    }
}

GlContext::~GlContext() {
    eglMakeCurrent(surfaceless_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(surfaceless_display(), handle_);
}

void* GlContext::load(const char* name) {
    return reinterpret_cast<void*>(eglGetProcAddress(name));
}

}  // namespace support
