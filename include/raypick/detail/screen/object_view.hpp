// One object as a camera sees it, and one leaf of its tree.
#pragma once

#include <array>

#include <raypick/detail/scene/draw_order.hpp>
#include <raypick/detail/scene/participation.hpp>
#include <raypick/detail/scene/rounding.hpp>
#include <raypick/detail/scene/scene_store.hpp>
#include <raypick/detail/screen/overlay.hpp>
#include <raypick/detail/screen/screen_box.hpp>

namespace raypick::detail {

struct ObjectView {
    const AnyShape* any_shape = nullptr;
    const Placement* placement = nullptr;
    std::uint32_t index = 0;  ///< The object's index in the scene.
    ShapeKind kind = ShapeKind::mesh;
    FragmentRules rules = {};
    bool has_predicate = false;  ///< Whether its mask or the filter's `accept` may discard a fragment.
    bool is_pickable = false;
    bool is_blocker = false;
    bool is_unbounded = false;
    /// Whether the front of a face is the side from which its corners turn from +x towards +y on the screen.
    bool is_front_positive = false;
    Winding front_face = Winding::counter_clockwise;
    Affine to_view = {};          ///< The transform from local space to view space.
    double translation_step = 0;  ///< One rounding step of its translation, in world units.
    double clip_slack = 0;        ///< The slack for `Projection::keeps`, at the object's farthest corner.

    // The default style leaves the members below as they are.
    SpriteSize sprite = {};
    int order = 0;
    float overlay_z = 0;  ///< For an overlay, the z at which a depth buffer holds it.
    /// For sprites that occlude, the one index in `Tile::records` that stands for all of them.
    std::uint32_t record = no_index;
    bool is_overlay = false;
    bool is_placed = true;  ///< This is false if the object follows the camera, and is behind it.
    /// A mesh that a section cuts has a second view, for its caps. That one counts as an implicit shape.
    bool is_cap = false;
    Owned<Placement> posed = {};  ///< This holds `placement`, for an object that follows the camera.

    [[nodiscard]] bool is_sprite() const { return sprite.half > 0; }
    [[nodiscard]] DrawRank rank() const {
        return {index, order, is_sprite() ? corner_count(kind) : 3, is_overlay};
    }
    /// Converts a real z to the one that a depth buffer holds.
    [[nodiscard]] RAYPICK_INLINE double drawn_z(double z) const { return is_overlay ? overlay_z : z; }

    /// A sprite's margin has one more pixel, since the samples next to it help to decide whether it is seen.
    [[nodiscard]] ScreenMargin margin(const Projection& projection) const {
        if (!is_sprite()) {
            return {};
        }
        const double beyond = 1 + max_sample_margin;
        return sprite.units == SizeUnits::pixels ? ScreenMargin{sprite.half + beyond}
                                                 : ScreenMargin{beyond, sprite.half / projection.pixel_size};
    }

    [[nodiscard]] const AnyShape& shape() const { return *any_shape; }
    [[nodiscard]] const InvertibleAffine& model() const { return placement->model; }

    /// Returns the distance in world units within which two of the object's faces coincide. `corners` is the
    /// sum of their `Rounding::local`.
    [[nodiscard]] double coincidence(double corners) const {
        const double size = corners / shape().precision;
        const double thickness = placement->extent == Extent::flat ? flat_thickness * size : 0;
        return thickness +
               arithmetic_steps * epsilon<double> *
                   (size + largest_magnitude(model().translation) + std::abs(to_view.translation.z));
    }

    /// Returns the rounding of elements whose local coordinates are all within `size` of zero.
    [[nodiscard]] RAYPICK_INLINE Rounding rounding_within(const glm::dvec3& size) const {
        const glm::dmat3& m = model().linear;
        const double local =
            shape().precision *
            largest_magnitude(glm::abs(m[0]) * size.x + glm::abs(m[1]) * size.y + glm::abs(m[2]) * size.z);
        return {local, local + translation_step};
    }
    [[nodiscard]] RAYPICK_INLINE Rounding rounding_within(const Aabb<double>& local) const {
        return rounding_within(greater(glm::abs(local.lo), glm::abs(local.hi)));
    }
};

/// The x, y and z of the sixteen vertices of a leaf.
using VertexRows = std::array<std::array<double, leaf_capacity>, 3>;

// The loops of these two are plain so that the compiler vectorises them, for the instruction set that
// `dispatch` picks.
template <class Rows>
RAYPICK_INLINE void transform_rows(const Affine& transform, const Rows& from, VertexRows& to) {
    const Affine m = transform;
    const Rows rows = from;
    for (std::size_t i = 0; i < leaf_capacity; ++i) {
        const double x = rows[0][i];
        const double y = rows[1][i];
        const double z = rows[2][i];
        to[0][i] = m.linear[0].x * x + m.linear[1].x * y + m.linear[2].x * z + m.translation.x;
        to[1][i] = m.linear[0].y * x + m.linear[1].y * y + m.linear[2].y * z + m.translation.y;
        to[2][i] = m.linear[0].z * x + m.linear[1].z * y + m.linear[2].z * z + m.translation.z;
    }
}

RAYPICK_INLINE void project_rows(const VertexRows& view, bool is_perspective, VertexRows& screen) {
    if (!is_perspective) {
        screen = view;
        return;
    }
    for (std::size_t i = 0; i < leaf_capacity; ++i) {
        const double inverse_w = 1 / greater<double>(tiny<float>, view[2][i]);
        screen[0][i] = view[0][i] * inverse_w;
        screen[1][i] = view[1][i] * inverse_w;
        screen[2][i] = -inverse_w;
    }
}

/// The sixteen vertices of a leaf in local, view and screen space, in double precision.
class ViewLeaf {
public:
    using Rows = VertexRows;

    alignas(64) Rows local;
    alignas(64) Rows view;
    alignas(64) Rows screen;  ///< These are meaningful only for the elements that are unclipped.
    const ObjectView* object;
    CornerLanes corner_lanes;
    PackedNumbers primitives;
    unsigned used;             ///< One bit for each element that has not been culled.
    unsigned unclipped = ~0U;  ///< One bit for each element that no clip plane cuts.
    Rounding rounding;
    double min_step;  ///< A lower bound on one rounding step of the local coordinates, anywhere in the leaf.
    double sample_margin;  ///< How far its triangles cover samples outside their edges, in pixels.

    template <Scalar Real>
    ViewLeaf(const Projection& projection, const ObjectView& viewed, const TreeView<Real>& tree,
             const ScreenBox& screen_box)
        : object(&viewed) {          // uninitialised: the kernel fills the rows
        LeafVertices<Real> scratch;  // uninitialised: scratch space
        const LeafVertices<Real>& leaf = tree.vertices(screen_box.child.index(), scratch);
        const LeafElements elements = tree.elements(screen_box.child.index());
        elements.corners->unpack(corner_lanes);
        primitives = elements.primitives;
        used = elements.used & screen_box.elements;
        const Aabb<double> bounds = convert_box<double>(leaf.bounds());
        rounding = viewed.rounding_within(bounds);
        min_step = greater(
            0.0, viewed.shape().precision * largest_magnitude(viewed.model().linear * bounds.center()) -
                     viewed.rounding_within(bounds.hi - bounds.center()).local);
        // The second term is for the rounding of the camera's matrices, which may be `float` when the leaf is
        // not.
        const double step = rounding.world + rounding.local * (epsilon<float> / viewed.shape().precision);
        const glm::dvec3 axis(row(viewed.to_view.matrix(), 2));
        const double nearest = glm::dot(axis, bounds.center()) -
                               glm::dot(glm::abs(axis), bounds.hi - bounds.center()) +
                               viewed.to_view.translation.z;
        const double margin = edge_steps * step * projection.pixels_per_unit *
                              projection.inverse_w_at(projection.z_at(nearest));
        sample_margin = lesser(max_sample_margin, greater(min_sample_margin, margin));
        dispatch<float>(Transform<Real>{leaf, *this, projection.is_perspective});
        if (!screen_box.is_unclipped) {
            find_clipped(projection);
        }
    }

    [[nodiscard]] RAYPICK_INLINE bool is_unclipped() const { return (used & ~unclipped) == 0; }
    [[nodiscard]] RAYPICK_INLINE bool is_unclipped(unsigned element) const {
        return (unclipped >> element & 1U) != 0;
    }

    [[nodiscard]] RAYPICK_INLINE static glm::dvec3 at(const Rows& rows, std::size_t vertex) {
        return {rows[0][vertex], rows[1][vertex], rows[2][vertex]};
    }
    [[nodiscard]] RAYPICK_INLINE std::size_t vertex(unsigned element, std::size_t corner) const {
        return corner_lanes[corner][element];
    }
    /// Shrinks the leaf's screen box from the projection of its bounds to fit its vertices. The leaf must be
    /// unclipped.
    RAYPICK_INLINE void tighten(ScreenBox& screen_box) const {
        const auto range_of = [](const std::array<double, leaf_capacity>& row) {
            glm::dvec4 least(row[0], row[1], row[2], row[3]);
            glm::dvec4 most = least;
            RAYPICK_UNROLL
            for (std::size_t i = 4; i < leaf_capacity; i += 4) {
                for (int lane = 0; lane < 4; ++lane) {
                    least[lane] = lesser(least[lane], row[i + static_cast<std::size_t>(lane)]);
                    most[lane] = greater(most[lane], row[i + static_cast<std::size_t>(lane)]);
                }
            }
            return glm::dvec2(lesser(lesser(least.x, least.y), lesser(least.z, least.w)),
                              greater(greater(most.x, most.y), greater(most.z, most.w)));
        };
        const glm::dvec2 x = range_of(screen[0]);
        const glm::dvec2 y = range_of(screen[1]);
        const double z = range_of(screen[2]).x;
        screen_box.rect = {{x[0], y[0]}, {x[1], y[1]}};
        screen_box.nearest = greater(screen_box.nearest,
                                     saturated<float>(object->drawn_z(z - 2 * epsilon<float> * std::abs(z))));
    }

    /// Returns one bit for each of an element's vertices.
    [[nodiscard]] RAYPICK_INLINE unsigned vertices_of(unsigned element) const {
        return 1U << vertex(element, 0) | 1U << vertex(element, 1) | 1U << vertex(element, 2);
    }
    /// Returns one element's corners, from `local`, `view` or `screen`.
    [[nodiscard]] RAYPICK_INLINE Simplex simplex(const Rows& rows, unsigned element) const {
        return {{at(rows, vertex(element, 0)), at(rows, vertex(element, 1)), at(rows, vertex(element, 2))},
                corner_count(object->kind)};
    }

private:
    /// Finds the elements that a clip plane cuts, and culls those that it cuts away entirely.
    RAYPICK_NOINLINE void find_clipped(const Projection& projection) {
        for (std::size_t i = 0; i < projection.clip_planes.size(); ++i) {
            const double slack = projection.slack_at(i, section_rounding_steps * rounding.world);
            unsigned outside = 0;
            for (unsigned vertex = 0; vertex < leaf_capacity; ++vertex) {
                const glm::dvec3 point = at(view, vertex);
                outside |= unsigned{plane_distance(projection.clip_planes[i], point) < -slack ||
                                    (i == 0 && projection.w_of(point) <= 0)}
                           << vertex;
            }
            for (const unsigned element : SetBits{outside != 0 ? used : 0}) {
                unclipped &= ~(unsigned{(vertices_of(element) & outside) != 0} << element);
                used &= ~(unsigned{(vertices_of(element) & ~outside) == 0} << element);
            }
        }
    }

    template <Scalar Real>
    struct Transform {
        const LeafVertices<Real>& leaf;
        ViewLeaf& out;
        bool divides;

        template <class Lanes>
        RAYPICK_INLINE void run() const {
            ViewLeaf& to = out;
            const auto coordinates = leaf.coordinates;
            for (std::size_t i = 0; i < leaf_capacity; ++i) {
                to.local[0][i] = coordinates[0][i];
                to.local[1][i] = coordinates[1][i];
                to.local[2][i] = coordinates[2][i];
            }
            transform_rows(to.object->to_view, coordinates, to.view);
            project_rows(to.view, divides, to.screen);
        }
    };
};

}  // namespace raypick::detail
