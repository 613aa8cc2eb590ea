// Times two ways of tracing the same rays, and checks that they give the same answers.
#pragma once

#include <cmath>
#include <optional>

#include "support/paired.hpp"
#include "support/subjects.hpp"

namespace bench {

template <class Hit>
std::optional<float> t_of(const std::optional<Hit>& hit) {
    benchmark::DoNotOptimize(hit);  // all of the hit is paid for, not only its t
    return hit ? std::optional(hit->t) : std::nullopt;
}

/// `raypick(ray)` and `peer(ray)` return an optional `t`. A peer that is not watertight may differ on a ray
/// through an edge, so one ray in 2,000 is let off, and the count is reported.
template <class Ours, class Theirs>
void check_agreement(benchmark::State& state, const Rays& rays, Ours raypick, Theirs peer) {
    std::size_t differ = 0;
    for (const auto& ray : rays) {
        const std::optional<float> a = raypick(ray);
        const std::optional<float> b = peer(ray);
        if (a.has_value() != b.has_value() || (a && std::abs(*a - *b) > 1e-4F * *a)) {
            ++differ;
        }
    }
    if (differ > rays.size() / 2000) {
        state.SkipWithError((std::to_string(differ) + " answers differ from the peer's").c_str());
    }
    state.counters["differ"] = static_cast<double>(differ);
}

template <class Ours, class Theirs>
void time_rays(benchmark::State& state, const Rays& rays, Ours raypick, Theirs peer) {
    const auto timed = [&rays](auto& trace) {
        return [&] {
            return seconds([&] {
                for (const auto& ray : rays) {
                    benchmark::DoNotOptimize(trace(ray));
                }
            });
        };
    };
    compare(state, static_cast<double>(rays.size()), timed(raypick), timed(peer));
}

template <class Ours, class Theirs>
void compare_rays(benchmark::State& state, const Rays& rays, Ours raypick, Theirs peer) {
    time_rays(state, rays, raypick, peer);
    check_agreement(state, rays, raypick, peer);
}

}  // namespace bench
