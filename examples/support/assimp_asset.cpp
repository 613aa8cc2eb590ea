// From Assimp's scene to an `Asset`.
#include <algorithm>
#include <numeric>

#include <glm/gtc/quaternion.hpp>

#include <raypick/core/matrix.hpp>

#include "support/assimp_material.hpp"

namespace support {
namespace {

glm::mat4 matrix_of(const aiMatrix4x4& rows) {
    return raypick::load_matrix(&rows.a1, raypick::Storage::row_major);
}

class Conversion {
public:
    Conversion(const AssimpFile& file, const std::filesystem::path& folder) : scene_(file.scene()) {
        asset_.warnings = file.warnings();
        for (const aiMaterial* material : std::span(scene_.mMaterials, scene_.mNumMaterials)) {
            materials_.push_back(material_of(scene_, *material, folder));
        }
        add_node(*scene_.mRootNode, std::nullopt);

        // One of Assimp's meshes may hold triangles, lines and points, and so become three.
        std::vector<std::size_t> firsts{0};
        for (const aiMesh* mesh : std::span(scene_.mMeshes, scene_.mNumMeshes)) {
            for (const Primitive primitive : {Primitive::triangle, Primitive::line, Primitive::point}) {
                add_mesh(*mesh, primitive);
            }
            firsts.push_back(asset_.meshes.size());
        }
        for (Node& node : asset_.nodes) {
            for (const std::size_t source : std::exchange(node.meshes, {})) {
                for (std::size_t mesh = firsts.at(source); mesh < firsts.at(source + 1); ++mesh) {
                    node.meshes.push_back(mesh);
                }
            }
        }
        for (const aiAnimation* animation : std::span(scene_.mAnimations, scene_.mNumAnimations)) {
            add_animation(*animation);
        }
    }

    Asset take() { return std::move(asset_); }

private:
    void warn(const std::string& text) {
        if (std::find(asset_.warnings.begin(), asset_.warnings.end(), text) == asset_.warnings.end()) {
            asset_.warnings.push_back(text);
        }
    }

    /// Assimp's joints and animations know their nodes only by name.
    std::optional<std::size_t> find_node(const aiString& name) {
        const auto [first, last] = nodes_by_name_.equal_range(name.C_Str());
        if (first != last && std::next(first) != last) {
            warn("several nodes are named '" + first->first + "', so the wrong one may move");
        }
        return first == last ? std::nullopt : std::optional(first->second);
    }

    void add_node(const aiNode& node, std::optional<std::size_t> parent) {
        const std::size_t number = asset_.nodes.size();
        nodes_by_name_.emplace(node.mName.C_Str(), number);
        asset_.nodes.push_back({node.mName.C_Str(), parent, matrix_of(node.mTransformation),
                                std::vector<std::size_t>(node.mMeshes, node.mMeshes + node.mNumMeshes)});
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
            add_node(*child, number);
        }
    }

    void add_mesh(const aiMesh& source, Primitive primitive) {
        Model model = primitives_of(source, static_cast<unsigned>(primitive));
        if (model.indices.empty()) {
            return;
        }
        AssetMesh& mesh = asset_.meshes.emplace_back(
            AssetMesh{std::move(model), primitive, materials_.at(source.mMaterialIndex)});
        if (primitive == Primitive::triangle) {
            add_skin(mesh, source);
            add_morph_targets(mesh, source);
        } else {
            mesh.material = {mesh.material.color};
            if (source.HasBones() || source.mNumAnimMeshes > 0) {
                warn("points and lines are shown without their skins and morph targets");
            }
        }
        if (mesh.material.cut_out) {
            mesh.uvs = uvs_of(source, *scene_.mMaterials[source.mMaterialIndex]);
        } else if (primitive == Primitive::point) {
            std::vector<glm::vec3> points;
            for (std::uint32_t& index : mesh.model.indices) {
                points.push_back(mesh.model.positions[index]);
                index = static_cast<std::uint32_t>(points.size() - 1);
            }
            mesh.model.positions = std::move(points);
        } else if (!mesh.deforms()) {
            // Assimp gives each corner of an OBJ or STL file a vertex of its own.
            mesh.model = welded(mesh.model);
        }
    }

    /// Assimp lists the vertices of each joint, and a vertex shader wants the joints of each vertex.
    void add_skin(AssetMesh& mesh, const aiMesh& source) {
        std::vector<std::size_t> counts(source.mNumVertices);
        for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
            const auto node = find_node(bone->mName);
            if (!node) {
                throw std::runtime_error(std::string("the joint '") + bone->mName.C_Str() +
                                         "' is not in the scene");
            }
            for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
                if (weight.mWeight == 0) {
                    continue;
                }
                const std::size_t nth = counts.at(weight.mVertexId)++;
                if (nth / 4 == mesh.influences.size()) {
                    mesh.influences.push_back({std::vector(counts.size(), glm::uvec4(0)),
                                               std::vector(counts.size(), glm::vec4(0))});
                }
                const auto slot = static_cast<glm::length_t>(nth % 4);
                mesh.influences[nth / 4].joints[weight.mVertexId][slot] =
                    static_cast<unsigned>(mesh.joints.size());
                mesh.influences[nth / 4].weights[weight.mVertexId][slot] = weight.mWeight;
            }
            mesh.joints.push_back({*node, matrix_of(bone->mOffsetMatrix)});
        }
    }

    /// Assimp's targets are whole positions.
    static void add_morph_targets(AssetMesh& mesh, const aiMesh& source) {
        for (const aiAnimMesh* target : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
            std::vector<glm::vec3>& offsets =
                mesh.morph_targets.emplace_back(source.mNumVertices, glm::vec3(0));
            const unsigned count =
                target->HasPositions() ? std::min(target->mNumVertices, source.mNumVertices) : 0;
            for (unsigned vertex = 0; vertex < count; ++vertex) {
                offsets[vertex] = to_glm(target->mVertices[vertex] - source.mVertices[vertex]);
            }
            mesh.morph_weights.push_back(target->mWeight);
        }
    }

    void add_animation(const aiAnimation& source) {
        // Assimp's own viewer takes this rate where a file gives none.
        const double rate = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : 25;
        Animation& animation = asset_.animations.emplace_back(Animation{source.mDuration / rate});
        for (const aiNodeAnim* channel : std::span(source.mChannels, source.mNumChannels)) {
            if (const auto node = find_node(channel->mNodeName)) {
                add_motion(animation.tracks[*node], *channel, rate);
            }
        }
        for (const aiMeshMorphAnim* channel :
             std::span(source.mMorphMeshChannels, source.mNumMorphMeshChannels)) {
            if (const auto node = find_node(channel->mName)) {
                add_morphing(animation.tracks[*node], *channel, rate);
            }
        }
    }

    static void add_motion(Track& track, const aiNodeAnim& channel, double rate) {
        for (const aiVectorKey& key : std::span(channel.mPositionKeys, channel.mNumPositionKeys)) {
            track.translation[key.mTime / rate] = to_glm(key.mValue);
        }
        for (const aiQuatKey& key : std::span(channel.mRotationKeys, channel.mNumRotationKeys)) {
            track.rotation[key.mTime / rate] =
                glm::normalize(glm::quat(key.mValue.w, key.mValue.x, key.mValue.y, key.mValue.z));
        }
        for (const aiVectorKey& key : std::span(channel.mScalingKeys, channel.mNumScalingKeys)) {
            track.scale[key.mTime / rate] = to_glm(key.mValue);
        }
    }

    static void add_morphing(Track& track, const aiMeshMorphAnim& channel, double rate) {
        for (const aiMeshMorphKey& key : std::span(channel.mKeys, channel.mNumKeys)) {
            for (unsigned nth = 0; nth < key.mNumValuesAndWeights; ++nth) {
                track.morph_weights[key.mValues[nth]][key.mTime / rate] =
                    static_cast<float>(key.mWeights[nth]);
            }
        }
    }

    const aiScene& scene_;
    Asset asset_;
    std::vector<Material> materials_;
    std::multimap<std::string, std::size_t> nodes_by_name_;
};

}  // namespace

raypick::Result<Asset> load_asset(const std::filesystem::path& path) try {
    return Conversion(AssimpFile(path), path.parent_path()).take();
} catch (const std::runtime_error& cause) {
    return file_error(path, cause);
}

}  // namespace support
