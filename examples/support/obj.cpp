#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string>

#include <tiny_obj_loader.h>

#include "support/obj.hpp"

namespace support {

raypick::Result<Model> load_obj(const std::filesystem::path& path) {
    const auto failure = [&path](const std::string& cause) {
        return raypick::Error{raypick::ErrorCode::invalid_argument,
                              path.string() + ": " + cause.substr(0, cause.find_last_not_of('\n') + 1)};
    };
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        return failure("cannot open the file");
    }
    // The parser would read a UTF-8 byte order mark as part of the first line, and drop that line.
    if (file.peek() == 0xEF) {
        file.ignore(3);
    }
    tinyobj::attrib_t attributes;
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> materials;
    std::string warnings;
    std::string errors;
    if (!tinyobj::LoadObj(&attributes, &shapes, &materials, &warnings, &errors, &file)) {
        return failure(errors);
    }
    // It only warns of a face that it has dropped or that points past the vertices.
    if (warnings.find("invalid vertex index") != std::string::npos ||
        warnings.find("Vertex indices out of") != std::string::npos ||
        warnings.find("Degenerated face") != std::string::npos) {
        return failure(warnings);
    }

    Model model;
    for (std::size_t i = 0; i < attributes.vertices.size(); i += 3) {
        model.positions.emplace_back(attributes.vertices[i], attributes.vertices[i + 1],
                                     attributes.vertices[i + 2]);
    }
    for (const tinyobj::shape_t& shape : shapes) {
        for (const tinyobj::index_t& index : shape.mesh.indices) {
            model.indices.push_back(static_cast<std::uint32_t>(index.vertex_index));
        }
    }
    if (model.indices.empty()) {
        return failure("no faces found: it must be a Wavefront OBJ file, saved as ASCII or UTF-8 text");
    }
    if (const auto valid = model.view().validate(); !valid) {
        return failure(valid.error().message);
    }
    return model;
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
