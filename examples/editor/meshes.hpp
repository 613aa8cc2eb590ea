// Meshes with normals, and the shapes that the props are made of.
#pragma once

#include <memory>
#include <vector>

#include <glm/glm.hpp>

#include "support/asset.hpp"

namespace editor {

/// What is drawn.
struct Mesh : support::Model {
    std::vector<glm::vec3> normals;
    std::vector<glm::vec2> uvs = {};  ///< Empty unless it has a texture.
    std::shared_ptr<const support::Texture> texture = {};
    support::Primitive primitive = support::Primitive::triangle;
};

/// Whether it has no holes, and so has an inside for a cap to show.
bool is_closed(const support::Model& model);

/// Both ends of each edge that is not inside one of the faces, which are given for each triangle.
std::vector<glm::vec3> wires_of(const support::Model& model, const std::vector<std::uint32_t>& faces);

/// Smooth, but for its creases. Each corner gets a vertex of its own.
Mesh with_normals(const support::Model& model);

/// A mesh of a file, with its vertices as `posed` has them.
Mesh drawn(const support::AssetMesh& source, const support::Model& posed);

/// Scales a box so that its longest side is `size`, and stands it on the origin. Throws if it has no size.
glm::dmat4 fitting(const raypick::Aabb<float>& box, double size);

/// Turns a profile of (radius, y), listed from the bottom up, about the y axis.
support::Model lathe(const std::vector<glm::vec2>& profile);

/// A trefoil, about six units across.
support::Model knot();

// Both stand on the origin.
support::Model sphere(float radius);
support::Model torus(float radius, float tube_radius);

}  // namespace editor
