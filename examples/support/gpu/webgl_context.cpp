#include <raypick/gpu/webgl.hpp>

#include "support/gpu/frame.hpp"
#include "support/gpu/gl_context.hpp"
#include "support/gpu/page.hpp"

namespace support {

GlContext::GlContext(GlDialect dialect)
    : handle_(dialect == GlDialect::es ? page_create_context() : nullptr) {
    if (handle_ == nullptr) {
        throw NoDriver("there is no WebGL 2 in this browser");
    }
}

GlContext::~GlContext() {
    page_destroy_context(handle_);
}

void* GlContext::load(const char* name) {
    return raypick::webgl_loader(name);
}

}  // namespace support
