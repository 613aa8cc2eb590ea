#include <bit>
#include <cstring>
#include <thread>

#include "support/gpu/d3d12_renderer.hpp"

namespace support {
namespace {

constexpr UINT root_constant_count = sizeof(DrawConstants) / 4;

/// Calls `create(interface ID, address)`, as Direct3D 12 makes everything.
template <class Interface, class Create>
Interface* make_by_id(ComObjects& owner, Create create) {
    return owner.make<Interface>(
        [&](Interface** made) { return create(__uuidof(Interface), reinterpret_cast<void**>(made)); });
}

}  // namespace

D3D12Renderer::D3D12Renderer() {
    device = make_by_id<ID3D12Device>(lasting_, [](const IID& id, void** made) {
        return FAILED(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, id, made))
                   ? throw NoDriver("there is no Direct3D 12 device")
                   : S_OK;
    });
    const D3D12_COMMAND_QUEUE_DESC direct{};
    queue = make_by_id<ID3D12CommandQueue>(
        lasting_, [&](auto&&... made) { return device->CreateCommandQueue(&direct, made...); });
    fence_ = make_by_id<ID3D12Fence>(
        lasting_, [&](auto&&... made) { return device->CreateFence(0, D3D12_FENCE_FLAG_NONE, made...); });

    D3D12_ROOT_PARAMETER constants{};
    constants.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;
    constants.Constants.Num32BitValues = root_constant_count;
    const D3D12_ROOT_SIGNATURE_DESC root{1, &constants, 0, nullptr,
                                         D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};
    auto* blob = lasting_.make<ID3DBlob>([&](auto made) {
        return D3D12SerializeRootSignature(&root, D3D_ROOT_SIGNATURE_VERSION_1_0, made, nullptr);
    });
    signature_ = make_by_id<ID3D12RootSignature>(lasting_, [&](auto&&... made) {
        return device->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(), made...);
    });
}

D3D12Renderer::~D3D12Renderer() {
    wait_until_idle();
}

void D3D12Renderer::wait_until_idle() {
    if (SUCCEEDED(queue->Signal(fence_, ++fence_value_))) {
        while (fence_->GetCompletedValue() < fence_value_) {
            std::this_thread::yield();
        }
    }
}

ID3D12PipelineState* D3D12Renderer::pipeline_for(const Frame& frame, const Draw& draw) {
    ID3D12PipelineState*& pipeline = pipelines_.at(frame.state_of(draw));
    if (pipeline != nullptr) {
        return pipeline;
    }
    const D3D12_INPUT_ELEMENT_DESC position{
        "POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA, 0};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC state{};
    state.pRootSignature = signature_;
    state.VS = {vertex_dxbc().data(), vertex_dxbc().size()};
    state.PS = {pixel_dxbc().data(), pixel_dxbc().size()};
    state.BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL;
    state.SampleMask = ~0U;
    state.RasterizerState.FillMode = D3D12_FILL_MODE_SOLID;
    state.RasterizerState.CullMode = frame.cull_back ? D3D12_CULL_MODE_BACK : D3D12_CULL_MODE_NONE;
    state.RasterizerState.FrontCounterClockwise = draw.is_mirrored() ? FALSE : TRUE;
    state.RasterizerState.DepthClipEnable = TRUE;
    state.DepthStencilState.DepthEnable = TRUE;
    state.DepthStencilState.DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ALL;
    state.DepthStencilState.DepthFunc =
        frame.greater_is_nearer ? D3D12_COMPARISON_FUNC_GREATER : D3D12_COMPARISON_FUNC_LESS;
    state.InputLayout = {&position, 1};
    state.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
    state.NumRenderTargets = 1;
    state.RTVFormats[0] = DXGI_FORMAT_R32G32B32A32_UINT;
    state.DSVFormat = DXGI_FORMAT_D32_FLOAT;
    state.SampleDesc.Count = 1;
    return pipeline = make_by_id<ID3D12PipelineState>(lasting_, [&](auto&&... made) {
               return device->CreateGraphicsPipelineState(&state, made...);
           });
}

ID3D12Resource* D3D12Renderer::make_resource(const D3D12_RESOURCE_DESC& description,
                                             D3D12_HEAP_TYPE heap_type, D3D12_RESOURCE_STATES state) {
    D3D12_HEAP_PROPERTIES heap{};
    heap.Type = heap_type;
    return make_by_id<ID3D12Resource>(for_frame_, [&](auto&&... made) {
        return device->CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &description, state, nullptr,
                                               made...);
    });
}

ID3D12Resource* D3D12Renderer::make_texture(int width, int height, DXGI_FORMAT format, UINT samples) {
    const bool is_depth = format == DXGI_FORMAT_D32_FLOAT;
    return make_resource(
        {D3D12_RESOURCE_DIMENSION_TEXTURE2D,
         0,
         static_cast<UINT>(width),
         static_cast<UINT>(height),
         1,
         1,
         format,
         {samples, 0},
         D3D12_TEXTURE_LAYOUT_UNKNOWN,
         is_depth ? D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL : D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET},
        D3D12_HEAP_TYPE_DEFAULT,
        is_depth ? D3D12_RESOURCE_STATE_DEPTH_WRITE : D3D12_RESOURCE_STATE_RENDER_TARGET);
}

D3D12_CPU_DESCRIPTOR_HANDLE D3D12Renderer::make_descriptor(D3D12_DESCRIPTOR_HEAP_TYPE type) {
    const D3D12_DESCRIPTOR_HEAP_DESC one{type, 1, D3D12_DESCRIPTOR_HEAP_FLAG_NONE, 0};
    auto* heap = make_by_id<ID3D12DescriptorHeap>(
        for_frame_, [&](auto&&... made) { return device->CreateDescriptorHeap(&one, made...); });
    return heap->GetCPUDescriptorHandleForHeapStart();
}

ID3D12CommandAllocator* D3D12Renderer::make_allocator() {
    return make_by_id<ID3D12CommandAllocator>(for_frame_, [&](auto&&... made) {
        return device->CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE_DIRECT, made...);
    });
}

ID3D12GraphicsCommandList* D3D12Renderer::begin() {
    return make_by_id<ID3D12GraphicsCommandList>(for_frame_, [&](auto&&... made) {
        return device->CreateCommandList(0, D3D12_COMMAND_LIST_TYPE_DIRECT, make_allocator(), nullptr,
                                         made...);
    });
}

void D3D12Renderer::submit(ID3D12GraphicsCommandList* commands) const {
    succeed(commands->Close());
    ID3D12CommandList* const list = commands;
    queue->ExecuteCommandLists(1, &list);
}

D3D12Renderer::Drawn D3D12Renderer::draw(const Frame& frame) {
    wait_until_idle();
    for_frame_.clear();
    ID3D12GraphicsCommandList* commands = begin();
    ID3D12Resource* ids = make_texture(frame.width, frame.height, DXGI_FORMAT_R32G32B32A32_UINT);
    const auto ids_view = make_descriptor(D3D12_DESCRIPTOR_HEAP_TYPE_RTV);
    const auto depths_view = make_descriptor(D3D12_DESCRIPTOR_HEAP_TYPE_DSV);
    device->CreateRenderTargetView(ids, nullptr, ids_view);
    device->CreateDepthStencilView(make_texture(frame.width, frame.height, DXGI_FORMAT_D32_FLOAT), nullptr,
                                   depths_view);
    const std::array<float, 4> background{};
    commands->ClearRenderTargetView(ids_view, background.data(), 0, nullptr);
    commands->ClearDepthStencilView(depths_view, D3D12_CLEAR_FLAG_DEPTH, frame.greater_is_nearer ? 0 : 1, 0,
                                    0, nullptr);
    commands->OMSetRenderTargets(1, &ids_view, FALSE, &depths_view);

    const auto viewport = std::bit_cast<D3D12_VIEWPORT>(frame.viewport);
    const D3D12_RECT scissor{0, 0, frame.width, frame.height};
    commands->RSSetViewports(1, &viewport);
    commands->RSSetScissorRects(1, &scissor);
    commands->SetGraphicsRootSignature(signature_);
    commands->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    for (const Draw& each : frame.draws) {
        const std::vector<glm::vec3> corners = each.corners();
        const auto size = static_cast<UINT>(std::span(corners).size_bytes());
        ID3D12Resource* vertices = make_resource({D3D12_RESOURCE_DIMENSION_BUFFER,
                                                  0,
                                                  size,
                                                  1,
                                                  1,
                                                  1,
                                                  DXGI_FORMAT_UNKNOWN,
                                                  {1, 0},
                                                  D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
                                                  D3D12_RESOURCE_FLAG_NONE},
                                                 D3D12_HEAP_TYPE_UPLOAD, D3D12_RESOURCE_STATE_GENERIC_READ);
        void* mapped = nullptr;
        succeed(vertices->Map(0, nullptr, &mapped));
        std::memcpy(mapped, corners.data(), size);
        vertices->Unmap(0, nullptr);

        const D3D12_VERTEX_BUFFER_VIEW view{vertices->GetGPUVirtualAddress(), size, sizeof(glm::vec3)};
        const DrawConstants constants = frame.constants_of(each);
        commands->SetPipelineState(pipeline_for(frame, each));
        commands->SetGraphicsRoot32BitConstants(0, root_constant_count, &constants, 0);
        commands->IASetVertexBuffers(0, 1, &view);
        commands->DrawInstanced(static_cast<UINT>(corners.size()), 1, 0, 0);
    }
    return {commands, ids};
}

}  // namespace support
