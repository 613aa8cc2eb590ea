// Traces a batch of rays through a Bvh or a Scene, sharing the walk of the top of the tree among neighbours.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include <raypick/bvh/batch.hpp>
#include <raypick/detail/errors.hpp>
#include <raypick/detail/tasks.hpp>
#include <raypick/detail/tree/beam.hpp>

namespace raypick::detail {

inline constexpr std::size_t longest_run = 16 * bundle_size;

/// Traces a run of rays as one beam, its quarters as narrower beams, and so on down to bundles.
template <BatchTarget Target>
class BatchSearch {
public:
    using T = typename RaySearch<Target>::Real;

    BatchSearch(const Target& target, const OptionsFor<Target>& filter, HitQuery query)
        : target_(target),
          filter_(filter),
          query_(query),
          nodes_(RaySearch<Target>::nodes(target)),
          bounds_(nodes_ != nullptr ? nodes_->bounds() : Aabb<T>{}) {}

    /// There are `longest_run` rays at most.
    void trace(std::span<const Ray<T>> rays, std::optional<HitFor<Target>>* hits) {
        std::array<Beam<T>, longest_run / bundle_size> bundles;
        for (std::size_t first = 0; first < rays.size(); first += bundle_size) {
            bundles[first / bundle_size] =
                Beam<T>(rays.subspan(first, lesser(bundle_size, rays.size() - first)));
        }
        trace(rays, hits, bundles, nodes_, bounds_);
    }

private:
    void trace(std::span<const Ray<T>> rays, std::optional<HitFor<Target>>* hits,
               std::span<const Beam<T>> bundles, const Node<T>* start, const Aabb<T>& bounds) {
        Beam<T> beam;
        for (const Beam<T>& bundle : bundles) {
            beam.grow(bundle);
        }
        Node<T> entry;  // uninitialised: an output
        if (const auto cover = start != nullptr ? beam.cover(bounds) : std::nullopt) {
            if (bundles.size() == 1 && trace_together(rays, hits, *cover, *start)) {
                return;
            }
            dispatch<T>(Narrowing<T>{nodes_, *start, *cover, entry});
            start = &entry;
        }
        if (start != nullptr && start->used == 0) {
            std::fill_n(hits, rays.size(), std::nullopt);
        } else if (bundles.size() == 1) {
            for (std::size_t i = 0; i < rays.size(); ++i) {
                hits[i] = one_hit(rays[i], target_, filter_, query_, start);
            }
        } else {
            const std::size_t part = bundles.size() / 4;
            const Aabb<T> within = start == &entry ? entry.bounds() : bounds;
            for (std::size_t first = 0; first < rays.size(); first += part * bundle_size) {
                trace(rays.subspan(first, lesser(part * bundle_size, rays.size() - first)), hits + first,
                      bundles.subspan(first / bundle_size, part), start, within);
            }
        }
    }

    bool trace_together([[maybe_unused]] std::span<const Ray<T>> rays,
                        [[maybe_unused]] std::optional<HitFor<Target>>* hits,
                        [[maybe_unused]] const ThickRay<T>& cover, [[maybe_unused]] const Node<T>& start) {
        if constexpr (requires { &RaySearch<Target>::bundle; }) {
            if (rays.size() == bundle_size && !filter_.accept && --rest_ < 0) {
                const bool is_done = RaySearch<Target>::bundle(rays.template first<bundle_size>(), cover,
                                                               target_, filter_, hits, start);
                // A bundle that gives up has wasted its work, so each one doubles the wait until the next
                // try.
                rest_ = is_done ? 0 : failures_ * 2;
                failures_ = is_done ? failures_ / 2 : lesser(2 * failures_ + 1, 15);
                return is_done;
            }
        }
        return false;
    }

    const Target& target_;
    const OptionsFor<Target>& filter_;
    HitQuery query_;
    const Node<T>* nodes_;
    Aabb<T> bounds_;
    int failures_ = 0;
    int rest_ = 0;  ///< Bundles to trace one ray at a time before trying again.
};

template <BatchTarget Target>
Result<void> BatchQuery<Target>::trace(std::span<const RayFor<Target>> rays, const Target& target,
                                       std::span<std::optional<HitFor<Target>>> hits,
                                       const BatchOptions<OptionsFor<Target>>& options, HitQuery query) {
    if (hits.size() != rays.size()) {
        return make_error(ErrorCode::invalid_argument,
                          {"there are ", rays.size(), " rays but room for ", hits.size(), " hits"});
    }
    run_in_chunks(options.executor, rays.size(), longest_run, [&](const Chunk& chunk) {
        BatchSearch<Target> search(target, options.filter, query);
        for (std::size_t first = chunk.first; first < chunk.end; first += longest_run) {
            search.trace(rays.subspan(first, lesser(longest_run, chunk.end - first)), &hits[first]);
        }
    });
    return {};
}

}  // namespace raypick::detail
