// The one walk of a tree through a volume: a brush, a lasso, or the ball around a point that shrinks as
// nearer things are found.
#pragma once

#include <array>

#include <raypick/bvh/node.hpp>

namespace raypick::detail {

enum class Overlap { outside, crossing, inside };

/// What a volume makes of a box. `crossing` is always a safe answer.
struct Probe {
    Overlap overlap = Overlap::outside;
    double distance =
        0;  ///< In any unit. Nearer boxes go first, and those past the volume's `limit()` not at all.
};

/// A volume has `Probe probe(const Aabb<double>&)`, `double limit()`, and `bool visit(leaf, Overlap)`, which
/// returns whether to go on. Nothing below a box that is `inside` is probed. The depth of a tree is bounded,
/// and so is this recursion.
template <Scalar T, class Volume>
bool traverse_volume(const Node<T>* nodes, Volume& volume, std::uint32_t index = 0,
                     Overlap known = Overlap::crossing) {
    struct Entry {
        Probe probe;
        Child child{};
    };
    const Node<T>& node = nodes[index];
    std::array<Entry, node_width> entries;
    unsigned count = 0;
    for (unsigned slot = 0; slot < node.count(); ++slot) {
        const Probe probe =
            known == Overlap::inside ? Probe{known} : volume.probe(box_cast<double>(node.box(slot)));
        if (probe.overlap != Overlap::outside) {
            unsigned at = count++;
            for (; at > 0 && entries[at - 1].probe.distance > probe.distance; --at) {
                entries[at] = entries[at - 1];
            }
            entries[at] = {probe, node.children[slot]};
        }
    }
    for (unsigned i = 0; i < count && entries[i].probe.distance <= volume.limit(); ++i) {
        const auto& [probe, child] = entries[i];
        if (!(child.is_leaf() ? volume.visit(child.index(), probe.overlap)
                              : traverse_volume(nodes, volume, child.index(), probe.overlap))) {
            return false;
        }
    }
    return true;
}

/// A volume made of functions, so that they can share local variables. `bound` may shrink during the walk.
template <class ProbeBox, class VisitLeaf>
struct Volume {
    ProbeBox probe;
    VisitLeaf visit;
    const double& bound = unbounded<double>;

    [[nodiscard]] double limit() const { return bound; }
};

template <class ProbeBox, class VisitLeaf, class... Bound>
Volume(ProbeBox, VisitLeaf, const Bound&...) -> Volume<ProbeBox, VisitLeaf>;

}  // namespace raypick::detail
