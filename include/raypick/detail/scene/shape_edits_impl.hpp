// The edits of a scene's shapes.
#pragma once

#include <atomic>
#include <vector>

#include <raypick/detail/scene/face_table.hpp>
#include <raypick/detail/scene/tree_upkeep_impl.hpp>
#include <raypick/scene/scene.hpp>

namespace raypick::detail {

RAYPICK_LAZY
ShapeVersion new_shape_version() {
    static Deferred<std::atomic<std::uint64_t>, Lazy> counter{0};
    return {&counter, counter.fetch_add(1, std::memory_order_relaxed)};
}

template <Scalar T>
Result<void> SceneStore<T>::check_destroyable(ShapeId id) const {
    if (!contains(id)) {
        return stale_error("shape");
    }
    return shapes_[id.index].shape->borrowers.is_zero()
               ? Result<void>()
               : make_error(ErrorCode::in_use, {"the shape is in use by read_shape or edit_shape"});
}

template <Scalar T>
ShapeId SceneStore<T>::add_shape(OwnedShape shape) {
    shapes_call_back_ = shapes_call_back_ || shape->calls_back;
    return shapes_.add({std::move(shape), new_shape_version()});
}

template <Scalar T>
Result<void> SceneStore<T>::replace_shape(ShapeId id, OwnedShape shape) {
    const Result<void> destroyable = check_destroyable(id);
    if (auto editable = destroyable ? check_editable() : destroyable; !editable) {
        return editable;
    }
    shapes_call_back_ = shapes_call_back_ || shape->calls_back;
    ShapeRecord& record = shapes_[id.index];
    Owned<ShapeFaces> faces;
    const auto swap = [&] {
        std::swap(record.shape, shape);
        std::swap(record.faces, faces);
    };
    swap();
    // The poses are of the old shape. They are set aside until nothing can fail.
    for_each_user(record, [&](std::uint32_t index) { objects_[index].shape = record.shape.get(); });
    update_users(record, [&] {
        swap();
        this->for_each_user(record, [this](std::uint32_t index) { relink(index); });
    });
    for_each_user(record, [this](std::uint32_t index) { drop_pose(index); });
    ++record.version.revision;
    return {};
}

template <Scalar T>
Result<void> SceneStore<T>::set_faces(ShapeId id, std::vector<std::uint32_t> face_of_element) {
    if (auto editable = contains(id) ? check_editable() : stale_error("shape"); !editable) {
        return editable;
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
    Owned<ShapeFaces> faces(new (allocator_) FaceTable<T>(shape, std::move(face_of_element), allocator_));
    const auto swap = [&] { swap_faces(shapes_[id.index], faces); };
    swap();
    update_users(shapes_[id.index], swap);
    return {};
}

template <Scalar T>
Result<void> SceneStore<T>::remove_shape(ShapeId id) {
    if (auto destroyable = check_destroyable(id); !destroyable) {
        return destroyable;
    }
    if (const std::size_t users = shapes_[id.index].user_count; users > 0) {
        return make_error(ErrorCode::in_use,
                          {"the shape is still used by ", users, users == 1 ? " object" : " objects"});
    }
    shapes_.remove(id);
    return {};
}

template <Scalar T>
Result<AnyShape*> SceneStore<T>::find_shape(ShapeId id, const TypeTag& type) const {
    if (!contains(id)) {
        return stale_error("shape");
    }
    if (!is_same_type(shapes_[id.index].shape->type, type)) {
        return make_error(ErrorCode::invalid_argument, {"the shape is of another type"});
    }
    return shapes_[id.index].shape.get();
}

}  // namespace raypick::detail
