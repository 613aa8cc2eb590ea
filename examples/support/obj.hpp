#pragma once

#include <filesystem>
#include <vector>

#include <raypick/core/result.hpp>

#include "support/models.hpp"

namespace support {

/// Every face of a Wavefront OBJ file as triangles, in the file's order.
raypick::Result<Model> load_obj(const std::filesystem::path& path);

/// The OBJ files in the folder that the environment variable RAYPICK_MODELS names, sorted. None if it is
/// unset.
std::vector<std::filesystem::path> model_files();

}  // namespace support
