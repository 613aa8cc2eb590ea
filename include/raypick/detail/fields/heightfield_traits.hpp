// Makes a Heightfield a target for rays, and a shape for scenes.
#pragma once

#include <raypick/fields/heightfield.hpp>

namespace raypick::detail {

template <>
struct FieldTraits<Heightfield> {
    static Aabb<double> bounds(const Heightfield& field) { return convert_box<double>(field.bounds()); }

    RAYPICK_LAZY
    static void trace(const Heightfield& field, const Ray<double>& ray, double seam,
                      HitSink<Hit<double>>& sink) {
        HeightGridCalls<>::trace(field.grid_, ray, seam, sink);
    }
};

template <>
struct RaySearch<Heightfield> : FieldRaySearch<float, Heightfield> {};

}  // namespace raypick::detail
