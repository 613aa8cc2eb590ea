// Snaps to the centres that are not on their shapes: those of circular edges, and of faces round a hole.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/detail/select/nearest_snap.hpp>
#include <raypick/detail/select/radius_search.hpp>

namespace raypick::detail {

template <Scalar T>
class CenterSnap {
public:
    /// `kind` is one of the two kinds of centre. Nothing further from the cursor than `limit` is wanted.
    CenterSnap(const RenderContext<T>& context, RadiusSearch<T>& search, SnapTo kind, double limit)
        : context_(context),
          search_(search),
          aperture_(search.aperture()),
          kind_(kind),
          limit_(limit),
          clipper_(context.projection) {}

    std::optional<Snap<T>> find() {
        add_objects();
        std::sort(centers_.begin(), centers_.end(),
                  [](const Center& a, const Center& b) { return a.distance < b.distance; });
        Rect area;
        for (const Center& center : centers_) {
            area.grow(glm::dvec2(center.screen));
        }
        search_.each_tile(
            limit_, area, [this] { return nearest_.limit(limit_); },
            [this](const Tile& tile) {
                for (const Center& center : centers_) {
                    if (tile.pixels.contains(glm::dvec2(center.screen)) &&
                        nearest_.is_beaten_by(center.distance, center.screen.z)) {
                        try_center(center);
                    }
                }
            });
        return nearest_.snap;
    }

private:
    struct Center {
        double distance;
        glm::dvec3 screen;
        std::uint32_t object;  ///< An index into `objects_`.
        const LoosePoint* point;
    };

    void add_objects() {
        const ObjectTree<T>& tree = context_.scene.center_tree();
        for (const std::uint32_t index : tree.unbounded) {
            add_object(index);
        }
        const Affine& to_view = context_.projection.world_to_view;
        const std::array<HalfSpace, 4> sides = context_.projection.sides_of(aperture_.area);
        const auto outside_aperture = [&](const Aabb<double>& world) {
            double outside = 0;
            for (const HalfSpace& side : sides) {
                outside = greater(
                    outside, -plane_distance(side, to_view.apply(world.center())) -
                                 glm::dot(glm::abs(glm::dvec3(side) * to_view.linear), world.size() / 2.0));
            }
            return outside;
        };
        const auto visit = [this](std::uint32_t index) { add_object(index); };
        if (!tree.nodes.empty()) {
            traverse_volume(tree.nodes.view(), outside_aperture, visit, 0.0);
        }
    }

    void add_object(std::uint32_t index) {
        ObjectView viewed = context_.view_of(index);
        const ShapeFaces& faces = *viewed.shape().faces;
        const LoosePoints& loose = kind_ == SnapTo::face_center ? faces.face_centers : faces.circle_centers;
        if (!viewed.is_pickable || loose.points.empty() ||
            (kind_ == SnapTo::face_center && viewed.kind != ShapeKind::mesh)) {
            return;
        }
        const ObjectView& object = objects_.emplace_back(std::move(viewed));
        const auto is_wanted = [this](const ScreenBox& screen_box) {
            return aperture_.distance_to(screen_box.rect) <= limit_;
        };
        const auto visit = [&](const ScreenBox& screen_box) {
            if (screen_box.child.is_leaf()) {
                const LeafElements leaf = loose.tree.leaves[screen_box.child.index()].elements();
                for (const unsigned lane : SetBits{leaf.used}) {
                    add_center(object, loose.points[leaf.primitives[lane]]);
                }
            }
            return Step::descend;
        };
        walk_screen(TreeView<float>(loose.tree), context_.projector(object, aperture_.area),
                    {aperture_.area, 0, Child::node(0)}, is_wanted, visit);
    }

    void add_center(const ObjectView& object, const LoosePoint& point) {
        const glm::dvec3 view = object.to_view.apply(point.local);
        if (!context_.projection.keeps(view, point.error_gain * object.clip_slack)) {
            return;
        }
        const glm::dvec3 screen = context_.projection.project(view);
        if (const double distance = aperture_.distance_to(glm::dvec2(screen));
            distance <= limit_ && aperture_.viewport.contains(glm::dvec2(screen))) {
            centers_.push_back({distance, screen, static_cast<std::uint32_t>(objects_.size() - 1), &point});
        }
    }

    /// A centre is offered if it is not hidden, and what it is the centre of is neither culled nor refused.
    void try_center(const Center& center) {
        const ObjectView& object = objects_[center.object];
        const double rounding =
            center.point->error_gain * object.rounding_within(object.shape().bounds).local;
        if (!search_.is_visible({center.screen, &object, saturated<float>(rounding)})) {
            return;
        }
        for (const Anchor& anchor : center.point->anchors) {
            if (anchor.element == no_index) {
                continue;
            }
            const std::uint32_t slot = object.shape().faces->leaf_lanes[anchor.element];
            const ViewLeaf leaf =
                context_.leaf_of(object, {aperture_.area, 0, Child::leaf(slot / leaf_capacity)});
            const unsigned element = slot % leaf_capacity;
            if (const auto hit = accepted_hit(context_, leaf, element, anchor.barycentric, clipper_);
                hit && !is_culled(object.rules.cull, side_of(context_.projection, leaf, element, clipper_))) {
                nearest_ = {
                    Snap<T>{kind_, Vec3<T>(object.model().apply(center.point->local)), center.distance, hit},
                    center.screen.z};
                return;
            }
        }
    }

    const RenderContext<T>& context_;
    RadiusSearch<T>& search_;
    const PickAperture& aperture_;
    SnapTo kind_;
    double limit_;
    ScreenClipper clipper_;
    Deferred<std::vector<ObjectView>, T> objects_;
    std::vector<Center> centers_;
    NearestSnap<T> nearest_;
};

}  // namespace raypick::detail
