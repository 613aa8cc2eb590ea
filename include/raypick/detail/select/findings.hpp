// What a search round the cursor has found so far, and so how far from the cursor it still has to look.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <raypick/detail/screen/tile.hpp>
#include <raypick/scene/scene_hit.hpp>

namespace raypick::detail {

/// A hit, and where it is on the screen.
template <Scalar T>
struct ScreenHit : SceneHit<T> {
    WindowPoint window = {};
    double distance = 0;  ///< From the cursor, in the cursor's units.
};

/// Distances from the cursor that differ by less than this, in its units, are equal. The nearer in depth then
/// wins.
inline constexpr double screen_tie = 1e-3;

template <Scalar T>
bool is_nearer(const ScreenHit<T>& a, const ScreenHit<T>& b) {
    return std::abs(a.distance - b.distance) > screen_tie ? a.distance < b.distance : comes_before(a, b);
}

/// The nearest of some picks.
template <Scalar T>
std::optional<ScreenHit<T>> nearest_of(const std::vector<ScreenHit<T>>& picks) {
    std::optional<ScreenHit<T>> nearest;
    for (const ScreenHit<T>& pick : picks) {
        nearest = !nearest || is_nearer(pick, *nearest) ? pick : nearest;
    }
    return nearest;
}

/// What the point that is found on an object means for the rest of the search.
enum class Finding {
    ends_search,  ///< Nothing further from the cursor is wanted.
    is_kept,
    is_dropped,
};

/// The nearest point of each object. Distances are from the cursor, in its units.
template <Scalar T>
class Findings {
public:
    /// It hears of each object once.
    using Judge = std::function<Finding(const ScreenHit<T>&)>;

    /// It borrows `judge`.
    Findings(double radius, const Judge& judge) : limit_(radius), judge_(judge) {}

    /// From here on, objects go by their places on this tile.
    void move_to(const Tile& tile) {
        places_.assign(tile.objects.size(), no_index);
        for (std::uint32_t object = 0; object < tile.objects.size(); ++object) {
            for (std::uint32_t i = 0; i < found_.size(); ++i) {
                places_[object] =
                    found_[i].pick.object.index == tile.objects[object].index ? i : places_[object];
            }
        }
    }

    /// How far a point may be and still matter: of any object, or of one.
    [[nodiscard]] double limit() const { return limit_; }
    [[nodiscard]] double limit_for(std::uint32_t object) const {
        if (places_[object] == no_index) {
            return limit_;
        }
        const Found& found = found_[places_[object]];
        return found.finding == Finding::is_dropped ? -1 : lesser(limit_, found.pick.distance + screen_tie);
    }

    void add(std::uint32_t object, const ScreenHit<T>& pick) {
        std::uint32_t& place = places_[object];
        if (place == no_index) {
            place = static_cast<std::uint32_t>(found_.size());
            found_.push_back({pick, judge_(pick)});
        } else if (is_nearer(pick, found_[place].pick)) {
            found_[place].pick = pick;
        }
        if (found_[place].finding == Finding::ends_search) {
            limit_ = lesser(limit_, pick.distance + screen_tie);
        }
    }

    /// In no order.
    [[nodiscard]] std::vector<ScreenHit<T>> picks() const {
        std::vector<ScreenHit<T>> kept;
        for (const Found& found : found_) {
            if (found.finding != Finding::is_dropped) {
                kept.push_back(found.pick);
            }
        }
        return kept;
    }

private:
    struct Found {
        ScreenHit<T> pick;
        Finding finding;
    };

    double limit_;
    const Judge& judge_;
    std::vector<Found> found_;
    std::vector<std::uint32_t> places_;  ///< For each of the tile's objects, its place in `found_`.
};

}  // namespace raypick::detail
