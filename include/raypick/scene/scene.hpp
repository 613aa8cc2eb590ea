// Shapes, and the objects that place them in the world. Every change takes effect at once.
#pragma once

#include <optional>
#include <span>
#include <utility>

#include <raypick/scene/scene_search.hpp>

namespace raypick {

/// The most objects that one scene may hold.
inline constexpr std::size_t max_objects = std::size_t{1} << 28;

struct ObjectOptions {
    LayerMask layers = 1;
    std::uint64_t user_data = 0;
    bool visible = true;  ///< A hidden object is neither picked nor in the way.
};

/// A copy of what a scene knows about an object.
template <Scalar T>
struct ObjectInfo : ObjectOptions {
    ShapeId shape;
    Mat4<T> transform;
};

/// It owns its shapes and hands out no references, so nothing can dangle or go stale. It can be moved, but
/// not copied. A call with a stale ID fails with `ErrorCode::stale_id`.
template <Scalar T, VectorPolicy Policy = ColumnVectors>
class Scene {
public:
    /// Takes a `Bvh`, a `Polyline`, a `PointCloud`, an analytic primitive, a field, or a `Shape` of your own.
    /// A `Scene<double>` takes `float` shapes too.
    template <detail::SceneShape S>
    ShapeId add_shape(S shape) {
        return data_.shapes.add({hold(std::move(shape)), {}});
    }

    /// Gives every object of a shape new geometry, of any kind.
    template <detail::SceneShape S>
    Result<void> replace_shape(ShapeId id, S shape) {
        if (!contains(id)) {
            return detail::stale_error("shape");
        }
        detail::ShapeRecord& record = data_.shapes[id.index];
        record.shape = hold(std::move(shape));
        ++record.revision;
        ++data_.revision.count;
        for (const std::uint32_t index : record.objects) {
            data_.objects[index].shape = record.shape.get();
        }
        data_.update_users(record);
        return {};
    }

    /// Calls `edit(S&)`, then brings the shape's objects up to date. Fails if the shape is not an `S`.
    /// `edit` must not use the scene.
    template <detail::SceneShape S, std::invocable<S&> Edit>
    Result<void> edit_shape(ShapeId id, Edit edit) {
        if (auto checked = check_type<S>(id); !checked) {
            return checked;
        }
        // By a destructor, so that the bounds are right even if `edit` throws.
        struct Update {
            detail::SceneData<T>& data;
            std::uint32_t index;
            ~Update() { data.update_shape(index); }
        } const update{data_, id.index};
        edit(static_cast<detail::HeldShape<S>&>(*data_.shapes[id.index].shape).shape);
        return {};
    }

    /// Calls `read(const S&)`. Fails if the shape is not an `S`.
    template <detail::SceneShape S, std::invocable<const S&> Read>
    Result<void> read_shape(ShapeId id, Read read) const {
        auto checked = check_type<S>(id);
        if (checked) {
            read(static_cast<const detail::HeldShape<S>&>(*data_.shapes[id.index].shape).shape);
        }
        return checked;
    }

    /// `Bvh::refit` on a shape that is a `Bvh<Real>`.
    template <Scalar Real = float>
    Result<Refit> refit(ShapeId id, const MeshView<Real>& mesh) {
        return refit_with<Real>(id, [&](Bvh<Real>& bvh) { return bvh.refit(mesh); });
    }
    template <Scalar Real = float>
    Result<Refit> refit(ShapeId id, const MeshView<Real>& mesh, std::span<const std::uint32_t> triangles) {
        return refit_with<Real>(id, [&](Bvh<Real>& bvh) { return bvh.refit(mesh, triangles); });
    }

    /// Fails while an object uses it.
    Result<void> remove_shape(ShapeId id) {
        if (!contains(id)) {
            return detail::stale_error("shape");
        }
        if (const std::size_t users = data_.shapes[id.index].objects.size(); users > 0) {
            return detail::make_error(ErrorCode::in_use, {"the shape is still used by ", users, " objects"});
        }
        data_.shapes.remove(id);
        return {};
    }

    /// `transform` is any finite affine matrix from the shape's space to the world.
    Result<ObjectId> add_object(ShapeId shape, const Mat4<T>& transform = Mat4<T>(1),
                                const ObjectOptions& options = {}) {
        if (!contains(shape)) {
            return detail::stale_error("shape");
        }
        const auto affine = checked(transform);
        if (!affine) {
            return affine.error();
        }
        if (object_count() == max_objects) {
            return detail::make_error(ErrorCode::too_large,
                                      {"the scene is at its limit of ", max_objects, " objects"});
        }
        const ObjectId id = data_.objects.add({.placement = detail::place(*affine),
                                               .layers = options.layers,
                                               .user_data = options.user_data,
                                               .visible = options.visible});
        ++data_.revision.count;
        data_.link(id.index, shape);
        data_.update(id.index);
        return id;
    }

    Result<void> remove_object(ObjectId id) {
        if (!contains(id)) {
            return detail::stale_error("object");
        }
        ++data_.revision.count;
        data_.withdraw(id.index);
        data_.unlink(id.index);
        data_.objects.remove(id);
        return {};
    }

    Result<void> set_transform(ObjectId id, const Mat4<T>& transform) {
        const auto affine = checked(transform);
        if (!affine) {
            return affine.error();
        }
        return move(id, [&](detail::ObjectRecord& object) { object.placement = detail::place(*affine); });
    }

    // GLM would drop a double matrix's digits without a word.
    template <detail::NarrowedTo<T> Matrix>
    detail::UseDoubleOrConvertTheMatrixYourself add_object(ShapeId, const Matrix&,
                                                           const ObjectOptions& = {}) = delete;
    template <detail::NarrowedTo<T> Matrix>
    detail::UseDoubleOrConvertTheMatrixYourself set_transform(ObjectId, const Matrix&) = delete;

    /// For a frame in which many objects move. If any pair is bad, nothing changes.
    Result<void> set_transforms(std::span<const ObjectId> ids, std::span<const Mat4<T>> transforms) {
        if (ids.size() != transforms.size()) {
            return detail::make_error(ErrorCode::invalid_argument, {"there are ", ids.size(), " objects but ",
                                                                    transforms.size(), " transforms"});
        }
        for (std::size_t i = 0; i < ids.size(); ++i) {
            if (const auto affine = contains(ids[i]) ? checked(transforms[i]) : detail::stale_error("object");
                !affine) {
                return detail::make_error(affine.error().code, {"entry ", i, ": ", affine.error().message});
            }
        }
        ++data_.revision.count;
        for (std::size_t i = 0; i < ids.size(); ++i) {
            data_.objects[ids[i].index].placement = detail::place(*checked(transforms[i]));
        }
        data_.update_many(ids.size(), [&ids](std::size_t i) { return ids[i].index; });
        return {};
    }

    Result<void> set_shape(ObjectId id, ShapeId shape) {
        if (!contains(shape)) {
            return detail::stale_error("shape");
        }
        return move(id, [&](detail::ObjectRecord&) {
            data_.unlink(id.index);
            data_.link(id.index, shape);
        });
    }

    Result<void> set_visible(ObjectId id, bool visible) {
        return move(id, [&](detail::ObjectRecord& object) { object.visible = visible; });
    }
    Result<void> set_layers(ObjectId id, LayerMask layers) {
        return change(id, [&](detail::ObjectRecord& object) { object.layers = layers; });
    }
    Result<void> set_user_data(ObjectId id, std::uint64_t user_data) {
        return change(id, [&](detail::ObjectRecord& object) { object.user_data = user_data; });
    }

    [[nodiscard]] bool contains(ShapeId id) const { return data_.shapes.contains(id); }
    [[nodiscard]] bool contains(ObjectId id) const { return data_.objects.contains(id); }
    [[nodiscard]] std::size_t shape_count() const { return data_.shapes.size(); }
    [[nodiscard]] std::size_t object_count() const { return data_.objects.size(); }

    /// Empty for a stale ID.
    [[nodiscard]] std::optional<ObjectInfo<T>> info(ObjectId id) const {
        if (!contains(id)) {
            return std::nullopt;
        }
        const detail::ObjectRecord& object = data_.objects[id.index];
        // A transpose undoes itself, so the way in is also the way out.
        const Mat4<T> transform(detail::for_column_vectors<Policy>(object.placement.model.matrix()));
        return ObjectInfo<T>{{object.layers, object.user_data, object.visible}, object.shape_id, transform};
    }

    /// The object that now has this `ObjectId::index`.
    [[nodiscard]] std::optional<ObjectId> object_at(std::uint32_t index) const {
        if (index >= data_.objects.index_count() || !contains(data_.objects.id_at(index))) {
            return std::nullopt;
        }
        return data_.objects.id_at(index);
    }

private:
    /// For the rest of the library, which finds it by argument-dependent lookup.
    friend const detail::SceneData<T>& detail_data(const Scene& scene) { return scene.data_; }

    static Result<detail::Affine> checked(const Mat4<T>& transform) {
        return detail::to_affine(detail::for_column_vectors<Policy>(transform), "the transform");
    }

    template <class S>
    static detail::OwnedShape hold(S shape) {
        if constexpr (detail::TreeShape<S>) {
            static_assert(sizeof(detail_tree(shape).bounds()) <= sizeof(Aabb<T>),
                          "a Scene<float> cannot hold a double mesh");
        }
        return detail::OwnedShape(new detail::HeldShape<S>(std::move(shape)));
    }

    template <class S>
    [[nodiscard]] Result<void> check_type(ShapeId id) const {
        if (!contains(id)) {
            return detail::stale_error("shape");
        }
        if (data_.shapes[id.index].shape->type != &detail::type_tag<S>) {
            return detail::make_error(ErrorCode::invalid_argument, {"the shape is of another type"});
        }
        return {};
    }

    template <Scalar Real, class Call>
    Result<Refit> refit_with(ShapeId id, Call call) {
        Result<Refit> result = Refit{};
        const auto edited = edit_shape<Bvh<Real>>(id, [&](Bvh<Real>& bvh) { result = call(bvh); });
        return edited ? result : edited.error();
    }

    template <class Change>
    Result<void> change(ObjectId id, Change apply) {
        if (!contains(id)) {
            return detail::stale_error("object");
        }
        ++data_.revision.count;
        apply(data_.objects[id.index]);
        return {};
    }

    /// A change that the tree must hear of.
    template <class Change>
    Result<void> move(ObjectId id, Change apply) {
        return change(id, [&](detail::ObjectRecord& object) {
            apply(object);
            data_.update(id.index);
        });
    }

    detail::SceneData<T> data_;
};

template <Scalar T, VectorPolicy Policy>
struct detail::RaySearch<Scene<T, Policy>> {
    using Real = T;
    using HitType = SceneHit<T>;
    using Options = SceneFilter<T>;

    static const Node<T>* nodes(const Scene<T, Policy>& scene) {
        const SceneData<T>& data = detail_data(scene);
        return data.tree.nodes().empty() || !data.boundless.empty() ? nullptr : data.tree.nodes().data();
    }

    static void each(const Ray<T>& ray, const Scene<T, Policy>& scene, const Options& filter,
                     HitSink<HitType>& sink, const Node<T>* start = nullptr) {
        if (filter.blockers) {
            sink.reach = reach_before_blockers(ray, detail_data(scene), filter, filter.accept);
        }
        SceneSearch<T>(ray, detail_data(scene), filter, filter.layers, sink).all_objects(start);
    }
};

}  // namespace raypick
