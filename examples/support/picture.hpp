// An RGB picture with a top-left origin, for the examples to draw in.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <raypick/core/math.hpp>
#include <raypick/core/result.hpp>
#include <raypick/view/spaces.hpp>

namespace support {

// Colours are red, green and blue from 0 to 1.
inline const glm::vec3 backdrop{0.11F, 0.12F, 0.15F};
inline const glm::vec3 clay{0.72F, 0.76F, 0.82F};
inline const glm::vec3 orange{1.0F, 0.5F, 0.1F};
inline const glm::vec3 cyan{0.1F, 0.85F, 1.0F};

/// `colour` on a surface that is seen along `direction`, lit from the viewer and from above.
glm::vec3 shaded(const glm::vec3& colour, const glm::vec3& normal, const glm::vec3& direction);

class Picture {
public:
    /// Asks `colour_at(WindowPoint)` about the centre of each pixel.
    template <class ColourAt>
    Picture(int width, int height, ColourAt colour_at)
        : width_(width),
          height_(height),
          bytes_(3 * static_cast<std::size_t>(width) * static_cast<std::size_t>(height)) {
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                const raypick::WindowPoint center{x + 0.5, y + 0.5};
                plot(center, colour_at(center));
            }
        }
    }

    /// Whatever falls outside the picture is left out.
    void plot(raypick::WindowPoint point, const glm::vec3& colour);
    void line(raypick::WindowPoint from, raypick::WindowPoint to, const glm::vec3& colour);
    /// Four ticks that leave `center` itself in view.
    void crosshair(raypick::WindowPoint center, const glm::vec3& colour);

    [[nodiscard]] raypick::Result<void> write_png(const std::string& path) const;

private:
    int width_;
    int height_;
    std::vector<std::uint8_t> bytes_;
};

}  // namespace support
