// Works out what a correct rasteriser could show at a pixel, from the vertices that OpenGL's shader wrote.
#pragma once

#include "drivers/styled_frame.hpp"

namespace styled {

enum class Verdict {
    same,
    on_an_edge,  ///< The two differ, but snapping the vertices could give either.
    in_a_tie,    ///< The two differ, but both cover the pixel, at depths that cannot be told apart.
    unexplained,
};

/// It computes in `double`, and calls none of the library. It borrows what it is made from.
class Referee {
public:
    Referee(const Stage& stage, const View& view, const Drawing& drawing, int subpixel_bits);

    /// Compares what OpenGL drew at a pixel with another answer, and checks the depths of both.
    [[nodiscard]] Verdict judge(glm::ivec2 pixel, const Label& label, double depth) const;
    /// Whether a correct rasteriser could have shown something else there than OpenGL did.
    [[nodiscard]] bool is_contested(glm::ivec2 pixel) const;
    /// The value that the depth buffer would hold for a point of the world.
    [[nodiscard]] double depth_of(const glm::dvec3& world) const;
    [[nodiscard]] const Texel& drawn_at(glm::ivec2 pixel) const;

private:
    enum class Cover { no, maybe, yes };

    /// A point or a triangle. Each `dvec3` is a function of the pixel, by its dot product with (x, y, 1).
    struct Patch {
        Label label;
        const Call* call = nullptr;
        /// None is negative inside. A triangle has its edges, the near and far planes, and then the sections.
        std::vector<glm::dvec3> limits = {};
        glm::dvec3 ndc_z{};
        glm::dvec3 inverse_w{};
        std::array<glm::dvec3, 2> uv_over_w{};
        rp::Winding winding = rp::Winding::counter_clockwise;
    };

    struct Fragment {
        Label label;
        Cover cover = Cover::no;
        double depth = 0;
        double slack = 0;  ///< How far snapping, rounding and a polygon offset could move the depth.
    };

    void add_point(const Call& call, std::uint32_t index);
    void add_triangle(const Call& call, std::uint32_t index);
    [[nodiscard]] const Object& object_of(const Label& label) const { return stage_.objects[label.id - 1]; }
    [[nodiscard]] double stored_depth(double ndc_z, double w) const;
    [[nodiscard]] bool is_stencilled(const Call& cap, const glm::dvec3& sample) const;
    [[nodiscard]] bool survives(const Patch& patch, const glm::dvec3& sample) const;
    [[nodiscard]] Cover cover_of(const Patch& patch, const glm::dvec3& sample) const;
    [[nodiscard]] Fragment fragment_of(const Patch& patch, const glm::dvec3& sample, Cover cover) const;
    [[nodiscard]] bool surely_hides(const Fragment& front, const Fragment& back) const;
    /// Each fragment that could win a pixel. The background is among them, as an ID of zero, if it could
    /// show.
    [[nodiscard]] std::vector<Fragment> contenders(glm::ivec2 pixel) const;

    const Stage& stage_;
    const View& view_;
    const Drawing& drawing_;
    double step_;              ///< Snapping moves a vertex by up to this many pixels on each axis.
    glm::dmat4 to_pixels_{1};  ///< From clip space. It leaves z and w as they are.
    std::vector<Patch> patches_;
    std::vector<std::size_t> first_patch_;  ///< For each object.
};

}  // namespace styled
