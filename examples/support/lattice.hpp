// Plain trilinear interpolation and a plain march, as a peer and a check for the exact search.
#pragma once

#include <optional>
#include <vector>

#include <raypick/shapes/aabb.hpp>

namespace support {

/// A cube of samples one unit apart, with x changing fastest.
struct Lattice {
    int side;
    std::vector<float> samples;

    template <class ValueAt>
    Lattice(int samples_on_side, ValueAt value_at) : side(samples_on_side) {
        for (int i = 0; i < side * side * side; ++i) {
            samples.push_back(
                static_cast<float>(value_at(glm::ivec3(i % side, i / side % side, i / side / side))));
        }
    }

    template <class T>
    [[nodiscard]] T at(const raypick::Vec3<T>& point) const {
        const glm::ivec3 cell = glm::clamp(glm::ivec3(point), 0, side - 2);
        const raypick::Vec3<T> part = point - raypick::Vec3<T>(cell);
        const float* first = &samples[static_cast<std::size_t>((cell.z * side + cell.y) * side + cell.x)];
        const auto edge = [&](int offset) { return glm::mix<T>(first[offset], first[offset + 1], part.x); };
        return glm::mix(glm::mix(edge(0), edge(side), part.y),
                        glm::mix(edge(side * side), edge(side * side + side), part.y), part.z);
    }

    /// The first change of sign that steps of `step` in `t` find, after `halvings` of bisection.
    template <class T>
    [[nodiscard]] std::optional<T> step_along(const raypick::Ray<T>& ray, T step, int halvings) const {
        const auto inside = raypick::intersect(
            ray, raypick::Aabb<T>{raypick::Vec3<T>(0), raypick::Vec3<T>(static_cast<T>(side - 1))});
        if (!inside) {
            return std::nullopt;
        }
        const bool starts_solid = at(ray.at(inside->enter)) < 0;
        const auto has_crossed = [&](T t) { return (at(ray.at(t)) < 0) != starts_solid; };
        for (T before = inside->enter; before < inside->exit; before += step) {
            if (T after = glm::min(before + step, inside->exit); has_crossed(after)) {
                for (int round = 0; round < halvings; ++round) {
                    const T middle = (before + after) / 2;
                    (has_crossed(middle) ? after : before) = middle;
                }
                return after;
            }
        }
        return std::nullopt;
    }
};

}  // namespace support
