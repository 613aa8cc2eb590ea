// Sculpts a terrain at picked points. The brush follows the density field itself, so no mesh is ever built.
#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include <raypick/raypick.hpp>

#include "support/framing.hpp"
#include "support/noise.hpp"
#include "support/picture.hpp"

namespace rp = raypick;

namespace {

class Terrain {
public:
    static constexpr float brush_radius = 5;

    Terrain() : samples_(make_hills()), grid_(view()) {}

    [[nodiscard]] const rp::SampledGrid<float>& grid() const { return grid_; }

    /// A positive `amount` adds rock round `center`, and a negative one digs.
    void brush(const glm::vec3& center, float amount) {
        const rp::CellBox region{glm::max(glm::ivec3(center - brush_radius), 0),
                                 glm::min(glm::ivec3(center + brush_radius) + 1, size - 1)};
        for (int z = region.first.z; z <= region.last.z; ++z) {
            for (int y = region.first.y; y <= region.last.y; ++y) {
                for (int x = region.first.x; x <= region.last.x; ++x) {
                    const float falloff =
                        1 - glm::smoothstep(0.0F, brush_radius, glm::distance(glm::vec3(x, y, z), center));
                    samples_[static_cast<std::size_t>((z * size.y + y) * size.x + x)] -= amount * falloff;
                }
            }
        }
        grid_.update(view(), region);  // only the part that changed
    }

private:
    static inline const glm::ivec3 size{129, 49, 129};

    static std::vector<float> make_hills() {
        std::vector<float> samples;
        for (int i = 0; i < size.x * size.y * size.z; ++i) {
            const glm::dvec3 at(glm::ivec3(i % size.x, i / size.x % size.y, i / size.x / size.y));
            samples.push_back(static_cast<float>(at.y - 18 + 9 * support::hills(at / 36.0, 3)));
        }
        return samples;
    }

    [[nodiscard]] rp::SampledGridView<float> view() const {
        return *rp::SampledGridView<float>::create(samples_, size);
    }

    std::vector<float> samples_;
    rp::SampledGrid<float> grid_;
};

struct Stroke {
    rp::WindowPoint from;
    rp::WindowPoint to;
    float amount;
};

void apply(const Stroke& stroke, const rp::Camera<float>& camera, Terrain& terrain) {
    int dabs = 0;
    for (int step = 0; step <= 60; ++step) {
        const double part = step / 60.0;
        const auto ray = camera.ray(rp::WindowPoint{std::lerp(stroke.from.x, stroke.to.x, part),
                                                    std::lerp(stroke.from.y, stroke.to.y, part)});
        if (const auto hit = ray ? rp::closest_hit(*ray, terrain.grid()) : std::nullopt) {
            terrain.brush(hit->position, stroke.amount);
            ++dabs;
        }
    }
    std::printf("%s the ground at %d picked points\n", stroke.amount > 0 ? "raised" : "dug", dabs);
}

bool draw(const std::string& path, const rp::Camera<float>& camera, const Terrain& terrain,
          const std::vector<Stroke>& strokes) {
    support::Picture picture(800, 600, [&](rp::WindowPoint point) {
        const auto ray = camera.ray(point);
        const auto hit = ray ? rp::closest_hit(*ray, terrain.grid(), {.cull = rp::Cull::back}) : std::nullopt;
        if (!hit) {
            return support::backdrop;
        }
        const glm::vec3 colour = glm::mix(glm::vec3(0.72F, 0.58F, 0.45F), glm::vec3(0.45F, 0.68F, 0.36F),
                                          glm::smoothstep(0.65F, 0.9F, hit->normal.y));
        return support::shaded(colour, hit->normal, ray->direction);
    });
    for (const Stroke& stroke : strokes) {
        picture.line(stroke.from, stroke.to, stroke.amount > 0 ? support::orange : support::cyan);
    }
    const auto written = picture.write_png(path);
    if (written) {
        std::printf("wrote %s\n", path.c_str());
    } else {
        std::cerr << "error: " << written.error().message << '\n';
    }
    return written.has_value();
}

}  // namespace

int main(int argc, char** argv) try {
    std::string prefix = "sculpt";
    CLI::App app("Sculpts a terrain at picked points, and draws it before and after.");
    app.add_option("-p,--prefix", prefix, "Writes PREFIX-before.png and PREFIX-after.png (default: sculpt)");
    CLI11_PARSE(app, argc, argv);

    const Terrain before;
    const auto camera = support::framing({{10, 10, 10}, {118, 20, 118}}, {800, 600}, {0.4F, 0.85F, 1});
    const std::vector<Stroke> strokes{{{230, 290}, {470, 200}, 0.9F}, {{290, 360}, {570, 290}, -0.9F}};
    Terrain after;
    for (const Stroke& stroke : strokes) {
        apply(stroke, *camera, after);
    }
    return draw(prefix + "-before.png", *camera, before, strokes) &&
                   draw(prefix + "-after.png", *camera, after, {})
               ? 0
               : 1;
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
