#include <cmath>
#include <cstring>

#include <assimp/GltfMaterial.h>
#include <stb_image.h>

#include "support/assimp_material.hpp"

namespace support {
namespace {

/// The key is one of Assimp's macros, which stand for three arguments.
template <class Value>
Value property(const aiMaterial& material, const char* key, unsigned type, unsigned index, Value fallback) {
    material.Get(key, type, index, fallback);
    return fallback;
}

Wrap wrap_of(int mode) {
    if (mode == aiTextureMapMode_Wrap) {
        return Wrap::repeat;
    }
    return mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::clamp;
}

Texture read_picture(const aiScene& scene, const aiString& name, const std::filesystem::path& folder) {
    Texture texture{};
    glm::ivec2& size = texture.size;
    // An embedded PNG or JPEG has its length in bytes as its width.
    const aiTexture* embedded = scene.GetEmbeddedTexture(name.C_Str());
    const std::unique_ptr<stbi_uc, void (*)(void*)> bytes(
        embedded != nullptr
            ? stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(embedded->pcData),
                                    static_cast<int>(embedded->mWidth), &size.x, &size.y, nullptr, 4)
            : stbi_load((folder / name.C_Str()).string().c_str(), &size.x, &size.y, nullptr, 4),
        stbi_image_free);
    if (!bytes) {
        throw std::runtime_error(std::string("cannot read the picture ") + name.C_Str() +
                                 ", which an alpha mask needs: " + stbi_failure_reason());
    }
    texture.texels.resize(static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y));
    std::memcpy(static_cast<void*>(texture.texels.data()), bytes.get(), 4 * texture.texels.size());
    return texture;
}

/// The factor and the cutoff are applied here, so every texel is either opaque or clear.
Texture cut_out_of(const aiScene& scene, const aiMaterial& material, const std::filesystem::path& folder,
                   float alpha_factor) {
    const aiString name = property(material, AI_MATKEY_TEXTURE_DIFFUSE(0), aiString());
    Texture texture =
        name.length > 0 ? read_picture(scene, name, folder) : Texture{{1, 1}, {glm::u8vec4(255)}};
    texture.wrap = {
        wrap_of(property<int>(material, AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0), aiTextureMapMode_Wrap)),
        wrap_of(property<int>(material, AI_MATKEY_MAPPINGMODE_V_DIFFUSE(0), aiTextureMapMode_Wrap))};
    const float cutoff = property(material, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5F);
    for (glm::u8vec4& texel : texture.texels) {
        texel.w = alpha_factor * static_cast<float>(texel.w) / 255 >= cutoff ? 255 : 0;
    }
    return texture;
}

}  // namespace

Material material_of(const aiScene& scene, const aiMaterial& material, const std::filesystem::path& folder) {
    const aiColor4D color = property(material, AI_MATKEY_COLOR_DIFFUSE, aiColor4D(1));
    // A format that has no word for sides, such as OBJ or STL, shows both.
    Material result{glm::sqrt(glm::clamp(glm::vec3(color.r, color.g, color.b), 0.0F, 1.0F)),
                    property(material, AI_MATKEY_TWOSIDED, 1) == 0};
    if (property(material, AI_MATKEY_GLTF_ALPHAMODE, aiString()) == aiString("MASK")) {
        result.cut_out = std::make_shared<Texture>(cut_out_of(scene, material, folder, color.a));
    }
    return result;
}

std::vector<glm::vec2> uvs_of(const aiMesh& mesh, const aiMaterial& material) {
    // Assimp turns v upside down, and restates KHR_texture_transform to suit. This undoes both.
    const aiUVTransform moved = property(material, AI_MATKEY_UVTRANSFORM_DIFFUSE(0), aiUVTransform());
    const glm::vec2 scale(moved.mScaling.x, moved.mScaling.y);
    const float cosine = std::cos(moved.mRotation);
    const float sine = -std::sin(moved.mRotation);
    const glm::vec2 offset(moved.mTranslation.x - scale.x * (1 + sine - cosine) / 2,
                           1 - moved.mTranslation.y + scale.y * (sine + cosine - 3) / 2);

    const auto set = static_cast<unsigned>(property(material, AI_MATKEY_UVWSRC_DIFFUSE(0), 0));
    std::vector<glm::vec2> uvs(mesh.mNumVertices, glm::vec2(0));
    for (std::size_t vertex = 0; mesh.HasTextureCoords(set) && vertex < uvs.size(); ++vertex) {
        const aiVector3D& uv = mesh.mTextureCoords[set][vertex];
        uvs[vertex] = offset + glm::mat2(cosine, -sine, sine, cosine) * (scale * glm::vec2(uv.x, 1 - uv.y));
    }
    return uvs;
}

}  // namespace support
