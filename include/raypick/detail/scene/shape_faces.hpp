// What queries read of a shape's faces: the face of each element, and where the modelled edges, corners and
// centres are. `FaceTable` works these out.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include <raypick/detail/mesh_tree/half_edge.hpp>
#include <raypick/detail/mesh_tree/mesh_tree.hpp>
#include <raypick/detail/owned.hpp>

namespace raypick::detail {

/// Says what an element holds. Each of the first three kinds has a bit for each of its half-edges.
using FeatureBits = std::uint16_t;
inline constexpr FeatureBits edge_bits = 07;        ///< The half-edge is on the boundary of its face.
inline constexpr FeatureBits corner_bits = 070;     ///< It starts at a corner.
inline constexpr FeatureBits midpoint_bits = 0700;  ///< It has the midpoint of a whole edge.
inline constexpr FeatureBits center_bit = 01000;    ///< The element has the centre of its face.

/// Returns the one bit of a `kind` that is for this half-edge.
constexpr FeatureBits bit_for(FeatureBits kind, HalfEdge half_edge) {
    return static_cast<FeatureBits>(kind & 0111U << half_edge % 3);
}

/// A place on an element, which moves with it.
struct Anchor {
    std::uint32_t element = no_index;
    glm::dvec2 barycentric{0};
};

/// A centre that is not on the shape, as that of a hole or a washer is not.
struct LoosePoint {
    std::uint32_t owner;  ///< The index of the face or the chain that it is the centre of.
    glm::dvec3 local;
    double error_gain;  ///< The most by which it magnifies the rounding of the shape's coordinates.
    /// Places on what it is the centre of. An edge has one in each of its faces, since either may be culled.
    std::array<Anchor, 2> anchors;
};

struct LoosePoints {
    Array<LoosePoint> points;                            ///< They are in order of `owner`.
    CloudTree<float> tree{points.get_allocator().view};  ///< Its primitives are indices into `points`.
};

/// One half-edge of a chain.
struct Link {
    HalfEdge half_edge;
    std::uint32_t chain;
    bool is_reversed;  ///< Whether the half-edge runs against the chain.
    bool is_repeat;    ///< Whether it joins the same vertices as the link before it, for another face.
};

/// A modelled edge that is in several pieces. It runs from corner to corner, or round a loop that has none.
struct Chain {
    std::uint32_t first_link;
    std::uint32_t end_link;
    bool is_closed;
    /// The fraction along the piece that has `midpoint_bits`, in the chain's direction.
    double midpoint = 0;
};

/// What has happened to a shape.
struct ShapeChange {
    /// Whether only positions have changed, as in a refit. Otherwise anything may have.
    bool keeps_elements = false;
    /// The elements that have moved. If it is omitted, all of them may have.
    std::optional<std::span<const std::uint32_t>> moved = {};
    /// Whether it is a skinned mesh. An edit can only replace that by another, which the poses may not fit.
    bool drops_poses = false;
};

/// A face's index is its rank among the caller's numbers for the faces.
class ShapeFaces : public Allocated {
public:
    ShapeFaces(const ShapeFaces&) = delete;
    ShapeFaces& operator=(const ShapeFaces&) = delete;
    virtual ~ShapeFaces() = default;

    AllocatorView allocator;
    Array<std::uint32_t> numbers{allocator};     ///< The caller's number for each face, in ascending order.
    Array<std::uint32_t> face_index{allocator};  ///< The face of each element.
    /// For each element, its leaf times `leaf_capacity` plus its lane. It is `no_index` if it is not finite.
    Array<std::uint32_t> leaf_lanes{allocator};
    /// For each leaf, its face, or `no_index` if it has several.
    Array<std::uint32_t> leaf_faces{allocator};
    /// For each face, its centre or, if that is loose, the nearest point to it.
    Array<Anchor> centers{allocator};

    /// These are for each element, and then the unions over each leaf and each node. A union may have bits to
    /// spare after a refit. A point cloud has none of these features.
    Array<FeatureBits> features{allocator};
    Array<FeatureBits> leaf_features{allocator};
    Array<FeatureBits> node_features{allocator};

    Array<Chain> chains{allocator};
    Array<Link> links{allocator};  ///< Those of one chain are together, in order along it.
    LoosePoints face_centers{Array<LoosePoint>(allocator)};
    LoosePoints circle_centers{Array<LoosePoint>(allocator)};

    /// Brings all of this up to date with its shape, which must have as many elements as before.
    virtual void follow(const ShapeChange& change) = 0;

    [[nodiscard]] std::uint32_t number_of(std::uint32_t element) const {
        return numbers[face_index[element]];
    }

    [[nodiscard]] std::span<const std::uint32_t> elements_of(std::uint32_t face) const {
        return {by_face_.data() + face_starts_[face], by_face_.data() + face_starts_[face + 1]};
    }

    [[nodiscard]] FeatureBits features_below(Child child) const {
        return (child.is_leaf() ? leaf_features : node_features)[child.index()];
    }

    /// Returns a half-edge's index in `links`, or `no_index` if it is in no chain.
    RAYPICK_LAZY
    [[nodiscard]] std::uint32_t link_of(HalfEdge half_edge) const {
        const auto found =
            std::partition_point(deferred<Lazy>(by_half_edge_).begin(), by_half_edge_.end(),
                                 [&](std::uint32_t link) { return links[link].half_edge < half_edge; });
        return found != by_half_edge_.end() && links[*found].half_edge == half_edge ? *found : no_index;
    }

protected:
    explicit ShapeFaces(AllocatorView from) : allocator(from) {}

    Array<std::uint32_t> by_face_{allocator};  ///< The elements, sorted by face.
    /// Where each face starts in that, and where the last ends.
    Array<std::uint32_t> face_starts_{allocator};
    Array<std::uint32_t> by_half_edge_{allocator};  ///< The indices of `links`, sorted by half-edge.
};

/// Returns the loose point that belongs to a face or a chain, or null if it has none.
RAYPICK_LAZY
const LoosePoint* loose_point_of(const LoosePoints& loose, std::uint32_t owner) {
    const auto found = std::partition_point(deferred<Lazy>(loose).points.begin(), loose.points.end(),
                                            [owner](const LoosePoint& point) { return point.owner < owner; });
    return found != loose.points.end() && found->owner == owner ? &*found : nullptr;
}

}  // namespace raypick::detail
