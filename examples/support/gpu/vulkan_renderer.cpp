#include <bit>
#include <cstdint>
#include <cstring>

#include "ids.frag.h"
#include "ids.vert.h"
#include "support/gpu/vulkan_renderer.hpp"

#pragma GCC diagnostic ignored \
    "-Wmissing-field-initializers"  // Vulkan's structures are meant to be left zero

namespace support {
namespace {

constexpr VkFormat id_format = VK_FORMAT_R32G32B32A32_UINT;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
constexpr VkShaderStageFlags both_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

VkImageLayout drawing_layout(VkImageAspectFlags aspect) {
    return aspect == VK_IMAGE_ASPECT_COLOR_BIT ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
                                               : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspect, VkImageLayout from,
                   VkImageLayout to) {
    const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       nullptr,
                                       VK_ACCESS_MEMORY_WRITE_BIT,
                                       VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                       from,
                                       to,
                                       0,
                                       0,
                                       image,
                                       {aspect, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &barrier);
}

VkExtent3D extent_of(const Frame& frame) {
    return {static_cast<std::uint32_t>(frame.width), static_cast<std::uint32_t>(frame.height), 1};
}

}  // namespace

VulkanRenderer::VulkanRenderer() {
    const VkPushConstantRange range{both_stages, 0, sizeof(DrawConstants)};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &range};
    must(vkCreatePipelineLayout(handles.device, &info, nullptr, &layout_));
    pipelines_ = {make_pipeline(VK_TRUE), make_pipeline(VK_FALSE)};
}

VulkanRenderer::~VulkanRenderer() {
    vkDeviceWaitIdle(handles.device);
    clean_up();
    for (VkPipeline pipeline : pipelines_) {
        vkDestroyPipeline(handles.device, pipeline, nullptr);
    }
    vkDestroyPipelineLayout(handles.device, layout_, nullptr);
}

void VulkanRenderer::clean_up() {
    for (; !frame_litter_.empty(); frame_litter_.pop_back()) {
        frame_litter_.back()();
    }
}

VkPipeline VulkanRenderer::make_pipeline(VkBool32 minus_one_to_one) {
    const auto stage = [this](VkShaderStageFlagBits which, std::span<const std::uint32_t> code) {
        const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                            code.size_bytes(), code.data()};
        VkShaderModule shader = VK_NULL_HANDLE;
        must(vkCreateShaderModule(handles.device, &info, nullptr, &shader));
        frame_litter_.emplace_back(
            [this, shader] { vkDestroyShaderModule(handles.device, shader, nullptr); });
        return VkPipelineShaderStageCreateInfo{
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, which, shader, "main"};
    };
    const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, ids_vert),
                            stage(VK_SHADER_STAGE_FRAGMENT_BIT, ids_frag)};
    const VkVertexInputBindingDescription binding{0, sizeof(glm::vec3), VK_VERTEX_INPUT_RATE_VERTEX};
    const VkVertexInputAttributeDescription position{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &binding, 1, &position};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportDepthClipControlCreateInfoEXT clip{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT, nullptr, minus_one_to_one};
    const VkPipelineViewportStateCreateInfo viewport{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, &clip, 0, 1, nullptr, 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE};
    const VkPipelineColorBlendAttachmentState all_channels{.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &all_channels};
    const std::array changing{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_CULL_MODE,
                              VK_DYNAMIC_STATE_FRONT_FACE, VK_DYNAMIC_STATE_DEPTH_COMPARE_OP};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   nullptr, 0, changing.size(), changing.data()};
    const VkPipelineRenderingCreateInfo formats{
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 1, &id_format, depth_format};
    const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            &formats,
                                            0,
                                            2,
                                            stages.data(),
                                            &input,
                                            &assembly,
                                            nullptr,
                                            &viewport,
                                            &raster,
                                            &samples,
                                            &depth,
                                            &blend,
                                            &dynamic,
                                            layout_};
    VkPipeline pipeline = VK_NULL_HANDLE;
    must(vkCreateGraphicsPipelines(handles.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
    return pipeline;
}

VkDeviceMemory VulkanRenderer::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties types{};
    vkGetPhysicalDeviceMemoryProperties(handles.physical_device, &types);
    VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, 0};
    while ((needs.memoryTypeBits >> info.memoryTypeIndex & 1U) == 0 ||
           (types.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags) {
        ++info.memoryTypeIndex;
    }
    VkDeviceMemory memory = VK_NULL_HANDLE;
    must(vkAllocateMemory(handles.device, &info, nullptr, &memory));
    frame_litter_.emplace_back([this, memory] { vkFreeMemory(handles.device, memory, nullptr); });
    return memory;
}

VulkanRenderer::HostBuffer VulkanRenderer::make_buffer(std::size_t size, const void* data) {
    const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size,
                                  VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                      VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    HostBuffer buffer{};
    must(vkCreateBuffer(handles.device, &info, nullptr, &buffer.handle));
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(handles.device, buffer.handle, &needs);
    VkDeviceMemory memory =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    frame_litter_.emplace_back([this, buffer] { vkDestroyBuffer(handles.device, buffer.handle, nullptr); });
    must(vkBindBufferMemory(handles.device, buffer.handle, memory, 0));
    must(vkMapMemory(handles.device, memory, 0, size, 0, &buffer.mapped));
    if (data != nullptr) {
        std::memcpy(buffer.mapped, data, size);
    }
    return buffer;
}

std::pair<VkImage, VkImageView> VulkanRenderer::make_attachment(VkCommandBuffer commands, const Frame& frame,
                                                                VkImageAspectFlags aspect) {
    const bool is_ids = aspect == VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageUsageFlags usage =
        is_ids ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    const VkImageCreateInfo info{VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 nullptr,
                                 0,
                                 VK_IMAGE_TYPE_2D,
                                 is_ids ? id_format : depth_format,
                                 extent_of(frame),
                                 1,
                                 1,
                                 VK_SAMPLE_COUNT_1_BIT,
                                 VK_IMAGE_TILING_OPTIMAL,
                                 usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    VkImage image = VK_NULL_HANDLE;
    must(vkCreateImage(handles.device, &info, nullptr, &image));
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(handles.device, image, &needs);
    must(vkBindImageMemory(handles.device, image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
    const VkImageViewCreateInfo whole{VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                      nullptr,
                                      0,
                                      image,
                                      VK_IMAGE_VIEW_TYPE_2D,
                                      info.format,
                                      {},
                                      {aspect, 0, 1, 0, 1}};
    VkImageView view = VK_NULL_HANDLE;
    must(vkCreateImageView(handles.device, &whole, nullptr, &view));
    frame_litter_.emplace_back([this, image, view] {
        vkDestroyImageView(handles.device, view, nullptr);
        vkDestroyImage(handles.device, image, nullptr);
    });
    change_layout(commands, image, aspect, VK_IMAGE_LAYOUT_UNDEFINED, drawing_layout(aspect));
    return {image, view};
}

VulkanRenderer::Drawn VulkanRenderer::draw(const Frame& frame) {
    VkCommandBuffer commands = begin();
    clean_up();
    const auto [ids, ids_view] = make_attachment(commands, frame, VK_IMAGE_ASPECT_COLOR_BIT);
    const auto [depths, depths_view] = make_attachment(commands, frame, VK_IMAGE_ASPECT_DEPTH_BIT);
    const auto cleared = [](VkImageView view, VkImageAspectFlags aspect, VkClearValue value) {
        return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = view,
                                         .imageLayout = drawing_layout(aspect),
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                         .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                         .clearValue = value};
    };
    const auto colour = cleared(ids_view, VK_IMAGE_ASPECT_COLOR_BIT, {});
    const auto depth = cleared(depths_view, VK_IMAGE_ASPECT_DEPTH_BIT,
                               {.depthStencil = {frame.greater_is_nearer ? 0.0F : 1.0F, 0}});
    const VkRect2D area{{0, 0}, {extent_of(frame).width, extent_of(frame).height}};
    const VkRenderingInfo rendering{
        VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, area, 1, 0, 1, &colour, &depth};
    const auto viewport = std::bit_cast<VkViewport>(frame.viewport);

    vkCmdBeginRendering(commands, &rendering);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_.at(frame.zero_to_one ? 1 : 0));
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
    vkCmdSetCullMode(commands, frame.cull_back ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE);
    vkCmdSetDepthCompareOp(commands, frame.greater_is_nearer ? VK_COMPARE_OP_GREATER : VK_COMPARE_OP_LESS);
    for (const Draw& each : frame.draws) {
        const Model* model = each.model;
        const DrawConstants constants = frame.constants_of(each);
        const VkDeviceSize start = 0;
        const HostBuffer positions =
            make_buffer(model->positions.size() * sizeof(glm::vec3), model->positions.data());
        vkCmdPushConstants(commands, layout_, both_stages, 0, sizeof(constants), &constants);
        vkCmdSetFrontFace(commands,
                          each.is_mirrored() ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
        vkCmdBindVertexBuffers(commands, 0, 1, &positions.handle, &start);
        vkCmdBindIndexBuffer(commands, make_buffer(4 * model->indices.size(), model->indices.data()).handle,
                             0, VK_INDEX_TYPE_UINT32);
        vkCmdDrawIndexed(commands, static_cast<std::uint32_t>(model->indices.size()), 1, 0, 0, 0);
    }
    vkCmdEndRendering(commands);
    return {commands, ids, depths};
}

Pixels VulkanRenderer::render(const Frame& frame) {
    const Drawn drawn = draw(frame);
    const auto count = static_cast<std::size_t>(frame.width * frame.height);
    const auto copy = [&](VkImage image, VkImageAspectFlags aspect, std::size_t bytes) {
        const HostBuffer buffer = make_buffer(bytes, nullptr);
        const VkBufferImageCopy region{0, 0, 0, {aspect, 0, 0, 1}, {}, extent_of(frame)};
        change_layout(drawn.commands, image, aspect, drawing_layout(aspect),
                      VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        vkCmdCopyImageToBuffer(drawn.commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer.handle, 1,
                               &region);
        return buffer.mapped;
    };
    const auto* ids = static_cast<const std::array<std::uint32_t, 4>*>(
        copy(drawn.ids, VK_IMAGE_ASPECT_COLOR_BIT, 16 * count));
    const auto* depths = static_cast<const float*>(copy(drawn.depths, VK_IMAGE_ASPECT_DEPTH_BIT, 4 * count));
    const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(drawn.commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, nullptr, 0, nullptr);
    submit();
    must(vkQueueWaitIdle(queue));
    return {{ids, ids + count}, {depths, depths + count}};
}

}  // namespace support
