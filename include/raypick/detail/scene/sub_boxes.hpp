// A few boxes that cover a shape more tightly than its bounds do.
#pragma once

#include <algorithm>
#include <array>

#include <raypick/detail/tree/node.hpp>

namespace raypick::detail {

/// Local boxes that together cover a shape. They are held in place, so that an edit of the shape allocates
/// nothing.
struct SubBoxes {
    /// More give a rotated object a tighter world box, but every move transforms them all.
    static constexpr unsigned capacity = 8;

    std::size_t count = 0;
    std::array<Aabb<double>, capacity> boxes = {};
    /// Whether they are few and small enough that, under some rotation, most rays might pass between them.
    bool may_be_sparse = false;

    /// Covers the children of a tree's root. Children that are next to one another are close in space, so it
    /// joins those neighbours that add the least area, until few enough are left.
    template <Scalar T>
    static SubBoxes of(const Node<T>& root) {
        std::array<Aabb<double>, node_width> all;
        std::size_t count = root.count();
        for (unsigned slot = 0; slot < count; ++slot) {
            all[slot] = convert_box<double>(root.box(slot));
        }
        for (; count > capacity; --count) {
            std::size_t best = 0;
            double least = unbounded<double>;
            for (std::size_t i = 0; i + 1 < count; ++i) {
                Aabb<double> both = all[i];
                both.grow(all[i + 1]);
                const double added = half_area(both) - half_area(all[i]) - half_area(all[i + 1]);
                best = added < least ? i : best;
                least = lesser(least, added);
            }
            all[best].grow(all[best + 1]);
            std::copy(all.data() + best + 2, all.data() + count, all.data() + best + 1);
        }
        SubBoxes result{count};
        std::copy_n(all.begin(), count, result.boxes.begin());
        double area = 0;
        for (const Aabb<double>& box : result) {
            area += half_area(box);
        }
        // The pieces of a straight rod have a little more area than the whole, and those of a ball twice as
        // much.
        constexpr double max_sparse_area_ratio = 1.25;
        result.may_be_sparse = count > 1 && area < max_sparse_area_ratio * half_area(root.bounds());
        return result;
    }

    [[nodiscard]] const Aabb<double>* begin() const { return boxes.data(); }
    [[nodiscard]] const Aabb<double>* end() const { return boxes.data() + count; }

    friend bool operator==(const SubBoxes&, const SubBoxes&) = default;
};

}  // namespace raypick::detail
