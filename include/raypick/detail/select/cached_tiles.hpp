// The tiles that a `SceneView` caches from one query to the next.
#pragma once

#include <array>
#include <vector>

#include <raypick/detail/screen/tiling.hpp>
#include <raypick/detail/select/entry_points.hpp>
#include <raypick/detail/select/part.hpp>
#include <raypick/view/camera.hpp>

namespace raypick::detail {

struct CachedTile {
    /// The parts of one kind that are visible anywhere on the tile, whatever the region.
    struct Seen {
        std::vector<PartMask> parts;  ///< One mask for each of the tile's nodes.
        /// The objects that `parts` is complete for. `no_index` stands for all.
        std::vector<std::uint32_t> objects;
    };

    PixelBox pixels;
    bool is_drawn = false;
    Tile tile = {};
    std::array<Seen, 3> seen = {};  ///< One entry for each `PartKind` except `objects`.
};

class CachedTiles final : public TileCache {
public:
    /// This many tiles cover a 4K screen, in about 160 MB. A query draws any further tiles afresh each time.
    static constexpr std::size_t capacity = 160;

    /// Returns the tiles in a view's cache, which it makes on first use.
    RAYPICK_LAZY
    static CachedTiles& in(Owned<TileCache>& cache) {
        if (cache.get() == nullptr) {
            cache = Owned<TileCache>(new Deferred<CachedTiles, Lazy>);
        }
        return static_cast<CachedTiles&>(*cache.get());
    }

    /// Drops every tile if the camera, the viewport or the scene has changed since they were drawn.
    RAYPICK_LAZY
    void invalidate_if_changed(const Lens& lens, std::uint64_t scene_revision) {
        const CacheKey key{lens.world_to_upright(), lens.map().drawn_lo(), lens.map().drawn_hi(),
                           scene_revision};
        if (key != key_) {
            tiles_.clear();
            key_ = key;
        }
    }

    /// Returns a cache slot for each of the first `capacity` tiles of `tiling`. Other tiles are evicted only
    /// when their slots are needed.
    RAYPICK_LAZY
    std::vector<CachedTile*> slots_for(const Tiling& tiling) {
        const auto count = static_cast<std::size_t>(lesser<std::uint64_t>(tiling.size(), capacity));
        Deferred<std::vector<CachedTile*>, Lazy> assigned(count);
        tiles_.reserve(capacity);
        Deferred<std::vector<std::uint8_t>, Lazy> is_taken(capacity);
        for (std::size_t i = 0; i < count; ++i) {
            const glm::ivec2 first = tiling[i].first;
            for (std::size_t slot = 0; slot < tiles_.size(); ++slot) {
                if (tiles_[slot].pixels.first == first) {
                    assigned[i] = &tiles_[slot];
                    is_taken[slot] = 1;
                }
            }
        }
        for (std::size_t i = 0, spare = 0; i < count; ++i) {
            if (assigned[i] == nullptr && tiles_.size() < capacity) {
                is_taken[tiles_.size()] = 1;
                assigned[i] = &tiles_.emplace_back(CachedTile{tiling[i]});
            } else if (assigned[i] == nullptr) {
                for (; is_taken[spare] != 0; ++spare) {
                }
                assigned[i] = &(tiles_[spare++] = CachedTile{tiling[i]});
            }
        }
        return assigned;
    }

private:
    struct CacheKey {
        glm::dmat4 world_to_upright{0};
        glm::dvec2 drawn_lo{0};
        glm::dvec2 drawn_hi{0};
        std::uint64_t scene_revision = 0;

        friend bool operator==(const CacheKey&, const CacheKey&) = default;
    };

    CacheKey key_;
    std::vector<CachedTile> tiles_;
};

}  // namespace raypick::detail
