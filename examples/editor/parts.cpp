#include <algorithm>

#include "editor/parts.hpp"

namespace editor {
namespace {

/// How near to an edge or a vertex counts as on it, in units of the interface.
constexpr double click_radius = 6;

/// A snap to an edge gives a triangle and a place on it. The edge is opposite the corner with no weight
/// there, and a section's outline, which crosses the triangle, has no such corner.
Parts edge_of(const World& world, const rp::SceneHit<float>& hit) {
    const std::array weights{1 - hit.barycentric.x - hit.barycentric.y, hit.barycentric.x, hit.barycentric.y};
    const auto corner =
        static_cast<std::size_t>(std::min_element(weights.begin(), weights.end()) - weights.begin());
    const Body& body = world.body(hit.object);
    if (body.geometry->faces.empty() || weights[corner] > 1e-5F) {
        return {};
    }
    const std::uint32_t* vertices = &body.geometry->model.indices[3 * std::size_t{hit.primitive}];
    const auto [a, b] = std::minmax(vertices[(corner + 1) % 3], vertices[(corner + 2) % 3]);
    return {{hit.object, a, b}};
}

}  // namespace

Parts part_at(const World& world, const View& view, rp::WindowPoint cursor, Mode mode) {
    const rp::SceneFilter<float> filter = world.filter(prop_layer);
    const double radius = click_radius * view.ui_scale;
    if (mode == Mode::face) {
        const auto picked = rp::pick(view.camera, cursor, world.scene(), {.filter = filter});
        return picked && !picked->is_cap && !world.body(picked->object).geometry->faces.empty()
                   ? Parts{{picked->object, picked->face}}
                   : Parts{};
    }
    if (mode == Mode::edge) {
        const auto snapped = rp::snap(view.camera, cursor, world.scene(),
                                      {.radius = radius, .priority = {rp::SnapTo::edge}, .filter = filter});
        return snapped ? edge_of(world, *snapped->hit) : Parts{};
    }
    // A snap would give only the corners of faces, and this mode is for every vertex.
    const Parts around =
        parts_in(world, view, rp::Region::circle(cursor, radius), rp::Visibility::visible_only, mode);
    const auto distance = [&](const Part& vertex) {
        const rp::WindowPoint at = view.camera.project(corners_of(world, {vertex}, mode)[0]).value().window;
        return std::hypot(at.x - cursor.x, at.y - cursor.y);
    };
    const auto nearest = std::min_element(around.begin(), around.end(), [&](const Part& a, const Part& b) {
        return distance(a) < distance(b);
    });
    return around.empty() ? Parts{} : Parts{*nearest};
}

Parts parts_in(const World& world, const View& view, const rp::Region& region, rp::Visibility visibility,
               Mode mode) {
    const rp::SelectOptions<float> options{.visibility = visibility, .filter = world.filter(prop_layer)};
    const rp::Scene<float>& scene = world.scene();
    std::vector<Part> parts;
    for (const Body& body : world.bodies()) {
        if (body.geometry->faces.empty()) {
            continue;
        }
        if (mode == Mode::edge) {
            for (const rp::Edge& edge : or_throw(rp::select_edges(view.camera, region, scene, body.object,
                                                                  body.geometry->model.view(), options))) {
                parts.push_back({body.object, edge.a, edge.b});
            }
            continue;
        }
        for (const std::uint32_t number :
             or_throw(mode == Mode::face ? rp::select_faces(view.camera, region, scene, body.object, options)
                                         : rp::select_vertices(view.camera, region, scene, body.object,
                                                               body.geometry->model.view(), options))) {
            parts.push_back({body.object, number});
        }
    }
    return Parts(std::move(parts));
}

std::vector<glm::vec3> corners_of(const World& world, const Parts& parts, Mode mode) {
    std::vector<glm::vec3> corners;
    rp::ObjectId last;
    for (const Part& part : parts) {
        const Body& body = world.body(part.object);
        const auto add = [&](std::uint32_t vertex) {
            corners.emplace_back(body.to_world() * glm::vec4(body.geometry->model.positions[vertex], 1));
        };
        if (mode != Mode::face) {
            add(part.number);
            if (mode == Mode::edge) {
                add(part.other_end);
            }
        } else if (std::exchange(last, part.object) != part.object) {
            // One pass over a prop finds the triangles of all its faces.
            for (std::size_t corner = 0; corner < body.geometry->model.indices.size(); ++corner) {
                if (parts.contains({part.object, body.geometry->faces[corner / 3]})) {
                    add(body.geometry->model.indices[corner]);
                }
            }
        }
    }
    return corners;
}

}  // namespace editor
