// The objects or parts that a region query has found visible so far on one tile.
#pragma once

#include <algorithm>
#include <vector>

#include <raypick/detail/screen/tile.hpp>
#include <raypick/detail/select/index_set.hpp>
#include <raypick/detail/select/part.hpp>

namespace raypick::detail {

/// Some parts of one of a tile's nodes. If objects are being selected, it stands for the node's object.
struct PartRef {
    std::uint32_t node;
    PartMask parts;
};

class VisibleSet {
public:
    /// For `PartKind::objects`, this holds the scene indices of the objects seen on any tile. They are not
    /// looked for again.
    IndexSet objects;
    /// For the other kinds, this holds the visible parts of each of the tile's nodes, and then of each of
    /// `opened`. Only leaves have any.
    std::vector<PartMask> parts;
    /// Leaves that the tile lists only as part of a patch of sprites.
    std::vector<TileNode> opened;
    /// More visible parts, of such leaves that are wholly in the region.
    std::vector<LeafParts> whole_leaves;

    /// Unless `only` is `no_index`, no other object is wanted.
    VisibleSet(PartKind kind, std::uint32_t only) : kind_(kind), only_(only) {}

    RAYPICK_LAZY
    void start(const Tile& tile) {
        tile_ = &tile;
        parts.assign(kind_ == PartKind::objects ? 0 : tile.nodes.size(), 0);
        opened.clear();
        whole_leaves.clear();
        wanted_count_ = std::count_if(tile.objects.begin(), tile.objects.end(),
                                      [this](const ObjectView& object) { return is_wanted(object); });
    }

    /// Returns the number by which a `PartRef` names a leaf at or below one of the tile's nodes.
    RAYPICK_LAZY
    RAYPICK_INLINE std::uint32_t open(std::uint32_t node, const ScreenBox& leaf) {
        if (kind_ == PartKind::objects || tile_->nodes[node].screen_box.child.is_leaf()) {
            return node;
        }
        deferred<Lazy>(opened).push_back({leaf, tile_->nodes[node].object});
        parts.push_back(0);
        return static_cast<std::uint32_t>(parts.size() - 1);
    }

    /// Returns whether no object of the tile is still wanted.
    [[nodiscard]] bool is_complete() const { return wanted_count_ == 0; }

    [[nodiscard]] RAYPICK_INLINE bool is_wanted(const ObjectView& object) const {
        return object.is_pickable &&
               (kind_ == PartKind::objects ? !objects.contains(object.index)
                                           : only_ == no_index || only_ == object.index);
    }

    [[nodiscard]] RAYPICK_INLINE bool is_seen(const PartRef& target) const {
        return kind_ == PartKind::objects ? objects.contains(object_of(target).index)
                                          : (target.parts & ~parts[target.node]) == 0;
    }

    RAYPICK_INLINE void mark(const PartRef& target) {
        if (kind_ != PartKind::objects) {
            parts[target.node] |= target.parts;
        } else if (target.parts != 0) {
            mark(object_of(target));
        }
    }

    /// This overload is for `PartKind::objects`.
    void mark(const ObjectView& object) {
        wanted_count_ -= objects.contains(object.index) ? 0 : 1;
        objects.insert(object.index);
    }

private:
    [[nodiscard]] const ObjectView& object_of(const PartRef& target) const {
        return tile_->objects[tile_->nodes[target.node].object];
    }

    PartKind kind_;
    std::uint32_t only_;
    const Tile* tile_ = nullptr;
    std::ptrdiff_t wanted_count_ = 0;
};

}  // namespace raypick::detail
