// Instantiates every entry point, for both scalars and both vector policies. Only implementation.hpp includes
// it.
#pragma once

#include <raypick/detail/camera/diagnose_impl.hpp>
#include <raypick/detail/camera/lens_impl.hpp>
#include <raypick/detail/fields/heightfield_impl.hpp>
#include <raypick/detail/gpu/export_impl.hpp>
#include <raypick/detail/mesh_tree/batch_impl.hpp>
#include <raypick/detail/mesh_tree/bvh_impl.hpp>
#include <raypick/detail/mesh_tree/find_faces_impl.hpp>
#include <raypick/detail/mesh_tree/linear_search_impl.hpp>
#include <raypick/detail/mesh_tree/proximity_impl.hpp>
#include <raypick/detail/scene/cloud_impl.hpp>
#include <raypick/detail/scene/polyline_impl.hpp>
#include <raypick/detail/scene/pose_impl.hpp>
#include <raypick/detail/scene/proximity_impl.hpp>
#include <raypick/detail/scene/scene_search_impl.hpp>
#include <raypick/detail/scene/scene_store_impl.hpp>
#include <raypick/detail/scene/skin_build_impl.hpp>
#include <raypick/detail/select/draw_ids_impl.hpp>
#include <raypick/detail/select/id_queries_impl.hpp>
#include <raypick/detail/select/pick_impl.hpp>
#include <raypick/detail/select/select_elements_impl.hpp>
#include <raypick/detail/select/select_objects_impl.hpp>
#include <raypick/detail/select/snap_impl.hpp>

namespace raypick::detail {

template <class Vector>
void include_implementation_hpp_in_one_file_with_the_same_glm_macros() {}
template void include_implementation_hpp_in_one_file_with_the_same_glm_macros<std::vector<glm::vec3>>();

// Cameras
template Result<Lens> Lens::create<>(const std::optional<glm::dmat4>&, const glm::dmat4&, const Screen&);
template glm::dmat4 Lens::world_to_window<>() const;
template glm::dmat4 Lens::world_to_upright<>() const;
template std::optional<Ray<double>> Lens::ray<>(Ndc) const;
template std::optional<glm::dvec3> Lens::unproject<>(Ndc, double) const;
template struct DiagnosisQuery<float, ColumnVectors>;
template struct DiagnosisQuery<float, RowVectors>;
template struct DiagnosisQuery<double, ColumnVectors>;
template struct DiagnosisQuery<double, RowVectors>;

// Meshes
template struct RaySearch<MeshView<float>>;
template struct RaySearch<MeshView<double>>;
template struct RaySearch<Bvh<float>>;
template struct RaySearch<Bvh<double>>;
template struct BatchQuery<Bvh<float>>;
template struct BatchQuery<Bvh<double>>;
template struct MeshTreeEdits<float>;
template struct MeshTreeEdits<double>;
template struct FaceSearch<float>;
template struct FaceSearch<double>;
template struct MeshProximity<float>;
template struct MeshProximity<double>;

// Fields
template struct HeightGridCalls<>;

// Scenes
template class SceneStore<float>;
template class SceneStore<double>;
template Result<void> SceneStore<float>::set_transforms<ColumnVectors>(std::span<const ObjectId>,
                                                                       std::span<const Mat4<float>>);
template Result<void> SceneStore<float>::set_transforms<RowVectors>(std::span<const ObjectId>,
                                                                    std::span<const Mat4<float>>);
template Result<void> SceneStore<double>::set_transforms<ColumnVectors>(std::span<const ObjectId>,
                                                                        std::span<const Mat4<double>>);
template Result<void> SceneStore<double>::set_transforms<RowVectors>(std::span<const ObjectId>,
                                                                     std::span<const Mat4<double>>);
template struct PolylineEdits<float>;
template struct PolylineEdits<double>;
template struct CloudEdits<float>;
template struct CloudEdits<double>;
template struct SkinEdits<float>;
template struct SkinEdits<double>;
template struct PoseEdits<float, ColumnVectors>;
template struct PoseEdits<float, RowVectors>;
template struct PoseEdits<double, ColumnVectors>;
template struct PoseEdits<double, RowVectors>;
template struct SceneQueries<float>;
template struct SceneQueries<double>;
template struct BatchQuery<Scene<float, ColumnVectors>>;
template struct BatchQuery<Scene<float, RowVectors>>;
template struct BatchQuery<Scene<double, ColumnVectors>>;
template struct BatchQuery<Scene<double, RowVectors>>;

// The screen
template struct ScreenQueries<float>;
template struct ScreenQueries<double>;
template struct MeshScreenQueries<float, float>;
template struct MeshScreenQueries<float, double>;
template struct MeshScreenQueries<double, float>;
template struct MeshScreenQueries<double, double>;
template struct IdQueries<>;

// The GPU
template struct SceneExport<float>;

}  // namespace raypick::detail
