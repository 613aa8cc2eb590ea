#include "support/cameras.hpp"

namespace {

rp::Result<rp::Camera<float>> on(const rp::Screen& screen) {
    return rp::Camera<float>::create(glm::mat4(1), screen);
}

}  // namespace

TEST_CASE("A fractional display scale") {
    const auto camera = on({.window = {800, 600}, .framebuffer = {1200, 900}});
    CHECK(camera->to_framebuffer(rp::WindowPoint{400, 300}) == rp::FramebufferPoint{600, 450});
    CHECK(camera->to_ndc(rp::WindowPoint{400, 300}) == rp::Ndc{0, 0});
    CHECK(camera->pixel({2, 2}) == rp::Pixel{3, 896});
    CHECK(camera->to_window(rp::FramebufferPoint{300, 150}) == rp::WindowPoint{200, 500});
    CHECK(camera->to_framebuffer(rp::Ndc{0.5, -0.5}) == rp::FramebufferPoint{900, 225});
}

TEST_CASE("The viewport's offset is applied once") {
    const auto right =
        on({.window = {800, 400}, .framebuffer = {800, 400}, .viewport = rp::Viewport{400, 0, 400, 400}});
    CHECK(right->to_ndc(rp::WindowPoint{600, 200}) == rp::Ndc{0, 0});
    CHECK_FALSE(right->ray(rp::WindowPoint{200, 200}));
    CHECK_FALSE(right->pixel({200, 200}));
    CHECK_FALSE(right->ray(rp::Pixel{399, 7}));
    CHECK_FALSE(right->ray(rp::Ndc{1.01, 0}));
    CHECK(right->drag_ray({200, 200}).value().origin == glm::vec3(-2, 0, -1));

    const auto left =
        on({.window = {800, 400}, .framebuffer = {800, 400}, .viewport = rp::Viewport{0, 0, 400, 400}});
    CHECK(right->ray(rp::WindowPoint{400, 0}));
    CHECK_FALSE(left->ray(rp::WindowPoint{400, 0}));
    CHECK_FALSE(left->ray(rp::WindowPoint{0, 400}));
}

TEST_CASE("A viewport that overhangs the framebuffer is picked only where it is drawn") {
    const auto camera =
        on({.window = {100, 100}, .framebuffer = {100, 100}, .viewport = rp::Viewport{-100, 0, 200, 100}});
    CHECK(camera->ray(rp::WindowPoint{50, 50}).value().origin.x == 0.5F);
    CHECK_FALSE(camera->ray(rp::WindowPoint{-0.25, 50}));
    CHECK_FALSE(camera->pixel({-0.25, 50}));
}

TEST_CASE("A row index is not a position") {
    const auto camera = on(test::plain_screen(4, 4));
    CHECK(camera->pixel({0, 0}) == rp::Pixel{0, 3});
    CHECK(camera->pixel({1, 0.5}) == rp::Pixel{1, 3});
    CHECK(camera->pixel({3.9, 3.5}) == rp::Pixel{3, 0});
    CHECK(camera->to_ndc(rp::WindowPoint{0, 0.5}).y == 0.75);
    CHECK(camera->ray(rp::Pixel{0, 3}).value().origin == glm::vec3(-0.75F, 0.75F, -1));
    CHECK(camera->unproject(rp::Pixel{0, 3}, 0.75) == glm::vec3(-0.75F, 0.75F, 0.5F));
    CHECK(on(test::plain_screen(4, 4, rp::direct3d))->pixel({1, 0.5}) == rp::Pixel{1, 0});
}

TEST_CASE("A view in a panel") {
    const auto camera = on({.window = {200, 100}, .framebuffer = {512, 512}, .panel_origin = {30, 70}});
    CHECK(camera->to_ndc(rp::WindowPoint{80, 95}) == rp::Ndc{-0.5, 0.5});
    CHECK(camera->to_window(rp::Ndc{0.5, -1}) == rp::WindowPoint{180, 170});
    CHECK_FALSE(camera->ray(rp::WindowPoint{29, 95}));
}

TEST_CASE("A rotated Android surface") {
    struct Case {
        rp::PreRotation rotation;
        rp::Size stored;
        rp::FramebufferPoint image;
        rp::Pixel pixel;
        glm::dmat2 turn;  // what the application does to clip x and y
    };
    for (const Case& c :
         {Case{rp::PreRotation::clockwise_90, {100, 200}, {75, 150}, {74, 150}, {0, 1, -1, 0}},
          Case{rp::PreRotation::clockwise_180, {200, 100}, {50, 75}, {49, 74}, {-1, 0, 0, -1}},
          Case{rp::PreRotation::clockwise_270, {100, 200}, {25, 50}, {25, 49}, {0, -1, 1, 0}}}) {
        const auto camera = rp::Camera<double>::create(glm::dmat4(c.turn), {.convention = rp::vulkan,
                                                                            .window = {200, 100},
                                                                            .framebuffer = c.stored,
                                                                            .pre_rotation = c.rotation});
        CHECK(camera->to_framebuffer(rp::WindowPoint{150, 25}) == c.image);
        CHECK(camera->pixel({150, 25}) == c.pixel);
        // The user sees the upright picture, so the ray is that of an unrotated camera.
        CHECK(test::gap(camera->ray(rp::WindowPoint{150, 25}).value().origin, {0.5, -0.5, 0}) < 1e-15);
        CHECK(camera->project({0.5, -0.5, 0.5}).value().window == rp::WindowPoint{150, 25});
    }
}

TEST_CASE("A bad screen is named") {
    const auto empty = rp::ErrorCode::empty_viewport;
    CHECK(test::fails(
        on({.window = {800, 600}, .framebuffer = {800, 600}, .viewport = rp::Viewport{0, 0, 800, 0}}), empty,
        "viewport is empty (800 x 0)"));
    CHECK(test::fails(on(test::plain_screen(800, 0)), empty, "viewport is empty"));
    CHECK(test::fails(on({.framebuffer = {800, 600}}), empty, "window is empty"));
    CHECK(test::fails(on({.window = {8, 6}, .viewport = rp::Viewport{0, 0, 8, 6}}), empty,
                      "framebuffer is empty"));
    CHECK(test::fails(on(test::plain_screen(-8, 6)), empty, "-8 x 6"));
    CHECK(test::fails(on(test::plain_screen(1e9, 6)), rp::ErrorCode::too_large, "16777216"));
    CHECK(test::fails(on(test::plain_screen(test::nan(), 6)), rp::ErrorCode::not_finite, "screen"));
}
