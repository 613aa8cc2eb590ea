// What a draw shows, worked out slowly and in double precision: every face is tried at every point.
#pragma once

#include <array>
#include <functional>

#include "support/oracle/figures.hpp"

namespace oracle {

/// A point, a segment or a triangle, in world space.
using Corners = std::vector<glm::dvec3>;

struct Face {
    std::uint32_t object;
    std::uint32_t primitive;
    Corners corners;  ///< Counter-clockwise from the front.
};

struct Draw {
    glm::dmat4 world_to_clip{1};  ///< As OpenGL takes it by default.
    glm::ivec2 size{0};
    std::vector<Face> faces = {};
    std::vector<glm::dvec4> sections = {};  ///< What is drawn is where each is not negative.
    bool culls_back = false;
    /// A fragment is discarded where this is negative. It changes by about one for each world unit.
    std::function<double(std::uint32_t object, const glm::dvec3& world)> opacity = {};
};

class Picture {
public:
    /// A face, and whether it wins a sample.
    struct Claim {
        std::size_t face;
        Answer wins;
    };

    explicit Picture(Draw draw)
        : draw_(std::move(draw)),
          clip_to_world_(glm::inverse(draw_.world_to_clip)),
          cells_(cell_of(draw_.size) + 1) {
        for (std::size_t face = 0; face < draw_.faces.size(); ++face) {
            add(face);
        }
        for (int y = 0; y < draw_.size.y; ++y) {
            for (int x = 0; x < draw_.size.x; ++x) {
                samples_.push_back(sample_at({x + 0.5, y + 0.5}));
            }
        }
    }

    [[nodiscard]] const Draw& draw() const { return draw_; }
    [[nodiscard]] bool is_culled(std::size_t face) const { return views_[face].is_culled; }

    /// The faces that win a pixel's sample, or may. Rows count from the top.
    [[nodiscard]] const std::vector<Claim>& claims(const glm::ivec2& pixel) const { return at(pixel).claims; }

    /// Whether anything is drawn at a pixel's sample.
    [[nodiscard]] Answer is_covered(const glm::ivec2& pixel) const { return at(pixel).is_covered; }

    [[nodiscard]] glm::dvec2 on_screen(const glm::dvec3& world) const {
        const glm::dvec4 clip = draw_.world_to_clip * glm::dvec4(world, 1);
        return glm::dvec2(1 + clip.x / clip.w, 1 - clip.y / clip.w) * glm::dvec2(draw_.size) / 2.0;
    }

    /// What the near plane, the far plane and the sections leave.
    [[nodiscard]] Corners clipped(Corners corners) const {
        const glm::dmat4 rows = glm::transpose(draw_.world_to_clip);
        std::vector<glm::dvec4> planes = draw_.sections;
        planes.insert(planes.end(), {rows[3] + rows[2], rows[3] - rows[2]});
        for (const glm::dvec4& plane : planes) {
            corners = cut(corners, [&](const glm::dvec3& p) { return glm::dot(plane, glm::dvec4(p, 1)); });
        }
        return corners;
    }

    /// That, on the screen. It may reach out of the window.
    [[nodiscard]] Polygon outline(const Corners& corners) const {
        Polygon polygon;
        for (const glm::dvec3& corner : clipped(corners)) {
            polygon.push_back(on_screen(corner));
        }
        return polygon;
    }

    /// The world point of a triangle's plane, or of a segment's line, that is under a point of the screen.
    [[nodiscard]] glm::dvec3 under(const glm::dvec2& point, const Corners& corners) const {
        const auto [origin, direction] = ray(point);
        const glm::dvec3 edge = corners.back() - corners[0];
        const glm::dvec3 normal =
            glm::cross(corners.size() == 3 ? corners[1] - corners[0] : glm::cross(edge, direction), edge);
        return corners.size() == 1 ? corners[0]
                                   : origin + direction * (glm::dot(normal, corners[0] - origin) /
                                                           glm::dot(normal, direction));
    }

    [[nodiscard]] Answer is_opaque(std::uint32_t object, const glm::dvec3& world) const {
        return draw_.opacity ? exceeds(draw_.opacity(object, world), -world_doubt, world_doubt) : Answer::yes;
    }

    /// For a world point that is in the window.
    [[nodiscard]] Answer is_hidden(const glm::dvec3& world) const {
        const glm::dvec2 point = on_screen(world);
        Answer answer = is_behind_samples(world) ? Answer::either : Answer::no;
        for (const std::size_t face : cells_[cell_of(point)]) {
            const Answer is_behind = exceeds(
                glm::dot(views_[face].away, world - draw_.faces[face].corners[0]), double_doubt, world_doubt);
            if (is_behind > answer) {
                answer = std::max(answer, std::min(is_behind, has_fragment(face, point, double_doubt)));
            }
        }
        return answer;
    }

private:
    /// Distances in the world that are smaller than this are too close to call. Scenes are some tens of units
    /// across, and the library is given them in `float`.
    static constexpr double world_doubt = 2e-4;
    /// More than the rounding of a `double`, in world units or in pixels.
    static constexpr double double_doubt = 1e-9;
    /// Each square of this many pixels lists the faces whose rectangles meet it.
    static constexpr int cell_side = 4;

    struct FaceView {
        Polygon outline;
        glm::dvec3 away{0};  ///< The unit normal that points away from the eye.
        bool is_culled = false;
    };

    struct Sample {
        std::vector<Claim> claims;
        Answer is_covered = Answer::no;
        double nearest = 1e300;  ///< The `depth` of the nearest fragment that may be there.
    };

    [[nodiscard]] const Sample& at(const glm::ivec2& pixel) const {
        return samples_[static_cast<std::size_t>(pixel.y) * static_cast<std::size_t>(draw_.size.x) +
                        static_cast<std::size_t>(pixel.x)];
    }

    [[nodiscard]] std::size_t cell_of(const glm::dvec2& point) const {
        const glm::ivec2 cell =
            glm::ivec2(glm::clamp(point, glm::dvec2(0), glm::dvec2(draw_.size))) / cell_side;
        const int number = cell.y * (draw_.size.x / cell_side + 1) + cell.x;
        return static_cast<std::size_t>(number);
    }

    [[nodiscard]] glm::dvec3 unproject(const glm::dvec2& point, double ndc_z) const {
        const glm::dvec2 ndc = 2.0 * point / glm::dvec2(draw_.size) - 1.0;
        const glm::dvec4 world = clip_to_world_ * glm::dvec4(ndc.x, -ndc.y, ndc_z, 1);
        return glm::dvec3(world) / world.w;
    }

    /// A point on the near plane, and a unit direction.
    [[nodiscard]] std::array<glm::dvec3, 2> ray(const glm::dvec2& point) const {
        const glm::dvec3 origin = unproject(point, -1);
        return {origin, glm::normalize(unproject(point, 0) - origin)};
    }

    /// In world units along the middle of the view.
    [[nodiscard]] double depth(const glm::dvec3& world) const { return glm::dot(world, forward_); }

    void add(std::size_t face) {
        const Corners& corners = draw_.faces[face].corners;
        FaceView& view = views_.emplace_back(FaceView{outline(corners)});
        if (view.outline.empty()) {
            return;
        }
        const glm::dvec3 normal =
            glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
        const bool shows_back = glm::dot(normal, ray(view.outline[0])[1]) > 0;
        view.away = shows_back ? normal : -normal;
        view.is_culled = shows_back && draw_.culls_back;
        glm::dvec2 lo(draw_.size);
        glm::dvec2 hi(0);
        for (const glm::dvec2& corner : cut_to_box(view.outline, glm::dvec2(0), draw_.size)) {
            lo = glm::min(lo, corner - outline_doubt);
            hi = glm::max(hi, corner + outline_doubt);
        }
        for (int y = static_cast<int>(lo.y) / cell_side * cell_side; y <= hi.y && !view.is_culled;
             y += cell_side) {
            for (int x = static_cast<int>(lo.x) / cell_side * cell_side; x <= hi.x; x += cell_side) {
                if (inset(view.outline, glm::dvec2(x, y) + cell_side / 2.0) > -cell_side) {
                    cells_[cell_of({x, y})].push_back(face);
                }
            }
        }
    }

    /// A face surely covers what is `margin` pixels inside its outline.
    [[nodiscard]] Answer has_fragment(std::size_t face, const glm::dvec2& point, double margin) const {
        const Answer covers = exceeds(inset(views_[face].outline, point), -outline_doubt, margin);
        return covers == Answer::no || !draw_.opacity
                   ? covers
                   : std::min(covers,
                              is_opaque(draw_.faces[face].object, under(point, draw_.faces[face].corners)));
    }

    [[nodiscard]] Sample sample_at(const glm::dvec2& point) const {
        struct Fragment {
            std::size_t face;
            Answer is_there;
            double least_depth;
            double most_depth;
        };
        std::vector<Fragment> fragments;
        Sample sample;
        for (const std::size_t face : cells_[cell_of(point)]) {
            if (const Answer is_there = has_fragment(face, point, outline_doubt); is_there != Answer::no) {
                const double middle = depth(under(point, draw_.faces[face].corners));
                const double doubt = world_doubt / glm::dot(views_[face].away, ray(point)[1]);
                fragments.push_back({face, is_there, middle - doubt, middle + doubt});
                sample.is_covered = std::max(sample.is_covered, is_there);
                sample.nearest = std::min(sample.nearest, middle);
            }
        }
        for (const Fragment& own : fragments) {
            Answer wins = own.is_there;
            for (const Fragment& other : fragments) {
                const Answer is_in_front =
                    exceeds(own.least_depth, other.least_depth - (own.most_depth - own.least_depth),
                            other.most_depth);
                wins = &other == &own ? wins : std::min(wins, negated(std::min(other.is_there, is_in_front)));
            }
            if (wins != Answer::no) {
                sample.claims.push_back({own.face, wins});
            }
        }
        return sample;
    }

    /// A gap that shows at no sample may count as closed to what is some pixels' widths behind it.
    [[nodiscard]] bool is_behind_samples(const glm::dvec3& world) const {
        const glm::dvec2 point = on_screen(world);
        const glm::dvec4 clip = draw_.world_to_clip * glm::dvec4(world, 1);
        const double pixel_width =
            std::min(glm::distance(unproject(point + glm::dvec2(1, 0), clip.z / clip.w), world),
                     glm::distance(unproject(point + glm::dvec2(0, 1), clip.z / clip.w), world));
        for (const glm::dvec2 step : {glm::dvec2(-0.5, -0.5), {0.5, -0.5}, {-0.5, 0.5}, {0.5, 0.5}}) {
            const glm::ivec2 pixel = glm::clamp(glm::ivec2(point + step), glm::ivec2(0), draw_.size - 1);
            if (at(pixel).nearest > depth(world) - 3 * pixel_width) {
                return false;
            }
        }
        return true;
    }

    Draw draw_;
    glm::dmat4 clip_to_world_;
    glm::dvec3 forward_ = ray(glm::dvec2(draw_.size) / 2.0)[1];
    std::vector<FaceView> views_;
    std::vector<std::vector<std::size_t>> cells_;
    std::vector<Sample> samples_;
};

}  // namespace oracle
