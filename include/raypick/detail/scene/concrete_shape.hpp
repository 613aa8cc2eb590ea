// Implements AnyShape for each kind of shape.
#pragma once

#include <optional>
#include <utility>

#include <raypick/detail/failure.hpp>
#include <raypick/detail/scene/scene_store.hpp>
#include <raypick/detail/scene/shape_concepts.hpp>

namespace raypick::detail {

/// Owns a shape of type `S`, and presents it as an `AnyShape`.
template <SceneShape S>
class ConcreteShape final : public AnyShape {
public:
    S shape;

    explicit ConcreteShape(S given) : AnyShape(type_tag<S>), shape(std::move(given)) { refresh(); }

    void refresh() override {
        kind = shape_kind<S>;
        calls_back = MarchedField<S> || (UserShape<S> && !TreeShape<S> && !FieldShape<S>);
        has_inside = kind == ShapeKind::mesh || (is_primitive && !is_sheet<S>);
        if constexpr (TreeShape<S>) {
            set_tree(TreeView(detail_tree(shape)));
            bounds = convert_box<double>(detail_tree(shape).bounds());
        } else if constexpr (FieldShape<S>) {
            bounds = FieldTraits<S>::bounds(shape);
        } else if constexpr (UserShape<S>) {
            bounds = convert_box<double>(shape.bounds());
        } else {
            bounds = primitive_bounds(primitive());
        }
        const auto has_nan = [](const glm::dvec3& v) { return is_nan(v.x) || is_nan(v.y) || is_nan(v.z); };
        if (has_nan(bounds.lo) || has_nan(bounds.hi) || bounds.empty()) {
            bounds = {};
        }
        precision =
            double_tree || Shape<S, double> || is_double_primitive<S> ? epsilon<double> : epsilon<float>;
        plane = plane_of(shape);
        sub_boxes = {bounds.empty() ? 0U : 1U, {bounds}};
        if constexpr (TreeShape<S>) {
            if (!bounds.empty()) {
                bound_by(detail_tree(shape).nodes[0]);
            }
        }
    }

    void trace([[maybe_unused]] const Ray<double>& local, [[maybe_unused]] double seam,
               [[maybe_unused]] HitSink<Hit<double>>& sink) const override {
        if constexpr (UserShape<S>) {
            using Real = std::conditional_t<Shape<S, double>, double, float>;
            trace_crossings<Real>(local, sink, [this](const Ray<Real>& ray) { return shape.intersect(ray); });
        } else if constexpr (FieldShape<S>) {
            FieldTraits<S>::trace(shape, local, seam, sink);
        } else if constexpr (is_primitive) {
            trace_primitive(primitive(), local, sink);
        }
    }

    [[nodiscard]] std::optional<SurfacePoint> closest(
        [[maybe_unused]] const glm::dvec3& local) const override {
        if constexpr (UserShape<S> && requires { shape.closest_point(shape.bounds().lo).normal; }) {
            const auto hit = shape.closest_point(decltype(shape.bounds().lo)(local));
            return SurfacePoint{glm::dvec3(hit.position), glm::dvec3(hit.normal)};
        } else if constexpr (is_primitive) {
            return closest_on(primitive(), local);
        } else {
            return std::nullopt;
        }
    }

    [[nodiscard]] std::optional<HalfSpace> separating_plane(
        [[maybe_unused]] const glm::dvec3& local) const override {
        if constexpr (is_primitive) {
            return separating_plane_of(primitive(), local);
        } else {
            return std::nullopt;
        }
    }

    [[nodiscard]] CenterLines center_lines() const override {
        if constexpr (is_primitive) {
            return center_lines_of(primitive(), bounds);
        } else {
            return axes_of(bounds);
        }
    }

private:
    static constexpr bool is_primitive = !UserShape<S> && !TreeShape<S> && !FieldShape<S>;

    /// The most crossings that one ray takes from one shape. It stops a faulty shape that keeps finding the
    /// same surface a little further on, and is far more than a sound one needs.
    static constexpr int max_crossings = 4096;

    /// Returns the shape as an analytic primitive. An `Aabb` becomes an `OrientedBox`.
    [[nodiscard]] auto primitive() const {
        if constexpr (PrimitiveShape<S>) {
            return shape;
        } else {
            return as_oriented(shape);
        }
    }

    template <template <class> class Primitive, Scalar Real>
    static void trace_primitive(const Primitive<Real>& primitive, const Ray<double>& local,
                                HitSink<Hit<double>>& sink) {
        trace_crossings<Real>(
            local, sink, [&primitive](const Ray<Real>& ray) { return raypick::intersect(ray, primitive); });
    }

    /// Offers `sink` each crossing, by calling `first_hit(ray)` repeatedly from just past the last one.
    template <Scalar Real, class FirstHit>
    static void trace_crossings(const Ray<double>& local, HitSink<Hit<double>>& sink, FirstHit first_hit) {
        Ray<Real> ray = convert_ray<Real>(local);
        for (int count = 0; count < max_crossings && !sink.finished && is_valid(ray); ++count) {
            const std::optional<Hit<Real>> hit = first_hit(ray);
            if (!hit || !covers(ray, hit->t) || !is_finite(hit->position) || !is_finite(hit->normal)) {
                return;
            }
            sink.add(convert_hit<double>(*hit));
            ray.t_max = saturated<Real>(sink.t_max);
            ray.t_min = greater(std::nextafter(hit->t, unbounded<Real>), hit->t + tiny<Real>);
        }
    }
};

/// Moves a shape to the heap, for a scene whose scalar is `T`.
template <Scalar T, SceneShape S>
OwnedShape make_any_shape(S shape, AllocatorView allocator) {
    if constexpr (TreeShape<S>) {
        static_assert(sizeof(detail_tree(shape).bounds()) <= sizeof(Aabb<T>),
                      "a Scene<float> cannot hold a double mesh");
    }
    return OwnedShape(new (allocator) ConcreteShape<S>(std::move(shape)));
}

/// Implements `Scene::read_shape`.
template <class S, Scalar T, class Read>
Result<void> read_concrete_shape(const SceneStore<T>& scene, ShapeId id, Read& read) {
    const Result<AnyShape*> found = scene.find_shape(id, type_tag<S>);
    if (!found) {
        return found.error();
    }
    const CallbackScope lent(&(*found)->borrowers);
    read(static_cast<const ConcreteShape<S>&>(**found).shape);
    return {};
}

/// Finds a shape that is about to be changed.
template <class S, Scalar T>
Result<ConcreteShape<S>*> shape_to_edit(const SceneStore<T>& scene, ShapeId id) {
    const Result<void> editable = scene.check_editable();
    const Result<AnyShape*> found = editable ? scene.find_shape(id, type_tag<S>) : editable.error();
    return found ? Result(static_cast<ConcreteShape<S>*>(*found)) : found.error();
}

/// Implements `Scene::edit_shape`.
template <class S, Scalar T, class Edit>
Result<void> edit_concrete_shape(SceneStore<T>& scene, ShapeId id, Edit& edit) {
    const auto found = shape_to_edit<S>(scene, id);
    if (!found) {
        return found.error();
    }
    const auto update = [&] { scene.update_shape(id, {.drops_poses = SkinnedShape<S>}); };
    // The scene follows whatever `edit` did before it threw.
    OnFailure failure([&update] { attempt(update); });
    const CallbackScope lent(&(*found)->borrowers);
    edit((*found)->shape);
    failure.dismiss();
    update();
    return {};
}

/// Implements `Scene::refit` and `Scene::update`. `edit(bvh)` returns the result, and makes `change` unless
/// it fails.
template <Scalar Real, Scalar T, class Edit>
Result<Refit> edit_bvh(SceneStore<T>& scene, ShapeId id, const ShapeChange& change, Edit edit) {
    const auto found = shape_to_edit<Bvh<Real>>(scene, id);
    if (!found) {
        return found.error();
    }
    ConcreteShape<Bvh<Real>>& edited = **found;
    // A tree that runs out of memory is left as it was, though its arrays may have moved, or else it is left
    // empty.
    OnFailure failure([&] {
        if (detail_tree(edited.shape).nodes.empty()) {
            attempt([&] { scene.update_shape(id, {}); });
        } else {
            edited.refresh();
        }
    });
    Result<Refit> result = edit(edited.shape);
    failure.dismiss();
    if (result) {
        scene.update_shape(id, change);
    }
    return result;
}

}  // namespace raypick::detail
