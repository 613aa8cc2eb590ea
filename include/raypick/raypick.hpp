// Includes all of raypick except the opt-in headers: those in gpu/ that are named after an API,
// implementation.hpp, print.hpp and threads.hpp.
#pragma once

// The `min` and `max` macros of windows.h break some standard libraries, and others undefine them.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#ifdef _MSC_VER
#pragma warning(push)
#pragma warning(disable : 4324)  // This warns of padding from alignas, which is intended.
#endif

#include <raypick/bvh/bvh.hpp>
#include <raypick/core/transform.hpp>
#include <raypick/core/version.hpp>
#include <raypick/fields/density_field.hpp>
#include <raypick/fields/distance_field.hpp>
#include <raypick/fields/heightfield.hpp>
#include <raypick/fields/sampled_grid.hpp>
#include <raypick/fields/voxels.hpp>
#include <raypick/gpu/flat_scene.hpp>
#include <raypick/gpu/id_shaders.hpp>
#include <raypick/gpu/readback.hpp>
#include <raypick/gpu/trace_shader.hpp>
#include <raypick/mesh/find_faces.hpp>
#include <raypick/mesh/mesh_view.hpp>
#include <raypick/scene/proximity.hpp>
#include <raypick/select/drag.hpp>
#include <raypick/select/draw_ids.hpp>
#include <raypick/select/pick.hpp>
#include <raypick/select/scene_view.hpp>
#include <raypick/select/select_elements.hpp>
#include <raypick/select/select_objects.hpp>
#include <raypick/select/snap.hpp>
#include <raypick/shapes/aabb.hpp>
#include <raypick/shapes/capsule.hpp>
#include <raypick/shapes/disc.hpp>
#include <raypick/shapes/moller_trumbore.hpp>
#include <raypick/shapes/oriented_box.hpp>
#include <raypick/shapes/plane.hpp>
#include <raypick/shapes/sphere.hpp>
#include <raypick/shapes/triangle.hpp>
#include <raypick/view/camera.hpp>
#include <raypick/view/diagnose.hpp>

#ifdef _MSC_VER
#pragma warning(pop)
#endif

#pragma pop_macro("max")
#pragma pop_macro("min")
