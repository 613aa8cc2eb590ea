// A posed mesh stays closed, whatever the compiler may fuse or regroup.
#include <algorithm>
#include <numeric>

#include "support/meshes.hpp"
#include "support/skins.hpp"

TEST_CASE("No ray leaves a posed mesh, even one whose triangles share no vertices") {
    test::Random random(5);
    const support::RiggedFigure figure(7, 24);
    // Each corner is a vertex of its own, and lists its joints in an order of its own.
    std::vector<glm::vec3> soup;
    std::vector<glm::uvec4> joints;
    std::vector<glm::vec4> weights;
    for (const std::uint32_t vertex : figure.model.indices) {
        const glm::ivec4 order = (glm::ivec4(0, 1, 2, 3) + static_cast<int>(random.below(4))) % 4;
        const auto shuffled = [&order](auto v) {
            return decltype(v)(v[order.x], v[order.y], v[order.z], v[order.w]);
        };
        soup.push_back(figure.model.positions[vertex]);
        joints.push_back(shuffled(figure.joints[vertex]));
        weights.push_back(shuffled(figure.weights[vertex]));
    }
    const rp::MeshView<float> mesh{soup};
    rp::Scene<float> scene;
    const rp::ObjectId object = test::put(scene, *rp::SkinnedMesh<float>::build(mesh, {{{joints, weights}}}));
    for (const glm::mat4& root : {glm::mat4(1), test::moved(300, -20, 7)}) {
        std::vector<glm::mat4> pose = figure.pose(static_cast<float>(random.between(0, 9)), 0.2F);
        for (glm::mat4& joint : pose) {
            joint = root * joint;
        }
        REQUIRE(scene.set_pose(object, {pose}));
        const std::vector<glm::vec3> posed = test::baked(scene, object, mesh);
        std::vector<std::size_t> first_corner(figure.model.positions.size(), SIZE_MAX);
        int cracks = 0;
        int leaks = 0;
        for (std::size_t corner = 0; corner < posed.size(); ++corner) {
            std::size_t& first = first_corner[figure.model.indices[corner]];
            first = std::min(first, corner);
            cracks += posed[first] == posed[corner] ? 0 : 1;
            // The ray starts at a joint of the same limb, and runs to a vertex or to the middle of an edge.
            const std::uint32_t joint = figure.joints[figure.model.indices[corner]].z;
            const glm::vec3 inside(pose[joint] * glm::vec4(figure.pivots[joint], 1));
            const glm::vec3 target = (posed[corner] + posed[corner - corner % 3]) / 2.0F;
            leaks += rp::any_hit(rp::Ray<float>{inside, target - inside}, scene) ? 0 : 1;
        }
        CHECK(cracks == 0);
        CHECK(leaks == 0);
    }
}
