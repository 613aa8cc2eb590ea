// Modelled parts for tests, as an STL file has them: triangles with no indices and no faces.
#pragma once

#include <numbers>
#include <vector>

#include <raypick/mesh/find_faces.hpp>

#include "support/scenes.hpp"

namespace test {

using Outline = std::vector<glm::vec2>;
using Soup = std::vector<glm::vec3>;

/// Both ends are included, so the last point of a whole circle is the first, but for rounding.
inline Outline arc(const glm::vec2& center, float radius, float from_degrees, float to_degrees, int pieces) {
    Outline points;
    for (int i = 0; i <= pieces; ++i) {
        const float angle = glm::radians(
            glm::mix(from_degrees, to_degrees, static_cast<float>(i) / static_cast<float>(pieces)));
        points.push_back(center + radius * glm::vec2(std::cos(angle), std::sin(angle)));
    }
    return points;
}

/// The quads between two rows of points. They face the side from which the second row is on the first's left.
inline Soup band(const Outline& first, float first_z, const Outline& second, float second_z) {
    Soup soup;
    for (std::size_t i = 0; i + 1 < first.size(); ++i) {
        soup.insert(soup.end(), {{first[i], first_z},
                                 {first[i + 1], first_z},
                                 {second[i + 1], second_z},
                                 {first[i], first_z},
                                 {second[i + 1], second_z},
                                 {second[i], second_z}});
    }
    return soup;
}

/// A flat fan from `hub` to an outline that runs anticlockwise and ends where it starts.
inline Soup fan(const glm::vec2& hub, const Outline& outline) {
    Soup soup;
    for (std::size_t i = 0; i + 1 < outline.size(); ++i) {
        soup.insert(soup.end(), {{hub, 0}, {outline[i], 0}, {outline[i + 1], 0}});
    }
    return soup;
}

/// A closed ring about `center` from z = -1 to z = 0, with radii of 1 and 3. Its faces are the top, the outer
/// wall, the bottom and the bore, each of 2 * `sides` triangles.
inline Soup washer(const glm::vec2& center = {0, 0}, int sides = 24) {
    const Outline outer = arc(center, 3, 0, 360, sides);
    const Outline inner = arc(center, 1, 0, 360, sides);
    return joined(joined(band(outer, 0, inner, 0), band(outer, -1, outer, 0)),
                  joined(band(inner, -1, outer, -1), band(inner, 0, inner, -1)));
}

/// Adds a mesh with the faces that are found on it, and one object of it.
inline rp::ObjectId put_part(rp::Scene<float>& scene, const Soup& soup,
                             const glm::mat4& transform = glm::mat4(1),
                             const rp::ObjectOptions& options = {}) {
    const rp::ShapeId shape = scene.add_shape(tree_of(soup));
    REQUIRE(scene.set_faces(shape, *rp::find_faces(rp::MeshView<float>{soup})));
    return *scene.add_object(shape, transform, options);
}

inline Soup soup_of(const support::Model& model) {
    Soup soup;
    soup.reserve(model.indices.size());
    for (const std::uint32_t index : model.indices) {
        soup.push_back(model.positions[index]);
    }
    return soup;
}

}  // namespace test
