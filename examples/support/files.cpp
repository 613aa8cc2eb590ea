#include <algorithm>
#include <cstdlib>

#include "support/assimp_file.hpp"
#include "support/files.hpp"

namespace support {
namespace {

void add_triangles(Model& all, const aiScene& scene, const aiNode& node, const aiMatrix4x4& parent) {
    const aiMatrix4x4 to_world = parent * node.mTransformation;
    for (const unsigned number : std::span(node.mMeshes, node.mNumMeshes)) {
        Model model = primitives_of(*scene.mMeshes[number], 3);
        for (glm::vec3& position : model.positions) {
            position = to_glm(to_world * aiVector3D(position.x, position.y, position.z));
        }
        all.append(model);
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
        add_triangles(all, scene, *child, to_world);
    }
}

}  // namespace

raypick::Result<Model> load_model(const std::filesystem::path& path) try {
    const AssimpFile file(path);
    Model model;
    add_triangles(model, file.scene(), *file.scene().mRootNode, {});
    if (model.indices.empty()) {
        throw std::runtime_error("no faces found, only points or lines");
    }
    return welded(model);
} catch (const std::runtime_error& cause) {
    return file_error(path, cause);
}

std::vector<std::filesystem::path> model_files() {
    std::vector<std::filesystem::path> files;
    if (const char* folder = std::getenv("RAYPICK_MODELS")) {
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            if (entry.path().extension() == ".obj") {
                files.push_back(entry.path());
            }
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

}  // namespace support
