// Skins with every awkward feature, and what a pose makes of them.
#pragma once

#include <vector>

#include "support/reference.hpp"
#include "support/rigged_figure.hpp"
#include "support/scenes.hpp"

namespace test {

template <class T>
struct Pose {
    std::vector<rp::Mat4<T>> joints;
    std::vector<T> morph_weights;

    [[nodiscard]] rp::PoseView<T> view() const { return {joints, morph_weights}; }
};

/// The figure with a second set of influences on joints far away, weights that do not sum to one, vertices
/// that have none, and a local and a global morph target.
template <class T>
struct AwkwardSkin {
    support::RiggedFigure figure;
    std::vector<rp::Vec3<T>> positions{figure.model.positions.begin(), figure.model.positions.end()};
    std::array<std::vector<glm::uvec4>, 2> joints{figure.joints, {}};
    std::array<std::vector<glm::vec<4, T>>, 2> weights;
    std::array<std::vector<rp::Vec3<T>>, 2> morphs;

    AwkwardSkin(Random& random, std::uint32_t sides, std::uint32_t rings) : figure(sides, rings) {
        for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
            const auto scale = static_cast<T>(random.chance(0.01) ? 0 : random.between(0.5, 2));
            weights[0].push_back(scale * glm::vec<4, T>(figure.weights[vertex]));
            weights[1].emplace_back(0, random.chance(0.05) ? scale / 10 : 0, 0, 0);
            joints[1].emplace_back(UINT32_MAX, random.below(figure.pivots.size()), 0, 0);
            morphs[0].push_back(positions[vertex].y > 1.5 ? random.point<T>(0.03) : rp::Vec3<T>(0));
            morphs[1].emplace_back(positions[vertex].y / 8, 0.1, 0);
        }
    }

    [[nodiscard]] rp::MeshView<T> view() const { return {positions, figure.model.indices}; }
    [[nodiscard]] rp::SkinOptions<T> options() const {
        return {{{joints[0], weights[0]}, {joints[1], weights[1]}}, {morphs[0], morphs[1]}};
    }

    /// Some joints are also sheared, mirrored, thrown aside, or scaled to nothing.
    [[nodiscard]] Pose<T> any_pose(Random& random) const {
        Pose<T> pose;
        const auto time = static_cast<float>(random.between(0, 100));
        for (const glm::mat4& joint : figure.pose(time, static_cast<float>(random.between(0, 0.6)))) {
            const glm::dmat4 odd =
                random.chance(0.2) ? glm::dmat4(scaled(0, 0, 0)) : any_transform(random, 1);
            pose.joints.emplace_back(random.chance(0.02) ? odd : glm::dmat4(joint));
        }
        pose.morph_weights.push_back(static_cast<T>(random.between(-1, 2)));
        pose.morph_weights.push_back(static_cast<T>(random.chance(0.5) ? 0 : random.between(-1, 1)));
        return pose;
    }

    /// What glTF says of a vertex, in long double.
    [[nodiscard]] glm::dvec3 skinned(std::size_t vertex, const Pose<T>& pose) const {
        const Exact3 morphed = Exact3(positions[vertex]) +
                               Exact{pose.morph_weights[0]} * Exact3(morphs[0][vertex]) +
                               Exact{pose.morph_weights[1]} * Exact3(morphs[1][vertex]);
        Exact3 sum(0);
        Exact total = 0;
        for (std::size_t i = 0; i < 8; ++i) {
            if (const Exact weight = weights[i / 4][vertex][static_cast<int>(i % 4)]; weight > 0) {
                const rp::Mat4<T>& m = pose.joints[joints[i / 4][vertex][static_cast<int>(i % 4)]];
                sum += weight * (Exact3(m[0]) * morphed.x + Exact3(m[1]) * morphed.y +
                                 Exact3(m[2]) * morphed.z + Exact3(m[3]));
                total += weight;
            }
        }
        return glm::dvec3(total > 0 ? sum / total : morphed);
    }
};

/// Has the library skin every leaf of an object, and returns the vertices. It fails the test if two leaves
/// put one vertex in different places.
template <class T>
std::vector<rp::Vec3<T>> baked(const rp::Scene<T>& scene, rp::ObjectId object, const rp::MeshView<T>& mesh) {
    std::vector<rp::Vec3<T>> positions(mesh.positions().size());
    std::vector<bool> is_set(positions.size());
    detail_store(scene)
        .shape_of(object.index)
        .template with_tree<T>([&]<class Real>(const rp::detail::TreeView<Real>& tree) {
            for (std::uint32_t leaf = 0; leaf < tree.leaf_count(); ++leaf) {
                rp::detail::LeafVertices<Real> scratch{};
                const auto& vertices = tree.vertices(leaf, scratch);
                const rp::detail::LeafElements elements = tree.elements(leaf);
                for (unsigned i = 0; i < 3 * elements.count(); ++i) {
                    const std::size_t vertex = (*mesh.vertices(elements.primitives[i / 3]))[i % 3];
                    const rp::Vec3<T> position(vertices.vertex(elements.corners->vertex(i % 3, i / 3)));
                    if (is_set[vertex] && positions[vertex] != position) {
                        FAIL("vertex " << vertex << " is in two places");
                    }
                    positions[vertex] = position;
                    is_set[vertex] = true;
                }
            }
        });
    return positions;
}

}  // namespace test
