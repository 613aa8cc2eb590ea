// A point that is to be tested for occlusion, and the rules that every kind of occluder shares.
#pragma once

#include <raypick/detail/screen/render_context.hpp>

namespace raypick::detail {

/// A point to test for occlusion, and what it lies on.
struct TestPoint {
    glm::dvec3 screen;
    const ObjectView* object = nullptr;  ///< This is null for a point that is on no object.
    float local_rounding = 0;            ///< The `Rounding::local` of the point's element.
    /// A lower bound on the point's tolerance against its own object, in world units. Zero is always correct,
    /// and a larger value is quicker.
    float min_tolerance = 0;
    Side side = Side::none;  ///< For a point inside a face, the side that the face shows.
    bool is_hidden = false;  ///< The result of the test.

    /// Returns its place in screen space, with the z that a depth buffer would hold.
    [[nodiscard]] RAYPICK_INLINE glm::dvec3 drawn() const {
        return {screen.x, screen.y, object != nullptr ? object->drawn_z(screen.z) : screen.z};
    }
    [[nodiscard]] DrawRank rank() const { return object != nullptr ? object->rank() : DrawRank{no_index}; }
    [[nodiscard]] double world_rounding() const {
        return local_rounding + (object != nullptr ? object->translation_step : 0);
    }
};

/// Returns a `TestPoint` with the members that all points of one leaf share.
template <Scalar T>
TestPoint test_point_on(const RenderContext<T>& context, const ViewLeaf& leaf) {
    return {glm::dvec3(0), leaf.object, saturated<float>(leaf.rounding.local),
            saturated<float>(lesser<double>(unbounded<float>,
                                            context.depth_tolerance + on_surface_steps * leaf.min_step))};
}

/// Returns how far outside its edges a surface hides a point, in pixels. `rounding` is that of the two
/// together, in world units. The further apart they are in z, the more parallax the rounding of the
/// view's direction can cause.
inline double margin_for(const Projection& projection, double rounding, double surface_z, double point_z) {
    const double parallax = view_angle_rounding * greater(0.0, point_z - surface_z) /
                            (projection.is_perspective ? greater(tiny<double>, -surface_z) : 1);
    return lesser(
        max_point_margin,
        projection.pixels_per_unit * (edge_steps * rounding * projection.inverse_w_at(surface_z) + parallax));
}

/// Returns whether an occluder that covers a point hides it, when the point is `depth` behind it in world
/// units. Within `tolerance` the point lies on the occluder, and is hidden only by a higher order.
inline bool is_hidden_at_depth(const TestPoint& point, const ObjectView& occluder, double depth,
                               double tolerance) {
    const DrawRank rank = point.rank();
    const int stacking = occluder.rank().stacking_on(rank);
    return stacking != 0
               ? stacking > 0
               : depth > (occluder.order > rank.order && point.object != nullptr ? -tolerance : tolerance);
}

}  // namespace raypick::detail
