// Traces a ray through a scene: first the BVH of objects, then each object's shape in its local space.
#pragma once

#include <raypick/detail/scene/cap_search.hpp>
#include <raypick/detail/scene/draw_order.hpp>

namespace raypick::detail {

/// Offers a sink the hits of a valid ray on the objects that are on some layers. It applies every part of the
/// filter but `accept`, which is the sink's to apply.
template <Scalar T>
class SceneSearch {
public:
    SceneSearch(const Ray<T>& ray, const SceneStore<T>& scene, const SceneFilter<T>& filter, LayerMask layers,
                HitSink<SceneHit<T>>& sink, const IgnoredObjects* ignored = nullptr)
        : ray_(ray), scene_(scene), filter_(filter), ignored_(ignored), layers_(layers), sink_(sink) {
        for (const Plane<T>& section : filter.sections) {
            clip_ray_to(section);
        }
    }

    /// Leaves out the objects that would not win a tie with `rank`, which is borrowed.
    void keep_to_rivals_of(const DrawRank& rank) { rival_ = &rank; }

    /// Searches one pass: the objects that are too large for its BVH, and then the BVH. `start` is the node
    /// to begin at, as in `traverse_ray`, or null for the root.
    void search_all(Pass pass, const Node<T>* start = nullptr) {
        const ObjectTree<T>& tree = scene_.tree(pass);
        for (const std::uint32_t index : tree.unbounded) {
            if (!search_object(index)) {
                return;
            }
        }
        if (!tree.nodes.empty() && ray_.t_min <= sink_.t_max) {
            nodes_ = tree.nodes.view();
            start_ = start != nullptr ? start : &nodes_[0];
            dispatch<T>(*this);
        }
    }

    /// Searches one object where the scene has it. Returns whether the search should continue.
    RAYPICK_NOINLINE bool search_object(std::uint32_t index) {
        // The two calls do the same, but the first is compiled for the default style alone.
        if (scene_.style_of(index) == nullptr && rival_ == nullptr) {
            search_inline({index, scene_.placement_of(index)});
        } else if (is_fixed_in_space(scene_, index) && (rival_ == nullptr || is_rival(index))) {
            search_placed({index, scene_.placement_of(index)});
        }
        return !sink_.finished;
    }

    /// Searches one object, if it takes part in the query.
    RAYPICK_NOINLINE void search_placed(const PlacedObject& object) { search_inline(object); }

    /// Searches only the caps of an object that takes part, and is capped.
    RAYPICK_NOINLINE void search_caps(const PlacedObject& object, Cull cull) {
        for (const Plane<T>& section : filter_.sections) {
            if (const auto cap = cap_hit(ray_, sink_.t_max, section, scene_, object);
                cap && !is_culled(cull, cap->front_facing) && !sink_.finished) {
                sink_.add(*cap);
            }
        }
    }

    // The members below are the kernel for `dispatch`, and the visitor for `traverse_ray`.
    template <class Lanes>
    RAYPICK_INLINE void run() {
        traverse_ray<Lanes>(nodes_, *start_,
                            SlabsWithParts<Lanes, T>{WideSlabs<Lanes, T>(ray_), scene_.parts()}, *this);
    }

    [[nodiscard]] RAYPICK_INLINE T t_max() const { return sink_.t_max; }

    /// A large scene's tree is mostly not in the cache, so all of a node is asked for at once.
    RAYPICK_INLINE void prefetch(Child child) const {
        if (child.is_leaf()) {
            scene_.prefetch_for_ray(child.index());
        } else {
            prefetch_lines<sizeof(Node<float>) / cache_line>(&nodes_[child.index()]);
        }
    }

    template <class Lanes>
    RAYPICK_INLINE bool visit(std::uint32_t index) {
        return search_object(index);
    }

private:
    RAYPICK_INLINE void search_inline(const PlacedObject& object) {
        const DrawStyle* style = scene_.style_of(object.index);
        if (takes_part(filter_, layers_, scene_, object.index, ignored_) &&
            is_surface(scene_.shape_of(object.index).kind) && ray_.t_min <= sink_.t_max &&
            !is_seen_edge_on(object.placement, glm::dvec3(ray_.direction))) {
            const FragmentRules rules =
                fragment_rules(filter_, scene_.shape_of(object.index), style, object.placement);
            if (rules.is_capped) {
                search_caps(object, rules.cull);
            }
            if (!rules.is_capped || !sink_.finished) {
                ObjectSearch<T>(ray_, scene_, object, rules, sink_).run();
            }
        }
    }

    /// Clips the ray to the kept side of a section plane. The kept region is convex, so this only shortens
    /// the ray.
    void clip_ray_to(const Plane<T>& section) {
        const Interval<T> kept = kept_range(ray_, section);
        ray_.t_min = greater(ray_.t_min, kept.enter);
        sink_.t_max = lesser(sink_.t_max, kept.exit);
    }

    [[nodiscard]] bool is_rival(std::uint32_t index) const {
        const DrawRank rank = rank_of(scene_, index);
        return rank.stacking_on(*rival_) == 0 && rank.has_tie_rule_with(*rival_) &&
               rank.wins_tie_with(*rival_);
    }

    Ray<T> ray_;
    const SceneStore<T>& scene_;
    const SceneFilter<T>& filter_;
    const IgnoredObjects* ignored_;
    LayerMask layers_;
    const DrawRank* rival_ = nullptr;
    typename ObjectTree<T>::Nodes nodes_;
    const Node<T>* start_ = nullptr;
    HitSink<SceneHit<T>>& sink_;
};

}  // namespace raypick::detail
