// Meshes that own their buffers, and a few that need no file.
#pragma once

#include <cstdint>
#include <vector>

#include <raypick/core/aabb.hpp>
#include <raypick/mesh/mesh_view.hpp>

namespace support {

struct Model {
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> indices;  ///< Three for each triangle.

    [[nodiscard]] raypick::MeshView<float> view() const { return {positions, indices}; }
    [[nodiscard]] std::size_t triangle_count() const { return indices.size() / 3; }
    /// Around the finite positions.
    [[nodiscard]] raypick::Aabb<float> bounds() const;

    void append(const Model& other);
};

/// The same primitives, with one vertex for each position that they use, in the order of first use.
Model welded(const Model& model);

/// Each triangle split in four at its edges' midpoints, which neighbours share.
Model subdivided(const Model& model);

/// A closed, lumpy ball with no symmetry, of 8 * 4^levels triangles. The origin is inside, and sees all of
/// it.
Model pebble(int levels);

/// A closed box of twelve triangles that face outwards.
Model box(const glm::vec3& lo, const glm::vec3& hi);

/// An open tube of long triangles that face outwards, two for each of its `sides`.
Model tube(const glm::vec3& from, const glm::vec3& to, float radius, std::uint32_t sides);

/// A rectangle of two triangles. It faces the side from which `across` turns counter-clockwise to `up`.
Model quad(const glm::vec3& corner, const glm::vec3& across, const glm::vec3& up);

}  // namespace support
