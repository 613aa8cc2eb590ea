// GPU picking on OpenGL. Readback needs 3.2, OpenGL ES 3.0 or WebGL 2, and compute needs 4.3. Opt in by
// including it.
//
// Use and destroy these classes with their OpenGL context current. They leave its state as they found it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <raypick/detail/gpu/gl_buffer.hpp>
#include <raypick/detail/gpu/gl_copy.hpp>
#include <raypick/detail/gpu/gl_trace.hpp>
#include <raypick/detail/gpu/uploads.hpp>
#include <raypick/gpu/flat_scene.hpp>
#include <raypick/gpu/readback.hpp>
#include <raypick/gpu/trace_shader.hpp>

namespace raypick {

/// A single-sampled `GL_RGBA32UI` attachment, of the size of the camera's framebuffer.
struct GlAttachment {
    unsigned framebuffer = 0;
    unsigned color_index = 0;  ///< The number of the attachment: 1 means `GL_COLOR_ATTACHMENT1`.
};

/// The backend of a `ReadbackRing` on OpenGL, OpenGL ES and WebGL. It keeps a pixel pack buffer and a fence
/// for each slot.
class GlReadback {
public:
    /// `loader` is `glfwGetProcAddress`, `SDL_GL_GetProcAddress`, `eglGetProcAddress` or the like. On WebGL
    /// it is `webgl_loader`.
    template <class Loader>
    [[nodiscard]] static Result<GlReadback> create(Loader loader) {
        const auto gl = detail::gl::Functions::load(loader, detail::gl::Functions::Needs::readback);
        return gl ? Result(GlReadback(*gl)) : gl.error();
    }

    // `ReadbackRing` calls the members below: see `ReadbackBackend`.
    Result<void> copy(std::size_t slot, const PixelRect& rect, const GlAttachment& source) {
        using namespace detail::gl;
        while (slots_.size() <= slot) {
            slots_.push_back(std::make_unique<FencedBuffer>(gl_));
        }
        return copy_attachment(gl_, source.framebuffer, source.color_index, rect, *slots_[slot]);
    }

    [[nodiscard]] bool is_done(std::size_t slot) const { return slots_[slot]->is_done(); }
    [[nodiscard]] Result<void> wait(std::size_t slot) const { return slots_[slot]->wait(); }
    [[nodiscard]] Result<void> read(std::size_t slot, std::span<IdTexel> texels) const {
        return detail::gl::read_attachment(*slots_[slot], texels);
    }

private:
    explicit GlReadback(const detail::gl::Functions& gl) : gl_(gl) {}

    detail::gl::Functions gl_;
    std::vector<std::unique_ptr<detail::gl::FencedBuffer>> slots_;
};

/// Runs the trace shader: `upload` a scene's geometry and objects, then `dispatch` rays and `read` their
/// hits.
class GlTracer {
public:
    /// Compiles the shader, and fails without OpenGL 4.3. `loader` is as for `GlReadback::create`.
    template <class Loader>
    [[nodiscard]] static Result<GlTracer> create(Loader loader) {
        const auto gl = detail::gl::Functions::load(loader, detail::gl::Functions::Needs::compute);
        if (!gl) {
            return gl.error();
        }
        GlTracer tracer(*gl);
        const unsigned program = tracer.state_->program;
        int linked = 0;
        constexpr std::size_t max_log_size = 1024;  // A longer log is cut short in the error message.
        std::string log(max_log_size, '\0');
        if (program != 0) {
            gl->GetProgramiv(program, detail::gl::link_status, &linked);
            gl->GetProgramInfoLog(program, static_cast<int>(log.size()), nullptr, log.data());
        }
        return linked != 0
                   ? Result(std::move(tracer))
                   : detail::make_error(ErrorCode::graphics_failure,
                                        {"the trace shader needs OpenGL 4.3, and did not build: ", log});
    }

    /// Copies part of a scene to the GPU. After new geometry, the objects must be uploaded again too.
    Result<void> upload(const FlatGeometry& geometry) {
        return uploads_.geometry(detail_exported(geometry),
                                 [&] { return fill(detail::geometry_binding, geometry.bytes()); });
    }
    Result<void> upload(const FlatObjects& objects) {
        return uploads_.objects(detail_exported(objects),
                                [&] { return fill(detail::objects_binding, objects.bytes()); });
    }

    /// Starts tracing the rays, and returns at once. Their hits replace those of any earlier dispatch.
    Result<void> dispatch(std::span<const GpuRay> rays) {
        return uploads_.rays(rays.size(), [&] {
            if (count_ = rays.size(); count_ > 0) {
                detail::gl::dispatch_trace(*state_, rays);
            }
            return Result<void>();
        });
    }

    /// Whether `read` would return without waiting.
    [[nodiscard]] bool is_done() const { return state_->buffers[detail::hits_binding].is_done(); }

    /// Waits for the last dispatch, and returns one hit for each of its rays.
    [[nodiscard]] Result<std::vector<GpuHit>> read() const {
        std::vector<GpuHit> hits(count_);
        const auto copied =
            hits.empty()
                ? Result<void>()
                : state_->buffers[detail::hits_binding].read(std::as_writable_bytes(std::span(hits)));
        return copied ? Result(std::move(hits)) : copied.error();
    }

private:
    explicit GlTracer(const detail::gl::Functions& gl)
        : state_(std::make_unique<detail::gl::TraceState>(gl)) {}

    Result<void> fill(std::size_t index, std::span<const std::byte> bytes) {
        auto fits = detail::check_buffer_size(bytes.size(), state_->max_storage_range());
        if (fits) {
            state_->buffers[index].allocate(bytes.size(), bytes.data());
        }
        return fits;
    }

    std::unique_ptr<detail::gl::TraceState> state_;
    detail::UploadOrder uploads_;
    std::size_t count_ = 0;
};

}  // namespace raypick
