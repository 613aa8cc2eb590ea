// Points and segments that wait to be tested against what is in the way, many at a time.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <raypick/detail/screen/occlusion.hpp>
#include <raypick/detail/screen/region_test.hpp>
#include <raypick/detail/select/sightings.hpp>

namespace raypick::detail {

/// It marks the target of each point or segment that is in view: at once, or by the time that `finish`
/// returns.
template <Scalar T>
class PointQueue {
public:
    /// An edge or a line, which is seen if it shows anywhere in the region.
    struct Segment {
        Target target;
        Footprint leaf;
        Part part;
        Side side;
        ScreenCorner from;
        ScreenCorner to;
        TestPoint point;  ///< Any of its points.
    };

    PointQueue(const Sight<T>& sight, Sightings& seen) : sight_(sight), seen_(seen), occlusion_(sight) {}

    /// `area` is the region's bounds within the viewport.
    void start(Tile& tile, const RegionTest& region, const Rect& area, PartKind kind) {
        tile_ = &tile;
        region_ = &region;
        area_ = area;
        batch_size_ = kind == PartKind::objects ? first_batch_of_objects : PointTree::capacity;
    }

    /// If the filter has a predicate, the point counts only if `is_accepted()`.
    template <class IsAccepted>
    RAYPICK_INLINE void add(const TestPoint& point, const Target& target, IsAccepted is_accepted) {
        if (occlusion_.is_behind_samples(*tile_, point.screen) || (sight_.filter.accept && !is_accepted())) {
            return;
        }
        if (sight_.blockers == 0) {
            seen_.mark(target);
            return;
        }
        waiting_.push_back({target.patch, place_of(point), target.parts});
        if (points_.size() >= batch_size_ || waiting_.size() >= most_waiting_targets) {
            finish_points();
            batch_size_ = lesser(2 * batch_size_, PointTree::capacity);
        }
    }
    RAYPICK_INLINE void add(const TestPoint& point, const Target& target) {
        add(point, target, [] { return true; });
    }

    void add(const Segment& segment) {
        segments_.push_back(segment);
        if (segments_.size() == most_waiting_segments) {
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
    /// One visible point settles an object, so its points are tested in small batches at first.
    static constexpr std::size_t first_batch_of_objects = 32;
    static constexpr std::size_t most_waiting_targets = 4 * PointTree::capacity;
    /// Segments whose middles prove hidden wait, this many at a time, to be tried at every few pixels and
    /// then at every one.
    static constexpr std::size_t most_waiting_segments = 1024;
    static constexpr std::array<int, 2> segment_strides{16, 1};

    /// A target, and the place in `points_` of a point that would show it.
    struct Waiting {
        std::uint32_t patch;
        std::uint32_t point;
        PartMask parts;
    };

    /// Neighbouring leaves share vertices and edges, so a point of one of those may be in `points_` already.
    RAYPICK_INLINE std::uint32_t place_of(const TestPoint& point) {
        if (point.side == Side::none) {
            constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;  // Fibonacci hashing
            const std::uint64_t hash =
                (magnitude_bits(point.screen.x) + 3 * magnitude_bits(point.screen.y)) * golden_ratio >> 48U;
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
        const auto try_point = [&](const ScreenCorner& at) {
            segment.point.screen = at.screen();
            if (area_.contains(at.point) && region_->contains(at.point)) {
                add(segment.point, segment.target, [&] {
                    if (!hits) {
                        hits.emplace(sight_, sight_.leaf_of(*segment.point.object, segment.leaf),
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
            seen_.mark({waiting.patch, points_[waiting.point].is_hidden ? 0 : waiting.parts});
        }
        points_.clear();
        waiting_.clear();
    }

    const Sight<T>& sight_;
    Sightings& seen_;
    OcclusionTest<T> occlusion_;

    // Of the current tile.
    Tile* tile_ = nullptr;
    const RegionTest* region_ = nullptr;
    Rect area_;
    std::size_t batch_size_ = 0;

    std::vector<TestPoint> points_;
    std::vector<Waiting> waiting_;
    std::array<std::uint16_t, 2048> recent_points_{};  ///< Places in `points_`, by their hash.
    std::vector<Segment> segments_;
};

}  // namespace raypick::detail
