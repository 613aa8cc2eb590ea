// Steps a ray through the cells of a regular grid (3D DDA): Amanatides and Woo, "A Fast Voxel Traversal
// Algorithm for Ray Tracing" (1987).
#pragma once

#include <array>

#include <raypick/detail/fields/cell_range.hpp>
#include <raypick/detail/math/slabs.hpp>

namespace raypick::detail {

/// Visits, in order, the cells of a range that a valid ray passes through. Each step crosses one face,
/// so at an edge or a corner the walk visits a cell for zero length, and never slips between two that
/// touch diagonally.
class CellWalk {
public:
    RAYPICK_INLINE CellWalk(const Ray<double>& ray, const CellRange& range) : t_max_(ray.t_max) {
        const auto crossing = intersect_line_box(ray.origin, ray.direction, range.box());
        if (!crossing || crossing->span.enter > ray.t_max || crossing->span.exit < ray.t_min) {
            return;
        }
        in_cell_ = true;
        entry_axis_ = crossing->span.enter > ray.t_min ? crossing->enter_axis : -1;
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
                    step < 0 ? -range.pad_lo[i] : range.pad_hi[i],
                    0};
            axis.update_next_t();
        }
        choose_exit_axis();
    }

    /// Whether there is a current cell. The other members need one.
    [[nodiscard]] bool in_cell() const { return in_cell_; }
    [[nodiscard]] glm::ivec3 cell() const { return {axes_[0].cell, axes_[1].cell, axes_[2].cell}; }
    /// The `t` at which the ray enters the current cell, or starts in it.
    [[nodiscard]] double enter() const { return enter_; }
    /// The `t` at which the ray leaves the current cell. It may be past the end of the ray.
    [[nodiscard]] double exit() const { return greater(enter_, axes_[exit_axis_].next_t); }

    /// The cell's outward normal on the face that the ray came in by. Zero in the cell that
    /// the ray starts in.
    [[nodiscard]] glm::ivec3 entry_face() const {
        return entry_axis_ < 0 ? glm::ivec3(0) : -step_along(static_cast<std::size_t>(entry_axis_));
    }
    /// The cell's outward normal on the face that the ray leaves by.
    [[nodiscard]] glm::ivec3 exit_face() const { return step_along(exit_axis_); }
    [[nodiscard]] bool exit_leaves_range() const {
        return axes_[exit_axis_].cell == axes_[exit_axis_].last_cell;
    }

    RAYPICK_INLINE void advance() {
        Axis& axis = axes_[exit_axis_];
        in_cell_ = !exit_leaves_range() && axis.step != 0 && axis.next_t <= t_max_;
        if (in_cell_) {
            enter_ = exit();
            entry_axis_ = static_cast<int>(exit_axis_);
            axis.cell += axis.step;
            axis.update_next_t();
            choose_exit_axis();
        }
    }

private:
    /// The state of the walk along one axis.
    struct Axis {
        int cell;
        int step;                  ///< 1 or -1, or 0 if the ray is parallel to this axis's faces.
        int last_cell;             ///< The end of the range that the ray is heading for.
        double offset;             ///< The grid's origin minus the ray's.
        double size;               ///< The side of a cell.
        double direction;          ///< The ray's direction on this axis.
        double last_cell_padding;  ///< How far the exit face of `last_cell` is moved, signed as `step` is.
        double next_t;             ///< Where the ray crosses the next face on this axis.

        /// Computes `next_t` afresh from the cell's index, so that no error builds up over a long walk.
        RAYPICK_INLINE void update_next_t() {
            next_t = step == 0 ? unbounded<double>
                               : (offset + (cell + (step > 0 ? 1.0 : 0.0)) * size +
                                  (cell == last_cell ? last_cell_padding : 0)) /
                                     direction;
        }
    };

    [[nodiscard]] glm::ivec3 step_along(std::size_t axis) const {
        return glm::ivec3(axis == 0, axis == 1, axis == 2) * axes_[axis].step;
    }

    RAYPICK_INLINE void choose_exit_axis() {
        const std::size_t x_or_y = axes_[1].next_t < axes_[0].next_t ? 1 : 0;
        exit_axis_ = axes_[2].next_t < axes_[x_or_y].next_t ? 2 : x_or_y;
    }

    std::array<Axis, 3> axes_{};
    double t_max_;
    double enter_ = 0;
    std::size_t exit_axis_ = 0;
    int entry_axis_ = -1;  ///< -1 in the cell that the ray starts in.
    bool in_cell_ = false;
};

}  // namespace raypick::detail
