#pragma once

#include <raypick/scene/scene.hpp>

namespace rp = raypick;

/// A square of side 2 round the z axis, which is hit only from straight above.
struct Lid {
    float z = 0;

    [[nodiscard]] rp::Aabb<float> bounds() const { return {{-1, -1, z}, {1, 1, z}}; }
    [[nodiscard]] std::optional<rp::Hit<float>> intersect(const rp::Ray<float>& ray) const {
        return rp::Hit<float>{.t = ray.origin.z - z, .position = {0, 0, z}, .normal = {0, 0, 1}};
    }
};

namespace {

/// Each source file has a type of its own by this name.
struct PrivateLid : Lid {};

}  // namespace

[[gnu::visibility("default")]] bool raise_lid(rp::Scene<float>& scene, rp::ShapeId shape);
[[gnu::visibility("default")]] bool raise_private_lid(rp::Scene<float>& scene, rp::ShapeId shape);
[[gnu::visibility("default")]] bool grow_sphere(rp::Scene<float>& scene, rp::ShapeId shape);
