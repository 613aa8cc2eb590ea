// The program and the buffers of a GlTracer, and its dispatch.
#pragma once

#include <array>
#include <cstdint>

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

/// Traces the `count` rays that have been uploaded, and sets a fence on the buffer of hits.
inline void dispatch_trace(TraceState& state, std::size_t count) {
    const Functions& gl = state.gl;
    state.buffers[hits_binding].allocate(count * sizeof(GpuHit));
    // Binding to an index also changes the target's generic binding, so that is restored too.
    const ScopedState generic_binding(gl.BindBuffer, storage_buffer, gl.get(storage_buffer_binding), 0U);
    const std::array bindings{ScopedBinding(state, geometry_binding), ScopedBinding(state, objects_binding),
                              ScopedBinding(state, rays_binding), ScopedBinding(state, hits_binding)};
    const unsigned program_before = gl.get(current_program);
    gl.UseProgram(state.program);
    gl.DispatchCompute(static_cast<unsigned>((count + trace_group_size - 1) / trace_group_size), 1, 1);
    gl.UseProgram(program_before);
    gl.Barrier(buffer_update_barrier_bit);
    state.buffers[hits_binding].set_fence();
}

}  // namespace raypick::detail::gl
