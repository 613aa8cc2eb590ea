// The one place that says which corners, midpoints, centres and edges a leaf offers to a click or a snap.
#pragma once

#include <array>
#include <optional>

#include <raypick/detail/scene/face_center.hpp>
#include <raypick/detail/screen/element_hits.hpp>
#include <raypick/detail/select/pick_aperture.hpp>

namespace raypick::detail {

/// A point or a segment on one element of a leaf.
struct Target {
    unsigned element;
    std::array<glm::dvec2, 2> ends;  ///< In the element's barycentric coordinates. A point is both.
    Simplex view;                    ///< The same in view space.
};

/// Returns whether the outline of a section's cut counts among an object's edges.
template <Scalar T>
bool has_outline(const RenderContext<T>& context, const ObjectView& object) {
    return !context.filter.sections.empty() && object.kind == ShapeKind::mesh &&
           (object.rules.is_capped || object.shape().faces != nullptr);
}

/// Returns the faces that decide what a shape offers, or null if every element offers all that it has.
inline const ShapeFaces* deciding_faces(const AnyShape& shape, Feature feature) {
    return feature != Feature::anywhere && shape.kind != ShapeKind::points ? shape.faces : nullptr;
}

constexpr FeatureBits bits_of(Feature feature) {
    if (feature == Feature::corners || feature == Feature::midpoints) {
        return feature == Feature::corners ? corner_bits : midpoint_bits;
    }
    return feature == Feature::centers ? center_bit : edge_bits;
}

/// Returns false if nothing in a subtree or a leaf has a feature.
template <Scalar T>
RAYPICK_INLINE bool may_offer(const RenderContext<T>& context, const ObjectView& object,
                              const ScreenBox& screen_box, Feature feature) {
    const ShapeFaces* faces = deciding_faces(object.shape(), feature);
    if (bits_of(feature) == edge_bits && !screen_box.is_unclipped && has_outline(context, object)) {
        return true;
    }
    return feature != Feature::cut_corners &&
           (faces == nullptr || (faces->features_below(screen_box.child) & bits_of(feature)) != 0);
}

/// Returns whether a face may show. One that is edge-on has no inside to land on, but has its edges.
inline bool may_show(const ViewLeaf& leaf, unsigned element, Side side, Feature feature) {
    return (side != Side::none || (bits_of(feature) != center_bit && feature != Feature::anywhere &&
                                   leaf.simplex(leaf.local, element).has_area())) &&
           !is_culled(leaf.object->rules.cull, side);
}

/// Returns the hit at a place on an element, or nothing if the mask or the filter refuses it.
template <Scalar T>
std::optional<SceneHit<T>> accepted_hit(const RenderContext<T>& context, const ViewLeaf& leaf,
                                        unsigned element, const glm::dvec2& barycentric,
                                        ScreenClipper& clipper) {
    ElementHits<T> hits(context, leaf, element, side_of(context.projection, leaf, element, clipper));
    const SceneHit<T> hit = hits.at(leaf.object->rules.on_geometry(barycentric));
    return is_finite(hit.position) && is_finite(hit.normal) && hits.is_accepted(barycentric)
               ? std::optional(hit)
               : std::nullopt;
}

template <Scalar T>
class LeafTargets {
public:
    /// It borrows all that it is given. `Feature::anywhere` is only for segments and points.
    LeafTargets(const RenderContext<T>& context, const ViewLeaf& leaf, const Sought& sought,
                ScreenClipper& clipper)
        : context_(context),
          leaf_(leaf),
          object_(*leaf.object),
          sought_(sought),
          faces_(deciding_faces(object_.shape(), sought.feature)),
          clipper_(clipper) {}

    /// Calls `visit(target)` for each. The clip planes have yet to be applied.
    template <class Visit>
    void each(Visit visit) {
        const unsigned corners = corner_count(object_.kind);
        const Feature feature = corners == 1 ? Feature::corners : sought_.feature;
        const FeatureBits kind = bits_of(feature);
        const unsigned parts =
            feature == Feature::corners ? corners : (corners == 3 && kind != center_bit ? 3 : 1);
        const bool is_outlined = kind == edge_bits && has_outline(context_, object_);
        // For each vertex, this has one bit for each vertex that it has been paired with, so that a shared
        // part is tried once. A predicate may answer differently for each face, so with one nothing is
        // skipped.
        std::array<unsigned, leaf_capacity> tried{};
        const bool shares_parts = corners == 3 && kind != center_bit && !object_.has_predicate;
        for (const unsigned element : SetBits{leaf_.used}) {
            const unsigned own =
                (faces_ != nullptr ? faces_->features[leaf_.primitives[element]] & kind : kind) >>
                std::countr_zero(kind);
            if (own == 0 && !is_outlined) {
                continue;
            }
            const bool shows =
                corners < 3 ||
                may_show(leaf_, element, side_of(context_.projection, leaf_, element, clipper_), feature);
            // The faces round a cap give its outline and its corners, even if they are culled.
            const bool shows_cut = is_outlined && (shows || object_.rules.is_capped);
            if (shows_cut) {
                each_outline(element, visit);
            }
            const bool offers_own = feature == Feature::cut_corners ? shows_cut : shows;
            for (const unsigned corner : SetBits{offers_own ? own % (1U << parts) : 0}) {
                const std::size_t a = leaf_.vertex(element, corner);
                const std::size_t b =
                    feature == Feature::corners ? a : leaf_.vertex(element, next_of(corner));
                if (!shares_parts || (tried[a] >> b & 1U) == 0) {
                    tried[a] |= 1U << b;
                    tried[b] |= 1U << a;
                    offer_part(feature, element, corner,
                               {ViewLeaf::at(leaf_.view, a), ViewLeaf::at(leaf_.view, b)}, visit);
                }
            }
        }
    }

private:
    static Target point_along(const Target& edge, double fraction) {
        const glm::dvec2 barycentric = edge.ends[0] + fraction * (edge.ends[1] - edge.ends[0]);
        const glm::dvec3 view = edge.view.at({fraction, 0});
        return {edge.element, {barycentric, barycentric}, {{view, view, view}, 1}};
    }

    [[nodiscard]] Target segment(unsigned element, const glm::dvec2& from, const glm::dvec2& to) const {
        const Simplex whole = leaf_.simplex(leaf_.view, element);
        return {element, {from, to}, {{whole.at(from), whole.at(to), whole.at(from)}, 2}};
    }

    template <class Visit>
    void offer_part(Feature feature, unsigned element, unsigned corner, const std::array<glm::dvec3, 2>& view,
                    Visit& visit) const {
        const Target edge{
            element, {start_of(corner), start_of(next_of(corner))}, {{view[0], view[1], view[0]}, 2}};
        const std::uint32_t primitive = leaf_.primitives[element];
        if (feature == Feature::corners) {
            visit(point_along(edge, 0));
        } else if (feature == Feature::midpoints) {
            const Link* link = link_at(3 * primitive + corner);
            const double fraction = link != nullptr ? faces_->chains[link->chain].midpoint : 0.5;
            visit(point_along(edge, link != nullptr && link->is_reversed ? 1 - fraction : fraction));
        } else if (feature == Feature::centers) {
            const glm::dvec2 center = faces_ != nullptr
                                          ? faces_->centers[faces_->face_index[primitive]].barycentric
                                          : glm::dvec2(1.0 / 3);
            visit(point_along(segment(element, center, center), 0));
        } else {
            offer_edge(edge, feature == Feature::feet ? link_at(3 * primitive + corner) : nullptr, visit);
        }
    }

    [[nodiscard]] const Link* link_at(HalfEdge half_edge) const {
        const std::uint32_t link = faces_ != nullptr ? faces_->link_of<T>(half_edge) : no_index;
        return link != no_index ? &faces_->links[link] : nullptr;
    }

    /// Offers an edge, or the sought points on it. `link` is null unless the edge is one piece of a chain.
    template <class Visit>
    void offer_edge(const Target& edge, const Link* link, Visit& visit) const {
        if (sought_.feature == Feature::feet) {
            offer_foot(edge, link, visit);
        } else if (sought_.feature != Feature::cut_corners) {
            visit(edge);
        } else {
            for (std::size_t i = Projection::first_section; i < context_.projection.clip_planes.size(); ++i) {
                if (const auto fraction = cut_between(i, edge.view.corners[0], edge.view.corners[1])) {
                    visit(point_along(edge, *fraction));
                }
            }
        }
    }

    /// Returns how far along a segment in view space it meets one of the clip planes. One that ends in the
    /// plane meets it only if it comes from the side that is kept, and one that lies in the plane does not.
    [[nodiscard]] std::optional<double> cut_between(std::size_t plane, const glm::dvec3& from,
                                                    const glm::dvec3& to) const {
        const Projection& projection = context_.projection;
        const double in_plane =
            section_rounding_steps * leaf_.rounding.world + projection.thickness_of(plane);
        const double start = plane_distance(projection.clip_planes[plane], from);
        const double end = plane_distance(projection.clip_planes[plane], to);
        return (start > in_plane) != (end > in_plane)
                   ? std::optional(clamped(start / (start - end), 0.0, 1.0))
                   : std::nullopt;
    }

    template <class Visit>
    void offer_foot(const Target& edge, const Link* link, Visit& visit) const {
        const Simplex local = leaf_.simplex(leaf_.local, edge.element);
        const glm::dvec3 start = object_.model().apply(local.at(edge.ends[0]));
        const glm::dvec3 step = object_.model().linear * (local.at(edge.ends[1]) - local.at(edge.ends[0]));
        const double length = glm::length(step);
        const double foot = glm::dot(sought_.foot_from - start, unit(step));
        const double slack = on_surface_steps * leaf_.rounding.world;
        if (!is_finite(foot) || length < tiny<double>) {
            return;
        }
        // Outside a curve, the perpendicular may fall between those of two pieces, and meets their joint.
        if (const bool is_past_end = foot > length;
            (foot >= -slack && foot <= length + slack) ||
            (link != nullptr &&
             turns_away(*link, is_past_end != link->is_reversed ? LinkEnd::finish : LinkEnd::start))) {
            visit(point_along(edge, clamped(foot, 0.0, length) / length));
        }
    }

    /// Returns whether a chain goes on beyond one end of a link, and away from `Sought::foot_from`.
    [[nodiscard]] bool turns_away(const Link& link, LinkEnd end) const {
        const Chain& chain = faces_->chains[link.chain];
        const std::uint32_t count = chain.end_link - chain.first_link;
        const auto index = static_cast<std::uint32_t>(&link - faces_->links.data()) - chain.first_link;
        const auto world_end = [&](const Link& of) {
            return object_.model().apply(end_of_link<T>(object_.shape(), faces_->leaf_lanes, of, end));
        };
        const glm::dvec3 joint = world_end(link);
        const std::uint32_t further =
            chain.is_closed ? count - 1 : (end == LinkEnd::finish ? count - 1 - index : index);
        for (std::uint32_t steps = 1; steps <= further; ++steps) {
            const std::uint32_t next =
                (end == LinkEnd::finish ? index + steps : index + count - steps) % count;
            if (const glm::dvec3 beyond = world_end(faces_->links[chain.first_link + next]);
                beyond != joint) {
                return glm::dot(sought_.foot_from - joint, beyond - joint) <= 0;
            }
        }
        return false;
    }

    /// Offers the segment in which each section plane meets the kept part of a face. That is one of the
    /// face's own edges if the plane passes through two of its corners.
    template <class Visit>
    void each_outline(unsigned element, Visit& visit) const {
        const Simplex view = leaf_.simplex(leaf_.view, element);
        for (std::size_t i = Projection::first_section; i < context_.projection.clip_planes.size(); ++i) {
            std::array<glm::dvec2, 2> ends{};
            std::size_t count = 0;
            for (unsigned from = 0; from < 3; ++from) {
                if (const auto fraction = cut_between(i, view.corners[from], view.corners[next_of(from)])) {
                    ends[count++] = glm::mix(start_of(from), start_of(next_of(from)), *fraction);
                }
            }
            if (count == 2 && leaf_.simplex(leaf_.local, element).has_area()) {
                offer_edge(segment(element, ends[0], ends[1]), nullptr, visit);
            }
        }
    }

    const RenderContext<T>& context_;
    const ViewLeaf& leaf_;
    const ObjectView& object_;
    const Sought& sought_;
    const ShapeFaces* faces_;
    ScreenClipper& clipper_;
};

}  // namespace raypick::detail
