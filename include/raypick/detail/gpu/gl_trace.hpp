// The program and the buffers of a GlTracer, and its dispatch.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <raypick/detail/gpu/gl_buffer.hpp>
#include <raypick/detail/gpu/uploads.hpp>
#include <raypick/gpu/gpu_ray.hpp>
#include <raypick/gpu/trace_shader.hpp>

namespace raypick::detail::gl {

struct TraceState {
    using Buffer = FencedBuffer;

    Functions gl;
    unsigned program = gl.CreateShaderProgramv(compute_shader, 1, &glsl_trace_shader);
    std::array<Buffer, binding_count> buffers{Buffer(gl), Buffer(gl), Buffer(gl), Buffer(gl)};

    explicit TraceState(const Functions& functions) : gl(functions) {}
    ~TraceState() { gl.DeleteProgram(program); }

    /// The most bytes that one binding can hold.
    [[nodiscard]] std::uint64_t max_storage_range() const {
        std::int64_t limit = 0;
        gl.GetInteger64v(max_storage_block_size, &limit);
        return static_cast<std::uint64_t>(limit);
    }
};

/// Binds one of the shader's buffers, and restores the caller's buffer and range at the end of the scope.
class ScopedBinding {
public:
    ScopedBinding(const TraceState& state, unsigned index) : gl_(state.gl), index_(index) {
        gl_.GetIntegeri_v(storage_buffer_binding, index, &name_);
        gl_.GetInteger64i_v(storage_buffer_start, index, &start_);
        gl_.GetInteger64i_v(storage_buffer_size, index, &size_);
        gl_.BindBufferBase(storage_buffer, index, state.buffers[index].name());
    }
    ~ScopedBinding() {
        if (name_ != 0 && size_ > 0) {
            gl_.BindBufferRange(storage_buffer, index_, static_cast<unsigned>(name_),
                                static_cast<std::ptrdiff_t>(start_), static_cast<std::ptrdiff_t>(size_));
        } else {
            gl_.BindBufferBase(storage_buffer, index_, static_cast<unsigned>(name_));
        }
    }
    ScopedBinding(const ScopedBinding&) = delete;
    ScopedBinding& operator=(const ScopedBinding&) = delete;

private:
    const Functions& gl_;
    unsigned index_;
    int name_ = 0;
    std::int64_t start_ = 0;
    std::int64_t size_ = 0;
};

/// Traces the rays, and sets a fence on the buffer of hits.
inline void dispatch_trace(TraceState& state, std::span<const GpuRay> rays) {
    const Functions& gl = state.gl;
    state.buffers[rays_binding].allocate(rays.size_bytes(), rays.data());
    state.buffers[hits_binding].allocate(rays.size() * sizeof(GpuHit));
    // Binding to an index also changes the target's generic binding, so that is restored too.
    const ScopedState generic_binding(gl.BindBuffer, storage_buffer, gl.get(storage_buffer_binding), 0U);
    const std::array bindings{ScopedBinding(state, geometry_binding), ScopedBinding(state, objects_binding),
                              ScopedBinding(state, rays_binding), ScopedBinding(state, hits_binding)};
    const unsigned program_before = gl.get(current_program);
    gl.UseProgram(state.program);
    for (const RayBatch& batch : split_rays(rays.size(), state.max_storage_range())) {
        for (const unsigned binding : {rays_binding, hits_binding}) {
            gl.BindBufferRange(storage_buffer, binding, state.buffers[binding].name(),
                               static_cast<std::ptrdiff_t>(batch.first_byte),
                               static_cast<std::ptrdiff_t>(batch.byte_count));
        }
        gl.DispatchCompute(batch.group_count, 1, 1);
    }
    gl.UseProgram(program_before);
    gl.Barrier(buffer_update_barrier_bit);
    state.buffers[hits_binding].set_fence();
}

}  // namespace raypick::detail::gl
