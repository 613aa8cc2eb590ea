#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>
#include <numbers>
#include <unordered_map>

#include "support/models.hpp"

namespace support {

raypick::Aabb<float> Model::bounds() const {
    raypick::Aabb<float> all;
    for (const glm::vec3& position : positions) {
        if (std::isfinite(position.x) && std::isfinite(position.y) && std::isfinite(position.z)) {
            all.grow(position);
        }
    }
    return all;
}

void Model::append(const Model& other) {
    const auto base = static_cast<std::uint32_t>(positions.size());
    positions.insert(positions.end(), other.positions.begin(), other.positions.end());
    for (const std::uint32_t index : other.indices) {
        indices.push_back(base + index);
    }
}

Model welded(const Model& model) {
    // Positions are compared by their bits, which have an order even for a NaN. Adding zero turns -0 to 0.
    std::map<std::array<std::uint32_t, 3>, std::uint32_t> numbers;
    Model result;
    for (const std::uint32_t index : model.indices) {
        const glm::vec3 position = model.positions[index] + 0.0F;
        std::array<std::uint32_t, 3> bits{};
        std::memcpy(bits.data(), &position, sizeof(bits));
        const auto [entry, is_new] = numbers.try_emplace(bits, static_cast<std::uint32_t>(numbers.size()));
        if (is_new) {
            result.positions.push_back(position);
        }
        result.indices.push_back(entry->second);
    }
    return result;
}

Model subdivided(const Model& model) {
    Model finer{model.positions, {}};
    finer.indices.reserve(4 * model.indices.size());
    std::unordered_map<std::uint64_t, std::uint32_t> midpoints(model.indices.size());
    const auto midpoint = [&](std::uint32_t a, std::uint32_t b) {
        const std::uint64_t edge = std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
        const auto [entry, is_new] =
            midpoints.try_emplace(edge, static_cast<std::uint32_t>(finer.positions.size()));
        if (is_new) {
            finer.positions.push_back((model.positions[a] + model.positions[b]) / 2.0F);
        }
        return entry->second;
    };
    for (std::size_t i = 0; i < model.indices.size(); i += 3) {
        const std::uint32_t a = model.indices[i];
        const std::uint32_t b = model.indices[i + 1];
        const std::uint32_t c = model.indices[i + 2];
        const std::uint32_t ab = midpoint(a, b);
        const std::uint32_t bc = midpoint(b, c);
        const std::uint32_t ca = midpoint(c, a);
        finer.indices.insert(finer.indices.end(), {a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca});
    }
    return finer;
}

Model pebble(int levels) {
    Model model{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
                {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5}};
    for (int level = 0; level < levels; ++level) {
        model = subdivided(model);
        for (glm::vec3& position : model.positions) {
            position = glm::normalize(position);
        }
    }
    for (glm::vec3& p : model.positions) {
        const auto lump = [&p](const glm::vec3& toward, float height, float sharpness) {
            return height * std::exp(sharpness * (glm::dot(p, glm::normalize(toward)) - 1));
        };
        const float radius = 0.8F + lump({1, 0.9F, 0.3F}, 0.7F, 14) + lump({-1, 0.1F, 0.5F}, 0.4F, 6) +
                             lump({0.3F, -0.6F, 1}, 0.25F, 25) +
                             0.04F * std::sin(7 * p.x + 1) * std::sin(5 * p.y + 4 * p.z);
        p *= radius;
    }
    return model;
}

Model box(const glm::vec3& lo, const glm::vec3& hi) {
    Model model{{}, {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                     2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5}};
    for (unsigned corner = 0; corner < 8; ++corner) {
        model.positions.emplace_back((corner & 1U) != 0 ? hi.x : lo.x, (corner & 2U) != 0 ? hi.y : lo.y,
                                     (corner & 4U) != 0 ? hi.z : lo.z);
    }
    return model;
}

Model tube(const glm::vec3& from, const glm::vec3& to, float radius, std::uint32_t sides) {
    const glm::vec3 axis = glm::normalize(to - from);
    const glm::vec3 u =
        glm::normalize(glm::cross(axis, std::abs(axis.z) < 0.9F ? glm::vec3(0, 0, 1) : glm::vec3(1, 0, 0)));
    const glm::vec3 v = glm::cross(axis, u);
    Model model;
    for (std::uint32_t side = 0; side < sides; ++side) {
        const double angle = 2 * std::numbers::pi * side / sides;
        const glm::vec3 out =
            radius * (static_cast<float>(std::cos(angle)) * u + static_cast<float>(std::sin(angle)) * v);
        model.positions.insert(model.positions.end(), {from + out, to + out});
        const std::uint32_t next = 2 * ((side + 1) % sides);
        model.indices.insert(model.indices.end(),
                             {2 * side, next, 2 * side + 1, next, next + 1, 2 * side + 1});
    }
    return model;
}

Model quad(const glm::vec3& corner, const glm::vec3& across, const glm::vec3& up) {
    return {{corner, corner + across, corner + across + up, corner + up}, {0, 1, 2, 0, 2, 3}};
}

}  // namespace support
