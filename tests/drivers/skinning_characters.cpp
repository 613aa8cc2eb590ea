#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <glm/gtc/quaternion.hpp>

#include "drivers/skinning_characters.hpp"
#include "support/common.hpp"
#include "support/or_throw.hpp"

namespace skinning {

support::Asset creature() {
    constexpr unsigned joint_count = 12;
    test::Random random(17);
    support::Asset asset{{{support::pebble(4)}}, {{.name = "creature", .meshes = {0}}}, {{.duration = 3}}};
    support::AssetMesh& mesh = asset.meshes[0];
    mesh.material.is_one_sided = true;

    std::vector<glm::vec3> places{glm::vec3(0)};
    for (std::size_t node = 1; node <= joint_count; ++node) {
        places.emplace_back(random.direction());
        const glm::vec3 offset = places[node] - places[node / 3];
        asset.nodes.push_back({"joint", node / 3, glm::translate(glm::mat4(1), offset)});
        mesh.joints.push_back({node, glm::translate(glm::mat4(1), -places[node])});
        support::Track& track = asset.animations[0].tracks[node];
        for (const double time : {0, 1, 2, 3}) {
            track.translation[time] = offset + random.point<float>(0.3);
            track.rotation[time] = glm::quat(random.point<float>(0.7));
            track.scale[time] = 1.0F + random.point<float>(0.3);
        }
    }
    asset.animations[0].tracks[0].morph_weights = {{0, {{0, -0.5F}, {3, 1.5F}}}, {1, {{0, 1}, {2, 0}}}};

    mesh.influences.resize(2);
    mesh.morph_targets.resize(2);
    mesh.morph_weights.resize(2);
    for (const glm::vec3& position : mesh.model.positions) {
        mesh.morph_targets[0].push_back(0.2F * std::sin(6 * position.y) * position);
        mesh.morph_targets[1].emplace_back(0, std::max(position.x, 0.0F), 0);
        for (unsigned set = 0; set < 2; ++set) {
            const glm::uvec4 joints =
                (glm::uvec4(0, 1, 2, 3) + 4 * set + (position.z > 0 ? 0U : 6U)) % joint_count;
            glm::vec4 weights(0);
            for (int slot = 0; slot < 4 && position.y > -0.7F; ++slot) {
                weights[slot] = std::max(0.0F, 1.8F - glm::distance(position, places[joints[slot] + 1]));
            }
            mesh.influences[set].joints.push_back(joints);
            mesh.influences[set].weights.push_back(weights);
        }
    }
    return asset;
}

support::Asset as_gltf(const std::filesystem::path& file) {
    if (file.extension() == ".gltf") {
        return support::or_throw(support::load_asset(file));
    }
    const std::string exported = file.stem().string() + ".glb";
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(file.string(), aiProcess_Triangulate);
    REQUIRE(scene != nullptr);
    REQUIRE(Assimp::Exporter().Export(scene, "glb2", exported) == aiReturn_SUCCESS);
    return support::or_throw(support::load_asset(exported));
}

}  // namespace skinning
