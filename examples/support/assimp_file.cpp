#include <algorithm>
#include <numeric>

#include <assimp/DefaultIOSystem.h>
#include <assimp/DefaultLogger.hpp>
#include <assimp/MemoryIOWrapper.h>

#include "support/assimp_file.hpp"
#include "support/prepared_file.hpp"
#include "support/triangulate.hpp"

namespace support {
namespace {

/// Serves one file from memory, and those that it refers to from the disk.
class OneFileInMemory final : public Assimp::DefaultIOSystem {
public:
    OneFileInMemory(std::string path, std::string bytes) : path_(std::move(path)), bytes_(std::move(bytes)) {}

    Assimp::IOStream* Open(const char* path, const char* mode) override {
        if (path != path_) {
            return DefaultIOSystem::Open(path, mode);
        }
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                          bytes_.size());
    }

private:
    std::string path_;
    std::string bytes_;
};

/// Keeps each of Assimp's complaints once, for as long as it lives.
class Complaints final : public Assimp::LogStream {
public:
    explicit Complaints(std::vector<std::string>& list) : list_(list) {
        Assimp::DefaultLogger::create("", Assimp::Logger::NORMAL, 0)->attachStream(this, kinds);
    }
    Complaints(const Complaints&) = delete;
    Complaints& operator=(const Complaints&) = delete;
    ~Complaints() override {
        Assimp::DefaultLogger::get()->detachStream(this, kinds);
        Assimp::DefaultLogger::kill();
    }

    /// A line is such as "Warn,  T0: Some faces were dropped.\n".
    void write(const char* line) override {
        std::string text(line);
        if (const std::size_t colon = text.find(": "); colon != std::string::npos && list_.size() < most) {
            text = text.substr(colon + 2, text.size() - colon - 3);
            if (std::find(list_.begin(), list_.end(), text) == list_.end()) {
                list_.push_back(text);
            }
        }
    }

private:
    static constexpr unsigned kinds = Assimp::Logger::Warn | Assimp::Logger::Err;
    static constexpr std::size_t most = 10;

    std::vector<std::string>& list_;
};

/// Assimp's own validation would refuse a cloud, and a face of two vertices in an OBJ file.
void check_indices(const aiMesh& mesh) {
    for (unsigned nth = 0; nth < mesh.mNumFaces; ++nth) {
        const aiFace& face = mesh.mFaces[nth];
        if (face.mNumIndices == 0) {
            throw std::runtime_error("face " + std::to_string(nth) +
                                     " has no vertices. Is the file cut short?");
        }
        for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
            if (index >= mesh.mNumVertices) {
                throw std::runtime_error("face " + std::to_string(nth) + " has the index " +
                                         std::to_string(index) + ", which is out of range for " +
                                         std::to_string(mesh.mNumVertices) + " vertices");
            }
        }
    }
}

}  // namespace

AssimpFile::AssimpFile(const std::filesystem::path& path) {
    const Complaints complaints(warnings_);
    if (auto bytes = prepared_file(path)) {
        importer_.SetIOHandler(new OneFileInMemory(path.string(), *std::move(bytes)));  // It deletes this.
    }
    const aiScene* scene = importer_.ReadFile(path.string(), 0);
    if (scene == nullptr) {
        // Assimp says the same of a glTF file with broken JSON as of a format that it does not know.
        const std::string cause = importer_.GetErrorString();
        const bool is_damaged = cause.starts_with("No suitable reader") &&
                                importer_.IsExtensionSupported(path.extension().string());
        throw std::runtime_error(is_damaged ? "it is not a well-formed " + path.extension().string() +
                                                  " file of a version that Assimp reads"
                                            : cause);
    }
    const std::span meshes(scene->mMeshes, scene->mNumMeshes);
    if (scene->mRootNode == nullptr ||
        std::none_of(meshes.begin(), meshes.end(), [](const aiMesh* mesh) { return mesh->HasPositions(); })) {
        throw std::runtime_error("no faces, lines or points found");
    }
    for (const aiMesh* mesh : meshes) {
        check_indices(*mesh);
    }
}

Model primitives_of(const aiMesh& mesh, unsigned corners) {
    Model model;
    for (const aiVector3D& position : std::span(mesh.mVertices, mesh.mNumVertices)) {
        model.positions.push_back(to_glm(position));
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices == corners) {
            model.indices.insert(model.indices.end(), face.mIndices, face.mIndices + corners);
        } else if (face.mNumIndices > 3 && corners == 3) {
            add_polygon(model, {face.mIndices, face.mNumIndices});
        }
    }
    if (mesh.mNumFaces == 0 && corners == 1) {
        model.indices.resize(mesh.mNumVertices);
        std::iota(model.indices.begin(), model.indices.end(), 0U);
    }
    return model;
}

}  // namespace support
