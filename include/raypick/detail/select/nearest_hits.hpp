// The hits that a search around the cursor has found so far, which bound how far it still has to look.
#pragma once

#include <functional>
#include <vector>

#include <raypick/detail/screen/tile.hpp>
#include <raypick/scene/scene_hit.hpp>

namespace raypick::detail {

/// A hit, and where it is on the screen.
template <Scalar T>
struct ScreenHit : SceneHit<T> {
    WindowPoint window = {};
    double distance = 0;  ///< The distance from the cursor, in cursor units.
    /// For a point on the boundary of a face, the unit direction into that face, in upright pixels.
    glm::dvec2 inwards{0};
};

/// Distances from the cursor that differ by less than this many cursor units are equal, and the nearer in
/// depth then wins. The value is above the usual rounding error, and far below what a user can aim at.
inline constexpr double distance_tolerance = 1e-3;

/// Compares two hits on one object.
template <Scalar T>
bool is_nearer(const ScreenHit<T>& a, const ScreenHit<T>& b) {
    return std::abs(a.distance - b.distance) > distance_tolerance ? a.distance < b.distance
                                                                  : comes_before(a, b);
}

/// What a search does with the first hit on an object.
enum class HitAction {
    keep_and_stop,  ///< The hit is kept, and nothing further from the cursor is wanted.
    keep,
    drop,
};

/// The nearest hit on each object. Distances are from the cursor, in cursor units.
template <Scalar T>
class NearestHits {
public:
    /// The classifier is called once for each object.
    using Classifier = std::function<HitAction(const ScreenHit<T>&)>;

    /// `classify` is borrowed.
    NearestHits(double radius, const Classifier& classify) : limit_(radius), classify_(classify) {}

    /// Starts on another tile. The `object` arguments below are indices into its `objects`.
    void move_to(const Tile& tile) {
        tile_ = &tile;
        entry_indices_.assign(tile.objects.size(), no_index);
        for (std::uint32_t object = 0; object < tile.objects.size(); ++object) {
            for (std::uint32_t i = 0; i < found_.size(); ++i) {
                entry_indices_[object] =
                    found_[i].pick.object.index == tile.objects[object].index ? i : entry_indices_[object];
            }
        }
    }

    /// These return how far away a point may be and still matter, on any object or on one.
    [[nodiscard]] double limit() const { return limit_; }
    [[nodiscard]] double limit_for(std::uint32_t object) const {
        if (entry_indices_[object] == no_index) {
            return limit_;
        }
        const Found& found = found_[entry_indices_[object]];
        return found.action == HitAction::drop ? -1
                                               : lesser(limit_, found.pick.distance + distance_tolerance);
    }

    void add(std::uint32_t object, const ScreenHit<T>& pick) {
        std::uint32_t& entry_index = entry_indices_[object];
        if (entry_index == no_index) {
            entry_index = static_cast<std::uint32_t>(found_.size());
            found_.push_back({pick, classify_(pick)});
            // A mesh and its caps are neighbours in the tile's list, and are one object.
            for (const std::uint32_t other : {object - 1, object + 1}) {
                if (other < entry_indices_.size() && tile_->objects[other].index == pick.object.index) {
                    entry_indices_[other] = entry_index;
                }
            }
        } else if (is_nearer(pick, found_[entry_index].pick)) {
            found_[entry_index].pick = pick;
        }
        if (found_[entry_index].action == HitAction::keep_and_stop) {
            limit_ = lesser(limit_, pick.distance + distance_tolerance);
        }
    }

    /// Returns the hits that were kept, in no particular order.
    [[nodiscard]] std::vector<ScreenHit<T>> picks() const {
        std::vector<ScreenHit<T>> kept;
        for (const Found& found : found_) {
            if (found.action != HitAction::drop) {
                kept.push_back(found.pick);
            }
        }
        return kept;
    }

private:
    struct Found {
        ScreenHit<T> pick;
        HitAction action;
    };

    double limit_;
    const Classifier& classify_;
    const Tile* tile_ = nullptr;
    std::vector<Found> found_;
    std::vector<std::uint32_t> entry_indices_;  ///< For each of the tile's objects, its index in `found_`.
};

}  // namespace raypick::detail
