// The edits of a scene, which keep its tree in step with its objects.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include <raypick/detail/tree/dynamic_tree_editor.hpp>
#include <raypick/scene/scene.hpp>

namespace raypick::detail {

inline Result<Affine> checked_transform(const glm::dmat4& transform) {
    return to_affine(transform, "the transform");
}

// Shapes

template <Scalar T>
ShapeId SceneStore<T>::add_shape(OwnedShape shape) {
    return shapes_.add({std::move(shape), {}});
}

template <Scalar T>
Result<void> SceneStore<T>::replace_shape(ShapeId id, OwnedShape shape) {
    if (!contains(id)) {
        return stale_error("shape");
    }
    ShapeRecord& record = shapes_[id.index];
    record.shape = std::move(shape);
    ++record.revision;
    ++revision_.count;
    for (const std::uint32_t index : record.objects) {
        objects_[index].shape = record.shape.get();
    }
    update_users(record);
    return {};
}

template <Scalar T>
Result<void> SceneStore<T>::remove_shape(ShapeId id) {
    if (!contains(id)) {
        return stale_error("shape");
    }
    if (const std::size_t users = shapes_[id.index].objects.size(); users > 0) {
        return make_error(ErrorCode::in_use, {"the shape is still used by ", users, " objects"});
    }
    shapes_.remove(id);
    return {};
}

template <Scalar T>
Result<AnyShape*> SceneStore<T>::find_shape(ShapeId id, const void* type) const {
    if (!contains(id)) {
        return stale_error("shape");
    }
    if (shapes_[id.index].shape->type != type) {
        return make_error(ErrorCode::invalid_argument, {"the shape is of another type"});
    }
    return shapes_[id.index].shape.get();
}

// Objects

template <Scalar T>
Result<ObjectId> SceneStore<T>::add_object(ShapeId shape, const glm::dmat4& transform,
                                           const ObjectOptions& options) {
    if (!contains(shape)) {
        return stale_error("shape");
    }
    const auto affine = checked_transform(transform);
    if (!affine) {
        return affine.error();
    }
    if (object_count() == max_objects) {
        return make_error(ErrorCode::too_large, {"the scene is at its limit of ", max_objects, " objects"});
    }
    const ObjectId id = objects_.add({.placement = make_placement(*affine),
                                      .layers = options.layers,
                                      .user_data = options.user_data,
                                      .visible = options.visible});
    ++revision_.count;
    link(id.index, shape);
    update(id.index);
    return id;
}

template <Scalar T>
template <class Change>
Result<void> SceneStore<T>::change(ObjectId id, Change apply) {
    if (!contains(id)) {
        return stale_error("object");
    }
    ++revision_.count;
    apply(objects_[id.index]);
    return {};
}

template <Scalar T>
Result<void> SceneStore<T>::remove_object(ObjectId id) {
    return change(id, [&](ObjectRecord&) {
        remove_from_tree(id.index);
        unlink(id.index);
        objects_.remove(id);
    });
}

template <Scalar T>
Result<void> SceneStore<T>::set_transform(ObjectId id, const glm::dmat4& transform) {
    const auto affine = checked_transform(transform);
    if (!affine) {
        return affine.error();
    }
    return change(id, [&](ObjectRecord& object) {
        object.placement = make_placement(*affine);
        update(id.index);
    });
}

template <Scalar T>
template <VectorPolicy Policy>
Result<void> SceneStore<T>::set_transforms(std::span<const ObjectId> ids,
                                           std::span<const Mat4<T>> transforms) {
    if (ids.size() != transforms.size()) {
        return make_error(ErrorCode::invalid_argument,
                          {"there are ", ids.size(), " objects but ", transforms.size(), " transforms"});
    }
    const auto checked = [&transforms](std::size_t i) {
        return checked_transform(for_column_vectors<Policy>(transforms[i]));
    };
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (const auto affine = contains(ids[i]) ? checked(i) : stale_error("object"); !affine) {
            return make_error(affine.error().code, {"entry ", i, ": ", affine.error().message});
        }
    }
    ++revision_.count;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        objects_[ids[i].index].placement = make_placement(*checked(i));
    }
    update_many(ids.size(), [&ids](std::size_t i) { return ids[i].index; });
    return {};
}

template <Scalar T>
Result<void> SceneStore<T>::set_shape(ObjectId id, ShapeId shape) {
    if (!contains(shape)) {
        return stale_error("shape");
    }
    return change(id, [&](ObjectRecord&) {
        unlink(id.index);
        link(id.index, shape);
        update(id.index);
    });
}

template <Scalar T>
Result<void> SceneStore<T>::set_visible(ObjectId id, bool visible) {
    return change(id, [&](ObjectRecord& object) {
        object.visible = visible;
        update(id.index);
    });
}

template <Scalar T>
Result<void> SceneStore<T>::set_layers(ObjectId id, LayerMask layers) {
    return change(id, [&](ObjectRecord& object) { object.layers = layers; });
}

template <Scalar T>
Result<void> SceneStore<T>::set_user_data(ObjectId id, std::uint64_t user_data) {
    return change(id, [&](ObjectRecord& object) { object.user_data = user_data; });
}

// The tree

template <Scalar T>
std::optional<Aabb<T>> SceneStore<T>::world_box(std::uint32_t index) const {
    const ObjectRecord& object = objects_[index];
    const Aabb<double>& local = object.shape->bounds;
    if (!object.visible || local.empty()) {
        return Aabb<T>{};
    }
    const auto is_huge = [](const Aabb<double>& box) {
        return greater(largest_magnitude(box.lo), largest_magnitude(box.hi)) > max_bounded_coordinate;
    };
    if (is_huge(local)) {
        return std::nullopt;
    }
    // A ray can hit a `float` shape a few rounding errors outside its bounds. Those errors are at the size of
    // the ray's origin, which `make_local_ray` leaves up to `distant_origin_ratio` times as far out as the
    // shape.
    constexpr double padding_steps = 4 * distant_origin_ratio;
    const double rounding =
        padding_steps * epsilon<float> * greater(largest_magnitude(local.lo), largest_magnitude(local.hi));
    Aabb<double> world;
    for (const Aabb<double>& sub_box : object.shape->sub_boxes) {
        world.grow(object.placement.model.apply(Aabb<double>{sub_box.lo - rounding, sub_box.hi + rounding}));
    }
    if (!is_finite(world.lo) || !is_finite(world.hi) || is_huge(world)) {
        return std::nullopt;
    }
    return with_margin(convert_box<T>(world));
}

template <Scalar T>
void SceneStore<T>::update(std::uint32_t index) {
    const auto box = world_box(index);
    if (!box || box->empty() || !tree_.contains(index)) {
        remove_from_tree(index);
    }
    if (!box) {
        unbounded_objects_.push_back(index);
    } else if (!box->empty()) {
        DynamicTreeEditor(tree_).set(index, *box);
    }
}

template <Scalar T>
template <class IndexAt>
void SceneStore<T>::update_many(std::size_t count, IndexAt index_at) {
    // A refit of the whole tree takes time in proportion to the scene, so it pays only when more than a fixed
    // number of objects plus a share of the scene have moved. Both numbers are tuned.
    constexpr std::size_t min_moves_for_refit = 64;
    constexpr std::size_t objects_per_extra_move = 16;
    std::vector<std::uint32_t> one_by_one;
    const bool refits_whole_tree = count > min_moves_for_refit + objects_.size() / objects_per_extra_move;
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t index = index_at(i);
        const auto box = refits_whole_tree && tree_.contains(index) ? world_box(index) : std::nullopt;
        if (box && !box->empty()) {
            DynamicTreeEditor(tree_).set_box_deferred(index, *box);
        } else {
            one_by_one.push_back(index);
        }
    }
    if (one_by_one.size() < count) {
        DynamicTreeEditor(tree_).refit_all();
    }
    for (const std::uint32_t index : one_by_one) {
        update(index);
    }
}

template <Scalar T>
void SceneStore<T>::remove_from_tree(std::uint32_t index) {
    if (tree_.contains(index)) {
        DynamicTreeEditor(tree_).remove(index);
    } else {
        std::erase(unbounded_objects_, index);
    }
}

template <Scalar T>
void SceneStore<T>::update_shape(ShapeId id) {
    ShapeRecord& record = shapes_[id.index];
    const std::vector<Aabb<double>> before = record.shape->sub_boxes;
    ++record.revision;
    ++revision_.count;
    record.shape->refresh();
    if (before != record.shape->sub_boxes) {
        update_users(record);
    }
}

template <Scalar T>
void SceneStore<T>::update_users(const ShapeRecord& record) {
    update_many(record.objects.size(), [&record](std::size_t i) { return record.objects[i]; });
}

template <Scalar T>
void SceneStore<T>::link(std::uint32_t index, ShapeId shape) {
    ObjectRecord& object = objects_[index];
    ShapeRecord& record = shapes_[shape.index];
    object.shape = record.shape.get();
    object.shape_id = shape;
    object.index_in_shape = static_cast<std::uint32_t>(record.objects.size());
    record.objects.push_back(index);
}

template <Scalar T>
void SceneStore<T>::unlink(std::uint32_t index) {
    const ObjectRecord& object = objects_[index];
    std::vector<std::uint32_t>& users = shapes_[object.shape_id.index].objects;
    objects_[users.back()].index_in_shape = object.index_in_shape;
    users[object.index_in_shape] = users.back();
    users.pop_back();
}

}  // namespace raypick::detail
