// Gives an object a pose. The object then has a shape of its own, which reads the shared skin through that
// pose.
#pragma once

#include <optional>

#include <raypick/detail/scene/posed_skin.hpp>
#include <raypick/scene/scene.hpp>

namespace raypick::detail {

template <Scalar Real>
class PosedShape final : public AnyShape {
public:
    PosedSkin<Real> pose;

    PosedShape(const Skin<Real>& skin, AllocatorView allocator)
        : AnyShape(type_tag<PosedShape>), pose(skin, allocator) {
        kind = ShapeKind::mesh;
        has_inside = true;
        precision = epsilon<Real>;
        set_tree(TreeView<Real>(skin.tree, &pose));
    }

    void refresh() override { bound_by(pose.root()); }

    // Only a shape with no tree is asked these.
    void trace(const Ray<double>& /*local*/, double /*seam*/, HitSink<Hit<double>>& /*sink*/) const override {
    }
    [[nodiscard]] std::optional<SurfacePoint> closest(const glm::dvec3& /*local*/) const override {
        return {};
    }
    [[nodiscard]] std::optional<HalfSpace> separating_plane(const glm::dvec3& /*local*/) const override {
        return {};
    }
    [[nodiscard]] CenterLines center_lines() const override { return axes_of(bounds); }
};

/// One call of `set_pose`. `T` is the scene's scalar, and `Real` is the skin's.
template <Scalar T, VectorPolicy Policy, Scalar Real>
class PoseChange {
public:
    PoseChange(const Skin<Real>& skin, const PoseView<T>& pose) : skin_(skin), pose_(pose) {}

    Result<void> apply(SceneStore<T>& scene, std::uint32_t index) {
        if (pose_.joints.empty() && pose_.morph_weights.empty()) {
            scene.replace_pose(index, {});
            return {};
        }
        if (Result<void> checked = check_morph_weights(); !checked || !(checked = check_joints())) {
            return checked;
        }
        if (AnyShape* posed = scene.posed_shape(index)) {
            write_to(*posed);
            scene.update_pose(index);
        } else {
            OwnedShape made(new (scene.allocator()) PosedShape<Real>(skin_, scene.allocator()));
            write_to(*made.get());
            scene.replace_pose(index, std::move(made));
        }
        return {};
    }

private:
    void write_to(AnyShape& posed) const {
        PosedSkin<Real>& pose = static_cast<PosedShape<Real>&>(posed).pose;
        for (std::size_t target = 0; target < skin_.morph_sizes.size(); ++target) {
            pose.set_morph_weight(target, static_cast<Real>(morph_weight(target)));
        }
        for (std::size_t joint = 0; joint < skin_.joint_count; ++joint) {
            const Affine matrix = pose_.joints.empty() ? Affine{} : as_affine(matrix_of(joint));
            pose.set_joint(joint, matrix, reach_of(matrix, morphed_size_));
        }
        pose.finish(morphed_size_);
        posed.refresh();
    }

    /// No number of a pose, and no coordinate that it gives, is above this. That keeps every sum finite.
    static constexpr double max_reach = unbounded<Real> / 1024;

    /// Bounds the coordinates that a matrix gives to points whose own are within `size`.
    static double reach_of(const Affine& matrix, double size) {
        const glm::dmat3& m = matrix.linear;
        return largest_magnitude((glm::abs(m[0]) + glm::abs(m[1]) + glm::abs(m[2])) * size +
                                 glm::abs(matrix.translation));
    }
    static bool is_too_large(double reach) { return !is_finite(reach) || reach > max_reach; }

    [[nodiscard]] T morph_weight(std::size_t target) const {
        return pose_.morph_weights.empty() ? 0 : pose_.morph_weights[target];
    }
    [[nodiscard]] glm::dmat4 matrix_of(std::size_t joint) const {
        return for_column_vectors<Policy>(pose_.joints[joint]);
    }

    Result<void> check_morph_weights() {
        const std::size_t count = skin_.morph_sizes.size();
        if (!pose_.morph_weights.empty() && pose_.morph_weights.size() < count) {
            return make_error(ErrorCode::out_of_range,
                              {"the pose has ", pose_.morph_weights.size(),
                               " morph weights, but the mesh has ", count, " targets"});
        }
        const Aabb<Real> rest = skin_.tree.bounds();
        morphed_size_ = rest.empty() ? 0 : greater(largest_magnitude(rest.lo), largest_magnitude(rest.hi));
        for (std::size_t target = 0; target < count; ++target) {
            const double weight = std::abs(morph_weight(target));
            if (!is_finite(weight)) {
                return make_error(ErrorCode::not_finite, {"morph weight ", target, " is not finite"});
            }
            morphed_size_ += weight * skin_.morph_sizes[target];
            if (is_too_large(weight)) {
                return make_error(ErrorCode::too_large, {"morph weight ", target, " is too large"});
            }
        }
        if (is_too_large(morphed_size_)) {
            return make_error(ErrorCode::too_large,
                              {"the morphed mesh is too large: its coordinates overflow"});
        }
        return {};
    }

    [[nodiscard]] Result<void> check_joints() const {
        if (pose_.joints.empty()) {
            return {};
        }
        if (pose_.joints.size() < skin_.joint_count) {
            return make_error(ErrorCode::out_of_range,
                              {"the mesh uses joint ", skin_.joint_count - 1, ", out of range for a pose of ",
                               pose_.joints.size(), " joints"});
        }
        for (std::size_t joint = 0; joint < skin_.joint_count; ++joint) {
            const Result<Affine> matrix = to_affine(matrix_of(joint), "its matrix");
            if (!matrix) {
                return make_error(matrix.error().code, {"joint ", joint, ": ", matrix.error().message});
            }
            if (is_too_large(reach_of(*matrix, greater(morphed_size_, 1.0)))) {
                return make_error(ErrorCode::too_large,
                                  {"joint ", joint, " moves the mesh so far that it overflows"});
            }
        }
        return {};
    }

    const Skin<Real>& skin_;
    const PoseView<T>& pose_;
    double morphed_size_ = 0;  ///< A bound on every coordinate before the joints are applied.
};

template <Scalar T, VectorPolicy Policy>
Result<void> PoseEdits<T, Policy>::set_pose(SceneStore<T>& scene, ObjectId id, const PoseView<T>& pose) {
    if (auto editable = scene.check_editable(id); !editable) {
        return editable;
    }
    const AnyShape& shape = *scene.shape_at(scene.shape_id_of(id.index).index);
    const auto apply = [&]<Scalar Real>(const ConcreteShape<SkinnedMesh<Real>>& skinned) {
        return PoseChange<T, Policy, Real>(detail_skin(skinned.shape), pose).apply(scene, id.index);
    };
    if (is_same_type(shape.type, type_tag<SkinnedMesh<float>>)) {
        return apply(static_cast<const ConcreteShape<SkinnedMesh<float>>&>(shape));
    }
    if constexpr (std::same_as<T, double>) {
        if (is_same_type(shape.type, type_tag<SkinnedMesh<double>>)) {
            return apply(static_cast<const ConcreteShape<SkinnedMesh<double>>&>(shape));
        }
    }
    return make_error(ErrorCode::invalid_argument, {"the object's shape is not a SkinnedMesh"});
}

}  // namespace raypick::detail
