#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>
#include <tuple>

#include <glm/ext/matrix_transform.hpp>
#include <glm/ext/scalar_constants.hpp>

#include "editor/meshes.hpp"

namespace editor {
namespace {

/// A position as its bits, which can be sorted even if one is a NaN.
using Bits = std::array<std::uint32_t, 3>;

/// The two ends of the edge that starts at one corner of a triangle. Adding zero turns -0 to 0.
std::pair<Bits, Bits> edge_from(const support::Model& model, std::size_t corner) {
    const auto at = [&model](std::size_t nth) {
        return std::bit_cast<Bits>(model.positions[model.indices[nth]] + 0.0F);
    };
    return {at(corner), at(corner / 3 * 3 + (corner + 1) % 3)};
}

/// An arc of (radius, y) that starts at its lowest point, on y = 0.
std::vector<glm::vec2> arc(float center, float radius, int half_turns) {
    std::vector<glm::vec2> profile;
    for (int step = 0; step <= 12 * half_turns; ++step) {
        const float angle = glm::pi<float>() * static_cast<float>(step) / 12;
        // The sine of a rounded pi is not zero, and would leave a hole.
        const float sine = step % 12 == 0 ? 0 : std::sin(angle);
        profile.emplace_back(center + radius * sine, radius - radius * std::cos(angle));
    }
    return profile;
}

/// Joins rings of points. `point_at(ring, angle)` runs anticlockwise about the way that the rings advance.
template <class PointAt>
support::Model tube(std::size_t rings, PointAt point_at) {
    constexpr std::uint32_t sides = 28;
    support::Model model;
    for (std::uint32_t i = 0; i < rings * sides; ++i) {
        model.positions.push_back(
            point_at(i / sides, 2 * glm::pi<float>() * static_cast<float>(i % sides) / sides));
        if (const std::uint32_t next = i - i % sides + (i + 1) % sides; i >= sides) {
            model.indices.insert(model.indices.end(), {i - sides, next - sides, next, i - sides, next, i});
        }
    }
    return model;
}

}  // namespace

bool is_closed(const support::Model& model) {
    // Each edge must be walked as often one way as the other.
    std::vector<std::pair<Bits, Bits>> forwards;
    std::vector<std::pair<Bits, Bits>> backwards;
    for (std::size_t corner = 0; corner < model.indices.size(); ++corner) {
        const auto [from, to] = forwards.emplace_back(edge_from(model, corner));
        backwards.emplace_back(to, from);
    }
    std::sort(forwards.begin(), forwards.end());
    std::sort(backwards.begin(), backwards.end());
    return forwards == backwards;
}

std::vector<glm::vec3> wires_of(const support::Model& model, const std::vector<std::uint32_t>& faces) {
    std::vector<std::tuple<Bits, Bits, std::uint32_t>> sides;
    for (std::size_t corner = 0; corner < model.indices.size(); ++corner) {
        const auto [from, to] = edge_from(model, corner);
        sides.emplace_back(std::min(from, to), std::max(from, to), faces[corner / 3]);
    }
    std::sort(sides.begin(), sides.end());
    std::vector<glm::vec3> ends;
    for (std::size_t i = 0; i < sides.size(); ++i) {
        if ((i == 0 || sides[i] != sides[i - 1]) && (i + 1 == sides.size() || sides[i] != sides[i + 1])) {
            ends.insert(ends.end(), {std::bit_cast<glm::vec3>(std::get<0>(sides[i])),
                                     std::bit_cast<glm::vec3>(std::get<1>(sides[i]))});
        }
    }
    return ends;
}

Mesh with_normals(const support::Model& model) {
    const auto area_normal = [&model](std::size_t corner) {
        const auto at = [&](std::size_t nth) { return model.positions[model.indices[corner / 3 * 3 + nth]]; };
        return glm::cross(at(1) - at(0), at(2) - at(0));
    };
    std::vector<std::vector<glm::vec3>> around(model.positions.size());
    for (std::size_t corner = 0; corner < model.indices.size(); ++corner) {
        around[model.indices[corner]].push_back(area_normal(corner));
    }
    Mesh mesh;
    for (std::size_t corner = 0; corner < model.indices.size(); ++corner) {
        const glm::vec3 own = area_normal(corner);
        glm::vec3 sum(0);
        // The hub of a large fan is left flat, or it would take time in the square of its faces.
        const std::vector<glm::vec3>& neighbours = around[model.indices[corner]];
        for (const glm::vec3& other : neighbours.size() > 64 ? std::span(&own, 1) : std::span(neighbours)) {
            sum +=
                glm::dot(own, other) > 0.75F * glm::length(own) * glm::length(other) ? other : glm::vec3(0);
        }
        mesh.positions.push_back(model.positions[model.indices[corner]]);
        mesh.normals.push_back(sum == glm::vec3(0) ? glm::vec3(0, 1, 0) : glm::normalize(sum));
        mesh.indices.push_back(static_cast<std::uint32_t>(corner));
    }
    return mesh;
}

Mesh drawn(const support::AssetMesh& source, const support::Model& posed) {
    if (source.primitive != support::Primitive::triangle) {
        // Points and lines have no normals. Lighting them as a ball would be lit gives them some shape.
        Mesh mesh{posed, {}, {}, {}, source.primitive};
        const glm::vec3 center = posed.bounds().center();
        for (const glm::vec3& position : posed.positions) {
            mesh.normals.push_back(position == center ? glm::vec3(0, 1, 0)
                                                      : glm::normalize(position - center));
        }
        return mesh;
    }
    Mesh mesh = with_normals(posed);
    mesh.texture = source.material.cut_out;
    for (std::size_t corner = 0; mesh.texture && corner < posed.indices.size(); ++corner) {
        mesh.uvs.push_back(source.uvs[posed.indices[corner]]);
    }
    return mesh;
}

glm::dmat4 fitting(const raypick::Aabb<float>& box, double size) {
    const glm::dvec3 sides = glm::dvec3(box.hi) - glm::dvec3(box.lo);
    const double longest = glm::max(sides.x, glm::max(sides.y, sides.z));
    if (longest <= 0) {
        throw std::runtime_error("the model has no size: its finite vertices are all at one point");
    }
    const glm::dvec3 foot = glm::dvec3(box.lo) + sides * glm::dvec3(0.5, 0, 0.5);
    return glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(size / longest)), -foot);
}

support::Model lathe(const std::vector<glm::vec2>& profile) {
    return tube(profile.size(), [&profile](std::size_t ring, float angle) {
        return glm::vec3(profile[ring].x * std::sin(angle), profile[ring].y,
                         profile[ring].x * std::cos(angle));
    });
}

support::Model knot() {
    constexpr std::size_t rings = 96;
    const auto path = [](std::size_t ring) {
        const float t = 2 * glm::pi<float>() * static_cast<float>(ring % rings) / rings;
        return glm::vec3(std::sin(t) + 2 * std::sin(2 * t), 2 * std::cos(2 * t) - std::cos(t),
                         std::sin(3 * t));
    };
    return tube(rings + 1, [&path](std::size_t ring, float angle) {
        const glm::vec3 along = glm::normalize(path(ring + 1) - path(ring + rings - 1));
        const glm::vec3 across = glm::normalize(glm::cross(along, glm::vec3(0, 0, 1)));
        return path(ring) + 0.55F * (std::cos(angle) * across + std::sin(angle) * glm::cross(along, across));
    });
}

support::Model sphere(float radius) {
    return lathe(arc(0, radius, 1));
}

support::Model torus(float radius, float tube_radius) {
    return lathe(arc(radius, tube_radius, 2));
}

}  // namespace editor
