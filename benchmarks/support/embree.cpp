#include <atomic>

#include "support/embree.hpp"

namespace bench {
namespace {

std::atomic<long long> allocated = 0;

}  // namespace

RTCDevice embree_device() {
    static RTCDeviceTy* const device = [] {
        RTCDevice created = rtcNewDevice("threads=1");
        const auto count = [](void*, ssize_t bytes, bool) {
            allocated += bytes;
            return true;
        };
        rtcSetDeviceMemoryMonitorFunction(created, count, nullptr);
        return created;
    }();
    return device;
}

double embree_bytes() {
    return static_cast<double>(allocated);
}

EmbreeScene::EmbreeScene(const EmbreeOptions& options)
    : scene_(rtcNewScene(embree_device()), rtcReleaseScene) {
    rtcSetSceneFlags(get(), options.flags);
    rtcSetSceneBuildQuality(get(), options.quality);
}

RTCGeometry EmbreeScene::attach(const support::Model& model, RTCBuildQuality quality) {
    RTCGeometry geometry = rtcNewGeometry(embree_device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, model.positions.data(),
                               0, sizeof(glm::vec3), model.positions.size());
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, model.indices.data(), 0,
                               3 * sizeof(std::uint32_t), model.triangle_count());
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(get(), geometry);
    rtcReleaseGeometry(geometry);
    return geometry;
}

RTCGeometry EmbreeScene::attach(const EmbreeScene& shape, const glm::mat4& transform) {
    RTCGeometry instance = rtcNewGeometry(embree_device(), RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(instance, shape.get());
    set_transform(instance, transform);
    rtcAttachGeometry(get(), instance);
    rtcReleaseGeometry(instance);
    return instance;
}

void set_transform(RTCGeometry instance, const glm::mat4& transform) {
    rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, &transform);
    rtcCommitGeometry(instance);
}

}  // namespace bench
