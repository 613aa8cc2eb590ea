// The part of a material that decides what is drawn: its sides and its alpha mask.
#pragma once

#include "support/asset.hpp"
#include "support/assimp_file.hpp"

namespace support {

/// `folder` is where the file's pictures are. Throws if the picture of a mask cannot be read.
Material material_of(const aiScene& scene, const aiMaterial& material, const std::filesystem::path& folder);

/// Where each vertex is in the picture of its material's cut-out.
std::vector<glm::vec2> uvs_of(const aiMesh& mesh, const aiMaterial& material);

}  // namespace support
