// Shared by both tracers: the shader's bindings, and checks on the sizes and the order of uploads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <raypick/detail/gpu/buffer_size.hpp>
#include <raypick/detail/gpu/entry_points.hpp>
#include <raypick/gpu/gpu_ray.hpp>
#include <raypick/gpu/trace_shader.hpp>

namespace raypick::detail {

/// The trace shader's storage buffers, by binding index.
inline constexpr unsigned geometry_binding = 0;
inline constexpr unsigned objects_binding = 1;
inline constexpr unsigned rays_binding = 2;
inline constexpr unsigned hits_binding = 3;
inline constexpr unsigned binding_count = 4;

/// The rays that one run of the shader traces. The ranges of their rays and of their hits are the same.
struct RayBatch {
    std::size_t first_byte = 0;
    std::size_t byte_count = 0;
    std::uint32_t group_count = 0;
};

/// Splits rays into batches of at most `max_range` bytes, the most that a device binds at once. That may be
/// as little as 2^27 on Vulkan and 2^24 on OpenGL. A work group's rays take a multiple of 256 bytes, which
/// meets any device's alignment.
inline std::vector<RayBatch> split_rays(std::size_t count, std::uint64_t max_range) {
    constexpr std::size_t group_bytes = trace_group_size * sizeof(GpuRay);
    static_assert(sizeof(GpuHit) == sizeof(GpuRay) && group_bytes % 256 == 0);
    const std::size_t total = count * sizeof(GpuRay);
    const auto step = static_cast<std::size_t>(clamped<std::uint64_t>(max_range / group_bytes, 1,
                                                                      max_gpu_rays / trace_group_size)) *
                      group_bytes;
    std::vector<RayBatch> batches;
    for (std::size_t first = 0; first < total; first += step) {
        const std::size_t bytes = lesser(step, total - first);
        batches.push_back(
            {first, bytes, static_cast<std::uint32_t>((bytes + group_bytes - 1) / group_bytes)});
    }
    return batches;
}

/// Makes sure that a tracer is given the geometry, then objects that were made for it, and only then rays.
class UploadOrder {
public:
    /// Each of these calls `upload()`, which returns a `Result<void>`, if the earlier steps have been done.
    template <class Upload>
    Result<void> geometry(const ExportedGeometry& exported, Upload upload) {
        Result<void> uploaded = step(0, upload);
        if (uploaded) {
            meshes_ = exported.entries;
        }
        return uploaded;
    }
    template <class Upload>
    Result<void> objects(const ExportedObjects& exported, Upload upload) {
        return step(1, [&]() -> Result<void> {
            for (const auto& [shape, entry] : exported.meshes) {
                if (shape >= meshes_.size() || meshes_[shape] != entry) {
                    return make_error(ErrorCode::stale_id,
                                      {"the objects were made for other geometry than was uploaded"});
                }
            }
            return upload();
        });
    }
    template <class Upload>
    Result<void> rays(std::size_t count, Upload upload) {
        if (count > max_gpu_rays) {
            return make_error(ErrorCode::too_large,
                              {"there are ", count, " rays, and the limit is ", max_gpu_rays});
        }
        return step(2, upload);
    }

private:
    template <class Upload>
    Result<void> step(int nth, Upload upload) {
        if (done_ < nth) {
            return make_error(ErrorCode::invalid_argument,
                              {"upload the geometry, then its objects, before dispatching"});
        }
        Result<void> uploaded = upload();
        done_ = uploaded ? nth + 1 : done_;
        return uploaded;
    }

    std::vector<ExportedGeometry::Entry> meshes_;
    int done_ = 0;  ///< How many of the three steps are complete.
};

}  // namespace raypick::detail
