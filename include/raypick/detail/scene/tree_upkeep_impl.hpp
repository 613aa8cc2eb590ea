// The members of `SceneStore` that keep its trees in step with its objects.
//
// Only entering a tree or a list can run out of memory. So an edit first changes its records, then makes its
// objects `enter` their new places, and only then makes them `leave` the old. If entering fails, the records
// are changed back. The objects still have their old places, so going through the same steps again cannot
// fail.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include <raypick/detail/scene/batch_move.hpp>
#include <raypick/detail/scene/scene_store.hpp>
#include <raypick/detail/scene/world_bounds.hpp>

namespace raypick::detail {

/// An object's place in a tree. With an empty box it has none, and with no box it is listed as unbounded.
template <Scalar T>
using Place = std::optional<Aabb<Deferred<T, T>>>;

template <Scalar T>
bool is_listed(const ObjectTree<T>& tree, std::uint32_t index) {
    return std::find(tree.unbounded.begin(), tree.unbounded.end(), index) != tree.unbounded.end();
}

template <Scalar T>
bool has_place(const ObjectTree<T>& tree, std::uint32_t index, const Place<T>& place) {
    return place ? place->empty() || tree.contains(index) : is_listed(tree, index);
}

/// Returns whether the object also has an old place, which it must leave.
template <Scalar T>
bool enter_place(ObjectTree<T>& tree, std::uint32_t index, const Place<T>& place) {
    const bool had_box = tree.contains(index);
    if (place && !place->empty()) {
        DynamicTreeEditor(tree).set(index, *place);
        return !had_box && is_listed(tree, index);
    }
    if (!has_place(tree, index, place)) {
        tree.unbounded.push_back(index);
    }
    return had_box || (place && is_listed(tree, index));
}

/// Takes an object out of all but `place`.
template <Scalar T>
void leave_other_places(ObjectTree<T>& tree, std::uint32_t index, const Place<T>& place) {
    if (place) {
        std::erase(tree.unbounded, index);
    }
    if (!place || place->empty()) {
        DynamicTreeEditor(tree).remove(index);
    }
}

inline Pass pass_for(const ObjectRecord& object) {
    if (!object.has_style) {
        return Pass::ordinary;
    }
    const DrawStyle& style = *object.style.get();
    if (is_overlay(style)) {
        return Pass::overlay;
    }
    return follows_camera(style) || SpriteSize(style, object.shape->kind).half > 0 ? Pass::view_dependent
                                                                                   : Pass::ordinary;
}

/// Whether an object's `pass` and `reach_class` are those that it should have.
inline bool keeps_pass(const ObjectRecord& object) {
    return object.pass == pass_for(object) &&
           object.reach_class == PixelReach::class_of(pixel_reach_of(object));
}

template <Scalar T>
std::optional<Aabb<T>> SceneStore<T>::world_box(std::uint32_t index) const {
    return padded_world_box<T>(objects_[index]);
}

template <Scalar T>
bool SceneStore<T>::may_have_centers(std::uint32_t index) const {
    return objects_[index].shape->faces != nullptr || !center_tree_.empty();
}

template <Scalar T>
void SceneStore<T>::update_parts(std::uint32_t index, const std::optional<Aabb<T>>& box) {
    if (box && !box->empty() && objects_[index].shape->sub_boxes.may_be_sparse) {
        std::array<Aabb<T>, SubBoxes::capacity> parts;
        parts_.set(index, sparse_parts(objects_[index], *box, parts));
    } else {
        parts_.remove(index);
    }
}

template <Scalar T>
bool SceneStore<T>::enter(std::uint32_t index) {
    const ObjectRecord& object = objects_[index];
    ObjectTree<T>& tree = trees_[static_cast<std::size_t>(pass_for(object))];
    tree.reach.reserve(PixelReach::class_of(pixel_reach_of(object)));
    const Place<T> box = world_box(index);
    update_parts(index, box);
    const bool must_leave = enter_place(tree, index, box) || !keeps_pass(object);
    return (may_have_centers(index) && enter_place(center_tree_, index, loose_center_box<T>(object))) ||
           must_leave;
}

template <Scalar T>
void SceneStore<T>::leave(std::uint32_t index) {
    ObjectRecord& object = objects_[index];
    tree_of(index).reach.move(object.reach_class, 0);
    object.pass = pass_for(object);
    object.reach_class = PixelReach::class_of(pixel_reach_of(object));
    tree_of(index).reach.move(0, object.reach_class);
    for (ObjectTree<T>& tree : trees_) {
        leave_other_places(tree, index, &tree == &tree_of(index) ? world_box(index) : Aabb<T>{});
    }
    leave_other_places(center_tree_, index, loose_center_box<T>(object));
}

template <Scalar T>
template <class ForEach>
bool SceneStore<T>::enter_all(std::size_t count, const ForEach& for_each) {
    // A refit of a whole tree takes time in proportion to the scene, so it pays only when more than a fixed
    // number of objects plus a share of the scene have moved. Both numbers are tuned.
    constexpr std::size_t min_moves_for_refit = 64;
    constexpr std::size_t objects_per_extra_move = 32;
    bool must_leave = false;
    const auto enter_one = [&](std::uint32_t index) { must_leave = enter(index) || must_leave; };
    // Those that move in a batch fill this from the front, and the others from the back.
    Deferred<std::vector<std::uint32_t>, T> indices;
    if (count <= min_moves_for_refit + objects_.size() / objects_per_extra_move ||
        !attempt([&] { indices.resize(count); })) {
        for_each(enter_one);
        return must_leave;
    }
    std::size_t batched = 0;
    std::size_t first_other = count;
    bool has_centers = false;
    std::array batches{BatchMove(trees_[0], count), BatchMove(trees_[1], count), BatchMove(trees_[2], count)};
    for_each([&](std::uint32_t index) {
        const auto box =
            tree_of(index).contains(index) && keeps_pass(objects_[index]) ? world_box(index) : std::nullopt;
        if (box && !box->empty() && batches[static_cast<std::size_t>(pass_of(index))].set(index, *box)) {
            update_parts(index, box);
            has_centers = has_centers || may_have_centers(index);
            indices[batched++] = index;
        } else {
            indices[--first_other] = index;
        }
    });
    for (BatchMove<T>& batch : batches) {
        batch.finish({indices.data(), batched});
    }
    for (std::size_t i = 0; has_centers && i < batched; ++i) {
        must_leave =
            enter_place(center_tree_, indices[i], loose_center_box<T>(objects_[indices[i]])) || must_leave;
    }
    std::for_each(indices.rbegin(), indices.rend() - static_cast<std::ptrdiff_t>(batched), enter_one);
    return must_leave;
}

template <Scalar T>
template <class ForEach, class Undo>
void SceneStore<T>::update(std::size_t count, const ForEach& for_each, Undo undo) {
    ++revision_.count;
    const auto leave_all = [&] { for_each([this](std::uint32_t index) { leave(index); }); };
    OnFailure failure([&] {
        undo();
        for_each([this](std::uint32_t index) { enter(index); });
        leave_all();
    });
    const bool must_leave = enter_all(count, for_each);
    failure.dismiss();
    if (must_leave) {
        leave_all();
    }
}

template <Scalar T>
template <class Undo>
void SceneStore<T>::update_object(std::uint32_t index, Undo undo) {
    update(
        1, [index](const auto& visit) { visit(index); }, undo);
}

template <Scalar T>
template <class Visit>
void SceneStore<T>::for_each_user(const ShapeRecord& record, const Visit& visit) {
    for (std::uint32_t index = record.first_user; index != no_index; index = objects_[index].next_user) {
        visit(index);
    }
}

template <Scalar T>
template <class Undo>
void SceneStore<T>::update_users(const ShapeRecord& record, Undo undo) {
    update(
        record.user_count, [&](const auto& visit) { this->for_each_user(record, visit); }, undo);
}

template <Scalar T>
void SceneStore<T>::hide_if_unplaced(std::uint32_t index) {
    ObjectRecord& object = objects_[index];
    const ObjectTree<T>& tree = trees_[static_cast<std::size_t>(pass_for(object))];
    object.visible = object.visible && has_place(tree, index, world_box(index)) &&
                     has_place(center_tree_, index, loose_center_box<T>(object)) &&
                     tree.reach.has_room_for(PixelReach::class_of(pixel_reach_of(object)));
}

template <Scalar T>
void SceneStore<T>::update_shape(ShapeId id, const ShapeChange& change) {
    ShapeRecord& record = shapes_[id.index];
    AnyShape& shape = *record.shape.get();
    const SubBoxes before = shape.sub_boxes;
    const Aabb<double> centers_before = loose_center_bounds(shape);
    ++record.version.revision;
    ++revision_.count;
    shape.refresh();
    if (change.drops_poses) {
        for_each_user(record, [this](std::uint32_t index) { drop_pose(index); });
    }
    // The shape cannot be changed back, so after a failure the scene is only made consistent with it.
    const auto follow_shape = [&] {
        if (change.drops_poses || before != shape.sub_boxes || centers_before != loose_center_bounds(shape)) {
            update_users(record, [&] {
                this->for_each_user(record, [this](std::uint32_t index) { hide_if_unplaced(index); });
            });
        }
    };
    const auto drop_faces = [&] {
        Owned<ShapeFaces> none;
        swap_faces(record, none);
    };
    OnFailure failure([&] {
        drop_faces();
        attempt(follow_shape);
    });
    if (record.faces.get() != nullptr) {
        record.faces->face_index.size() == element_count<T>(shape) ? record.faces->follow(change)
                                                                   : drop_faces();
    }
    failure.dismiss();
    follow_shape();
}

}  // namespace raypick::detail
