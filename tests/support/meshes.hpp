// Random meshes, and the comparison of two searches.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/core/hit.hpp>

#include "support/common.hpp"
#include "support/models.hpp"

namespace test {

/// Large and small triangles that cross, share vertices, repeat one another, and sometimes have no area.
inline support::Model tangle(Random& random, std::size_t triangles) {
    support::Model model;
    const auto add = [&model](const glm::vec3& position) {
        model.indices.push_back(static_cast<std::uint32_t>(model.positions.size()));
        model.positions.push_back(position);
    };
    while (model.triangle_count() < triangles) {
        const double kind = model.indices.empty() ? 1 : random.between(0, 1);
        const std::size_t other =
            model.indices.empty() ? 0 : 3 * std::size_t{random.below(model.triangle_count())};
        const double size = random.chance(0.05) ? 2 : 0.3;
        if (kind < 0.05) {
            model.indices.insert(model.indices.end(), {model.indices[other], model.indices[other + 1],
                                                       model.indices[other + (kind < 0.02 ? 1 : 2)]});
        } else if (kind < 0.6) {
            model.indices.insert(model.indices.end(), {model.indices[other + 1], model.indices[other]});
            add(model.positions[model.indices[other]] + random.point<float>(size));
        } else {
            const glm::vec3 center = random.point<float>(1);
            for (int corner = 0; corner < 3; ++corner) {
                add(center + random.point<float>(size));
            }
        }
    }
    return model;
}

using Edges = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// Each edge once, or nothing if some edge does not have a triangle on both sides.
inline Edges edges_if_closed(const support::Model& model) {
    Edges forward;
    Edges backward;
    for (std::size_t i = 0; i < model.indices.size(); ++i) {
        const std::uint32_t a = model.indices[i];
        const std::uint32_t b = model.indices[i - i % 3 + (i + 1) % 3];
        (a < b ? forward : backward).push_back(std::minmax(a, b));
    }
    std::sort(forward.begin(), forward.end());
    std::sort(backward.begin(), backward.end());
    return forward == backward ? forward : Edges{};
}

/// The same triangle at the very same `t`. The rest may differ in the last digit, as the compiler fuses it.
template <class HitType>
bool same_hit(const HitType& a, const HitType& b) {
    return a.t == b.t && a.primitive == b.primitive && a.front_facing == b.front_facing &&
           gap(a.normal, b.normal) < 1e-6 &&
           gap(a.position, b.position) <= 1e-6 * gap(a.position, {0, 0, 0}) + 1e-12 &&
           gap(a.barycentric - b.barycentric, 0, 0) < 1e-6;
}

template <class HitType>
bool same_hit(const std::optional<HitType>& a, const std::optional<HitType>& b) {
    return a && b ? same_hit(*a, *b) : a.has_value() == b.has_value();
}

template <class HitType>
bool same_hits(const std::vector<HitType>& a, const std::vector<HitType>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const HitType& x, const HitType& y) { return same_hit(x, y); });
}

}  // namespace test
