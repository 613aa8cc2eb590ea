// A sampled grid beside fixed steps, and a heightfield beside Embree on its triangles.
#include <raypick/fields/heightfield.hpp>
#include <raypick/fields/sampled_grid.hpp>

#include "suites.hpp"
#include "support/agreement.hpp"
#include "support/embree.hpp"
#include "support/lattice.hpp"
#include "support/noise.hpp"

namespace bench {
namespace {

namespace rp = raypick;

/// Hills with overhangs, and standing on them three walls a fifth of a cell thick.
double walled_terrain(const glm::ivec3& at) {
    const double ground = at.y - 90 + 40 * support::hills(glm::dvec3(at) / 64.0, 4);
    const int from_wall = std::min({std::abs(at.x - 70), std::abs(at.x - 181), std::abs(at.z - 120)});
    return at.y < 140 ? std::min(ground, from_wall - 0.1) : ground;
}

void sampled_grid(benchmark::State& state) {
    const support::Lattice lattice(256, walled_terrain);
    const rp::SampledGrid grid(*rp::SampledGridView<float>::create(lattice.samples, glm::ivec3(256)));
    const Rays rays = scattered_rays(grid.bounds(), 100'000);

    // The reference takes fifty steps a cell, in double.
    double later = 0;
    double missed_by_peer = 0;
    for (const auto& ray : rays) {
        const auto hit = rp::closest_hit(ray, grid);
        const auto reference = lattice.step_along(rp::Ray<double>{ray.origin, ray.direction}, 0.02, 30);
        const auto stepped = lattice.step_along(ray, 0.5F, 12);
        later += reference && (!hit || hit->t > *reference + 1e-4) ? 1 : 0;
        missed_by_peer += reference && (!stepped || *stepped > *reference + 0.01) ? 1 : 0;
        if (hit && std::abs(lattice.at(glm::dvec3(hit->position))) > 1e-2) {
            state.SkipWithError("a hit is not on the surface");
        }
    }
    if (later > 0) {
        state.SkipWithError("a crossing was later than the reference");
    }
    time_rays(
        state, rays, [&](const auto& ray) { return t_of(rp::closest_hit(ray, grid)); },
        [&](const auto& ray) { return lattice.step_along(ray, 0.5F, 12); });
    state.counters["later"] = later;
    state.counters["peer_later"] = missed_by_peer;
}

void heightfield(benchmark::State& state, Rays (*make_rays)(const rp::Aabb<float>&, std::size_t)) {
    constexpr std::uint32_t side = 4096;
    support::Model model;
    std::vector<float> heights;
    heights.reserve(std::size_t{side} * side);
    model.positions.reserve(heights.capacity() + 1);
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const glm::uvec2 at(i % side, i / side);
        heights.push_back(static_cast<float>(300 * support::hills(glm::dvec3(at, 0.5) / 700.0, 7)));
        model.positions.emplace_back(at.x, heights.back(), at.y);
        if (at.x + 1 < side && at.y + 1 < side) {
            model.indices.insert(model.indices.end(), {i, i + side, i + side + 1, i + side + 1, i + 1, i});
        }
    }
    const auto field = rp::Heightfield::build(std::move(heights), glm::ivec2(side));
    EmbreeScene scene;
    scene.attach(model);
    scene.commit();
    compare_rays(
        state, make_rays(field->bounds(), 100'000),
        [&](const auto& ray) { return t_of(rp::closest_hit(ray, *field)); },
        [&](const auto& ray) { return scene.closest_t(ray); });
    state.counters["extra_bytes"] =
        static_cast<double>(field->memory_bytes()) / (side * side) - sizeof(float);
}

}  // namespace

void add_field_benchmarks() {
    add("grid_against_half_steps", "256", 5, sampled_grid);
    add("heightfield_ray", "4096-scattered", 7,
        [](benchmark::State& state) { heightfield(state, scattered_rays); });
    add("heightfield_ray", "4096-hover", 7, [](benchmark::State& state) { heightfield(state, hover_rays); });
}

}  // namespace bench
