// Projects the boxes of a BVH onto the screen, and traverses a BVH by those projections.
#pragma once

#include <array>
#include <optional>

#include <raypick/detail/mesh_tree/tree_view.hpp>
#include <raypick/detail/screen/block.hpp>
#include <raypick/detail/screen/projection.hpp>

namespace raypick::detail {

/// The screen-space bounds of a subtree or a leaf, valid within the area that it was projected for. They are
/// conservative: the rectangle may be too large, and the depth too near.
struct ScreenBox {
    Rect rect;
    float nearest = 0;  ///< A lower bound on z.
    Child child{};
    bool is_unclipped = false;        ///< Whether no clip plane cuts the box.
    std::uint16_t elements = 0xFFFF;  ///< For a leaf, one bit for each element that has not been culled.
};

/// How far something is drawn beyond its geometry on the screen, along each axis.
struct ScreenMargin {
    double pixels = 0;
    double pixels_at_unit_w = 0;  ///< A margin in world units, which is divided by w as the geometry is.
};

/// The screen boxes of a node's children.
class ChildScreenBoxes {
public:
    [[nodiscard]] unsigned hit_mask() const { return hit_mask_; }

    [[nodiscard]] RAYPICK_INLINE ScreenBox operator[](unsigned slot) const {
        return {{origin_ + glm::dvec2(lo_[0][slot], lo_[1][slot]),
                 origin_ + glm::dvec2(hi_[0][slot], hi_[1][slot])},
                nearest_[slot],
                children_[slot],
                (unclipped_ >> slot & 1U) != 0};
    }

private:
    friend class BoxProjector;
    using Row = std::array<float, node_width>;

    /// The corners of the rectangles, `lo_` and `hi_`, are in pixels from `origin_`.
    alignas(64) std::array<Row, 2> lo_;
    alignas(64) std::array<Row, 2> hi_;
    alignas(64) Row nearest_;
    std::array<Child, node_width> children_;
    glm::dvec2 origin_;
    unsigned hit_mask_;   ///< One bit for each child that may show in the area.
    unsigned unclipped_;  ///< One bit for each child that no clip plane cuts.
};

/// Projects the boxes of one coordinate space, sixteen at a time, and culls those that cannot show in an
/// area.
class BoxProjector {
public:
    /// `from_view` is the inverse of `to_view`'s linear part, or zero if that has none. `slack` is as for
    /// `Projection::keeps`. The boxes of an overlay are all at its `overlay_z`. It borrows the projection and
    /// the transform.
    BoxProjector(const Projection& projection, const Affine& to_view, const glm::dmat3& from_view,
                 double slack, const Rect& area, const ScreenMargin& margin = {},
                 std::optional<float> overlay_z = {})
        : projection_(projection),
          to_view_(to_view),
          slack_(slack),
          center_(area.center()),
          half_size_(area.hi - center_ + margin.pixels),
          margin_(margin),
          overlay_z_(overlay_z) {
        const glm::dmat4 matrix = to_view.matrix();
        d_ = row(matrix, 2);
        w_ = projection.is_perspective ? d_ : glm::dvec4(0, 0, 0, 1);
        across_ = {row(matrix, 0) - center_.x * w_, row(matrix, 1) - center_.y * w_};

        const glm::dvec2 padded_half_size = half_size_ + outline_thickness;
        const glm::dvec3 middle = from_view * glm::dvec3(center_, 0);
        const glm::dvec3 spread =
            glm::abs(from_view[0]) * padded_half_size.x + glm::abs(from_view[1]) * padded_half_size.y;
        const glm::dvec3 start = -(from_view * to_view.translation);
        const glm::dvec3 thickness =
            (glm::abs(from_view[0]) + glm::abs(from_view[1])) * margin.pixels_at_unit_w;
        for (std::size_t side = 0; side < 2; ++side) {
            const glm::dvec3 edge = side == 0 ? middle + spread : middle - spread;
            beam_starts_[side] =
                (projection.is_perspective ? start : start + edge) + (side == 0 ? thickness : -thickness);
            const glm::dvec3 direction = projection.is_perspective ? from_view[2] + edge : from_view[2];
            for (int axis = 0; axis < 3; ++axis) {
                const double size = std::abs(direction[axis]);
                beam_rates_[side][axis] = size > min_beam_slope && size < 1 / min_beam_slope
                                              ? static_cast<float>(1 / direction[axis])
                                              : 0;
            }
        }
    }

    /// `is_unclipped` says that no clip plane cuts the node.
    template <Scalar Real>
    void project(const Node<Real>& node, bool is_unclipped, ChildScreenBoxes& out) const {
        if (node.used == 0) {  // the root of an emptied tree, which has no corner to measure from
            out.hit_mask_ = 0;
            return;
        }
        const glm::dvec3 origin(node.planes[0][0], node.planes[2][0], node.planes[4][0]);
        out.children_ = node.children;
        if constexpr (std::same_as<Real, float>) {
            dispatch<float>(
                Kernel{*this, node.planes, glm::vec3(origin), origin, node.used, is_unclipped, out});
        } else {
            alignas(64) Planes planes;  // uninitialised: filled below
            for (unsigned i = 0; i < planes.size(); ++i) {
                for (unsigned slot = 0; slot < node_width; ++slot) {
                    planes[i][slot] =
                        saturated<float>(node.planes[i][slot] - origin[static_cast<int>(i / 2)]);
                }
            }
            dispatch<float>(Kernel{*this, planes, glm::vec3(0), origin, node.used, is_unclipped, out});
        }
        if (overlay_z_) {
            out.nearest_.fill(*overlay_z_);
        }
    }

    /// Projects one box, which must not be empty. The result's `child` has no meaning.
    RAYPICK_LAZY
    [[nodiscard]] std::optional<ScreenBox> project(const Aabb<double>& box) const {
        Node<double> node = Node<double>::empty({});
        node.set_box(0, box);
        node.set_count(1);
        ChildScreenBoxes screen_boxes;  // uninitialised: an output
        project(node, false, screen_boxes);
        return screen_boxes.hit_mask() != 0 ? std::optional(screen_boxes[0]) : std::nullopt;
    }

private:
    using Planes = std::array<ChildScreenBoxes::Row, 6>;

    /// A ray that moves less than this along an axis, for each unit of D, counts as perpendicular to the
    /// axis. That keeps the slab test finite.
    static constexpr double min_beam_slope = 1e-12;

    /// The kernel works in `float`, relative to a corner of the node and to the centre of the area, so that
    /// its rounding error follows the size of the node however far from the origin that is.
    struct Kernel {
        const BoxProjector& self;
        const Planes& planes;
        glm::vec3 origin_in_planes;
        glm::dvec3 origin;
        unsigned used;
        bool is_unclipped;
        ChildScreenBoxes& out;

        /// This exceeds the relative rounding error of the few operations that give any one result.
        static constexpr float padding = 16 * epsilon<float>;
        /// This stands for infinity, in pixels and in D. It is beyond any region, and far from overflow.
        static constexpr float everywhere = 1e20F;
        /// A box whose least w is below this fraction of the w at its centre counts as reaching the eye's
        /// plane. A lower value would bound more boxes, but divide by a w that is mostly rounding error.
        static constexpr float min_w_ratio = 1.0F / 1024;

        template <class Lanes>
        struct Boxes {
            std::array<Lanes, 3> center;
            std::array<Lanes, 3> half_size;

            /// Returns the value of a linear function at each box's centre.
            [[nodiscard]] RAYPICK_INLINE Lanes at_center(const glm::vec4& f) const {
                return multiply_add(
                    center[0], Lanes::splat(f.x),
                    multiply_add(center[1], Lanes::splat(f.y),
                                 multiply_add(center[2], Lanes::splat(f.z), Lanes::splat(f.w))));
            }
            /// Returns the most that a linear function with this gradient differs, within each box, from its
            /// value at the centre.
            [[nodiscard]] RAYPICK_INLINE Lanes spread(const Lanes& x, const Lanes& y, const Lanes& z) const {
                return multiply_add(half_size[0], magnitude(x),
                                    multiply_add(half_size[1], magnitude(y), half_size[2] * magnitude(z)));
            }
            [[nodiscard]] RAYPICK_INLINE Lanes spread(const glm::vec4& f) const {
                return spread(Lanes::splat(f.x), Lanes::splat(f.y), Lanes::splat(f.z));
            }
        };

        [[nodiscard]] RAYPICK_INLINE glm::vec4 from_origin(const glm::dvec4& f) const {
            const glm::dvec4 moved(glm::dvec3(f), plane_distance(f, origin));
            return {saturated<float>(moved.x), saturated<float>(moved.y), saturated<float>(moved.z),
                    saturated<float>(moved.w)};
        }

        template <class Lanes>
        [[nodiscard]] RAYPICK_INLINE Boxes<Lanes> load(unsigned lane) const {
            Boxes<Lanes> boxes;  // uninitialised: filled below
            RAYPICK_UNROLL
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const Lanes from = Lanes::splat(coordinate<float>(&origin_in_planes, axis));
                // Unused slots are given a box of no size, since their own would overflow.
                const Lanes lo =
                    rounded(blend(used >> lane, Lanes::load(&planes[2 * axis][lane]), from) - from);
                const Lanes hi =
                    rounded(blend(used >> lane, Lanes::load(&planes[2 * axis + 1][lane]), from) - from);
                boxes.center[axis] = (lo + hi) * Lanes::splat(0.5F);
                boxes.half_size[axis] = multiply_add(magnitude(lo) + magnitude(hi), Lanes::splat(padding),
                                                     (hi - lo) * Lanes::splat(0.5F));
            }
            return boxes;
        }

        /// Narrows a range of D to where the rays through the area may be in each box. This is the slab test
        /// in interval arithmetic. For a box that is much larger than the area, it is far tighter than the
        /// box's own range.
        template <class Lanes>
        RAYPICK_INLINE void narrow_to_beam(const Boxes<Lanes>& boxes, Lanes& enter, Lanes& exit) const {
            RAYPICK_UNROLL
            for (std::size_t side = 0; side < 2; ++side) {
                const float outwards = side == 0 ? -1 : 1;
                RAYPICK_UNROLL
                for (std::size_t axis = 0; axis < 3; ++axis) {
                    const float start = saturated<float>(coordinate<double>(&self.beam_starts_[side], axis) -
                                                         coordinate<double>(&origin, axis));
                    const float rate = coordinate<float>(&self.beam_rates_[side], axis);
                    const Lanes face =
                        multiply_add(boxes.half_size[axis], Lanes::splat(outwards), boxes.center[axis]);
                    const Lanes distance =
                        (face - Lanes::splat(start - outwards * padding * std::abs(start))) *
                        Lanes::splat(rate);
                    if (rate * outwards < 0) {
                        enter = greater(enter, distance);
                    } else if (rate != 0) {
                        exit = lesser(exit, distance);
                    }
                }
            }
            enter = enter - magnitude(enter) * Lanes::splat(padding);
            exit = exit + magnitude(exit) * Lanes::splat(padding);
        }

        template <class Lanes>
        RAYPICK_INLINE void run() const {
            const std::array<glm::vec4, 2> across{from_origin(self.across_[0]), from_origin(self.across_[1])};
            const glm::vec4 w = from_origin(self.w_);
            const glm::vec4 d = from_origin(self.d_);
            const Lanes zero = Lanes::splat(0);
            const Lanes scaled_margin =
                Lanes::splat(static_cast<float>(lesser<double>(self.margin_.pixels_at_unit_w, everywhere)));
            unsigned missed = 0;
            unsigned clipped = 0;
            for (unsigned lane = 0; used >> lane != 0; lane += Lanes::width) {
                const Boxes<Lanes> boxes = load<Lanes>(lane);
                const Lanes center_w = boxes.at_center(w);
                const Lanes min_w = center_w - boxes.spread(w);
                const std::array centers{boxes.at_center(across[0]), boxes.at_center(across[1])};
                // A box that reaches the eye's plane may show anywhere. So may one that is so near to it that
                // its place on the screen would overflow.
                const Lanes least_w = multiply_add(magnitude(centers[0]) + magnitude(centers[1]),
                                                   Lanes::splat(1 / everywhere), Lanes::splat(tiny<float>));
                const unsigned in_front =
                    is_less(greater(center_w * Lanes::splat(min_w_ratio), least_w), min_w);
                const Lanes over_center_w = Lanes::splat(1) / blend(in_front, center_w, Lanes::splat(1));
                const Lanes over_least_w = Lanes::splat(1) / blend(in_front, min_w, Lanes::splat(1));
                RAYPICK_UNROLL
                for (std::size_t axis = 0; axis < 2; ++axis) {
                    const glm::vec4& f = across[axis];
                    const auto half =
                        static_cast<float>(coordinate<double>(&self.half_size_, axis) * (1 + padding));
                    const Lanes& center = centers[axis];
                    const Lanes room = multiply_add(center_w, Lanes::splat(half), scaled_margin);
                    missed |= (is_less(room + center + boxes.spread(half * w + f), zero) |
                               is_less(room - center + boxes.spread(half * w - f), zero))
                              << lane;
                    // The distance on the screen from the box's centre is |f - middle * w| / w.
                    const Lanes middle = center * over_center_w;
                    const Lanes spread = boxes.spread(Lanes::splat(f.x) - middle * Lanes::splat(w.x),
                                                      Lanes::splat(f.y) - middle * Lanes::splat(w.y),
                                                      Lanes::splat(f.z) - middle * Lanes::splat(w.z));
                    const Lanes radius = blend(
                        in_front,
                        multiply_add(spread + scaled_margin, over_least_w,
                                     multiply_add(magnitude(middle), Lanes::splat(padding),
                                                  Lanes::splat(static_cast<float>(self.margin_.pixels)))),
                        Lanes::splat(everywhere));
                    const Lanes at = blend(in_front, middle, zero);
                    (at - radius).store(&out.lo_[axis][lane]);
                    (at + radius).store(&out.hi_[axis][lane]);
                }
                Lanes enter = Lanes::splat(-everywhere);
                Lanes exit = Lanes::splat(everywhere);
                narrow_to_beam(boxes, enter, exit);
                missed |= is_less(exit, enter) << lane;
                const Lanes nearest =
                    self.projection_.is_perspective
                        ? Lanes::splat(-1) / greater(greater(enter, Lanes::splat(1 / everywhere)),
                                                     blend(in_front, min_w, zero))
                        : greater(enter, boxes.at_center(d) - boxes.spread(d));
                (nearest - magnitude(nearest) * Lanes::splat(padding)).store(&out.nearest_[lane]);

                for (std::size_t i = 0; !is_unclipped && i < self.projection_.clip_planes.size(); ++i) {
                    const HalfSpace& view = self.projection_.clip_planes[i];
                    const glm::vec4 plane = from_origin({glm::dvec3(view) * self.to_view_.linear,
                                                         plane_distance(view, self.to_view_.translation)});
                    const Lanes height = boxes.at_center(plane);
                    const Lanes spread = boxes.spread(plane);
                    missed |= is_less(height + spread, Lanes::splat(saturated<float>(-self.slack_))) << lane;
                    clipped |= ~is_less(spread, height) % (1U << Lanes::width) << lane;
                }
            }
            out.origin_ = self.center_;
            out.hit_mask_ = used & ~missed;
            out.unclipped_ = ~clipped;
        }
    };

    const Projection& projection_;
    const Affine& to_view_;
    double slack_;
    glm::dvec2 center_;
    glm::dvec2 half_size_;
    ScreenMargin margin_;
    std::optional<float> overlay_z_;
    // These are linear functions of a local point: its D, its w, and its X and Y relative to the centre of
    // the area.
    glm::dvec4 d_;
    glm::dvec4 w_;
    std::array<glm::dvec4, 2> across_;
    // These bound the rays through the area in local space, on each axis, with the upper bound first. The
    // starts are positions at a D of zero, and the rates are reciprocals of the motion for each unit of D.
    std::array<glm::dvec3, 2> beam_starts_;
    std::array<glm::vec3, 2> beam_rates_;
};

/// What a traversal does after it has visited a child.
enum class Step { skip, descend, stop };

/// Calls `visit(screen_box)` for the children of a node that pass `is_wanted`, nearest first, and takes the
/// `Step` that it returns. Returns false if it was stopped. The depth of a tree is bounded, and so is this
/// recursion.
template <Scalar Real, class IsWanted, class Visit>
bool walk_screen(const TreeView<Real>& tree, const BoxProjector& projector, const ScreenBox& node,
                 IsWanted& is_wanted, Visit& visit) {
    Node<Real> scratch;         // uninitialised: scratch space
    ChildScreenBoxes children;  // uninitialised: an output
    projector.project(tree.node(node.child.index(), scratch), node.is_unclipped, children);
    struct Entry {
        float nearest;
        unsigned slot;
    };
    std::array<Entry, node_width> order;  // uninitialised: written before read
    unsigned count = 0;
    for (const unsigned slot : SetBits{children.hit_mask()}) {
        if (const ScreenBox child = children[slot]; is_wanted(child)) {
            unsigned at = count++;
            for (; at > 0 && order[at - 1].nearest > child.nearest; --at) {
                order[at] = order[at - 1];
            }
            order[at] = {child.nearest, slot};
            tree.prefetch(child.child);
        }
    }
    for (unsigned i = 0; i < count; ++i) {
        const ScreenBox child = children[order[i].slot];
        const Step step = visit(child);
        if (step == Step::stop || (step == Step::descend && !child.child.is_leaf() &&
                                   !walk_screen(tree, projector, child, is_wanted, visit))) {
            return false;
        }
    }
    return true;
}

}  // namespace raypick::detail
