#include <assimp/Importer.hpp>
#include <assimp/scene.h>

#include "click.hpp"

rp::Result<rp::SkinnedMesh<float>> skin_of(const aiMesh& mesh, const std::vector<unsigned>& indices) {
    std::vector<glm::uvec4> joints(mesh.mNumVertices, glm::uvec4(0));
    std::vector<glm::vec4> weights(mesh.mNumVertices, glm::vec4(0));
    std::vector<int> used(mesh.mNumVertices);
    for (unsigned joint = 0; joint < mesh.mNumBones; ++joint) {
        const aiBone& bone = *mesh.mBones[joint];
        for (const auto& [vertex, weight] : std::span(bone.mWeights, bone.mNumWeights)) {
            if (weight > 0 && used[vertex] < 4) {
                joints[vertex][used[vertex]] = joint;
                weights[vertex][used[vertex]++] = weight;
            }
        }
    }
    return rp::SkinnedMesh<float>::build({std::span(mesh.mVertices, mesh.mNumVertices), indices},
                                         {.influences = {{joints, weights}}});
}

std::vector<glm::mat4> palette_of(const aiMesh& mesh, const aiNode& root) {
    std::vector<glm::mat4> palette;
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        aiMatrix4x4 matrix = bone->mOffsetMatrix;
        for (const aiNode* node = root.FindNode(bone->mName); node; node = node->mParent) {
            matrix = node->mTransformation * matrix;
        }
        palette.push_back(rp::load_matrix(&matrix.a1, rp::Storage::row_major));
    }
    return palette;
}

// tests/examples/files/README.md describes the file.
TEST_CASE("gltf_skin") {
    Assimp::Importer importer;
    const aiScene* file = importer.ReadFile(TEST_FILES "arm.gltf", 0);
    REQUIRE(file);
    const aiMesh& mesh = *file->mMeshes[0];
    auto skin = skin_of(mesh, {0, 2, 1, 2, 3, 1, 2, 4, 3, 4, 5, 3});
    REQUIRE(skin);
    rp::Scene<float> scene;
    const auto arm = scene.add_object(scene.add_shape(*std::move(skin)));
    CHECK(rp::any_hit(test::down_from(5, 0.5, 9), scene));

    // A quarter turn at the elbow takes the third triangle to (3, 0), (3, 3) and (3 - 0.75, 0.25).
    file->mRootNode->FindNode("elbow")->mTransformation = {0, -1, 0, 2, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    REQUIRE(scene.set_pose(*arm, {.joints = palette_of(mesh, *file->mRootNode)}));
    CHECK(!rp::any_hit(test::down_from(5, 0.5, 9), scene));
    const auto hit = rp::closest_hit(test::down_from(3 - 0.75 / 4, 3.0 / 2 + 0.25 / 4, 9), scene);
    CHECK((hit.value().primitive == 2 && test::gap(hit->barycentric, 0.5, 0.25) < 1e-5));
}
