// closest_hit, any_hit and all_hits, written once for every kind of target.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <raypick/core/hit.hpp>
#include <raypick/core/ray.hpp>

namespace raypick {

/// Which faces a ray passes through, as in the draw call.
enum class Cull { none, back, front };

/// Filters for a ray query. They apply during the search, so a refused hit hides nothing.
template <Scalar T>
struct HitOptions {
    Cull cull = Cull::none;
    /// Return false to pass through a hit: an alpha cut-out, a hidden face. Hits arrive in no set order, and
    /// one that cannot be the answer may not arrive at all.
    std::function<bool(const Hit<T>&)> accept = {};
};

namespace detail {

inline bool is_culled(Cull cull, bool front_facing) {
    return cull == (front_facing ? Cull::front : Cull::back);
}

/// Specialised by each kind of target. It gives `Real`, `HitType`, `Options`, and
/// `run(ray, target, options, collector)`, which offers the collector each hit that passes the options.
template <class Target>
struct RaySearch;

template <class Target>
concept RayTarget = requires {
    typename RaySearch<Target>::HitType;
};

/// Near to far; exact ties go to the lowest index.
template <Scalar T>
bool comes_before(const Hit<T>& a, const Hit<T>& b) {
    return a.t != b.t ? a.t < b.t : a.primitive < b.primitive;
}

template <Scalar T>
bool is_on_edge(const Hit<T>& hit) {
    const Vec2<T>& uv = hit.barycentric;
    return uv.x == 0 || uv.y == 0 || uv.y == rounded(1 - uv.x);
}

/// Whether two hits are one crossing of a surface, seen from triangles that share an edge or a vertex.
template <Scalar T>
bool same_crossing(const Hit<T>& a, const Hit<T>& b) {
    return a.t == b.t && a.front_facing == b.front_facing && is_on_edge(a) && is_on_edge(b);
}

// A collector keeps hits, and tells the search how far along the ray it still has to look.

template <class HitType>
struct ClosestCollector {
    decltype(HitType::t) reach;
    std::optional<HitType> best = {};

    [[nodiscard]] bool finished() const { return false; }
    void add(const HitType& hit) {
        if (!best || comes_before(hit, *best)) {
            best = hit;
            reach = hit.t;
        }
    }
};

template <class HitType>
struct AnyCollector {
    decltype(HitType::t) reach;
    std::optional<HitType> found = {};

    [[nodiscard]] bool finished() const { return found.has_value(); }
    void add(const HitType& hit) { found = hit; }
};

template <class HitType>
struct AllCollector {
    decltype(HitType::t) reach;
    std::vector<HitType> hits = {};

    [[nodiscard]] bool finished() const { return false; }
    void add(const HitType& hit) { hits.push_back(hit); }
};

/// Passes on the hits that a `HitOptions` allows.
template <Scalar T, class Collector>
struct FilteredCollector {
    const HitOptions<T>& options;
    Collector& collector;

    [[nodiscard]] T reach() const { return collector.reach; }
    [[nodiscard]] bool finished() const { return collector.finished(); }
    void add(const Hit<T>& hit) {
        if (!is_culled(options.cull, hit.front_facing) && (!options.accept || options.accept(hit))) {
            collector.add(hit);
        }
    }
};

/// Sorts hits near to far and keeps one for each crossing.
template <class HitType>
void sort_and_merge(std::vector<HitType>& hits) {
    std::sort(hits.begin(), hits.end(), [](const HitType& a, const HitType& b) { return comes_before(a, b); });
    std::size_t kept = 0;
    const HitType* last_on_edge[2] = {};  // one for back faces and one for front faces
    for (const HitType& hit : hits) {
        const HitType*& last = last_on_edge[hit.front_facing ? 1 : 0];
        if (last && same_crossing(*last, hit)) {
            continue;
        }
        hits[kept] = hit;
        last = is_on_edge(hit) ? &hits[kept] : last;
        ++kept;
    }
    hits.resize(kept);
}

template <RayTarget Target>
using RayFor = Ray<typename RaySearch<Target>::Real>;
template <RayTarget Target>
using HitFor = typename RaySearch<Target>::HitType;
template <RayTarget Target>
using OptionsFor = typename RaySearch<Target>::Options;

template <template <class> class Collector, RayTarget Target>
Collector<HitFor<Target>> collect(const RayFor<Target>& ray, const Target& target, const OptionsFor<Target>& options) {
    Collector<HitFor<Target>> collector{lesser(ray.t_max, unbounded<typename RaySearch<Target>::Real>)};
    if (is_valid(ray)) {
        RaySearch<Target>::run(ray, target, options, collector);
    }
    return collector;
}

}  // namespace detail

/// The first hit along `ray` on a `MeshView`, a `Bvh` or a `Scene`. Allocates nothing.
template <detail::RayTarget Target>
[[nodiscard]] std::optional<detail::HitFor<Target>> closest_hit(const detail::RayFor<Target>& ray, const Target& target,
                                                  const detail::OptionsFor<Target>& options = {}) {
    return detail::collect<detail::ClosestCollector>(ray, target, options).best;
}

/// Whichever hit the search meets first: enough to tell whether a line of sight is blocked. Allocates nothing.
template <detail::RayTarget Target>
[[nodiscard]] std::optional<detail::HitFor<Target>> any_hit(const detail::RayFor<Target>& ray, const Target& target,
                                              const detail::OptionsFor<Target>& options = {}) {
    return detail::collect<detail::AnyCollector>(ray, target, options).found;
}

/// Every hit, near to far. A crossing through a shared edge or vertex is listed once.
template <detail::RayTarget Target>
[[nodiscard]] std::vector<detail::HitFor<Target>> all_hits(const detail::RayFor<Target>& ray, const Target& target,
                                             const detail::OptionsFor<Target>& options = {}) {
    auto hits = detail::collect<detail::AllCollector>(ray, target, options).hits;
    detail::sort_and_merge(hits);
    return hits;
}

}  // namespace raypick
