// The definition of `find_faces`: a flood across every edge that is no crease.
#pragma once

#include <utility>
#include <vector>

#include <raypick/detail/mesh_tree/connectivity.hpp>
#include <raypick/mesh/find_faces.hpp>

namespace raypick::detail {

template <Scalar T>
class CreaseFlood {
public:
    /// The mesh must be valid.
    explicit CreaseFlood(const MeshView<T>& mesh)
        : count_(static_cast<std::uint32_t>(mesh.triangle_count())),
          joints_(
              count_, 3, epsilon<T>,
              [&mesh](std::uint32_t primitive) {
                  const Triangle<T> triangle = *mesh.triangle(primitive);
                  return Simplex{{glm::dvec3(triangle.a), glm::dvec3(triangle.b), glm::dvec3(triangle.c)}};
              }),
          normals_(count_, glm::vec3(0)),
          across_(3 * std::size_t{count_}, no_index) {
        for (std::uint32_t edge = 0; edge < joints_.edge_count(); ++edge) {
            const std::span<const HalfEdge> sides = joints_.edge(edge);
            for (std::size_t i = 0; i < sides.size(); ++i) {
                across_[sides[i]] = sides[(i + 1) % sides.size()];
            }
        }
        for (std::uint32_t triangle = 0; triangle < count_; ++triangle) {
            normals_[triangle] = has_edges(triangle) ? normal_at(triangle) : glm::vec3(0);
        }
    }

    [[nodiscard]] std::vector<std::uint32_t> faces(double crease_angle) const {
        // Unit normals are this far apart at the crease angle.
        const double max_chord = 2 * std::sin(lesser(crease_angle + angle_tolerance, std::numbers::pi) / 2);
        DisjointSets<T> patches(count_);
        for (std::uint32_t edge = 0; edge < joints_.edge_count(); ++edge) {
            const std::span<const HalfEdge> sides = joints_.edge(edge);
            for (std::size_t i = 0; i < sides.size(); ++i) {
                for (std::size_t j = i + 1; j < lesser(sides.size(), i + max_sheets); ++j) {
                    const glm::dvec3 own(normals_[element_of(sides[i])]);
                    const glm::dvec3 other(normals_[element_of(sides[j])]);
                    if (glm::distance(own, winding_between(sides[i], sides[j]) * other) <= max_chord) {
                        patches.join(element_of(sides[i]), element_of(sides[j]));
                    }
                }
            }
        }
        // A triangle that draws nothing takes the face of the one before it, so that it adds none.
        std::vector<std::uint32_t> faces(count_);
        std::uint32_t next = 0;
        for (std::uint32_t triangle = 0; triangle < count_; ++triangle) {
            if (const std::uint32_t first = patches.find(triangle); first != triangle) {
                faces[triangle] = faces[first];
            } else {
                faces[triangle] = has_edges(triangle) ? next++ : (triangle > 0 ? faces[triangle - 1] : 0);
            }
        }
        return faces;
    }

private:
    /// A turn of just the crease angle, as a prism of twelve sides has at the default, is no crease whichever
    /// way its rounding falls. This is in radians.
    static constexpr double angle_tolerance = 1e-3;
    /// The triangles of an edge are paired with at most this many others, which keeps the time linear.
    static constexpr std::size_t max_sheets = 8;
    /// A triangle that is no more than this many rounding steps high has no normal of its own.
    static constexpr double sliver_steps = 4;
    /// The search for a sliver's normal crosses at most this many other slivers.
    static constexpr int max_slivers = 64;

    [[nodiscard]] bool has_edges(std::uint32_t triangle) const { return across_[3 * triangle] != no_index; }

    /// Returns 1 if two triangles that share an edge are wound alike, and -1 if not.
    [[nodiscard]] double winding_between(HalfEdge a, HalfEdge b) const {
        return joints_.vertex(a) != joints_.vertex(b) ? 1 : -1;
    }

    /// A sliver takes the normal of the triangle across its longest side, and so joins that one without
    /// bridging a crease.
    [[nodiscard]] glm::vec3 normal_at(std::uint32_t triangle) const {
        double sign = 1;
        HalfEdge entered = no_index;
        for (int slivers = 0;; ++slivers) {
            const auto start = [this](HalfEdge side) { return joints_.position(joints_.vertex(side)); };
            const auto along = [&start](HalfEdge side) { return start(next_of(side)) - start(side); };
            HalfEdge exit = no_index;
            double longest = 0;
            double size = 0;
            for (HalfEdge side = 3 * triangle; side < 3 * triangle + 3; ++side) {
                if (side != entered && across_[side] != side &&
                    (exit == no_index || glm::length(along(side)) > glm::length(along(exit)))) {
                    exit = side;
                }
                longest = greater(longest, glm::length(along(side)));
                size = greater(size, largest_magnitude(start(side)));
            }
            const glm::dvec3 normal = strict_cross(along(3 * triangle), along(3 * triangle + 1));
            if (glm::length(normal) > sliver_steps * epsilon<T> * size * longest || exit == no_index ||
                slivers == max_slivers) {
                return glm::vec3(is_finite(normal) ? sign * unit(normal) : glm::dvec3(0));
            }
            entered = across_[exit];
            sign *= winding_between(exit, entered);
            triangle = element_of(entered);
        }
    }

    std::uint32_t count_;
    Connectivity<T> joints_;
    Deferred<std::vector<glm::vec3>, T> normals_;
    /// For each half-edge, the next one on the same edge. That is itself on an open edge.
    Deferred<std::vector<HalfEdge>, T> across_;
};

template <Scalar T>
Result<std::vector<std::uint32_t>> FaceSearch<T>::find_faces(const MeshView<T>& mesh,
                                                             const FindFacesOptions& options) {
    if (!is_finite(options.crease_angle) || options.crease_angle < 0 ||
        options.crease_angle > std::numbers::pi) {
        return make_error(ErrorCode::invalid_argument, {"the crease angle must be from 0 to pi radians"});
    }
    if (const Result<void> valid = mesh.validate(); !valid) {
        return valid.error();
    }
    return CreaseFlood<T>(mesh).faces(options.crease_angle);
}

}  // namespace raypick::detail
