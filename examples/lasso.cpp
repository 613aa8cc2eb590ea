// Lassoes faces of a model, then shows from the side how selecting through differs from selecting what is
// visible.
#include <cstdio>
#include <iostream>
#include <numbers>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include <raypick/raypick.hpp>

#include "support/files.hpp"
#include "support/framing.hpp"
#include "support/or_throw.hpp"
#include "support/picture.hpp"

namespace rp = raypick;

namespace {

using Faces = rp::Selection<std::uint32_t>;

constexpr int width = 800;
constexpr int height = 600;

std::vector<rp::WindowPoint> wobbly_loop() {
    std::vector<rp::WindowPoint> points;
    for (int i = 0; i < 120; ++i) {
        const double angle = 2 * std::numbers::pi * i / 120;
        const double radius = 75 + 20 * std::sin(3 * angle) + 9 * std::cos(5 * angle);
        points.emplace_back(400 + 1.2 * radius * std::cos(angle), 335 + radius * std::sin(angle));
    }
    return points;
}

/// Orange for the faces in `visible`, and cyan for those that are only in `through`.
support::Picture draw(const rp::Camera<float>& camera, const rp::Scene<float>& scene, const Faces& visible,
                      const Faces& through) {
    return {width, height, [&](rp::WindowPoint point) {
                const auto pick = rp::pick(camera, point, scene);
                if (!pick) {
                    return support::backdrop;
                }
                const glm::vec3& unseen = through.contains(pick->primitive) ? support::cyan : support::clay;
                return support::shaded(visible.contains(pick->primitive) ? support::orange : unseen,
                                       pick->normal, camera.ray(point)->direction);
            }};
}

rp::Result<void> run(const std::string& file, const std::string& prefix) {
    const auto model = file.empty() ? support::pebble(6) : support::load_model(file);
    if (!model) {
        return model.error();
    }
    const auto front = support::framing(model->bounds(), {width, height}, {0, 0.1F, 1});
    const auto side = support::framing(model->bounds(), {width, height}, {1, 0.6F, 0});
    auto bvh = rp::Bvh<float>::build(model->view());
    if (!front || !side || !bvh) {
        return rp::Error{rp::ErrorCode::too_large, "the model is too small or too large to frame"};
    }
    rp::Scene<float> scene;
    const rp::ObjectId object = *scene.add_object(scene.add_shape(std::move(*bvh)));

    const std::vector<rp::WindowPoint> points = wobbly_loop();
    const auto lasso = rp::Region::lasso(points);
    const Faces visible = *rp::select_elements(*front, lasso, scene, object);
    const Faces through =
        *rp::select_elements(*front, lasso, scene, object, {.visibility = rp::Visibility::through});
    std::printf("%zu visible faces (orange), %zu faces through (orange and cyan)\n", visible.size(),
                through.size());

    support::Picture as_swept = draw(*front, scene, visible, through);
    for (std::size_t i = 0; i < points.size(); ++i) {
        as_swept.line(points[i], points[(i + 1) % points.size()], glm::vec3(1));
    }
    for (const auto& [picture, path] : {std::pair{as_swept, prefix + "-front.png"},
                                        {draw(*side, scene, visible, through), prefix + "-side.png"}}) {
        if (auto written = picture.write_png(path); !written) {
            return written;
        }
        std::printf("wrote %s\n", path.c_str());
    }
    return {};
}

}  // namespace

int main(int argc, char** argv) try {
    std::string model;
    std::string prefix = "lasso";
    CLI::App app("Lassoes faces of a model, and draws them from the front and from the side.");
    app.add_option("model", model, "A glTF, GLB, OBJ, STL or PLY file (default: a built-in model)")
        ->check(CLI::ExistingFile);
    app.add_option("-p,--prefix", prefix, "Writes PREFIX-front.png and PREFIX-side.png (default: lasso)");
    CLI11_PARSE(app, argc, argv);

    support::or_throw(run(model, prefix));
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
