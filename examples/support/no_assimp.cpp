// What reads files in a build that has no Assimp, such as one for another processor.
#include "support/asset.hpp"
#include "support/files.hpp"

namespace support {

raypick::Result<Model> load_model(const std::filesystem::path& path) {
    return load_asset(path).error();
}

raypick::Result<Asset> load_asset(const std::filesystem::path& path) {
    return raypick::Error{raypick::ErrorCode::invalid_argument,
                          path.string() + ": this build reads no files. Install Assimp, and build again"};
}

std::vector<std::filesystem::path> model_files() {
    return {};
}

}  // namespace support
