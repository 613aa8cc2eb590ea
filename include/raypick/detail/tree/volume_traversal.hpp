// Traverses a tree with a volume: a brush, or a sphere around a point that shrinks as nearer things are
// found.
#pragma once

#include <array>

#include <raypick/detail/tree/node.hpp>

namespace raypick::detail {

/// Calls `visit(leaf)` for each leaf whose box has a `distance_to(box)` within `limit`, nearer boxes first.
/// `limit` may shrink during the walk. The depth of a tree is bounded, and so is this recursion.
/// It uses only the last node that it has read from `nodes`.
template <class Nodes, class Distance, class Visit>
void traverse_volume(const Nodes& nodes, Distance& distance_to, Visit& visit, const double& limit,
                     std::uint32_t index = 0) {
    struct Entry {
        double distance = 0;
        Child child{};
    };
    const auto& node = nodes[index];
    std::array<Entry, node_width> entries;
    unsigned count = 0;
    for (unsigned slot = 0; slot < node.count(); ++slot) {
        if (const double distance = distance_to(convert_box<double>(node.box(slot))); distance <= limit) {
            unsigned at = count++;
            for (; at > 0 && entries[at - 1].distance > distance; --at) {
                entries[at] = entries[at - 1];
            }
            entries[at] = {distance, node.children[slot]};
        }
    }
    for (unsigned i = 0; i < count && entries[i].distance <= limit; ++i) {
        const Child child = entries[i].child;
        child.is_leaf() ? visit(child.index())
                        : traverse_volume(nodes, distance_to, visit, limit, child.index());
    }
}

}  // namespace raypick::detail
