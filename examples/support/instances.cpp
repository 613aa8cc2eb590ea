#include <stdexcept>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "support/instances.hpp"

namespace support {
namespace {

template <class Value>
Value value_at(const Keys<Value>& keys, double time) {
    const auto after = keys.upper_bound(time);
    if (after == keys.begin()) {
        return after->second;
    }
    const auto before = std::prev(after);
    if (after == keys.end()) {
        return before->second;
    }
    const auto part = static_cast<float>((time - before->first) / (after->first - before->first));
    if constexpr (std::is_same_v<Value, glm::quat>) {
        return glm::normalize(glm::slerp(before->second, after->second, part));
    } else {
        return glm::mix(before->second, after->second, part);
    }
}

/// Null if the node is not animated.
const Track* track_of(const Asset& asset, std::size_t node, const Moment& moment) {
    if (!moment.time) {
        return nullptr;
    }
    const auto& tracks = asset.animations[moment.animation].tracks;
    return tracks.contains(node) ? &tracks.at(node) : nullptr;
}

std::vector<glm::mat4> world_transforms(const Asset& asset, const Moment& moment) {
    std::vector<glm::mat4> transforms;
    for (const Node& node : asset.nodes) {
        glm::mat4 local = node.transform;
        if (const Track* track = track_of(asset, transforms.size(), moment);
            track != nullptr && !track->translation.empty() && !track->rotation.empty() &&
            !track->scale.empty()) {
            local = glm::translate(glm::mat4(1), value_at(track->translation, *moment.time)) *
                    glm::mat4_cast(value_at(track->rotation, *moment.time)) *
                    glm::scale(glm::mat4(1), value_at(track->scale, *moment.time));
        }
        transforms.push_back(node.parent ? transforms[*node.parent] * local : local);
    }
    return transforms;
}

}  // namespace

std::vector<Instance> instances_of(const Asset& asset, const Moment& moment) {
    if (moment.time && moment.animation >= asset.animations.size()) {
        throw std::runtime_error("there is no animation " + std::to_string(moment.animation) +
                                 ": the model has " + std::to_string(asset.animations.size()));
    }
    const std::vector<glm::mat4> to_world = world_transforms(asset, moment);
    std::vector<Instance> instances;
    for (std::size_t node = 0; node < asset.nodes.size(); ++node) {
        const Track* track = track_of(asset, node, moment);
        for (const std::size_t number : asset.nodes[node].meshes) {
            const AssetMesh& mesh = asset.meshes[number];
            Instance& instance =
                instances.emplace_back(Instance{node,
                                                number,
                                                mesh.influences.empty() ? to_world[node] : glm::mat4(1),
                                                {},
                                                mesh.morph_weights});
            for (const Joint& joint : mesh.joints) {
                instance.palette.push_back(to_world[joint.node] * joint.inverse_bind);
            }
            for (std::size_t target = 0; track != nullptr && target < mesh.morph_targets.size(); ++target) {
                if (track->morph_weights.contains(target)) {
                    instance.morph_weights[target] = value_at(track->morph_weights.at(target), *moment.time);
                }
            }
        }
    }
    return instances;
}

Model posed(const Asset& asset, const Instance& instance) {
    const AssetMesh& mesh = asset.meshes[instance.mesh];
    Model model = mesh.model;
    for (std::size_t vertex = 0; vertex < model.positions.size(); ++vertex) {
        glm::vec3& position = model.positions[vertex];
        for (std::size_t target = 0; target < mesh.morph_targets.size(); ++target) {
            position += instance.morph_weights[target] * mesh.morph_targets[target][vertex];
        }
        // The sum of the weights gathers in w.
        glm::vec4 sum(0);
        for (const Influences& set : mesh.influences) {
            for (glm::length_t slot = 0; slot < 4; ++slot) {
                sum += set.weights[vertex][slot] *
                       (instance.palette[set.joints[vertex][slot]] * glm::vec4(position, 1));
            }
        }
        position = sum.w > 0 ? glm::vec3(sum) / sum.w : position;
    }
    return model;
}

raypick::Aabb<float> bounds_of(const Asset& asset, const Instance& instance) {
    Model model = posed(asset, instance);
    for (glm::vec3& position : model.positions) {
        position = instance.transform * glm::vec4(position, 1);
    }
    return model.bounds();
}

raypick::Aabb<float> bounds_of(const Asset& asset, const std::vector<Instance>& instances) {
    raypick::Aabb<float> all;
    for (const Instance& instance : instances) {
        all.grow(bounds_of(asset, instance));
    }
    if (all.empty()) {
        throw std::runtime_error("the model shows no vertex that is finite");
    }
    return all;
}

}  // namespace support
