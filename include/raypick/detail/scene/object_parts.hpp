// World boxes round the parts of objects that fill little of their own box, as a cable or a bent pipe does.
//
// A ray among cables meets hundreds of their boxes and hits none of them. It tests these parts as it tests
// a node, and so seldom has to enter an object's space. Benthin, Woop, Wald and Áfra ("Improved Two-Level
// BVHs using Partial Re-Braiding", 2017) put such parts into the scene's tree. Here an object stays one leaf,
// so moving it is still one edit of the tree, and no other query has to know.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include <raypick/detail/failure.hpp>
#include <raypick/detail/scene/sub_boxes.hpp>
#include <raypick/detail/tree/paged_array.hpp>
#include <raypick/detail/tree/wide_slabs.hpp>

namespace raypick::detail {

/// One object's parts, in the rows of a node. Spare lanes repeat the last box.
template <Scalar T>
struct alignas(64) PartBoxes {
    std::array<std::array<T, SubBoxes::capacity>, 6> planes;
};

/// The parts of those objects of a scene that have any, packed together.
template <Scalar T>
class ObjectParts {
public:
    explicit ObjectParts(AllocatorView allocator)
        : boxes_(allocator), owners_(allocator), places_(allocator) {}

    [[nodiscard]] RAYPICK_INLINE bool empty() const { return boxes_.empty(); }

    /// Returns null for an object that has none.
    [[nodiscard]] RAYPICK_INLINE const PartBoxes<T>* of(std::uint32_t object) const {
        return has(object) ? &boxes_[places_[object]] : nullptr;
    }

    /// Replaces an object's parts. It cannot fail: they only save time, so with no memory the object has
    /// none.
    void set(std::uint32_t object, std::span<const Aabb<T>> boxes) {
        if (boxes.empty()) {
            remove(object);
        } else if (has(object) || attempt([&] { add(object); })) {
            auto& planes = boxes_[places_[object]].planes;
            for (std::size_t lane = 0; lane < SubBoxes::capacity; ++lane) {
                set_planes(planes, lane, boxes[lesser(lane, boxes.size() - 1)]);
            }
        }
    }

    void remove(std::uint32_t object) {
        if (has(object)) {
            const std::size_t last = boxes_.size() - 1;
            const std::uint32_t gap = places_[object];
            boxes_[gap] = boxes_[last];
            owners_[gap] = owners_[last];
            places_[owners_[gap]] = gap;
            places_[object] = no_index;
            boxes_.resize(last);
        }
    }

    /// No object from `object_count` on may have parts.
    void shrink_to_fit(std::size_t object_count) {
        owners_.resize(boxes_.size());
        places_.resize(lesser(places_.size(), object_count));
        boxes_.shrink_to_fit();
        owners_.shrink_to_fit();
        places_.shrink_to_fit();
    }

private:
    [[nodiscard]] RAYPICK_INLINE bool has(std::uint32_t object) const {
        return object < places_.size() && places_[object] != no_index;
    }

    void add(std::uint32_t object) {
        const std::size_t place = boxes_.size();
        places_.resize(greater(places_.size(), object + std::size_t{1}), no_index);
        owners_.resize(place + 1);
        boxes_.resize(place + 1);
        owners_[place] = object;
        places_[object] = static_cast<std::uint32_t>(place);
    }

    PagedArray<PartBoxes<T>> boxes_;
    PagedArray<std::uint32_t> owners_;  ///< The object of each of `boxes_`. It may be the longer of the two.
    /// Each object's place in `boxes_`, or `no_index`. It reaches only as far as the last object that has had
    /// one.
    PagedArray<std::uint32_t> places_;
};

/// Does what `WideSlabs` does for a node of a scene's tree, and leaves out the objects whose parts are all
/// missed. Those tests do not depend on one another, so their loads overlap.
template <class Lanes, Scalar T>
struct SlabsWithParts {
    WideSlabs<Lanes, T> slabs;
    const ObjectParts<T>& parts;

    RAYPICK_INLINE unsigned test(const Node<T>& node, const Lanes& t_max, T* enter) const {
        unsigned hits = slabs.test(node, t_max, enter);
        for (unsigned objects = parts.empty() ? 0 : hits & node.leaves(); objects != 0;
             objects &= objects - 1) {
            const auto slot = static_cast<unsigned>(std::countr_zero(objects));
            if (const PartBoxes<T>* boxes = parts.of(node.children[slot].index())) {
                alignas(64) std::array<T, SubBoxes::capacity> unused;  // uninitialised: an output
                hits ^= unsigned{slabs.test(boxes->planes, t_max, unused.data()) == 0} << slot;
            }
        }
        return hits;
    }
};

}  // namespace raypick::detail
