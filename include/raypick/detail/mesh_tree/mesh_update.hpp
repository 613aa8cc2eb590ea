// Updates a mesh's tree for triangles that are new, re-indexed or gone.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include <raypick/detail/mesh_tree/leaf_packer.hpp>
#include <raypick/detail/mesh_tree/tree_updater.hpp>

namespace raypick::detail {

/// `changed` is in ascending order, and has every triangle that differs between the tree and the mesh, or is
/// in only one of them. Returns false, and changes nothing, if the tree must be rebuilt instead. That is also
/// how an index out of range gets its error.
template <Scalar T>
bool update_mesh_tree(MeshTree<T>& tree, const MeshView<T>& mesh, std::span<const std::uint32_t> changed) {
    bool is_in_range = true;
    const auto box_of = [&](std::uint32_t primitive) -> std::optional<Aabb<T>> {
        const auto triangle = mesh.triangle(primitive);
        is_in_range = is_in_range && triangle;
        if (!triangle || !is_finite(*triangle)) {
            return std::nullopt;
        }
        const auto& [a, b, c] = *triangle;
        return Aabb<T>{lesser(a, lesser(b, c)), greater(a, greater(b, c))};
    };
    TreeUpdater<T, TriangleLeaf<T>> updater(tree);
    for (const std::uint32_t primitive : changed) {
        if (primitive < tree.size()) {
            updater.remove(primitive);
        }
        if (const auto box = primitive < mesh.triangle_count() ? box_of(primitive) : std::nullopt) {
            updater.add(primitive, *box);
        }
    }
    const bool is_small = updater.gather([&](const TriangleLeaf<T>& leaf, unsigned lane) {
        const std::uint32_t primitive = leaf.primitives()[lane];
        return std::binary_search(changed.begin(), changed.end(), primitive) ? std::nullopt
                                                                             : box_of(primitive);
    });
    if (!is_small || !is_in_range) {
        return false;
    }
    LeafPacker<T> packer;
    updater.commit(mesh.triangle_count(), leaf_size_for(mesh.triangle_count()),
                   [&](TriangleLeaf<T>& leaf, std::span<const LooseElement<T>> elements) {
                       return packer.pack(
                           leaf, elements, [](const LooseElement<T>& element) { return element.index; },
                           mesh);
                   });
    return true;
}

}  // namespace raypick::detail
