// Amanatides and Woo, "A Fast Voxel Traversal Algorithm for Ray Tracing" (1987).
#pragma once

#include <array>

#include <raypick/detail/fields/cell_range.hpp>
#include <raypick/detail/math/slabs.hpp>

namespace raypick::detail {

/// The cells of a range that a valid ray passes through. Each step crosses one face, so at an edge or a
/// corner it visits a cell of no length on the way, and never slips between two that touch diagonally.
class CellWalk {
public:
    RAYPICK_INLINE CellWalk(const Ray<double>& ray, const CellRange& range) : t_max_(ray.t_max) {
        const auto crossing = cross_box(ray.origin, ray.direction, range.box());
        if (!crossing || crossing->span.enter > ray.t_max || crossing->span.exit < ray.t_min) {
            return;
        }
        in_cell_ = true;
        entered_by_ = crossing->span.enter > ray.t_min ? crossing->enter_axis : -1;
        enter_ = greater(crossing->span.enter, ray.t_min);
        const glm::dvec3 start = glm::floor((ray.at(enter_) - range.origin) / range.size);
        RAYPICK_UNROLL
        for (int i = 0; i < 3; ++i) {
            Axis& axis = axes_[static_cast<std::size_t>(i)];
            const int step = std::abs(ray.direction[i]) < tiny<double> ? 0 : (ray.direction[i] < 0 ? -1 : 1);
            const int cell = static_cast<int>(
                clamped<double>(is_nan(start[i]) ? 0 : start[i], range.first[i], range.last[i]));
            axis = {cell,
                    step,
                    step < 0 ? range.first[i] : range.last[i],
                    range.origin[i] - ray.origin[i],
                    range.size[i],
                    ray.direction[i],
                    step < 0 ? -range.before[i] : range.after[i],
                    0};
            axis.aim();
        }
        choose_exit();
    }

    [[nodiscard]] bool in_cell() const { return in_cell_; }
    [[nodiscard]] glm::ivec3 cell() const { return {axes_[0].cell, axes_[1].cell, axes_[2].cell}; }
    [[nodiscard]] double enter() const { return enter_; }
    /// It may be past the end of the ray.
    [[nodiscard]] double exit() const { return greater(enter_, axes_[leaves_by_].next_t); }

    /// The cell's outward normal on the face that the ray came in by. Zero where the ray starts inside the
    /// range.
    [[nodiscard]] glm::ivec3 entry_face() const {
        return entered_by_ < 0 ? glm::ivec3(0) : -heading(static_cast<std::size_t>(entered_by_));
    }
    [[nodiscard]] glm::ivec3 exit_face() const { return heading(leaves_by_); }
    [[nodiscard]] bool exit_leaves_range() const {
        return axes_[leaves_by_].cell == axes_[leaves_by_].last_cell;
    }

    RAYPICK_INLINE void advance() {
        Axis& axis = axes_[leaves_by_];
        in_cell_ = !exit_leaves_range() && axis.step != 0 && axis.next_t <= t_max_;
        if (in_cell_) {
            enter_ = exit();
            entered_by_ = static_cast<int>(leaves_by_);
            axis.cell += axis.step;
            axis.aim();
            choose_exit();
        }
    }

private:
    struct Axis {
        int cell;
        int step;
        int last_cell;
        double offset;  ///< Of the grid's origin from the ray's.
        double size;
        double speed;
        double stretch;
        double next_t;

        /// From the cell's number each time, so that no error builds up over a long walk.
        RAYPICK_INLINE void aim() {
            next_t =
                step == 0
                    ? unbounded<double>
                    : (offset + (cell + (step > 0 ? 1.0 : 0.0)) * size + (cell == last_cell ? stretch : 0)) /
                          speed;
        }
    };

    [[nodiscard]] glm::ivec3 heading(std::size_t axis) const {
        return glm::ivec3(axis == 0, axis == 1, axis == 2) * axes_[axis].step;
    }

    RAYPICK_INLINE void choose_exit() {
        const std::size_t x_or_y = axes_[1].next_t < axes_[0].next_t ? 1 : 0;
        leaves_by_ = axes_[2].next_t < axes_[x_or_y].next_t ? 2 : x_or_y;
    }

    std::array<Axis, 3> axes_{};
    double t_max_;
    double enter_ = 0;
    std::size_t leaves_by_ = 0;
    int entered_by_ = -1;
    bool in_cell_ = false;
};

}  // namespace raypick::detail
