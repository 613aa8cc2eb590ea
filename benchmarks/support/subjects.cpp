#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <stdexcept>

#include "support/files.hpp"
#include "support/framing.hpp"
#include "support/subjects.hpp"

namespace bench {
namespace {

using support::Model;

Model shuffled(const Model& model) {
    std::vector<std::ptrdiff_t> order(model.triangle_count());
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937(1));
    Model result{model.positions, {}};
    for (const std::ptrdiff_t triangle : order) {
        std::copy_n(model.indices.begin() + 3 * triangle, 3, std::back_inserter(result.indices));
    }
    return result;
}

Model soup(const Model& model) {
    Model result;
    for (const std::uint32_t index : model.indices) {
        result.indices.push_back(static_cast<std::uint32_t>(result.positions.size()));
        result.positions.push_back(model.positions[index]);
    }
    return result;
}

/// Floors and walls tens of metres long, with railings and ornaments of centimetres on them.
Model building() {
    Model result = support::box({-10, -1, -10}, {70, 0, 50});
    const Model ornament = support::pebble(3);
    std::mt19937 random(2);
    std::uniform_real_distribution<float> part(0, 1);
    for (int storey = 0; storey < 8; ++storey) {
        const float y = 4 * static_cast<float>(storey);
        result.append(support::box({0, y + 3.8F, 0}, {60, y + 4, 40}));
        for (const float x : {10.0F, 27.0F, 48.0F}) {
            result.append(support::box({x, y, 4}, {x + 0.2F, y + 3.8F, 36}));
        }
        for (int post = 0; post < 200; ++post) {
            const float x = 0.3F * static_cast<float>(post);
            result.append(support::box({x, y, 39.9F}, {x + 0.03F, y + 1.1F, 39.93F}));
        }
        for (int count = 0; count < 60; ++count) {
            Model placed = ornament;
            const glm::vec3 at{60 * part(random), y + 0.3F, 40 * part(random)};
            const float size = 0.1F + 0.3F * part(random);
            for (glm::vec3& position : placed.positions) {
                position = at + size * position;
            }
            result.append(placed);
        }
    }
    return result;
}

/// Foliage: 50,000 cards in a cube, of which no two share a vertex.
Model foliage() {
    Model model;
    for (const raypick::Ray<float>& ray : scattered_rays({glm::vec3(0), glm::vec3(100)}, 50'000)) {
        model.append(
            support::quad(ray.at(173), ray.direction, glm::cross(ray.direction, glm::vec3(0, 1, 0))));
    }
    return model;
}

/// Turned off every axis, so that long triangles have large boxes.
Model turned(Model model) {
    const glm::mat3 turn(glm::rotate(glm::mat4(1), 0.7F, {0.4F, 1, 0.3F}));
    for (glm::vec3& position : model.positions) {
        position = turn * position;
    }
    return model;
}

Model loaded(const std::filesystem::path& file) {
    auto model = support::load_model(file);
    if (!model) {
        throw std::runtime_error(model.error().message);
    }
    return *std::move(model);
}

std::vector<Subject> list_subjects() {
    std::vector<Subject> all;
    Subject largest{"pebble", [] { return support::pebble(7); }};
    std::uintmax_t largest_size = 0;
    for (const auto& file : support::model_files()) {
        all.push_back({file.stem().string(), [file] { return loaded(file); }});
        if (file_size(file) > largest_size) {
            largest_size = file_size(file);
            largest = all.back();
        }
    }
    if (all.empty()) {
        all.push_back(largest);
    }
    for (const auto& [name, file] :
         {std::pair{"house", ASSIMP_MODELS "/IFC/AC14-FZK-Haus.ifc"},
          {"engine", ASSIMP_MODELS "/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"}}) {
        all.push_back({name, [path = file] { return loaded(path); }});
        all.push_back({name + std::string(":turned"), [path = file] { return turned(loaded(path)); }});
    }
    all.push_back({"building", building});
    all.push_back({"foliage", foliage, Indexing::separate_quads});
    const auto make = largest.make;
    all.push_back({largest.name + ":shuffled", [make] { return shuffled(make()); }});
    all.push_back({largest.name + ":soup", [make] { return soup(make()); }, Indexing::soup});
    all.push_back({largest.name + ":x16", [make] { return subdivided(subdivided(make())); }});
    all.push_back({largest.name + ":x64", [make] { return subdivided(subdivided(subdivided(make()))); }});
    return all;
}

}  // namespace

const Model& Subject::model() const {
    static std::string kept_name;
    static Model kept;
    if (kept_name != name) {
        kept = make();
        kept.positions.reserve(kept.positions.size() + 1);  // Embree reads sixteen bytes at the last vertex
        kept_name = name;
    }
    return kept;
}

raypick::MeshView<float> Subject::view() const {
    return indexing == Indexing::soup ? raypick::MeshView<float>(model().positions) : model().view();
}

const std::vector<Subject>& subjects() {
    static const std::vector<Subject> all = list_subjects();
    return all;
}

const Subject& dense_subject() {
    return *std::prev(subjects().end(), 2);
}

Rays scattered_rays(const raypick::Aabb<float>& box, std::size_t count) {
    std::mt19937 random(3);
    std::normal_distribution<float> normal;
    std::uniform_real_distribution<float> part(0, 1);
    Rays rays(count);
    for (auto& ray : rays) {
        const glm::vec3 away{normal(random), normal(random), normal(random)};
        const glm::vec3 target = box.lo + box.size() * glm::vec3{part(random), part(random), part(random)};
        ray.origin = box.center() + glm::length(box.size()) * glm::normalize(away);
        ray.direction = glm::normalize(target - ray.origin);
    }
    return rays;
}

Rays hover_rays(const raypick::Aabb<float>& box, std::size_t count) {
    const auto camera = support::framing(box, {1920, 1080});
    Rays rays;
    for (double time = 0; rays.size() < count; ++time) {
        const raypick::WindowPoint cursor{960 + 350 * std::sin(0.011 * time),
                                          540 + 350 * std::sin(0.00731 * time + 1)};
        rays.push_back(*camera->ray(cursor));
    }
    return rays;
}

}  // namespace bench
