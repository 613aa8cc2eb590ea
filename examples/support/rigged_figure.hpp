// A skinned figure that needs no file: a trunk, two arms and two legs, each a closed tube along a chain of
// joints.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <glm/ext/matrix_transform.hpp>

#include <raypick/scene/skinned_mesh.hpp>

#include "support/models.hpp"

namespace support {

/// It stands about 1.8 high on the origin, and has `10 * sides * rings` triangles. Four joints move each
/// vertex.
struct RiggedFigure {
    static constexpr std::uint32_t joints_per_limb = 12;

    Model model;
    std::vector<glm::uvec4> joints;
    std::vector<glm::vec4> weights;
    std::vector<glm::vec3> pivots;       ///< Where each joint is, at rest. It is inside its limb.
    std::vector<std::uint32_t> parents;  ///< Each comes before its children. The first joint is its own.

    RiggedFigure(std::uint32_t sides, std::uint32_t rings) {
        add_limb({0, 0.85F, 0}, {0.02F, 1.8F, 0.03F}, 0.16F, 0, sides, rings);
        add_limb({0.1F, 1.45F, 0}, {0.85F, 1.3F, 0.05F}, 0.055F, 7, sides, rings);
        add_limb({-0.1F, 1.45F, 0}, {-0.8F, 1.2F, 0.1F}, 0.05F, 7, sides, rings);
        add_limb({0.08F, 0.98F, 0}, {0.2F, 0, 0.05F}, 0.085F, 0, sides, rings);
        add_limb({-0.08F, 0.98F, 0}, {-0.25F, 0, -0.03F}, 0.08F, 0, sides, rings);
    }

    [[nodiscard]] raypick::SkinOptions<float> skin() const { return {.influences = {{joints, weights}}}; }

    /// Returns the joints' matrices at a moment of an endless dance, in which each turns by up to `bend`
    /// radians.
    [[nodiscard]] std::vector<glm::mat4> pose(float time, float bend) const {
        std::vector<glm::mat4> matrices;
        for (std::size_t joint = 0; joint < pivots.size(); ++joint) {
            const auto phase = static_cast<float>(joint);
            const glm::vec3 axis(std::sin(0.2F * phase + time), 0.4F, std::cos(0.3F * phase));
            const glm::mat4 at_pivot =
                glm::translate(joint == 0 ? glm::mat4(1) : matrices[parents[joint]], pivots[joint]);
            matrices.push_back(glm::translate(
                glm::rotate(at_pivot, bend * std::sin(2 * time + 0.4F * phase), axis), -pivots[joint]));
        }
        return matrices;
    }

private:
    void add_limb(const glm::vec3& from, const glm::vec3& to, float radius, std::uint32_t parent,
                  std::uint32_t sides, std::uint32_t rings) {
        const auto first_joint = static_cast<std::uint32_t>(pivots.size());
        for (std::uint32_t joint = 0; joint < joints_per_limb; ++joint) {
            pivots.push_back(glm::mix(from, to, (static_cast<float>(joint) + 0.5F) / joints_per_limb));
            parents.push_back(joint == 0 ? parent : first_joint + joint - 1);
        }
        const glm::vec3 across = glm::normalize(glm::cross(to - from, glm::vec3(0, 0, 1)));
        const glm::vec3 up = glm::normalize(glm::cross(to - from, across));
        const auto pole = static_cast<std::uint32_t>(model.positions.size());
        add_vertex(from, 0, first_joint);
        add_vertex(to, 1, first_joint);
        const auto at = [&](std::uint32_t ring, std::uint32_t side) {
            return pole + 2 + ring * sides + side % sides;
        };
        for (std::uint32_t ring = 0; ring < rings; ++ring) {
            const float along = (static_cast<float>(ring) + 0.5F) / static_cast<float>(rings);
            const float width = radius * std::pow(4 * along * (1 - along), 0.25F);
            for (std::uint32_t side = 0; side < sides; ++side) {
                const float angle =
                    2 * std::numbers::pi_v<float> * static_cast<float>(side) / static_cast<float>(sides);
                add_vertex(
                    glm::mix(from, to, along) + width * (std::cos(angle) * across + std::sin(angle) * up),
                    along, first_joint);
                if (ring == 0) {
                    model.indices.insert(model.indices.end(), {pole, at(0, side + 1), at(0, side), pole + 1,
                                                               at(rings - 1, side), at(rings - 1, side + 1)});
                } else {
                    model.indices.insert(model.indices.end(),
                                         {at(ring - 1, side), at(ring - 1, side + 1), at(ring, side),
                                          at(ring, side), at(ring - 1, side + 1), at(ring, side + 1)});
                }
            }
        }
    }

    /// The weights are those of a cubic B-spline along the limb.
    void add_vertex(const glm::vec3& position, float along, std::uint32_t first_joint) {
        const float place = along * joints_per_limb - 1;
        const float t = place - std::floor(place);
        const glm::ivec4 nearest = static_cast<int>(std::floor(place)) + glm::ivec4(-1, 0, 1, 2);
        model.positions.push_back(position);
        joints.push_back(first_joint + glm::uvec4(glm::clamp(nearest, 0, int{joints_per_limb} - 1)));
        weights.push_back(glm::vec4((1 - t) * (1 - t) * (1 - t), 4 - t * t * (6 - 3 * t),
                                    1 + 3 * t * (1 + t - t * t), t * t * t) /
                          6.0F);
    }
};

}  // namespace support
