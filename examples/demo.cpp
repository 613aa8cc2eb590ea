// Picks the triangle, line or point under a cursor, prints the hit, and draws it.
#include <array>
#include <cstdio>
#include <iostream>
#include <string>

#include <CLI/CLI.hpp>

#include <raypick/raypick.hpp>

#include "support/asset_arguments.hpp"
#include "support/asset_shapes.hpp"
#include "support/framing.hpp"
#include "support/or_throw.hpp"
#include "support/picture.hpp"

namespace rp = raypick;

namespace {

struct Arguments {
    support::AssetArguments model;
    std::array<double, 2> cursor{400, 300};
    std::array<int, 2> size{800, 600};
    std::string output = "pick.png";
};

using Picked = std::optional<rp::Pick<float>>;

void print_contents(const support::Asset& asset, const std::vector<support::Instance>& instances) {
    std::array<std::size_t, 4> by_corners{};
    for (const support::Instance& instance : instances) {
        const support::AssetMesh& mesh = asset.meshes[instance.mesh];
        const auto corners = static_cast<std::size_t>(mesh.primitive);
        by_corners[corners] += mesh.model.indices.size() / corners;
    }
    std::printf("%zu triangles, %zu lines and %zu points, in %zu objects of %zu shapes\n", by_corners[3],
                by_corners[2], by_corners[1], instances.size(), asset.meshes.size());
    for (std::size_t nth = 0; nth < asset.animations.size(); ++nth) {
        std::printf("animation %zu lasts %g s\n", nth, asset.animations[nth].duration);
    }
}

void print(const rp::Pick<float>& hit, const std::string& node) {
    const glm::dvec3 position(hit.position);
    const glm::dvec3 normal(hit.normal);
    const glm::dvec2 uv(hit.barycentric);
    const bool is_triangle = hit.kind == rp::ElementKind::surface;
    std::printf("object       %u %s\n", hit.object.index, node.c_str());
    if (is_triangle) {
        std::printf("triangle     %u (%s face)\n", hit.primitive, hit.front_facing ? "front" : "back");
    } else {
        std::printf("%-12s %u\n", hit.kind == rp::ElementKind::line ? "line" : "point", hit.primitive);
    }
    std::printf("t            %g\n", static_cast<double>(hit.t));
    std::printf("position     %g %g %g\n", position.x, position.y, position.z);
    if (is_triangle) {
        std::printf("normal       %g %g %g\n", normal.x, normal.y, normal.z);
        std::printf("barycentric  %g %g\n", uv.x, uv.y);
    }
}

/// The scene's ID image shows the model, so the picture is exactly what picking sees. Rays give the normals.
support::Picture draw(const rp::Camera<float>& camera, const rp::Scene<float>& scene,
                      const rp::Aabb<float>& bounds, const Picked& picked) {
    const rp::IdImage image = support::or_throw(rp::draw_ids(camera, scene));
    const auto colour_at = [&, ids = image.view()](rp::WindowPoint point) {
        const auto seen = ids.at(*camera.pixel(point));
        if (!seen || seen->id == 0) {
            return support::backdrop;
        }
        if (picked && seen->id == rp::image_id(picked->object) && seen->primitive == picked->primitive) {
            return support::orange;
        }
        const rp::Ray<float> ray = *camera.ray(point);
        if (const auto hit = rp::closest_hit(ray, scene); hit && rp::image_id(hit->object) == seen->id) {
            return support::shaded(support::clay, hit->normal, ray.direction);
        }
        // Points and lines have no normals, so they fade with depth.
        const glm::vec3 position = camera.unproject(seen->pixel, *seen->depth).value_or(bounds.center());
        return support::clay *
               (0.7F - glm::dot(position - bounds.center(), ray.direction) / glm::length(bounds.size()));
    };
    const rp::Size size = camera.screen().window;
    return {static_cast<int>(size.width), static_cast<int>(size.height), colour_at};
}

/// The outline keeps a triangle in view when it is smaller than a pixel.
void outline(support::Picture& picture, const rp::Camera<float>& camera, const rp::Triangle<float>& triangle,
             const glm::mat4& to_world) {
    const auto project = [&](const glm::vec3& local) {
        return camera.project(glm::vec3(to_world * glm::vec4(local, 1)));
    };
    const std::array corners{project(triangle.a), project(triangle.b), project(triangle.c)};
    for (std::size_t i = 0; i < 3; ++i) {
        if (corners[i] && corners[(i + 1) % 3]) {
            picture.line(corners[i]->window, corners[(i + 1) % 3]->window, support::orange);
        }
    }
}

rp::Result<void> run(const Arguments& arguments) {
    const support::Asset asset = arguments.model.load([] { return support::pebble(4); });
    const std::vector<support::Instance> instances = instances_of(asset, arguments.model.moment);
    rp::Scene<float> scene;
    support::AssetShapes shapes(scene, asset);
    for (const support::Instance& instance : instances) {
        shapes.add_object(instance);
    }
    const rp::Aabb<float> bounds = bounds_of(asset, instances);
    const auto camera = support::framing(bounds, {arguments.size[0], arguments.size[1]});
    if (!camera) {
        return rp::Error{camera.error().code,
                         "the model is too small or too large to frame: " + camera.error().message};
    }

    const rp::WindowPoint cursor{arguments.cursor[0], arguments.cursor[1]};
    if (!camera->ray(cursor)) {
        return rp::Error{rp::ErrorCode::out_of_range, "--cursor is outside the " +
                                                          std::to_string(arguments.size[0]) + " x " +
                                                          std::to_string(arguments.size[1]) + " picture"};
    }
    const Picked hit = rp::pick(*camera, cursor, scene, {.radius = 0});

    print_contents(asset, instances);
    std::printf("cursor at %g %g\n", cursor.x, cursor.y);
    support::Picture picture = draw(*camera, scene, bounds, hit);
    if (hit) {
        const support::Instance& instance = instances[hit->object.index];
        print(*hit, asset.nodes[instance.node].name);
        if (hit->kind == rp::ElementKind::surface) {
            const support::Model model = posed(asset, instance);
            outline(picture, *camera, *model.view().triangle(hit->primitive), instance.transform);
        }
    } else {
        std::puts("nothing is under the cursor");
    }
    picture.crosshair(cursor, support::cyan);
    auto written = picture.write_png(arguments.output);
    if (written) {
        std::printf("wrote %s\n", arguments.output.c_str());
    }
    return written;
}

}  // namespace

int main(int argc, char** argv) try {
    Arguments arguments;
    CLI::App app("Picks the triangle, line or point under a cursor, prints the hit, and draws it.");
    arguments.model.add_to(app);
    const auto* given =
        app.add_option("-c,--cursor", arguments.cursor, "In pixels from the top left (default: the centre)")
            ->type_name("X Y");
    app.add_option("-s,--size", arguments.size, "The picture's size (default: 800 600)")
        ->type_name("W H")
        ->check(CLI::Range(1, 8192));
    app.add_option("-o,--output", arguments.output, "The PNG file to write (default: pick.png)")
        ->check([](const std::string& path) {
            return path.ends_with(".png") ? "" : "the name must end in .png";
        });
    CLI11_PARSE(app, argc, argv);
    if (given->empty()) {
        arguments.cursor = {arguments.size[0] / 2.0, arguments.size[1] / 2.0};
    }

    support::or_throw(run(arguments));
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
