// One ray through a Bvh, and one ray with no tree.
#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/intersect.hpp>

#include <raypick/bvh/bvh.hpp>

#include "suites.hpp"
#include "support/agreement.hpp"
#include "support/embree.hpp"

namespace bench {
namespace {

namespace rp = raypick;

constexpr std::size_t mesh_rays = 100'000;

void trace(benchmark::State& state, const Subject& subject, const Rays& rays,
           const EmbreeOptions& peer = {}) {
    const bool is_fast = peer.quality == RTC_BUILD_QUALITY_LOW;
    const auto bvh = rp::Bvh<float>::build(subject.view(),
                                           {is_fast ? rp::BuildQuality::fast : rp::BuildQuality::standard});
    EmbreeScene scene(peer);
    scene.attach(subject.model(), peer.quality);
    scene.commit();
    compare_rays(
        state, rays, [&](const rp::Ray<float>& ray) { return t_of(rp::closest_hit(ray, *bvh)); },
        [&](const rp::Ray<float>& ray) { return scene.closest_t(ray); });
}

std::optional<float> loop_over_glm(const support::Model& model, const rp::Ray<float>& ray) {
    std::optional<float> closest;
    for (std::size_t i = 0; i < model.indices.size(); i += 3) {
        glm::vec2 barycentric{};
        float t = 0;
        if (glm::intersectRayTriangle(ray.origin, ray.direction, model.positions[model.indices[i]],
                                      model.positions[model.indices[i + 1]],
                                      model.positions[model.indices[i + 2]], barycentric, t) &&
            t >= 0 && (!closest || t < *closest)) {
            closest = t;
        }
    }
    return closest;
}

void trace_without_tree(benchmark::State& state, const Subject& subject) {
    const support::Model& model = subject.model();
    const rp::MeshView<float> mesh = subject.view();
    Rays rays = scattered_rays(model.bounds(), 4 + 4'000'000 / model.triangle_count());
    for (auto& ray : rays) {
        ray.direction *=
            1e6F;  // lifts GLM's determinant over its absolute epsilon, so that the answers compare
    }
    compare_rays(
        state, rays, [&](const rp::Ray<float>& ray) { return t_of(rp::closest_hit(ray, mesh)); },
        [&](const rp::Ray<float>& ray) { return loop_over_glm(model, ray); });
}

}  // namespace

void add_ray_benchmarks(const Subject& subject) {
    const auto scattered = [&subject] { return scattered_rays(subject.model().bounds(), mesh_rays); };
    const auto hover = [&subject] { return hover_rays(subject.model().bounds(), mesh_rays); };
    add("ray_scattered", subject.name, 21,
        [&, scattered](auto& state) { trace(state, subject, scattered()); });
    add("ray_hover", subject.name, 21, [&, hover](auto& state) { trace(state, subject, hover()); });
    add("ray_scattered_not_robust", subject.name, 21,
        [&, scattered](auto& state) { trace(state, subject, scattered(), {.flags = RTC_SCENE_FLAG_NONE}); });
    add("ray_scattered_compact", subject.name, 5, [&, scattered](auto& state) {
        trace(state, subject, scattered(), {.flags = RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_COMPACT});
    });
    add("ray_in_fast_tree", subject.name, 5, [&, scattered](auto& state) {
        trace(state, subject, scattered(), {.quality = RTC_BUILD_QUALITY_LOW});
    });
    add("no_tree_against_glm", subject.name, 5, [&](auto& state) { trace_without_tree(state, subject); });
}

}  // namespace bench
