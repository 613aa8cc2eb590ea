// Finds the faces of a model by its creases, and draws them from two sides with the corners that `snap`
// offers.
#include <algorithm>
#include <cstdio>
#include <iostream>
#include <numbers>
#include <string>

#include <CLI/CLI.hpp>

#include <raypick/raypick.hpp>

#include "support/files.hpp"
#include "support/framing.hpp"
#include "support/or_throw.hpp"
#include "support/picture.hpp"

namespace rp = raypick;

namespace {

/// Steps of the golden ratio round the colour wheel keep faces with near numbers apart.
glm::vec3 colour_of(std::uint32_t face) {
    const double hue = 2 * std::numbers::pi * std::numbers::phi * face;
    return glm::vec3(0.66 + 0.32 * glm::cos(hue + glm::dvec3(0, 2.1, 4.2)));
}

glm::vec3 colour_at(const rp::Camera<float>& camera, rp::WindowPoint point, const rp::Scene<float>& scene) {
    if (rp::snap(camera, point, scene, {.radius = 3, .priority = {rp::SnapTo::vertex}})) {
        return glm::vec3(1);
    }
    const auto snapped =
        rp::snap(camera, point, scene, {.radius = 0.8, .priority = {rp::SnapTo::edge, rp::SnapTo::face}});
    return snapped && snapped->kind == rp::SnapTo::face
               ? support::shaded(colour_of(snapped->hit->face), snapped->hit->normal,
                                 camera.ray(point)->direction)
               : support::backdrop;
}

void run(const std::string& file, double crease_degrees, int side, const std::string& output) {
    using support::or_throw;
    const support::Model model =
        file.empty() ? support::box({0, 0, 0}, {3, 1, 2}) : or_throw(support::load_model(file));
    const std::vector<std::uint32_t> faces =
        or_throw(rp::find_faces(model.view(), {glm::radians(crease_degrees)}));
    rp::Scene<float> scene;
    const rp::ShapeId shape = scene.add_shape(or_throw(rp::Bvh<float>::build(model.view())));
    or_throw(scene.set_faces(shape, faces));
    or_throw(scene.add_object(shape));
    std::printf("%zu triangles, %u faces\n", faces.size(), *std::max_element(faces.begin(), faces.end()) + 1);

    const auto front = or_throw(support::framing(model.bounds(), {side, side}, {0.7F, 0.6F, 1}));
    const auto back = or_throw(support::framing(model.bounds(), {side, side}, {0.5F, -0.6F, -1}));
    const support::Picture picture(2 * side, side, [&](rp::WindowPoint point) {
        return point.x < side ? colour_at(front, point, scene)
                              : colour_at(back, {point.x - side, point.y}, scene);
    });
    or_throw(picture.write_png(output));
    std::printf("wrote %s\n", output.c_str());
}

}  // namespace

int main(int argc, char** argv) try {
    std::string model;
    double crease_degrees = 30;
    int side = 480;
    std::string output = "faces.png";
    CLI::App app("Finds the faces of a model by its creases, and draws them with their corners.");
    app.add_option("model", model, "A glTF, GLB, OBJ, STL or PLY file (default: a box)")
        ->check(CLI::ExistingFile);
    app.add_option("-a,--angle", crease_degrees, "The crease angle in degrees (default: 30)")
        ->check(CLI::Range(0.0, 180.0));
    app.add_option("-s,--size", side, "The side of each of the two views, in pixels (default: 480)")
        ->check(CLI::Range(1, 4096));
    app.add_option("-o,--output", output, "The picture to write (default: faces.png)");
    CLI11_PARSE(app, argc, argv);
    run(model, crease_degrees, side, output);
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
