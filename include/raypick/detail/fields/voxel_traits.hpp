// Finds the faces between the solid and the empty cells of a VoxelField.
#pragma once

#include <optional>

#include <raypick/detail/fields/signed_value.hpp>
#include <raypick/fields/voxels.hpp>

namespace raypick::detail {

template <class Function, Scalar T>
struct FieldTraits<VoxelField<Function, T>> {
    using Field = VoxelField<Function, T>;

    static Aabb<double> bounds(const Field& field) {
        const auto range = cell_range(field.grid);
        if (!range || is_empty(*range)) {
            return {};
        }
        const bool is_unbounded =
            largest_magnitude(greater(-glm::dvec3(range->first), glm::dvec3(range->last))) ==
            VoxelGrid<T>::max_cell;
        return is_unbounded ? Aabb<double>{glm::dvec3(-unbounded<double>), glm::dvec3(unbounded<double>)}
                            : range->box();
    }

    static MarchStatus trace(const Field& field, const Ray<double>& ray, double /*seam*/,
                             HitSink<Hit<double>>& sink,
                             const std::optional<MarchOptions>& override_options = {}) {
        const auto range = cell_range(field.grid);
        if (!range || is_empty(*range)) {
            return {.error = range ? std::nullopt : std::optional(range.error())};
        }
        bool was_solid = false;
        CellWalk walk(ray, *range);
        for (int steps = override_options.value_or(field.options).max_steps;
             walk.in_cell() && !sink.finished && walk.enter() <= sink.t_max; walk.advance()) {
            if (steps <= 0) {
                return {.out_of_steps = true};
            }
            --steps;
            const bool is_solid = field.is_solid(walk.cell());
            if (const glm::ivec3 face = walk.entry_face(); is_solid != was_solid && face != glm::ivec3(0)) {
                // The face belongs to the solid cell, whichever of the two that is.
                sink.add(hit_on_face(*range, ray, walk.enter(), is_solid ? walk.cell() : walk.cell() + face,
                                     is_solid ? face : -face));
            }
            if (is_solid && walk.exit_leaves_range() && walk.exit() <= sink.t_max && !sink.finished) {
                sink.add(hit_on_face(*range, ray, walk.exit(), walk.cell(), walk.exit_face()));
            }
            was_solid = is_solid;
        }
        return {};
    }

private:
    /// A hit is kept this many rounding errors inside its face's edges, which is more than
    /// `cell_of` can lose.
    static constexpr double inset_in_roundings = 4;
    /// The inset is at most this fraction of a cell, for cells that are only a few rounding errors wide.
    static constexpr double max_inset = 0.25;

    /// Makes the hit on a cell's face. Its position is kept just inside the face's edges, so that `cell_of`
    /// finds this cell from it.
    static Hit<double> hit_on_face(const CellRange& range, const Ray<double>& ray, double t,
                                   const glm::ivec3& cell, const glm::ivec3& face) {
        const glm::dvec3 normal(face);
        const Aabb<double> box = CellRange{range.origin, range.size, cell, cell}.box();
        const glm::dvec3 rounding = inset_in_roundings * epsilon<T> *
                                    (greater(glm::abs(box.lo), glm::abs(box.hi)) + glm::abs(range.origin));
        const glm::dvec3 inset = (1.0 - glm::abs(normal)) * lesser(rounding, range.size * max_inset);
        return {.t = t,
                .position = clamped(ray.at(t), box.lo + inset, box.hi - inset),
                .normal = normal,
                .front_facing = glm::dot(normal, ray.direction) < 0};
    }
};

}  // namespace raypick::detail
