#include "drivers/drivers.hpp"

namespace {

/// Stands between raypick and the loader, so that the device can run out of memory or be lost.
struct FailingVulkan {
    static inline int allocations_left = -1;  ///< The allocation after these fails. Negative means never.
    static inline bool is_lost = false;

    FailingVulkan() {
        allocations_left = -1;
        is_lost = false;
    }

    static rp::VulkanHandles wrap(rp::VulkanHandles handles) {
        handles.get_instance_proc_addr = [](VkInstance instance, const char* name) {
            const PFN_vkAllocateMemory allocate = [](auto... arguments) {
                return allocations_left-- == 0 ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                               : vkAllocateMemory(arguments...);
            };
            const PFN_vkWaitForFences wait = [](auto... arguments) {
                const VkResult result = vkWaitForFences(arguments...);
                return is_lost && result == VK_SUCCESS ? VK_ERROR_DEVICE_LOST : result;
            };
            const std::string_view wanted = name;
            return wanted == "vkAllocateMemory"  ? reinterpret_cast<PFN_vkVoidFunction>(allocate)
                   : wanted == "vkWaitForFences" ? reinterpret_cast<PFN_vkVoidFunction>(wait)
                                                 : vkGetInstanceProcAddr(instance, name);
        };
        return handles;
    }
};

/// A tracer that has been given the showcase, and a ray at each of its pebbles.
struct ShowcaseTracer : FailingVulkan {
    test::Vulkan api;
    support::Showcase show{rp::vulkan};
    std::optional<rp::VulkanTracer> tracer{
        support::or_throw(rp::VulkanTracer::create(wrap(api.renderer->handles), support::trace_spirv()))};
    std::vector<rp::GpuRay> at_first{*show.camera.ray(test::on_first_pebble)};
    std::vector<rp::GpuRay> at_second{*show.camera.ray(show.cursor)};

    ShowcaseTracer() { test::upload(*tracer, show.scene); }

    void finish() {
        tracer.reset();
        api.check_quiet();
    }
};

/// Vulkan reports what was left on a device when it is destroyed. Returns how many such reports there were.
std::size_t forgive_leaks(test::Vulkan& api) {
    api.renderer.reset();
    return std::erase_if(support::VulkanContext::complaints(), [](const std::string& complaint) {
        return complaint.find("VUID-vkDestroyDevice-device-") != std::string::npos;
    });
}

}  // namespace

RAYPICK_TEST_BACKEND(test::Vulkan, "Vulkan", "[vulkan]")

TEST_CASE("Vulkan: a request follows its own command buffer", "[vulkan]") {
    test::check_recorded_requests<test::Vulkan>();
}

TEST_CASE("Vulkan: a request needs an image, and cannot reach outside it", "[vulkan]") {
    test::RingOn<test::Vulkan> on;
    on.frame([&](rp::VulkanAttachment source) {
        source.extent.width = 100;
        CHECK(test::fails(on.request(on.show.cursor, source), rp::ErrorCode::out_of_range, "smaller"));
        source.image = VK_NULL_HANDLE;
        CHECK(test::fails(on.request(on.show.cursor, source), rp::ErrorCode::invalid_argument, "null"));
    });
    on.finish();
}

TEST_CASE("Vulkan: two command buffers may go in one submission", "[vulkan]") {
    test::RingOn<test::Vulkan> on;
    const auto drawn = on.draw_and_keep();
    for (const rp::WindowPoint cursor : {test::on_first_pebble, on.show.cursor}) {
        const auto source = on.api.begin_another(drawn);
        REQUIRE(on.request(cursor, source));
        on.api.renderer->submit(source.commands);
    }
    REQUIRE(on.ring->backend().submitted(on.api.renderer->queue));
    CHECK(on.next().hit.value().id == 1);
    CHECK(on.next().hit.value().id == 2);
    on.finish();
}

TEST_CASE("Vulkan: a frame that is dropped without a word gives no answer, and does not block the ring",
          "[vulkan]") {
    test::RingOn<test::Vulkan> on;
    const auto drawn = on.draw_and_keep();
    auto source = on.api.begin_another(drawn);
    REQUIRE(on.request(test::on_first_pebble, source));
    VkCommandBuffer dropped = source.commands;
    support::must(vkResetCommandBuffer(dropped, 0));

    SECTION("its command buffer is used again") {
        const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, 0, nullptr};
        support::must(vkBeginCommandBuffer(source.commands, &info));
        REQUIRE(on.request(on.show.cursor, source));
        on.api.submit(source, on.ring->backend());
        CHECK(on.next().hit.value().id == 2);
    }
    SECTION("a click waits for a later frame") {
        source = on.api.begin_another(drawn);
        REQUIRE(on.request(on.show.cursor, source));
        on.api.submit(source, on.ring->backend());
        CHECK(on.ring->wait()->hit.value().id == 2);
    }
    SECTION("other frames go by") {
        for (int frame = 0; frame < 16; ++frame) {
            CHECK(on.ring->poll()->status == rp::ReadStatus::pending);
            on.api.submit(on.api.begin_another(drawn), on.ring->backend());
            support::must(vkQueueWaitIdle(on.api.renderer->queue));
        }
    }
    CHECK(on.ring->poll()->status == rp::ReadStatus::idle);
    on.ring->backend().discarded(dropped);
    on.finish();
}

TEST_CASE("Vulkan: a ring may be destroyed between recording and submitting", "[vulkan]") {
    test::RingOn<test::Vulkan> on;
    const auto source = on.api.begin_another(on.draw_and_keep());
    REQUIRE(on.request(on.show.cursor, source));
    const bool is_validating = on.api.renderer->is_validating();
    SECTION("its buffer is never destroyed") {
        if (GENERATE(false, true)) {
            // A later request overtakes it, so the ring has given up on it.
            const auto later = on.api.begin_another(source);
            REQUIRE(on.request(on.show.cursor, later));
            on.api.submit(later, on.ring->backend());
            CHECK(on.ring->wait()->request == 2);
        }
        on.ring.reset();
        on.api.renderer->submit(source.commands);
        CHECK((forgive_leaks(on.api) > 0) == is_validating);
        test::Vulkan::check_no_complaints();
    }
    SECTION("its backend is kept, and nothing is left") {
        {
            rp::VulkanReadback kept = std::move(on.ring->backend());
            on.ring.reset();
            on.api.submit(source, kept);
        }
        on.finish();
    }
}

TEST_CASE_METHOD(FailingVulkan, "Vulkan: a lost device is an error, and empties the ring", "[vulkan]") {
    test::RingOn<test::Vulkan> on;
    on.ring.emplace(*rp::VulkanReadback::create(wrap(on.api.renderer->handles)));
    is_lost = true;
    on.frame([&](const auto& source) { REQUIRE(on.request(on.show.cursor, source)); });
    on.check_lost("VkResult -4");
    on.finish();
}

TEST_CASE_METHOD(ShowcaseTracer, "Vulkan: a dispatch that is never submitted is made up for by the next",
                 "[vulkan]") {
    VkCommandBuffer commands = api.renderer->begin();
    REQUIRE(tracer->dispatch(commands, at_first));
    support::must(vkResetCommandBuffer(commands, 0));
    SECTION("with no word") {}
    SECTION("after another submission") {
        api.renderer->submit(api.renderer->begin_another());
        REQUIRE(tracer->submitted(api.renderer->queue));
        CHECK(test::fails(tracer->read(), rp::ErrorCode::in_use, "not submitted"));
    }
    SECTION("after an upload") {
        test::upload(*tracer, show.scene);
    }
    SECTION("after `discarded`") {
        tracer->discarded(commands);
        CHECK(tracer->is_done());
        CHECK(test::fails(tracer->read(), rp::ErrorCode::invalid_argument, "discarded"));
    }
    CHECK(api.trace(*tracer, at_second).at(0).id == 2);
    CHECK(api.trace(*tracer, at_first).at(0).id == 1);
    finish();
}

TEST_CASE_METHOD(ShowcaseTracer, "Vulkan: a dispatch that is replaced may still be submitted", "[vulkan]") {
    VkCommandBuffer commands = api.renderer->begin();
    REQUIRE((tracer->dispatch(commands, at_first) && tracer->dispatch(commands, at_second)));
    api.renderer->submit();
    REQUIRE(tracer->submitted(api.renderer->queue));
    CHECK(tracer->read()->at(0).id == 2);
    finish();
}

TEST_CASE_METHOD(ShowcaseTracer, "Vulkan: a tracer may be destroyed between recording and submitting",
                 "[vulkan]") {
    REQUIRE(tracer->dispatch(api.renderer->begin(), at_first));
    tracer.reset();
    api.renderer->submit();
    forgive_leaks(api);
    test::Vulkan::check_no_complaints();
}

TEST_CASE_METHOD(ShowcaseTracer, "Vulkan: a tracer that runs out of memory keeps what it had", "[vulkan]") {
    CHECK(api.trace(*tracer, at_first).at(0).id == 1);
    rp::Scene<float> larger;
    test::put(larger, test::tree_of(support::pebble(5)));
    const auto geometry = rp::FlatGeometry::create(larger);
    const std::vector<rp::GpuRay> many(1000, at_second[0]);
    // An upload allocates a buffer on the host and one on the device. A dispatch does so for rays and for
    // hits.
    for (int failing = 0; failing < 6; ++failing) {
        CAPTURE(failing);
        allocations_left = failing < 2 ? failing : failing - 2;
        CHECK(test::fails(
            failing < 2 ? tracer->upload(*geometry) : tracer->dispatch(api.renderer->begin_another(), many),
            rp::ErrorCode::graphics_failure, "make a buffer"));
        CHECK(tracer->read()->at(0).id == 1);
        CHECK(api.trace(*tracer, at_first).at(0).id == 1);
    }
    finish();
}

TEST_CASE("Vulkan: a surface transform is converted, not cast", "[vulkan]") {
    CHECK(*rp::pre_rotation_of(VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR) == rp::PreRotation::none);
    CHECK(*rp::pre_rotation_of(VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR) == rp::PreRotation::clockwise_90);
    CHECK(*rp::pre_rotation_of(VK_SURFACE_TRANSFORM_ROTATE_180_BIT_KHR) == rp::PreRotation::clockwise_180);
    CHECK(*rp::pre_rotation_of(VK_SURFACE_TRANSFORM_ROTATE_270_BIT_KHR) == rp::PreRotation::clockwise_270);
    CHECK(test::fails(rp::pre_rotation_of(VK_SURFACE_TRANSFORM_HORIZONTAL_MIRROR_BIT_KHR),
                      rp::ErrorCode::invalid_argument, "mirrors"));
}
