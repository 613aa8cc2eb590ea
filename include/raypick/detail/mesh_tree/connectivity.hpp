// Which triangles or segments share a vertex or an edge. Vertices are welded by position, so indices, and
// the seams that normals and texture coordinates put in them, make no difference.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include <raypick/detail/math/polygon.hpp>
#include <raypick/detail/mesh_tree/half_edge.hpp>
#include <raypick/detail/tree/node.hpp>

namespace raypick::detail {

/// A union-find structure. Each set is named by its lowest member.
template <class Lazy = void>
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count) {
        for (std::uint32_t member = 0; member < count; ++member) {
            parents_[member] = member;
        }
    }

    std::uint32_t find(std::uint32_t member) {
        while (parents_[member] != member) {
            member = parents_[member] = parents_[parents_[member]];
        }
        return member;
    }

    void join(std::uint32_t a, std::uint32_t b) {
        a = find(a);
        b = find(b);
        parents_[greater(a, b)] = lesser(a, b);
    }

private:
    Deferred<std::vector<std::uint32_t>, Lazy> parents_;
};

template <class Lazy = void>
class Connectivity {
public:
    /// `simplex_at(element)` returns a `Simplex` with 2 or 3 `corners`, or none for an element to leave out.
    /// `precision` is the machine epsilon of its coordinates. An element that is not finite, or has a vertex
    /// twice, has no edges.
    template <class SimplexAt>
    Connectivity(std::size_t count, unsigned corners, double precision, SimplexAt simplex_at)
        : corners_(corners), vertices_(3 * count, no_index) {
        for (std::uint32_t element = 0; element < count; ++element) {
            const Simplex simplex = simplex_at(element);
            const auto& [a, b, c] = simplex.corners;
            for (unsigned corner = 0; corner < simplex.count && is_finite(a) && is_finite(b) && is_finite(c);
                 ++corner) {
                vertices_[3 * element + corner] = weld(simplex.corners[corner]);
            }
        }
        table_ = {};
        find_edges();
        if (weld_seams(precision)) {
            find_edges();
        }
    }

    [[nodiscard]] std::size_t vertex_count() const { return positions_.size(); }
    /// Returns the vertex that a half-edge starts at, or `no_index` if its element is not finite.
    [[nodiscard]] std::uint32_t vertex(HalfEdge half_edge) const { return vertices_[half_edge]; }
    [[nodiscard]] const glm::dvec3& position(std::uint32_t vertex) const { return positions_[vertex]; }

    [[nodiscard]] std::uint32_t edge_count() const { return static_cast<std::uint32_t>(starts_.size() - 1); }
    /// Returns the half-edges that join one pair of vertices, in either direction.
    [[nodiscard]] std::span<const HalfEdge> edge(std::uint32_t index) const {
        return {half_edges_.data() + starts_[index], half_edges_.data() + starts_[index + 1]};
    }

private:
    using Indices = Deferred<std::vector<std::uint32_t>, Lazy>;

    /// The two sides of a seam were often computed apart, as sin 0 and sin 2π are. They are one vertex if
    /// they are within this many rounding steps, and this fraction of the edges that meet there.
    static constexpr double seam_steps = 4;
    static constexpr double max_seam_fraction = 1.0 / 16;
    /// Each vertex of an open edge is compared with at most this many others, which keeps the time linear.
    static constexpr std::size_t seam_neighbours = 32;

    static std::uint64_t bits_of(double value) {
        return magnitude_bits(value) == 0 ? 0 : std::bit_cast<std::uint64_t>(value);  // so that -0 is 0
    }

    /// Returns the slot of `table_` that holds a position, or the empty one where it belongs.
    std::uint32_t& slot_for(const glm::dvec3& position) {
        std::uint64_t hash = 0;
        for (const double value : {position.x, position.y, position.z}) {
            hash = (std::rotl(hash, 32) ^ bits_of(value) ^ bits_of(value) >> 32U) * fibonacci_multiplier;
        }
        for (auto slot = static_cast<std::size_t>(hash >> 32U);; ++slot) {
            if (std::uint32_t& held = table_[slot & (table_.size() - 1)];
                held == no_index || positions_[held] == position) {
                return held;
            }
        }
    }

    std::uint32_t weld(const glm::dvec3& position) {
        if (2 * positions_.size() >= table_.size()) {
            table_.assign(std::bit_ceil(4 * positions_.size() + vertices_.size() / 3 + 1), no_index);
            for (std::uint32_t vertex = 0; vertex < positions_.size(); ++vertex) {
                slot_for(positions_[vertex]) = vertex;
            }
        }
        std::uint32_t& held = slot_for(position);
        if (held == no_index) {
            held = static_cast<std::uint32_t>(positions_.size());
            positions_.push_back(position);
        }
        return held;
    }

    [[nodiscard]] std::uint32_t lower_end(HalfEdge half_edge) const {
        return lesser(vertex(half_edge), vertex(next_of(half_edge)));
    }
    [[nodiscard]] std::uint32_t upper_end(HalfEdge half_edge) const {
        return greater(vertex(half_edge), vertex(next_of(half_edge)));
    }

    template <class Visit>
    void each_half_edge(Visit visit) const {
        for (HalfEdge first = 0; first < vertices_.size(); first += 3) {
            const std::uint32_t last = vertex(first + 2);
            if (vertex(first) != vertex(first + 1) && vertex(first) != last && vertex(first + 1) != last) {
                for (unsigned corner = 0; corner < (corners_ == 3 ? 3U : 1U); ++corner) {
                    visit(first + corner);
                }
            }
        }
    }

    /// Sorts the half-edges by their lower vertex, by counting, and then those of each vertex by the other.
    void find_edges() {
        Indices ends(vertex_count() + 1);
        each_half_edge([&](HalfEdge half_edge) { ++ends[lower_end(half_edge) + 1]; });
        for (std::size_t vertex = 1; vertex < ends.size(); ++vertex) {
            ends[vertex] += ends[vertex - 1];
        }
        half_edges_.resize(ends.back());
        each_half_edge([&](HalfEdge half_edge) { half_edges_[ends[lower_end(half_edge)]++] = half_edge; });
        starts_.clear();
        Deferred<std::vector<std::uint64_t>, Lazy> keys;
        std::uint32_t next = 0;
        for (const std::uint32_t end : ends) {
            keys.clear();
            for (std::uint32_t i = next; i < end; ++i) {
                keys.push_back(std::uint64_t{upper_end(half_edges_[i])} << 32U | half_edges_[i]);
            }
            std::sort(keys.begin(), keys.end());
            for (std::size_t i = 0; i < keys.size(); ++i, ++next) {
                half_edges_[next] = static_cast<HalfEdge>(keys[i]);
                if (i == 0 || keys[i] >> 32U != keys[i - 1] >> 32U) {
                    starts_.push_back(next);
                }
            }
        }
        starts_.push_back(next);
    }

    struct SeamVertex {
        double height;  ///< Its position along the direction that the seam's vertices are sorted in.
        double reach;   ///< How far away another may be, and still be the same vertex.
        std::uint32_t vertex;
    };

    /// Returns the vertices of the edges that only one element has.
    [[nodiscard]] std::vector<SeamVertex> open_vertices(double precision) const {
        Deferred<std::vector<double>, Lazy> longest(vertex_count());
        for (std::uint32_t index = 0; index < edge_count(); ++index) {
            if (const std::span<const HalfEdge> sides = edge(index); sides.size() == 1) {
                const std::array ends{lower_end(sides[0]), upper_end(sides[0])};
                // The element's other edge counts too, since the open ones round a pole have no length.
                const std::uint32_t third = corners_ == 3 ? vertex(next_of(next_of(sides[0]))) : ends[0];
                const double size = greater(largest_magnitude(position(ends[0]) - position(ends[1])),
                                            largest_magnitude(position(ends[0]) - position(third)));
                for (const std::uint32_t end : ends) {
                    longest[end] = greater(longest[end], size);
                }
            }
        }
        // No modelled edge is likely to be perpendicular to this direction. Its components add up to one.
        const glm::dvec3 direction(0.2719, 0.4142, 0.3139);
        std::vector<SeamVertex> open;
        for (std::uint32_t vertex = 0; vertex < vertex_count(); ++vertex) {
            if (longest[vertex] > 0) {
                const double size = greater(longest[vertex], largest_magnitude(position(vertex)));
                open.push_back({glm::dot(direction, position(vertex)),
                                lesser(seam_steps * precision * size, max_seam_fraction * longest[vertex]),
                                vertex});
            }
        }
        return open;
    }

    /// Welds the vertices of open edges that differ only by rounding. Returns whether there were any.
    bool weld_seams(double precision) {
        std::vector<SeamVertex> open = open_vertices(precision);
        std::sort(open.begin(), open.end(), [](const SeamVertex& a, const SeamVertex& b) {
            return a.height != b.height ? a.height < b.height : a.vertex < b.vertex;
        });
        DisjointSets<Lazy> same(open.empty() ? 0 : vertex_count());
        bool has_welded = false;
        for (std::size_t i = 0; i < open.size(); ++i) {
            const std::size_t end = lesser(open.size(), i + 1 + seam_neighbours);
            for (std::size_t j = i + 1; j < end && open[j].height - open[i].height <= open[i].reach; ++j) {
                if (largest_magnitude(position(open[i].vertex) - position(open[j].vertex)) <=
                    lesser(open[i].reach, open[j].reach)) {
                    same.join(open[i].vertex, open[j].vertex);
                    has_welded = true;
                }
            }
        }
        for (std::size_t i = 0; has_welded && i < vertices_.size(); ++i) {
            vertices_[i] = vertices_[i] != no_index ? same.find(vertices_[i]) : no_index;
        }
        return has_welded;
    }

    unsigned corners_;
    Indices vertices_;  ///< The vertex of each half-edge.
    Deferred<std::vector<glm::dvec3>, Lazy> positions_;
    Indices table_;       ///< An open hash table of vertices, which is used only while welding.
    Indices half_edges_;  ///< Those of one edge are together.
    Indices starts_;      ///< For each edge, where it starts in `half_edges_`, and then where the last ends.
};

}  // namespace raypick::detail
