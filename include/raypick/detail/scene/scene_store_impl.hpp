// The edits of a scene.
#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <vector>

#include <raypick/detail/scene/face_table.hpp>
#include <raypick/detail/scene/tree_upkeep_impl.hpp>
#include <raypick/scene/scene.hpp>

namespace raypick::detail {

inline Result<Affine> checked_transform(const glm::dmat4& transform) {
    return to_affine(transform, "the transform");
}

/// Returns a copy of a valid style on the heap, or null for the default.
RAYPICK_LAZY
Result<Owned<StoredStyle>> checked_style(const DrawStyle& style, AllocatorView allocator) {
    if (is_default(style)) {
        return Owned<StoredStyle>();
    }
    const Result<void> checked = check_style<Lazy>(style);
    return checked ? Result(Owned<StoredStyle>(new (allocator) StoredStyle{style, {}})) : checked.error();
}

// Shapes

RAYPICK_LAZY
ShapeVersion new_shape_version() {
    static Deferred<std::atomic<std::uint64_t>, Lazy> counter{0};
    return {&counter, counter.fetch_add(1, std::memory_order_relaxed)};
}

template <Scalar T>
ShapeId SceneStore<T>::add_shape(OwnedShape shape) {
    return shapes_.add({std::move(shape), Array<std::uint32_t>(allocator_), new_shape_version()});
}

template <Scalar T>
Result<void> SceneStore<T>::replace_shape(ShapeId id, OwnedShape shape) {
    if (!contains(id)) {
        return stale_error("shape");
    }
    ShapeRecord& record = shapes_[id.index];
    record.faces = {};
    record.shape = std::move(shape);
    ++record.version.revision;
    ++revision_.count;
    for (const std::uint32_t index : record.objects) {
        drop_pose(index);
    }
    update_users(record);
    return {};
}

template <Scalar T>
Result<void> SceneStore<T>::set_faces(ShapeId id, std::vector<std::uint32_t> face_of_element) {
    if (!contains(id)) {
        return stale_error("shape");
    }
    const AnyShape& shape = *shapes_[id.index].shape.get();
    if (!shape.has_tree()) {
        return make_error(ErrorCode::invalid_argument,
                          {"the shape has no elements: it is not a mesh, a polyline or a point cloud"});
    }
    if (const std::size_t count = element_count<T>(shape); face_of_element.size() != count) {
        const char* noun = shape.kind == ShapeKind::mesh
                               ? " triangles"
                               : (shape.kind == ShapeKind::lines ? " segments" : " points");
        return make_error(ErrorCode::invalid_argument, {"the list of faces has ", face_of_element.size(),
                                                        " entries but the shape has ", count, noun});
    }
    replace_faces(shapes_[id.index], Owned<ShapeFaces>(new (allocator_) FaceTable<T>(
                                         shape, std::move(face_of_element), allocator_)));
    ++revision_.count;
    for (const std::uint32_t index : shapes_[id.index].objects) {
        update_centers(index);
    }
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
    auto style = checked_style(options.style, allocator_);
    if (!style) {
        return style.error();
    }
    if (object_count() == max_objects) {
        return make_error(ErrorCode::too_large, {"the scene is at its limit of ", max_objects, " objects"});
    }
    const ObjectId id = objects_.add({.placement = make_placement(*affine),
                                      .layers = options.layers,
                                      .visible = options.visible,
                                      .user_data = options.user_data,
                                      .added_at = {++stamp_.objects_added}});
    ++revision_.count;
    restyle(objects_[id.index], *std::move(style));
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
    return change(id, [&](ObjectRecord& object) {
        restyle(object, {});
        update_pass(id.index);
        place_in(tree_of(id.index), id.index, Aabb<T>{});
        place_in(center_tree_, id.index, Aabb<T>{});
        unlink(id.index);
        if (id.index < groups_.size()) {
            groups_[id.index].reset();
        }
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

template <Scalar T>
Result<void> SceneStore<T>::set_style(ObjectId id, const DrawStyle& style) {
    auto copy = checked_style(style, allocator_);
    if (!copy) {
        return copy.error();
    }
    return change(id, [&](ObjectRecord& object) {
        restyle(object, *std::move(copy));
        update(id.index);
    });
}

template <Scalar T>
Result<void> SceneStore<T>::set_group(ObjectId id, std::optional<std::uint64_t> number) {
    return change(id, [&](ObjectRecord&) {
        groups_.resize(greater<std::size_t>(groups_.size(), id.index + 1));
        groups_[id.index] = number;
    });
}

template <Scalar T>
void SceneStore<T>::restyle(ObjectRecord& object, Owned<StoredStyle> style) {
    if (object.has_style) {
        masked_count_ -= object.style->mask ? 1U : 0U;
        ordered_count_ -= object.style->order != 0 ? 1U : 0U;
    }
    object.style = std::move(style);
    object.has_style = object.style.get() != nullptr;
    if (object.has_style) {
        masked_count_ += object.style->mask ? 1U : 0U;
        ordered_count_ += object.style->order != 0 ? 1U : 0U;
    }
}

template <Scalar T>
OwnedShape& SceneStore<T>::posed_shape(std::uint32_t index) {
    poses_.resize(greater<std::size_t>(poses_.size(), index + 1));
    return poses_[index];
}

template <Scalar T>
void SceneStore<T>::update_pose(std::uint32_t index) {
    ++revision_.count;
    relink(index);
    update(index);
}

template <Scalar T>
void SceneStore<T>::relink(std::uint32_t index) {
    const ShapeRecord& record = shapes_[objects_[index].shape_id.index];
    AnyShape* shape =
        index < poses_.size() && poses_[index].get() != nullptr ? poses_[index].get() : record.shape.get();
    shape->faces = record.faces.get();
    objects_[index].shape = shape;
}

template <Scalar T>
void SceneStore<T>::drop_pose(std::uint32_t index) {
    if (index < poses_.size()) {
        poses_[index] = {};
    }
    relink(index);
}

template <Scalar T>
void SceneStore<T>::replace_faces(ShapeRecord& record, Owned<ShapeFaces> faces) {
    record.faces = std::move(faces);
    record.shape->faces = record.faces.get();
    for (const std::uint32_t index : record.objects) {
        relink(index);
    }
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
    drop_pose(index);
    const ObjectRecord& object = objects_[index];
    Array<std::uint32_t>& users = shapes_[object.shape_id.index].objects;
    objects_[users.back()].index_in_shape = object.index_in_shape;
    users[object.index_in_shape] = users.back();
    users.pop_back();
}

}  // namespace raypick::detail
