// Box, circle and lasso selection of faces, edges, vertices, segments and points.
#pragma once

#include <compare>

#include <raypick/scene/proximity.hpp>
#include <raypick/select/region.hpp>
#include <raypick/select/scene_view.hpp>
#include <raypick/select/selection.hpp>
#include <raypick/view/camera.hpp>

namespace raypick {

/// An edge of a mesh, as two vertex indices with the lower first.
struct Edge {
    std::uint32_t a = 0;
    std::uint32_t b = 0;

    friend constexpr auto operator<=>(const Edge&, const Edge&) = default;
};

/// Returns the indices of one object's elements in a region: the triangles of a mesh, the segments of a
/// polyline, or the points of a cloud. Fails if the region is invalid, or the object is stale or has no
/// elements.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] Result<Selection<std::uint32_t>> select_elements(const detail::AnyCamera auto& camera,
                                                               const Region& region,
                                                               const Scene<T, Policy>& scene, ObjectId object,
                                                               const SelectOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::select_elements(detail_lens(camera), detail_shape(region),
                                                     {detail_store(scene), options}, object);
}

template <Scalar T>
[[nodiscard]] Result<Selection<std::uint32_t>> select_elements(const detail::AnyCamera auto& camera,
                                                               const Region& region, SceneView<T>& view,
                                                               ObjectId object) {
    return detail::ScreenQueries<T>::select_elements(detail_lens(camera), detail_shape(region),
                                                     detail_target(view), object);
}

/// Returns the numbers that `Scene::set_faces` gave to one object's faces in a region. A face touches it if
/// any of its elements does, and is enclosed if all of them are, hidden or not. For a shape with no faces,
/// this is `select_elements`.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] Result<Selection<std::uint32_t>> select_faces(const detail::AnyCamera auto& camera,
                                                            const Region& region,
                                                            const Scene<T, Policy>& scene, ObjectId object,
                                                            const SelectOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::select_faces(detail_lens(camera), detail_shape(region),
                                                  {detail_store(scene), options}, object);
}

template <Scalar T>
[[nodiscard]] Result<Selection<std::uint32_t>> select_faces(const detail::AnyCamera auto& camera,
                                                            const Region& region, SceneView<T>& view,
                                                            ObjectId object) {
    return detail::ScreenQueries<T>::select_faces(detail_lens(camera), detail_shape(region),
                                                  detail_target(view), object);
}

/// Returns the elements in a region as `select_elements` does, but of every object.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] Result<Selection<ObjectElement>> select_all_elements(const detail::AnyCamera auto& camera,
                                                                   const Region& region,
                                                                   const Scene<T, Policy>& scene,
                                                                   const SelectOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::select_all_elements(detail_lens(camera), detail_shape(region),
                                                         {detail_store(scene), options});
}

template <Scalar T>
[[nodiscard]] Result<Selection<ObjectElement>> select_all_elements(const detail::AnyCamera auto& camera,
                                                                   const Region& region, SceneView<T>& view) {
    return detail::ScreenQueries<T>::select_all_elements(detail_lens(camera), detail_shape(region),
                                                         detail_target(view));
}

/// Returns the indices of one mesh's vertices in a region. A BVH does not keep vertex indices, so pass the
/// `mesh` that it was built from.
template <Scalar T, VectorPolicy Policy, Scalar Real = float>
[[nodiscard]] Result<Selection<std::uint32_t>> select_vertices(const detail::AnyCamera auto& camera,
                                                               const Region& region,
                                                               const Scene<T, Policy>& scene, ObjectId object,
                                                               const MeshView<Real>& mesh,
                                                               const SelectOptions<T>& options = {}) {
    return detail::MeshScreenQueries<T, Real>::select_vertices(detail_lens(camera), detail_shape(region),
                                                               {detail_store(scene), options}, object, mesh);
}

template <Scalar T, Scalar Real = float>
[[nodiscard]] Result<Selection<std::uint32_t>> select_vertices(const detail::AnyCamera auto& camera,
                                                               const Region& region, SceneView<T>& view,
                                                               ObjectId object, const MeshView<Real>& mesh) {
    return detail::MeshScreenQueries<T, Real>::select_vertices(detail_lens(camera), detail_shape(region),
                                                               detail_target(view), object, mesh);
}

/// Returns the edges of one mesh's triangles in a region. If the shape has faces, those inside a face are
/// left out. `mesh` is as for `select_vertices`.
template <Scalar T, VectorPolicy Policy, Scalar Real = float>
[[nodiscard]] Result<Selection<Edge>> select_edges(const detail::AnyCamera auto& camera, const Region& region,
                                                   const Scene<T, Policy>& scene, ObjectId object,
                                                   const MeshView<Real>& mesh,
                                                   const SelectOptions<T>& options = {}) {
    return detail::MeshScreenQueries<T, Real>::select_edges(detail_lens(camera), detail_shape(region),
                                                            {detail_store(scene), options}, object, mesh);
}

template <Scalar T, Scalar Real = float>
[[nodiscard]] Result<Selection<Edge>> select_edges(const detail::AnyCamera auto& camera, const Region& region,
                                                   SceneView<T>& view, ObjectId object,
                                                   const MeshView<Real>& mesh) {
    return detail::MeshScreenQueries<T, Real>::select_edges(detail_lens(camera), detail_shape(region),
                                                            detail_target(view), object, mesh);
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/select/select_elements_impl.hpp>
#endif
