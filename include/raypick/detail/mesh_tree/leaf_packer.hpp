// Finds the vertices that a leaf's triangles share.
#pragma once

#include <array>
#include <cstdint>

#include <raypick/detail/mesh_tree/triangle_leaf.hpp>
#include <raypick/mesh/mesh_view.hpp>

namespace raypick::detail {

/// Numbers the distinct keys of one leaf after another. It is a hash table that is never cleared, since an
/// entry knows its age.
template <class Word, std::size_t Words>
class KeyNumbers {
public:
    using Key = std::array<Word, Words>;

    /// The numbering of one leaf.
    struct Round {
        std::uint64_t first;
        std::uint64_t next;

        [[nodiscard]] unsigned count() const { return static_cast<unsigned>(next - first); }
    };

    Round start() {
        last_start_ += 3 * leaf_capacity;
        return {last_start_, last_start_};
    }

    /// Whether a key is new is a coin toss, so nothing branches on it.
    RAYPICK_INLINE std::uint8_t number(const Key& key, Round& round) {
        std::uint64_t hash = 0;
        RAYPICK_UNROLL
        for (const Word word : key) {
            hash = (hash + word) * 0x9E3779B97F4A7C15U;
        }
        for (std::size_t bucket = hash >> (64 - table_bits);; bucket = (bucket + 1) % entries_.size()) {
            Entry& entry = entries_[bucket];
            const std::uint64_t if_old = 0 - ((entry.serial - round.first) >> 63U);  // every bit, or none
            Word difference = 0;
            RAYPICK_UNROLL
            for (std::size_t i = 0; i < Words; ++i) {
                difference |= entry.key[i] ^ key[i];
            }
            if ((difference & ~if_old) == 0) [[likely]] {
                entry.key = key;
                entry.serial += (round.next - entry.serial) & if_old;
                round.next -= if_old;
                return static_cast<std::uint8_t>(entry.serial - round.first);
            }
        }
    }

private:
    static constexpr unsigned table_bits = Words == 1 ? 9 : 8;

    struct Entry {
        Key key;
        std::uint64_t serial;
    };

    std::array<Entry, 1U << table_bits> entries_{};
    std::uint64_t last_start_ = 0;
};

/// Vertices are shared by index, and if that leaves too many, by position. So a soup or a flat-shaded mesh
/// packs as tightly as an indexed one.
template <Scalar T>
class LeafPacker {
public:
    /// Fills the rest of a leaf whose first `count` primitives are set, where `count` is from 1 to
    /// `leaf_capacity`. False if they have too many vertices. Their indices are in range.
    RAYPICK_NOINLINE bool pack(TriangleLeaf<T>& leaf, unsigned count, const MeshView<T>& mesh) {
        std::array<std::array<std::size_t, 3>, leaf_capacity> corners;  // uninitialised: written before read
        for (unsigned lane = 0; lane < count; ++lane) {
            const auto [a, b, c] = *mesh.vertices(leaf.primitives[lane]);
            corners[lane] = {a, b, c};
        }
        Vertices vertices;  // likewise
        auto round = by_index_.start();
        leaf.corners = {};
        for (unsigned lane = 0; lane < count; ++lane) {
            RAYPICK_UNROLL
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const std::size_t vertex = corners[lane][corner];
                vertices[leaf.corners[corner][lane] = by_index_.number({vertex}, round)] = vertex;
            }
        }
        const VertexView<Vec3<T>> positions = mesh.positions();
        const unsigned distinct =
            round.count() <= leaf_capacity ? round.count() : weld(leaf, vertices, round.count(), positions);
        if (distinct > leaf_capacity) {
            return false;
        }
        for (unsigned lane = 0; lane < leaf_capacity; ++lane) {
            leaf.set_vertex(lane, positions[vertices[lane * unsigned{lane < distinct}]]);
        }
        leaf.used = (1U << count) - 1;
        return true;
    }

private:
    using Bits = decltype(magnitude_bits(T{}));
    using Vertices = std::array<std::size_t, 3 * leaf_capacity>;

    /// Merges those of `count` vertices that are in one place, and returns how many are left.
    unsigned weld(TriangleLeaf<T>& leaf, Vertices& vertices, unsigned count,
                  const VertexView<Vec3<T>>& positions) {
        std::array<std::uint8_t, 3 * leaf_capacity> merged;  // uninitialised: written before read
        auto round = by_position_.start();
        for (unsigned i = 0; i < count; ++i) {
            const Vec3<T> at = positions[vertices[i]];
            merged[i] = by_position_.number(
                {std::bit_cast<Bits>(at.x), std::bit_cast<Bits>(at.y), std::bit_cast<Bits>(at.z)}, round);
        }
        if (round.count() <= leaf_capacity) {
            for (unsigned i = 0; i < count; ++i) {
                vertices[merged[i]] = vertices[i];
            }
            for (auto& row : leaf.corners) {
                for (std::uint8_t& lane : row) {
                    lane = merged[lane];
                }
            }
        }
        return round.count();
    }

    KeyNumbers<std::size_t, 1> by_index_;
    KeyNumbers<Bits, 3> by_position_;
};

}  // namespace raypick::detail
