#include <assimp/Importer.hpp>
#include <assimp/scene.h>

#include "click.hpp"

void add_node(rp::Scene<float>& scene, std::span<const rp::ShapeId> shapes, const aiScene& file,
              const aiNode& node, const glm::mat4& parent = glm::mat4(1)) {
    const glm::mat4 to_world = parent * rp::load_matrix(&node.mTransformation.a1, rp::Storage::row_major);
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
        int two_sided = 0;
        file.mMaterials[file.mMeshes[mesh]->mMaterialIndex]->Get(AI_MATKEY_TWOSIDED, two_sided);
        const rp::Cull cull = two_sided ? rp::Cull::none : rp::Cull::back;
        scene.add_object(shapes[mesh], to_world, {.style = {.cull = cull}});
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
        add_node(scene, shapes, file, *child, to_world);
    }
}

rp::Result<rp::Scene<float>> scene_of(const aiScene& file) {
    rp::Scene<float> scene;
    std::vector<rp::ShapeId> shapes;
    for (const aiMesh* mesh : std::span(file.mMeshes, file.mNumMeshes)) {
        std::vector<unsigned> indices;
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
            indices.insert(indices.end(), face.mIndices, face.mIndices + (face.mNumIndices == 3 ? 3 : 0));
        }
        auto bvh = rp::Bvh<float>::build({std::span(mesh->mVertices, mesh->mNumVertices), indices});
        if (!bvh) {
            return bvh.error();
        }
        shapes.push_back(scene.add_shape(*std::move(bvh)));
    }
    add_node(scene, shapes, file, *file.mRootNode);
    return scene;
}

// tests/examples/files/README.md describes the file.
TEST_CASE("gltf") {
    Assimp::Importer importer;
    const aiScene* file = importer.ReadFile(TEST_FILES "flags.gltf", 0);
    REQUIRE(file);
    const auto scene = scene_of(*file);
    REQUIRE(scene);
    CHECK((scene->shape_count() == 2 && scene->object_count() == 3));
    const auto from_above = [&](double x, double y) {
        return rp::closest_hit(test::down_from(x, y, 9), *scene);
    };
    const auto from_below = [&](float x, float y) {
        return rp::closest_hit({{x, y, -9}, {0, 0, 1}}, *scene);
    };

    // The child stretches and moves (1, 0.25, 0) to (3, 2.25, -3), and its parent turns and moves that.
    const rp::SceneHit<float> hoisted = from_above(7.75, 3).value();
    CHECK(test::gap(hoisted.position, {10 - 2.25, 3, -3}) < 1e-5);
    CHECK(test::gap(hoisted.barycentric, 0.5, 0.25) < 1e-5);
    CHECK(!from_below(7.75F, 3));

    const rp::SceneHit<float> mirrored = from_above(-1, 5.25).value();
    CHECK(mirrored.object != hoisted.object);
    CHECK(scene->info(mirrored.object)->shape == scene->info(hoisted.object)->shape);
    CHECK((!from_below(-1, 5.25F) && !from_above(1, 5.25)));

    CHECK(from_above(1, -4.75).value().t == Approx(8));
    CHECK(from_below(1, -4.75F).value().t == Approx(10));
}
