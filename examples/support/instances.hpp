// Where an asset's meshes are, and how they are posed, at one moment of an animation.
#pragma once

#include "support/asset.hpp"

namespace support {

struct Moment {
    std::size_t animation = 0;
    /// In seconds. Before the first key and after the last, they hold. With no time, nothing is animated.
    std::optional<double> time = {};
};

/// One mesh, as one node shows it.
struct Instance {
    std::size_t node;
    std::size_t mesh;
    glm::mat4 transform;  ///< The identity for a skinned mesh, which its joints place.
    std::vector<glm::mat4> palette = {};
    std::vector<float> morph_weights = {};
};

/// Keys are interpolated linearly. Throws if there is a time, but no such animation.
std::vector<Instance> instances_of(const Asset& asset, const Moment& moment = {});

/// The instance's mesh, morphed and skinned but not yet transformed.
Model posed(const Asset& asset, const Instance& instance);

/// Around the finite positions of an instance, once it is posed and transformed.
raypick::Aabb<float> bounds_of(const Asset& asset, const Instance& instance);
/// Throws if there are none.
raypick::Aabb<float> bounds_of(const Asset& asset, const std::vector<Instance>& instances);

}  // namespace support
