// A mesh that joints and morph targets deform. Many objects share it, and each has a pose of its own.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include <raypick/bvh/bvh.hpp>
#include <raypick/detail/scene/entry_points.hpp>

namespace raypick {

/// The most joints that one skin may use.
inline constexpr std::size_t max_joints = std::size_t{1} << 16;

/// Four joints for each vertex, and how much each moves it, as in glTF's `JOINTS_0` and `WEIGHTS_0`. A joint
/// whose weight is zero is ignored.
template <Scalar T>
struct InfluenceView {
    VertexView<glm::uvec4> joints;
    VertexView<glm::vec<4, T>> weights;
};

template <Scalar T>
struct SkinOptions {
    /// One view for each set of four joints. A vertex's weights are scaled so that their sum is one, and a
    /// vertex with no weight is moved by no joint.
    std::vector<InfluenceView<T>> influences = {};
    /// For each morph target, what it adds to each vertex's position at a weight of one.
    std::vector<VertexView<Vec3<T>>> morph_targets = {};
    AllocatorView allocator = {};
};

/// What a vertex shader is given for one object. Morph targets are applied first, then the joints, and then
/// the object's transform. Either array may be longer than the mesh needs, or empty to leave that part at
/// rest.
template <Scalar T>
struct PoseView {
    /// For each joint, the affine matrix from the mesh at rest to the posed mesh: the joint's transform with
    /// its inverse bind matrix. It follows the scene's vector policy.
    std::span<const Mat4<T>> joints = {};
    std::span<const T> morph_weights = {};
};

/// A shape whose objects take a pose from `Scene::set_pose`, and are at rest until then. A query skins only
/// the vertices that it reaches, by linear blending. It keeps its own copy of all that it is built from.
template <Scalar T>
class SkinnedMesh {
public:
    /// Fails wherever `Bvh::build` does. It also fails, naming the vertex, if a view is too short, a joint is
    /// not below `max_joints`, a weight is negative, or a weight or a morph target is not finite.
    [[nodiscard]] static Result<SkinnedMesh> build(const MeshView<T>& mesh, const SkinOptions<T>& options) {
        auto skin = detail::SkinEdits<T>::build(mesh, options);
        if (!skin) {
            return skin.error();
        }
        return SkinnedMesh(*std::move(skin));
    }

    [[nodiscard]] std::size_t triangle_count() const { return skin_.tree.size(); }
    /// Returns one more than the highest joint that moves a vertex.
    [[nodiscard]] std::size_t joint_count() const { return skin_.joint_count; }
    [[nodiscard]] std::size_t morph_target_count() const { return skin_.morph_sizes.size(); }

    /// Returns the bytes that the mesh holds, on the heap and in the object itself.
    [[nodiscard]] std::size_t memory_bytes() const { return sizeof(SkinnedMesh) + skin_.heap_bytes(); }

private:
    explicit SkinnedMesh(detail::Skin<T> skin) : skin_(std::move(skin)) {}

    // These friends are for the rest of the library, which finds them by argument-dependent lookup.
    friend const detail::MeshTree<T>& detail_tree(const SkinnedMesh& mesh) { return mesh.skin_.tree; }
    friend const detail::Skin<T>& detail_skin(const SkinnedMesh& mesh) { return mesh.skin_; }

    detail::Skin<T> skin_;
};

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/scene/skin_build_impl.hpp>
#endif
