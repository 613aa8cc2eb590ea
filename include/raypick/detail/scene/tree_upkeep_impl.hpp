// The members of `SceneStore` that keep its trees in step with its objects.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include <raypick/detail/scene/scene_store.hpp>
#include <raypick/detail/scene/world_bounds.hpp>
#include <raypick/detail/tree/dynamic_tree_editor.hpp>

namespace raypick::detail {

/// Gives an object a box in a tree. With an empty box it is left out, and with none it is listed as
/// unbounded.
template <Scalar T>
void place_in(ObjectTree<T>& tree, std::uint32_t index, const std::optional<Aabb<Deferred<T, T>>>& box) {
    if (!tree.contains(index)) {
        std::erase(tree.unbounded, index);
    } else if (!box || box->empty()) {
        DynamicTreeEditor<T>(tree).remove(index);
    }
    if (!box) {
        tree.unbounded.push_back(index);
    } else if (!box->empty()) {
        DynamicTreeEditor<T>(tree).set(index, *box);
    }
}

template <Scalar T>
std::optional<Aabb<T>> SceneStore<T>::world_box(std::uint32_t index) const {
    return padded_world_box<T>(objects_[index]);
}

template <Scalar T>
void SceneStore<T>::update_pass(std::uint32_t index) {
    ObjectRecord& object = objects_[index];
    const DrawStyle* style = style_of(index);
    if (style == nullptr && object.pass == Pass::ordinary) {
        return;
    }
    Pass pass = Pass::ordinary;
    if (style != nullptr && is_overlay(*style)) {
        pass = Pass::overlay;
    } else if (style != nullptr &&
               (follows_camera(*style) || SpriteSize(*style, object.shape->kind).half > 0)) {
        pass = Pass::view_dependent;
    }
    if (pass != object.pass) {
        place_in(tree_of(index), index, Aabb<T>{});
        tree_of(index).reach.move(std::exchange(object.reach_class, std::uint8_t{0}), 0);
        object.pass = pass;
    }
    const std::uint8_t reach_class = PixelReach::class_of(pixel_reach_of(object));
    tree_of(index).reach.move(std::exchange(object.reach_class, reach_class), reach_class);
}

template <Scalar T>
void SceneStore<T>::update(std::uint32_t index) {
    update_pass(index);
    place_in(tree_of(index), index, world_box(index));
    update_centers(index);
}

template <Scalar T>
void SceneStore<T>::update_centers(std::uint32_t index) {
    if (objects_[index].shape->faces != nullptr || !center_tree_.empty()) {
        place_in(center_tree_, index, loose_center_box<T>(objects_[index]));
    }
}

template <Scalar T>
template <class IndexAt>
void SceneStore<T>::update_many(std::size_t count, IndexAt index_at) {
    // A refit of a whole tree takes time in proportion to the scene, so it pays only when more than a fixed
    // number of objects plus a share of the scene have moved. Both numbers are tuned.
    constexpr std::size_t min_moves_for_refit = 64;
    constexpr std::size_t objects_per_extra_move = 16;
    // No object may leave a tree that is waiting for its refit, so the passes are settled first.
    for (std::size_t i = 0; i < count; ++i) {
        update_pass(index_at(i));
    }
    std::vector<std::uint32_t> one_by_one;
    std::array<bool, all_passes.size()> needs_refit{};
    const bool refits_whole_tree = count > min_moves_for_refit + objects_.size() / objects_per_extra_move;
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t index = index_at(i);
        const auto box =
            refits_whole_tree && tree_of(index).contains(index) ? world_box(index) : std::nullopt;
        if (box && !box->empty()) {
            DynamicTreeEditor<T>(tree_of(index)).set_box_deferred(index, *box);
            update_centers(index);
            needs_refit[static_cast<std::size_t>(pass_of(index))] = true;
        } else {
            one_by_one.push_back(index);
        }
    }
    for (std::size_t pass = 0; pass < trees_.size(); ++pass) {
        if (needs_refit[pass]) {
            DynamicTreeEditor<T>(trees_[pass]).refit_all();
        }
    }
    for (const std::uint32_t index : one_by_one) {
        update(index);
    }
}

template <Scalar T>
void SceneStore<T>::update_shape(ShapeId id, const ShapeChange& change) {
    ShapeRecord& record = shapes_[id.index];
    const std::vector<Aabb<double>> before(record.shape->sub_boxes.begin(), record.shape->sub_boxes.end());
    const Aabb<double> centers_before = loose_center_bounds(*record.shape.get());
    ++record.version.revision;
    ++revision_.count;
    record.shape->refresh();
    if (record.faces.get() != nullptr) {
        record.faces->face_index.size() == element_count<T>(*record.shape.get())
            ? record.faces->follow(change)
            : replace_faces(record, {});
    }
    if (change.drops_poses) {
        for (const std::uint32_t index : record.objects) {
            drop_pose(index);
        }
    }
    if (change.drops_poses ||
        !std::equal(before.begin(), before.end(), record.shape->sub_boxes.begin(),
                    record.shape->sub_boxes.end()) ||
        centers_before != loose_center_bounds(*record.shape.get())) {
        update_users(record);
    }
}

template <Scalar T>
void SceneStore<T>::update_users(const ShapeRecord& record) {
    update_many(record.objects.size(), [&record](std::size_t i) { return record.objects[i]; });
}

}  // namespace raypick::detail
