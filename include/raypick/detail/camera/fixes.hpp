// The change to the arguments of `Camera::create` that corrects each `Mistake`.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <raypick/view/camera.hpp>
#include <raypick/view/mistakes.hpp>

namespace raypick::detail {

/// The arguments of `Camera::create`, with the matrices converted for column vectors.
struct CameraSetup {
    glm::dmat4 view;
    glm::dmat4 projection;
    Screen screen;
};

/// The correction of one mistake.
struct Fix {
    Mistake mistake;
    double scale = 1;     ///< The factor on `Screen::window`, for `cursor_scale`.
    glm::dvec2 shift{0};  ///< The offset of the viewport in pixels, if `is_shift()`.

    /// Whether the fix moves the viewport by an amount that has to be fitted to the observations.
    [[nodiscard]] bool is_shift() const {
        return mistake == Mistake::half_pixel || mistake == Mistake::viewport_offset;
    }
};

/// Returns every fix, in the order that they are applied. The caller fits the shifts to the observations.
RAYPICK_LAZY
std::vector<Fix> possible_fixes() {
    std::vector<Fix> fixes;
    for (const Mistake mistake :
         {Mistake::matrices_swapped, Mistake::vector_policy, Mistake::view_transposed,
          Mistake::projection_transposed, Mistake::camera_to_world, Mistake::y_flipped,
          Mistake::image_flipped, Mistake::clip_depth, Mistake::reversed_z, Mistake::depth_range}) {
        fixes.push_back({mistake});
    }
    // These are the display scales that desktops offer, with the commonest first.
    for (const double scale : {2.0, 1.5, 1.25, 1.75, 3.0, 2.5, 2.25, 4.0}) {
        fixes.push_back({Mistake::cursor_scale, 1 / scale});
        fixes.push_back({Mistake::cursor_scale, scale});
    }
    fixes.push_back({Mistake::half_pixel});
    fixes.push_back({Mistake::viewport_offset});
    return fixes;
}

/// Applies `fix` to `setup`. Returns the same change as C++ code, on variables named `view`, `projection` and
/// `screen`.
RAYPICK_LAZY
std::string apply(const Fix& fix, CameraSetup& setup) {
    Screen& screen = setup.screen;
    Convention& convention = screen.convention;
    // Numbers are written to six decimal places by way of integers, since std::to_string(double) follows the
    // locale, and changes its format in C++26.
    const auto text = [](double number) {
        constexpr long long million = 1'000'000;
        constexpr double max_magnitude = 1e12;  // Its millionths still fit in 64 bits.
        const long long millionths = std::llround(lesser(std::abs(number), max_magnitude) * double{million});
        std::string fraction = std::to_string(millionths % million + million).substr(1);
        fraction.erase(greater<std::size_t>(fraction.find_last_not_of('0') + 1, 1));
        return join({number < 0 ? "-" : "", millionths / million, ".", fraction});
    };
    const auto set_viewport = [&](const Viewport& viewport) {
        screen.viewport = viewport;
        return join({"screen.viewport = raypick::Viewport{", text(viewport.x), ", ", text(viewport.y), ", ",
                     text(viewport.width), ", ", text(viewport.height), ", ", text(viewport.min_depth), ", ",
                     text(viewport.max_depth), "};"});
    };
    const Viewport old = viewport_of(screen);
    switch (fix.mistake) {
        case Mistake::matrices_swapped:
            std::swap(setup.view, setup.projection);
            return "std::swap(view, projection);";
        case Mistake::vector_policy:
            setup = {glm::transpose(setup.view), glm::transpose(setup.projection), screen};
            return "view = glm::transpose(view); projection = glm::transpose(projection);  // or the other "
                   "vector policy";
        case Mistake::view_transposed:
            setup.view = glm::transpose(setup.view);
            return "view = glm::transpose(view);";
        case Mistake::projection_transposed:
            setup.projection = glm::transpose(setup.projection);
            return "projection = glm::transpose(projection);";
        case Mistake::camera_to_world:
            setup.view = glm::inverse(setup.view);
            return "view = glm::inverse(view);";
        case Mistake::y_flipped:
            convention.ndc_y =
                convention.ndc_y == NdcY::toward_row_zero ? NdcY::toward_higher_rows : NdcY::toward_row_zero;
            return join(
                {"screen.convention.ndc_y = raypick::NdcY::",
                 convention.ndc_y == NdcY::toward_row_zero ? "toward_row_zero;" : "toward_higher_rows;"});
        case Mistake::image_flipped:
            convention = convention.shown_flipped();
            return "screen.convention = screen.convention.shown_flipped();";
        case Mistake::clip_depth:
            convention = convention.clip_depth == ClipDepth::zero_to_one ? convention.minus_one_to_one()
                                                                         : convention.zero_to_one();
            return join(
                {"screen.convention = screen.convention.",
                 convention.clip_depth == ClipDepth::zero_to_one ? "zero_to_one();" : "minus_one_to_one();"});
        case Mistake::reversed_z:
            convention.depth_order =
                convention.depth_order == DepthOrder::reversed ? DepthOrder::standard : DepthOrder::reversed;
            return join({"screen.convention.depth_order = raypick::DepthOrder::",
                         convention.depth_order == DepthOrder::reversed ? "reversed;" : "standard;"});
        case Mistake::depth_range:
            return set_viewport({old.x, old.y, old.width, old.height, old.max_depth, old.min_depth});
        case Mistake::cursor_scale:
            screen.window = {screen.window.width * fix.scale, screen.window.height * fix.scale};
            return join(
                {"screen.window = {", text(screen.window.width), ", ", text(screen.window.height), "};"});
        case Mistake::half_pixel:
        case Mistake::viewport_offset:
            break;
    }
    return set_viewport(
        {old.x + fix.shift.x, old.y + fix.shift.y, old.width, old.height, old.min_depth, old.max_depth});
}

}  // namespace raypick::detail
