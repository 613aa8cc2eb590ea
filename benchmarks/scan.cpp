// A scan of ten million points, drawn 3 pixels wide at 1920 x 1080. The peer is a plain loop that draws every
// point into a depth buffer, and then tests each.
#include <algorithm>
#include <numbers>
#include <random>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <raypick/select/pick.hpp>
#include <raypick/select/select_elements.hpp>

#include "suites.hpp"
#include "support/paired.hpp"

namespace bench {
namespace {

namespace rp = raypick;

constexpr double scan_points = 1e7;

/// A scanned rectangle, in metres.
struct Patch {
    glm::vec3 corner;
    glm::vec3 u;
    glm::vec3 v;
};

/// Samples the patches evenly, row by row as a scanner does, with two millimetres of noise.
std::vector<glm::vec3> scanned(const std::vector<Patch>& patches) {
    double area = 0;
    for (const Patch& patch : patches) {
        area += glm::length(glm::cross(patch.u, patch.v));
    }
    const auto spacing = static_cast<float>(std::sqrt(area / scan_points));
    std::mt19937 random(1);
    std::normal_distribution<float> noise(0, 0.002F);
    std::vector<glm::vec3> points;
    for (const Patch& patch : patches) {
        const glm::ivec2 count(glm::ceil(glm::vec2(glm::length(patch.u), glm::length(patch.v)) / spacing));
        for (int i = 0; i < count.x * count.y; ++i) {
            const glm::vec2 part =
                (glm::vec2(glm::ivec2(i % count.x, i / count.x)) + 0.5F) / glm::vec2(count);
            points.push_back(patch.corner + part.x * patch.u + part.y * patch.v +
                             glm::vec3{noise(random), noise(random), noise(random)});
        }
    }
    return points;
}

/// Two storeys of four by three rooms, each scanned from inside. A doorway leads from each room to the next.
std::vector<Patch> rooms() {
    const glm::vec3 x(5, 0, 0);
    const glm::vec3 y(0, 3, 0);
    const glm::vec3 z(0, 0, 4);
    std::vector<Patch> patches;
    for (int room = 0; room < 24; ++room) {
        const glm::vec3 corner =
            glm::vec3(glm::ivec3(room % 4, room / 12, room / 4 % 3)) * (x + y + z + 0.25F);
        for (const float side : {0.0F, 1.0F}) {
            patches.push_back({corner + side * y, x, z});
            patches.push_back({corner + side * z, x, y});
            const bool has_door = room % 4 != static_cast<int>(3 * side);
            patches.push_back({corner + side * x, (has_door ? 0.75F : 1) * z, y});
        }
    }
    return patches;
}

struct ScanView {
    std::string name;
    std::vector<Patch> (*patches)();
    glm::vec3 eye;
    glm::vec3 target;
};

class Scan {
public:
    explicit Scan(const ScanView& view, rp::PointShape shape = rp::PointShape::square)
        : points_(scanned(view.patches())),
          to_clip_(glm::perspectiveRH_NO(1.0F, float{width} / height, near_distance, 200.0F) *
                   glm::lookAtRH(view.eye, view.target, {0, 1, 0})),
          camera_(*rp::Camera<float>::create(to_clip_, {rp::opengl, {width, height}, {width, height}})),
          cloud_(*scene_.add_object(scene_.add_shape(*rp::PointCloud<float>::build(points_)), glm::mat4(1),
                                    {.style = {.point_size = 3, .point_shape = shape}})) {}

    void lasso(benchmark::State& state) {
        // It goes round the whole window, so the peer needs no test for being in it.
        std::vector<rp::WindowPoint> outline;
        for (int i = 0; i < 200; ++i) {
            const double angle = 2 * std::numbers::pi * i / 200;
            outline.emplace_back(width * (0.5 + 0.75 * std::cos(angle)),
                                 height * (0.5 + 0.75 * std::sin(angle)));
        }
        rp::Selection<std::uint32_t> selected;
        std::vector<std::uint32_t> plain;
        compare(
            state, 1,
            [&] {
                return seconds([&] {
                    selected = *rp::select_elements(camera_, rp::Region::lasso(outline), scene_, cloud_);
                });
            },
            [&] { return seconds([&] { plain = draw_and_test_each(); }); });
        state.counters["selected"] = static_cast<double>(selected.size());
        const auto change = selected.apply(rp::Combine::replace, rp::Selection<std::uint32_t>(plain));
        state.counters["peer_only"] = static_cast<double>(change.added.size());
        state.counters["raypick_only"] = static_cast<double>(change.removed.size());
        // The peer tests one pixel, so it leaves holes in steep surfaces. Nothing that it finds may be
        // missing.
        if (change.added.size() > plain.size() / 1000) {
            state.SkipWithError("the selection lacks points that the peer finds");
        }
    }

    /// Times the 95th percentile of clicks all over the window.
    void click(benchmark::State& state) {
        std::mt19937 random(2);
        std::vector<double> times;
        std::vector<std::pair<glm::ivec2, std::optional<rp::Pick<float>>>> picks;
        const auto click_around = [&] {
            times.clear();
            for (int i = 0; i < 400; ++i) {
                const glm::ivec2 pixel{random() % width, random() % height};
                std::optional<rp::Pick<float>> picked;
                times.push_back(seconds([&] {
                    picked = rp::pick(camera_, {pixel.x + 0.5, pixel.y + 0.5}, scene_, {.radius = 4});
                }));
                picks.emplace_back(pixel, picked);
            }
            std::sort(times.begin(), times.end());
            return times[times.size() * 95 / 100];
        };
        compare(state, 1, click_around,
                [&] { return seconds([&] { benchmark::DoNotOptimize(draw_and_test_each()); }); });
        state.counters["slowest_ns"] = 1e9 * times.back();
        const auto differ = std::count_if(picks.begin(), picks.end(), [this](const auto& pair) {
            const auto& [pixel, picked] = pair;
            const float drawn = depths_[index_of(pixel)];
            return drawn < rp::unbounded<float> &&
                   !(picked &&
                     std::abs((to_clip_ * glm::vec4(picked->position, 1)).w - drawn) < 1e-4F * drawn);
        });
        state.counters["differ"] = static_cast<double>(differ);
        // The peer does not snap points to the subpixel grid, which moves about one square in a hundred.
        if (static_cast<std::size_t>(differ) > picks.size() / 50) {
            state.SkipWithError("the clicks differ from the peer's depth buffer");
        }
    }

private:
    static constexpr int width = 1920;
    static constexpr int height = 1080;
    static constexpr float near_distance = 0.1F;

    /// The buffer has a border of one pixel, so that no square needs clipping.
    static std::size_t index_of(const glm::ivec2& pixel) {
        return static_cast<std::size_t>((pixel.y + 1) * (width + 2) + pixel.x + 1);
    }

    /// Calls `visit(number, pixel, distance)` for each point that is in view.
    template <class Visit>
    void each_in_view(Visit visit) const {
        // The rows are spelt out, because GLM's product is not inlined here and would slow the peer.
        const glm::mat4 rows = glm::transpose(to_clip_);
        const auto count = static_cast<std::uint32_t>(points_.size());
        const glm::vec3* const points = points_.data();
        for (std::uint32_t number = 0; number < count; ++number) {
            const glm::vec3 p = points[number];
            const float w = rows[3].x * p.x + rows[3].y * p.y + rows[3].z * p.z + rows[3].w;
            const float x = rows[0].x * p.x + rows[0].y * p.y + rows[0].z * p.z + rows[0].w;
            const float y = rows[1].x * p.x + rows[1].y * p.y + rows[1].z * p.z + rows[1].w;
            if (w > near_distance && std::abs(x) < w && std::abs(y) < w) {
                const float half_over_w = 0.5F / w;
                visit(number,
                      glm::ivec2(std::min(static_cast<int>((0.5F + x * half_over_w) * width), width - 1),
                                 std::min(static_cast<int>((0.5F - y * half_over_w) * height), height - 1)),
                      w);
            }
        }
    }

    std::vector<std::uint32_t> draw_and_test_each() {
        depths_.assign(index_of({width, height}) + 1, rp::unbounded<float>);
        each_in_view([this](std::uint32_t, const glm::ivec2& pixel, float distance) {
            for (int row = -1; row <= 1; ++row) {
                float* const depths = &depths_[index_of(pixel + glm::ivec2(-1, row))];
                for (int column = 0; column < 3; ++column) {
                    depths[column] = std::min(depths[column], distance);
                }
            }
        });
        constexpr float four_pixel_widths = 0.004F;
        std::vector<std::uint32_t> visible;
        each_in_view([&](std::uint32_t number, const glm::ivec2& pixel, float distance) {
            if (distance <= depths_[index_of(pixel)] * (1 + four_pixel_widths)) {
                visible.push_back(number);
            }
        });
        return visible;
    }

    std::vector<glm::vec3> points_;
    glm::mat4 to_clip_;
    rp::Camera<float> camera_;
    rp::Scene<float> scene_;
    rp::ObjectId cloud_;
    std::vector<float> depths_;
};

}  // namespace

void add_scan_benchmarks() {
    const auto facade = [] { return std::vector<Patch>{{{0, 0, 0}, {30, 0, 0}, {0, 15, 0}}}; };
    for (const ScanView& view : {ScanView{"rooms-inside", rooms, {0.5F, 1.6F, 6}, {9, 1.2F, 8}},
                                 ScanView{"rooms-outside", rooms, {-4, 12, 26}, {10, 2, 7}},
                                 ScanView{"facade", +facade, {11, 6, 17}, {15, 7.5F, 0}}}) {
        add("scan_lasso", view.name, 7, [view](benchmark::State& state) { Scan(view).lasso(state); });
        add("scan_click", view.name, 5, [view](benchmark::State& state) { Scan(view).click(state); });
        add("scan_lasso_round", view.name, 3,
            [view](benchmark::State& state) { Scan(view, rp::PointShape::round).lasso(state); });
    }
}

}  // namespace bench
