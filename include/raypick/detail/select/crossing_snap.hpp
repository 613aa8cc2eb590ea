// Snaps to the points at which two edges cross in space.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/detail/select/nearest_snap.hpp>
#include <raypick/detail/select/radius_search.hpp>

namespace raypick::detail {

/// The leaves round the cursor are taken from the nearest outwards, and each is paired with those before it.
/// A crossing is no nearer than either of its leaves, so the search can stop at the first that is visible.
template <Scalar T>
class CrossingSnap {
public:
    /// Nothing further from the cursor than `limit` is wanted.
    CrossingSnap(const RenderContext<T>& context, RadiusSearch<T>& search, double limit)
        : context_(context),
          search_(search),
          aperture_(search.aperture()),
          limit_(limit),
          clipper_(context.projection) {}

    std::optional<Snap<T>> find() {
        if (!may_have_pairs()) {
            return std::nullopt;
        }
        const Rect area = search_.area_of(
            [this](std::uint32_t index) { return has_edges(context_.scene.shape_of(index).kind); },
            Feature::edges, limit_);
        search_.each_tile(
            limit_, area, [this] { return limit(); }, [this](Tile& tile) { search_tile(tile); });
        return nearest_.snap;
    }

private:
    /// Edges at a smaller angle, in radians, run along one another and have no one crossing.
    static constexpr double min_angle = 1e-4;

    /// An edge that passes within the radius.
    struct Segment {
        Target target;
        glm::dvec3 start;  ///< These two are in world space.
        glm::dvec3 step;
    };

    struct Leaf {
        TileNode node;
        double distance;
        /// The rest is filled in when the search gets this far.
        Aabb<double> world = {};
        double rounding = 0;  ///< Its `Rounding::world`.
        std::uint32_t first_segment = no_index;
        std::uint32_t end_segment = 0;
    };

    /// The leaves of one object that the search has got to.
    struct Reached {
        Aabb<double> world;
        std::vector<std::uint32_t> leaves;
    };

    static bool has_edges(ShapeKind kind) { return kind == ShapeKind::mesh || kind == ShapeKind::lines; }
    static bool overlap(const Aabb<double>& a, const Aabb<double>& b) {
        return a.lo.x <= b.hi.x && b.lo.x <= a.hi.x && a.lo.y <= b.hi.y && b.lo.y <= a.hi.y &&
               a.lo.z <= b.hi.z && b.lo.z <= a.hi.z;
    }

    [[nodiscard]] double limit() const { return nearest_.limit(limit_); }
    [[nodiscard]] const ObjectView& object_of(const Leaf& leaf) const {
        return tile_->objects[leaf.node.object];
    }

    /// Every edge of a mesh meets its neighbours, and pairing those would take far too long.
    static bool may_cross_itself(const ObjectView& object) { return object.kind == ShapeKind::lines; }

    /// Returns false if the only edges near the cursor are those of one mesh.
    [[nodiscard]] bool may_have_pairs() const {
        int count = 0;
        context_.walk_objects(aperture_.area, [&](std::uint32_t index, const ScreenBox&) {
            if (const ShapeKind kind = context_.scene.shape_of(index).kind;
                has_edges(kind) && context_.is_pickable(index)) {
                count += kind == ShapeKind::lines ? 2 : 1;
            }
            return count < 2;
        });
        return count >= 2;
    }

    void search_tile(Tile& tile) {
        tile_ = &tile;
        list_leaves();
        std::vector<Reached> reached(tile.objects.size());
        for (std::uint32_t index = 0; index < leaves_.size() && leaves_[index].distance <= limit(); ++index) {
            Leaf& leaf = leaves_[index];
            const ObjectView& object = object_of(leaf);
            measure(leaf);
            if (may_cross_itself(object)) {
                pair(leaf, leaf);
            }
            for (const Reached& other : reached) {
                if (overlap(other.world, leaf.world) &&
                    (&other != &reached[leaf.node.object] || may_cross_itself(object))) {
                    for (const std::uint32_t earlier : other.leaves) {
                        if (overlap(leaves_[earlier].world, leaf.world)) {
                            pair(leaves_[earlier], leaf);
                        }
                    }
                }
            }
            reached[leaf.node.object].world.grow(leaf.world);
            reached[leaf.node.object].leaves.push_back(index);
        }
    }

    void list_leaves() {
        leaves_.clear();
        segments_.clear();
        const bool is_alone = tile_->objects.size() == 1;
        for (const TileNode& node : tile_->nodes) {
            const ObjectView& object = tile_->objects[node.object];
            if (!object.is_pickable || !has_edges(object.kind) || (is_alone && !may_cross_itself(object))) {
                continue;
            }
            const auto is_wanted = [&](const ScreenBox& screen_box) {
                return aperture_.distance_to(screen_box.rect) <= limit() &&
                       may_offer(context_, object, screen_box, Feature::edges) &&
                       (context_.blockers == 0 || !samples_hide(context_.projection, tile_->depth_buffer,
                                                                screen_box.rect, screen_box.nearest));
            };
            context_.walk_leaves(
                object, aperture_.area, node.screen_box, is_wanted, [&](const ScreenBox& screen_box) {
                    leaves_.push_back({{screen_box, node.object}, aperture_.distance_to(screen_box.rect)});
                    return true;
                });
        }
        std::sort(leaves_.begin(), leaves_.end(),
                  [](const Leaf& a, const Leaf& b) { return a.distance < b.distance; });
    }

    void measure(Leaf& leaf) const {
        const ObjectView& object = object_of(leaf);
        const Aabb<double> local = object.shape().template with_tree<T>([&leaf]<Scalar Real>(
                                                                            const TreeView<Real>& tree) {
            LeafVertices<Real> scratch;  // uninitialised: scratch space
            return convert_box<double>(tree.vertices(leaf.node.screen_box.child.index(), scratch).bounds());
        });
        leaf.rounding = object.rounding_within(local).world;
        const Aabb<double> world = object.model().apply(local);
        const double margin = context_.depth_tolerance + on_surface_steps * leaf.rounding;
        leaf.world = {world.lo - margin, world.hi + margin};
    }

    void find_segments(Leaf& leaf) {
        if (leaf.first_segment != no_index) {
            return;
        }
        leaf.first_segment = static_cast<std::uint32_t>(segments_.size());
        const ViewLeaf viewed = context_.leaf_of(object_of(leaf), leaf.node.screen_box);
        const Sought edges(Feature::edges);
        LeafTargets<T>(context_, viewed, edges, clipper_).each([&](const Target& edge) {
            if (!clipper_.clip(edge.view, viewed.rounding.world, aperture_.area_within(limit())).empty()) {
                const Simplex local = viewed.simplex(viewed.local, edge.element);
                const Affine& model = viewed.object->model();
                segments_.push_back({edge, model.apply(local.at(edge.ends[0])),
                                     model.linear * (local.at(edge.ends[1]) - local.at(edge.ends[0]))});
            }
        });
        leaf.end_segment = static_cast<std::uint32_t>(segments_.size());
    }

    void pair(Leaf& first, Leaf& second) {
        find_segments(first);
        find_segments(second);
        for (std::uint32_t a = first.first_segment; a < first.end_segment; ++a) {
            for (std::uint32_t b = &first == &second ? a + 1 : second.first_segment; b < second.end_segment;
                 ++b) {
                cross({&first, &second}, {&segments_[a], &segments_[b]});
            }
        }
    }

    void cross(const std::array<const Leaf*, 2>& leaves, const std::array<const Segment*, 2>& edges) {
        const auto& [a, b] = edges;
        const double rounding = on_surface_steps * (leaves[0]->rounding + leaves[1]->rounding);
        const double tolerance = context_.depth_tolerance + rounding;
        const glm::dvec3 normal = glm::cross(a->step, b->step);
        const glm::dvec3 apart = b->start - a->start;
        const double square = glm::dot(normal, normal);
        const double skew = glm::dot(apart, normal);
        if (square < tiny<double> || skew * skew > tolerance * tolerance * square) {
            return;
        }
        const glm::dvec2 lengths(glm::length(a->step), glm::length(b->step));
        // Edges that part by no more than rounding over the shorter one's length are in line too.
        if (std::sqrt(square) <=
            min_angle * lengths.x * lengths.y + rounding * greater(lengths.x, lengths.y) / on_surface_steps) {
            return;
        }
        const glm::dvec2 on_lines(glm::dot(glm::cross(apart, b->step), normal),
                                  glm::dot(glm::cross(apart, a->step), normal));
        glm::dvec2 fractions = clamped(on_lines / square, glm::dvec2(0), glm::dvec2(1));
        fractions.y = closest_fraction(a->start + fractions.x * a->step, b->start, b->start + b->step);
        fractions.x = closest_fraction(b->start + fractions.y * b->step, a->start, a->start + a->step);
        const glm::dvec2 from_ends = lesser(fractions, 1.0 - fractions) * lengths;
        // Where the pieces of one object join end to end, they make a vertex and not a crossing.
        if (glm::length(apart + fractions.y * b->step - fractions.x * a->step) > tolerance ||
            (object_of(*leaves[0]).index == object_of(*leaves[1]).index &&
             greater(from_ends.x, from_ends.y) <= tolerance)) {
            return;
        }
        for (int side = 0; side < 2; ++side) {
            const auto own = static_cast<std::size_t>(side);
            if (const auto found = snap_on(*leaves[own], edges[own]->target, fractions[side]);
                found && hit_on(*leaves[1 - own], edges[1 - own]->target, fractions[1 - side])) {
                nearest_ = *found;
            }
        }
    }

    /// Returns the snap to a point of one edge, if that is visible and better than the best so far.
    std::optional<NearestSnap<T>> snap_on(const Leaf& leaf, const Target& edge, double fraction) {
        const glm::dvec3 view = edge.view.at({fraction, 0});
        if (!context_.projection.keeps(view, section_rounding_steps * leaf.rounding)) {
            return std::nullopt;
        }
        const glm::dvec3 screen = context_.projection.project(view);
        const glm::dvec2 at(screen);
        const double distance = aperture_.distance_to(at);
        if (distance > limit_ || !aperture_.viewport.contains(at) || !tile_->pixels.contains(at) ||
            !nearest_.is_beaten_by(distance, screen.z) ||
            !search_.is_visible({screen, &object_of(leaf), saturated<float>(leaf.rounding)})) {
            return std::nullopt;
        }
        const auto hit = hit_on(leaf, edge, fraction);
        return hit ? std::optional(NearestSnap<T>{Snap<T>{SnapTo::intersection, hit->position, distance, hit},
                                                  screen.z})
                   : std::nullopt;
    }

    std::optional<SceneHit<T>> hit_on(const Leaf& leaf, const Target& edge, double fraction) {
        return accepted_hit(context_, context_.leaf_of(object_of(leaf), leaf.node.screen_box), edge.element,
                            glm::mix(edge.ends[0], edge.ends[1], fraction), clipper_);
    }

    const RenderContext<T>& context_;
    RadiusSearch<T>& search_;
    const PickAperture& aperture_;
    double limit_;
    ScreenClipper clipper_;
    Tile* tile_ = nullptr;
    std::vector<Leaf> leaves_;
    std::vector<Segment> segments_;
    NearestSnap<T> nearest_;
};

}  // namespace raypick::detail
