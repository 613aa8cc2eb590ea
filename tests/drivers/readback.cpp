#include "drivers/drivers.hpp"

TEMPLATE_TEST_CASE("The ring reads what the CPU picks, through resizes, and may be dropped at any time", "",
                   test::OpenGl, test::Vulkan) {
    TestType api;
    support::Showcase show(TestType::convention);
    {
        rp::ReadbackRing ring(api.readback(), 8);
        const auto lasso = rp::Region::lasso({{100, 100}, {400, 180}, {330, 400}});
        std::vector<rp::Camera<float>> cameras;
        for (const int width : {640, 320, 800}) {
            show.frame.width = width;
            show.frame.viewport[2] = static_cast<float>(width);
            cameras.push_back(*rp::Camera<float>::create(show.frame.view_projection,
                                                         {TestType::convention, {640, 480}, {width, 480}}));
            api.frame(show.frame, ring.backend(), [&](const auto& source) {
                REQUIRE(*ring.request(cameras.back(), show.cursor, source) == rp::ReadStatus::pending);
                REQUIRE(*ring.request(cameras.back(), lasso, source) == rp::ReadStatus::pending);
            });
        }
        const auto next = [&ring] {
            auto answer = *ring.poll();
            for (; answer.status == rp::ReadStatus::pending; answer = *ring.poll()) {
            }
            return answer;
        };
        for (const auto& camera : cameras) {
            const auto hit = next().hit.value();
            const auto expected =
                rp::closest_hit(*camera.ray(*camera.pixel(show.cursor)), show.scene).value();
            CHECK((hit.id == rp::image_id(expected.object) && hit.primitive == expected.primitive));
            CHECK(test::gap(hit.position.value(), expected.position) < 1e-3);
            CHECK(next().ids == rp::Selection<std::uint32_t>{1, 2});
        }
        api.frame(show.frame, ring.backend(), [&](const auto& source) {
            REQUIRE(ring.request(cameras.back(), rp::WindowPoint{3, 3}, source, {.radius = 5}));
        });
        CHECK(ring.wait()->status == rp::ReadStatus::miss);
        api.frame(show.frame, ring.backend(),
                  [&](const auto& source) { REQUIRE(ring.request(cameras.back(), lasso, source)); });
    }
    api.check_quiet();
}

TEST_CASE("OpenGL's state is left as it was found") {
    const test::OpenGl api;
    const support::Showcase show(rp::opengl);
    const rp::GlAttachment source{api.renderer->draw(show.frame)};
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, 1024, nullptr, GL_STATIC_DRAW);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 2, buffer, 256, 64);
    glPixelStorei(GL_PACK_ROW_LENGTH, 99);
    glPixelStorei(GL_PACK_SKIP_ROWS, 3);
    glNamedFramebufferReadBuffer(source.framebuffer, GL_NONE);
    const auto state = [] {
        std::vector<GLint> values;
        for (const GLenum name : std::array<GLenum, 6>{
                 GL_PIXEL_PACK_BUFFER_BINDING, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,
                 GL_READ_FRAMEBUFFER_BINDING, GL_CURRENT_PROGRAM, GL_SHADER_STORAGE_BUFFER_BINDING}) {
            glGetIntegerv(name, &values.emplace_back());
        }
        for (GLuint index = 0; index < 4; ++index) {
            glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, index, &values.emplace_back());
        }
        GLint64 start = 0;
        glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, 2, &start);
        values.push_back(static_cast<GLint>(start));
        return values;
    };
    const auto before = state();

    rp::ReadbackRing ring(test::OpenGl::readback());
    REQUIRE(ring.request(show.camera, show.cursor, source, {.radius = 3}));
    CHECK(ring.wait()->hit.value().id == 2);
    CHECK(test::fails(ring.request(show.camera, show.cursor, rp::GlAttachment{source.framebuffer, 1}),
                      rp::ErrorCode::invalid_argument, "GL_RGBA32UI"));
    auto tracer = test::OpenGl::tracer();
    const auto geometry = rp::FlatGeometry::create(show.scene);
    REQUIRE((tracer.upload(*geometry) && tracer.upload(*rp::FlatObjects::create(show.scene, *geometry))));
    CHECK(test::OpenGl::trace(tracer, std::vector<rp::GpuRay>{*show.camera.ray(show.cursor)}).at(0).id == 2);

    CHECK(state() == before);
    GLint read_buffer = -1;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source.framebuffer);
    glGetIntegerv(GL_READ_BUFFER, &read_buffer);
    CHECK(read_buffer == GL_NONE);
    test::OpenGl::check_quiet();
}

TEST_CASE("On Vulkan a request is pending until it is submitted, and cannot reach outside its image") {
    test::Vulkan api;
    const support::Showcase show(rp::vulkan);
    {
        rp::ReadbackRing ring(api.readback());
        api.frame(show.frame, ring.backend(), [&](rp::VulkanAttachment source) {
            REQUIRE(ring.request(show.camera, show.cursor, source));
            CHECK(ring.poll()->status == rp::ReadStatus::pending);
            CHECK(test::fails(ring.wait(), rp::ErrorCode::in_use, "not submitted"));
            source.extent.width = 100;
            CHECK(test::fails(ring.request(show.camera, show.cursor, source), rp::ErrorCode::out_of_range,
                              "smaller"));
        });
        CHECK(ring.wait()->status == rp::ReadStatus::hit);
    }
    api.check_quiet();
}
