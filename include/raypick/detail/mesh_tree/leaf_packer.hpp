// Packs triangles into a leaf, storing each vertex that they share once.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <raypick/detail/mesh_tree/leaves.hpp>
#include <raypick/mesh/mesh_view.hpp>

namespace raypick::detail {

/// Gives the distinct keys of a leaf consecutive indices from zero. It is a hash table that is reused for
/// leaf after leaf without being cleared: an entry whose serial number is from an earlier leaf counts as
/// empty.
template <class Word, std::size_t Words>
class KeyIndexer {
public:
    using Key = std::array<Word, Words>;

    /// The serial numbers that one leaf has used, from `first` up to but not including `next`.
    struct Generation {
        std::uint64_t first;
        std::uint64_t next;

        [[nodiscard]] unsigned count() const { return static_cast<unsigned>(next - first); }
    };

    Generation start() {
        last_start_ += 3 * leaf_capacity;
        return {last_start_, last_start_};
    }

    /// Returns the index of `key`, which is the next free one if the key is new. Whether it is new is
    /// unpredictable, so nothing branches on that.
    RAYPICK_INLINE std::uint8_t index_of(const Key& key, Generation& generation) {
        std::uint64_t hash = 0;
        RAYPICK_UNROLL
        for (const Word word : key) {
            hash = (hash + word) * fibonacci_multiplier;
        }
        for (std::size_t bucket = hash >> (64 - table_bits);; bucket = (bucket + 1) % entries_.size()) {
            Entry& entry = entries_[bucket];
            const std::uint64_t stale_mask =
                0 - ((entry.serial - generation.first) >> 63U);  // all ones or zero
            Word difference = 0;
            RAYPICK_UNROLL
            for (std::size_t i = 0; i < Words; ++i) {
                difference |= entry.key[i] ^ key[i];
            }
            if ((difference & ~stale_mask) == 0) [[likely]] {
                entry.key = key;
                entry.serial += (generation.next - entry.serial) & stale_mask;
                generation.next -= stale_mask;
                return static_cast<std::uint8_t>(entry.serial - generation.first);
            }
        }
    }

private:
    /// A leaf has at most 48 keys, so the table is sparse and collisions are rare. Wider keys get fewer
    /// entries, to limit the cache that the table takes. Both sizes are tuned.
    static constexpr unsigned table_bits = Words == 1 ? 9 : 8;

    struct Entry {
        Key key;
        std::uint64_t serial;
    };

    std::array<Entry, 1U << table_bits> entries_{};
    std::uint64_t last_start_ = 0;
};

/// The caller's indices of the vertices of a leaf that was packed from a mesh, and is not empty.
struct LeafSources {
    std::array<std::array<std::size_t, 3>, leaf_capacity> of_triangle;
    /// Where vertices share a lane by position, this has one of them.
    std::array<std::size_t, leaf_capacity> of_lane;
    CornerLanes lanes;

    template <Scalar T>
    RAYPICK_INLINE LeafSources(const TriangleLeaf<T>& leaf,
                               const MeshView<T>& mesh) {  // uninitialised: filled below
        const PackedNumbers primitives = leaf.primitives();
        leaf.corners.unpack(lanes);
        of_lane.fill((*mesh.vertices(primitives[0]))[0]);
        for (unsigned lane = 0, count = leaf.count(); lane < count; ++lane) {
            const auto corners = *mesh.vertices(primitives[lane]);
            RAYPICK_UNROLL
            for (std::size_t corner = 0; corner < 3; ++corner) {
                of_lane[lanes[corner][lane]] = of_triangle[lane][corner] = corners[corner];
            }
        }
    }
};

/// Returns the leaf size to aim for in a mesh of this many triangles.
inline unsigned leaf_size_for(std::size_t triangle_count) {
    return lesser(target_leaf_size, triangles_that_fit(static_cast<std::uint32_t>(triangle_count)));
}

/// Which vertices of a leaf may be stored as one.
enum class Sharing {
    by_index,
    /// By index, and if that leaves too many, by position. So a soup or a flat-shaded mesh packs as tightly
    /// as an indexed one.
    by_index_or_position,
};

template <Scalar T>
class LeafPacker {
public:
    explicit LeafPacker(Sharing sharing = Sharing::by_index_or_position) : sharing_(sharing) {}

    /// Fills a leaf with triangle `index_of(element)` for each of `elements`, of which there are from 1 to
    /// `leaf_capacity`. Their indices must be in range. Returns false, and leaves it alone, if they do not
    /// fit.
    template <class Elements, class IndexOf>
    RAYPICK_INLINE bool pack(TriangleLeaf<T>& leaf, const Elements& elements, IndexOf index_of,
                             const MeshView<T>& mesh) {
        std::array<std::uint32_t, leaf_capacity> primitives;  // uninitialised: written before read
        std::uint32_t all_bits = 0;
        for (std::size_t lane = 0; lane < elements.size(); ++lane) {
            all_bits |= primitives[lane] = index_of(elements[lane]);
        }
        return elements.size() <= triangles_that_fit(all_bits) &&
               pack_triangles(leaf, {primitives.data(), elements.size()}, mesh);
    }

    /// Estimates how many triangles fit in a leaf, rounded up, from how many vertices the recent ones had.
    /// That is eight for separate quads, and a builder that aimed for more would leave its leaves half empty.
    [[nodiscard]] unsigned likely_leaf_size() const {
        return static_cast<unsigned>(leaf_capacity * recent_triangles_ / recent_vertices_ + 1);
    }

private:
    using Bits = decltype(magnitude_bits(T{}));
    /// The weight that the earlier leaves keep in `likely_leaf_size` at each new one. It is tuned.
    static constexpr float memory = 0.9F;

    using Vertices = std::array<std::size_t, 3 * leaf_capacity>;

    RAYPICK_NOINLINE bool pack_triangles(TriangleLeaf<T>& leaf, std::span<const std::uint32_t> primitives,
                                         const MeshView<T>& mesh) {
        const std::size_t count = primitives.size();
        std::array<std::array<std::size_t, 3>, leaf_capacity> corners;  // uninitialised: written before read
        for (std::size_t lane = 0; lane < count; ++lane) {
            const auto [a, b, c] = *mesh.vertices(primitives[lane]);
            corners[lane] = {a, b, c};
        }
        Vertices vertices;  // uninitialised: written before read
        auto generation = by_index_.start();
        CornerLanes lanes{};
        for (std::size_t lane = 0; lane < count; ++lane) {
            RAYPICK_UNROLL
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const std::size_t vertex = corners[lane][corner];
                vertices[lanes[corner][lane] = by_index_.index_of({vertex}, generation)] = vertex;
            }
        }
        const VertexView<Vec3<T>> positions = mesh.positions();
        const unsigned distinct = generation.count() <= leaf_capacity || sharing_ == Sharing::by_index
                                      ? generation.count()
                                      : weld(lanes, vertices, generation.count(), positions);
        // Fewer triangles always fit, so their vertices have not been welded.
        if (3 * count > leaf_capacity) {
            recent_triangles_ = recent_triangles_ * memory + static_cast<float>(count);
            recent_vertices_ = recent_vertices_ * memory + static_cast<float>(distinct);
        }
        if (distinct > leaf_capacity) {
            return false;
        }
        for (unsigned lane = 0; lane < leaf_capacity; ++lane) {
            leaf.set_vertex(lane, positions[vertices[lane * unsigned{lane < distinct}]]);
        }
        leaf.corners = PackedCorners::of(lanes);
        leaf.set_primitives(primitives);
        return true;
    }

    /// Merges those of the `count` vertices that have the same position, and returns how many are left.
    unsigned weld(CornerLanes& lanes, Vertices& vertices, unsigned count,
                  const VertexView<Vec3<T>>& positions) {
        std::array<std::uint8_t, 3 * leaf_capacity> merged;  // uninitialised: written before read
        auto generation = by_position_.start();
        for (unsigned i = 0; i < count; ++i) {
            const Vec3<T> at = positions[vertices[i]];
            merged[i] = by_position_.index_of(
                {std::bit_cast<Bits>(at.x), std::bit_cast<Bits>(at.y), std::bit_cast<Bits>(at.z)},
                generation);
        }
        if (generation.count() <= leaf_capacity) {
            for (unsigned i = 0; i < count; ++i) {
                vertices[merged[i]] = vertices[i];
            }
            for (auto& row : lanes) {
                for (std::uint8_t& lane : row) {
                    lane = merged[lane];
                }
            }
        }
        return generation.count();
    }

    Sharing sharing_;
    float recent_triangles_ = 1;
    float recent_vertices_ = 1;
    KeyIndexer<std::size_t, 1> by_index_;
    KeyIndexer<Bits, 3> by_position_;
};

}  // namespace raypick::detail
