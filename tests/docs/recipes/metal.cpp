#include "click.hpp"
#include "metal_stand_in.hpp"

struct MetalAttachment {
    MTL::CommandBuffer* commands;  // not yet committed, and with no encoder open
    MTL::Texture* texture;         // RGBA32Uint, single-sampled, and neither memoryless nor framebufferOnly
};

struct MetalReadback {
    struct Slot {
        NS::SharedPtr<MTL::Buffer> buffer;
        NS::SharedPtr<MTL::CommandBuffer> commands;
    };
    MTL::Device* device;
    std::array<Slot, 4> ring = {};  // as many as the ring has slots

    rp::Result<void> copy(std::size_t slot, const rp::PixelRect& rect, const MetalAttachment& source) {
        const MTL::Origin origin{NS::UInteger(rect.first.x), NS::UInteger(rect.first.y), 0};
        const MTL::Size size{NS::UInteger(rect.width), NS::UInteger(rect.height), 1};
        if (origin.x + size.width > source.texture->width() ||
            origin.y + size.height > source.texture->height()) {
            return rp::Error{rp::ErrorCode::out_of_range, "the texture is smaller than the framebuffer"};
        }
        const NS::UInteger row_bytes = size.width * sizeof(rp::IdTexel);
        MTL::Buffer* buffer = device->newBuffer(row_bytes * size.height, MTL::ResourceStorageModeShared);
        if (buffer == nullptr) {
            return rp::Error{rp::ErrorCode::graphics_failure, "there is no memory for the buffer"};
        }
        MTL::BlitCommandEncoder* blit = source.commands->blitCommandEncoder();
        blit->copyFromTexture(source.texture, 0, 0, origin, size, buffer, 0, row_bytes, 0);
        blit->endEncoding();
        ring[slot] = {NS::TransferPtr(buffer), NS::RetainPtr(source.commands)};
        return {};
    }

    bool is_done(std::size_t slot) const {
        return ring[slot].commands->status() >= MTL::CommandBufferStatusCompleted;  // or has failed
    }

    rp::Result<void> wait(std::size_t slot) const {
        ring[slot].commands->waitUntilCompleted();  // commit it first, or this never returns
        return {};
    }

    rp::Result<void> read(std::size_t slot, std::span<rp::IdTexel> texels) const {
        if (ring[slot].commands->status() == MTL::CommandBufferStatusError) {
            return rp::Error{rp::ErrorCode::graphics_failure, "the command buffer failed"};
        }
        std::memcpy(texels.data(), ring[slot].buffer->contents(), texels.size_bytes());
        return {};
    }
};

TEST_CASE("metal") {
    MTL::Device device;
    MTL::CommandBuffer commands;
    MTL::Texture texture{40, std::vector<std::array<std::uint32_t, 4>>(40 * 30)};
    texture.texels[7 * 40 + 26] = {5, 9};
    const auto camera = rp::Camera<float>::create(
        recipes::view, glm::perspectiveRH_ZO(1.0F, 4.0F / 3, 3.0F, 30.0F), {rp::metal, {40, 30}, {40, 30}});
    rp::ReadbackRing ring(MetalReadback{&device});
    REQUIRE(ring.request(*camera, rp::WindowPoint{25.5, 8.5}, MetalAttachment{&commands, &texture},
                         {.radius = 2}));
    commands.commit();
    CHECK(ring.poll()->status == rp::ReadStatus::pending);
    const auto hit = ring.wait()->hit.value();
    CHECK((hit.id == 5 && hit.primitive == 9 && hit.pixel == rp::Pixel{26, 7}));
}
