// The program and the buffers of a GlTracer, and its dispatch.
#pragma once

#include <array>
#include <cstdint>

#include <raypick/detail/gpu/gl_buffer.hpp>
#include <raypick/gpu/gpu_ray.hpp>
#include <raypick/gpu/trace_shader.hpp>

namespace raypick::detail::gl {

struct TraceState {
    using Buffer = FencedBuffer;

    Functions gl;
    unsigned program = gl.CreateShaderProgramv(compute_shader, 1, &glsl_trace_shader);
    std::array<Buffer, 4> buffers{Buffer(gl), Buffer(gl), Buffer(gl), Buffer(gl)};

    explicit TraceState(const Functions& functions) : gl(functions) {}
    ~TraceState() { gl.DeleteProgram(program); }
};

/// Binds one of the four buffers, and puts the caller's back, range and all.
class Binding {
public:
    Binding(const TraceState& state, unsigned index) : gl_(state.gl), index_(index) {
        gl_.GetIntegeri_v(storage_buffer_binding, index, &name_);
        gl_.GetInteger64i_v(storage_buffer_start, index, &start_);
        gl_.GetInteger64i_v(storage_buffer_size, index, &size_);
        gl_.BindBufferBase(storage_buffer, index, state.buffers[index].name());
    }
    ~Binding() {
        if (name_ != 0 && size_ > 0) {
            gl_.BindBufferRange(storage_buffer, index_, static_cast<unsigned>(name_),
                                static_cast<std::ptrdiff_t>(start_), static_cast<std::ptrdiff_t>(size_));
        } else {
            gl_.BindBufferBase(storage_buffer, index_, static_cast<unsigned>(name_));
        }
    }
    Binding(const Binding&) = delete;
    Binding& operator=(const Binding&) = delete;

private:
    const Functions& gl_;
    unsigned index_;
    int name_ = 0;
    std::int64_t start_ = 0;
    std::int64_t size_ = 0;
};

/// Traces the `count` rays that are in buffer 2, and fences their hits.
inline void dispatch_trace(TraceState& state, std::size_t count) {
    const Functions& gl = state.gl;
    state.buffers[3].allocate(count * sizeof(GpuHit));
    const Borrowed generic(gl.BindBuffer, storage_buffer, gl.get(storage_buffer_binding), 0U);
    const std::array bindings{Binding(state, 0), Binding(state, 1), Binding(state, 2), Binding(state, 3)};
    const unsigned program_before = gl.get(current_program);
    gl.UseProgram(state.program);
    gl.DispatchCompute(static_cast<unsigned>((count + trace_group_size - 1) / trace_group_size), 1, 1);
    gl.UseProgram(program_before);
    gl.Barrier(buffer_update_barrier_bit);
    state.buffers[3].set_fence();
}

}  // namespace raypick::detail::gl
