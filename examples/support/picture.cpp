#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>

#include <stb_image_write.h>

#include "support/picture.hpp"

namespace support {

glm::vec3 shaded(const glm::vec3& colour, const glm::vec3& normal, const glm::vec3& direction) {
    const glm::vec3 facing = glm::faceforward(normal, direction, normal);
    const float from_above = std::max(0.0F, glm::dot(facing, glm::normalize(glm::vec3(-0.4F, 0.8F, 0.45F))));
    return colour * (0.2F + 0.45F * -glm::dot(facing, direction) + 0.4F * from_above);
}

void Picture::plot(raypick::WindowPoint point, const glm::vec3& colour) {
    if (point.x >= 0 && point.x < width_ && point.y >= 0 && point.y < height_) {
        const auto first = 3 * static_cast<std::size_t>(std::floor(point.y) * width_ + std::floor(point.x));
        const glm::vec3 levels = glm::round(255.0F * glm::clamp(colour, 0.0F, 1.0F));
        bytes_[first] = static_cast<std::uint8_t>(levels.x);
        bytes_[first + 1] = static_cast<std::uint8_t>(levels.y);
        bytes_[first + 2] = static_cast<std::uint8_t>(levels.z);
    }
}

void Picture::line(raypick::WindowPoint from, raypick::WindowPoint to, const glm::vec3& colour) {
    const int steps = 1 + static_cast<int>(std::min(1e5, 2 * std::hypot(to.x - from.x, to.y - from.y)));
    for (int step = 0; step <= steps; ++step) {
        const double part = static_cast<double>(step) / steps;
        plot({std::lerp(from.x, to.x, part), std::lerp(from.y, to.y, part)}, colour);
    }
}

void Picture::crosshair(raypick::WindowPoint center, const glm::vec3& colour) {
    for (const double side : {-1.0, 1.0}) {
        line({center.x + 7 * side, center.y}, {center.x + 22 * side, center.y}, colour);
        line({center.x, center.y + 7 * side}, {center.x, center.y + 22 * side}, colour);
    }
}

raypick::Result<void> Picture::write_png(const std::string& path) const {
    // Through a stream, because stb's own file writer does not notice a full disk.
    std::ofstream file(path, std::ios::binary);
    const auto write = [](void* stream, void* data, int size) {
        static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(data), size);
    };
    if (!file || stbi_write_png_to_func(write, &file, width_, height_, 3, bytes_.data(), 3 * width_) == 0 ||
        !file.flush()) {
        return raypick::Error{raypick::ErrorCode::invalid_argument,
                              "cannot write " + path + ": " + std::strerror(errno)};
    }
    return {};
}

}  // namespace support
