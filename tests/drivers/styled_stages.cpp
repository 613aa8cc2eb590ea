#include "drivers/styled_stages.hpp"
#include "support/scenes.hpp"

namespace styled {
namespace {

using rp::Billboard;
using rp::Cull;
using test::moved;
using test::scaled;

// Every view shows about four units to each side of the origin, and three above and below it.
const glm::vec3 eye(2.1F, 1.6F, 8.5F);
constexpr float near_distance = 1;

glm::mat4 turned(float angle, const glm::vec3& axis) {
    return glm::rotate(glm::mat4(1), angle, axis);
}

/// The world point at a place in the space of the eye.
glm::vec3 before_eye(float right, float up, float ahead) {
    return {glm::inverse(views_of({})[0].view) * glm::vec4(right, up, -ahead, 1)};
}

/// Gives an object the mask that a user would write to match the shader's `discard`.
Object cut_out(Object object) {
    object.style.mask = [model = object.model, topology = object.topology](std::uint32_t primitive,
                                                                           glm::vec2 weights) {
        if (topology == Topology::points) {
            return is_opaque(glm::dvec2(weights));
        }
        const auto uv = [&](std::uint32_t nth) {
            return glm::vec2(
                model.positions[topology == Topology::lines ? 2 * primitive + nth
                                                            : model.indices[3 * primitive + nth]]);
        };
        const glm::vec2 along = uv(0) + weights.x * (uv(1) - uv(0));
        return is_opaque(
            glm::dvec2(topology == Topology::lines ? along : along + weights.y * (uv(2) - uv(0))));
    };
    return object;
}

Object dots(std::vector<glm::vec3> positions, rp::DrawStyle style,
            const glm::mat4& transform = glm::mat4(1)) {
    return {{std::move(positions), {}}, transform, std::move(style), Topology::points};
}

Object strokes(std::vector<glm::vec3> ends, rp::DrawStyle style, const glm::mat4& transform = glm::mat4(1)) {
    return {{std::move(ends), {}}, transform, std::move(style), Topology::lines};
}

/// Places all over the view, and a little past its sides.
std::vector<glm::vec3> scattered(std::uint32_t seed, std::size_t count) {
    test::Random random(seed);
    std::vector<glm::vec3> positions(count);
    for (glm::vec3& position : positions) {
        position = random.point<float>(1) * glm::vec3(4.6F, 3.4F, 2);
    }
    return positions;
}

support::Model card() {
    return support::quad({-0.9F, -0.7F, 0}, {1.9F, 0.1F, 0}, {0.2F, 1.6F, 0});
}

/// A pennant that is not flat, so that all three of a billboard's axes show.
support::Model pennant() {
    support::Model model = support::quad({-0.5F, -0.6F, 0}, {1.3F, 0.2F, 0}, {0.1F, 1.2F, 0});
    model.append(support::box({0.1F, 0.2F, 0.1F}, {0.5F, 0.8F, 0.7F}));
    return model;
}

Object wall() {
    return {support::quad({-3.7F, -2.6F, -2.2F}, {6.9F, 0.3F, 1.1F}, {-0.4F, 4.9F, -0.5F})};
}

Object lump(const glm::mat4& transform, rp::DrawStyle style = {}) {
    return {support::pebble(2), transform, std::move(style)};
}

Stage culling() {
    const glm::mat4 mirror = scaled(-1, 0.9F, 1.1F);
    constexpr auto swaps = rp::Mirroring::swaps_front;
    return {.name = "culling",
            .objects = {lump(moved(-2.9F, 1.6F, 0)),
                        lump(moved(-0.6F, 1.8F, -1), {.cull = Cull::front}),
                        lump(moved(1.5F, 1.5F, 0) * mirror),
                        lump(moved(-2.6F, -1.1F, 0.5F) * mirror, {.mirroring = swaps}),
                        lump(moved(-0.3F, -0.5F, 0) * mirror, {.cull = Cull::front}),
                        lump(moved(1.9F, -1.4F, 0) * mirror, {.cull = Cull::front, .mirroring = swaps}),
                        {card(), moved(3, 0.4F, 1) * turned(2.7F, {0, 1, 0.2F}), {.cull = Cull::none}},
                        {card(), moved(0, -1.8F, 2) * turned(2.9F, {0, 1, 0})},
                        {card(), moved(-1, 0.6F, -0.7F) * turned(0.4F, {1, 1, 0})}},
            .cull = Cull::back};
}

Stage cut_outs() {
    return {.name = "cut-outs",
            .objects = {cut_out(wall()), cut_out(lump(moved(-1.9F, 0.9F, 0.4F) * scaled(1.5F, 1.3F, 1))),
                        cut_out(lump(moved(2, -1, 0) * scaled(-1.2F, 1.2F, 1), {.cull = Cull::back})),
                        cut_out({card(), moved(0.8F, 0.9F, 2) * turned(0.9F, {0.3F, 1, 0})}),
                        cut_out({support::quad({-3, -2, -30}, {0, 1.3F, 41}, {5, 3, 0}), moved(0, -2.4F, 0)}),
                        lump(moved(0.4F, 0.2F, -4))}};
}

Stage sprites() {
    constexpr auto round = rp::PointShape::round;
    constexpr auto world = rp::SizeUnits::world;
    return {
        .name = "points",
        .objects = {wall(), lump(moved(1, 0.4F, 0.5F)), dots(scattered(1, 60), {.point_size = 1}),
                    dots(scattered(2, 40), {.point_size = 4}), dots(scattered(3, 30), {.point_size = 7}),
                    dots(scattered(4, 40), {.point_size = 2.6}),
                    dots(scattered(5, 20), {.point_size = 9.3, .point_shape = round}),
                    dots(scattered(6, 20), {.point_size = 6, .point_shape = round}),
                    dots(scattered(7, 20), {.point_size = 0.4, .point_units = world},
                         turned(0.3F, {0, 0, 1}) * scaled(-0.6F, 0.8F, 1.7F)),
                    dots(scattered(8, 14), {.point_size = 0.6, .point_shape = round, .point_units = world}),
                    cut_out(dots(scattered(9, 8), {.point_size = 15})),
                    cut_out(dots(scattered(10, 8), {.point_size = 14, .point_shape = round})),
                    // One is on each side of the near plane, and of the far plane.
                    dots({before_eye(0.2F, 0.1F, 0.98F), before_eye(-0.3F, 0.2F, 1.02F),

                          before_eye(12, 9, 29.9F), before_eye(-12, 9, 30.1F)},
                         {.point_size = 11})}};
}

/// Two rolling, noisy surfaces, one behind the other, with several points to a pixel.
Stage scan() {
    test::Random random(11);
    std::vector<glm::vec3> positions(30'000);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const glm::vec3 at = random.point<float>(1) * glm::vec3(2.4F, 1.7F, 0.01F);
        const float height = 0.5F * std::sin(1.7F * at.x) * std::cos(1.1F * at.y + 0.4F);
        positions[i] = at + (i % 4 == 0 ? glm::vec3(0.9F, 0.5F, -1.5F - height) : glm::vec3(0, 0, height));
    }
    return {
        .name = "scan",
        .objects = {dots(positions, {.point_size = 2},
                         moved(-0.5F, -0.2F, 0) * turned(0.5F, {-1, 0.6F, 0.2F})),
                    lump(moved(1.4F, -1, 0)), strokes({{-3, -1, 0.9F}, {3, 1.4F, -0.4F}}, {.line_width = 3})},
        // On a slope the nearest point is the one that barely reaches the pixel, so edges decide more often.
        .max_explained_share = 0.02};
}

Stage wide_lines() {
    return {
        .name = "lines",
        .objects = {wall(), lump(moved(-1, 0.3F, 0)), strokes(scattered(12, 16), {.line_width = 1}),
                    strokes(scattered(13, 12), {.line_width = 2.5}),
                    strokes(scattered(14, 8), {.line_width = 6},
                            turned(0.4F, {1, 0, 1}) * scaled(-0.7F, 1, 1)),
                    cut_out(strokes(scattered(15, 6), {.line_width = 5})),
                    // These end behind the eye, begin before the near plane, and pass the far plane.
                    strokes({before_eye(-3, -2, 9), before_eye(1.2F, 0.1F, -1), before_eye(0.1F, 0.2F, 0.5F),
                             before_eye(3, -1.4F, 7), before_eye(2.5F, 2, 6), before_eye(-3, 3, 45)},
                            {.line_width = 7})},
        .cull = Cull::back};
}

Stage billboards() {
    const glm::mat4 askew = turned(0.7F, {0.8F, 1, 0.5F}) * scaled(1.1F, 1.3F, 0.8F);
    const glm::mat4 mirror = scaled(-1, 1, 1);
    return {.name = "billboards",
            .objects = {wall(),
                        {pennant(), moved(-3, 1.7F, 0) * askew, {.billboard = Billboard::screen}},
                        {pennant(), moved(-0.8F, 1.9F, 0.5F) * askew * mirror, {.billboard = Billboard::eye}},
                        {pennant(), moved(1.2F, 1.7F, 0) * askew, {.billboard = Billboard::axial_screen}},
                        {pennant(), moved(3, 1.2F, 1) * askew * mirror, {.billboard = Billboard::axial_eye}},
                        cut_out({card(), moved(-2.6F, -1.5F, 1) * askew, {.billboard = Billboard::eye}}),
                        {pennant(), moved(-1, -0.2F, 0) * askew, {.pixels_per_unit = 13}},
                        {pennant(), moved(0.2F, -1.8F, 1) * mirror, {.pixels_per_unit = 17.5}},
                        {pennant(),
                         moved(1.3F, 0, 3) * askew,
                         {.billboard = Billboard::screen, .pixels_per_unit = 12}},
                        {pennant(),
                         moved(2.8F, -1.6F, -1) * askew,
                         {.billboard = Billboard::axial_eye, .pixels_per_unit = 16}},
                        strokes({{-1, 0, 0}, {1, 0.5F, 0.3F}}, {.line_width = 4, .billboard = Billboard::eye},
                                moved(-2.5F, 0, 2) * askew),
                        dots({{-1, 0, 0}, {0.6F, 0.9F, 0.2F}},
                             {.point_size = 6, .billboard = Billboard::screen, .pixels_per_unit = 10},
                             moved(2.9F, -0.2F, 2) * askew)},
            .cull = Cull::back};
}

/// Decals that share a plane with their wall but no vertex, and a lump that passes through them all.
Stage decals() {
    const glm::mat4 plane = moved(0, 0, -0.5F) * turned(0.6F, {0.4F, -1, 0.1F});
    const auto in_plane = [&](float x, float y, float size) {
        return plane * moved(x, y, 0) * turned(x, {0, 0, 1}) * scaled(size, size, 1);
    };
    return {.name = "decals",
            .objects = {{card(), in_plane(0.6F, 0.5F, 0.9F), {.order = 2}},
                        // It is a few rounding steps proud of the wall, so only its order puts it behind.
                        {card(), in_plane(-2.4F, -1.4F, 1.3F) * moved(0, 0, 1e-6F), {.order = -1}},
                        {subdivided(card()), in_plane(0, 0, 2.8F)},
                        {card(), in_plane(-0.5F, 0.1F, 1.3F), {.order = 1}},
                        cut_out({card(), in_plane(1.3F, -0.7F, 1.2F), {.order = 3}}),
                        lump(in_plane(-0.9F, 1.1F, 0.7F))}};
}

/// Coats on one mesh. They share its vertices, so their depths are equal and the last to be drawn wins.
Stage coats() {
    const glm::mat4 place = turned(0.5F, {1, 0.3F, 0}) * scaled(3, 2.3F, 1.6F);
    const auto coat = [&](std::size_t one_in, int order) {
        Object object = lump(place, {.order = order});
        const std::vector<std::uint32_t> all = std::exchange(object.model.indices, {});
        for (std::size_t i = 0; i < all.size(); i += 3 * one_in) {
            object.model.indices.insert(object.model.indices.end(), {all[i], all[i + 1], all[i + 2]});
        }
        return object;
    };
    return {.name = "coats",
            .objects = {coat(1, 0), coat(2, 1), cut_out(coat(3, 2)), coat(5, 7)},
            .layering = Layering::less_or_equal};
}

/// An overlay that is alone in its order has no depth test, so it must not overlap itself.
Stage overlays() {
    constexpr auto always = rp::DepthTest::always;
    return {.name = "overlays",
            .objects = {
                {card(), moved(0.3F, 0.9F, -6) * scaled(1.4F, 1.2F, 1), {.order = 3, .depth_test = always}},
                lump(moved(-1.2F, 0, -3) * scaled(1.8F, 1.6F, 1), {.order = 1, .depth_test = always}),
                lump(moved(0.3F, -0.6F, -3.2F) * scaled(2, 1.3F, 1.4F), {.order = 1, .depth_test = always}),
                wall(),
                lump(moved(1.6F, 0.6F, 2)),
                dots(scattered(16, 30), {.point_size = 5}),
                strokes(scattered(17, 6), {.line_width = 3}),
                cut_out({card(), moved(-2.8F, -1, -2.6F) * scaled(1.6F, 1.6F, 1), {.depth_test = always}}),
                strokes({{-5, 2, -7}, {3, -2.5F, -4}}, {.line_width = 4, .order = 2, .depth_test = always}),
                dots({{-1.4F, 0.4F, -9}, {1.8F, 0.6F, -5}},
                     {.point_size = 9, .order = 4, .depth_test = always})}};
}

Stage sections(const char* name, std::vector<rp::Plane<float>> planes) {
    support::Model hollow = support::box({-1.2F, -1, -1.3F}, {1.1F, 1.1F, 1.2F});
    support::Model cavity = support::pebble(1);
    for (glm::vec3& position : cavity.positions) {
        position *= glm::vec3(-0.6F, 0.65F, 0.8F);  // The mirroring turns its faces inwards.
    }
    hollow.append(cavity);
    support::Model shells = support::pebble(2);
    shells.append(support::box({0.1F, -0.3F, -0.9F}, {1.5F, 1.1F, 0.8F}));
    return {.name = name,
            .objects = {{hollow, moved(-2.2F, 1.2F, 0.3F) * turned(0.3F, {1, 1, 1}), {.capped = true}},
                        {shells, moved(1.3F, 1, -0.2F) * turned(0.2F, {0, 1, 1}), {.capped = true}},
                        lump(moved(-2.5F, -1.6F, 0.3F), {.cull = Cull::none}),
                        cut_out(lump(moved(-0.2F, -1.4F, 0) * scaled(-1.1F, 1, 1.2F), {.capped = true})),
                        lump(moved(1.9F, -1.5F, -0.3F) * scaled(1.2F, 1, 1), {.capped = true}),
                        // It passes through two caps, which must hide the part of it that is inside.
                        {support::tube({-2.9F, 0.6F, -0.9F}, {2.6F, -1.7F, -0.1F}, 0.2F, 7)},
                        dots(scattered(18, 50), {.point_size = 5}),
                        strokes(scattered(19, 10), {.line_width = 3}),
                        {card(),
                         moved(-0.3F, 2, 0) * turned(1, {1, 0.2F, 0}),
                         {.depth_test = rp::DepthTest::always}}},
            .cull = Cull::back,
            .sections = std::move(planes)};
}

/// The first plane keeps the eye, so its caps show their backs. The second does not, so its cap is a front
/// face, and is culled.
Stage caps_from_inside() {
    return {.name = "caps from inside",
            .objects = {lump(moved(-1.7F, 0.6F, 0) * scaled(1.7F, 1.9F, 1.3F),
                             {.cull = Cull::front, .capped = true}),
                        cut_out(lump(moved(1.8F, -0.5F, 0) * scaled(1.6F, 1.8F, 1.4F), {.capped = true}))},
            .sections = {{{0, 0, -0.3F}, {0.1F, 0.2F, 1}}, {{-1.7F, 0, 0.8F}, {0.5F, 0.2F, -1}}}};
}

/// Objects from near the eye to a hundred thousand units away, where a plain depth buffer could not part
/// them.
Stage distances(const char* name, const rp::LogDepth& log_depth) {
    Stage stage{
        .name = name, .log_depth = log_depth, .far_distance = static_cast<float>(log_depth.far_distance)};
    float side = -0.36F;
    for (const float distance : {3.0F, 9.0F, 400.0F, 7e3F, 1e5F}) {
        const glm::mat4 place =
            glm::translate(glm::mat4(1),
                           before_eye(side * distance, (0.2F + 0.25F * side) * distance, distance)) *
            scaled(0.11F * distance, 0.14F * distance, 0.1F * distance);
        stage.objects.push_back(lump(place));
        stage.objects.push_back({card(), place * moved(0.2F, -0.5F, 0.3F) * turned(0.6F, {1, 1, 0})});
        side += 0.18F;
    }
    stage.objects.push_back({support::quad({-40, -2.5F, 12}, {90, 1, 0}, {0, -2, -900})});
    stage.objects.push_back(dots(scattered(20, 20), {.point_size = 5}));
    stage.objects.push_back(strokes({before_eye(-1, 1, 3), before_eye(90, 70, 500)}, {.line_width = 4}));
    return stage;
}

}  // namespace

std::vector<Stage> stages() {
    const rp::Plane<float> front{{0, 0, 0.2F}, {-0.15F, 0.1F, -1}};
    return {culling(),
            cut_outs(),
            sprites(),
            scan(),
            wide_lines(),
            billboards(),
            decals(),
            coats(),
            overlays(),
            sections("one section", {front}),
            sections("two sections", {front, {{1.7F, 0, 0}, {-1.3F, -0.3F, -1.2F}}}),
            caps_from_inside(),
            distances("log depth", {.far_distance = 1e6}),
            distances("log depth from the near plane",
                      {.far_distance = 2e5, .scale = 0.25, .offset = near_distance})};
}

std::array<View, 3> views_of(const Stage& stage) {
    const glm::mat4 view = glm::lookAtRH(eye, {0, 0, 0}, {0.12F, 1, 0});
    const float far_distance = stage.far_distance;
    return {{{"HiDPI",
              view,
              glm::frustumRH_NO(-0.5F, 0.48F, -0.36F, 0.375F, near_distance, far_distance),
              {156, 120},
              {9, 5, 140, 105},
              1.5},
             {"perspective",
              view,
              glm::perspectiveRH_NO(0.72F, 4.0F / 3, near_distance, far_distance),
              {104, 78},
              {0, 0, 104, 78}},
             {"orthographic",
              view,
              glm::orthoRH_NO(-4.3F, 4.1F, -3.1F, 3.2F, near_distance, std::min(far_distance, 30.0F)),
              {100, 75},
              {0, 0, 100, 75}}}};
}

}  // namespace styled
