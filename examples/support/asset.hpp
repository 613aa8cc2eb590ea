// What a model file holds, as far as it matters to picking: meshes, the nodes that place them, and
// animations.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include <glm/ext/quaternion_float.hpp>

#include <raypick/core/result.hpp>

#include "support/texture.hpp"

namespace support {

/// Each value is the number of indices that one takes.
enum class Primitive : unsigned { point = 1, line = 2, triangle = 3 };

struct Material {
    glm::vec3 color{1};  ///< In sRGB.
    bool is_one_sided = false;
    std::shared_ptr<const Texture> cut_out = {};
};

struct Joint {
    std::size_t node;
    glm::mat4 inverse_bind;
};

/// Four of the joints that move each vertex, as in glTF's JOINTS_n and WEIGHTS_n.
struct Influences {
    std::vector<glm::uvec4> joints;
    std::vector<glm::vec4> weights;
};

/// One draw call. Only triangles are cut out, skinned or morphed.
struct AssetMesh {
    Model model;  ///< A cloud has its points in order, and an index for each.
    Primitive primitive = Primitive::triangle;
    Material material = {};
    std::vector<glm::vec2> uvs = {};  ///< Empty unless the material has a cut-out.
    std::vector<Joint> joints = {};
    std::vector<Influences> influences = {};
    std::vector<std::vector<glm::vec3>> morph_targets = {};  ///< How far each moves each vertex.
    std::vector<float> morph_weights = {};                   ///< For where no animation gives them.

    [[nodiscard]] bool deforms() const { return !influences.empty() || !morph_targets.empty(); }
};

struct Node {
    std::string name;
    std::optional<std::size_t> parent = {};  ///< It comes earlier in the list.
    glm::mat4 transform{1};                  ///< Into its parent's space.
    std::vector<std::size_t> meshes = {};
};

/// Values by the time in seconds.
template <class Value>
using Keys = std::map<double, Value>;

/// How one node moves. It has keys for all of the first three, or for none of them.
struct Track {
    Keys<glm::vec3> translation = {};
    Keys<glm::quat> rotation = {};
    Keys<glm::vec3> scale = {};
    std::map<std::size_t, Keys<float>> morph_weights = {};  ///< By the morph target.
};

struct Animation {
    double duration = 0;
    std::map<std::size_t, Track> tracks = {};  ///< By the node.
};

struct Asset {
    std::vector<AssetMesh> meshes;
    std::vector<Node> nodes;
    std::vector<Animation> animations = {};
    std::vector<std::string> warnings = {};  ///< What was skipped or guessed in reading it.
};

/// Reads glTF, GLB, OBJ, STL, PLY, and whatever else Assimp does.
raypick::Result<Asset> load_asset(const std::filesystem::path& path);

}  // namespace support
