// Whether something is wholly in a region, or has its centre there. That does not depend on what hides it,
// and it holds off the screen as well as on it.
#pragma once

#include <raypick/detail/screen/region_test.hpp>
#include <raypick/detail/screen/sight.hpp>
#include <raypick/detail/select/part.hpp>
#include <raypick/select/select_options.hpp>

namespace raypick::detail {

template <Scalar T>
class ContainmentTest {
public:
    ContainmentTest(const Sight<T>& sight, const RegionTest& region, Containment containment)
        : sight_(sight),
          region_(region),
          containment_(containment),
          drawn_(drawn_pixels(sight.lens.map())),
          outliner_(sight.projection) {}

    /// Whether an object that touches the region is contained in it.
    bool contains(const ObjectView& object) {
        if (containment_ != Containment::enclosed) {
            return containment_ == Containment::touching ||
                   (!object.is_boundless &&
                    holds(object.to_view.apply(object.shape().bounds.center()), object.clip_slack));
        }
        if (object.kind == ShapeKind::implicit) {
            return encloses_implicit(object);
        }
        const auto may_stick_out = [this](const Footprint& footprint) {
            return region_.overlap(footprint.rect) != Overlap::inside;
        };
        return sight_.walk_leaves(
            object, everywhere_, {everywhere_, 0, Child::node(0)}, may_stick_out,
            [&](const Footprint& footprint) {
                const ViewLeaf leaf = sight_.leaf_of(object, footprint);
                for (const unsigned element : SetBits{leaf.used}) {
                    if (!encloses(leaf, Part::of(PartKind::elements, leaf, element)) &&
                        leaf.simplex(leaf.local, element).is_drawn() &&
                        !is_culled(object.cull, side_of(sight_.projection, leaf, element, outliner_))) {
                        return false;
                    }
                }
                return true;
            });
    }

    /// Those of `touching`, which are parts of one leaf that touch the region, that are contained in it.
    PartMask contained(const ObjectView& object, const Footprint& footprint, PartKind kind,
                       PartMask touching) {
        if (containment_ == Containment::touching || kind == PartKind::vertices ||
            (footprint.is_unclipped && region_.overlap(footprint.rect) == Overlap::inside &&
             viewport_rect(sight_.lens.map()).contains(footprint.rect))) {
            return touching;
        }
        const ViewLeaf leaf = sight_.leaf_of(object, footprint);
        PartMask kept = 0;
        for (const unsigned bit : SetBits{touching & parts_of(kind, leaf.used)}) {
            const Part part = Part::of(kind, leaf, bit);
            const bool is_kept = containment_ == Containment::enclosed
                                     ? encloses(leaf, part)
                                     : holds(part.simplex(leaf, leaf.view).at(part.center()),
                                             section_rounding_steps * leaf.rounding.world);
            kept |= PartMask{is_kept} << bit;
        }
        return kept;
    }

private:
    /// What reaches off the screen has no samples there, and is tried at this many steps across its
    /// rectangle.
    static constexpr int steps_off_screen = 64;

    /// Whether a view-space point is drawn in the region.
    [[nodiscard]] bool holds(const glm::dvec3& view, double slack) const {
        if (!sight_.projection.keeps(view, slack)) {
            return false;
        }
        const glm::dvec2 point(sight_.projection.project(view));
        return viewport_rect(sight_.lens.map()).contains(point) && region_.contains(point);
    }

    /// With a predicate, only what it accepts has to be in the region.
    bool encloses(const ViewLeaf& leaf, const Part& part) {
        const Side side =
            sight_.filter.accept ? side_of(sight_.projection, leaf, part.element, outliner_) : Side::none;
        const Outline outline = part.outline(leaf, outliner_);
        if (const bool is_enclosed = region_.encloses(outline); is_enclosed || !sight_.filter.accept) {
            return is_enclosed;
        }
        ElementHits<T> hits(sight_, leaf, part.element, side);
        const auto is_in = [&](const ScreenCorner& at) {
            return region_.contains(at.point) || !hits.is_accepted(part.in_element(at.barycentric));
        };
        for (std::size_t i = 0; i < (outline.size() == 2 ? 1 : outline.size()); ++i) {
            const ScreenCorner& to = outline[(i + 1) % outline.size()];
            for (int step = 0; step <= steps_off_screen; ++step) {
                if (!is_in(along(outline[i], to, step / double{steps_off_screen}))) {
                    return false;
                }
            }
            if (!each_point_along(outline[i], to, drawn_, 1, is_in)) {
                return false;
            }
        }
        for (std::size_t i = 2; i < outline.size(); ++i) {
            const std::array piece{outline[0], outline[i - 1], outline[i]};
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

    /// It is looked for outside the region: along its middle in case it is thin, and then all over its
    /// footprint.
    bool encloses_implicit(const ObjectView& object) {
        const auto footprint = !object.is_boundless ? sight_.footprint_of(object, everywhere_) : std::nullopt;
        if (!footprint || region_.overlap(footprint->rect) == Overlap::inside) {
            return footprint.has_value();
        }
        const auto is_at = [&](const glm::dvec2& point) {
            return sight_.hit_at(point, object.index).has_value();
        };
        const Outline skeleton = sight_.skeleton_of(object, everywhere_, outliner_);
        for (int step = 0; step <= steps_off_screen && !skeleton.empty(); ++step) {
            const glm::dvec2 point =
                glm::mix(skeleton.front().point, skeleton.back().point, step / double{steps_off_screen});
            if (!region_.contains(point) && is_at(point)) {
                return false;
            }
        }
        return !sticks_out(
            footprint->rect.within(everywhere_), [](const PixelBox& band) { return band; }, is_at);
    }

    /// Whether something in `rect` `is_at` any point outside the region: coarsely all over, and then at each
    /// sample of the screen. `narrowed` takes a row of blocks to the columns that it may be in.
    template <class Narrowed, class IsAt>
    [[nodiscard]] bool sticks_out(const Rect& rect, Narrowed narrowed, IsAt is_at) const {
        // A small thing on the screen has all its samples tried, and needs no more.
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

    const Sight<T>& sight_;
    const RegionTest& region_;
    Containment containment_;
    PixelBox drawn_;
    Outliner outliner_;
    /// Larger than any region.
    Rect everywhere_ = Rect{glm::dvec2(0), glm::dvec2(0)}.padded(16 * RegionTest::max_coordinate);
};

}  // namespace raypick::detail
