// Traces a batch of rays through a Bvh or a Scene. Neighbouring rays share the traversal of the top of the
// tree.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include <raypick/bvh/batch.hpp>
#include <raypick/detail/errors.hpp>
#include <raypick/detail/tasks.hpp>
#include <raypick/detail/tree/beam.hpp>

namespace raypick::detail {

/// A beam is split into this many narrower beams at each level.
inline constexpr std::size_t beam_split = 4;
/// The rays in the widest beam, which is two splits above a packet. A wider beam would share more work, but
/// its rays are less often coherent.
inline constexpr std::size_t max_beam_rays = beam_split * beam_split * packet_size;

/// Traces consecutive rays as one beam, then its quarters as narrower beams, and so on down to packets.
template <BatchTarget Target>
class BatchSearch {
public:
    using T = typename RaySearch<Target>::Real;

    BatchSearch(const Target& target, const OptionsFor<Target>& filter, HitQuery query)
        : target_(target),
          filter_(filter),
          query_(query),
          nodes_(RaySearch<Target>::nodes(target)),
          bounds_(nodes_ ? nodes_[0].bounds() : Aabb<T>{}) {}

    /// Sets the hit of each ray. There are at most `max_beam_rays` rays.
    void trace(std::span<const Ray<T>> rays, std::optional<HitFor<Target>>* hits) {
        std::array<Beam<T>, max_beam_rays / packet_size> packets;
        for (std::size_t first = 0; first < rays.size(); first += packet_size) {
            // Even a miss writes to its hit, and a frame of hits is larger than the cache.
            prefetch_lines<packet_size * sizeof(*hits) / cache_line>(hits + first);
            packets[first / packet_size] =
                Beam<T>(rays.subspan(first, lesser(packet_size, rays.size() - first)));
        }
        trace(rays, hits, packets, nodes_ ? &nodes_[0] : nullptr, bounds_);
    }

private:
    using Nodes = decltype(RaySearch<Target>::nodes(std::declval<const Target&>()));

    /// This caps the backoff, so that at most twice this many packets are skipped after a failure. It is
    /// tuned: a higher cap wastes less on incoherent rays, and is slower to notice that they have become
    /// coherent.
    static constexpr int max_backoff = 15;

    void trace(std::span<const Ray<T>> rays, std::optional<HitFor<Target>>* hits,
               std::span<const Beam<T>> packets, const Node<T>* start, const Aabb<T>& bounds) {
        Beam<T> beam;
        for (const Beam<T>& packet : packets) {
            beam.grow(packet);
        }
        Node<T> entry;  // uninitialised: an output
        if (const auto thick_ray = start != nullptr ? beam.bounding_ray(bounds) : std::nullopt) {
            if (packets.size() == 1 && try_packet(rays, hits, *thick_ray, *start)) {
                return;
            }
            dispatch_wide<T>(EntryPointSearch<T, Nodes>{nodes_, *start, *thick_ray, entry});
            start = &entry;
        }
        if (start != nullptr && start->used == 0) {
            std::fill_n(hits, rays.size(), std::nullopt);
        } else if (packets.size() == 1) {
            for (std::size_t i = 0; i < rays.size(); ++i) {
                hits[i] = one_hit(rays[i], target_, filter_, query_, start);
            }
        } else {
            const std::size_t packets_per_part = packets.size() / beam_split;
            const Aabb<T> within = start == &entry ? entry.bounds() : bounds;
            for (std::size_t first = 0; first < rays.size(); first += packets_per_part * packet_size) {
                trace(rays.subspan(first, lesser(packets_per_part * packet_size, rays.size() - first)),
                      hits + first, packets.subspan(first / packet_size, packets_per_part), start, within);
            }
        }
    }

    /// Traces the rays as one packet if the target can. Returns false if they must be traced one by one.
    bool try_packet([[maybe_unused]] std::span<const Ray<T>> rays,
                    [[maybe_unused]] std::optional<HitFor<Target>>* hits,
                    [[maybe_unused]] const ThickRay<T>& thick_ray, [[maybe_unused]] const Node<T>& start) {
        if constexpr (requires { &RaySearch<Target>::trace_packet; }) {
            if (rays.size() == packet_size && !filter_.accept && --packets_to_skip_ < 0) {
                const bool is_done = RaySearch<Target>::trace_packet(
                    rays.template first<packet_size>(), thick_ray, target_, filter_, hits, start);
                // A packet that gives up has wasted its work, so each failure doubles the wait until the next
                // try.
                packets_to_skip_ = is_done ? 0 : backoff_ * 2;
                backoff_ = is_done ? backoff_ / 2 : lesser(2 * backoff_ + 1, max_backoff);
                return is_done;
            }
        }
        return false;
    }

    const Target& target_;
    const OptionsFor<Target>& filter_;
    HitQuery query_;
    Nodes nodes_;
    Aabb<T> bounds_;
    int backoff_ = 0;
    int packets_to_skip_ = 0;  ///< The number of packets to trace one ray at a time before trying again.
};

template <BatchTarget Target>
Result<void> BatchQuery<Target>::trace(std::span<const RayFor<Target>> rays, const Target& target,
                                       std::span<std::optional<HitFor<Target>>> hits,
                                       const BatchOptions<OptionsFor<Target>>& options, HitQuery query) {
    if (hits.size() != rays.size()) {
        return make_error(ErrorCode::invalid_argument,
                          {"there are ", rays.size(), " rays but room for ", hits.size(), " hits"});
    }
    run_in_chunks(options.executor, rays.size(), max_beam_rays, [&](const Chunk& chunk) {
        BatchSearch<Target> search(target, options.filter, query);
        for (std::size_t first = chunk.first; first < chunk.end; first += max_beam_rays) {
            search.trace(rays.subspan(first, lesser(max_beam_rays, chunk.end - first)), &hits[first]);
        }
    });
    return {};
}

}  // namespace raypick::detail
