// Shapes, and the objects that place them in the world. Every change takes effect at once.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <raypick/bvh/bvh.hpp>
#include <raypick/core/transform.hpp>
#include <raypick/detail/scene/concrete_shape.hpp>
#include <raypick/detail/scene/entry_points.hpp>
#include <raypick/scene/draw_style.hpp>
#include <raypick/scene/elements.hpp>
#include <raypick/scene/filter.hpp>
#include <raypick/scene/ids.hpp>
#include <raypick/scene/scene_hit.hpp>
#include <raypick/scene/shape.hpp>
#include <raypick/scene/skinned_mesh.hpp>

namespace raypick {

/// The most objects that one scene may hold.
inline constexpr std::size_t max_objects = detail::max_scene_objects;

struct ObjectOptions {
    LayerMask layers = 1;         ///< The layers that the object is on, for `SceneFilter`.
    std::uint64_t user_data = 0;  ///< Any number of yours. Every hit on the object carries it.
    bool visible = true;          ///< A hidden object is neither picked nor in the way.
    DrawStyle style = {};
};

/// A copy of what a scene knows about an object.
template <Scalar T>
struct ObjectInfo : ObjectOptions {
    ShapeId shape;
    Mat4<T> transform;  ///< The matrix from the shape's space to world space.
    GroupId group = {};
};

/// A target for rays, picks, snaps and regions. A scene owns its shapes and hands out no references, so
/// nothing can dangle or go stale. It can be moved, but not copied. A call with a stale ID fails with
/// `ErrorCode::stale_id`. A call that would move, add or remove something from within a query's callback
/// fails with `ErrorCode::in_use`.
template <Scalar T, VectorPolicy Policy = ColumnVectors>
class Scene {
public:
    Scene() = default;
    /// Makes a scene that takes its own memory from `allocator`. A shape keeps the memory that it was built
    /// with.
    explicit Scene(AllocatorView allocator) : store_(allocator) {}
    Scene(Scene&&) noexcept = default;
    Scene& operator=(Scene&& other) noexcept {
        if (this != &other) {
            store_ = std::move(other.store_);
        }
        return *this;
    }
    ~Scene() = default;

    // Shapes

    /// Takes a `Bvh`, a `SkinnedMesh`, a `Polyline`, a `PointCloud`, an analytic primitive, a field, or a
    /// `Shape` of your own. A `Scene<double>` takes `float` shapes too. Nothing can be hit until an object
    /// places the shape.
    template <detail::SceneShape S>
    ShapeId add_shape(S shape) {
        return store_.add_shape(detail::make_any_shape<T>(std::move(shape), store_.allocator()));
    }

    /// Gives every object of a shape new geometry, of any kind. The old geometry's faces and poses go with
    /// it.
    template <detail::SceneShape S>
    Result<void> replace_shape(ShapeId id, S shape) {
        return store_.replace_shape(id, detail::make_any_shape<T>(std::move(shape), store_.allocator()));
    }

    /// Calls `edit(S&)`, then brings the shape's objects up to date. Fails if the shape is not an `S`.
    /// `edit` must not use the scene. The shape keeps its faces if it has as many elements as before.
    template <detail::SceneShape S, std::invocable<S&> Edit>
    Result<void> edit_shape(ShapeId id, Edit edit) {
        return detail::edit_concrete_shape<S>(store_, id, edit);
    }

    /// Calls `read(const S&)`. Fails if the shape is not an `S`.
    template <detail::SceneShape S, std::invocable<const S&> Read>
    Result<void> read_shape(ShapeId id, Read read) const {
        return detail::read_concrete_shape<S>(store_, id, read);
    }

    /// Calls `Bvh::refit` on a shape that is a `Bvh<Real>`, and brings the shape's objects up to date. Its
    /// faces keep their edges and corners, and their midpoints and centres move with them.
    template <Scalar Real = float>
    Result<Refit> refit(ShapeId id, const MeshView<Real>& mesh) {
        return detail::edit_bvh<Real>(store_, id, {true}, [&](Bvh<Real>& bvh) { return bvh.refit(mesh); });
    }
    template <Scalar Real = float>
    Result<Refit> refit(ShapeId id, const MeshView<Real>& mesh, std::span<const std::uint32_t> triangles) {
        return detail::edit_bvh<Real>(store_, id, {true, triangles},
                                      [&](Bvh<Real>& bvh) { return bvh.refit(mesh, triangles); });
    }

    /// Calls `Bvh::update` on a shape that is a `Bvh<Real>`, and brings the shape's objects up to date. Its
    /// faces are treated as by `edit_shape`.
    template <Scalar Real = float>
    Result<Refit> update(ShapeId id, const MeshView<Real>& mesh, std::span<const std::uint32_t> triangles) {
        return detail::edit_bvh<Real>(store_, id, {},
                                      [&](Bvh<Real>& bvh) { return bvh.update(mesh, triangles); });
    }

    /// Says which face each triangle of a mesh is in, by any numbers of yours. Hits then carry the face, and
    /// the shape's edges and vertices are the boundaries and the corners of its faces. It also puts the
    /// segments of a polyline into curves, and the points of a cloud into sets. Fails unless there is one
    /// number for each element.
    template <detail::RangeOfFaces Faces = std::initializer_list<std::uint32_t>>
    Result<void> set_faces(ShapeId id, Faces&& face_of_element) {
        std::vector<std::uint32_t> faces;
        if constexpr (std::ranges::sized_range<Faces>) {
            faces.reserve(std::ranges::size(face_of_element));
        }
        for (auto&& face : face_of_element) {
            faces.push_back(face);
        }
        return store_.set_faces(id, std::move(faces));
    }

    /// Removes a shape. Fails while an object uses it.
    Result<void> remove_shape(ShapeId id) { return store_.remove_shape(id); }

    [[nodiscard]] bool contains(ShapeId id) const { return store_.contains(id); }
    [[nodiscard]] std::size_t shape_count() const { return store_.shape_count(); }

    // Objects

    /// Places a shape in the world. `transform` is any finite affine matrix from the shape's space to the
    /// world. Fails if the style is one that `set_style` refuses.
    Result<ObjectId> add_object(ShapeId shape, const Mat4<T>& transform = Mat4<T>(1),
                                const ObjectOptions& options = {}) {
        return store_.add_object(shape, detail::for_column_vectors<Policy>(transform), options);
    }

    Result<void> remove_object(ObjectId id) { return store_.remove_object(id); }

    /// Moves an object. `transform` is as for `add_object`.
    Result<void> set_transform(ObjectId id, const Mat4<T>& transform) {
        return store_.set_transform(id, detail::for_column_vectors<Policy>(transform));
    }

    /// Moves many objects at once, which is quicker than one by one. If any pair is bad, nothing changes.
    Result<void> set_transforms(std::span<const ObjectId> ids, std::span<const Mat4<T>> transforms) {
        return store_.template set_transforms<Policy>(ids, transforms);
    }

    // A matrix of doubles does not compile in a `float` scene, since GLM would drop its digits silently.
    template <detail::NarrowedTo<T> Matrix>
    detail::UseDoubleOrConvertTheMatrixYourself add_object(ShapeId, const Matrix&,
                                                           const ObjectOptions& = {}) = delete;
    template <detail::NarrowedTo<T> Matrix>
    detail::UseDoubleOrConvertTheMatrixYourself set_transform(ObjectId, const Matrix&) = delete;

    /// Poses an object of a `SkinnedMesh`, in a time that follows its joints and morph targets. The pose is
    /// copied, and an empty one puts the object at rest. Fails if an array is too short but not empty, if a
    /// joint is not a finite affine matrix, or if a weight is not finite.
    Result<void> set_pose(ObjectId id, const PoseView<T>& pose) {
        return detail::PoseEdits<T, Policy>::set_pose(store_, id, pose);
    }

    /// Gives an object another shape, at rest.
    Result<void> set_shape(ObjectId id, ShapeId shape) { return store_.set_shape(id, shape); }
    Result<void> set_visible(ObjectId id, bool visible) { return store_.set_visible(id, visible); }
    Result<void> set_layers(ObjectId id, LayerMask layers) { return store_.set_layers(id, layers); }
    Result<void> set_user_data(ObjectId id, std::uint64_t user_data) {
        return store_.set_user_data(id, user_data);
    }
    /// Says how an object is drawn. Fails if a size is negative, not finite or above `max_style_pixels`.
    Result<void> set_style(ObjectId id, const DrawStyle& style) { return store_.set_style(id, style); }
    /// Puts an object in the group with this number, which is any of yours, or with `std::nullopt` in none.
    Result<void> set_group(ObjectId id, std::optional<std::uint64_t> number) {
        return store_.set_group(id, number);
    }

    [[nodiscard]] bool contains(ObjectId id) const { return store_.contains(id); }
    [[nodiscard]] std::size_t object_count() const { return store_.object_count(); }

    /// Returns an object's options, shape, transform and group, or nothing for a stale ID.
    [[nodiscard]] std::optional<ObjectInfo<T>> info(ObjectId id) const {
        if (!contains(id)) {
            return std::nullopt;
        }
        // A transpose undoes itself, so the same call converts a matrix back to the caller's policy.
        const Mat4<T> transform(
            detail::for_column_vectors<Policy>(store_.placement_of(id.index).model.matrix()));
        const DrawStyle* style = store_.style_of(id.index);
        return ObjectInfo<T>{{store_.layers_of(id.index), store_.user_data_of(id.index),
                              store_.is_visible(id.index), style != nullptr ? *style : DrawStyle{}},
                             store_.shape_id_of(id.index),
                             transform,
                             store_.group_of(id.index)};
    }

    /// Returns the object that currently has this `ObjectId::index`, if there is one.
    [[nodiscard]] std::optional<ObjectId> object_at(std::uint32_t index) const {
        return index < store_.object_index_count() && contains(store_.id_of(index))
                   ? std::optional(store_.id_of(index))
                   : std::nullopt;
    }

    /// Returns the present moment. Keep it with an ID image, and pass it to `object_of` when that is read.
    [[nodiscard]] SceneStamp stamp() const { return store_.stamp(); }

    /// Gives back the memory that removed objects and shapes have left, in about the time of building the
    /// scene's tree. IDs do not change, so what is kept follows the highest `index` that is still in use.
    Result<void> shrink_to_fit() { return store_.shrink_to_fit(); }

private:
    /// Gives the rest of the library access, by argument-dependent lookup.
    friend const detail::SceneStore<T>& detail_store(const Scene& scene) { return scene.store_; }

    detail::SceneStore<T> store_;
};

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/scene/pose_impl.hpp>
#include <raypick/detail/scene/scene_search_impl.hpp>
#include <raypick/detail/scene/scene_store_impl.hpp>
#endif
