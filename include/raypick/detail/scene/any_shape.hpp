// The interface through which a scene uses a shape of any type.
#pragma once

#include <optional>
#include <vector>

#include <raypick/detail/hit_sink.hpp>
#include <raypick/detail/math/polygon.hpp>
#include <raypick/detail/mesh_tree/mesh_tree.hpp>
#include <raypick/detail/owned.hpp>
#include <raypick/detail/scene/shape_kind.hpp>

namespace raypick::detail {

struct SurfacePoint {
    glm::dvec3 position;
    glm::dvec3 normal;  ///< Outward, of any length.
};

/// Its address stands for a type, since the library builds without RTTI. Not const, so that linkers keep them
/// apart.
template <class S>
inline char type_tag = 0;

/// A shape of any type, seen in double precision.
class AnyShape {
public:
    AnyShape(const AnyShape&) = delete;
    AnyShape& operator=(const AnyShape&) = delete;
    virtual ~AnyShape() = default;

    /// Meshes, lines and points have one of the two trees. Other shapes are known only through rays.
    const MeshTree<float>* float_tree = nullptr;
    const MeshTree<double>* double_tree = nullptr;
    ShapeKind kind = ShapeKind::implicit;
    Aabb<double> bounds;  ///< Local. Empty if there is nothing to hit.
    /// Boxes that cover it between them. They make a tighter world box than `bounds` does once it is turned.
    std::vector<Aabb<double>> parts;
    double precision = epsilon<float>;  ///< Of its coordinates.
    /// For a shape with no tree: runs through its middle, to aim at when it is too thin to find by chance.
    Simplex skeleton{};
    /// For a shape that is a plane, that plane in local space. Its bounds say nothing of where it is.
    std::optional<HalfSpace> plane;
    const void* type;

    /// Reads the bounds again.
    virtual void refresh() = 0;
    /// For a shape with no tree: offers `sink` each crossing of a local ray. `seam` is as in `FieldTraits`.
    virtual void trace(const Ray<double>& local, double seam, HitSink<Hit<double>>& sink) const = 0;
    /// For a shape with no tree. Empty if it cannot tell.
    [[nodiscard]] virtual std::optional<SurfacePoint> closest(const glm::dvec3& local) const = 0;

    [[nodiscard]] bool has_tree() const { return kind != ShapeKind::implicit; }

    /// Calls `use(tree)`. `T` is the scene's scalar: a `float` scene holds no `double` tree.
    template <Scalar T, class Use>
    decltype(auto) with_tree(Use use) const {
        if constexpr (std::same_as<T, double>) {
            if (double_tree != nullptr) {
                return use(*double_tree);
            }
        }
        return use(*float_tree);
    }

protected:
    explicit AnyShape(const void* tag) : type(tag) {}
};

using OwnedShape = Owned<AnyShape>;

}  // namespace raypick::detail
