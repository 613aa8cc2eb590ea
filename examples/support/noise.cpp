#include <cstdint>

#include "support/noise.hpp"

namespace support {

double noise(const glm::dvec3& point) {
    const glm::dvec3 floor = glm::floor(point);
    const glm::dvec3 blend = glm::smoothstep(0.0, 1.0, point - floor);
    const glm::uvec3 cell{glm::ivec3(floor)};
    const auto corner = [&cell](unsigned x, unsigned y, unsigned z) {
        std::uint32_t hash =
            (cell.x + x) * 0x8DA6B343U ^ (cell.y + y) * 0xD8163841U ^ (cell.z + z) * 0xCB1AB31FU;
        hash = (hash ^ hash >> 15U) * 0x2C1B3C6DU;
        return static_cast<double>((hash ^ hash >> 13U) * 0x297A2D39U) / 0x1p31 - 1;
    };
    const auto edge = [&](unsigned y, unsigned z) {
        return glm::mix(corner(0, y, z), corner(1, y, z), blend.x);
    };
    return glm::mix(glm::mix(edge(0, 0), edge(1, 0), blend.y), glm::mix(edge(0, 1), edge(1, 1), blend.y),
                    blend.z);
}

double hills(const glm::dvec3& point, int octaves) {
    return octaves == 0 ? 0 : noise(point) + hills(2.0 * point + 17.3, octaves - 1) / 2;
}

}  // namespace support
