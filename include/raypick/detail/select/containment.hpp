// Tests whether something is wholly in a region, or has its centre there. Neither test depends on occlusion,
// and the first also counts the parts that are off the screen.
#pragma once

#include <raypick/detail/screen/implicit_bound.hpp>
#include <raypick/detail/screen/region_test.hpp>
#include <raypick/detail/select/part.hpp>
#include <raypick/detail/select/sprite_selection.hpp>
#include <raypick/select/select_options.hpp>

namespace raypick::detail {

template <Scalar T>
class ContainmentTest {
public:
    ContainmentTest(const RenderContext<T>& context, const RegionTest& region, Containment containment)
        : context_(context),
          region_(region),
          containment_(containment),
          drawn_(drawn_pixels(context.lens.map())),
          clipper_(context.projection) {}

    /// Returns whether an object that touches the region also meets the `Containment` rule. One that draws
    /// nothing is enclosed.
    bool contains(const ObjectView& object) {
        if (containment_ != Containment::enclosed) {
            return containment_ == Containment::touching ||
                   (!object.is_unbounded &&
                    holds(object.to_view.apply(tight_bounds<T>(object.shape()).center()), object.clip_slack));
        }
        if (object.kind == ShapeKind::implicit) {
            return encloses_implicit(object);
        }
        const auto may_stick_out = [this](const ScreenBox& screen_box) {
            return region_.overlap(screen_box.rect) != Overlap::inside;
        };
        return context_.walk_leaves(
            object, everywhere_, {everywhere_, 0, Child::node(0)}, may_stick_out,
            [&](const ScreenBox& screen_box) { return sticking_out(object, screen_box) == 0; });
    }

    /// Returns one bit for each element of a leaf that draws something outside the region.
    unsigned sticking_out(const ObjectView& object, const ScreenBox& screen_box) {
        if (object.is_sprite()) {
            SpriteLeaf<T> sprites(context_, object, screen_box, clipper_);
            return sprites.used & ~sprites_enclosed(region_, drawn_, sprites);
        }
        // The faces around a cap give its outline, even if they are culled.
        const Cull cull = object.rules.is_capped ? Cull::none : object.rules.cull;
        const ViewLeaf leaf = context_.leaf_of(object, screen_box);
        unsigned elements = 0;
        for (const unsigned element : SetBits{leaf.used}) {
            elements |= unsigned{!encloses(leaf, Part::of(PartKind::elements, leaf, element)) &&
                                 leaf.simplex(leaf.local, element).is_drawn() &&
                                 !is_culled(cull, side_of(context_.projection, leaf, element, clipper_))}
                        << element;
        }
        return elements;
    }

    unsigned sticking_out(const ObjectView& object, Child leaf) {
        return sticking_out(object, {everywhere_, 0, leaf});
    }

    /// Calls `visit(leaf_index)` for each of an object's leaves whose box is wholly in the region.
    template <class Visit>
    void each_enclosed_leaf(const ObjectView& object, Visit visit) const {
        context_.walk_tree(
            object, everywhere_, {everywhere_, 0, Child::node(0)}, [](const ScreenBox&) { return true; },
            [&](const ScreenBox& screen_box) {
                const Overlap overlap = region_.overlap(screen_box.rect);
                if (overlap == Overlap::inside) {
                    object.shape().template with_tree<T>([&](const auto& tree) {
                        each_leaf_below(tree, screen_box.child, [&](std::uint32_t leaf) {
                            visit(leaf);
                            return true;
                        });
                    });
                }
                return overlap == Overlap::inside || overlap == Overlap::outside ? Step::skip : Step::descend;
            });
    }

    /// Returns whether a view-space point is drawn in the region.
    [[nodiscard]] bool holds(const glm::dvec3& view, double slack) const {
        if (!context_.projection.keeps(view, slack)) {
            return false;
        }
        const glm::dvec2 point(context_.projection.project(view));
        return viewport_rect(context_.lens.map()).contains(point) && region_.contains(point);
    }

    /// Returns those of `touching` that meet the `Containment` rule. They are parts of one leaf that touch
    /// the region.
    PartMask contained(const ObjectView& object, const ScreenBox& screen_box, PartKind kind,
                       PartMask touching) {
        if (containment_ == Containment::touching || kind == PartKind::vertices ||
            (screen_box.is_unclipped && region_.overlap(screen_box.rect) == Overlap::inside &&
             viewport_rect(context_.lens.map()).contains(screen_box.rect))) {
            return touching;
        }
        if (object.is_sprite() && containment_ == Containment::enclosed) {
            SpriteLeaf<T> sprites(context_, object, screen_box, clipper_);
            return touching & sprites_enclosed(region_, drawn_, sprites);
        }
        const ViewLeaf leaf = context_.leaf_of(object, screen_box);
        PartMask kept = 0;
        for (const unsigned bit : SetBits{touching & parts_of(kind, leaf.used)}) {
            const Part part = Part::of(kind, leaf, bit);
            const bool is_contained = containment_ == Containment::enclosed
                                          ? encloses(leaf, part)
                                          : holds(part.simplex(leaf, leaf.view).at(part.center()),
                                                  section_rounding_steps * leaf.rounding.world);
            kept |= PartMask{is_contained} << bit;
        }
        return kept;
    }

private:
    /// What extends off the screen has no samples there, so it is tried at this many steps along each side of
    /// its rectangle. More steps find smaller protrusions, at a cost that grows with the square.
    static constexpr int steps_off_screen = 64;
    /// This distance in pixels is beyond any region, with room for the HiDPI scale.
    static constexpr double beyond_any_region = 16 * RegionTest::max_coordinate;

    /// Returns whether all of a part is in the region. With a predicate, only what it accepts has to be.
    bool encloses(const ViewLeaf& leaf, const Part& part) {
        const Side side = leaf.object->has_predicate
                              ? side_of(context_.projection, leaf, part.element, clipper_)
                              : Side::none;
        const ScreenPolygon polygon = part.polygon(leaf, clipper_);
        if (const bool is_enclosed = region_.encloses(polygon); is_enclosed || !leaf.object->has_predicate) {
            return is_enclosed;
        }
        ElementHits<T> hits(context_, leaf, part.element, side);
        const auto is_in = [&](const ScreenVertex& at) {
            return region_.contains(at.point) || !hits.is_accepted(part.in_element(at.barycentric));
        };
        for (std::size_t i = 0; i < (polygon.size() == 2 ? 1 : polygon.size()); ++i) {
            const ScreenVertex& to = polygon[(i + 1) % polygon.size()];
            for (int step = 0; step <= steps_off_screen; ++step) {
                if (!is_in(along(polygon[i], to, step / double{steps_off_screen}))) {
                    return false;
                }
            }
            if (!each_point_along(polygon[i], to, drawn_, 1, is_in)) {
                return false;
            }
        }
        for (std::size_t i = 2; i < polygon.size(); ++i) {
            const std::array piece{polygon[0], polygon[i - 1], polygon[i]};
            const Coverage coverage({piece[0].point, piece[1].point, piece[2].point}, 0);
            if (sticks_out(
                    coverage.rect, [&](const PixelBox& band) { return coverage.narrowed(band); },
                    [&](const glm::dvec2& point) {
                        return coverage.contains(point) && !is_in(point_in(piece, point));
                    })) {
                return false;
            }
        }
        return true;
    }

    /// Looks for the shape outside the region: along its centre line in case it is thin, and then all over
    /// its screen box.
    bool encloses_implicit(const ObjectView& object) {
        const auto screen_box =
            !object.is_unbounded ? context_.screen_box_of(object, everywhere_) : std::nullopt;
        if (!screen_box || region_.overlap(screen_box->rect) == Overlap::inside) {
            return !object.is_unbounded;
        }
        const auto is_at = [&](const glm::dvec2& point) {
            return hit_at(context_, point, object).has_value();
        };
        const ScreenPolygon center_line = context_.center_line_of(object, everywhere_, clipper_);
        for (int step = 0; step <= steps_off_screen && !center_line.empty(); ++step) {
            const glm::dvec2 point = glm::mix(center_line.front().point, center_line.back().point,
                                              step / double{steps_off_screen});
            if (!region_.contains(point) && is_at(point)) {
                return false;
            }
        }
        const ImplicitBound bound(context_.projection, object, *screen_box);
        const auto narrowed = [&](PixelBox band) {
            const auto misses = [&](int x) {
                return !bound.within(rect_of_block(block_of({x, band.first.y})));
            };
            while (!band.empty() && misses(band.first.x)) {
                band.first.x = block_of(band.first).x + block_side;
            }
            while (!band.empty() && misses(band.last.x)) {
                band.last.x = block_of(band.last).x - 1;
            }
            return band;
        };
        return !sticks_out(screen_box->rect.within(everywhere_), narrowed, is_at);
    }

    /// Returns whether `is_at` holds at any point of `rect` outside the region. It tries a coarse grid, and
    /// then each sample of the screen. `narrowed` cuts a row of blocks down to the columns that are worth
    /// trying.
    template <class Narrowed, class IsAt>
    [[nodiscard]] bool sticks_out(const Rect& rect, Narrowed narrowed, IsAt is_at) const {
        // A small rectangle on the screen has all its samples tried, and needs no coarse grid.
        const PixelBox pixels = drawn_.padded(1).sampled_in(rect);
        const bool is_small =
            drawn_.rect().contains(rect) && greater(pixels.size().x, pixels.size().y) < steps_off_screen;
        for (int step = 0; !is_small && step < (steps_off_screen + 1) * (steps_off_screen + 1); ++step) {
            const glm::ivec2 nth(step % (steps_off_screen + 1), step / (steps_off_screen + 1));
            const glm::dvec2 point = glm::mix(rect.lo, rect.hi, glm::dvec2(nth) / double{steps_off_screen});
            if (!region_.contains(point) && is_at(point)) {
                return true;
            }
        }
        for (int y = block_of(pixels.first).y; y <= pixels.last.y && !pixels.empty(); y += block_side) {
            const PixelBox band =
                narrowed(pixels.within({{pixels.first.x, y}, {pixels.last.x, y + block_side - 1}}));
            const auto is_in_block = [&](const glm::ivec2& block) {
                for (const unsigned i : SetBits{samples_in(block, band) & ~region_.samples_in(block)}) {
                    if (is_at(sample_of(pixel_in(block, i)))) {
                        return true;
                    }
                }
                return false;
            };
            if (any_block(band, is_in_block)) {
                return true;
            }
        }
        return false;
    }

    const RenderContext<T>& context_;
    const RegionTest& region_;
    Containment containment_;
    PixelBox drawn_;
    ScreenClipper clipper_;
    Rect everywhere_ = Rect{glm::dvec2(0), glm::dvec2(0)}.padded(beyond_any_region);
};

}  // namespace raypick::detail
