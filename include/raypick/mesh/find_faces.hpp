// Finds the faces of a mesh that comes with none, as an STL file does.
#pragma once

#include <cstdint>
#include <numbers>
#include <vector>

#include <raypick/mesh/mesh_view.hpp>

namespace raypick {

struct FindFacesOptions {
    /// Two triangles that share an edge are in one face unless the surface turns there by more than this many
    /// radians. The default is 30 degrees.
    double crease_angle = std::numbers::pi / 6;
};

/// Returns the face of each triangle, for `Scene::set_faces`. Faces are numbered from zero, in the order of
/// their first triangles. Vertices are welded by position, and the triangles need not be wound alike. Fails
/// wherever `mesh.validate()` does, or if the angle is not from 0 to π.
template <Scalar T>
[[nodiscard]] Result<std::vector<std::uint32_t>> find_faces(const MeshView<T>& mesh,
                                                            const FindFacesOptions& options = {}) {
    return detail::FaceSearch<T>::find_faces(mesh, options);
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/mesh_tree/find_faces_impl.hpp>
#endif
