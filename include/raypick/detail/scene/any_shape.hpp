// The interface through which a scene uses a shape of any type.
#pragma once

#include <array>
#include <optional>

#include <raypick/detail/hit_sink.hpp>
#include <raypick/detail/math/polygon.hpp>
#include <raypick/detail/mesh_tree/tree_view.hpp>
#include <raypick/detail/owned.hpp>
#include <raypick/detail/scene/callback_count.hpp>
#include <raypick/detail/scene/shape_faces.hpp>
#include <raypick/detail/scene/shape_kind.hpp>
#include <raypick/detail/scene/sub_boxes.hpp>
#include <raypick/detail/scene/type_tag.hpp>

namespace raypick::detail {

struct SurfacePoint {
    glm::dvec3 position;
    glm::dvec3 normal;  ///< The outward normal, of any length.
};

/// Local segments through the middle of a shape, as pairs of ends. However the shape is stretched and turned,
/// one of them runs along most of its length on the screen. A shape that needs fewer repeats one.
using CenterLines = std::array<std::array<glm::dvec3, 2>, 4>;

/// A type-erased shape. Its interface is in local space and in double precision.
class alignas(64) AnyShape : public Allocated {
public:
    AnyShape(const AnyShape&) = delete;
    AnyShape& operator=(const AnyShape&) = delete;
    virtual ~AnyShape() = default;

    // What every query reads comes first, in two cache lines.
    /// Meshes, lines and points have this or `double_tree`. Other shapes are known only through rays.
    TreeView<float> float_tree;
    const ShapeFaces* faces = nullptr;  ///< This is null unless the caller has set them. The scene owns them.
    ShapeKind kind = ShapeKind::implicit;
    bool has_inside = false;            ///< Whether it is a mesh or a solid primitive, and so can be capped.
    Aabb<double> bounds;                ///< The local bounds, which are empty if there is nothing to hit.
    double precision = epsilon<float>;  ///< The machine epsilon of the shape's coordinates.

    TreeView<double> double_tree;
    SubBoxes sub_boxes;  ///< Under a rotation these give a tighter world box than `bounds`.
    /// The local plane of a shape that is a `Plane`, whose infinite bounds do not say where it is.
    std::optional<HalfSpace> plane;
    const TypeTag& type;
    bool calls_back = false;  ///< Whether a query on it runs the user's code.
    CallbackCount borrowers;  ///< The calls of `read_shape` and `edit_shape` that are lending it out.

    /// Recomputes the members above but `faces`, after the shape has changed. It allocates nothing.
    virtual void refresh() = 0;
    /// Offers `sink` each crossing of a local ray, if the shape has no tree. `seam` is as in `FieldTraits`.
    virtual void trace(const Ray<double>& local, double seam, HitSink<Hit<double>>& sink) const = 0;
    /// Returns the surface point that is closest to a local point. Returns nothing for a shape with a tree, a
    /// field, or a user's shape with no `closest_point`.
    [[nodiscard]] virtual std::optional<SurfacePoint> closest(const glm::dvec3& local) const = 0;
    /// For a local point outside a convex primitive, returns the half-space that holds the point and touches
    /// the primitive, with a unit normal. Returns nothing for any other point or shape.
    [[nodiscard]] virtual std::optional<HalfSpace> separating_plane(const glm::dvec3& local) const = 0;
    /// Rays are aimed at these when a shape that has no tree is too thin for samples to hit.
    [[nodiscard]] virtual CenterLines center_lines() const = 0;

    [[nodiscard]] bool has_tree() const { return kind != ShapeKind::implicit; }

    [[nodiscard]] bool is_posed() const {
        return float_tree.deformer() != nullptr || double_tree.deformer() != nullptr;
    }

    /// Returns the caller's number for the face that an element is in.
    [[nodiscard]] RAYPICK_INLINE std::uint32_t face_of(std::uint32_t primitive) const {
        return faces != nullptr ? faces->number_of(primitive) : primitive;
    }

    /// Calls `use(tree)`. `T` is the scene's scalar: a `float` scene holds no `double` tree.
    template <Scalar T, class Use>
    decltype(auto) with_tree(Use use) const {
        if constexpr (std::same_as<T, double>) {
            if (double_tree) {
                return use(double_tree);
            }
        }
        return use(float_tree);
    }

protected:
    explicit AnyShape(const TypeTag& tag) : type(tag) {}

    void set_tree(const TreeView<float>& tree) { float_tree = tree; }
    void set_tree(const TreeView<double>& tree) { double_tree = tree; }

    /// Sets `bounds` and `sub_boxes` from the children of a tree's root, which cover the shape.
    template <Scalar Real>
    void bound_by(const Node<Real>& root) {
        sub_boxes = SubBoxes::of(root);
        bounds = convert_box<double>(root.bounds());
    }
};

using OwnedShape = Owned<AnyShape>;

/// Returns a shape's `bounds`, which must not be empty. A posed shape's are loose, so this measures its
/// vertices. `T` is the scene's scalar.
template <Scalar T>
Aabb<double> tight_bounds(const AnyShape& shape) {
    if (!shape.is_posed()) {
        return shape.bounds;
    }
    return shape.with_tree<T>([]<Scalar Real>(const TreeView<Real>& tree) {
        Aabb<Real> bounds;
        grow_by_vertices(bounds, tree);
        return convert_box<double>(with_margin(bounds));
    });
}

/// The shape must have a tree. `T` is the scene's scalar.
template <Scalar T>
std::size_t element_count(const AnyShape& shape) {
    return shape.with_tree<T>([](const auto& tree) { return tree.size(); });
}

}  // namespace raypick::detail
