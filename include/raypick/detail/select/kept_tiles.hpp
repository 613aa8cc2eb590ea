// The tiles that a SceneView keeps from one query to the next.
#pragma once

#include <array>
#include <vector>

#include <raypick/detail/screen/tiling.hpp>
#include <raypick/detail/select/entry_points.hpp>
#include <raypick/detail/select/part.hpp>
#include <raypick/view/camera.hpp>

namespace raypick::detail {

struct KeptTile {
    /// What a region that holds everything sees of one kind of part.
    struct Seen {
        std::vector<PartMask> parts;         ///< For each of the tile's patches.
        std::vector<std::uint32_t> objects;  ///< Those that it is known for. `no_index` stands for all.
    };

    PixelBox pixels;
    bool is_drawn = false;
    Tile tile = {};
    std::array<Seen, 3> seen = {};  ///< By `PartKind`, but for objects.
};

class KeptTiles final : public TileCache {
public:
    /// Enough for a 4K screen, in about 160 MB.
    static constexpr std::size_t capacity = 160;

    /// Returns the tiles in a view's cache, which it makes on first use.
    RAYPICK_LAZY
    static KeptTiles& in(Owned<TileCache>& cache) {
        if (cache.get() == nullptr) {
            cache = Owned<TileCache>(new Deferred<KeptTiles, Lazy>);
        }
        return static_cast<KeptTiles&>(*cache.get());
    }

    /// Forgets everything if the picture would differ from the one that was drawn.
    RAYPICK_LAZY
    void follow(const Lens& lens, std::uint64_t scene_revision) {
        const Picture picture{lens.world_to_upright(), lens.map().drawn_lo(), lens.map().drawn_hi(),
                              scene_revision};
        if (picture != picture_) {
            tiles_.clear();
            picture_ = picture;
        }
    }

    /// A place for each of the first of these tiles, as many as there is room for. Others are forgotten only
    /// when their room is needed.
    RAYPICK_LAZY
    std::vector<KeptTile*> places_for(const Tiling& tiling) {
        const auto count = static_cast<std::size_t>(lesser<std::uint64_t>(tiling.size(), capacity));
        Deferred<std::vector<KeptTile*>, Lazy> places(count);
        tiles_.reserve(capacity);
        Deferred<std::vector<std::uint8_t>, Lazy> is_taken(capacity);
        for (std::size_t i = 0; i < count; ++i) {
            const glm::ivec2 first = tiling[i].first;
            for (std::size_t kept = 0; kept < tiles_.size(); ++kept) {
                if (tiles_[kept].pixels.first == first) {
                    places[i] = &tiles_[kept];
                    is_taken[kept] = 1;
                }
            }
        }
        for (std::size_t i = 0, spare = 0; i < count; ++i) {
            if (places[i] == nullptr && tiles_.size() < capacity) {
                is_taken[tiles_.size()] = 1;
                places[i] = &tiles_.emplace_back(KeptTile{tiling[i]});
            } else if (places[i] == nullptr) {
                for (; is_taken[spare] != 0; ++spare) {
                }
                places[i] = &(tiles_[spare++] = KeptTile{tiling[i]});
            }
        }
        return places;
    }

private:
    struct Picture {
        glm::dmat4 world_to_upright{0};
        glm::dvec2 drawn_lo{0};
        glm::dvec2 drawn_hi{0};
        std::uint64_t scene_revision = 0;

        friend bool operator==(const Picture&, const Picture&) = default;
    };

    Picture picture_;
    std::vector<KeptTile> tiles_;
};

}  // namespace raypick::detail
