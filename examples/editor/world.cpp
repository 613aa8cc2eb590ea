#include <algorithm>
#include <cctype>
#include <utility>

#include "editor/cards.hpp"
#include "editor/world.hpp"
#include "support/asset_shapes.hpp"

namespace editor {
namespace {

std::shared_ptr<Geometry> geometry_of(Mesh mesh) {
    return std::make_shared<Geometry>(Geometry{std::move(mesh)});
}

/// It is one word, for the sake of the log.
std::string part_name(std::size_t nth, std::string node) {
    std::replace_if(
        node.begin(), node.end(), [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; }, '_');
    return "model" + std::to_string(nth) + "_" + node;
}

}  // namespace

World::World(const support::Asset& model, const support::Moment& moment) {
    // The scene holds the terrain's field. Its meshes are only drawn.
    for (const glm::ivec3& chunk : chunks_) {
        add({"ground", ground_layer, geometry_of(terrain_.mesh(chunk))},
            scene_.add_shape(rp::SampledGrid<float>(terrain_.field(chunk))));
    }

    add_model(model, moment);
    add_prop("crate", support::box({-0.7F, 0, -0.7F}, {0.7F, 1.4F, 0.7F}), {0.3F, 0.55F, 0.92F},
             {-3, 0, 2.5F});
    add_prop("ball", sphere(0.7F), {0.92F, 0.3F, 0.32F}, {0, 0, 3});
    add_prop("ring", torus(0.65F, 0.3F), {0.98F, 0.8F, 0.3F}, {3.5F, 0, 2.5F});
    add_prop("cone", lathe({{0, 0}, {0.7F, 0}, {0, 1.7F}}), {0.93F, 0.92F, 0.88F}, {-1.5F, 0, 0});

    const support::Model tree = lathe({{0, -0.2F},
                                       {0.1F, -0.2F},
                                       {0.1F, 0.25F},
                                       {0.55F, 0.25F},
                                       {0.24F, 0.8F},
                                       {0.42F, 0.8F},
                                       {0.14F, 1.3F},
                                       {0.28F, 1.3F},
                                       {0, 1.85F}});
    int trees = 0;
    for (const glm::vec2& at : {glm::vec2(-5.2F, -0.8F), {-4, -2.2F}, {-2.4F, -3}, {3.6F, -3}, {5, -1.6F}}) {
        const auto ground = rp::closest_hit(rp::Ray<float>{{at.x, 10, at.y}, {0, -1, 0}}, scene_);
        add_prop("tree" + std::to_string(++trees), tree, {0.2F, 0.52F, 0.4F}, ground.value().position);
    }

    // One is shut in the crate, and one is buried. They follow the larger props, so that their caps win.
    add_prop("pearl", sphere(0.35F), {1, 0.95F, 0.95F}, {-3, 0.35F, 2.5F});
    add_prop("gem", lathe({{0, 0}, {0.35F, 0.3F}, {0, 0.6F}}), {0.2F, 0.9F, 0.85F}, {2, -0.9F, 4.5F});

    add_cards("palm", palm(), glm::vec3(1), {5.4F, 0, 0.2F}, rp::Billboard::none);
    const Mesh icon = light_icon();
    add_cards("warm_light", icon, {1, 0.8F, 0.35F}, {-5.2F, 1.2F, 1.6F}, rp::Billboard::screen);
    add_cards("cool_light", icon, {0.55F, 0.8F, 1}, {-0.2F, 2.4F, -2.2F}, rp::Billboard::screen);
}

std::vector<rp::Plane<float>> World::sections() const {
    if (!section_z_) {
        return {};
    }
    return {{.point = {0, 0, *section_z_}, .normal = {0, 0, -1}}};
}

void World::move(rp::ObjectId prop, const glm::vec3& position) {
    Body& body = bodies_[index_of(prop)];
    body.position = position;
    or_throw(scene_.set_transform(prop, body.to_world()));
    ++revision_;
}

void World::set_section(std::optional<float> z) {
    revision_ += std::exchange(section_z_, z) != z ? 1 : 0;
}

void World::set_scale(float scale) {
    for (Body& body : bodies_) {
        if (body.is_light()) {
            body.style.pixels_per_unit = 32 * scale;
            or_throw(scene_.set_style(body.object, body.style));
        }
    }
}

void World::sculpt(const rp::Sphere<float>& brush, float amount) {
    const rp::CellBox changed = terrain_.sculpt(brush, amount);
    for (std::size_t nth = 0; nth < chunks_.size(); ++nth) {
        const rp::CellBox in_chunk{changed.first - chunks_[nth], changed.last - chunks_[nth]};
        // A mesh and its normals depend on two more layers of samples than the chunk has.
        if (glm::any(glm::lessThan(in_chunk.last, glm::ivec3(-2))) ||
            glm::any(glm::greaterThan(in_chunk.first, glm::ivec3(Terrain::chunk_side + 2)))) {
            continue;
        }
        or_throw(scene_.edit_shape<rp::SampledGrid<float>>(
            scene_.info(bodies_[nth].object)->shape,
            [&](auto& grid) { or_throw(grid.update(terrain_.field(chunks_[nth]), in_chunk)); }));
        if (std::find(stale_chunks_.begin(), stale_chunks_.end(), nth) == stale_chunks_.end()) {
            stale_chunks_.push_back(nth);
        }
    }
}

bool World::rebuild_meshes() {
    int rebuilt = 0;
    for (; rebuilt < 4 && !stale_chunks_.empty(); ++rebuilt, stale_chunks_.pop_front()) {
        Geometry& chunk = *bodies_[stale_chunks_.front()].geometry;
        chunk.mesh = terrain_.mesh(chunks_[stale_chunks_.front()]);
        chunk.revision = ++revision_;
    }
    return rebuilt > 0;
}

rp::ObjectId World::add(Body body, rp::ShapeId shape) {
    body.object = or_throw(scene_.add_object(
        shape, body.to_world(), {.layers = body.layer, .user_data = bodies_.size(), .style = body.style}));
    return bodies_.emplace_back(std::move(body)).object;
}

std::shared_ptr<Geometry> World::solid(Mesh mesh, const support::Model& model, rp::ShapeId shape,
                                       const rp::FindFacesOptions& creases) {
    const std::vector<std::uint32_t> faces = or_throw(rp::find_faces(model.view(), creases));
    or_throw(scene_.set_faces(shape, faces));
    return std::make_shared<Geometry>(Geometry{std::move(mesh), model, faces, wires_of(model, faces)});
}

void World::add_model(const support::Asset& model, const support::Moment& moment) {
    const std::vector<support::Instance> instances = instances_of(model, moment);
    const glm::dmat4 fit = fitting(bounds_of(model, instances), 2.6);
    support::AssetShapes shapes(scene_, model);
    std::vector<Body> at_rest;
    for (const support::AssetMesh& source : model.meshes) {
        const bool is_surface = source.primitive == support::Primitive::triangle;
        const std::size_t mesh = at_rest.size();
        at_rest.push_back(
            {.name = "model",
             .geometry = is_surface ? solid(drawn(source, source.model), source.model, shapes.shape(mesh), {})
                                    : geometry_of(drawn(source, source.model)),
             .color = source.material.color * glm::vec3(0.72F, 0.62F, 0.92F),
             .style = shapes.style(mesh)});
        at_rest.back().style.capped = is_surface && !source.material.cut_out && is_closed(source.model);
    }
    for (std::size_t nth = 0; nth < instances.size(); ++nth) {
        const support::Instance& instance = instances[nth];
        Body body = at_rest[instance.mesh];
        body.name = instances.size() == 1 ? body.name : part_name(nth, model.nodes[instance.node].name);
        body.style.order = static_cast<int>(bodies_.size());
        // The pose never changes here, so the renderer gets posed vertices. The scene gets the pose itself.
        if (const support::AssetMesh& source = model.meshes[instance.mesh]; source.deforms()) {
            const support::Model vertices = posed(model, instance);
            const std::vector<std::uint32_t>& faces = body.geometry->faces;
            body.geometry = std::make_shared<Geometry>(
                Geometry{drawn(source, vertices), vertices, faces, wires_of(vertices, faces)});
        }
        // A prop's position, where its gizmo shows, is the middle of its base.
        const rp::Aabb<float> box = bounds_of(model, instance);
        const glm::dvec3 foot =
            box.empty() ? glm::dvec4(0) : fit * glm::dvec4(box.center().x, box.lo.y, box.center().z, 1);
        body.position = foot + glm::dvec3(1.5, 0, 0);
        body.about_position = glm::translate(glm::dmat4(1), -foot) * fit * glm::dmat4(instance.transform);
        shapes.pose(add(std::move(body), shapes.shape(instance.mesh)), instance);
    }
}

void World::add_prop(std::string name, const support::Model& model, const glm::vec3& color,
                     const glm::vec3& position) {
    const rp::ShapeId shape = scene_.add_shape(or_throw(rp::Bvh<float>::build(model.view())));
    // Caps all lie in one plane, so depth cannot choose between two that overlap. The later prop wins.
    const rp::DrawStyle style{.order = static_cast<int>(bodies_.size()), .capped = is_closed(model)};
    add({std::move(name), prop_layer, solid(with_normals(model), model, shape, flat_faces), color, position,
         style},
        shape);
}

void World::add_cards(std::string name, const Mesh& cards, const glm::vec3& color, const glm::vec3& position,
                      rp::Billboard billboard) {
    rp::DrawStyle style = cut_out_style(cards);
    style.billboard = billboard;
    add({std::move(name), prop_layer, geometry_of(cards), color, position, style},
        scene_.add_shape(or_throw(rp::Bvh<float>::build(cards.view()))));
}

}  // namespace editor
