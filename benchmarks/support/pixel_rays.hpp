// The peer's side of a question asked on the screen, and how an answer compares with it.
#pragma once

#include <algorithm>

#include <raypick/select/selection.hpp>

#include "support/paired.hpp"
#include "support/screen_scenes.hpp"
#include "support/subjects.hpp"

namespace bench {

inline constexpr std::uint32_t no_triangle = ~0U;

/// A ray for each of some pixels, made beforehand, and the triangles that they hit.
class PixelRays {
public:
    std::vector<std::uint32_t> triangles;

    /// For the pixels from `first` up to `end` whose centres are `is_wanted`.
    template <class IsWanted>
    PixelRays(const ScreenScene& scene, glm::ivec2 first, glm::ivec2 end, IsWanted is_wanted)
        : scene_(&scene) {
        for (int y = std::max(first.y, 0); y < std::min(end.y, window_size.y); ++y) {
            for (int x = std::max(first.x, 0); x < std::min(end.x, window_size.x); ++x) {
                if (is_wanted(glm::dvec2(x, y) + 0.5)) {
                    centers_.emplace_back(x + 0.5, y + 0.5);
                    rays_.push_back(*scene.camera->ray(raypick::WindowPoint{x + 0.5, y + 0.5}));
                }
            }
        }
        triangles.resize(rays_.size());
        trace();
    }
    PixelRays(const ScreenScene& scene, glm::ivec2 first, glm::ivec2 end)
        : PixelRays(scene, first, end, [](const glm::dvec2&) { return true; }) {}

    /// Returns the seconds that it takes, as if there were `more` rays.
    double trace(std::size_t more = 0) {
        if (seconds_ < steady_seconds) {
            seconds_ = seconds([this] {
                for (std::size_t i = 0; i < rays_.size(); ++i) {
                    const auto hit = scene_->peer.closest_hit(rays_[i]);
                    triangles[i] = hit ? hit->primitive : no_triangle;
                }
            });
        }
        return seconds_ * static_cast<double>(rays_.size() + more) / static_cast<double>(rays_.size());
    }

    [[nodiscard]] std::vector<raypick::ObjectElement> faces() const {
        std::vector<raypick::ObjectElement> hit;
        for (const std::uint32_t triangle : raypick::Selection(triangles)) {
            if (triangle != no_triangle) {
                hit.push_back(scene_->face_of(triangle));
            }
        }
        return hit;
    }

    /// Whether an object is hit at some pixel by more than the snapping of a rasteriser. Closer to a
    /// silhouette than that, the boundary is closed, and what the peer sees behind it is hidden.
    [[nodiscard]] bool clearly_hit(raypick::ObjectId object) const {
        const auto is_object = [&](std::uint32_t triangle) {
            return triangle != no_triangle && scene_->face_of(triangle).object == object;
        };
        for (std::size_t i = 0; i < rays_.size(); ++i) {
            bool is_clear = is_object(triangles[i]);
            for (const glm::dvec2 corner : {glm::dvec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
                const glm::dvec2 point = centers_[i] + corner / 256.0;
                const auto hit = is_clear ? scene_->peer.closest_hit(
                                                *scene_->camera->ray(raypick::WindowPoint{point.x, point.y}))
                                          : std::nullopt;
                is_clear = hit && is_object(hit->primitive);
            }
            if (is_clear) {
                return true;
            }
        }
        return false;
    }

private:
    /// On slivers the peer takes many seconds. A time longer than this is steady enough to be measured once.
    static constexpr double steady_seconds = 1;

    const ScreenScene* scene_;
    std::vector<glm::dvec2> centers_;
    Rays rays_;
    double seconds_ = 0;
};

/// Whether the peer finds nothing in front of a world point but the surface that it is on.
inline bool is_in_view(const ScreenScene& scene, const glm::vec3& world) {
    const raypick::Ray<float> ray = *scene.camera->ray(scene.camera->project(world)->window);
    return !scene.peer.is_occluded({ray.origin, world - ray.origin, 0, 1 - 1e-4F});
}

/// How an answer compares with the peer's.
struct Tally {
    std::size_t selected = 0;
    std::size_t expected = 0;
    std::size_t missed = 0;

    void expect(bool is_selected) {
        ++expected;
        missed += is_selected ? 0 : 1;
    }

    /// The peer's `float` rays round differently at edges and silhouettes, so one in 200 is let off.
    void report(benchmark::State& state) const {
        state.counters["selected"] = static_cast<double>(selected);
        state.counters["peer_found"] = static_cast<double>(expected);
        state.counters["peer_only"] = static_cast<double>(missed);
        if (missed > expected / 200) {
            state.SkipWithError(
                (std::to_string(missed) + " of the peer's " + std::to_string(expected) + " are missing")
                    .c_str());
        }
    }
};

}  // namespace bench
