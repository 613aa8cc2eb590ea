// Shared by both tracers: the shader's bindings, and checks on the sizes and the order of uploads.
#pragma once

#include <cstddef>
#include <cstdint>

#include <raypick/detail/errors.hpp>
#include <raypick/gpu/gpu_ray.hpp>

namespace raypick::detail {

/// The trace shader's storage buffers, by binding index.
inline constexpr unsigned geometry_binding = 0;
inline constexpr unsigned objects_binding = 1;
inline constexpr unsigned rays_binding = 2;
inline constexpr unsigned hits_binding = 3;
inline constexpr unsigned binding_count = 4;

inline Result<void> check_buffer_size(std::size_t bytes, std::uint64_t limit) {
    return bytes <= limit
               ? Result<void>()
               : make_error(ErrorCode::too_large,
                            {"a buffer of ", bytes, " bytes is past this device's limit of ", limit});
}

/// Makes sure that a tracer is given the geometry, then its objects, and only then rays.
class UploadOrder {
public:
    /// Each of these calls `upload()`, which returns a `Result<void>`, if the earlier steps have been done.
    template <class Upload>
    Result<void> geometry(Upload upload) {
        return step(0, upload);
    }
    template <class Upload>
    Result<void> objects(Upload upload) {
        return step(1, upload);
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

    int done_ = 0;  ///< How many of the three steps are complete.
};

}  // namespace raypick::detail
