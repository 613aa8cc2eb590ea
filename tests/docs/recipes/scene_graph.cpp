#include <unordered_map>

#include "click.hpp"
#include "support/scenes.hpp"

namespace scene_graph {

// One draw call: a range of the index buffer, with one material.
struct Submesh {
    std::vector<rp::ShapeId> levels;  // a shape for each level of detail, finest first
    rp::DrawStyle style;
};

struct Node {
    std::uint64_t id = 0;  // unique, and the same through undo and saving
    glm::mat4 to_parent{1};
    std::vector<Submesh> submeshes = {};
    std::vector<Node> children = {};
    std::size_t level = 0;
};

// raypick's side of the scene graph. Nodes hold none of it, so you can copy them freely.
struct Pickables {
    rp::Scene<float> scene;
    std::unordered_map<std::uint64_t, std::vector<rp::ObjectId>> objects_of_node;  // one for each submesh
};

// Call this once for each level of each submesh, however many nodes use it.
rp::Result<rp::ShapeId> add_submesh(rp::Scene<float>& scene, std::span<const glm::vec3> positions,
                                    std::span<const std::uint32_t> its_indices) {
    auto bvh = rp::Bvh<float>::build({positions, its_indices});
    if (!bvh) {
        return bvh.error();
    }
    return scene.add_shape(*std::move(bvh));
}

// Brings the scene up to date with a node and its descendants. Call it after adding or moving the node, or
// changing its level of detail. The last argument is its parent's world matrix, or the identity for a root.
rp::Result<void> sync(Pickables& pickables, const Node& node, const glm::mat4& parent_to_world) {
    rp::Scene<float>& scene = pickables.scene;
    std::vector<rp::ObjectId>& objects = pickables.objects_of_node[node.id];
    const glm::mat4 to_world = parent_to_world * node.to_parent;
    for (std::size_t i = 0; i < node.submeshes.size(); ++i) {
        const Submesh& submesh = node.submeshes[i];
        const rp::ShapeId shape = submesh.levels.at(std::min(node.level, submesh.levels.size() - 1));
        if (i == objects.size()) {
            const auto added = scene.add_object(shape, to_world, {.user_data = i, .style = submesh.style});
            if (!added) {
                return added.error();
            }
            objects.push_back(*added);
            scene.set_group(*added, node.id);
            continue;
        }
        auto changed = scene.set_transform(objects[i], to_world);
        if (changed && scene.info(objects[i])->shape != shape) {
            changed = scene.set_shape(objects[i], shape);
        }
        if (!changed) {
            return changed;
        }
    }
    for (const Node& child : node.children) {
        if (auto synced = sync(pickables, child, to_world); !synced) {
            return synced;
        }
    }
    return {};
}

// Takes a node and its descendants out of the scene.
void remove(Pickables& pickables, const Node& node) {
    for (const rp::ObjectId object : pickables.objects_of_node[node.id]) {
        pickables.scene.remove_object(object);
    }
    pickables.objects_of_node.erase(node.id);
    for (const Node& child : node.children) {
        remove(pickables, child);
    }
}

struct Clicked {
    std::uint64_t node;
    std::uint64_t submesh;
};

std::optional<Clicked> click(const rp::Camera<float>& camera, rp::WindowPoint cursor,
                             const rp::Scene<float>& scene) {
    const auto picked = rp::pick(camera, cursor, scene, {.radius = 4});
    if (!picked || !picked->group.number) {
        return std::nullopt;
    }
    return Clicked{*picked->group.number, picked->user_data};
}

std::vector<std::uint64_t> nodes_in(const rp::Camera<float>& camera, const rp::Region& region,
                                    const rp::Scene<float>& scene) {
    std::vector<std::uint64_t> nodes;
    if (const auto groups = rp::select_groups(camera, region, scene)) {
        for (const rp::GroupId& group : *groups) {
            if (group.number) {
                nodes.push_back(*group.number);
            }
        }
    }
    return nodes;
}

}  // namespace scene_graph

TEST_CASE("scene_graph") {
    using namespace scene_graph;
    // Two unit squares side by side share one vertex buffer. At its coarse level, the second is one triangle.
    support::Model sign = support::quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
    sign.append(support::quad({1, 0, 0}, {1, 0, 0}, {0, 1, 0}));
    Pickables pickables;
    rp::Scene<float>& scene = pickables.scene;
    const auto shape = [&](std::size_t first, std::size_t count) {
        return *add_submesh(scene, sign.positions, std::span(sign.indices).subspan(first, count));
    };
    const std::vector<Submesh> submeshes{{{shape(0, 6)}, {}}, {{shape(6, 6), shape(6, 3)}, {}}};
    Node root{7, test::moved(-4, 0, 0), submeshes, {{8, test::moved(0, 2, 0), submeshes}}};
    REQUIRE(sync(pickables, root, glm::mat4(1)));

    const rp::Camera<float> camera = recipes::camera();
    const auto at = [&](double x, double y) {
        const auto found = click(camera, recipes::cursor_over(x, y), scene);
        return found ? 10 * found->node + found->submesh : 0;
    };
    CHECK((at(-3.5, 0.5) == 70 && at(-2.5, 0.5) == 71 && at(-2.8, 2.8) == 81));

    root.to_parent = test::moved(1, 0, 0);
    root.children[0].level = 1;
    REQUIRE(sync(pickables, root, glm::mat4(1)));
    CHECK((at(-3.5, 0.5) == 0 && at(1.2, 2.8) == 80 && at(2.8, 2.2) == 81 && at(2.3, 2.9) == 0));

    const auto everywhere = rp::Region::rectangle({0, 0}, {800, 600});
    const Node deleted = root.children[0];
    remove(pickables, deleted);
    root.children.clear();
    REQUIRE(sync(pickables, root, glm::mat4(1)));
    CHECK(nodes_in(camera, everywhere, scene) == std::vector<std::uint64_t>{7});
    // Undo, and then duplicate.
    root.children = {deleted, deleted};
    root.children[1].id = 9;
    root.children[1].to_parent = test::moved(0, -2, 0);
    REQUIRE(sync(pickables, root, glm::mat4(1)));
    CHECK(nodes_in(camera, everywhere, scene) == std::vector<std::uint64_t>{7, 8, 9});
    CHECK((at(2.8, 2.2) == 81 && at(2.8, -1.8) == 91));

    root.submeshes[0].levels = {rp::ShapeId{}};
    CHECK(test::fails(sync(pickables, root, glm::mat4(1)), rp::ErrorCode::stale_id, "shape"));
    root.to_parent[3].x = test::nan();
    CHECK(test::fails(sync(pickables, root, glm::mat4(1)), rp::ErrorCode::not_finite, "transform"));
}
