// A file as Assimp reads it, with its indices checked.
#pragma once

#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <assimp/Importer.hpp>
#include <assimp/scene.h>

#include <raypick/core/result.hpp>

#include "support/models.hpp"

namespace support {

class AssimpFile {
public:
    /// Throws a `std::runtime_error` that names the cause. Assimp has one log, so read one file at a time.
    explicit AssimpFile(const std::filesystem::path& path);

    [[nodiscard]] const aiScene& scene() const { return *importer_.GetScene(); }
    /// What Assimp skipped or guessed.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
    Assimp::Importer importer_;
    std::vector<std::string> warnings_;
};

/// All of a mesh's vertices, and the indices of its faces that have this many corners. Polygons count as
/// triangles. A mesh with no faces is a cloud, so each of its vertices counts as a face with one corner.
Model primitives_of(const aiMesh& mesh, unsigned corners);

inline glm::vec3 to_glm(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

inline raypick::Error file_error(const std::filesystem::path& path, const std::runtime_error& cause) {
    return {raypick::ErrorCode::invalid_argument, path.string() + ": " + cause.what()};
}

}  // namespace support
