// Every convention with every projection, vector policy and scalar.
#include "support/cameras.hpp"

namespace {

/// A set-up, with where NDC lands in it, worked out by hand. The window is 400 x 300 and the framebuffer
/// 600 x 600, so the scales are 1.5 and 2. The viewport is 480 x 400 pixels, from column 60 and row 40.
struct Api {
    const char* name;
    rp::Convention convention;
    rp::Viewport viewport;
    double window_y_at_ndc_0;
    double window_y_per_ndc;
    double depth_at_ndc_0;
    double depth_per_ndc;
};

const std::array<Api, 11> apis{{
    {"OpenGL", rp::opengl, {60, 40, 480, 400}, 180, -100, 0.5, 0.5},
    {"OpenGL, depth range", rp::opengl, {60, 40, 480, 400, 0.25, 0.75}, 180, -100, 0.5, 0.25},
    {"OpenGL, zero to one", rp::opengl.zero_to_one(), {60, 40, 480, 400}, 180, -100, 0, 1},
    {"OpenGL, upper left", rp::opengl.upper_left(), {60, 40, 480, 400}, 180, 100, 0.5, 0.5},
    {"OpenGL, upper left, flipped",
     rp::opengl.upper_left().shown_flipped(),
     {60, 40, 480, 400},
     120,
     -100,
     0.5,
     0.5},
    {"Vulkan", rp::vulkan, {60, 40, 480, 400}, 120, 100, 0, 1},
    {"Vulkan, negative height", rp::vulkan, {60, 440, 480, -400, 1, 0}, 120, -100, 1, -1},
    {"Vulkan, minus one to one", rp::vulkan.minus_one_to_one(), {60, 40, 480, 400}, 120, 100, 0.5, 0.5},
    {"Direct3D", rp::direct3d, {60, 40, 480, 400}, 120, -100, 0, 1},
    {"Metal", rp::metal, {60, 40, 480, 400}, 120, -100, 0, 1},
    {"WebGPU", rp::webgpu, {60, 40, 480, 400}, 120, -100, 0, 1},
}};

template <class T, class Policy>
void check_point(const rp::Camera<T, Policy>& camera, const Api& api, const glm::dmat4& world_to_clip,
                 const rp::Vec3<T>& world) {
    const double tolerance = std::is_same_v<T, float> ? 2e-5 : 1e-10;
    const glm::dvec4 clip = world_to_clip * glm::dvec4(world, 1);
    const glm::dvec3 ndc = glm::dvec3(clip) / clip.w;
    const rp::WindowPoint cursor{200 + 160 * ndc.x, api.window_y_at_ndc_0 + api.window_y_per_ndc * ndc.y};
    const double depth = api.depth_at_ndc_0 + api.depth_per_ndc * ndc.z;

    const rp::Projected seen = camera.project(world).value();
    REQUIRE(seen.in_view);
    REQUIRE(test::gap(seen.window, cursor.x, cursor.y) < 1e-9);
    REQUIRE(test::gap(seen.ndc, ndc.x, ndc.y) < 1e-12);
    REQUIRE(std::abs(seen.depth - depth) < 1e-12);
    REQUIRE(test::gap(camera.to_ndc(cursor), ndc.x, ndc.y) < 1e-12);
    REQUIRE(test::gap(camera.unproject(cursor, depth).value(), world) < tolerance);

    const rp::Ray<T> ray = camera.ray(cursor).value();
    const T t = glm::dot(world - ray.origin, ray.direction);
    REQUIRE(std::abs(test::gap(ray.direction, {0, 0, 0}) - 1) < tolerance);
    REQUIRE(test::gap(ray.at(t), world) < tolerance);
    REQUIRE((0 < t && t < ray.t_max));

    const double low_z = api.convention.clip_depth == rp::ClipDepth::zero_to_one ? 0 : -1;
    const bool reversed = camera.screen().convention.depth_order == rp::DepthOrder::reversed;
    const auto ndc_z_at = [&](T along) {
        const glm::dvec4 at = world_to_clip * glm::dvec4(ray.at(along), 1);
        return at.z / at.w;
    };
    REQUIRE(std::abs(ndc_z_at(0) - (reversed ? 1 : low_z)) < 10 * tolerance);
    REQUIRE(std::abs(ndc_z_at(std::min(ray.t_max, T(1e15))) - (reversed ? low_z : 1)) < 10 * tolerance);
}

template <class T, class Policy>
void check_setup(const Api& api, rp::Convention convention, const test::NamedProjection& named) {
    // The view is scaled unevenly. Both matrices are rounded to T first, as they are when a shader gets them.
    const glm::dmat4 exact_view = glm::scale(glm::dmat4(1), {1.2, 0.9, 1.5}) *
                                  glm::lookAtRH(glm::dvec3(3, 2, 5), {-1, 0.5, 0}, {0.2, 1, 0});
    const rp::Mat4<T> view(exact_view);
    const rp::Mat4<T> projection(test::adapted(named.matrix, convention));
    const rp::Screen screen{
        .convention = convention, .window = {400, 300}, .framebuffer = {600, 600}, .viewport = api.viewport};
    const auto given = [](const rp::Mat4<T>& m) {
        return std::is_same_v<Policy, rp::RowVectors> ? glm::transpose(m) : m;
    };

    const auto apart = rp::Camera<T, Policy>::create(given(view), given(projection), screen);
    const auto together = rp::Camera<T, Policy>::create(given(projection * view), screen);
    REQUIRE(apart);
    REQUIRE(together);
    for (const glm::dvec3& in_view : {glm::dvec3(0.7, 0.3, 4), {-1.9, -2.6, 11}, {4.5, -1.1, 23}}) {
        const rp::Vec3<T> world(glm::inverse(exact_view) *
                                glm::dvec4(in_view.x, in_view.y, in_view.z * named.forward_z, 1));
        check_point(*apart, api, glm::dmat4(projection) * glm::dmat4(view), world);
        check_point(*together, api, glm::dmat4(projection * view), world);
    }
}

}  // namespace

TEMPLATE_TEST_CASE("Points land where each API puts them, and come back as rays", "", float, double) {
    for (const Api& api : apis) {
        for (const rp::Convention convention : {api.convention, api.convention.reversed_z()}) {
            for (const auto& projection : test::projections()) {
                CAPTURE(api.name, convention.depth_order, projection.name);
                check_setup<TestType, rp::ColumnVectors>(api, convention, projection);
                check_setup<TestType, rp::RowVectors>(api, convention, projection);
            }
        }
    }
}

TEST_CASE("The spaces do not convert to one another") {
    STATIC_REQUIRE(!std::is_constructible_v<rp::WindowPoint, rp::FramebufferPoint>);
    STATIC_REQUIRE(!std::is_constructible_v<rp::Ndc, rp::WindowPoint>);
    STATIC_REQUIRE(!std::is_convertible_v<rp::Pixel, rp::FramebufferPoint>);
    STATIC_REQUIRE(!std::is_convertible_v<glm::dvec2, rp::WindowPoint>);
    STATIC_REQUIRE(rp::opengl.zero_to_one().upper_left().shown_flipped() == rp::direct3d);
}
