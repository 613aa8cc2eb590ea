#include <raypick/mesh/mesh_view.hpp>

#include "support/cameras.hpp"
#include "support/reference.hpp"

namespace {

const rp::WindowPoint middle{500, 500};
const float right_angle = glm::radians(90.0F);

rp::Result<rp::Camera<float>> with(const glm::mat4& projection, rp::Convention convention,
                                   const glm::mat4& view = glm::mat4(1)) {
    return rp::Camera<float>::create(view, projection, test::plain_screen(1000, 1000, convention));
}

}  // namespace

TEST_CASE("Reversed Z does not turn the ray round") {
    const auto ray = with(glm::perspectiveRH_ZO(right_angle, 1.0F, 100.0F, 1.0F), rp::direct3d.reversed_z())
                         ->ray(middle)
                         .value();
    CHECK(test::gap(ray.origin, {0, 0, -1}) < 1e-6);
    CHECK(ray.direction == glm::vec3(0, 0, -1));
    CHECK(ray.t_max == Approx(99));
    const auto positions = test::joined(test::facing_triangle(-50), test::facing_triangle(-5));
    CHECK(rp::closest_hit(ray, rp::MeshView<float>{positions}).value().primitive == 1);
}

TEST_CASE("An infinite far plane gives an unbounded ray") {
    const glm::mat4 standard{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.2F, 0};
    const glm::mat4 reversed{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0};
    for (const auto& [camera, cleared] :
         {std::pair{*with(standard, rp::opengl), 1}, {*with(reversed, rp::vulkan.reversed_z()), 0}}) {
        const auto ray = camera.ray(middle).value();
        CHECK(test::gap(ray.origin, {0, 0, -0.1}) < 1e-8);
        CHECK(ray.direction == glm::vec3(0, 0, -1));
        CHECK(ray.t_max == rp::unbounded<float>);
        CHECK_FALSE(camera.unproject(middle, cleared));
        CHECK_FALSE(camera.linear_depth(middle, cleared));
    }
}

TEST_CASE("A far camera does not spoil the direction") {
    const auto moved = test::square_camera(0.1, 1000, glm::translate(glm::mat4(1), {-1e6F, 0, 0}));
    CHECK(test::gap(moved.ray(rp::Ndc{0.3, 0}).value().direction, {0.287348, 0, -0.957826}) < 1e-6);

    // The exact ray lies in the planes clip.x = x * clip.w and clip.y = y * clip.w, so it is square to both
    // normals.
    test::Random random(2);
    for (int round = 0; round < 500; ++round) {
        const glm::dvec3 eye = 1e6 * random.direction();
        const glm::mat4 view(glm::lookAtRH(eye, eye + random.direction(), {0, 1, 0}));
        const glm::mat4 projection(glm::perspectiveRH_NO(random.between(0.2, 2), 1.0, 0.1, 1e4));
        const rp::Ndc ndc{random.between(-1, 1), random.between(-1, 1)};
        const auto normal = [&](int row, double at) {
            test::Exact3 sum(0);
            for (int k = 0; k < 3; ++k) {
                sum += (test::Exact{projection[k][row]} - at * test::Exact{projection[k][3]}) *
                       test::Exact3(view[0][k], view[1][k], view[2][k]);
            }
            return sum;
        };
        const glm::dvec3 exact =
            glm::normalize(glm::dvec3(test::exact_cross(normal(1, ndc.y), normal(0, ndc.x))));
        REQUIRE(test::gap(with(projection, rp::opengl, view)->ray(ndc).value().direction, exact) < 1e-7);
    }
}

TEST_CASE("What the near and far planes clip is not picked") {
    const auto ray = test::square_camera(1).ray(middle).value();
    const auto positions = test::joined(test::facing_triangle(-0.5), test::facing_triangle(-5));
    CHECK(rp::closest_hit(ray, rp::MeshView<float>{positions}).value().t == Approx(4));
    const auto beyond = test::facing_triangle(-1001);
    CHECK_FALSE(rp::closest_hit(ray, rp::MeshView<float>{beyond}));
}

TEST_CASE("Linear depth is in world units along the viewing axis") {
    const glm::mat4 perspective = glm::perspectiveRH_ZO(right_angle, 1.0F, 1.0F, 100.0F);
    CHECK(with(perspective, rp::vulkan)->linear_depth(middle, 0.5).value() == Approx(1.980198));
    CHECK(with(perspective, rp::vulkan)->linear_depth(rp::Pixel{20, 900}, 0.5).value() == Approx(1.980198));

    const glm::mat4 view = glm::lookAtRH(glm::vec3(4, 5, 6), {0, 1, 0}, {0, 1, 0});
    const glm::mat4 halved = glm::scale(glm::mat4(1), glm::vec3(0.5F)) * view;
    CHECK(with(perspective, rp::vulkan, halved)->linear_depth(middle, 0.5).value() == Approx(2 * 1.980198));
    CHECK(with(perspective * view, rp::vulkan)->linear_depth(middle, 0.5).value() == Approx(1.980198));

    const glm::mat4 ortho = glm::orthoRH_ZO(-1.0F, 1.0F, -1.0F, 1.0F, 2.0F, 10.0F);
    CHECK(with(ortho, rp::vulkan, view)->linear_depth(middle, 0.25).value() == Approx(4));
    const auto product = rp::Camera<float>::create(ortho * view, test::plain_screen(1000, 1000, rp::vulkan));
    CHECK(product->linear_depth(middle, 0.25).value() == Approx(2));
}

TEST_CASE("The world size of a pixel") {
    const auto camera = test::square_camera();
    CHECK(camera.pixel_size({3, -2, -50}).value() == Approx(0.1));
    CHECK_FALSE(camera.pixel_size({0, 0, 1}));
    const auto retina =
        rp::Camera<float>::create(glm::mat4(1), glm::perspectiveRH_NO(glm::radians(90.0F), 2.0F, 1.0F, 99.0F),
                                  {.window = {400, 200}, .framebuffer = {600, 300}});
    CHECK(retina->cursor_unit_size({3, -2, -50}).value() == Approx(0.5));
    CHECK_FALSE(retina->cursor_unit_size({0, 0, 1}));
    const auto ortho = with(glm::orthoRH_NO(-5.0F, 15.0F, -1.0F, 1.0F, 0.0F, 9.0F), rp::opengl,
                            glm::scale(glm::mat4(1), glm::vec3(2)));
    CHECK(ortho->pixel_size({0, 0, -3}).value() == Approx(0.01));
}

TEST_CASE("Only what is in front of the eye is projected") {
    const auto camera = test::square_camera(1);
    CHECK_FALSE(camera.project({1, 1, 5}));
    CHECK_FALSE(camera.project({1, 1, 0}));
    CHECK_FALSE(camera.project({0, 0, -0.5F}).value().in_view);
    CHECK_FALSE(camera.project({0, 0, -2000}).value().in_view);
    const auto aside = camera.project({10, 0, -5}).value();
    CHECK_FALSE(aside.in_view);
    CHECK(test::gap(aside.window, 1500, 500) < 1e-3);
}

TEST_CASE("A viewport with one depth gives rays but no positions") {
    const auto camera = rp::Camera<float>::create(
        glm::mat4(1), {.window = {9, 9}, .framebuffer = {9, 9}, .viewport = rp::Viewport{0, 0, 9, 9, 1, 1}});
    CHECK(camera->ray(rp::WindowPoint{3, 3}));
    CHECK_FALSE(camera->unproject(rp::WindowPoint{3, 3}, 1));
}

TEST_CASE("There is no ray past the horizon of an oblique near plane") {
    // Clip z + w = 4x - z - 1, so no point of the near plane has x / -z below -0.25.
    const auto camera = with({1, 0, 4, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, -1, 0}, rp::opengl);
    CHECK(test::gap(camera->ray(rp::Ndc{-0.2, 0}).value().origin, {-1, 0, -5}) < 1e-5);
    CHECK_FALSE(camera->ray(rp::Ndc{-0.3, 0}));
}

TEST_CASE("A bad matrix is named") {
    using rp::ErrorCode;
    const glm::mat4 standard = glm::perspectiveRH_ZO(1.0F, 1.0F, 1.0F, 100.0F);
    const glm::mat4 reversed = glm::perspectiveRH_ZO(1.0F, 1.0F, 100.0F, 1.0F);
    const glm::mat4 view = glm::translate(glm::mat4(1), {1, 2, 3});
    CHECK(test::fails(with(reversed, rp::vulkan), ErrorCode::depth_contradiction, "add .reversed_z()"));
    CHECK(test::fails(with(standard, rp::vulkan.reversed_z()), ErrorCode::depth_contradiction,
                      "drop .reversed_z()"));
    CHECK(test::fails(with(glm::perspectiveRH_ZO(1.0F, 1.0F, 0.0F, 9.0F), rp::vulkan),
                      ErrorCode::singular_matrix, "projection"));
    CHECK(test::fails(with(standard, rp::vulkan, glm::scale(view, {1, 1, 0})), ErrorCode::singular_matrix,
                      "view matrix"));
    CHECK(test::fails(with(standard * test::nan(), rp::vulkan), ErrorCode::not_finite, "projection"));
    CHECK(test::fails(with(standard, rp::vulkan, view * test::infinity()), ErrorCode::not_finite,
                      "view matrix"));
    CHECK(test::fails(with(view, rp::vulkan, standard), ErrorCode::not_affine, "view matrix"));
    CHECK(test::fails(rp::Camera<float>::create(glm::mat4(0), test::plain_screen(9, 9)),
                      ErrorCode::singular_matrix, "view-projection"));
}
