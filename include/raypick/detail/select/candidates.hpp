// The points of a tile's objects that a click or a snap may land on, from the cursor outwards.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/detail/screen/draw.hpp>
#include <raypick/detail/screen/occlusion.hpp>
#include <raypick/detail/screen/shown.hpp>
#include <raypick/detail/select/aim.hpp>
#include <raypick/detail/select/findings.hpp>
#include <raypick/detail/select/part.hpp>

namespace raypick::detail {

/// The part of an element that a search is for. `anywhere` includes the inside of a face.
enum class Feature { anywhere, edges, corners, midpoints };

/// It opens a box only when nothing else is nearer to the cursor, and leaves out what the findings have put
/// out of reach.
template <Scalar T>
class Candidates {
public:
    /// A point that may be the answer.
    struct Candidate {
        std::uint32_t object;  ///< On the tile.
        TestPoint point;
        std::optional<SceneHit<T>> hit = {};  ///< If a ray found it. If not, it is on this part of this leaf:
        Footprint leaf = {};
        Part part = {};
        glm::dvec2 barycentric{0};
        /// If it is the nearest point of an edge: that edge's ends, and how far along it is.
        std::optional<std::array<ScreenCorner, 2>> edge = {};
        double part_of_edge = 0;
    };

    /// It borrows all that it is given.
    Candidates(const Sight<T>& sight, const Aim& aim, Feature feature, Tile& tile,
               const OcclusionTest<T>& occlusion, const Findings<T>& findings)
        : sight_(sight),
          aim_(aim),
          feature_(feature),
          tile_(tile),
          occlusion_(occlusion),
          findings_(findings),
          outliner_(sight.projection) {}

    void add_box(const Patch& patch) {
        if (const double distance = aim_.distance_to(patch.footprint.rect); distance <= findings_.limit()) {
            push({distance, static_cast<std::uint32_t>(boxes_.size()), true});
            boxes_.push_back(patch);
        }
    }

    /// The number of the nearest one left that the samples round it do not hide, or `no_index`.
    std::uint32_t next() {
        while (!heap_.empty() && heap_.front().distance <= findings_.limit()) {
            std::pop_heap(heap_.begin(), heap_.end(), Entry::is_farther);
            const Entry entry = heap_.back();
            heap_.pop_back();
            if (entry.distance > findings_.limit_for(entry.is_box ? boxes_[entry.index].object
                                                                  : candidates_[entry.index].object)) {
                continue;
            }
            if (entry.is_box) {
                open(Patch(boxes_[entry.index]));
            } else if (may_be_seen(candidates_[entry.index].point.screen)) {
                return entry.index;
            } else {
                add_steps(entry.index);
            }
        }
        return no_index;
    }

    [[nodiscard]] const Candidate& operator[](std::uint32_t number) const { return candidates_[number]; }

    /// After the nearest point of an edge has failed, adds the points on either side of it.
    void add_steps(std::uint32_t failed) {
        if (!candidates_[failed].edge) {
            return;
        }
        Candidate candidate = candidates_[failed];
        const auto [from, to] = *std::exchange(candidate.edge, std::nullopt);
        const double stride = greater(edge_step, aim_.radius / most_edge_steps) /
                              greater(glm::length((to.point - from.point) * aim_.scale), screen_tie);
        for (const double step : {stride, -stride}) {
            for (int count = 1; count <= 2 * most_edge_steps; ++count) {
                const double part = candidate.part_of_edge + count * step;
                const ScreenCorner at = along(from, to, clamped(part, 0.0, 1.0));
                if (part < 0 || part > 1 ||
                    aim_.distance_to(at.point) > findings_.limit_for(candidate.object)) {
                    break;
                }
                if (may_be_seen(at.screen())) {
                    candidate.point.screen = at.screen();
                    candidate.barycentric = at.barycentric;
                    add(candidate);
                }
            }
        }
    }

private:
    /// An edge whose nearest point is hidden is tried at steps of this many of the cursor's units, or for a
    /// large radius at this many steps each way.
    static constexpr double edge_step = 0.5;
    static constexpr int most_edge_steps = 32;
    /// Halving the way from a sample to the cursor this many times finds a boundary to a thousandth of the
    /// radius.
    static constexpr int bisections = 10;

    /// A box to open, or a point to test.
    struct Entry {
        double distance;
        std::uint32_t index;  ///< In `boxes_` or `candidates_`.
        bool is_box;

        static bool is_farther(const Entry& a, const Entry& b) { return a.distance > b.distance; }
    };

    bool may_be_seen(const glm::dvec3& screen) {
        return tile_.pixels.contains(glm::dvec2(screen)) && !occlusion_.is_behind_samples(tile_, screen);
    }
    bool may_be_seen(const Rect& rect, double nearest) {
        return sight_.blockers == 0 || !samples_hide(sight_.projection, tile_.canvas, rect, nearest);
    }

    void push(const Entry& entry) {
        heap_.push_back(entry);
        std::push_heap(heap_.begin(), heap_.end(), Entry::is_farther);
    }

    void add(const Candidate& candidate) {
        if (const double distance = aim_.distance_to(glm::dvec2(candidate.point.screen));
            distance <= findings_.limit()) {
            push({distance, static_cast<std::uint32_t>(candidates_.size()), false});
            candidates_.push_back(candidate);
        }
    }

    void open(const Patch& patch) {
        const ObjectView& object = tile_.objects[patch.object];
        if (object.kind == ShapeKind::implicit) {
            open_implicit(patch);
        } else if (patch.footprint.child.is_leaf()) {
            open_leaf(patch);
        } else {
            const auto may_matter = [this](const Footprint& child) {
                return aim_.distance_to(child.rect) <= findings_.limit() &&
                       may_be_seen(child.rect, child.nearest);
            };
            sight_.walk_tree(object, aim_.area, patch.footprint, may_matter, [&](const Footprint& child) {
                add_box({child, patch.object});
                return Step::skip;
            });
        }
    }

    void open_leaf(const Patch& patch) {
        const ObjectView& object = tile_.objects[patch.object];
        ViewLeaf leaf = sight_.leaf_of(object, patch.footprint);
        if (sight_.blockers != 0 && is_long(patch.footprint.rect)) {
            sift(sight_.projection, tile_.canvas, leaf, outliner_, Sifting::thorough);
        }
        const unsigned corners = corner_count(object.kind);
        Candidate candidate{patch.object, test_point_on(sight_, leaf), std::nullopt, patch.footprint};
        // For each vertex, one bit for each that it has been paired with. A predicate is asked for every
        // face.
        std::array<unsigned, leaf_capacity> tried{};
        for (const unsigned element : SetBits{leaf.used}) {
            candidate.part = {element, 0, corners};
            if (corners == 3 && !may_show(leaf, candidate.part)) {
                continue;
            }
            if (feature_ == Feature::anywhere && corners == 3) {
                open_face(leaf, candidate);
                continue;
            }
            const unsigned size = feature_ == Feature::corners ? 1 : lesser(corners, 2U);
            for (unsigned corner = 0; corner < (size == corners ? 1 : corners); ++corner) {
                candidate.part = {element, corner, size};
                const std::size_t a = leaf.vertex(element, candidate.part.corner(0));
                const std::size_t b = leaf.vertex(element, candidate.part.corner(1));
                if (corners < 3 || sight_.filter.accept || (tried[a] >> b & 1U) == 0) {
                    tried[a] |= 1U << b;
                    tried[b] |= 1U << a;
                    open_part(leaf, candidate);
                }
            }
        }
    }

    bool may_show(const ViewLeaf& leaf, const Part& face) {
        const Side side = side_of(sight_.projection, leaf, face.element, outliner_);
        if (side == Side::none &&
            (feature_ == Feature::anywhere || !leaf.simplex(leaf.local, face.element).has_area())) {
            return false;
        }
        return !is_culled(leaf.object->cull, side);
    }

    /// A vertex, a midpoint or an edge.
    void open_part(const ViewLeaf& leaf, Candidate candidate) {
        Simplex view = candidate.part.simplex(leaf, leaf.view);
        if (feature_ == Feature::midpoints) {
            candidate.barycentric = candidate.part.center();
            view = {{view.at(candidate.barycentric), view.at(candidate.barycentric),
                     view.at(candidate.barycentric)},
                    1};
        }
        const Outline outline = outline_in_viewport(leaf, view);
        if (outline.size() == 1) {
            candidate.point.screen = outline[0].screen();
            add(candidate);
        } else if (outline.size() == 2) {
            add_edge(candidate, outline[0], outline[1]);
        }
    }

    Outline outline_in_viewport(const ViewLeaf& leaf, const Simplex& view) {
        if (leaf.is_unclipped()) {
            const auto& [a, b, c] = view.corners;
            const Projection& projection = sight_.projection;
            const Outline whole = outliner_.whole(
                view, {{projection.project(a), projection.project(b), projection.project(c)}});
            if (aim_.viewport.contains(rect_of(whole))) {
                return whole;
            }
        }
        return outliner_.clip(view, leaf.rounding.world, aim_.viewport);
    }

    /// A face that is not under the cursor is nearest to it on its outline, unless a predicate cuts some of
    /// it away.
    void open_face(const ViewLeaf& leaf, const Candidate& face) {
        const Outline outline = outline_in_viewport(leaf, leaf.simplex(leaf.view, face.part.element));
        for (std::size_t i = 0; i < outline.size(); ++i) {
            add_edge(face, outline[i], outline[(i + 1) % outline.size()]);
        }
        if (!outline.empty() && TilePainter<T>::needs_canvas(sight_) &&
            (sight_.filter.accept || is_large(outline))) {
            add_nearest_sample(face.object, [&](const PixelBox& pixels, auto wanted, auto visit) {
                each_shown_sample(sight_, tile_, leaf, face.part.element, pixels, outliner_, wanted, visit);
            });
        }
    }

    /// Whether a face can have samples that are far from its outline, where something else has stopped hiding
    /// it.
    static bool is_large(Outline outline) { return std::abs(signed_area(outline)) > block_samples; }

    void add_edge(Candidate candidate, const ScreenCorner& from, const ScreenCorner& to) {
        // An edge that points at the eye is a dot, and shows its near end.
        const bool is_dot = glm::length((to.point - from.point) * aim_.scale) < screen_tie;
        candidate.part_of_edge =
            is_dot ? (to.z < from.z ? 1 : 0)
                   : closest_part(aim_.cursor * aim_.scale, from.point * aim_.scale, to.point * aim_.scale);
        const ScreenCorner nearest = along(from, to, candidate.part_of_edge);
        if (aim_.distance_to(nearest.point) > findings_.limit() ||
            !may_be_seen(Rect{lesser(from.point, to.point), greater(from.point, to.point)},
                         lesser(from.z, to.z))) {
            return;
        }
        candidate.point.screen = nearest.screen();
        candidate.barycentric = nearest.barycentric;
        candidate.edge = {from, to};
        add(candidate);
    }

    /// It is found at its samples, and at its centre and along its middle in case it is thinner than a pixel.
    void open_implicit(const Patch& patch) {
        const ObjectView& object = tile_.objects[patch.object];
        if (const glm::dvec3 center = object.to_view.apply(object.shape().bounds.center());
            sight_.projection.keeps(center, 0)) {
            add_by_ray(patch.object, glm::dvec2(sight_.projection.project(center)));
        }
        if (const Outline skeleton = sight_.skeleton_of(object, aim_.area, outliner_); !skeleton.empty()) {
            add_by_ray(patch.object, closest_in(skeleton, aim_.cursor, aim_.scale));
        }
        add_nearest_sample(patch.object, [&](const PixelBox& pixels, auto wanted, auto visit) {
            each_shown_sample(sight_, tile_, patch, pixels, wanted, visit);
        });
    }

    /// `search(pixels, wanted, visit)` is a call of `each_shown_sample`. The surface's boundary is somewhere
    /// between the nearest of its samples and the cursor.
    template <class Search>
    void add_nearest_sample(std::uint32_t object, Search search) {
        std::optional<glm::dvec2> nearest;
        double reach = findings_.limit_for(object) + aim_.pixel_diagonal();
        const auto wanted = [&](const glm::ivec2& block) {
            return aim_.distance_to(PixelBox{block, block + block_side - 1}.rect()) <= reach ? all_samples
                                                                                             : 0;
        };
        search(tile_.pixels.within(drawn_pixels(sight_.lens.map())), wanted, [&](const glm::dvec2& point) {
            if (aim_.distance_to(point) < reach) {
                reach = aim_.distance_to(point);
                nearest = point;
            }
            return true;
        });
        if (!nearest) {
            return;
        }
        add_by_ray(object, *nearest);
        glm::dvec2 outside = aim_.cursor;
        for (int i = 0; i < bisections; ++i) {
            const glm::dvec2 middle = (*nearest + outside) / 2.0;
            (sight_.hit_at(middle, tile_.objects[object].index) ? *nearest : outside) = middle;
        }
        add_by_ray(object, *nearest);
    }

    void add_by_ray(std::uint32_t object, const glm::dvec2& point) {
        const ObjectView& view = tile_.objects[object];
        if (const auto hit = aim_.distance_to(point) <= findings_.limit() && aim_.viewport.contains(point)
                                 ? sight_.hit_at(point, view.index)
                                 : std::nullopt) {
            add({object, {{point, sight_.to_screen(glm::dvec3(hit->position)).z}, &view}, hit});
        }
    }

    const Sight<T>& sight_;
    const Aim& aim_;
    Feature feature_;
    Tile& tile_;
    const OcclusionTest<T>& occlusion_;
    const Findings<T>& findings_;
    Outliner outliner_;
    std::vector<Entry> heap_;
    std::vector<Patch> boxes_;
    std::vector<Candidate> candidates_;
};

}  // namespace raypick::detail
