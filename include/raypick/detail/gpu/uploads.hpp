// Checks the sizes and the order of what is given to a tracer.
#pragma once

#include <cstddef>
#include <cstdint>

#include <raypick/detail/errors.hpp>
#include <raypick/gpu/gpu_ray.hpp>

namespace raypick::detail {

inline Result<void> check_buffer_size(std::size_t bytes, std::uint64_t limit) {
    return bytes <= limit
               ? Result<void>()
               : make_error(ErrorCode::too_large,
                            {"a buffer of ", bytes, " bytes is past this device's limit of ", limit});
}

/// What a tracer has been given: the geometry, then its objects, and only then rays.
class Uploads {
public:
    /// `upload()` returns a `Result<void>`.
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

    int done_ = 0;
};

}  // namespace raypick::detail
