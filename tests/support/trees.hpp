#pragma once

#include <algorithm>
#include <span>

#include <raypick/bvh/node.hpp>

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

}  // namespace test
