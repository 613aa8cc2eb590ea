// From inside a closed mesh, a ray at every vertex and at the middle of every edge. Each miss is a leak.
#include <algorithm>

#include "support/files.hpp"
#include "support/instruction_sets.hpp"
#include "support/meshes.hpp"

namespace {

using test::Edges;
using test::edges_if_closed;

/// The mean of the model's vertices must be inside it.
template <class T>
void check_for_leaks(const support::Model& model, const Edges& edges, double scale,
                     const glm::dvec3& shift = glm::dvec3(0)) {
    std::vector<rp::Vec3<T>> positions;
    glm::dvec3 sum(0);
    for (const glm::vec3& position : model.positions) {
        positions.emplace_back(glm::dvec3(position) * scale + shift);
        sum += positions.back();
    }
    const rp::Vec3<T> inside(sum / static_cast<double>(positions.size()));
    std::vector<rp::Vec3<T>> targets = positions;
    for (const auto& [a, b] : edges) {
        targets.push_back((positions[a] + positions[b]) / T(2));
    }

    const auto bvh = rp::Bvh<T>::build({positions, model.indices});
    for (const test::InstructionSet set : test::instruction_sets<T>()) {
        CAPTURE(scale, set);
        CHECK(std::count_if(targets.begin(), targets.end(), [&](const rp::Vec3<T>& target) {
                  return !test::closest_with<T>(set, {inside, target - inside}, *bvh);
              }) == 0);
    }
}

}  // namespace

TEMPLATE_TEST_CASE("No ray leaves a closed mesh", "", float, double) {
    const support::Model pebble = support::pebble(4);
    const support::Model needle =
        subdivided(subdivided(subdivided(support::box({-300, -0.01F, -1}, {100, 0.03F, 2}))));
    for (const support::Model* model : {&pebble, &needle}) {
        const Edges edges = edges_if_closed(*model);
        REQUIRE(!edges.empty());
        for (const double scale : {1e-6, 1e-3, 1.0, 1e3, 1e6}) {
            check_for_leaks<TestType>(*model, edges, scale);
        }
        check_for_leaks<TestType>(*model, edges, 1, {1000, -300, 77});
    }
}

TEST_CASE("No ray leaves the closed models in RAYPICK_MODELS") {
    for (const auto& file : support::model_files()) {
        CAPTURE(file);
        const auto model = support::load_model(file);
        REQUIRE(model);
        if (const Edges edges = edges_if_closed(*model); !edges.empty()) {
            for (const double scale : {1e-6, 1.0, 1e6}) {
                check_for_leaks<float>(*model, edges, scale);
            }
        }
    }
}

TEMPLATE_TEST_CASE("From inside, the loop crosses a star-shaped mesh exactly once", "", float, double) {
    const support::Model model = support::pebble(2);
    const std::vector<rp::Vec3<TestType>> positions(model.positions.begin(), model.positions.end());
    const rp::MeshView<TestType> mesh{positions, model.indices};
    for (const auto& [a, b] : edges_if_closed(model)) {
        REQUIRE(rp::all_hits({{0, 0, 0}, positions[a]}, mesh).size() == 1);
        REQUIRE(rp::all_hits({{0, 0, 0}, positions[a] + positions[b]}, mesh).size() == 1);
    }
}
