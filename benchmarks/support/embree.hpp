// The peer: Embree on one thread.
#pragma once

#include <memory>
#include <optional>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <raypick/core/ray.hpp>

#include "support/models.hpp"

namespace bench {

RTCDevice embree_device();

/// Bytes that Embree has allocated and not freed.
double embree_bytes();

struct EmbreeOptions {
    RTCSceneFlags flags = RTC_SCENE_FLAG_ROBUST;
    RTCBuildQuality quality = RTC_BUILD_QUALITY_MEDIUM;
};

/// What Embree's manual gives for a scene that changes on every frame.
inline const EmbreeOptions dynamic_scene{RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_DYNAMIC,
                                         RTC_BUILD_QUALITY_LOW};

/// Moves an instance, and commits it.
void set_transform(RTCGeometry instance, const glm::mat4& transform);

class EmbreeScene {
public:
    explicit EmbreeScene(const EmbreeOptions& options = {});

    /// Shares the model's buffers, as a Bvh build reads them in place. They need spare room at the end.
    RTCGeometry attach(const support::Model& model, RTCBuildQuality quality = RTC_BUILD_QUALITY_MEDIUM);
    /// Adds an instance of a scene that has been committed. The instance is committed too.
    RTCGeometry attach(const EmbreeScene& shape, const glm::mat4& transform);
    void commit() { rtcCommitScene(get()); }
    [[nodiscard]] RTCScene get() const { return scene_.get(); }

    struct Hit {
        float t;
        std::uint32_t primitive;
    };

    [[nodiscard]] std::optional<Hit> closest_hit(const raypick::Ray<float>& ray) const {
        RTCRayHit query;
        query.ray = convert(ray);
        query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
        rtcIntersect1(get(), &query);
#else
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcIntersect1(get(), &context, &query);
#endif
        return query.hit.geomID == RTC_INVALID_GEOMETRY_ID
                   ? std::nullopt
                   : std::optional(Hit{query.ray.tfar, query.hit.primID});
    }

    [[nodiscard]] std::optional<float> closest_t(const raypick::Ray<float>& ray) const {
        const auto hit = closest_hit(ray);
        return hit ? std::optional(hit->t) : std::nullopt;
    }

    [[nodiscard]] bool is_occluded(const raypick::Ray<float>& ray) const {
        RTCRay query = convert(ray);
#if RTC_VERSION_MAJOR >= 4
        rtcOccluded1(get(), &query);
#else
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcOccluded1(get(), &context, &query);
#endif
        return query.tfar < 0;
    }

private:
    static RTCRay convert(const raypick::Ray<float>& ray) {
        const glm::vec3& o = ray.origin;
        const glm::vec3& d = ray.direction;
        return {o.x, o.y, o.z, ray.t_min, d.x, d.y, d.z, 0, ray.t_max, ~0U, 0, 0};
    }

    std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_;
};

}  // namespace bench
