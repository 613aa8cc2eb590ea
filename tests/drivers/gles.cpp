#include "drivers/gl_checks.hpp"

namespace test {

struct OpenGlEs : GlApi<support::GlDialect::es> {
    static constexpr Abilities can{.invert_depth_range = true, .multisample_ids = false};
};

}  // namespace test

RAYPICK_TEST_BACKEND(test::OpenGlEs, "OpenGL ES", "[gles]")

TEST_CASE("OpenGL ES: an attachment that cannot be read as IDs is refused", "[gles]") {
    test::check_gl_attachments<test::OpenGlEs>();
}
