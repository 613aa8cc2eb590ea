// Traces a ray through a scene: first the BVH of objects, then each object's shape in its local space.
#pragma once

#include <raypick/detail/mesh_tree/mesh_search.hpp>
#include <raypick/detail/scene/participation.hpp>

namespace raypick::detail {

/// Intersects one world ray with one object. It transforms each local hit to world space, and offers it to
/// the scene's sink.
template <Scalar T>
class ObjectSearch {
public:
    ObjectSearch(const Ray<T>& world, const SceneStore<T>& scene, std::uint32_t index, Cull cull,
                 HitSink<SceneHit<T>>& sink)
        : t_min_(world.t_min),
          scene_(scene),
          index_(index),
          cull_(cull),
          sink_(sink),
          shape_(scene.shape_of(index)),
          placement_(scene.placement_of(index)),
          local_(make_local_ray<T>(
              placement_, shape_.bounds,
              {glm::dvec3(world.origin), glm::dvec3(world.direction), world.t_min, sink.t_max})) {}

    void run() {
        if (!shape_.has_tree()) {
            auto forwarder = make_forwarder(local_.ray.t_max);
            shape_.trace(local_.ray, seam(), forwarder);
            return;
        }
        shape_.with_tree<T>([this](const auto& tree) { this->search_tree(tree); });
    }

private:
    /// The width of a seam, in rounding errors of the coordinates involved. It is tuned: too few let a ray
    /// slip between neighbouring fields, and more extend each field further past its box.
    static constexpr double seam_rounding_steps = 8;
    /// A seam is at most this fraction of the shape's largest coordinate, however far away the ray starts.
    static constexpr double max_relative_seam = 1.0 / 1024;

    template <Scalar Real>
    void search_tree(const MeshTree<Real>& tree) {
        const Ray<Real> ray = convert_ray<Real>(local_.ray);
        if (!is_valid(ray)) {
            return;
        }
        // With no predicate only the object's best hit matters. The local ray's range is slightly wider than
        // the world ray's, so if that hit falls just outside the world range, the full search below runs.
        std::optional<Hit<Real>> hit;
        if (sink_.takes_one() && !is_flat() &&
            MeshSearch<Real>(ray, tree, cull_).find_one(sink_.query, hit)) {
            if (!hit || offer_hit(*hit) || (sink_.query == HitQuery::closest && world_t(hit->t) >= t_min_)) {
                return;
            }
        }
        auto forwarder = make_forwarder(ray.t_max);
        MeshSearch<Real>(ray, tree, cull_).send_to(forwarder);
    }

    /// Returns a sink for local hits. It shortens the local ray whenever a hit shortens the world ray.
    template <Scalar Real>
    auto make_forwarder(Real t_max) {
        return ForwardingSink(t_max, sink_, [this](const Hit<Real>& local) {
            return !is_culled(cull_, local.front_facing) && offer_hit(local) &&
                   sink_.query != HitQuery::all && !is_flat() && sink_.t_max == world_t(local.t);
        });
    }

    /// Returns how wide a gap rounding may have opened between this object and one that it touches, in local
    /// units.
    [[nodiscard]] double seam() const {
        const InvertibleAffine& model = placement_.model;
        const Aabb<double>& bounds = shape_.bounds;
        const double size = lesser(greater(largest_magnitude(bounds.lo), largest_magnitude(bounds.hi)),
                                   max_bounded_coordinate);
        const double offset = largest_magnitude(model.inverse_linear * model.translation);
        return lesser(seam_rounding_steps * (epsilon<float> * (size + largest_magnitude(local_.ray.origin)) +
                                             epsilon<T> * offset),
                      size * max_relative_seam);
    }

    [[nodiscard]] bool is_flat() const { return placement_.extent == Extent::flat; }
    [[nodiscard]] T world_t(double local_t) const { return static_cast<T>(local_.start + local_t); }

    /// Offers the scene's sink a local hit, in world space. Returns whether it was in the world ray's range.
    template <Scalar Real>
    bool offer_hit(const Hit<Real>& local) {
        // The two sides of a flat object coincide. The back is moved one step further, so that the front
        // wins.
        const T t = is_flat() && !local.front_facing ? std::nextafter(world_t(local.t), unbounded<T>)
                                                     : world_t(local.t);
        if (!is_within(t, {t_min_, sink_.t_max})) {
            return false;
        }
        SceneHit<T> hit = scene_.hit_on(index_, hit_to_world<T>(placement_.model, local));
        hit.t = t;
        if (is_finite(hit.position)) {
            sink_.add(hit);
        }
        return true;
    }

    T t_min_;
    const SceneStore<T>& scene_;
    std::uint32_t index_;
    Cull cull_;
    HitSink<SceneHit<T>>& sink_;
    const AnyShape& shape_;
    const Placement& placement_;
    LocalRay local_;
};

/// Offers a sink the hits of a valid ray on the objects that are on some layers. It applies every part of the
/// filter but `accept`, which is the sink's to apply.
template <Scalar T>
class SceneSearch {
public:
    SceneSearch(const Ray<T>& ray, const SceneStore<T>& scene, const SceneFilter<T>& filter, LayerMask layers,
                HitSink<SceneHit<T>>& sink)
        : ray_(ray), scene_(scene), filter_(filter), layers_(layers), sink_(sink) {
        for (const Plane<T>& section : filter.sections) {
            clip_ray_to(kept_side(section, section_rounding_steps));
        }
    }

    /// Searches the objects that are too large for the BVH, and then the BVH. `start` is the node to begin
    /// at, as in `traverse_ray`, or null for the root.
    void search_all(const Node<T>* start = nullptr) {
        for (const std::uint32_t index : scene_.unbounded_objects()) {
            if (!search_object(index)) {
                return;
            }
        }
        if (!scene_.nodes().empty() && ray_.t_min <= sink_.t_max) {
            start_ = start != nullptr ? start : scene_.nodes().data();
            dispatch<T>(*this);
        }
    }

    /// Searches one object, if it takes part in the query. Returns whether the search should continue.
    RAYPICK_NOINLINE bool search_object(std::uint32_t index) {
        if (takes_part(filter_, layers_, scene_, index) && is_surface(scene_.shape_of(index).kind) &&
            ray_.t_min <= sink_.t_max &&
            !is_seen_edge_on(scene_.placement_of(index), glm::dvec3(ray_.direction))) {
            ObjectSearch<T>(ray_, scene_, index, cull_of(filter_, scene_, index), sink_).run();
        }
        return !sink_.finished;
    }

    // The members below are the kernel for `dispatch`, and the visitor for `traverse_ray`.
    template <class Lanes>
    RAYPICK_INLINE void run() {
        traverse_ray(scene_.nodes().data(), *start_, WideSlabs<Lanes, T>(ray_), *this);
    }

    [[nodiscard]] RAYPICK_INLINE T t_max() const { return sink_.t_max; }

    RAYPICK_INLINE void prefetch(Child child) const {
        if (child.is_leaf()) {
            scene_.prefetch_for_ray(child.index());
        } else {
            prefetch_lines<prefetched_node_lines>(&scene_.nodes()[child.index()]);
        }
    }

    template <class Lanes>
    RAYPICK_INLINE bool visit(std::uint32_t index) {
        return search_object(index);
    }

private:
    /// How many cache lines of a node are prefetched. It is tuned: more hide more latency, but waste
    /// bandwidth on nodes that are never visited.
    static constexpr std::size_t prefetched_node_lines = 4;

    /// Clips the ray to the kept side of a section plane. The kept region is convex, so this only shortens
    /// the ray. The ray ends just past the plane, by as much as rounding can move a hit on a face in that
    /// plane.
    void clip_ray_to(const HalfSpace& side) {
        const Ray<double> ray = convert_ray<double>(ray_);
        const double height = plane_distance(side, ray.origin);
        const double slope = glm::dot(glm::dvec3(side), ray.direction);
        const double t = slope == 0 ? 0 : saturated<T>(-height / slope);
        const double size = largest_magnitude(ray.at(t)) + std::abs(t) * largest_magnitude(ray.direction);
        const double padded_height =
            height + section_rounding_steps * epsilon<T> * lesser(size, overflow_guard);
        if (slope > 0) {
            ray_.t_min = greater(ray_.t_min, saturated<T>(-padded_height / slope));
        } else if (slope < 0) {
            sink_.t_max = lesser(sink_.t_max, saturated<T>(-padded_height / slope));
        } else if (padded_height < 0) {
            ray_.t_min = unbounded<T>;
            sink_.t_max = -unbounded<T>;
        }
    }

    Ray<T> ray_;
    const SceneStore<T>& scene_;
    const SceneFilter<T>& filter_;
    LayerMask layers_;
    const Node<T>* start_ = nullptr;
    HitSink<SceneHit<T>>& sink_;
};

/// Returns the closest hit that `accept` allows on the objects on `layers`. If `only` is an object's index,
/// just that object is searched. `accept` replaces the filter's own predicate.
template <Scalar T>
std::optional<SceneHit<T>> closest_hit_on_layers(const Ray<T>& ray, const SceneStore<T>& scene,
                                                 const SceneFilter<T>& filter, LayerMask layers,
                                                 const std::function<bool(const SceneHit<T>&)>& accept,
                                                 std::uint32_t only = no_index) {
    BestHit<SceneHit<T>> collector(HitQuery::closest, ray.t_max, accept);
    if (layers != 0 && is_valid(ray)) {
        SceneSearch<T> search(ray, scene, filter, layers, collector);
        only == no_index ? search.search_all() : static_cast<void>(search.search_object(only));
    }
    return collector.best;
}

/// Returns the `t` of the first hit on a layer that blocks but cannot be picked, or else `ray.t_max`.
template <Scalar T>
T t_max_before_blockers(const Ray<T>& ray, const SceneStore<T>& scene, const SceneFilter<T>& filter,
                        const std::function<bool(const SceneHit<T>&)>& accept) {
    const auto blocker =
        closest_hit_on_layers(ray, scene, filter, blockers_of(filter) & ~filter.layers, accept);
    return blocker ? blocker->t : ray.t_max;
}

}  // namespace raypick::detail
