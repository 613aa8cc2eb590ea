// The sprites of one leaf of a point cloud or a polyline.
#pragma once

#include <array>
#include <optional>

#include <raypick/detail/screen/element_hits.hpp>
#include <raypick/detail/screen/raster.hpp>
#include <raypick/detail/screen/sprite.hpp>

namespace raypick::detail {

/// The tie band of an object's sprites. It takes the size of their coordinates from where they are in the
/// view, so that it is the same however they are batched, and one stray point of a cloud does not widen it.
struct SpriteBand {
    glm::vec3 terms;  ///< The coefficients of a polynomial in the magnitude of z.

    template <Scalar T>
    SpriteBand(const RenderContext<T>& context, const ObjectView& object) {
        const Projection& projection = context.projection;
        const glm::dvec3 middle = projection.world_to_view.apply_inverse(
            projection.is_perspective ? glm::dvec3(0) : glm::dvec3(context.lens.map().drawn_hi() / 2.0, 0));
        const double half_width =
            projection.is_perspective
                ? 0
                : projection.pixel_size * glm::length(context.lens.map().drawn_hi()) / 2;
        const double local =
            object.shape().precision * (largest_magnitude(middle - object.model().translation) + half_width);
        const double fixed =
            lesser<double>(max_fragment_z, context.max_tolerance({local, local + object.translation_step}));
        const double per_distance =
            (2 * on_surface_steps + corner_steps) * object.shape().precision + float_z_rounding;
        terms =
            projection.is_perspective ? glm::vec3(0, per_distance, fixed) : glm::vec3(fixed, per_distance, 0);
    }

    [[nodiscard]] RAYPICK_INLINE float at(double z) const {
        return static_cast<float>(
            lesser<double>(max_fragment_z, terms.x + std::abs(z) * (terms.y + std::abs(z) * terms.z)));
    }
};

/// A scan has millions of points, and most queries need only where each lands. So a `ViewLeaf`, which takes
/// several times as long to set up, is made only for segments and for hits.
template <Scalar T>
class SpriteLeaf {
public:
    unsigned used = 0;  ///< One bit for each element that the clip planes leave something of.

    /// The leaf borrows all that it is given.
    RAYPICK_INLINE SpriteLeaf(const RenderContext<T>& context, const ObjectView& object,
                              const ScreenBox& screen_box, ScreenClipper& clipper)
        : context_(context),
          object_(object),
          screen_box_(screen_box),
          clipper_(clipper) {  // uninitialised: the kernel fills the rows
        if (object.kind == ShapeKind::lines) {
            used = view_leaf().used;
            primitives_ = view_leaf().primitives;
        } else {
            object.shape().template with_tree<T>([this](const auto& tree) {
                this->project_points(tree.stored_points()[screen_box_.child.index()]);
            });
        }
    }

    [[nodiscard]] const ObjectView& object() const { return object_; }
    [[nodiscard]] RAYPICK_INLINE std::uint32_t primitive(unsigned element) const {
        return primitives_[element];
    }

    /// Returns a point in screen space.
    [[nodiscard]] RAYPICK_INLINE glm::dvec3 point(unsigned element) const {
        return ViewLeaf::at(screen_, element);
    }

    /// Returns nothing for a segment that the clip planes only touch.
    [[nodiscard]] RAYPICK_INLINE std::optional<Sprite> sprite(unsigned element) {
        if (object_.kind == ShapeKind::lines) {
            const ScreenPolygon ends = polygon_of(view_leaf(), element, clipper_);
            return ends.size() == 2 ? std::optional(Sprite(ends[0], ends[1], object_.sprite.half))
                                    : std::nullopt;
        }
        const glm::dvec3 screen = point(element);
        const double half =
            object_.sprite.units == SizeUnits::pixels
                ? object_.sprite.half
                : lesser(max_style_pixels, object_.sprite.half * context_.projection.inverse_w_at(screen.z) /
                                               context_.projection.pixel_size);
        return Sprite(screen, half, object_.sprite.shape);
    }

    [[nodiscard]] RAYPICK_INLINE float band_at(double z) {
        return (band_ ? *band_ : band_.emplace(context_, object_)).at(z);
    }

    /// Returns whether the mask and the filter keep an element's sprite at a point of the screen.
    RAYPICK_INLINE bool is_accepted(unsigned element, const Sprite& sprite, const glm::dvec2& point) {
        if (!object_.has_predicate) {
            return true;
        }
        const glm::dvec2 barycentric = sprite.barycentric_at(point);
        return object_.rules.keeps(primitive(element), barycentric) &&
               (!context_.filter.accept || context_.filter.accept(hit(element, barycentric)));
    }

    [[nodiscard]] SceneHit<T> hit(unsigned element, const glm::dvec2& barycentric) {
        return ElementHits<T>(context_, view_leaf(), element, Side::none).at(barycentric);
    }

    RAYPICK_INLINE const ViewLeaf& view_leaf() { return view_leaf_ ? *view_leaf_ : make_view_leaf(); }

private:
    RAYPICK_NOINLINE const ViewLeaf& make_view_leaf() {
        return view_leaf_.emplace(context_.leaf_of(object_, screen_box_));
    }

    template <Scalar Real>
    RAYPICK_INLINE void project_points(const PointLeaf<Real>& leaf) {
        primitives_ = {leaf.primitives.data()};
        used = screen_box_.is_unclipped ? leaf.elements().used & screen_box_.elements : view_leaf().used;
        dispatch<float>(Kernel<Real>{leaf, object_.to_view, screen_, context_.projection.is_perspective});
    }

    template <Scalar Real>
    struct Kernel {
        const PointLeaf<Real>& leaf;
        const Affine& to_view;
        ViewLeaf::Rows& out;
        bool divides;

        template <class Lanes>
        RAYPICK_INLINE void run() const {
            alignas(64) ViewLeaf::Rows view;  // uninitialised: an output
            transform_rows(to_view, leaf.coordinates, view);
            project_rows(view, divides, out);
        }
    };

    const RenderContext<T>& context_;
    const ObjectView& object_;
    const ScreenBox& screen_box_;
    ScreenClipper& clipper_;
    PackedNumbers primitives_;
    alignas(64) ViewLeaf::Rows screen_;
    std::optional<ViewLeaf> view_leaf_;
    std::optional<SpriteBand> band_;
};

}  // namespace raypick::detail
