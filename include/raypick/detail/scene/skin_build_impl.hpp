// Builds a `Skin` from the caller's weights and morph targets.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include <raypick/detail/mesh_tree/mesh_build.hpp>
#include <raypick/scene/skinned_mesh.hpp>

namespace raypick::detail {

template <Scalar T>
class SkinBuilder {
public:
    /// `tree` was built from `mesh`. The mesh and the options are borrowed.
    SkinBuilder(MeshTree<T> tree, const MeshView<T>& mesh, const SkinOptions<T>& options)
        : mesh_(mesh), options_(options), skin_{std::move(tree)} {}

    Result<Skin<T>> build() {
        skin_.max_influences = 4 * options_.influences.size();
        skin_.morph_sizes.resize(options_.morph_targets.size());
        skin_.leaf_ranges.reserve(skin_.tree.leaves.size());
        for (const TriangleLeaf<T>& leaf : skin_.tree.leaves) {
            const std::array<std::size_t, leaf_capacity> vertices = LeafSources(leaf, mesh_).of_lane;
            SkinRanges ranges{skin_.joint_boxes.size(), 0, skin_.morph_boxes.size(), 0};
            if (Result<void> added = add_joints(leaf, vertices); !added || !(added = add_morphs(vertices))) {
                return added.error();
            }
            ranges.end_joint = skin_.joint_boxes.size();
            ranges.end_morph = skin_.morph_boxes.size();
            ranges.main_joint = main_joint_of(ranges);
            skin_.leaf_ranges.push_back(ranges);
        }
        // Parents come before their children. The root needs no boxes, since only its children's are posed.
        skin_.node_ranges.resize(skin_.tree.nodes.size());
        for (std::size_t index = skin_.tree.nodes.size(); index-- > 1;) {
            const Node<T>& node = skin_.tree.nodes[index];
            SkinRanges& ranges = skin_.node_ranges[index];
            ranges.first_joint = skin_.joint_boxes.size();
            ranges.end_joint =
                merge(node, skin_.joint_boxes, &SkinRanges::first_joint, &SkinRanges::end_joint);
            ranges.main_joint = main_joint_of(ranges);
            ranges.first_morph = skin_.morph_boxes.size();
            ranges.end_morph =
                merge(node, skin_.morph_boxes, &SkinRanges::first_morph, &SkinRanges::end_morph);
        }
        // A copy has no spare capacity. `shrink_to_fit` may do nothing in a build without exceptions.
        const auto trim = []<class Vector>(Vector& grown) { grown = Vector(grown); };
        trim(skin_.joint_boxes);
        trim(skin_.weights);
        trim(skin_.morph_boxes);
        trim(skin_.displacements);
        return std::move(skin_);
    }

private:
    struct Influence {
        std::uint32_t joint;  ///< As in `JointBox`.
        std::uint32_t lane;
        T weight;
    };

    static Error too_short(const char* view, std::size_t nth, std::size_t size, std::size_t vertex) {
        return make_error(ErrorCode::out_of_range,
                          {view, nth, " are for ", size, " vertices, but the mesh uses vertex ", vertex});
    }

    Result<void> read_influences(std::size_t vertex, std::uint32_t lane) {
        const std::size_t before = influences_.size();
        for (std::size_t set = 0; set < options_.influences.size(); ++set) {
            const InfluenceView<T>& view = options_.influences[set];
            if (vertex >= view.joints.size() || vertex >= view.weights.size()) {
                return too_short(vertex >= view.joints.size() ? "the joints of set " : "the weights of set ",
                                 set, vertex >= view.joints.size() ? view.joints.size() : view.weights.size(),
                                 vertex);
            }
            const glm::uvec4 joints = view.joints[vertex];
            const Vec4<T> weights = view.weights[vertex];
            if (!is_finite(weights)) {
                return make_error(ErrorCode::not_finite,
                                  {"vertex ", vertex, " has a weight that is not finite"});
            }
            for (int i = 0; i < 4; ++i) {
                if (weights[i] < 0) {
                    return make_error(ErrorCode::invalid_argument,
                                      {"vertex ", vertex, " has a negative weight"});
                }
                if (weights[i] > 0 && joints[i] >= max_joints) {
                    return make_error(ErrorCode::out_of_range,
                                      {"vertex ", vertex, " uses joint ", joints[i], ", and the limit is ",
                                       max_joints, " joints"});
                }
                if (weights[i] >= tiny<T>) {
                    influences_.push_back({joints[i] + 1, lane, weights[i]});
                }
            }
        }
        if (influences_.size() == before) {
            influences_.push_back({0, lane, 1});
        }
        return {};
    }

    /// Every sum is taken in order of joint. So two vertices with the same position and weights stay together
    /// exactly, in whatever order their joints were listed.
    Result<void> add_joints(const TriangleLeaf<T>& leaf,
                            std::span<const std::size_t, leaf_capacity> vertices) {
        influences_.clear();
        for (std::uint32_t lane = 0; lane < leaf_capacity; ++lane) {
            if (Result<void> read = read_influences(vertices[lane], lane); !read) {
                return read;
            }
        }
        std::sort(influences_.begin(), influences_.end(), [](const Influence& a, const Influence& b) {
            return a.joint != b.joint ? a.joint < b.joint : a.weight < b.weight;
        });
        // The weights are divided by their greatest first, so that their sum cannot overflow.
        std::array<T, leaf_capacity> greatest{};
        std::array<double, leaf_capacity> sums{};
        for (const Influence& influence : influences_) {
            greatest[influence.lane] = greater(greatest[influence.lane], influence.weight);
        }
        for (Influence& influence : influences_) {
            influence.weight = rounded(influence.weight / greatest[influence.lane]);
            sums[influence.lane] = rounded(sums[influence.lane] + influence.weight);
        }
        for (auto next = influences_.begin(); next != influences_.end();) {
            JointBox<T> joint{next->joint, 0, 0, {}};
            typename Skin<T>::WeightRow row{};
            for (; next != influences_.end() && next->joint == joint.index; ++next) {
                row[next->lane] += rounded(static_cast<T>(next->weight / sums[next->lane]));
                joint.box.grow(leaf.vertex(next->lane));
            }
            joint.min_weight = *std::min_element(row.begin(), row.end());
            joint.max_weight = *std::max_element(row.begin(), row.end());
            skin_.joint_boxes.push_back(joint);
            skin_.weights.push_back(row);
            skin_.joint_count = greater<std::size_t>(skin_.joint_count, joint.index);
        }
        return {};
    }

    Result<void> add_morphs(std::span<const std::size_t, leaf_capacity> vertices) {
        for (std::uint32_t target = 0; target < options_.morph_targets.size(); ++target) {
            const VertexView<Vec3<T>>& view = options_.morph_targets[target];
            LeafVertices<T> displacements{};
            for (std::size_t lane = 0; lane < leaf_capacity; ++lane) {
                if (vertices[lane] >= view.size()) {
                    return too_short("the displacements of morph target ", target, view.size(),
                                     vertices[lane]);
                }
                displacements.set_vertex(lane, view[vertices[lane]]);
                if (!is_finite(displacements.vertex(lane))) {
                    return make_error(ErrorCode::not_finite,
                                      {"morph target ", target, " is not finite at vertex ", vertices[lane]});
                }
            }
            const Aabb<T> box = displacements.bounds();
            if (const T size = greater(largest_magnitude(box.lo), largest_magnitude(box.hi)); size > 0) {
                skin_.morph_boxes.push_back({target, box});
                skin_.displacements.push_back(displacements);
                skin_.morph_sizes[target] = greater(skin_.morph_sizes[target], size);
            }
        }
        return {};
    }

    [[nodiscard]] std::size_t main_joint_of(const SkinRanges& ranges) const {
        const JointBox<T>* const boxes = skin_.joint_boxes.data();
        const auto is_lighter = [](const JointBox<T>& a, const JointBox<T>& b) {
            return a.min_weight + a.max_weight < b.min_weight + b.max_weight;
        };
        return static_cast<std::size_t>(
            std::max_element(boxes + ranges.first_joint, boxes + ranges.end_joint, is_lighter) - boxes);
    }

    /// Appends the union of the boxes of a node's children for each joint or target, and returns the new
    /// size.
    template <class Box>
    std::size_t merge(const Node<T>& node, Array<Box>& boxes, std::size_t SkinRanges::*first,
                      std::size_t SkinRanges::*end) const {
        std::vector<Box> below;
        for (unsigned slot = 0; slot < node.count(); ++slot) {
            const SkinRanges& ranges = skin_.ranges_of(node.children[slot]);
            below.insert(below.end(), boxes.data() + ranges.*first, boxes.data() + ranges.*end);
        }
        std::sort(below.begin(), below.end(), [](const Box& a, const Box& b) { return a.index < b.index; });
        for (auto next = below.begin(); next != below.end();) {
            Box merged = *next;
            unsigned child_count = 0;
            for (; next != below.end() && next->index == merged.index; ++next, ++child_count) {
                include(merged, *next);
            }
            if (child_count < node.count()) {
                include(merged, absent(merged));
            }
            boxes.push_back(merged);
        }
        return boxes.size();
    }

    static void include(JointBox<T>& merged, const JointBox<T>& other) {
        merged.box.grow(other.box);
        merged.min_weight = lesser(merged.min_weight, other.min_weight);
        merged.max_weight = greater(merged.max_weight, other.max_weight);
    }
    static void include(MorphBox<T>& merged, const MorphBox<T>& other) { merged.box.grow(other.box); }

    /// These return what stands for a child that a joint or a target does not move.
    static JointBox<T> absent(const JointBox<T>& joint) { return {joint.index, 0, 0, {}}; }
    static MorphBox<T> absent(const MorphBox<T>& morph) { return {morph.index, {Vec3<T>(0), Vec3<T>(0)}}; }

    const MeshView<T>& mesh_;
    const SkinOptions<T>& options_;
    Skin<T> skin_;
    std::vector<Influence> influences_;  ///< Those of one leaf.
};

template <Scalar T>
Result<Skin<T>> SkinEdits<T>::build(const MeshView<T>& mesh, const SkinOptions<T>& options) {
    auto tree = MeshBuilder<T>(mesh, {}, options.allocator, Sharing::by_index).build();
    if (!tree) {
        return tree.error();
    }
    return SkinBuilder<T>(*std::move(tree), mesh, options).build();
}

}  // namespace raypick::detail
