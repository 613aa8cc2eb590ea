// How one object is drawn, in the terms of its draw call. docs/styles.md shows each member in use.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include <raypick/core/query.hpp>

namespace raypick {

enum class DepthTest {
    nearer,  ///< The usual test: whatever is nearer hides the object.
    always,  ///< The object is an overlay, which is drawn over everything that has the usual test.
};

enum class PointShape { square, round };

enum class SizeUnits {
    pixels,  ///< Framebuffer pixels, so the size on the screen is the same at any distance.
    world,   ///< World units, so the size on the screen shrinks with distance.
};

/// How an object turns with the camera. A billboard keeps the position and the scale of its transform. It
/// shows its local xy plane, with x to the right and y upwards.
enum class Billboard {
    none,
    screen,        ///< It is parallel to the screen.
    eye,           ///< It faces the position of the eye, and is as upright on the screen as that allows.
    axial_screen,  ///< It turns about its own y axis, to be as parallel to the screen as it can.
    axial_eye,     ///< It turns about its own y axis, to face the position of the eye.
};

/// What a transform that mirrors an object does to its faces.
enum class Mirroring {
    keeps_front,  ///< The renderer flips the winding of a mirrored object, so its outside is still its front.
    swaps_front,  ///< The renderer does not, so its front and its back change places.
};

/// The most that a size in pixels may be. No framebuffer is wider.
inline constexpr double max_style_pixels = 1 << 24;

/// A member that has no meaning for an object's shape is ignored, so one style can serve a whole model.
struct DrawStyle {
    /// Which faces are culled. If it is omitted, the query's `SceneFilter::cull` applies.
    std::optional<Cull> cull = {};
    /// Return false to discard a fragment, as an alpha cut-out does. The arguments are those of a `Hit`. On a
    /// point that has a size, `barycentric` is the place in its square: (0, 0) at the top left and (1, 1) at
    /// the bottom right. A query with an executor calls it from several threads at once.
    std::function<bool(std::uint32_t primitive, glm::vec2 barycentric)> mask = {};
    /// The width of the points of a `PointCloud`. At zero, they cover no pixel and hide nothing.
    double point_size = 0;
    /// The width of the segments of a `Polyline`, in framebuffer pixels. Each is a rectangle on the screen,
    /// which stops at its ends. At zero, they cover no pixel and hide nothing.
    double line_width = 0;
    /// The higher order wins where depths tie within rounding. Among overlays it wins at any depth.
    int order = 0;
    DepthTest depth_test = DepthTest::nearer;
    /// Whether a closed mesh or a solid primitive shows a solid face where a section cuts it.
    bool capped = false;
    PointShape point_shape = PointShape::square;
    SizeUnits point_units = SizeUnits::pixels;  ///< The units of `point_size`.
    Billboard billboard = Billboard::none;
    /// If it is positive, the object keeps its size on the screen. It is scaled about its origin so that
    /// there, what would have been one world unit spans this many framebuffer pixels.
    double pixels_per_unit = 0;
    Mirroring mirroring = Mirroring::keeps_front;
};

}  // namespace raypick
