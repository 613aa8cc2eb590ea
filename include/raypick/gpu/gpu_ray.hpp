// A ray and a hit as the trace shader stores them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <raypick/core/ray.hpp>
#include <raypick/scene/filter.hpp>

namespace raypick {

/// The most rays in one dispatch. Every device allows 65,535 work groups, and each traces 64 rays. Their
/// buffer may be larger than a device binds at once, so the tracers split the work.
inline constexpr std::size_t max_gpu_rays = std::size_t{65'535} * 64;

/// A ray as the shader reads it.
struct GpuRay {
    std::array<float, 3> origin{};
    float t_min = 0;
    std::array<float, 3> direction{};
    float t_max = 0;
    LayerMask layers = all_layers;
    Cull cull = Cull::none;
    std::array<std::uint32_t, 2> detail_spare{};  ///< Pads the struct to its std430 size.

    GpuRay() = default;
    GpuRay(const Ray<float>& ray, LayerMask on_layers = all_layers, Cull culled = Cull::none)
        : origin{ray.origin.x, ray.origin.y, ray.origin.z},
          t_min(ray.t_min),
          direction{ray.direction.x, ray.direction.y, ray.direction.z},
          t_max(ray.t_max),
          layers(on_layers),
          cull(culled) {}
};

/// A hit as the shader writes it. Its members mean what those of `Hit` do.
struct GpuHit {
    std::array<float, 3> normal{};
    float t = 0;
    std::array<float, 2> barycentric{};
    std::uint32_t id = 0;  ///< The object's `image_id`, or zero for a miss.
    std::uint32_t primitive = 0;
    std::uint32_t front_facing = 0;
    std::array<std::uint32_t, 3> detail_spare{};  ///< Pads the struct to its std430 size.
};

}  // namespace raypick
