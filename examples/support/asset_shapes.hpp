// An asset in a scene: one shape for each mesh, and an object with its style and pose for each instance.
#pragma once

#include <raypick/scene/scene.hpp>

#include "support/instances.hpp"

namespace support {

/// The scene and the asset must outlive it. It throws whatever the scene refuses.
class AssetShapes {
public:
    AssetShapes(raypick::Scene<float>& scene, const Asset& asset);

    [[nodiscard]] raypick::ShapeId shape(std::size_t mesh) const { return shapes_[mesh]; }
    /// Its material's sides and mask. Points are three pixels wide, and lines one.
    [[nodiscard]] const raypick::DrawStyle& style(std::size_t mesh) const { return styles_[mesh]; }

    raypick::ObjectId add_object(const Instance& instance);
    /// Does nothing for a mesh that has no skin or morph target.
    void pose(raypick::ObjectId object, const Instance& instance);

private:
    raypick::Scene<float>& scene_;
    const Asset& asset_;
    std::vector<raypick::ShapeId> shapes_;
    std::vector<raypick::DrawStyle> styles_;
};

}  // namespace support
