// Finds the visible point of a grid that is nearest to the cursor on the screen.
//
// Near the horizon that may be many cells from where the cursor's ray lands. So the search is by branch and
// bound: a patch of the grid is halved again and again, and dropped once it cannot hold a nearer point. At a
// grazing angle, the cells near the cursor form a long, thin strip. The search first renumbers them so that
// its patches run along that strip.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <raypick/detail/math/lattice.hpp>
#include <raypick/detail/select/radius_search.hpp>
#include <raypick/select/snap_options.hpp>

namespace raypick::detail {

template <Scalar T>
class GridSnap {
public:
    GridSnap(const RenderContext<T>& context, RadiusSearch<T>& search, const SnapGrid<T>& grid)
        : context_(context),
          search_(search),
          aperture_(search.aperture()),
          to_world_{
              {glm::dvec3(grid.u), glm::dvec3(grid.v), glm::cross(glm::dvec3(grid.u), glm::dvec3(grid.v))},
              glm::dvec3(grid.origin)},
          clipper_(context.projection) {}

    std::optional<Snap<T>> find() {
        const std::optional<Rect> in_reach = cells_in_reach();
        const std::optional<Rect> whole = in_reach ? renumber(*in_reach) : std::nullopt;
        if (!whole) {
            return std::nullopt;
        }
        // The nearest point is usually visible, so it is first found with nothing in the way.
        search_patch(*whole);
        if (!best_) {
            return std::nullopt;
        }
        const GridPoint nearest = *std::exchange(best_, std::nullopt);
        const glm::dvec2 at(nearest.screen);
        const auto limit = [this] { return this->limit(); };
        search_.each_tile(aperture_.radius, {at, at}, limit, [&](const Tile&) {
            best_ = search_.is_visible({nearest.screen}) ? std::optional(nearest) : std::nullopt;
        });
        if (!best_) {
            search_.each_tile(aperture_.radius, aperture_.area, limit, [&](Tile& tile) {
                tile_ = &tile;
                search_patch(*whole);
            });
        }
        return best_ ? std::optional(Snap<T>{SnapTo::grid, Vec3<T>(best_->world), best_->distance})
                     : std::nullopt;
    }

private:
    /// The search reaches this many cells from the cursor's ray. Further out, the rounding of a patch's
    /// corners would be a noticeable part of a cell.
    static constexpr double max_cells = 0x1p32;
    /// A patch that has been clipped keeps the points within this fraction of a cell of what is left.
    static constexpr double cell_slack = 1e-3;
    /// The search settles for its best point so far once it has split this many patches, which bounds its
    /// time on any input.
    static constexpr int max_patches = 1 << 18;

    struct GridPoint {
        glm::dvec3 world;
        glm::dvec3 screen;
        double distance;
    };

    /// The part of a patch that is near enough to the cursor to matter.
    struct Patch {
        Rect cells;  ///< The grid points from `lo` to `hi`, which are whole numbers.
        Rect screen;
        double distance = unbounded<double>;
        glm::dvec3 front{0, 0, unbounded<double>};  ///< Its corner that is nearest to the eye, on the screen.
    };

    /// A point must be nearer to the cursor than this to be better.
    [[nodiscard]] double limit() const {
        return best_ ? best_->distance - distance_tolerance : aperture_.radius;
    }

    [[nodiscard]] glm::dvec3 world_of(const glm::dvec2& cell) const {
        return to_world_.apply(glm::dvec3(first_cell_ + cell_axes_ * cell, 0));
    }
    [[nodiscard]] glm::dvec3 view_of(const glm::dvec2& cell) const {
        return context_.projection.world_to_view.apply(world_of(cell));
    }

    /// Returns nothing for a grid that is degenerate, or is seen edge-on and so has no one nearest point.
    [[nodiscard]] std::optional<Rect> cells_in_reach() const {
        if (!is_finite(to_world_.translation) || is_singular(to_world_.linear)) {
            return std::nullopt;
        }
        const glm::dvec4 eye = context_.lens.eye();
        const glm::dvec3 to_eye = glm::dvec3(eye) - eye.w * to_world_.translation;
        const glm::dvec3 normal = unit(to_world_.linear[2]);
        const double size = eye.w != 0 ? epsilon<T> / epsilon<float> * largest_magnitude(glm::dvec3(eye)) : 1;
        if (std::abs(glm::dot(normal, to_eye)) <= view_angle_rounding * size) {
            return std::nullopt;
        }
        const Ray<double> ray = *context_.ray_at(aperture_.cursor);
        const auto landing = intersect(ray, Plane<double>{to_world_.translation, normal});
        const glm::dvec2 middle(
            glm::round(glm::inverse(to_world_.linear) *
                       ((landing ? landing->position : ray.origin) - to_world_.translation)));
        // Beyond 2^52 a `double` cannot tell one cell from the next.
        return is_finite(middle) && greater(std::abs(middle.x), std::abs(middle.y)) < 1 / epsilon<double>
                   ? std::optional(Rect{middle, middle}.padded(max_cells))
                   : std::nullopt;
    }

    /// Chooses the search's own numbers for the cells, and returns those of the part of `cells` that is near
    /// the cursor.
    std::optional<Rect> renumber(const Rect& cells) {
        std::vector<glm::dvec2> corners;
        narrowed(cells, [&corners](const glm::dvec2& corner) { corners.push_back(corner); });
        if (corners.empty()) {
            return std::nullopt;
        }
        const glm::dmat2 to_reduced = reduced_axes(corners);
        first_cell_ = glm::round(corners[0]);
        cell_axes_ = glm::inverse(to_reduced);
        Rect reduced;
        for (const glm::dvec2& corner : corners) {
            reduced.grow(glm::round(to_reduced * (corner - first_cell_)));
        }
        return reduced.padded(1);
    }

    Patch narrowed(const Rect& cells) {
        return narrowed(cells, [](const glm::dvec2&) {});
    }

    /// Clips a patch to the view and to the square round the cursor that may hold a better point. It calls
    /// `visit(cell)` at each corner of what is left.
    template <class Visit>
    Patch narrowed(const Rect& cells, Visit visit) {
        Patch patch;
        const double reach = greater(0.0, limit()) + distance_tolerance;
        Rect area =
            Rect{aperture_.cursor - reach / aperture_.scale, aperture_.cursor + reach / aperture_.scale}
                .within(aperture_.viewport);
        area = tile_ != nullptr ? area.within(tile_->pixels.rect()) : area;
        // The patch is a little wider than its points, so that it has an area even if they are in one row.
        const Rect padded = cells.padded(cell_slack);
        for (const auto& [from, to] : {std::array{padded.lo, padded.hi}, std::array{padded.hi, padded.lo}}) {
            const Simplex half{{view_of(from), view_of({to.x, from.y}), view_of({from.x, to.y})}};
            const double rounding = epsilon<T> * largest_magnitude(to_world_.translation);
            const ScreenPolygon polygon =
                area.empty() ? ScreenPolygon{} : clipper_.clip(half, rounding, area);
            for (const ScreenVertex& corner : polygon) {
                const glm::dvec2 cell = from + corner.barycentric * (to - from);
                visit(cell);
                patch.cells.grow(cell);
                patch.screen.grow(corner.point);
                patch.front = corner.z < patch.front.z ? corner.screen() : patch.front;
            }
            if (!polygon.empty()) {
                patch.distance =
                    lesser(patch.distance,
                           aperture_.distance_to(closest_in(polygon, aperture_.cursor, aperture_.scale)));
            }
        }
        patch.cells =
            Rect{glm::ceil(patch.cells.lo - cell_slack), glm::floor(patch.cells.hi + cell_slack)}.within(
                cells);
        return patch;
    }

    void search_patch(const Rect& cells) { search_patch(narrowed(cells)); }

    /// Each call halves one side of the patch, which bounds the depth of this recursion.
    void search_patch(const Patch& patch) {
        if (patch_count_ == max_patches || patch.cells.empty() || patch.distance > limit() ||
            (tile_ != nullptr && context_.blockers != 0 &&
             samples_hide(context_.projection, tile_->depth_buffer, patch.screen, patch.front.z))) {
            return;
        }
        ++patch_count_;
        const glm::dvec2 middle = glm::floor(patch.cells.center());
        const glm::dvec2 counts = patch.cells.hi - patch.cells.lo;
        // A crowd of hidden points is given up on once it is as small as the steps along a hidden edge. At a
        // grazing angle it is still deep, so its front must be hidden too.
        const bool is_small =
            glm::length((patch.screen.hi - patch.screen.lo) * aperture_.scale) < aperture_.step();
        if (counts == glm::dvec2(0)) {
            try_point(middle);
            return;
        }
        if (is_small && !try_point(middle) && !pokes_through(patch, middle)) {
            return;
        }
        const int axis = wider_on_screen(counts, patch.screen.center());
        std::array<Rect, 2> sides{patch.cells, patch.cells};
        sides[0].hi[axis] = middle[axis];
        sides[1].lo[axis] = middle[axis] + 1;
        const std::array halves{narrowed(sides[0]), narrowed(sides[1])};
        const bool is_second_better = halves[1].distance != halves[0].distance
                                          ? halves[1].distance < halves[0].distance
                                          : halves[1].front.z < halves[0].front.z;
        search_patch(halves[is_second_better ? 1 : 0]);
        search_patch(halves[is_second_better ? 0 : 1]);
    }

    /// Returns the axis of the grid along which a patch of this many steps is longer, at a point of the
    /// screen.
    [[nodiscard]] int wider_on_screen(const glm::dvec2& counts, const glm::dvec2& point) const {
        const auto extent = [&](int axis) {
            const glm::dvec3 step = context_.projection.world_to_view.linear *
                                    (to_world_.linear * glm::dvec3(cell_axes_[axis], 0));
            return counts[axis] *
                   glm::length(glm::dvec2(step) - point * (context_.projection.is_perspective ? step.z : 0));
        };
        return counts.y == 0 || (counts.x != 0 && extent(0) > extent(1)) ? 0 : 1;
    }

    /// Returns whether a patch's front corner is visible, and is nearer than whatever hides the point
    /// `hidden` of the tile.
    bool pokes_through(const Patch& patch, const glm::dvec2& hidden) {
        // Clipping leaves corners on the tile's boundary, and two sides of that belong to its neighbours.
        const Rect inside = tile_->pixels.rect().padded(-outline_thickness);
        const auto is_clear = [&](const glm::dvec3& screen) {
            return search_.is_visible(
                {glm::dvec3(clamped(glm::dvec2(screen), inside.lo, inside.hi), patch.front.z)});
        };
        return is_clear(context_.projection.project(view_of(hidden))) && is_clear(patch.front);
    }

    /// Keeps a point if it is the best so far. Returns false if it is hidden.
    bool try_point(const glm::dvec2& cell) {
        const glm::dvec3 world = world_of(cell);
        const glm::dvec3 view = context_.projection.world_to_view.apply(world);
        if (!context_.projection.keeps(view,
                                       section_rounding_steps * epsilon<T> * largest_magnitude(world))) {
            return true;
        }
        const glm::dvec3 screen = context_.projection.project(view);
        const glm::dvec2 at(screen);
        if (!aperture_.viewport.contains(at) || (tile_ != nullptr && !tile_->pixels.contains(at))) {
            return true;
        }
        if (tile_ != nullptr && !search_.is_visible({screen})) {
            return false;
        }
        if (const double distance = aperture_.distance_to(at);
            distance <= (best_ ? best_->distance : aperture_.radius) && is_finite(Vec3<T>(world))) {
            best_ = {world, screen, distance};
        }
        return true;
    }

    const RenderContext<T>& context_;
    RadiusSearch<T>& search_;
    const PickAperture& aperture_;
    Affine to_world_;  ///< Takes (i, j, 0) to the grid's point in world space.
    /// The search's cell `c` is the grid's (i, j) = `first_cell_ + cell_axes_ * c`.
    glm::dvec2 first_cell_{0};
    glm::dmat2 cell_axes_{1};
    int patch_count_ = 0;
    ScreenClipper clipper_;
    Tile* tile_ = nullptr;  ///< This is null while nothing counts as in the way.
    std::optional<GridPoint> best_;
};

}  // namespace raypick::detail
