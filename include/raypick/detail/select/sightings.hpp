// What a region has seen so far on one tile.
#pragma once

#include <algorithm>
#include <vector>

#include <raypick/detail/screen/tile.hpp>
#include <raypick/detail/select/number_set.hpp>
#include <raypick/detail/select/part.hpp>

namespace raypick::detail {

/// Some parts of one of a tile's patches. If objects are being selected, it stands for the patch's object.
struct Target {
    std::uint32_t patch;
    PartMask parts;
};

class Sightings {
public:
    /// For `PartKind::objects`, the indices in the scene of those seen on any tile. They are not looked for
    /// again.
    NumberSet objects;
    /// For the other kinds, the parts that are seen of each of the tile's patches, which are leaves.
    std::vector<PartMask> parts;

    /// With `only`, no other object is wanted.
    Sightings(PartKind kind, std::uint32_t only) : kind_(kind), only_(only) {}

    RAYPICK_LAZY
    void start(const Tile& tile) {
        tile_ = &tile;
        parts.assign(kind_ == PartKind::objects ? 0 : tile.patches.size(), 0);
        wanted_count_ = std::count_if(tile.objects.begin(), tile.objects.end(),
                                      [this](const ObjectView& object) { return is_wanted(object); });
    }

    /// Whether no object of the tile is still wanted.
    [[nodiscard]] bool is_complete() const { return wanted_count_ == 0; }

    [[nodiscard]] RAYPICK_INLINE bool is_wanted(const ObjectView& object) const {
        return object.is_pickable &&
               (kind_ == PartKind::objects ? !objects.contains(object.index)
                                           : only_ == no_index || only_ == object.index);
    }

    [[nodiscard]] RAYPICK_INLINE bool is_seen(const Target& target) const {
        return kind_ == PartKind::objects ? objects.contains(object_of(target).index)
                                          : (target.parts & ~parts[target.patch]) == 0;
    }

    RAYPICK_INLINE void mark(const Target& target) {
        if (kind_ != PartKind::objects) {
            parts[target.patch] |= target.parts;
        } else if (target.parts != 0) {
            mark(object_of(target));
        }
    }

    /// For `PartKind::objects`.
    void mark(const ObjectView& object) {
        wanted_count_ -= objects.contains(object.index) ? 0 : 1;
        objects.insert(object.index);
    }

private:
    [[nodiscard]] const ObjectView& object_of(const Target& target) const {
        return tile_->objects[tile_->patches[target.patch].object];
    }

    PartKind kind_;
    std::uint32_t only_;
    const Tile* tile_ = nullptr;
    std::ptrdiff_t wanted_count_ = 0;
};

}  // namespace raypick::detail
