// What a Bvh holds, and how it is built from a mesh.
#pragma once

#include <raypick/bvh/build.hpp>
#include <raypick/bvh/triangle_leaf.hpp>
#include <raypick/mesh/mesh_view.hpp>

namespace raypick::detail {

template <Scalar T>
struct MeshTree {
    Buffer<Node<T>> nodes;
    Buffer<TriangleLeaf<T>> leaves;
    std::size_t triangle_count = 0;
    Winding front_face = Winding::counter_clockwise;

    // The rest serves refits.
    std::vector<std::uint32_t> left_out;  ///< The triangles that are not finite, and so are in no leaf.
    double area = 0;                      ///< As `fit_boxes` returns it.
    double cost_when_built = 1;
    std::vector<std::uint32_t> leaf_of_triangle;  ///< Empty until the first partial refit.
    std::vector<Place> place_of_leaf;             ///< Likewise.

    [[nodiscard]] Aabb<T> bounds() const { return nodes.empty() ? Aabb<T>{} : nodes[0].bounds(); }

    /// How many boxes a random line through the mesh's own is expected to meet.
    [[nodiscard]] double cost() const {
        const double share = area / greater(half_area(bounds()), tiny<double>);
        return is_finite(share) ? 1 + share : 1;
    }
};

template <Scalar T>
Buffer<BuildItem> build_items(const MeshView<T>& mesh, std::vector<std::uint32_t>& left_out) {
    Buffer<BuildItem> items(mesh.triangle_count());
    std::size_t count = 0;
    Vec3<T> center(0);
    for (std::uint32_t primitive = 0; primitive < mesh.triangle_count(); ++primitive) {
        const Triangle<T> triangle = *mesh.triangle(primitive);
        if (is_finite(triangle)) {
            if (std::same_as<T, double> && count == 0) {
                center = triangle.a;
            }
            items[count++] = BuildItem::create(bounds_of(triangle), center, primitive);
        } else {
            left_out.push_back(primitive);
        }
    }
    items.resize(count);
    return items;
}

/// `mesh` has been validated.
template <Scalar T>
MeshTree<T> build_mesh_tree(const MeshView<T>& mesh) {
    MeshTree<T> tree;
    tree.triangle_count = mesh.triangle_count();
    tree.front_face = mesh.options().front_face;

    Buffer<BuildItem> items = build_items(mesh, tree.left_out);
    tree.leaves.reserve(items.size() / 8 + 1);
    LeafPacker<T> packer;
    const TreePlan plan(
        items, leaf_target, [&](std::span<const BuildItem> group) -> std::optional<std::uint32_t> {
            if (group.size() > leaf_capacity) {
                return std::nullopt;
            }
            TriangleLeaf<T>& leaf = tree.leaves.emplace_back();
            if (!packer.pack(leaf, static_cast<unsigned>(group.size()),
                             [&](unsigned lane) { return *mesh.triangle(group[lane].number()); })) {
                tree.leaves.pop_back();
                return std::nullopt;
            }
            leaf.primitives = {};
            for (std::size_t lane = 0; lane < group.size(); ++lane) {
                leaf.primitives[lane] = group[lane].number();
            }
            return static_cast<std::uint32_t>(tree.leaves.size() - 1);
        });
    items = Buffer<BuildItem>();
    tree.leaves = Buffer<TriangleLeaf<T>>(tree.leaves);  // a copy has no spare capacity

    tree.nodes = plan.nodes<T>();
    tree.area =
        fit_boxes<T>(tree.nodes, [&](std::uint32_t leaf) { return with_margin(tree.leaves[leaf].bounds()); });
    tree.cost_when_built = tree.cost();
    return tree;
}

}  // namespace raypick::detail
