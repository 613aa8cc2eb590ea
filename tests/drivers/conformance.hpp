// Draws a scene with plain API calls, then asks the CPU what is at every pixel.
#pragma once

#include <bit>
#include <functional>
#include <numbers>

#include <raypick/select/draw_ids.hpp>

#include "drivers/api.hpp"
#include "support/cameras.hpp"
#include "support/reference.hpp"
#include "support/scenes.hpp"

namespace test::conformance {

struct Setup {
    bool other_y;  ///< `GL_UPPER_LEFT`, or a negative viewport height.
    bool zero_to_one;
    bool reversed;
    std::size_t projection;
    std::array<float, 2> depth_range;
    double scale;
    bool offset;
    int quarter_turns;
    bool cull;
};

struct Tally {
    long pixels = 0;
    long drawn = 0;
    long on_edges = 0;
    long unexplained = 0;
};

/// A floor that passes under the camera and through the far plane, lumps, a mirrored lump, and open sheets
/// seen from either side. Nothing touches anything else, so that depth never has to break a tie.
template <class Api>
class Stage {
    using Policy = typename Api::Policy;
    using Camera = rp::Camera<float, Policy>;
    static constexpr bool is_vulkan = Api::convention == rp::vulkan;

public:
    Stage() {
        add(floor_, glm::mat4(1));
        add(lump_, glm::rotate(test::moved(-1.6F, 0.9F, -7), 0.4F, {1, 2, 0}));
        add(lump_, test::moved(1.5F, -0.1F, -11) * test::scaled(-1.5F, 1, 1.2F));
        add(sheet_, test::moved(0.7F, 1.2F, -4));
        add(sheet_, test::moved(-0.4F, -0.9F, -4.5F) * test::scaled(-1, 1, 1));
        add(sheet_, glm::rotate(test::moved(2.2F, 0.3F, -5.5F), 2.6F, {0, 1, 0}));
    }

    /// The draw, and the `Screen` that a user would write for it.
    void prepare(const Setup& setup) {
        setup_ = setup;
        const glm::ivec2 upright(setup.scale * window);
        const glm::vec2 size(setup.quarter_turns % 2 == 1 ? glm::ivec2(upright.y, upright.x) : upright);
        auto& [x, y, width, height, low, high] = frame.viewport;
        frame.viewport = {setup.offset ? 7.0F : 0,
                          setup.offset ? 5.0F : 0,
                          size.x - (setup.offset ? 11.0F : 0),
                          size.y - (setup.offset ? 14.0F : 0),
                          setup.depth_range[0],
                          setup.depth_range[1]};

        // The clip range and the depth order, then Vulkan's y, then the turn that Android asks the
        // application to make.
        glm::dmat4 clip(1);
        clip[2][2] = (setup.reversed ? -1 : 1) * (setup.zero_to_one ? 0.5 : 1);
        clip[3][2] = setup.zero_to_one ? 0.5 : 0;
        clip[1][1] = is_vulkan && !setup.other_y ? -1 : 1;
        const double turn = setup.quarter_turns * std::numbers::pi / (setup.other_y ? -2 : 2);
        projection_ = glm::mat4(glm::rotate(glm::dmat4(1), turn, {0, 0, 1}) * clip *
                                test::projections().at(setup.projection).matrix);
        if (is_vulkan && setup.other_y) {
            y += height;
            height = -height;
        }
        frame.width = static_cast<int>(size.x);
        frame.height = static_cast<int>(size.y);
        frame.view_projection = projection_ * view_;
        frame.zero_to_one = setup.zero_to_one;
        frame.upper_left = setup.other_y;
        frame.greater_is_nearer = setup.reversed != (low > high);
        frame.cull_back = setup.cull;

        rp::Convention convention =
            setup.other_y && !is_vulkan ? Api::convention.upper_left() : Api::convention;
        convention = setup.zero_to_one ? convention.zero_to_one() : convention.minus_one_to_one();
        screen = {setup.reversed ? convention.reversed_z() : convention,
                  {window.x, window.y},
                  {size.x, size.y},
                  rp::Viewport{x, y, width, height, low, high},
                  {},
                  static_cast<rp::PreRotation>(setup.quarter_turns)};
        filter.cull = setup.cull ? rp::Cull::back : rp::Cull::none;
        transposes_projection = false;
    }

    /// A camera that refuses its `Screen` explains no pixel.
    void compare(const support::Pixels& pixels, int subpixel_bits, Tally& tally) const {
        const auto camera =
            Camera::create(for_policy<Policy>(view_),
                           transposes_projection ? glm::transpose(for_policy<Policy>(projection_))
                                                 : for_policy<Policy>(projection_),
                           screen);
        // Snapping moves a vertex by up to one step on each axis.
        const double snap = std::numbers::sqrt2 * std::ldexp(1.0, -subpixel_bits);
        for (std::size_t i = 0; i < pixels.ids.size(); ++i) {
            const rp::Pixel pixel{static_cast<int>(i) % frame.width, static_cast<int>(i) / frame.width};
            const std::array<std::uint32_t, 4>& texel = pixels.ids[i];
            const rp::WindowPoint cursor = shown_at(pixel);
            const auto matches = [&](const std::optional<rp::SceneHit<float>>& hit) {
                return hit ? rp::image_id(hit->object) == texel[0] && hit->primitive == texel[1]
                           : texel[0] == 0;
            };
            const auto hit = camera ? pick(*camera, cursor) : std::nullopt;
            bool is_explained = camera && matches(hit);
            if (is_explained && hit) {
                const auto world = camera->unproject(cursor, pixels.depths[i]);
                const double allowed = snap * extrapolation(*hit) * *camera->pixel_size(hit->position) +
                                       4e-6 * (1 + hit->t * hit->t);
                is_explained = world && std::abs(glm::dot(*world - hit->position, hit->normal)) <= allowed &&
                               camera->pixel(cursor) == pixel &&
                               std::abs(std::bit_cast<float>(texel[2]) - pixels.depths[i]) < 1e-6F;
            } else if (camera && !is_explained) {
                // Snapping can bring out a face on the silhouette that no ray sees. Clipping makes edges that
                // only rays find.
                is_explained = texel[0] != 0 && pixels_to_edge(*camera, cursor, texel[0], texel[1]) <= snap;
                for (int probe = 0; probe < 256 && !is_explained; ++probe) {
                    const double reach = snap / setup_.scale * std::sqrt((probe + 1) / 256.0);
                    is_explained = matches(pick(*camera, {cursor.x + reach * std::cos(2.4 * probe),
                                                          cursor.y + reach * std::sin(2.4 * probe)}));
                }
                tally.on_edges += is_explained ? 1 : 0;
            }
            ++tally.pixels;
            tally.drawn += texel[0] != 0 ? 1 : 0;
            if (!is_explained && tally.unexplained == 0) {
                UNSCOPED_INFO("pixel " << pixel.x << ", " << pixel.y << " holds " << texel[0] << "/"
                                       << texel[1] << " at depth " << pixels.depths[i] << "; the CPU has "
                                       << (hit ? rp::image_id(hit->object) : 0) << "/"
                                       << (hit ? hit->primitive : 0) << " at "
                                       << (hit ? camera->project(hit->position)->depth : 0.0));
            }
            if (!is_explained && ++tally.unexplained > 200) {
                return;
            }
        }
    }

    static inline const glm::dvec2 window{62, 46};
    support::Frame frame;
    rp::Screen screen;
    rp::SceneFilter<float> filter;
    bool transposes_projection = false;

private:
    void add(const support::Model& model, const glm::mat4& transform) {
        const auto object =
            scene_.add_object(scene_.add_shape(test::tree_of(model)), for_policy<Policy>(transform));
        frame.draws.push_back({&model, transform, rp::image_id(*object)});
    }

    [[nodiscard]] std::optional<rp::SceneHit<float>> pick(const Camera& camera,
                                                          rp::WindowPoint cursor) const {
        const auto ray = camera.ray(cursor);
        return ray ? rp::closest_hit(*ray, scene_, filter) : std::nullopt;
    }

    /// A triangle's corners in world space, each with its clip w in place of the fourth coordinate.
    [[nodiscard]] std::array<glm::vec4, 3> corners_of(std::uint32_t id, std::uint32_t primitive) const {
        const support::Draw& draw = frame.draws.at(id - 1);
        const auto placed = [&](const glm::vec3& corner) {
            const glm::vec4 world = draw.transform * glm::vec4(corner, 1);
            return glm::vec4(glm::vec3(world), (frame.view_projection * world).w);
        };
        const auto [a, b, c] = draw.model->view().triangle(primitive).value();
        return {placed(a), placed(b), placed(c)};
    }

    /// A driver may interpolate depth between the snapped corners. A point's weights on the screen are its
    /// barycentrics times each corner's w over its own, and this is the sum of their sizes. It is 1 unless a
    /// corner is behind the eye: then the pixel lies outside the projected corners, which magnifies their
    /// snapping.
    [[nodiscard]] double extrapolation(const rp::SceneHit<float>& hit) const {
        const auto [a, b, c] = corners_of(rp::image_id(hit.object), hit.primitive);
        const glm::vec3 weights(1 - hit.barycentric.x - hit.barycentric.y, hit.barycentric);
        const glm::vec3 w(a.w, b.w, c.w);
        return glm::dot(weights, glm::abs(w)) / glm::dot(weights, w);
    }

    [[nodiscard]] double pixels_to_edge(const Camera& camera, rp::WindowPoint cursor, std::uint32_t id,
                                        std::uint32_t primitive) const {
        const auto corners = corners_of(id, primitive);
        // An edge that passes behind the eye is cut short of it, far outside the viewport.
        const auto project = [&camera](const glm::vec4& end, const glm::vec4& other) {
            constexpr float least_w = 0.1F;
            const bool is_cut = end.w < least_w && other.w > least_w;
            return camera.project(
                glm::vec3(is_cut ? glm::mix(end, other, (least_w - end.w) / (other.w - end.w)) : end));
        };
        double least = 1;
        for (std::size_t i = 0; i < 3; ++i) {
            const auto from = project(corners.at(i), corners.at((i + 1) % 3));
            const auto to = project(corners.at((i + 1) % 3), corners.at(i));
            if (from && to) {
                least = std::min(least, test::distance_to_segment<glm::dvec2>(
                                            {cursor.x, cursor.y}, {from->window.x, from->window.y},
                                            {to->window.x, to->window.y}));
            }
        }
        return least * setup_.scale;
    }

    /// Where the display puts a pixel. OpenGL shows row 0 at the bottom, and Android turns a stored image
    /// back.
    [[nodiscard]] rp::WindowPoint shown_at(rp::Pixel pixel) const {
        const double x = pixel.x + 0.5;
        const double y = Api::convention != rp::opengl ? pixel.y + 0.5 : frame.height - pixel.y - 0.5;
        const std::array<glm::dvec2, 4> upright{
            {{x, y}, {y, frame.width - x}, {frame.width - x, frame.height - y}, {frame.height - y, x}}};
        const glm::dvec2 cursor = upright.at(static_cast<std::size_t>(setup_.quarter_turns)) / setup_.scale;
        return {cursor.x, cursor.y};
    }

    support::Model floor_ = subdivided(subdivided(support::box({-9, -2.5F, -130}, {14, -2, 6})));
    support::Model lump_ = support::pebble(2);
    support::Model sheet_{{{-0.6F, -0.4F, 0}, {0.7F, -0.3F, 0.2F}, {0.1F, 0.6F, -0.1F}}, {0, 1, 2}};
    rp::Scene<float, Policy> scene_;
    glm::mat4 view_ = glm::lookAtRH(glm::vec3(0.3F, 0.7F, 0.2F), {0, -0.2F, -8}, {0.1F, 1, 0});
    glm::mat4 projection_{1};
    Setup setup_{};
};

/// Every state that the API can draw in, with the less important choices dealt at random.
template <class Api>
std::vector<Setup> setups() {
    Random random(27);
    std::vector<Setup> all;
    // Perspective, off-axis, infinite, oblique, orthographic and oblique orthographic.
    for (const std::size_t projection : {0U, 2U, 3U, 4U, 6U, 8U}) {
        for (unsigned state = 0; state < 8; ++state) {
            for (const std::array<float, 2>& range : {std::array{0.0F, 1.0F}, {1, 0}, {0.25F, 0.75F}}) {
                // An API with fewer states is drawn as often, with other random choices.
                const bool can_invert = Api::can.invert_depth_range || range[0] < range[1];
                all.push_back({Api::can.control_clipping && (state & 1U) != 0,
                               Api::can.control_clipping ? (state & 2U) != 0 : Api::convention != rp::opengl,
                               (state & 4U) != 0, projection, can_invert ? range : std::array{0.0F, 0.5F},
                               1 + random.below(3) / 2.0, random.chance(0.5),
                               Api::convention == rp::vulkan ? static_cast<int>(random.below(4)) : 0,
                               random.chance(0.5)});
            }
        }
    }
    return all;
}

template <class Api>
void check_every_pixel() {
    Api api;
    Stage<Api> stage;
    Tally tally;
    const int subpixel_bits = api.renderer->subpixel_bits();
    for (const Setup& setup : setups<Api>()) {
        CAPTURE(setup.projection, setup.other_y, setup.zero_to_one, setup.reversed, setup.depth_range[0],
                setup.scale, setup.offset, setup.quarter_turns, setup.cull);
        stage.prepare(setup);
        stage.compare(render(api, stage.frame), subpixel_bits, tally);
        CHECK(std::exchange(tally.unexplained, 0) == 0);
    }
    std::printf("%s: %ld pixels, %ld drawn, %ld differ within the snapping of an edge to %d bits\n",
                api.renderer->name().c_str(), tally.pixels, tally.drawn, tally.on_edges, subpixel_bits);
    CHECK(tally.drawn > tally.pixels / 8);
    // The band along an edge is as wide as a step of the snapping. With eight bits this allows one pixel in
    // 512.
    CHECK(tally.on_edges < tally.drawn >> (subpixel_bits + 1));
    api.check_quiet();
}

template <class Api>
void check_wrong_conventions() {
    using Mistake = std::pair<const char*, std::function<void(Stage<Api>&)>>;
    constexpr bool zero_to_one = Api::can.control_clipping || Api::convention != rp::opengl;
    const Setup setup{
        false, zero_to_one, true, 6, {0.25F, 0.75F}, 1.5, true, Api::convention == rp::vulkan ? 1 : 0, true};
    Api api;
    Stage<Api> stage;
    stage.prepare(setup);
    const support::Pixels pixels = render(api, stage.frame);
    for (const auto& [name, make] : std::vector<Mistake>{
             {"none", [](auto&) {}},
             {"NDC y",
              [](auto& s) {
                  s.screen.convention.ndc_y = Api::convention == rp::direct3d ? rp::NdcY::toward_higher_rows
                                                                              : rp::NdcY::toward_row_zero;
              }},
             {"row order", [](auto& s) { s.screen.convention = s.screen.convention.shown_flipped(); }},
             {"clip range",
              [](auto& s) {
                  s.screen.convention.clip_depth =
                      zero_to_one ? rp::ClipDepth::minus_one_to_one : rp::ClipDepth::zero_to_one;
              }},
             {"depth order", [](auto& s) { s.screen.convention.depth_order = rp::DepthOrder::standard; }},
             {"depth range", [](auto& s) { s.screen.viewport->max_depth = 1; }},
             {"HiDPI scale",
              [](auto& s) {
                  s.screen.window = {1.5 * s.window.x, 1.5 * s.window.y};
              }},
             {"viewport offset", [](auto& s) { s.screen.viewport->x = 0; }},
             {"half a pixel", [](auto& s) { s.screen.viewport->y += 0.5; }},
             {"pre-rotation", [](auto& s) { s.screen.pre_rotation = rp::PreRotation::clockwise_270; }},
             {"row or column vectors", [](auto& s) { s.transposes_projection = true; }},
             {"culling", [](auto& s) { s.filter.cull = rp::Cull::none; }}}) {
        CAPTURE(name);
        stage.prepare(setup);
        make(stage);
        Tally tally;
        stage.compare(pixels, api.renderer->subpixel_bits(), tally);
        CHECK((name == std::string("none") ? tally.unexplained == 0 : tally.unexplained > 5));
    }
    api.check_quiet();
}

}  // namespace test::conformance
