// Collects points and segments, and tests them for occlusion in batches.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <raypick/detail/screen/occlusion.hpp>
#include <raypick/detail/screen/region_test.hpp>
#include <raypick/detail/select/visible_set.hpp>

namespace raypick::detail {

/// The queue marks the target of each visible point or segment: at once, or by the time that `finish`
/// returns.
template <Scalar T>
class PointQueue {
public:
    /// An edge or a line, which is seen if it shows anywhere in the region.
    struct Segment {
        PartRef target;
        ScreenBox leaf;
        Part part;
        Side side;
        ScreenVertex from;
        ScreenVertex to;
        TestPoint point;  ///< Any point of the segment, as a template for the others.
    };

    PointQueue(const RenderContext<T>& context, VisibleSet& seen)
        : context_(context), seen_(seen), occlusion_(context) {}

    /// `area` is the region's bounds within the viewport.
    void start(Tile& tile, const RegionTest& region, const Rect& area, PartKind kind) {
        tile_ = &tile;
        region_ = &region;
        area_ = area;
        batch_size_ = kind == PartKind::objects ? first_batch_of_objects : PointTree::capacity;
    }

    /// Adds a point. If its object has a predicate, the point counts only if `is_accepted()`.
    template <class IsAccepted>
    RAYPICK_INLINE void add(const TestPoint& point, const PartRef& target, IsAccepted is_accepted) {
        if (occlusion_.is_behind_samples(*tile_, point.drawn()) ||
            (point.object->has_predicate && !is_accepted())) {
            return;
        }
        if (context_.blockers == 0) {
            seen_.mark(target);
            return;
        }
        waiting_.push_back({target.node, index_of(point), target.parts});
        if (points_.size() >= batch_size_ || waiting_.size() >= max_waiting_targets) {
            finish_points();
            batch_size_ = lesser(2 * batch_size_, PointTree::capacity);
        }
    }
    RAYPICK_INLINE void add(const TestPoint& point, const PartRef& target) {
        add(point, target, [] { return true; });
    }

    void add(const Segment& segment) {
        segments_.push_back(segment);
        if (segments_.size() == max_waiting_segments) {
            finish();
        }
    }

    RAYPICK_NOINLINE void finish() {
        for (const int stride : segment_strides) {
            finish_points();
            for (Segment& segment : segments_) {
                if (!seen_.is_seen(segment.target)) {
                    add_points_along(segment, stride);
                }
            }
        }
        finish_points();
        segments_.clear();
    }

private:
    /// One visible point settles an object, so a batch starts at this many points and then doubles. A smaller
    /// start wastes fewer tests, but sets up the occluders more often.
    static constexpr std::size_t first_batch_of_objects = 32;
    /// Many targets can share one point, so this limit bounds the memory of `waiting_`.
    static constexpr std::size_t max_waiting_targets = 4 * PointTree::capacity;
    /// Segments wait until there are this many. A longer queue fills the batches better, and takes more
    /// memory.
    static constexpr std::size_t max_waiting_segments = 1024;
    /// A segment whose middle is hidden is sampled at each of these spacings in turn, in pixels. The coarse
    /// pass settles most visible segments cheaply.
    static constexpr std::array<int, 2> segment_strides{16, 1};
    /// The number of slots in the cache of recent points. A miss only means that a point is tested twice.
    static constexpr std::size_t point_cache_size = 2048;

    /// A target, and the index in `points_` of a point whose visibility would select it.
    struct Waiting {
        std::uint32_t node;
        std::uint32_t point;
        PartMask parts;
    };

    /// Returns a point's index in `points_`, adding it if need be. Neighbouring leaves share vertices and
    /// edges, so a point on one of those may be there already.
    RAYPICK_INLINE std::uint32_t index_of(const TestPoint& point) {
        if (point.side == Side::none) {
            // The factor on y keeps (x, y) and (y, x) apart, and the top sixteen bits are the best mixed.
            const std::uint64_t hash = (magnitude_bits(point.screen.x) + 3 * magnitude_bits(point.screen.y)) *
                                           fibonacci_multiplier >>
                                       48U;
            std::uint16_t& recent = recent_points_[static_cast<std::size_t>(hash) % recent_points_.size()];
            if (recent < points_.size() && points_[recent].screen == point.screen &&
                points_[recent].object == point.object && points_[recent].side == Side::none) {
                return recent;
            }
            recent = static_cast<std::uint16_t>(points_.size());
        }
        points_.push_back(point);
        return static_cast<std::uint32_t>(points_.size() - 1);
    }

    void add_points_along(Segment& segment, int stride) {
        std::optional<ElementHits<T>> hits;
        const auto try_point = [&](const ScreenVertex& at) {
            segment.point.screen = at.screen();
            if (area_.contains(at.point) && region_->contains(at.point)) {
                add(segment.point, segment.target, [&] {
                    if (!hits) {
                        hits.emplace(context_, context_.leaf_of(*segment.point.object, segment.leaf),
                                     segment.part.element, segment.side);
                    }
                    return hits->is_accepted(segment.part.in_element(at.barycentric));
                });
            }
            return !seen_.is_seen(segment.target);
        };
        each_point_along(segment.from, segment.to, tile_->pixels.touched_by(area_), stride, try_point);
    }

    RAYPICK_NOINLINE void finish_points() {
        occlusion_.run(*tile_, points_);
        for (const Waiting& waiting : waiting_) {
            seen_.mark({waiting.node, points_[waiting.point].is_hidden ? 0 : waiting.parts});
        }
        points_.clear();
        waiting_.clear();
    }

    const RenderContext<T>& context_;
    VisibleSet& seen_;
    OcclusionTest<T> occlusion_;

    // These describe the current tile.
    Tile* tile_ = nullptr;
    const RegionTest* region_ = nullptr;
    Rect area_;
    std::size_t batch_size_ = 0;

    std::vector<TestPoint> points_;
    std::vector<Waiting> waiting_;
    std::array<std::uint16_t, point_cache_size> recent_points_{};  ///< Indices into `points_`, by hash.
    std::vector<Segment> segments_;
};

}  // namespace raypick::detail
