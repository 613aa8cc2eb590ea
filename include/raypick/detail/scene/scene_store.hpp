// What a Scene holds: the tables of shapes and objects, and the trees that are kept in step with them. The
// edits are defined in scene_store_impl.hpp, shape_edits_impl.hpp and tree_upkeep_impl.hpp.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <raypick/core/fwd.hpp>
#include <raypick/detail/scene/callback_count.hpp>
#include <raypick/detail/scene/id_table.hpp>
#include <raypick/detail/scene/object_parts.hpp>
#include <raypick/detail/scene/records.hpp>

namespace raypick::detail {

/// This is `max_objects`.
inline constexpr std::size_t max_scene_objects = std::size_t{1} << 28;

/// The data of a `Scene`, independent of its vector policy. An `index` parameter is the index of an
/// `ObjectId` or a `ShapeId`, and must be below `object_index_count()` or `shape_index_count()`.
template <Scalar T>
class SceneStore {
public:
    SceneStore() = default;
    /// Tests lower `object_limit`, since a full scene would take 100 GB.
    explicit SceneStore(AllocatorView allocator, std::size_t object_limit = max_scene_objects)
        : allocator_(allocator), object_limit_(object_limit) {}

    [[nodiscard]] AllocatorView allocator() const { return allocator_; }

    // These edits have the same contracts as those of `Scene`. A `glm::dmat4` is for column vectors.
    ShapeId add_shape(OwnedShape shape);
    Result<void> replace_shape(ShapeId id, OwnedShape shape);
    Result<void> set_faces(ShapeId id, std::vector<std::uint32_t> face_of_element);
    Result<void> remove_shape(ShapeId id);
    Result<ObjectId> add_object(ShapeId shape, const glm::dmat4& transform, const ObjectOptions& options);
    Result<void> remove_object(ObjectId id);
    Result<void> set_transform(ObjectId id, const glm::dmat4& transform);
    template <VectorPolicy Policy>
    Result<void> set_transforms(std::span<const ObjectId> ids, std::span<const Mat4<T>> transforms);
    Result<void> set_shape(ObjectId id, ShapeId shape);
    Result<void> set_visible(ObjectId id, bool visible);
    Result<void> set_layers(ObjectId id, LayerMask layers);
    Result<void> set_user_data(ObjectId id, std::uint64_t user_data);
    Result<void> set_style(ObjectId id, const DrawStyle& style);
    Result<void> set_group(ObjectId id, std::optional<std::uint64_t> number);
    Result<void> shrink_to_fit();

    /// Fails while a query is running that may have called the caller back. The second also fails for a stale
    /// ID.
    [[nodiscard]] Result<void> check_editable() const;
    [[nodiscard]] Result<void> check_editable(ObjectId id) const;
    /// A query holds this while it runs.
    [[nodiscard]] CallbackScope scope_of_query(const SceneFilter<T>& filter) const {
        return CallbackScope(filter.accept || has_masks() || shapes_call_back_ ? &callbacks_ : nullptr);
    }

    /// Finds a shape, if it has this type.
    [[nodiscard]] Result<AnyShape*> find_shape(ShapeId id, const TypeTag& type) const;
    /// Brings a shape's objects and its faces up to date, after the shape has changed.
    void update_shape(ShapeId id, const ShapeChange& change);
    /// Returns the shape that an object has to itself while it is posed, which is otherwise null. Call
    /// `update_pose` after changing it.
    [[nodiscard]] AnyShape* posed_shape(std::uint32_t index) const {
        return index < poses_.size() ? poses_[index].get() : nullptr;
    }
    void update_pose(std::uint32_t index);
    /// Gives an object a posed shape, or with null puts it at rest.
    void replace_pose(std::uint32_t index, OwnedShape posed);

    /// A count that grows with every change to what the scene shows.
    [[nodiscard]] std::uint64_t revision() const { return revision_.count; }
    [[nodiscard]] SceneStamp stamp() const { return stamp_; }

    /// Whether any object has a mask.
    [[nodiscard]] bool has_masks() const { return masked_count_ > 0; }
    /// Whether any object has an order other than zero.
    [[nodiscard]] bool has_orders() const { return ordered_count_ > 0; }

    // Shapes
    [[nodiscard]] bool contains(ShapeId id) const { return shapes_.contains(id); }
    [[nodiscard]] std::size_t shape_count() const { return shapes_.size(); }
    [[nodiscard]] std::size_t shape_index_count() const { return shapes_.index_count(); }
    /// Returns null for the index of a shape that has been removed.
    [[nodiscard]] const AnyShape* shape_at(std::uint32_t index) const { return shapes_[index].shape.get(); }
    [[nodiscard]] ShapeVersion shape_version(std::uint32_t index) const { return shapes_[index].version; }

    // Objects. A removed object is on no layer, and has no shape to ask for.
    [[nodiscard]] bool contains(ObjectId id) const { return objects_.contains(id); }
    [[nodiscard]] std::size_t object_count() const { return objects_.size(); }
    [[nodiscard]] std::size_t object_index_count() const { return objects_.index_count(); }
    [[nodiscard]] ObjectId id_of(std::uint32_t index) const { return objects_.id_at(index); }
    [[nodiscard]] ShapeId shape_id_of(std::uint32_t index) const { return objects_[index].shape_id; }
    [[nodiscard]] const AnyShape& shape_of(std::uint32_t index) const { return *objects_[index].shape; }
    [[nodiscard]] const Placement& placement_of(std::uint32_t index) const {
        return objects_[index].placement;
    }
    [[nodiscard]] LayerMask layers_of(std::uint32_t index) const { return objects_[index].layers; }
    [[nodiscard]] std::uint64_t user_data_of(std::uint32_t index) const { return objects_[index].user_data; }
    [[nodiscard]] bool is_visible(std::uint32_t index) const { return objects_[index].visible; }
    [[nodiscard]] SceneStamp added_at(std::uint32_t index) const { return objects_[index].added_at; }
    [[nodiscard]] Pass pass_of(std::uint32_t index) const { return objects_[index].pass; }
    [[nodiscard]] GroupId group_of(std::uint32_t index) const {
        return index < groups_.size() && groups_[index] ? GroupId{groups_[index]} : GroupId{{}, id_of(index)};
    }
    /// No object from this index on has a group's number.
    [[nodiscard]] std::size_t grouped_index_count() const { return groups_.size(); }
    /// Returns null for the default style.
    [[nodiscard]] const DrawStyle* style_of(std::uint32_t index) const {
        return objects_[index].has_style ? objects_[index].style.get() : nullptr;
    }
    /// Whether an object is too large for a box, as a plane is.
    [[nodiscard]] bool is_unbounded(std::uint32_t index) const {
        return !tree(pass_of(index)).contains(index) && !world_box(index);
    }

    /// Returns a world-space hit with the object and the face that it is on.
    template <Scalar From>
    [[nodiscard]] SceneHit<T> hit_on(std::uint32_t index, const Hit<From>& world) const {
        return {convert_hit<T>(world), id_of(index), user_data_of(index), false,
                shape_of(index).face_of(world.primitive)};
    }

    /// Starts loading the two cache lines of an object that a ray reads.
    RAYPICK_INLINE void prefetch_for_ray(std::uint32_t index) const {
        prefetch_lines<2>(&objects_[index].placement.model.translation);
    }
    /// Starts loading all that is stored for an object.
    RAYPICK_INLINE void prefetch_object(std::uint32_t index) const {
        prefetch_lines<sizeof(ObjectRecord) / cache_line>(&objects_[index]);
    }

    [[nodiscard]] const ObjectParts<T>& parts() const { return parts_; }
    [[nodiscard]] const ObjectTree<T>& tree(Pass pass) const {
        return trees_[static_cast<std::size_t>(pass)];
    }
    /// The boxes round the `LoosePoints` of objects. An arc's centre may be far outside its object's own box,
    /// and rays should not pay for that.
    [[nodiscard]] const ObjectTree<T>& center_tree() const { return center_tree_; }

private:
    ObjectTree<T>& tree_of(std::uint32_t index) { return trees_[static_cast<std::size_t>(pass_of(index))]; }
    /// Returns an object's `padded_world_box`.
    [[nodiscard]] std::optional<Aabb<T>> world_box(std::uint32_t index) const;
    [[nodiscard]] bool may_have_centers(std::uint32_t index) const;
    /// Puts an object in the places that its record calls for. Returns whether it must then `leave` others.
    bool enter(std::uint32_t index);
    /// Brings an object's parts into step with `box`, which is its `world_box`. It cannot fail.
    void update_parts(std::uint32_t index, const std::optional<Aabb<T>>& box);
    /// Takes an object out of the places that its record does not call for. It cannot fail.
    void leave(std::uint32_t index);
    /// Does `enter` for each object, with one refit when that is quicker.
    template <class ForEach>
    bool enter_all(std::size_t count, const ForEach& for_each);
    /// Brings the trees up to date with the `count` objects for which `for_each(visit)` calls `visit(index)`.
    /// If that throws, `undo()` must leave their records calling only for places that they already have.
    template <class ForEach, class Undo>
    void update(std::size_t count, const ForEach& for_each, Undo undo);
    template <class Undo>
    void update_object(std::uint32_t index, Undo undo);
    template <class Undo>
    void update_users(const ShapeRecord& record, Undo undo);
    /// The `undo` for a change that cannot be taken back: it hides an object that has not been given its
    /// places.
    void hide_if_unplaced(std::uint32_t index);

    /// Calls `swap(record)` and updates the object, unless the ID is stale. Calling `swap` again must undo
    /// it.
    template <class Swap>
    Result<void> change(ObjectId id, Swap swap);
    /// Calls `apply(record)`, which leaves the trees alone, unless the ID is stale.
    template <class Change>
    Result<void> annotate(ObjectId id, Change apply);

    /// These change records, leave the trees as they are, and cannot fail. A style or a pose is null for
    /// none.
    void swap_style(ObjectRecord& object, Owned<StoredStyle>& style);
    void swap_faces(ShapeRecord& record, Owned<ShapeFaces>& faces);
    void swap_pose(std::uint32_t index, OwnedShape& posed);
    void drop_pose(std::uint32_t index);
    /// Points an object at its posed shape if it has one, and otherwise at the shared one.
    void relink(std::uint32_t index);
    /// Fails if the ID is stale, or a callback is reading the shape.
    [[nodiscard]] Result<void> check_destroyable(ShapeId id) const;
    /// Adds an object to the users of a shape, or removes it from them.
    void link(std::uint32_t index, ShapeId shape);
    void unlink(std::uint32_t index);
    template <class Visit>
    void for_each_user(const ShapeRecord& record, const Visit& visit);
    /// Removes an object. It cannot fail.
    void erase(ObjectId id);

    AllocatorView allocator_;
    std::size_t object_limit_ = max_scene_objects;
    IdTable<ShapeId, ShapeRecord> shapes_{allocator_};
    IdTable<ObjectId, ObjectRecord> objects_{allocator_};
    std::array<ObjectTree<T>, all_passes.size()> trees_{ObjectTree<T>(allocator_), ObjectTree<T>(allocator_),
                                                        ObjectTree<T>(allocator_)};
    ObjectTree<T> center_tree_{allocator_};
    ObjectParts<T> parts_{allocator_};
    /// The number of each object's group. It grows only when one is set, so a scene with none pays nothing.
    Deferred<Array<std::optional<std::uint64_t>>, T> groups_{allocator_};
    /// The posed shape of each object. It grows in the same way.
    Deferred<Array<OwnedShape>, T> poses_{allocator_};
    std::size_t masked_count_ = 0;
    std::size_t ordered_count_ = 0;
    bool shapes_call_back_ = false;  ///< Whether any shape that it has ever had runs the user's code.
    SceneStamp stamp_;
    Revision revision_;
    CallbackCount callbacks_;
};

}  // namespace raypick::detail
