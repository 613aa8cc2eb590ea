// What is being edited: the things that are drawn, kept in step with the scene that is picked.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <raypick/raypick.hpp>

#include "editor/terrain.hpp"
#include "support/instances.hpp"

namespace editor {

using Selection = rp::Selection<rp::ObjectId>;

inline constexpr rp::LayerMask prop_layer = 1;
inline constexpr rp::LayerMask ground_layer = 2;

/// What the instances of one mesh share.
struct Geometry {
    Mesh mesh;
    /// These three are only for a solid prop: the mesh that is picked, the face of each of its triangles, and
    /// the two ends of each edge between faces.
    support::Model model = {};
    std::vector<std::uint32_t> faces = {};
    std::vector<glm::vec3> wires = {};
    int revision = 0;
};

/// A prop, a light, or a chunk of the terrain.
struct Body {
    std::string name;
    rp::LayerMask layer = prop_layer;
    std::shared_ptr<Geometry> geometry = {};
    glm::vec3 color{1};  ///< In sRGB.
    glm::vec3 position{0};
    rp::DrawStyle style = {};     ///< The renderer draws by it, and the scene picks by it.
    glm::mat4 about_position{1};  ///< How a part of a model is turned, scaled and offset.
    rp::ObjectId object = {};

    [[nodiscard]] glm::mat4 to_world() const {
        return glm::translate(glm::mat4(1), position) * about_position;
    }
    [[nodiscard]] bool is_light() const { return style.billboard != rp::Billboard::none; }
};

class World {
public:
    /// `model` takes the place of honour. Each instance of each of its meshes is a prop.
    World(const support::Asset& model, const support::Moment& moment);

    [[nodiscard]] const rp::Scene<float>& scene() const { return scene_; }
    [[nodiscard]] const std::vector<Body>& bodies() const { return bodies_; }
    [[nodiscard]] const Body& body(rp::ObjectId object) const { return bodies_[index_of(object)]; }
    /// The plane that cuts the whole world, if there is one, as a `SceneFilter` takes it.
    [[nodiscard]] std::vector<rp::Plane<float>> sections() const;
    /// Picks what is on `layer`, as the ground and the section leave it.
    [[nodiscard]] rp::SceneFilter<float> filter(rp::LayerMask layer) const {
        return {.layers = layer, .blockers = layer | ground_layer, .sections = sections()};
    }
    /// Rises whenever the section changes, or a body moves or gets a new mesh.
    [[nodiscard]] int revision() const { return revision_; }

    void move(rp::ObjectId prop, const glm::vec3& position);

    /// Cuts away whatever has a greater z.
    void set_section(std::optional<float> z);

    /// Sizes the icons. `scale` is the number of pixels in a unit of the interface.
    void set_scale(float scale);

    /// The field can be picked at once. The meshes follow, through `rebuild_meshes`.
    void sculpt(const rp::Sphere<float>& brush, float amount);

    /// Rebuilds a frame's worth of the meshes that are out of date. False if there were none.
    bool rebuild_meshes();

private:
    /// The props that are made here have a face for each flat quad, as a modeller's would.
    static constexpr rp::FindFacesOptions flat_faces{.crease_angle = 0.01};

    [[nodiscard]] std::size_t index_of(rp::ObjectId object) const { return scene_.info(object)->user_data; }
    rp::ObjectId add(Body body, rp::ShapeId shape);
    /// Gives the shape its faces too.
    std::shared_ptr<Geometry> solid(Mesh mesh, const support::Model& model, rp::ShapeId shape,
                                    const rp::FindFacesOptions& creases);
    void add_model(const support::Asset& model, const support::Moment& moment);
    void add_prop(std::string name, const support::Model& model, const glm::vec3& color,
                  const glm::vec3& position);
    void add_cards(std::string name, const Mesh& cards, const glm::vec3& color, const glm::vec3& position,
                   rp::Billboard billboard);

    Terrain terrain_;
    std::vector<glm::ivec3> chunks_ = Terrain::chunks();  ///< Their bodies come first, in this order.
    std::deque<std::size_t> stale_chunks_;
    std::vector<Body> bodies_;
    rp::Scene<float> scene_;
    std::optional<float> section_z_;
    int revision_ = 0;
};

}  // namespace editor
