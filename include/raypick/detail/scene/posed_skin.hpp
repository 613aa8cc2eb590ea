// Poses the nodes and leaves of a `Skin` as a query reaches them. It stores none of them but the root, so any
// number of threads may query one pose.
//
// A blended vertex lies in the convex hull of the places where each of its joints alone would put it. So the
// joints' boxes, each moved by its joint, bound a subtree in any pose, as in Kavan and Žára, "Fast Collision
// Detection for Skeletally Deformable Models" (2005).
#pragma once

#include <array>

#include <raypick/detail/math/affine.hpp>
#include <raypick/detail/mesh_tree/mesh_search.hpp>
#include <raypick/detail/mesh_tree/tree_view.hpp>
#include <raypick/detail/scene/skin.hpp>

namespace raypick::detail {

template <Scalar T>
class PosedSkin final : public Deformer<T> {
public:
    /// It borrows the skin. Set every morph weight, then every joint, and then call `finish`.
    PosedSkin(const Skin<T>& skin, AllocatorView allocator)
        : skin_(skin),
          joints_(skin.joint_count + 1, allocator),
          morph_weights_(skin.morph_sizes.size(), allocator) {}

    /// `joint` is the caller's. `reach` bounds every coordinate that it can give a vertex.
    void set_joint(std::size_t joint, const Affine& matrix, double reach) { store(joint + 1, matrix, reach); }
    void set_morph_weight(std::size_t target, T weight) { morph_weights_[target] = weight; }

    /// `morphed_size` bounds every coordinate before the joints are applied.
    void finish(double morphed_size) {
        store(0, {}, morphed_size);
        if (!skin_.tree.nodes.empty()) {
            pose_node(0, root_);
        }
    }

    [[nodiscard]] const Node<T>& root() const { return root_; }

    const Node<T>& node(std::uint32_t index, Node<T>& scratch) const override {
        return index == 0 ? root_ : pose_node(index, scratch);
    }

    /// Each step is rounded on its own, and a joint or a target that does not move a vertex adds exactly
    /// zero. So a vertex gets the same bits in every leaf that holds it, and no crack can open between
    /// leaves.
    RAYPICK_NOINLINE const LeafVertices<T>& vertices(std::uint32_t leaf,
                                                     LeafVertices<T>& scratch) const override {
        const SkinRanges& ranges = skin_.leaf_ranges[leaf];
        const auto add_product = [](const Q& sum, const Q& a, const Q& b) {
            return rounded(sum + rounded(a * b));
        };
        for (std::size_t lane = 0; lane < leaf_capacity; lane += Q::width) {
            std::array<Q, 3> morphed{};
            for (std::size_t axis = 0; axis < 3; ++axis) {
                morphed[axis] = Q::load(&skin_.tree.leaves[leaf].coordinates[axis][lane]);
            }
            for (std::size_t i = ranges.first_morph; i < ranges.end_morph; ++i) {
                const T weight = morph_weights_[skin_.morph_boxes[i].index];
                for (std::size_t axis = 0; axis < 3 && weight != 0; ++axis) {
                    morphed[axis] = add_product(morphed[axis], Q::splat(weight),
                                                Q::load(&skin_.displacements[i].coordinates[axis][lane]));
                }
            }
            std::array<Q, 3> blended{Q::splat(0), Q::splat(0), Q::splat(0)};
            for (std::size_t i = ranges.first_joint; i < ranges.end_joint; ++i) {
                const auto& columns = joints_[skin_.joint_boxes[i].index].columns;
                RAYPICK_UNROLL
                for (std::size_t axis = 0; axis < 3; ++axis) {
                    Q moved = Q::splat(columns[3][axis]);
                    RAYPICK_UNROLL
                    for (std::size_t column = 0; column < 3; ++column) {
                        moved = add_product(moved, Q::splat(columns[column][axis]), morphed[column]);
                    }
                    blended[axis] = add_product(blended[axis], Q::load(&skin_.weights[i][lane]), moved);
                }
            }
            for (std::size_t axis = 0; axis < 3; ++axis) {
                blended[axis].store(&scratch.coordinates[axis][lane]);
            }
        }
        return scratch;
    }

    void trace(const Ray<T>& ray, Cull cull, HitSink<Hit<T>>& sink) const override {
        Scratch scratch;  // uninitialised: written before read
        MeshSearch<T, BestLanes, Reader>(ray, arrays_of(skin_.tree), cull, &root_, {*this, scratch})
            .send_to(sink);
    }

private:
    using Q = Quad<T>;

    struct Joint {
        alignas(16) std::array<std::array<T, 4>, 4> columns;
        T padding;  ///< More than the rounding error of any vertex or box that it moves.
    };

    struct Scratch {
        Node<T> node;
        TriangleLeaf<T> leaf;
    };

    /// What `MeshSearch` reads the tree through.
    struct Reader {
        const PosedSkin& pose;
        Scratch& scratch;

        [[nodiscard]] const Reader& nodes(const MeshArrays<T>& /*tree*/) const { return *this; }
        const Node<T>& operator[](std::uint32_t index) const { return pose.pose_node(index, scratch.node); }
        [[nodiscard]] const TriangleLeaf<T>& leaf(const MeshArrays<T>& tree, std::uint32_t index) const {
            scratch.leaf = tree.leaves[index];
            pose.vertices(index, scratch.leaf);
            return scratch.leaf;
        }
    };

    void store(std::size_t index, const Affine& matrix, double reach) {
        for (int column = 0; column < 4; ++column) {
            const Vec3<T> values(column < 3 ? matrix.linear[column] : matrix.translation);
            joints_[index].columns[static_cast<std::size_t>(column)] = {values.x, values.y, values.z, 0};
        }
        // A vertex and a box each take a rounding for every term of their sums, and a few more for the
        // matrix.
        const auto roundings = static_cast<double>(4 * skin_.max_influences + 2 * morph_weights_.size() + 8);
        joints_[index].padding =
            static_cast<T>((roundings * epsilon<T> + rounding_margin<T>)*reach) + tiny<T>;
    }

    RAYPICK_NOINLINE const Node<T>& pose_node(std::uint32_t index, Node<T>& out) const {
        out = skin_.tree.nodes[index];
        for (unsigned slot = 0; slot < out.count(); ++slot) {
            out.set_box(slot, pose_box(skin_.ranges_of(out.children[slot])));
        }
        return out;
    }

    /// A box whose sides are stored as their distances outwards, so that both are treated alike.
    struct Sides {
        Q below;
        Q above;
    };

    [[nodiscard]] RAYPICK_INLINE Sides moved_box(const JointBox<T>& part, const Aabb<T>& shift) const {
        const auto& columns = joints_[part.index].columns;
        const Vec3<T> from = part.box.lo + shift.lo;
        const Vec3<T> to = part.box.hi + shift.hi;
        Q lo = Q::load(columns[3].data());
        Q hi = lo;
        RAYPICK_UNROLL
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const Q a = Q::load(columns[axis].data()) * Q::splat(coordinate<T>(&from, axis));
            const Q b = Q::load(columns[axis].data()) * Q::splat(coordinate<T>(&to, axis));
            lo = lo + lesser(a, b);
            hi = hi + greater(a, b);
        }
        return {Q::splat(0) - lo, hi};
    }

    /// Bounds how far a blend reaches beyond one side of its main joint's box, from each joint's own excess
    /// over that side and the range of its weight. Weights vary little across a leaf, which keeps its box
    /// tight even at an elbow.
    struct Excess {
        Q sure = Q::splat(0);      ///< That of the weight which each joint is sure to have.
        Q furthest = Q::splat(0);  ///< The greatest excess of any joint.
        Q possible = Q::splat(0);  ///< That of each joint's spare weight, where it pulls outwards.

        RAYPICK_INLINE void add(const JointBox<T>& part, const Q& excess) {
            sure = multiply_add(Q::splat(part.min_weight), excess, sure);
            furthest = greater(furthest, excess);
            possible = multiply_add(Q::splat(part.max_weight - part.min_weight), greater(excess, Q::splat(0)),
                                    possible);
        }

        /// `free_weight` is what is left of one after every joint's least weight.
        [[nodiscard]] RAYPICK_INLINE Q total(T free_weight) const {
            // This exceeds the relative rounding error of a sum over `max_joints`.
            constexpr T sum_margin = T(1.01);
            return sure + lesser(Q::splat(free_weight) * furthest, Q::splat(sum_margin) * possible);
        }
    };

    [[nodiscard]] RAYPICK_INLINE Aabb<T> pose_box(const SkinRanges& ranges) const {
        Aabb<T> shift{Vec3<T>(0), Vec3<T>(0)};
        for (std::size_t i = ranges.first_morph; i < ranges.end_morph; ++i) {
            const MorphBox<T>& morph = skin_.morph_boxes[i];
            if (const T weight = morph_weights_[morph.index]; weight != 0) {
                shift.lo += weight * (weight > 0 ? morph.box.lo : morph.box.hi);
                shift.hi += weight * (weight > 0 ? morph.box.hi : morph.box.lo);
            }
        }
        const Sides main = moved_box(skin_.joint_boxes[ranges.main_joint], shift);
        Excess below;
        Excess above;
        T free_weight = 1;
        T padding = 0;
        for (std::size_t i = ranges.first_joint; i < ranges.end_joint; ++i) {
            const JointBox<T>& part = skin_.joint_boxes[i];
            if (i != ranges.main_joint) {
                const Sides sides = moved_box(part, shift);
                below.add(part, sides.below - main.below);
                above.add(part, sides.above - main.above);
            }
            free_weight -= part.min_weight;
            padding = greater(padding, joints_[part.index].padding);
        }
        const auto lo = values_of(main.below + below.total(free_weight) + Q::splat(padding));
        const auto hi = values_of(main.above + above.total(free_weight) + Q::splat(padding));
        return {{-lo[0], -lo[1], -lo[2]}, {hi[0], hi[1], hi[2]}};
    }

    Node<T> root_ = Node<T>::empty({no_index, 0});
    const Skin<T>& skin_;
    Array<Joint> joints_;  ///< They are indexed as in `JointBox`.
    Array<T> morph_weights_;
};

}  // namespace raypick::detail
