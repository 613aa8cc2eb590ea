// Model files as one mesh of triangles. asset.hpp keeps their hierarchy, materials and animations.
#pragma once

#include <filesystem>
#include <vector>

#include <raypick/core/result.hpp>

#include "support/models.hpp"

namespace support {

/// Every face of a file as triangles, in the file's order and where its nodes put them. Vertices are welded.
raypick::Result<Model> load_model(const std::filesystem::path& path);

/// The OBJ files in the folder that the environment variable RAYPICK_MODELS names, sorted. None if it is
/// unset, or in a build without Assimp.
std::vector<std::filesystem::path> model_files();

}  // namespace support
