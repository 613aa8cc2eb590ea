// The buffers of a VulkanTracer, and its dispatch.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <raypick/detail/gpu/vulkan_pipeline.hpp>
#include <raypick/detail/gpu/vulkan_recordings.hpp>

namespace raypick::detail::vk {

/// A storage buffer, and the staging buffer that it is copied from or to.
struct StagedBuffer {
    std::shared_ptr<Buffer> on_host;
    std::shared_ptr<Buffer> on_device;
    VkDeviceSize size = 0;
    /// The last dispatch that was to copy `on_host` to `on_device`. Until one has run, each must do so.
    std::shared_ptr<const Recording> uploaded_by = {};

    [[nodiscard]] bool is_stale() const { return !uploaded_by || !uploaded_by->has_run(); }
};

using TraceBuffers = std::array<StagedBuffer, binding_count>;

/// Records the copies of stale buffers to the device, the shader's runs, and the copy of the hits to the
/// host.
inline void record_trace(VkCommandBuffer commands, const TracePipeline& pipeline, const TraceBuffers& buffers,
                         const TraceDescriptors& descriptors, std::span<const RayBatch> batches) {
    const Device& device = pipeline.device;
    constexpr VkPipelineStageFlags copying = VK_PIPELINE_STAGE_TRANSFER_BIT;
    constexpr VkPipelineStageFlags tracing = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    const auto copy = [&](const Buffer& from, const Buffer& to, VkDeviceSize size) {
        const VkBufferCopy all{0, 0, size};
        device.CmdCopyBuffer(commands, from.handle(), to.handle(), 1, &all);
    };
    // An earlier dispatch in the same submission may have copied, and be reading, the same geometry.
    device.memory_barrier(commands, copying | tracing, VK_ACCESS_TRANSFER_WRITE_BIT, copying,
                          VK_ACCESS_TRANSFER_WRITE_BIT);
    for (const unsigned binding : {geometry_binding, objects_binding, rays_binding}) {
        if (const StagedBuffer& buffer = buffers[binding]; buffer.is_stale()) {
            copy(*buffer.on_host, *buffer.on_device, buffer.size);
        }
    }
    device.memory_barrier(commands, copying, VK_ACCESS_TRANSFER_WRITE_BIT, tracing,
                          VK_ACCESS_SHADER_READ_BIT);
    device.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle);
    for (std::size_t i = 0; i < batches.size(); ++i) {
        device.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout, 0, 1,
                                     &descriptors.sets[i], 0, nullptr);
        device.CmdDispatch(commands, batches[i].group_count, 1, 1);
    }
    device.memory_barrier(commands, tracing, VK_ACCESS_SHADER_WRITE_BIT, copying,
                          VK_ACCESS_TRANSFER_READ_BIT);
    const StagedBuffer& hits = buffers[hits_binding];
    copy(*hits.on_device, *hits.on_host, hits.size);
}

/// Each call makes all that it needs before it changes anything, so one that fails loses nothing.
struct TraceState {
    Device device;
    std::shared_ptr<TracePipeline> pipeline = std::make_shared<TracePipeline>(device);
    TraceBuffers buffers;
    Recordings recordings{device};    ///< It is declared after what it guards, since its destructor waits.
    std::shared_ptr<Recording> last;  ///< The last dispatch, or null if there was none or it had no rays.

    explicit TraceState(const Device& loaded) : device(loaded) {}

    /// Waits for any dispatch in flight, then writes `bytes` to the staging buffer of `binding`.
    Result<void> stage(unsigned binding, std::span<const std::byte> bytes) {
        if (auto fits = check_buffer_size(bytes.size(), device.max_storage_range); !fits) {
            return fits;
        }
        recordings.wait_for_all();
        auto ready = make_room(buffers[binding], bytes.size());
        return ready ? buffers[binding].on_host->write(bytes) : ready;
    }

    Result<void> dispatch(VkCommandBuffer commands, std::span<const GpuRay> rays) {
        if (rays.empty()) {
            last = nullptr;
            return {};
        }
        recordings.wait_for_all();
        TraceBuffers used = buffers;
        auto ready = make_room(used[rays_binding], rays.size_bytes());
        ready = ready ? make_room(used[hits_binding], rays.size() * sizeof(GpuHit)) : ready;
        ready = ready ? used[rays_binding].on_host->write(std::as_bytes(rays)) : ready;
        if (!ready) {
            return ready;
        }
        const auto descriptors = std::make_shared<TraceDescriptors>(device);
        Resources resources{pipeline, descriptors};
        std::array<VkDescriptorBufferInfo, binding_count> ranges{};
        for (std::size_t i = 0; i < binding_count; ++i) {
            resources.insert(resources.end(), {used[i].on_host, used[i].on_device});
            ranges[i] = {used[i].on_device->handle(), 0, used[i].size};
        }
        const auto batches = split_rays(rays.size(), device.max_storage_range);
        if (ready = check(descriptors->create(*pipeline, ranges, batches), "make descriptor sets"); !ready) {
            return ready;
        }
        const auto recording = recordings.add(commands, std::move(resources), [&] {
            record_trace(commands, *pipeline, used, *descriptors, batches);
        });
        if (!recording) {
            return recording.error();
        }
        last = *recording;
        buffers = std::move(used);
        for (StagedBuffer& buffer : buffers) {
            buffer.uploaded_by = buffer.is_stale() ? last : buffer.uploaded_by;
        }
        return {};
    }

    Result<std::vector<GpuHit>> read() {
        if (!last) {
            return std::vector<GpuHit>();
        }
        if (const auto done = recordings.wait(*last); !done) {
            return done.error();
        }
        if (last->is_discarded()) {
            return make_error(ErrorCode::invalid_argument,
                              {"the last dispatch was discarded, so it has no hits: dispatch again"});
        }
        const StagedBuffer& buffer = buffers[hits_binding];
        std::vector<GpuHit> hits(static_cast<std::size_t>(buffer.size / sizeof(GpuHit)));
        const auto copied = buffer.on_host->read(std::as_writable_bytes(std::span(hits)));
        return copied ? Result(std::move(hits)) : copied.error();
    }

private:
    /// Readies `buffer` for new contents of `size` bytes. If that fails, it keeps the old.
    Result<void> make_room(StagedBuffer& buffer, VkDeviceSize size) const {
        const auto on_host = recordings.reuse_or_create(buffer.on_host, MemoryLocation::host, size);
        const auto on_device =
            on_host ? recordings.reuse_or_create(buffer.on_device, MemoryLocation::device, size) : on_host;
        if (!on_device) {
            return on_device.error();
        }
        buffer = {*on_host, *on_device, size};
        return {};
    }
};

}  // namespace raypick::detail::vk
