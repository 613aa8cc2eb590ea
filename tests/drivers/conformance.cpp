// Draws a scene with plain API calls, then asks the CPU what is at every pixel.
#include <functional>
#include <numbers>

#include "drivers/drivers.hpp"
#include "support/cameras.hpp"
#include "support/reference.hpp"
#include "support/scenes.hpp"

namespace {

struct Setup {
    bool is_vulkan;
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
class Stage {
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
        clip[1][1] = setup.is_vulkan && !setup.other_y ? -1 : 1;
        const double turn = setup.quarter_turns * std::numbers::pi / (setup.other_y ? -2 : 2);
        projection_ = glm::mat4(glm::rotate(glm::dmat4(1), turn, {0, 0, 1}) * clip *
                                test::projections().at(setup.projection).matrix);
        if (setup.is_vulkan && setup.other_y) {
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
            setup.is_vulkan ? rp::vulkan : (setup.other_y ? rp::opengl.upper_left() : rp::opengl);
        convention = setup.zero_to_one ? convention.zero_to_one() : convention.minus_one_to_one();
        screen = {setup.reversed ? convention.reversed_z() : convention,
                  {window.x, window.y},
                  {size.x, size.y},
                  rp::Viewport{x, y, width, height, low, high},
                  {},
                  static_cast<rp::PreRotation>(setup.quarter_turns)};
        filter.cull = setup.cull ? rp::Cull::back : rp::Cull::none;
    }

    /// A camera that refuses its `Screen` explains no pixel.
    void compare(const support::Pixels& pixels, int subpixel_bits, Tally& tally) const {
        const auto camera = rp::Camera<float>::create(view_, projection_, screen);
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
                const double allowed =
                    snap * *camera->pixel_size(hit->position) + 4e-6 * (1 + hit->t * hit->t);
                is_explained = world && std::abs(glm::dot(*world - hit->position, hit->normal)) <= allowed &&
                               camera->pixel(cursor) == pixel &&
                               std::abs(std::bit_cast<float>(texel[2]) - pixels.depths[i]) < 1e-6F;
            } else if (camera && !is_explained) {
                // Snapping can bring out a face on the silhouette that no ray sees. Clipping makes edges that
                // only rays find.
                is_explained = texel[0] != 0 && pixels_to_edge(*camera, cursor, frame.draws.at(texel[0] - 1),
                                                               texel[1]) <= snap;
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

private:
    void add(const support::Model& model, const glm::mat4& transform) {
        frame.draws.push_back(
            {&model, transform, rp::image_id(test::put(scene_, test::tree_of(model), transform))});
    }

    [[nodiscard]] std::optional<rp::SceneHit<float>> pick(const rp::Camera<float>& camera,
                                                          rp::WindowPoint cursor) const {
        const auto ray = camera.ray(cursor);
        return ray ? rp::closest_hit(*ray, scene_, filter) : std::nullopt;
    }

    [[nodiscard]] double pixels_to_edge(const rp::Camera<float>& camera, rp::WindowPoint cursor,
                                        const support::Draw& draw, std::uint32_t primitive) const {
        const auto [a, b, c] = draw.model->view().triangle(primitive).value();
        const std::array corners{camera.project(draw.transform * glm::vec4(a, 1)),
                                 camera.project(draw.transform * glm::vec4(b, 1)),
                                 camera.project(draw.transform * glm::vec4(c, 1))};
        double least = 1;
        for (std::size_t i = 0; i < 3; ++i) {
            if (const auto& from = corners.at(i), &to = corners.at((i + 1) % 3); from && to) {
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
        const double y = setup_.is_vulkan ? pixel.y + 0.5 : frame.height - pixel.y - 0.5;
        const std::array<glm::dvec2, 4> upright{
            {{x, y}, {y, frame.width - x}, {frame.width - x, frame.height - y}, {frame.height - y, x}}};
        const glm::dvec2 cursor = upright.at(static_cast<std::size_t>(setup_.quarter_turns)) / setup_.scale;
        return {cursor.x, cursor.y};
    }

    support::Model floor_ = subdivided(subdivided(support::box({-9, -2.5F, -130}, {14, -2, 6})));
    support::Model lump_ = support::pebble(2);
    support::Model sheet_{{{-0.6F, -0.4F, 0}, {0.7F, -0.3F, 0.2F}, {0.1F, 0.6F, -0.1F}}, {0, 1, 2}};
    rp::Scene<float> scene_;
    glm::mat4 view_ = glm::lookAtRH(glm::vec3(0.3F, 0.7F, 0.2F), {0, -0.2F, -8}, {0.1F, 1, 0});
    glm::mat4 projection_{1};
    Setup setup_{};
};

}  // namespace

TEMPLATE_TEST_CASE("The CPU picks what the rasteriser drew", "", test::OpenGl, test::Vulkan) {
    TestType api;
    constexpr bool is_vulkan = std::is_same_v<TestType, test::Vulkan>;
    Stage stage;
    test::Random random(27);
    Tally tally;
    int frames = 0;
    // Perspective, off-axis, infinite, oblique, orthographic and oblique orthographic; the rest are dealt at
    // random.
    for (const std::size_t projection : {0U, 2U, 3U, 4U, 6U, 8U}) {
        for (unsigned state = 0; state < 8; ++state) {
            for (const std::array<float, 2>& range : {std::array{0.0F, 1.0F}, {1, 0}, {0.25F, 0.75F}}) {
                const Setup setup{is_vulkan,
                                  (state & 1U) != 0,
                                  (state & 2U) != 0,
                                  (state & 4U) != 0,
                                  projection,
                                  range,
                                  1 + random.below(3) / 2.0,
                                  random.chance(0.5),
                                  is_vulkan ? static_cast<int>(random.below(4)) : 0,
                                  random.chance(0.5)};
                CAPTURE(projection, state, range[0], setup.scale, setup.offset, setup.quarter_turns,
                        setup.cull);
                stage.prepare(setup);
                stage.compare(api.renderer->render(stage.frame), api.renderer->subpixel_bits(), tally);
                CHECK(std::exchange(tally.unexplained, 0) == 0);
                ++frames;
            }
        }
    }
    std::printf("%s: %d frames, %ld pixels, %ld drawn, %ld differ within the snapping of an edge\n",
                api.renderer->name().c_str(), frames, tally.pixels, tally.drawn, tally.on_edges);
    CHECK(tally.drawn > tally.pixels / 8);
    CHECK(tally.on_edges < tally.drawn / 500);
    api.check_quiet();
}

TEMPLATE_TEST_CASE("Each wrong convention is caught", "", test::OpenGl, test::Vulkan) {
    using Mistake = std::pair<const char*, std::function<void(Stage&)>>;
    TestType api;
    constexpr bool is_vulkan = std::is_same_v<TestType, test::Vulkan>;
    const Setup setup{is_vulkan, false, true, true, 6, {0.25F, 0.75F}, 1.5, true, is_vulkan ? 1 : 0, true};
    Stage stage;
    stage.prepare(setup);
    const support::Pixels pixels = api.renderer->render(stage.frame);
    for (const auto& [name, make] : std::vector<Mistake>{
             {"none", [](Stage&) {}},
             {"NDC y", [](Stage& s) { s.screen.convention = s.screen.convention.upper_left(); }},
             {"row order", [](Stage& s) { s.screen.convention = s.screen.convention.shown_flipped(); }},
             {"clip range", [](Stage& s) { s.screen.convention = s.screen.convention.minus_one_to_one(); }},
             {"depth order", [](Stage& s) { s.screen.convention.depth_order = rp::DepthOrder::standard; }},
             {"depth range", [](Stage& s) { s.screen.viewport->max_depth = 1; }},
             {"HiDPI scale",
              [](Stage& s) {
                  s.screen.window = {1.5 * Stage::window.x, 1.5 * Stage::window.y};
              }},
             {"viewport offset", [](Stage& s) { s.screen.viewport->x = 0; }},
             {"half a pixel", [](Stage& s) { s.screen.viewport->y += 0.5; }},
             {"pre-rotation", [](Stage& s) { s.screen.pre_rotation = rp::PreRotation::clockwise_270; }},
             {"culling", [](Stage& s) { s.filter.cull = rp::Cull::none; }}}) {
        CAPTURE(name);
        stage.prepare(setup);
        make(stage);
        Tally tally;
        stage.compare(pixels, api.renderer->subpixel_bits(), tally);
        CHECK((name == std::string("none") ? tally.unexplained == 0 : tally.unexplained > 5));
    }
    api.check_quiet();
}
