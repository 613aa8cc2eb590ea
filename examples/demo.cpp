// Picks the triangle under a cursor, prints the hit, and draws it.
#include <array>
#include <cstdio>
#include <iostream>
#include <string>

#include <CLI/CLI.hpp>

#include <raypick/raypick.hpp>

#include "support/framing.hpp"
#include "support/obj.hpp"
#include "support/or_throw.hpp"
#include "support/picture.hpp"

namespace rp = raypick;

namespace {

struct Arguments {
    std::string model;
    std::array<double, 2> cursor{400, 300};
    std::array<int, 2> size{800, 600};
    std::string output = "pick.png";
};

void print(const rp::Hit<float>& hit) {
    const glm::dvec3 position(hit.position);
    const glm::dvec3 normal(hit.normal);
    const glm::dvec2 uv(hit.barycentric);
    std::printf("triangle     %u (%s face)\n", hit.primitive, hit.front_facing ? "front" : "back");
    std::printf("t            %g\n", static_cast<double>(hit.t));
    std::printf("position     %g %g %g\n", position.x, position.y, position.z);
    std::printf("normal       %g %g %g\n", normal.x, normal.y, normal.z);
    std::printf("barycentric  %g %g\n", uv.x, uv.y);
}

/// One pick for each pixel shows the model, so the picture is exactly what picking sees.
support::Picture draw(const rp::Camera<float>& camera, const rp::Bvh<float>& bvh,
                      const std::optional<rp::Hit<float>>& picked) {
    const rp::Size size = camera.screen().window;
    return {static_cast<int>(size.width), static_cast<int>(size.height), [&](rp::WindowPoint point) {
                const auto ray = camera.ray(point);
                const auto hit = ray ? rp::closest_hit(*ray, bvh) : std::nullopt;
                if (!hit) {
                    return support::backdrop;
                }
                const bool is_picked = picked && hit->primitive == picked->primitive;
                return is_picked ? support::orange
                                 : support::shaded(support::clay, hit->normal, ray->direction);
            }};
}

/// The outline keeps a triangle in view when it is smaller than a pixel.
void outline(support::Picture& picture, const rp::Camera<float>& camera,
             const rp::Triangle<float>& triangle) {
    const std::array corners{camera.project(triangle.a), camera.project(triangle.b),
                             camera.project(triangle.c)};
    for (std::size_t i = 0; i < 3; ++i) {
        if (corners[i] && corners[(i + 1) % 3]) {
            picture.line(corners[i]->window, corners[(i + 1) % 3]->window, support::orange);
        }
    }
}

rp::Result<void> run(const Arguments& arguments) {
    const auto model = arguments.model.empty() ? support::pebble(4) : support::load_obj(arguments.model);
    if (!model) {
        return model.error();
    }
    const rp::MeshView<float> mesh{model->positions, model->indices};
    const auto bvh = rp::Bvh<float>::build(mesh);
    if (!bvh) {
        return bvh.error();
    }
    const auto camera = support::framing(bvh->bounds(), {arguments.size[0], arguments.size[1]});
    if (!camera) {
        return rp::Error{camera.error().code,
                         "the model is too small or too large to frame: " + camera.error().message};
    }

    const rp::WindowPoint cursor{arguments.cursor[0], arguments.cursor[1]};
    const auto ray = camera->ray(cursor);
    if (!ray) {
        return rp::Error{rp::ErrorCode::out_of_range, "--cursor is outside the " +
                                                          std::to_string(arguments.size[0]) + " x " +
                                                          std::to_string(arguments.size[1]) + " picture"};
    }
    const auto hit = rp::closest_hit(*ray, *bvh);

    std::printf("%zu triangles, cursor at %g %g\n", mesh.triangle_count(), cursor.x, cursor.y);
    support::Picture picture = draw(*camera, *bvh, hit);
    if (hit) {
        print(*hit);
        outline(picture, *camera, *mesh.triangle(hit->primitive));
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
    CLI::App app("Picks the triangle under a cursor, prints the hit, and draws it.");
    app.add_option("model", arguments.model, "A Wavefront OBJ file (default: a built-in model)")
        ->check(CLI::ExistingFile);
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
