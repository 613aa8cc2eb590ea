// Forward declarations of the public types that detail/ mentions. Programs do not need this header.
#pragma once

#include <raypick/core/matrix.hpp>

namespace raypick {

template <Scalar T>
struct Triangle;

struct Observation;
struct DiagnoseOptions;
template <Scalar T>
struct Diagnosis;

template <Scalar T>
class MeshView;
template <Scalar T>
class Bvh;
struct BuildOptions;
struct Refit;
struct FindFacesOptions;
template <class Filter>
struct BatchOptions;

struct MarchOptions;
template <Scalar T>
struct DistanceCheck;
template <Scalar T>
struct VoxelGrid;
struct HeightfieldOptions;

template <Scalar T, VectorPolicy Policy>
class Scene;
struct ObjectOptions;
struct PolylineOptions;
template <Scalar T>
struct SkinOptions;
template <Scalar T>
struct PoseView;
struct ObjectElement;

template <Scalar T>
struct Pick;
template <Scalar T>
struct PickOptions;
template <Scalar T>
struct RayPickOptions;
template <Scalar T>
struct Snap;
template <Scalar T>
struct SnapOptions;
template <Scalar T>
struct DrawIdsOptions;
template <Scalar T>
struct SelectOptions;
struct Edge;
struct IdImage;
struct IdPickOptions;

}  // namespace raypick
