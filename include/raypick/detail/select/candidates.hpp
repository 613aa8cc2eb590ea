// The points of a tile's objects that a click or a snap may land on, from the cursor outwards.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/detail/screen/occlusion.hpp>
#include <raypick/detail/screen/visible_samples.hpp>
#include <raypick/detail/select/nearest_hits.hpp>
#include <raypick/detail/select/sprite_targets.hpp>
#include <raypick/detail/select/targets.hpp>

namespace raypick::detail {

/// A best-first search by distance from the cursor. It opens a box only when nothing else is nearer, and
/// skips whatever is too far away to improve on the hits found so far.
template <Scalar T>
class Candidates {
public:
    /// A point that may be the answer.
    struct Candidate {
        std::uint32_t object;  ///< An index into `Tile::objects`.
        TestPoint point;
        /// This is set if a ray or a sprite gave the point. Otherwise `leaf`, `element` and `barycentric` say
        /// where it is.
        std::optional<SceneHit<T>> hit = {};
        ScreenBox leaf = {};
        unsigned element = 0;
        glm::dvec2 barycentric{0};
        /// For the nearest point of an edge, these hold the edge's ends and the fraction along it.
        std::optional<std::array<ScreenVertex, 2>> edge = {};
        double edge_fraction = 0;
        glm::dvec2 inwards{0};    ///< As in `ScreenHit`.
        bool is_visible = false;  ///< This is set if the point needs no occlusion test.
    };

    /// The search borrows all that it is given.
    Candidates(const RenderContext<T>& context, const PickAperture& aperture, const Sought& sought,
               Tile& tile, const OcclusionTest<T>& occlusion, const NearestHits<T>& nearest_hits)
        : context_(context),
          aperture_(aperture),
          sought_(sought),
          tile_(tile),
          occlusion_(occlusion),
          nearest_hits_(nearest_hits),
          clipper_(context.projection) {}

    void add_box(const TileNode& node) {
        if (const double distance = aperture_.distance_to(node.screen_box.rect);
            distance <= nearest_hits_.limit() &&
            may_offer(context_, tile_.objects[node.object], node.screen_box, sought_.feature)) {
            push({distance, static_cast<std::uint32_t>(boxes_.size()), true});
            boxes_.push_back(node);
        }
    }

    /// Returns the index of the nearest remaining candidate that the samples around it do not hide, or
    /// `no_index`.
    std::uint32_t next() {
        while (!heap_.empty() && heap_.front().distance <= nearest_hits_.limit()) {
            std::pop_heap(heap_.begin(), heap_.end(), Entry::is_farther);
            const Entry entry = heap_.back();
            heap_.pop_back();
            if (entry.distance > nearest_hits_.limit_for(entry.is_box ? boxes_[entry.index].object
                                                                      : candidates_[entry.index].object)) {
                continue;
            }
            if (entry.is_box) {
                open(TileNode(boxes_[entry.index]));
            } else if (candidates_[entry.index].is_visible || may_be_seen(candidates_[entry.index].point)) {
                return entry.index;
            } else {
                add_steps(entry.index);
            }
        }
        return no_index;
    }

    [[nodiscard]] const Candidate& operator[](std::uint32_t number) const { return candidates_[number]; }

    /// Adds points on either side of an edge's nearest point, after that point has proved hidden or been
    /// refused.
    void add_steps(std::uint32_t failed) {
        if (!candidates_[failed].edge) {
            return;
        }
        Candidate candidate = candidates_[failed];
        const auto [from, to] = *std::exchange(candidate.edge, std::nullopt);
        const double stride =
            aperture_.step() /
            greater(glm::length((to.point - from.point) * aperture_.scale), distance_tolerance);
        for (const double step : {stride, -stride}) {
            for (int count = 1; count <= 2 * PickAperture::max_steps; ++count) {
                const double part = candidate.edge_fraction + count * step;
                const ScreenVertex at = along(from, to, clamped(part, 0.0, 1.0));
                if (part < 0 || part > 1 ||
                    aperture_.distance_to(at.point) > nearest_hits_.limit_for(candidate.object)) {
                    break;
                }
                candidate.point.screen = at.screen();
                if (may_be_seen(candidate.point)) {
                    candidate.barycentric = at.barycentric;
                    add(candidate);
                }
            }
        }
    }

private:
    /// Bisecting between a sample and the cursor this many times finds a boundary to a thousandth of the
    /// radius. Each bisection costs one ray.
    static constexpr int bisections = 10;

    /// A box to open, or a point to test.
    struct Entry {
        double distance;
        std::uint32_t index;  ///< An index into `boxes_` or `candidates_`.
        bool is_box;

        static bool is_farther(const Entry& a, const Entry& b) { return a.distance > b.distance; }
    };

    bool may_be_seen(const TestPoint& point) {
        return tile_.pixels.contains(glm::dvec2(point.screen)) &&
               !occlusion_.is_behind_samples(tile_, point.drawn());
    }
    bool may_be_seen(const Rect& rect, double nearest) {
        return context_.blockers == 0 ||
               !samples_hide(context_.projection, tile_.depth_buffer, rect, nearest);
    }

    void push(const Entry& entry) {
        heap_.push_back(entry);
        std::push_heap(heap_.begin(), heap_.end(), Entry::is_farther);
    }

    void add(const Candidate& candidate) {
        if (const double distance = aperture_.distance_to(glm::dvec2(candidate.point.screen));
            distance <= nearest_hits_.limit()) {
            push({distance, static_cast<std::uint32_t>(candidates_.size()), false});
            candidates_.push_back(candidate);
        }
    }

    void open(const TileNode& node) {
        const ObjectView& object = tile_.objects[node.object];
        if (object.kind == ShapeKind::implicit) {
            // It has no vertices or edges, even if it is the cap of a mesh that has.
            if (sought_.feature == Feature::anywhere) {
                open_implicit(node);
            }
        } else if (node.screen_box.child.is_leaf()) {
            open_leaf(node);
        } else {
            const auto may_matter = [this](const ScreenBox& child) {
                return aperture_.distance_to(child.rect) <= nearest_hits_.limit() &&
                       may_be_seen(child.rect, child.nearest);
            };
            context_.walk_tree(object, aperture_.area, node.screen_box, may_matter,
                               [&](const ScreenBox& child) {
                                   add_box({child, node.object});
                                   return Step::skip;
                               });
        }
    }

    void open_leaf(const TileNode& node) {
        const ObjectView& object = tile_.objects[node.object];
        ViewLeaf leaf = context_.leaf_of(object, node.screen_box);
        if (object.is_sprite()) {
            open_sprites(node);
        } else if (context_.blockers != 0 && is_long(node.screen_box.rect)) {
            cull_elements(context_.projection, tile_.depth_buffer, leaf, clipper_, CullEffort::thorough);
        }
        Candidate candidate{node.object, test_point_on(context_, leaf), std::nullopt, node.screen_box};
        if (sought_.feature != Feature::anywhere || object.kind != ShapeKind::mesh) {
            LeafTargets<T>(context_, leaf, sought_, clipper_).each([&](const Target& target) {
                open_target(leaf, target, candidate);
            });
            return;
        }
        for (const unsigned element : SetBits{leaf.used}) {
            if (may_show(leaf, element, side_of(context_.projection, leaf, element, clipper_),
                         Feature::anywhere)) {
                candidate.element = element;
                open_face(leaf, candidate);
            }
        }
    }

    /// Adds what a sprite offers besides its geometry.
    RAYPICK_NOINLINE void open_sprites(const TileNode& node) {
        each_sprite_target(
            context_, tile_, node, aperture_, sought_.feature, nearest_hits_.limit_for(node.object), clipper_,
            [&](const glm::dvec3& screen, const SceneHit<T>& hit) {
                add({.object = node.object, .point = {screen}, .hit = hit, .is_visible = true});
            });
    }

    void open_target(const ViewLeaf& leaf, const Target& target, Candidate& candidate) {
        const ScreenPolygon polygon = polygon_in_viewport(leaf, target.view);
        const auto in_element = [&target](ScreenVertex vertex) {
            vertex.barycentric = target.ends[0] + vertex.barycentric.x * (target.ends[1] - target.ends[0]);
            return vertex;
        };
        candidate.element = target.element;
        if (polygon.size() == 1) {
            candidate.point.screen = polygon[0].screen();
            candidate.barycentric = in_element(polygon[0]).barycentric;
            add(candidate);
        } else if (polygon.size() == 2) {
            add_edge(candidate, in_element(polygon[0]), in_element(polygon[1]));
        }
    }

    ScreenPolygon polygon_in_viewport(const ViewLeaf& leaf, const Simplex& view) {
        if (leaf.is_unclipped()) {
            const auto& [a, b, c] = view.corners;
            const Projection& projection = context_.projection;
            const ScreenPolygon whole =
                clipper_.whole(view, {{projection.project(a), projection.project(b), projection.project(c)}});
            if (aperture_.viewport.contains(rect_of(whole))) {
                return whole;
            }
        }
        return clipper_.clip(view, leaf.rounding.world, aperture_.viewport);
    }

    /// A face that is not under the cursor is nearest to it on its boundary, unless a predicate cuts some of
    /// it away.
    void open_face(const ViewLeaf& leaf, const Candidate& face) {
        const ScreenPolygon polygon = polygon_in_viewport(leaf, leaf.simplex(leaf.view, face.element));
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            add_edge(face, polygon[i], polygon[(i + 1) % polygon.size()], polygon);
        }
        if (!polygon.empty() &&
            (leaf.object->has_predicate || (context_.blockers != 0 && is_large(polygon)))) {
            add_nearest_sample(face.object, [&](const PixelBox& pixels, auto wanted, auto visit) {
                each_visible_sample(context_, tile_, leaf, face.element, pixels, clipper_, wanted, visit);
            });
        }
    }

    /// Returns whether a face is large enough to be visible at samples far from its boundary, where an
    /// occluder ends. The tuned threshold is half a block's area, since `signed_area` is doubled.
    static bool is_large(ScreenPolygon polygon) { return std::abs(signed_area(polygon)) > block_samples; }

    /// `face` is the polygon that the edge bounds, if a face is what is sought.
    void add_edge(Candidate candidate, const ScreenVertex& from, const ScreenVertex& to,
                  ScreenPolygon face = {}) {
        // An edge that points at the eye projects to a dot, and shows its near end.
        const bool is_dot = glm::length((to.point - from.point) * aperture_.scale) < distance_tolerance;
        candidate.edge_fraction =
            is_dot ? (to.z < from.z ? 1 : 0)
                   : closest_fraction(aperture_.cursor * aperture_.scale, from.point * aperture_.scale,
                                      to.point * aperture_.scale);
        const ScreenVertex nearest = along(from, to, candidate.edge_fraction);
        if (aperture_.distance_to(nearest.point) > nearest_hits_.limit() ||
            !may_be_seen(Rect{lesser(from.point, to.point), greater(from.point, to.point)},
                         candidate.point.object->drawn_z(lesser(from.z, to.z)))) {
            return;
        }
        candidate.point.screen = nearest.screen();
        candidate.barycentric = nearest.barycentric;
        candidate.edge = {from, to};
        if (!face.empty()) {
            // From a corner the way in is towards the centroid. Elsewhere it is square to the edge, since the
            // way to a sliver's centroid runs nearly along that.
            const bool is_corner = candidate.edge_fraction == 0 || candidate.edge_fraction == 1;
            const glm::dvec3 edge = unit({is_corner ? glm::dvec2(0) : to.point - from.point, 0});
            const glm::dvec3 to_centroid(centroid_of(face) - nearest.point, 0);
            candidate.inwards = glm::dvec2(unit(to_centroid - glm::dot(to_centroid, edge) * edge));
        }
        add(candidate);
    }

    /// An implicit shape is found at its samples. It is also tried at its centre and along its centre line,
    /// in case it is thinner than a pixel.
    void open_implicit(const TileNode& node) {
        const ObjectView& object = tile_.objects[node.object];
        if (const glm::dvec3 center = object.to_view.apply(object.shape().bounds.center());
            context_.projection.keeps(center, 0)) {
            add_by_ray(node.object, glm::dvec2(context_.projection.project(center)));
        }
        if (const ScreenPolygon center_line = context_.center_line_of(object, aperture_.area, clipper_);
            !center_line.empty()) {
            add_by_ray(node.object, closest_in(center_line, aperture_.cursor, aperture_.scale));
        }
        add_nearest_sample(node.object, [&](const PixelBox& pixels, auto wanted, auto visit) {
            each_visible_sample(context_, tile_, node, pixels, wanted, visit);
        });
    }

    /// Adds an object's nearest visible sample, and then the point on its boundary between that and the
    /// cursor. `search(pixels, wanted, visit)` is a call of `each_visible_sample`.
    template <class Search>
    void add_nearest_sample(std::uint32_t object, Search search) {
        std::optional<glm::dvec2> nearest;
        double max_distance = nearest_hits_.limit_for(object) + aperture_.pixel_diagonal();
        const auto wanted = [&](const glm::ivec2& block) {
            return aperture_.distance_to(rect_of_block(block)) <= max_distance ? all_samples : 0;
        };
        search(tile_.pixels.within(drawn_pixels(context_.lens.map())), wanted, [&](const glm::dvec2& point) {
            if (aperture_.distance_to(point) < max_distance) {
                max_distance = aperture_.distance_to(point);
                nearest = point;
            }
            return true;
        });
        if (!nearest) {
            return;
        }
        add_by_ray(object, *nearest);
        glm::dvec2 outside = aperture_.cursor;
        for (int i = 0; i < bisections; ++i) {
            const glm::dvec2 middle = (*nearest + outside) / 2.0;
            (hit_at(context_, middle, tile_.objects[object]) ? *nearest : outside) = middle;
        }
        add_by_ray(object, *nearest);
    }

    void add_by_ray(std::uint32_t object, const glm::dvec2& point) {
        const ObjectView& view = tile_.objects[object];
        if (const auto hit =
                aperture_.distance_to(point) <= nearest_hits_.limit() && aperture_.viewport.contains(point)
                    ? hit_at(context_, point, view)
                    : std::nullopt) {
            add({object, {{point, context_.to_screen(glm::dvec3(hit->position)).z}, &view}, hit});
        }
    }

    const RenderContext<T>& context_;
    const PickAperture& aperture_;
    Sought sought_;
    Tile& tile_;
    const OcclusionTest<T>& occlusion_;
    const NearestHits<T>& nearest_hits_;
    ScreenClipper clipper_;
    std::vector<Entry> heap_;
    std::vector<TileNode> boxes_;
    std::vector<Candidate> candidates_;
};

}  // namespace raypick::detail
