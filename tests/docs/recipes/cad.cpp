#include "click.hpp"
#include "support/scenes.hpp"

namespace cad {

// What a CAD kernel gives for one solid.
struct Tessellation {
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> triangles;  // three indices each
    std::vector<std::uint32_t> face_of_triangle;
    std::vector<std::uint32_t> segments;  // two indices each
    std::vector<std::uint32_t> edge_of_segment;
};

constexpr rp::LayerMask face_layer = 1;
constexpr rp::LayerMask edge_layer = 2;

template <class Shape>
rp::Result<rp::ShapeId> add_numbered(rp::Scene<float>& scene, rp::Result<Shape> built,
                                     std::span<const std::uint32_t> numbers) {
    if (!built) {
        return built.error();
    }
    const rp::ShapeId shape = scene.add_shape(*std::move(built));
    if (const auto numbered = scene.set_faces(shape, numbers); !numbered) {
        scene.remove_shape(shape);
        return numbered.error();
    }
    return shape;
}

// The shapes of a part, which all its copies share.
struct Part {
    rp::ShapeId faces;
    rp::ShapeId edges;
};

rp::Result<Part> add_part(rp::Scene<float>& scene, const Tessellation& part) {
    const auto faces =
        add_numbered(scene, rp::Bvh<float>::build({part.positions, part.triangles}), part.face_of_triangle);
    if (!faces) {
        return faces.error();
    }
    const auto edges = add_numbered(
        scene,
        rp::Polyline<float>::build(part.positions, part.segments, {.topology = rp::LineTopology::list}),
        part.edge_of_segment);
    if (!edges) {
        scene.remove_shape(*faces);
        return edges.error();
    }
    return Part{*faces, *edges};
}

// One copy of a part. Move, hide and remove its two objects together.
struct Solid {
    rp::ObjectId faces;
    rp::ObjectId edges;
};

rp::Result<Solid> add_solid(rp::Scene<float>& scene, const Part& part, const glm::mat4& placement,
                            std::uint64_t number) {
    const auto faces = scene.add_object(
        part.faces, placement, {.layers = face_layer, .user_data = number, .style = {.capped = true}});
    if (!faces) {
        return faces.error();
    }
    const auto edges = scene.add_object(part.edges, placement, {.layers = edge_layer, .user_data = number});
    if (!edges) {
        scene.remove_object(*faces);
        return edges.error();
    }
    return Solid{*faces, *edges};
}

using Sections = std::vector<rp::Plane<float>>;

struct Hover {
    enum class On { face, edge, cut } on;
    std::uint64_t solid;
    std::uint32_t number;  // of the face or the edge, and 0 for a cut
};

std::optional<Hover> hover(const rp::Camera<float>& camera, rp::WindowPoint cursor,
                           const rp::Scene<float>& scene, const Sections& sections) {
    const auto picked = rp::pick(camera, cursor, scene, {.radius = 5, .filter = {.sections = sections}});
    if (!picked) {
        return std::nullopt;
    }
    const Hover::On surface = picked->is_cap ? Hover::On::cut : Hover::On::face;
    return Hover{picked->kind == rp::ElementKind::line ? Hover::On::edge : surface, picked->user_data,
                 picked->face};
}

// Selects visible faces of one solid, and never its cut. A drag to the right takes those that are wholly
// inside the box, and a drag to the left takes those that the box touches.
rp::Result<rp::Selection<std::uint32_t>> faces_in_box(const rp::Camera<float>& camera, rp::WindowPoint from,
                                                      rp::WindowPoint to, const rp::Scene<float>& scene,
                                                      const Solid& solid, const Sections& sections) {
    const auto containment = from.x < to.x ? rp::Containment::enclosed : rp::Containment::touching;
    return rp::select_faces(camera, rp::Region::rectangle(from, to), scene, solid.faces,
                            {.containment = containment, .filter = {.sections = sections}});
}

std::optional<rp::Snap<float>> measuring_point(const rp::Camera<float>& camera, rp::WindowPoint cursor,
                                               const rp::Scene<float>& scene, const Sections& sections) {
    using rp::SnapTo;
    return rp::snap(camera, cursor, scene,
                    {.priority = {SnapTo::vertex, SnapTo::intersection, SnapTo::circle_center,
                                  SnapTo::midpoint, SnapTo::edge, SnapTo::face},
                     .filter = {.layers = face_layer, .sections = sections}});
}

/// A cylinder of radius 2 from z = -4 to 0. Its faces are 10 for the side, 11 for the near end and 12 for the
/// far one, and its rims are the edges 21 and 22.
Tessellation cylinder() {
    constexpr std::uint32_t sides = 48;
    const support::Model tube = support::tube({0, 0, -4}, {0, 0, 0}, 2, sides);
    Tessellation solid{
        tube.positions, tube.indices, std::vector<std::uint32_t>(tube.triangle_count(), 10), {}, {}};
    solid.positions.insert(solid.positions.end(), {{0, 0, -4}, {0, 0, 0}});
    for (std::uint32_t far_end = 0; far_end < 2 * sides; far_end += 2) {
        const std::uint32_t next = (far_end + 2) % (2 * sides);
        solid.triangles.insert(solid.triangles.end(),
                               {2 * sides + 1, far_end + 1, next + 1, 2 * sides, next, far_end});
        solid.face_of_triangle.insert(solid.face_of_triangle.end(), {11, 12});
        solid.segments.insert(solid.segments.end(), {far_end + 1, next + 1, far_end, next});
        solid.edge_of_segment.insert(solid.edge_of_segment.end(), {21, 22});
    }
    return solid;
}

}  // namespace cad

TEST_CASE("cad") {
    using namespace cad;
    using recipes::cursor_over;
    rp::Scene<float> scene;
    Tessellation misnumbered = cylinder();
    misnumbered.edge_of_segment.pop_back();
    CHECK((!add_part(scene, misnumbered) && scene.shape_count() == 0));
    const auto part = add_part(scene, cylinder());
    REQUIRE(part);
    REQUIRE(add_solid(scene, *part, test::moved(-4, 0, 0), 4));
    const auto solid = add_solid(scene, *part, test::moved(4, 0, 0), 5);
    REQUIRE(solid);
    const rp::Camera<float> camera = recipes::camera();
    const auto is_on = [&](rp::WindowPoint cursor, Hover::On on, std::uint32_t number,
                           const Sections& sections) {
        const Hover found = hover(camera, cursor, scene, sections).value();
        return found.on == on && found.solid == 5 && found.number == number;
    };
    CHECK(is_on(cursor_over(4.5, 0.5), Hover::On::face, 11, {}));
    CHECK(is_on(cursor_over(5.9, 0), Hover::On::edge, 21, {}));
    CHECK(is_on(cursor_over(1.72, 0), Hover::On::face, 10, {}));
    // The far rim's right side is behind the near end, at 6 * 10 / 14.
    CHECK(is_on(cursor_over(6 / 1.4, 0), Hover::On::face, 11, {}));
    const Sections cut{{{0, 0, -1}, {0, 0, -1}}};
    CHECK(is_on(cursor_over(4, 0), Hover::On::cut, 0, cut));

    const rp::WindowPoint left = cursor_over(1.9, 2.2);
    const rp::WindowPoint right = cursor_over(6.2, -2.2);
    CHECK(*faces_in_box(camera, left, right, scene, *solid, {}) == rp::Selection<std::uint32_t>{11});
    CHECK(*faces_in_box(camera, right, left, scene, *solid, {}) == rp::Selection<std::uint32_t>{10, 11});

    const auto center = measuring_point(camera, cursor_over(4.1, 0.1), scene, {}).value();
    CHECK((center.kind == rp::SnapTo::circle_center && test::gap(center.position, {4, 0, 0}) < 1e-4));
    const auto on_cut = measuring_point(camera, cursor_over(5.9 / 1.1, 0), scene, cut).value();
    CHECK((on_cut.kind == rp::SnapTo::edge && test::gap(on_cut.position, {6, 0, -1}) < 0.02));

    REQUIRE((scene.remove_object(solid->faces) && scene.remove_object(solid->edges)));
    CHECK(!hover(camera, cursor_over(5.9, 0), scene, {}));
    CHECK(hover(camera, cursor_over(-5.9, 0), scene, {}).value().solid == 4);
}
