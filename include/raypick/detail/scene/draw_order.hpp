// The one place that decides which of two objects shows, where depth alone does not.
#pragma once

#include <cstdint>

#include <raypick/detail/scene/scene_store.hpp>
#include <raypick/detail/scene/style.hpp>

namespace raypick::detail {

/// An object's place in the order of drawing.
struct DrawRank {
    std::uint32_t index = 0;  ///< The object's index in the scene.
    int order = 0;
    unsigned corners = 3;  ///< This is 1 for points that have a size, and 2 for lines that have a width.
    bool is_overlay = false;

    /// Returns 1 if this object is drawn over `other` at any depth, -1 if `other` is drawn over it, and 0 if
    /// depth decides.
    [[nodiscard]] int stacking_on(const DrawRank& other) const {
        return is_overlay != other.is_overlay
                   ? (is_overlay ? 1 : -1)
                   : (is_overlay ? int{order > other.order} - int{order < other.order} : 0);
    }

    /// Returns whether `wins_tie_with` settles depths that are equal within rounding. Between two objects
    /// that have no order, overlay or sprites, and within one object, the depths decide as they were
    /// computed.
    [[nodiscard]] bool has_tie_rule_with(const DrawRank& other) const {
        return index != other.index && !(is_plain() && other.is_plain());
    }

    /// The higher order wins. Then a point's sprite wins over a line's and that over anything else, and then
    /// the lower index wins.
    [[nodiscard]] bool wins_tie_with(const DrawRank& other) const {
        if (order != other.order) {
            return order > other.order;
        }
        return corners != other.corners ? corners < other.corners : index < other.index;
    }

    /// Returns whether only their indices settle a tie. A renderer might then show either, so neither hides
    /// the other.
    [[nodiscard]] bool is_level_with(const DrawRank& other) const {
        return order == other.order && corners == other.corners;
    }

private:
    [[nodiscard]] bool is_plain() const { return order == 0 && !is_overlay && corners == 3; }
};

template <Scalar T>
DrawRank rank_of(const SceneStore<T>& scene, std::uint32_t index) {
    const DrawStyle* style = scene.style_of(index);
    if (style == nullptr) {
        return {index};
    }
    const ShapeKind kind = scene.shape_of(index).kind;
    return {index, style->order, SpriteSize(*style, kind).half > 0 ? corner_count(kind) : 3,
            is_overlay(*style)};
}

}  // namespace raypick::detail
