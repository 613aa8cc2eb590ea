// Draws the world with OpenGL 3.3: in colour for the eye, and as IDs for picking on the GPU.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include <epoxy/gl.h>

#include "editor/parts.hpp"
#include "editor/uploads.hpp"

namespace editor {

struct Highlights {
    Selection selected;
    rp::ObjectId hovered = {};
    rp::Sphere<float> brush{glm::vec3(0), 0};
    Mode mode = Mode::object;
    std::vector<glm::vec3> selected_parts = {};  ///< These two are as `corners_of` gives them.
    std::vector<glm::vec3> hovered_part = {};
};

/// Its OpenGL objects last as long as the context.
class Renderer {
public:
    /// The ID to draw a body with, or nothing to leave it out.
    using IdOf = std::function<std::optional<std::uint32_t>(const Body&)>;

    explicit Renderer(const World& world);

    void draw(const View& view, const Highlights& highlights);

    /// Draws just `rect` of the ID attachment, and returns its framebuffer.
    GLuint draw_ids(const View& view, const rp::PixelRect& rect, const IdOf& id_of);
    [[nodiscard]] int id_passes() const { return id_passes_; }

private:
    void draw_shadows();
    void use(GLuint program, const glm::mat4& world_to_clip);
    [[nodiscard]] GLint uniform(const char* name) const { return glGetUniformLocation(program_, name); }
    void set_clipping(const std::vector<rp::Plane<float>>& sections);
    void set_lights();
    void set_transform(const glm::mat4& local_to_world);
    void draw_mesh(const Upload& upload, const glm::mat4& local_to_world, int instances = 1);
    void draw_body(const View& view, const Body& body, int instances = 1);
    void draw_cap(const Body& body, const rp::Plane<float>& section, int instances);
    void draw_prop(const View& view, const Body& body, const Highlights& highlights);
    void draw_silhouette(const View& view, const Body& body, const glm::vec4& color, float spread);
    void use_blending(const View& view, const glm::vec4& color, float spread);
    void draw_parts(const View& view, const Highlights& highlights);

    const World& world_;
    Uploads uploads_;
    Upload section_square_;
    Upload marks_;  ///< It is filled again for each draw of parts.
    GLuint prop_program_;
    GLuint ground_program_;
    GLuint plain_program_;
    GLuint id_program_;
    GLuint program_ = 0;

    GLuint shadow_framebuffer_ = 0;
    int shadow_revision_ = -1;
    GLuint id_framebuffer_ = 0;
    std::array<GLuint, 2> id_attachments_ = {};
    rp::Size id_size_;
    int id_passes_ = 0;
};

}  // namespace editor
