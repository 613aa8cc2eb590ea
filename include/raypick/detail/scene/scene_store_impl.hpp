// The edits of a scene's objects.
#pragma once

#include <optional>
#include <span>

#include <raypick/detail/scene/shape_edits_impl.hpp>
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

template <Scalar T>
Result<void> SceneStore<T>::check_editable() const {
    return callbacks_.is_zero()
               ? Result<void>()
               : make_error(ErrorCode::in_use,
                            {"the scene cannot be changed while a query on it is running, as it is "
                             "in a filter, a mask or a shape's function: make the change after the query"});
}

template <Scalar T>
Result<void> SceneStore<T>::check_editable(ObjectId id) const {
    return contains(id) ? check_editable() : stale_error("object");
}

template <Scalar T>
Result<void> SceneStore<T>::shrink_to_fit() {
    if (auto editable = check_editable(); !editable) {
        return editable;
    }
    ++revision_.count;
    shapes_.shrink_to_fit();
    objects_.shrink_to_fit();
    const std::size_t count = objects_.index_count();
    const auto trim = [count](auto& per_object) {
        per_object.resize(lesser(per_object.size(), count));
        per_object.shrink_to_fit();
    };
    trim(groups_);
    trim(poses_);
    parts_.shrink_to_fit(count);
    for (ObjectTree<T>* tree : {&trees_[0], &trees_[1], &trees_[2], &center_tree_}) {
        if (tree->empty()) {
            tree->nodes.resize(0);
            tree->stats.resize(0);
            tree->free_count = {};
        }
        DynamicTreeEditor(*tree).rebuild_all();
        tree->nodes.shrink_to_fit();
        tree->stats.shrink_to_fit();
        tree->unbounded.shrink_to_fit();
        trim(tree->leaf_slots);
    }
    return {};
}

// Objects

template <Scalar T>
Result<ObjectId> SceneStore<T>::add_object(ShapeId shape, const glm::dmat4& transform,
                                           const ObjectOptions& options) {
    if (const auto editable = contains(shape) ? check_editable() : stale_error("shape"); !editable) {
        return editable.error();
    }
    const auto affine = checked_transform(transform);
    if (!affine) {
        return affine.error();
    }
    auto style = checked_style(options.style, allocator_);
    if (!style) {
        return style.error();
    }
    if (object_count() == object_limit_) {
        return make_error(ErrorCode::too_large, {"the scene is at its limit of ", object_limit_, " objects"});
    }
    const ObjectId id = objects_.add({.placement = make_placement(*affine),
                                      .layers = options.layers,
                                      .visible = options.visible,
                                      .user_data = options.user_data,
                                      .added_at = {stamp_.objects_added + 1}});
    swap_style(objects_[id.index], *style);
    link(id.index, shape);
    OnFailure failure([&] { erase(id); });
    update_object(id.index, [&] { objects_[id.index].visible = false; });
    failure.dismiss();
    ++stamp_.objects_added;
    return id;
}

template <Scalar T>
template <class Swap>
Result<void> SceneStore<T>::change(ObjectId id, Swap swap) {
    if (auto editable = check_editable(id); !editable) {
        return editable;
    }
    swap(objects_[id.index]);
    update_object(id.index, [&] { swap(objects_[id.index]); });
    return {};
}

template <Scalar T>
template <class Change>
Result<void> SceneStore<T>::annotate(ObjectId id, Change apply) {
    if (!contains(id)) {
        return stale_error("object");
    }
    apply(objects_[id.index]);
    ++revision_.count;
    return {};
}

template <Scalar T>
void SceneStore<T>::erase(ObjectId id) {
    Owned<StoredStyle> style;
    swap_style(objects_[id.index], style);
    objects_[id.index].visible = false;
    leave(id.index);
    parts_.remove(id.index);
    drop_pose(id.index);
    unlink(id.index);
    if (id.index < groups_.size()) {
        groups_[id.index].reset();
    }
    objects_.remove(id);
    ++revision_.count;
}

template <Scalar T>
Result<void> SceneStore<T>::remove_object(ObjectId id) {
    auto editable = check_editable(id);
    if (editable) {
        erase(id);
    }
    return editable;
}

template <Scalar T>
Result<void> SceneStore<T>::set_transform(ObjectId id, const glm::dmat4& transform) {
    const auto affine = checked_transform(transform);
    if (!affine) {
        return affine.error();
    }
    Placement placement = make_placement(*affine);
    return change(id, [&](ObjectRecord& object) { std::swap(object.placement, placement); });
}

template <Scalar T>
template <VectorPolicy Policy>
Result<void> SceneStore<T>::set_transforms(std::span<const ObjectId> ids,
                                           std::span<const Mat4<T>> transforms) {
    if (ids.size() != transforms.size()) {
        return make_error(ErrorCode::invalid_argument,
                          {"there are ", ids.size(), " objects but ", transforms.size(), " transforms"});
    }
    if (auto editable = check_editable(); !editable) {
        return editable;
    }
    const auto checked = [&transforms](std::size_t i) {
        return checked_transform(for_column_vectors<Policy>(transforms[i]));
    };
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (const auto affine = contains(ids[i]) ? checked(i) : stale_error("object"); !affine) {
            return make_error(affine.error().code, {"entry ", i, ": ", affine.error().message});
        }
    }
    Deferred<Buffer<Affine>, T> before;
    before.reserve(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Placement& placement = objects_[ids[i].index].placement;
        before.push_back(placement.model);
        placement = make_placement(as_affine(for_column_vectors<Policy>(transforms[i])));
    }
    const auto for_each = [ids](const auto& visit) {
        for (const ObjectId id : ids) {
            visit(id.index);
        }
    };
    update(ids.size(), for_each, [&] {
        // An ID may be listed twice, so the first of its old transforms is put back last.
        for (std::size_t i = ids.size(); i-- > 0;) {
            objects_[ids[i].index].placement = make_placement(before[i]);
        }
    });
    return {};
}

template <Scalar T>
Result<void> SceneStore<T>::set_shape(ObjectId id, ShapeId shape) {
    if (!contains(shape)) {
        return stale_error("shape");
    }
    OwnedShape posed;
    return change(id, [&](ObjectRecord& object) {
        unlink(id.index);
        link(id.index, std::exchange(shape, object.shape_id));
        swap_pose(id.index, posed);
    });
}

template <Scalar T>
Result<void> SceneStore<T>::set_visible(ObjectId id, bool visible) {
    return change(id, [&](ObjectRecord& object) { std::swap(object.visible, visible); });
}

template <Scalar T>
Result<void> SceneStore<T>::set_layers(ObjectId id, LayerMask layers) {
    return annotate(id, [&](ObjectRecord& object) { object.layers = layers; });
}

template <Scalar T>
Result<void> SceneStore<T>::set_user_data(ObjectId id, std::uint64_t user_data) {
    return annotate(id, [&](ObjectRecord& object) { object.user_data = user_data; });
}

template <Scalar T>
Result<void> SceneStore<T>::set_style(ObjectId id, const DrawStyle& style) {
    auto copy = checked_style(style, allocator_);
    if (!copy) {
        return copy.error();
    }
    return change(id, [&](ObjectRecord& object) { swap_style(object, *copy); });
}

template <Scalar T>
Result<void> SceneStore<T>::set_group(ObjectId id, std::optional<std::uint64_t> number) {
    return annotate(id, [&](ObjectRecord&) {
        groups_.resize(greater<std::size_t>(groups_.size(), id.index + 1));
        groups_[id.index] = number;
    });
}

template <Scalar T>
void SceneStore<T>::update_pose(std::uint32_t index) {
    update_object(index, [&] { hide_if_unplaced(index); });
}

template <Scalar T>
void SceneStore<T>::replace_pose(std::uint32_t index, OwnedShape posed) {
    poses_.resize(greater<std::size_t>(poses_.size(), index + 1));
    swap_pose(index, posed);
    update_object(index, [&] { swap_pose(index, posed); });
}

// Records

template <Scalar T>
void SceneStore<T>::swap_style(ObjectRecord& object, Owned<StoredStyle>& style) {
    if (object.has_style) {
        masked_count_ -= object.style->mask ? 1U : 0U;
        ordered_count_ -= object.style->order != 0 ? 1U : 0U;
    }
    std::swap(object.style, style);
    object.has_style = object.style.get() != nullptr;
    if (object.has_style) {
        masked_count_ += object.style->mask ? 1U : 0U;
        ordered_count_ += object.style->order != 0 ? 1U : 0U;
    }
}

template <Scalar T>
void SceneStore<T>::swap_faces(ShapeRecord& record, Owned<ShapeFaces>& faces) {
    std::swap(record.faces, faces);
    record.shape->faces = record.faces.get();
    for_each_user(record, [this](std::uint32_t index) { relink(index); });
}

template <Scalar T>
void SceneStore<T>::swap_pose(std::uint32_t index, OwnedShape& posed) {
    if (index < poses_.size()) {
        std::swap(poses_[index], posed);
    }
    relink(index);
}

template <Scalar T>
void SceneStore<T>::drop_pose(std::uint32_t index) {
    OwnedShape none;
    swap_pose(index, none);
}

template <Scalar T>
void SceneStore<T>::relink(std::uint32_t index) {
    const ShapeRecord& record = shapes_[objects_[index].shape_id.index];
    AnyShape* shape = posed_shape(index) != nullptr ? posed_shape(index) : record.shape.get();
    shape->faces = record.faces.get();
    objects_[index].shape = shape;
}

template <Scalar T>
void SceneStore<T>::link(std::uint32_t index, ShapeId shape) {
    ObjectRecord& object = objects_[index];
    ShapeRecord& record = shapes_[shape.index];
    object.shape = record.shape.get();
    object.shape_id = shape;
    object.previous_user = no_index;
    object.next_user = std::exchange(record.first_user, index);
    if (record.user_count++ > 0) {
        objects_[object.next_user].previous_user = index;
    }
}

template <Scalar T>
void SceneStore<T>::unlink(std::uint32_t index) {
    const ObjectRecord& object = objects_[index];
    ShapeRecord& record = shapes_[object.shape_id.index];
    (object.previous_user == no_index ? record.first_user : objects_[object.previous_user].next_user) =
        object.next_user;
    if (object.next_user != no_index) {
        objects_[object.next_user].previous_user = object.previous_user;
    }
    --record.user_count;
}

}  // namespace raypick::detail
