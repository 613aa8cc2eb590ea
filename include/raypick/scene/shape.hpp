// What can be a shape in a Scene, and how a scene holds one.
#pragma once

#include <concepts>
#include <optional>
#include <utility>
#include <vector>

#include <raypick/bvh/bvh.hpp>
#include <raypick/core/field_traits.hpp>
#include <raypick/detail/scene/shape_kind.hpp>
#include <raypick/scene/elements.hpp>
#include <raypick/scene/primitive_shapes.hpp>

namespace raypick {

/// A shape of your own, in its local space and in `T`.
///   bounds()        A box around all of it.
///   intersect(ray)  The first crossing from `ray.t_min` to `ray.t_max`. The direction may have any length.
/// With `closest_point(point)`, which returns a `Hit` with a position and a normal, `closest_point` finds it
/// too.
template <class S, class T>
concept Shape = std::move_constructible<S> && requires(const S& shape, const Ray<T>& ray) {
    { shape.bounds() } -> std::convertible_to<Aabb<T>>;
    { shape.intersect(ray) } -> std::same_as<std::optional<Hit<T>>>;
};

namespace detail {

template <class S>
concept TreeShape = requires(const S& shape) {
    detail_tree(shape);
};

template <class S>
concept PrimitiveShape = requires(const S& shape) {
    primitive_bounds(shape);
};

template <class S>
concept FieldShape = requires(const S& shape) {
    FieldTraits<S>::bounds(shape);
};

template <class S>
concept UserShape = Shape<S, float> || Shape<S, double>;

template <class S>
concept SceneShape = TreeShape<S> || FieldShape<S> || PrimitiveShape<S> || UserShape<S> ||
    std::same_as<S, Aabb<float>> || std::same_as<S, Aabb<double>>;

template <class S>
inline constexpr ShapeKind shape_kind = TreeShape<S> ? ShapeKind::mesh : ShapeKind::implicit;
template <Scalar T>
inline constexpr ShapeKind shape_kind<Polyline<T>> = ShapeKind::lines;
template <Scalar T>
inline constexpr ShapeKind shape_kind<PointCloud<T>> = ShapeKind::points;

template <class S>
inline constexpr bool is_double_primitive = false;
template <template <class> class Primitive>
inline constexpr bool is_double_primitive<Primitive<double>> = !UserShape<Primitive<double>>;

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
    virtual void cross(const Ray<double>& local, double seam, HitSink<Hit<double>>& sink) const = 0;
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

/// Owns a shape. `std::unique_ptr` would do, but <memory> alone is a tenth of the library's compile time.
class OwnedShape {
public:
    OwnedShape() = default;
    explicit OwnedShape(AnyShape* shape) : shape_(shape) {}
    OwnedShape(OwnedShape&& other) noexcept : shape_(std::exchange(other.shape_, nullptr)) {}
    OwnedShape& operator=(OwnedShape other) noexcept {
        std::swap(shape_, other.shape_);
        return *this;
    }
    ~OwnedShape() { delete shape_; }

    [[nodiscard]] AnyShape* get() const { return shape_; }
    AnyShape* operator->() const { return shape_; }
    AnyShape& operator*() const { return *shape_; }

private:
    AnyShape* shape_ = nullptr;
};

template <SceneShape S>
class HeldShape final : public AnyShape {
public:
    S shape;

    explicit HeldShape(S given) : AnyShape(&type_tag<S>), shape(std::move(given)) { refresh(); }

    void refresh() override {
        kind = shape_kind<S>;
        if constexpr (TreeShape<S>) {
            point_at(detail_tree(shape));
            bounds = box_cast<double>(detail_tree(shape).bounds());
        } else if constexpr (FieldShape<S>) {
            bounds = FieldTraits<S>::bounds(shape);
        } else if constexpr (UserShape<S>) {
            bounds = box_cast<double>(shape.bounds());
        } else {
            bounds = primitive_bounds(primitive());
        }
        const auto has_nan = [](const glm::dvec3& v) { return is_nan(v.x) || is_nan(v.y) || is_nan(v.z); };
        if (has_nan(bounds.lo) || has_nan(bounds.hi) || bounds.empty()) {
            bounds = {};
        }
        precision = double_tree != nullptr || Shape<S, double> || is_double_primitive<S> ? epsilon<double>
                                                                                         : epsilon<float>;
        skeleton = skeleton_of(shape, bounds);
        plane = plane_of(shape);
        parts.assign(bounds.empty() ? 0 : 1, bounds);
        if constexpr (TreeShape<S>) {
            if (!bounds.empty()) {
                const auto& root = detail_tree(shape).nodes[0];
                // Each part adds to the cost of every move, so neighbours share one.
                const std::size_t count = lesser(root.count(), max_parts);
                parts.assign(count, {});
                for (unsigned slot = 0; slot < root.count(); ++slot) {
                    parts[slot * count / root.count()].grow(box_cast<double>(root.box(slot)));
                }
            }
        }
    }

    void cross([[maybe_unused]] const Ray<double>& local, [[maybe_unused]] double seam,
               [[maybe_unused]] HitSink<Hit<double>>& sink) const override {
        if constexpr (UserShape<S>) {
            using Real = std::conditional_t<Shape<S, double>, double, float>;
            cross_in_turn<Real>(local, sink, [this](const Ray<Real>& ray) { return shape.intersect(ray); });
        } else if constexpr (FieldShape<S>) {
            FieldTraits<S>::cross(shape, local, seam, sink);
        } else if constexpr (!TreeShape<S>) {
            cross_primitive(primitive(), local, sink);
        }
    }

    [[nodiscard]] std::optional<SurfacePoint> closest(
        [[maybe_unused]] const glm::dvec3& local) const override {
        if constexpr (UserShape<S> && requires { shape.closest_point(shape.bounds().lo).normal; }) {
            const auto hit = shape.closest_point(decltype(shape.bounds().lo)(local));
            return SurfacePoint{glm::dvec3(hit.position), glm::dvec3(hit.normal)};
        } else if constexpr (!UserShape<S> && !TreeShape<S> && !FieldShape<S>) {
            return closest_on(primitive(), local);
        } else {
            return std::nullopt;
        }
    }

private:
    /// A shape that keeps finding the same surface a little further on is given up after this many.
    static constexpr int max_crossings = 4096;
    static constexpr unsigned max_parts = 8;

    void point_at(const MeshTree<float>& tree) { float_tree = &tree; }
    void point_at(const MeshTree<double>& tree) { double_tree = &tree; }

    [[nodiscard]] auto primitive() const {
        if constexpr (PrimitiveShape<S>) {
            return shape;
        } else {
            return as_oriented(shape);
        }
    }

    template <template <class> class Primitive, Scalar Real>
    static void cross_primitive(const Primitive<Real>& primitive, const Ray<double>& local,
                                HitSink<Hit<double>>& sink) {
        cross_in_turn<Real>(
            local, sink, [&primitive](const Ray<Real>& ray) { return raypick::intersect(ray, primitive); });
    }

    /// Asks for the first crossing again and again, each time from just past the last.
    template <Scalar Real, class First>
    static void cross_in_turn(const Ray<double>& local, HitSink<Hit<double>>& sink, First first) {
        Ray<Real> ray = ray_cast<Real>(local);
        for (int count = 0; count < max_crossings && !sink.finished && is_valid(ray); ++count) {
            const std::optional<Hit<Real>> hit = first(ray);
            if (!hit || !covers(ray, hit->t) || !is_finite(hit->position) || !is_finite(hit->normal)) {
                return;
            }
            sink.add(hit_cast<double>(*hit));
            ray.t_max = saturated<Real>(sink.reach);
            ray.t_min = greater(std::nextafter(hit->t, unbounded<Real>), hit->t + tiny<Real>);
        }
    }
};

}  // namespace detail
}  // namespace raypick
