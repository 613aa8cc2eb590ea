#pragma once

#include <algorithm>
#include <span>

#include <raypick/bvh/bvh.hpp>

#include "support/catch.hpp"

namespace test {

/// Levels of nodes from `index` down.
template <class Nodes>
unsigned depth_of(const Nodes& nodes, std::uint32_t index = 0) {
    unsigned below = 0;
    for (unsigned slot = 0; slot < nodes[index].count(); ++slot) {
        const raypick::detail::Child child = nodes[index].children[slot];
        below = std::max(below, child.is_leaf() ? 0 : depth_of(nodes, child.index()));
    }
    return below + 1;
}

/// Returns how many elements the leaves below node `index` hold. It fails the test unless each box encloses
/// all that is below it, and each child names its parent. It adds the capped areas of the boxes to `area`.
template <class Tree>
std::size_t checked_count(const Tree& tree, double& area, std::uint32_t index = 0) {
    std::size_t count = 0;
    for (unsigned slot = 0; !tree.nodes.empty() && slot < tree.nodes[index].count(); ++slot) {
        const raypick::detail::Child child = tree.nodes[index].children[slot];
        const auto box = tree.nodes[index].box(slot);
        auto grown = box;
        grown.grow(child.is_leaf() ? tree.leaves[child.index()].bounds()
                                   : tree.nodes[child.index()].bounds());
        if (grown != box || (!child.is_leaf() && tree.nodes[child.index()].parent.node != index)) {
            FAIL("slot " << slot << " of node " << index << " is unsound");
        }
        area += tree.capped_area(box);
        count += child.is_leaf() ? tree.leaves[child.index()].elements().count()
                                 : checked_count(tree, area, child.index());
    }
    return count;
}

/// Node for node and leaf for leaf.
inline bool same_tree(const raypick::Bvh<float>& first, const raypick::Bvh<float>& second) {
    const auto same_node = [](const auto& a, const auto& b) {
        return a.planes == b.planes && a.used == b.used &&
               std::equal(a.children.begin(), a.children.end(), b.children.begin(),
                          [](auto x, auto y) { return x.bits == y.bits; });
    };
    const auto same_leaf = [](const auto& a, const auto& b) {
        return a.coordinates == b.coordinates && a.corners.rows == b.corners.rows && a.numbers == b.numbers;
    };
    const auto& a = detail_tree(first);
    const auto& b = detail_tree(second);
    return std::equal(a.nodes.begin(), a.nodes.end(), b.nodes.begin(), b.nodes.end(), same_node) &&
           std::equal(a.leaves.begin(), a.leaves.end(), b.leaves.begin(), b.leaves.end(), same_leaf);
}

}  // namespace test
