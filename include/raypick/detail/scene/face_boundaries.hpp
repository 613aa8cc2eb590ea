// Finds the modelled edges and corners of a shape that has faces. An edge is a stretch of the faces'
// boundaries from one corner to the next, or the whole of a loop that has no corner.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include <raypick/detail/math/curve.hpp>
#include <raypick/detail/mesh_tree/connectivity.hpp>
#include <raypick/detail/scene/shape_faces.hpp>
#include <raypick/detail/scene/shape_kind.hpp>

namespace raypick::detail {

/// Fills in `features`, `chains` and `links`, apart from the midpoints of chains and the centres of faces.
template <class Lazy = void>
class BoundaryTracer {
public:
    /// `kind` is a mesh or lines. The tracer borrows the rest.
    BoundaryTracer(const Connectivity<Lazy>& joints, ShapeKind kind, double precision, ShapeFaces& faces)
        : joints_(joints),
          kind_(kind),
          precision_(precision),
          faces_(faces),
          vertices_(joints.vertex_count()) {}

    void run() {
        for (std::uint32_t edge = 0; edge < joints_.edge_count(); ++edge) {
            add_if_boundary(edge);
        }
        for (Vertex& vertex : vertices_) {
            vertex.is_corner =
                vertex.degree != 0 &&
                (vertex.degree != 2 || pieces_[vertex.pieces[0]].faces != pieces_[vertex.pieces[1]].faces);
        }
        // What is left after the paths between corners is loops.
        for (const bool needs_corner : {true, false}) {
            for (std::uint32_t piece = 0; piece < pieces_.size(); ++piece) {
                for (const std::uint32_t end : pieces_[piece].ends) {
                    if (!pieces_[piece].is_traced && (!needs_corner || vertices_[end].is_corner)) {
                        trace(end, piece);
                    }
                }
            }
        }
        for (HalfEdge half_edge = 0; half_edge < 3 * faces_.features.size(); ++half_edge) {
            if (const std::uint32_t vertex = joints_.vertex(half_edge);
                vertex != no_index && vertices_[vertex].is_corner) {
                mark(corner_bits, half_edge);
            }
        }
    }

private:
    template <class Value>
    using List = Deferred<std::vector<Value>, Lazy>;

    /// An edge of the mesh that is on a boundary.
    struct Piece {
        std::uint32_t edge;
        std::array<std::uint32_t, 2> ends;
        std::array<std::uint32_t, 2> faces;  ///< The lowest and the highest of the faces that it bounds.
        bool is_traced = false;
    };

    struct Vertex {
        std::array<std::uint32_t, 2> pieces{};  ///< The first two that end here.
        std::uint32_t degree = 0;
        bool is_corner = false;
    };

    void mark(FeatureBits kind, HalfEdge half_edge) {
        faces_.features[element_of(half_edge)] |= bit_for(kind, half_edge);
    }
    [[nodiscard]] bool is_boundary(HalfEdge half_edge) const {
        return (faces_.features[element_of(half_edge)] & bit_for(edge_bits, half_edge)) != 0;
    }
    [[nodiscard]] std::uint32_t face_of(HalfEdge half_edge) const {
        return faces_.face_index[element_of(half_edge)];
    }

    /// An edge is inside a face if the face goes on from it to two different vertices. So a triangle's own
    /// back, in a mesh that has both sides, does not count.
    void add_if_boundary(std::uint32_t edge) {
        const auto apex = [this](HalfEdge side) { return joints_.vertex(next_of(next_of(side))); };
        sides_.assign(joints_.edge(edge).begin(), joints_.edge(edge).end());
        std::sort(sides_.begin(), sides_.end(),
                  [this](HalfEdge a, HalfEdge b) { return face_of(a) < face_of(b); });
        std::array<std::uint32_t, 2> bounded{no_index, 0};
        for (auto first = sides_.begin(), end = first; first != sides_.end(); first = end) {
            const std::uint32_t face = face_of(*first);
            end = std::find_if(first, sides_.end(), [&](HalfEdge side) { return face_of(side) != face; });
            if (std::all_of(first, end, [&](HalfEdge side) { return apex(side) == apex(*first); })) {
                std::for_each(first, end, [this](HalfEdge side) { mark(edge_bits, side); });
                bounded = {lesser(bounded[0], face), face};
            }
        }
        if (bounded[0] == no_index) {
            return;
        }
        const std::array ends{joints_.vertex(sides_[0]), joints_.vertex(next_of(sides_[0]))};
        for (const std::uint32_t end : ends) {
            if (Vertex& vertex = vertices_[end]; ++vertex.degree <= 2) {
                vertex.pieces[vertex.degree - 1] = static_cast<std::uint32_t>(pieces_.size());
            }
        }
        pieces_.push_back({edge, ends, bounded});
    }

    /// Follows the boundary from a vertex along one of its pieces, and splits it where its shape has corners.
    /// A polyline's faces are its curves as the caller has told them, so it is not split.
    void trace(std::uint32_t vertex, std::uint32_t piece) {
        const bool is_loop = !vertices_[vertex].is_corner;
        path_.clear();
        points_.assign(1, joints_.position(vertex));
        do {
            path_.push_back({vertex, piece});
            pieces_[piece].is_traced = true;
            vertex = pieces_[piece].ends[pieces_[piece].ends[0] == vertex ? 1 : 0];
            points_.push_back(joints_.position(vertex));
            piece = vertices_[vertex].pieces[vertices_[vertex].pieces[0] == piece ? 1 : 0];
        } while (!vertices_[vertex].is_corner && !pieces_[piece].is_traced);

        List<std::size_t> corners;
        if (kind_ == ShapeKind::mesh && path_.size() > 1) {
            corners = Curve<Lazy>(points_, is_loop, precision_).corners();
        }
        for (const std::size_t corner : corners) {
            vertices_[path_[corner].from].is_corner = true;
        }
        std::size_t first = is_loop && !corners.empty() ? corners.front() : 0;
        corners.push_back(first + path_.size());
        for (const std::size_t end : corners) {
            if (end > first) {
                add_edge(std::exchange(first, end), end, is_loop && corners.size() == 1);
            }
        }
    }

    /// Records the steps of `path_` from `first` to `end` as one edge. They may wrap round a loop.
    void add_edge(std::size_t first, std::size_t end, bool is_closed) {
        auto& links = deferred<Lazy>(faces_).links;
        const auto first_link = static_cast<std::uint32_t>(links.size());
        for (std::size_t index = first; index < end; ++index) {
            const Step& step = path_[index % path_.size()];
            bool is_repeat = false;
            for (const HalfEdge side : joints_.edge(pieces_[step.piece].edge)) {
                if (is_boundary(side) && end - first == 1) {
                    mark(midpoint_bits, side);
                } else if (is_boundary(side)) {
                    links.push_back({side, static_cast<std::uint32_t>(faces_.chains.size()),
                                     joints_.vertex(side) != step.from, std::exchange(is_repeat, true)});
                }
            }
        }
        if (end - first > 1) {
            deferred<Lazy>(faces_).chains.push_back(
                {first_link, static_cast<std::uint32_t>(links.size()), is_closed});
        }
    }

    struct Step {
        std::uint32_t from;  ///< The vertex at which the path enters the piece.
        std::uint32_t piece;
    };

    const Connectivity<Lazy>& joints_;
    ShapeKind kind_;
    double precision_;
    ShapeFaces& faces_;
    std::vector<Vertex> vertices_;
    std::vector<Piece> pieces_;
    // These are scratch space.
    List<HalfEdge> sides_;
    std::vector<Step> path_;
    List<glm::dvec3> points_;
};

}  // namespace raypick::detail
