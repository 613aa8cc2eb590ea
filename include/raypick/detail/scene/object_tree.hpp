// The trees that hold a scene's visible objects.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include <raypick/detail/tree/dynamic_tree.hpp>
#include <raypick/detail/tree/paged_array.hpp>

namespace raypick::detail {

/// Each pass has a tree of its own, so that a gizmo or an icon does not slow the search for anything else.
enum class Pass : std::uint8_t {
    ordinary,
    view_dependent,  ///< Sprites, billboards and objects that keep their size, all of which need a camera.
    overlay,         ///< Objects of any kind that are drawn with `DepthTest::always`.
};
inline constexpr std::array all_passes{Pass::ordinary, Pass::view_dependent, Pass::overlay};

/// An upper bound on how many pixels any of a set of objects reaches beyond its world box. It counts the
/// objects by powers of two, so that it falls again when the largest leaves.
class PixelReach {
public:
    explicit PixelReach(AllocatorView allocator) : counts_(allocator) {}

    /// Returns the class of a reach in pixels. Class zero has no reach, and class n has at most 2^(n - 1).
    static std::uint8_t class_of(double pixels) {
        constexpr double max_exponent = 100;  // This is far beyond any screen, and keeps a class in a byte.
        return pixels > 0
                   ? static_cast<std::uint8_t>(1 + clamped(std::ceil(std::log2(pixels)), 0.0, max_exponent))
                   : 0;
    }

    [[nodiscard]] double pixels() const {
        return counts_.empty() ? 0 : std::ldexp(1.0, static_cast<int>(counts_.size()) - 1);
    }

    RAYPICK_LAZY
    void reserve(std::uint8_t to) { deferred<Lazy>(counts_).reserve(to); }

    [[nodiscard]] bool has_room_for(std::uint8_t to) const { return to <= counts_.capacity(); }

    /// Moves one object from one class to another, which must have been reserved.
    RAYPICK_LAZY
    void move(std::uint8_t from, std::uint8_t to) {
        auto& counts = deferred<Lazy>(counts_);
        if (to > 0) {
            counts.resize(greater<std::size_t>(counts.size(), to));
            ++counts[to - 1U];
        }
        if (from > 0) {
            --counts[from - 1U];
        }
        while (!counts.empty() && counts.back() == 0) {
            counts.pop_back();
        }
    }

private:
    Array<std::uint32_t> counts_;  ///< For each class from 1 up.
};

/// What a ray cost in a tree while that was in good shape. `BatchMove` compares with it.
struct SoundCost {
    double cost = 0;
    Count leaves;  ///< How many leaves the tree had then. It is zero if nothing has been measured.
    std::size_t next_repair = 0;  ///< Where in its list of moved leaves the next batch starts to reinsert.
};

/// The visible objects of one pass. The tree's leaves are object indices.
template <Scalar T>
struct ObjectTree : DynamicTree<T, PagedArray> {
    using DynamicTree<T, PagedArray>::DynamicTree;
    using Nodes = typename PagedArray<Node<T>>::View;

    /// The objects that are too large for a box, as a plane is.
    Array<std::uint32_t> unbounded{this->allocator()};
    PixelReach reach{this->allocator()};
    SoundCost sound_cost;

    [[nodiscard]] bool empty() const {
        return (this->nodes.empty() || this->nodes[0].used == 0) && unbounded.empty();
    }
};

}  // namespace raypick::detail
