#include <optional>
#include <string_view>

#include <raypick/gpu/id_shaders.hpp>

#include "support/gpu/webgpu_renderer.hpp"

namespace support {
namespace {

// The primitive index is an optional feature. So the triangles are drawn without indices, and numbered from
// their vertices. A draw's constants come in as the attributes of its one instance.
constexpr const char* wgsl_source = R"(
struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat) id_and_triangle: vec2<u32>,
}

@vertex fn vs(@builtin(vertex_index) vertex: u32, @location(0) position: vec3<f32>,
              @location(1) x: vec4<f32>, @location(2) y: vec4<f32>, @location(3) z: vec4<f32>,
              @location(4) w: vec4<f32>, @location(5) id: u32) -> Fragment {
    return Fragment(mat4x4<f32>(x, y, z, w) * vec4<f32>(position, 1), vec2<u32>(id, vertex / 3));
}

@fragment fn fs(in: Fragment) -> @location(0) vec4<u32> {
    return raypick_id_texel(in.id_and_triangle.x, in.id_and_triangle.y, in.position);
}
)";

/// Gives `handle` to `owner`, which calls `release` on it.
template <class Handle>
Handle keep(std::vector<std::shared_ptr<void>>& owner, Handle handle, void (*release)(Handle)) {
    owner.emplace_back(handle, release);
    return handle;
}

/// Calls `request(callback)`, and waits for the adapter or the device that it asks for.
template <class Handle, class CallbackInfo, class Request>
Handle request_now(WGPUInstance instance, Request request) {
    std::optional<Handle> answer;
    CallbackInfo callback{};
    callback.mode = WGPUCallbackMode_AllowProcessEvents;
    callback.callback = [](auto, Handle handle, WGPUStringView, void* to, void*) {
        *static_cast<std::optional<Handle>*>(to) = handle;
    };
    callback.userdata1 = &answer;
    for (request(callback); !answer;) {
        wgpuInstanceProcessEvents(instance);
    }
    return *answer != nullptr ? *answer : throw NoDriver("there is no WebGPU device");
}

}  // namespace

WebGpuRenderer::WebGpuRenderer() {
    make_device();
    queue_ = keep(lasting_, wgpuDeviceGetQueue(device), wgpuQueueRelease);
    const std::string source = std::string(raypick::wgsl_id_texel) + wgsl_source;
    WGPUShaderSourceWGSL wgsl{{nullptr, WGPUSType_ShaderSourceWGSL}, {source.data(), source.size()}};
    WGPUShaderModuleDescriptor description{};
    description.nextInChain = &wgsl.chain;
    shaders_ = keep(lasting_, wgpuDeviceCreateShaderModule(device, &description), wgpuShaderModuleRelease);
}

void WebGpuRenderer::make_device() {
    instance = keep(lasting_, wgpuCreateInstance(nullptr), wgpuInstanceRelease);
    WGPUAdapter adapter = request_now<WGPUAdapter, WGPURequestAdapterCallbackInfo>(
        instance, [&](auto callback) { wgpuInstanceRequestAdapter(instance, nullptr, callback); });
    keep(lasting_, adapter, wgpuAdapterRelease);
    WGPUAdapterInfo info{};
    wgpuAdapterGetInfo(adapter, &info);
    name_ = "WebGPU on " + std::string(info.device.data, info.device.length);
    wgpuAdapterInfoFreeMembers(info);

    WGPUDeviceDescriptor wanted{};
    wanted.uncapturedErrorCallbackInfo.callback = [](auto, auto, WGPUStringView message, void* to, void*) {
        static_cast<std::vector<std::string>*>(to)->emplace_back(message.data, message.length);
    };
    wanted.uncapturedErrorCallbackInfo.userdata1 = &complaints;
    wanted.deviceLostCallbackInfo.mode = WGPUCallbackMode_AllowProcessEvents;
    wanted.deviceLostCallbackInfo.callback = [](auto, auto, WGPUStringView, void*, void*) {};
    device = request_now<WGPUDevice, WGPURequestDeviceCallbackInfo>(
        instance, [&](auto callback) { wgpuAdapterRequestDevice(adapter, &wanted, callback); });
    keep(lasting_, device, wgpuDeviceRelease);
}

WGPURenderPipeline WebGpuRenderer::pipeline_for(const Frame& frame, const Draw& draw) {
    WGPURenderPipeline& pipeline = pipelines_.at(frame.state_of(draw));
    if (pipeline != nullptr) {
        return pipeline;
    }
    std::array<WGPUVertexAttribute, 6> attributes{};
    for (std::uint32_t i = 0; i < attributes.size(); ++i) {
        attributes[i].format = WGPUVertexFormat_Float32x4;
        attributes[i].offset = i == 0 ? 0 : (i - 1) * sizeof(glm::vec4);
        attributes[i].shaderLocation = i;
    }
    attributes.front().format = WGPUVertexFormat_Float32x3;
    attributes.back().format = WGPUVertexFormat_Uint32;
    const auto layout = [](WGPUVertexStepMode step, std::size_t stride,
                           std::span<const WGPUVertexAttribute> held) {
        WGPUVertexBufferLayout buffer{};
        buffer.stepMode = step;
        buffer.arrayStride = stride;
        buffer.attributeCount = held.size();
        buffer.attributes = held.data();
        return buffer;
    };
    const std::array buffers{
        layout(WGPUVertexStepMode_Vertex, sizeof(glm::vec3), std::span(attributes).first(1)),
        layout(WGPUVertexStepMode_Instance, sizeof(DrawConstants), std::span(attributes).subspan(1))};

    WGPUColorTargetState target{};
    target.format = WGPUTextureFormat_RGBA32Uint;
    target.writeMask = WGPUColorWriteMask_All;
    WGPUFragmentState fragment{};
    fragment.module = shaders_;
    fragment.entryPoint = {"fs", WGPU_STRLEN};
    fragment.targetCount = 1;
    fragment.targets = &target;
    WGPUDepthStencilState depth{};
    depth.format = WGPUTextureFormat_Depth32Float;
    depth.depthWriteEnabled = WGPUOptionalBool_True;
    depth.depthCompare = frame.greater_is_nearer ? WGPUCompareFunction_Greater : WGPUCompareFunction_Less;

    WGPURenderPipelineDescriptor state{};
    state.vertex.module = shaders_;
    state.vertex.entryPoint = {"vs", WGPU_STRLEN};
    state.vertex.bufferCount = buffers.size();
    state.vertex.buffers = buffers.data();
    state.primitive.topology = WGPUPrimitiveTopology_TriangleList;
    state.primitive.frontFace = draw.is_mirrored() ? WGPUFrontFace_CW : WGPUFrontFace_CCW;
    state.primitive.cullMode = frame.cull_back ? WGPUCullMode_Back : WGPUCullMode_None;
    state.depthStencil = &depth;
    state.multisample.count = 1;
    state.multisample.mask = ~0U;
    state.fragment = &fragment;
    return pipeline =
               keep(lasting_, wgpuDeviceCreateRenderPipeline(device, &state), wgpuRenderPipelineRelease);
}

WGPUTexture WebGpuRenderer::make_texture(int width, int height, WGPUTextureFormat format,
                                         std::uint32_t samples, WGPUTextureUsage also) {
    WGPUTextureDescriptor description{};
    description.usage = WGPUTextureUsage_RenderAttachment | also;
    description.dimension = WGPUTextureDimension_2D;
    description.size = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), 1};
    description.format = format;
    description.mipLevelCount = 1;
    description.sampleCount = samples;
    return keep(for_frame_, wgpuDeviceCreateTexture(device, &description), wgpuTextureRelease);
}

WGPUBuffer WebGpuRenderer::make_vertex_buffer(std::span<const std::byte> bytes) {
    WGPUBufferDescriptor description{};
    description.usage = WGPUBufferUsage_Vertex | WGPUBufferUsage_CopyDst;
    description.size = bytes.size();
    WGPUBuffer buffer = keep(for_frame_, wgpuDeviceCreateBuffer(device, &description), wgpuBufferRelease);
    wgpuQueueWriteBuffer(queue_, buffer, 0, bytes.data(), bytes.size());
    return buffer;
}

WebGpuRenderer::Drawn WebGpuRenderer::draw(const Frame& frame) {
    for_frame_.clear();
    const auto view_of = [this](WGPUTexture texture) {
        return keep(for_frame_, wgpuTextureCreateView(texture, nullptr), wgpuTextureViewRelease);
    };
    WGPUTexture ids = make_texture(frame.width, frame.height, WGPUTextureFormat_RGBA32Uint);
    WGPURenderPassColorAttachment colour{};
    colour.view = view_of(ids);
    colour.depthSlice = WGPU_DEPTH_SLICE_UNDEFINED;
    colour.loadOp = WGPULoadOp_Clear;
    colour.storeOp = WGPUStoreOp_Store;
    WGPURenderPassDepthStencilAttachment depth{};
    depth.view = view_of(make_texture(frame.width, frame.height, WGPUTextureFormat_Depth32Float));
    depth.depthLoadOp = WGPULoadOp_Clear;
    depth.depthStoreOp = WGPUStoreOp_Discard;
    depth.depthClearValue = frame.greater_is_nearer ? 0 : 1;
    WGPURenderPassDescriptor attachments{};
    attachments.colorAttachmentCount = 1;
    attachments.colorAttachments = &colour;
    attachments.depthStencilAttachment = &depth;

    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, nullptr);
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(encoder, &attachments);
    const auto& [x, y, width, height, low, high] = frame.viewport;
    wgpuRenderPassEncoderSetViewport(pass, x, y, width, height, low, high);
    for (const Draw& each : frame.draws) {
        const DrawConstants constants = frame.constants_of(each);
        const std::vector<glm::vec3> corners = each.corners();
        wgpuRenderPassEncoderSetPipeline(pass, pipeline_for(frame, each));
        wgpuRenderPassEncoderSetVertexBuffer(pass, 0, make_vertex_buffer(std::as_bytes(std::span(corners))),
                                             0, WGPU_WHOLE_SIZE);
        wgpuRenderPassEncoderSetVertexBuffer(
            pass, 1, make_vertex_buffer(std::as_bytes(std::span(&constants, 1))), 0, WGPU_WHOLE_SIZE);
        wgpuRenderPassEncoderDraw(pass, static_cast<std::uint32_t>(corners.size()), 1, 0, 0);
    }
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
    return {encoder, ids};
}

void WebGpuRenderer::submit(WGPUCommandEncoder encoder) const {
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
    wgpuCommandEncoderRelease(encoder);
    wgpuQueueSubmit(queue_, 1, &commands);
    wgpuCommandBufferRelease(commands);
}

}  // namespace support
