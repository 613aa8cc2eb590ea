// A ray through a scene: its tree of objects, then each object's shape in local space.
#pragma once

#include <raypick/detail/mesh_tree/mesh_search.hpp>
#include <raypick/detail/scene/participation.hpp>

namespace raypick::detail {

/// One world ray against one object. It carries each local hit back to the world, and on to the scene's sink.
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
          local_(enter<T>(placement_, shape_.bounds,
                          {glm::dvec3(world.origin), glm::dvec3(world.direction), world.t_min, sink.t_max})) {
    }

    void run() {
        if (!shape_.has_tree()) {
            auto forwarder = make_forwarder(local_.ray.t_max);
            shape_.trace(local_.ray, seam(), forwarder);
            return;
        }
        shape_.with_tree<T>([this](const auto& tree) { this->search_tree(tree); });
    }

private:
    template <Scalar Real>
    void search_tree(const MeshTree<Real>& tree) {
        const Ray<Real> ray = ray_cast<Real>(local_.ray);
        if (!is_valid(ray)) {
            return;
        }
        // With no predicate only the object's best hit matters, unless it falls just outside the world's
        // range.
        std::optional<Hit<Real>> hit;
        if (sink_.takes_one() && !is_flat() &&
            MeshSearch<Real>(ray, tree, cull_).find_one(sink_.query, hit)) {
            if (!hit || pass_on(*hit) || (sink_.query == HitQuery::closest && world_t(hit->t) >= t_min_)) {
                return;
            }
        }
        auto forwarder = make_forwarder(ray.t_max);
        MeshSearch<Real>(ray, tree, cull_).send_to(forwarder);
    }

    template <Scalar Real>
    auto make_forwarder(Real t_max) {
        return ForwardingSink(t_max, sink_, [this](const Hit<Real>& local) {
            return !is_culled(cull_, local.front_facing) && pass_on(local) && sink_.query != HitQuery::all &&
                   !is_flat() && sink_.t_max == world_t(local.t);
        });
    }

    /// How far rounding may have moved this object from one that it touches, in its own units.
    [[nodiscard]] double seam() const {
        const InvertibleAffine& model = placement_.model;
        const Aabb<double>& bounds = shape_.bounds;
        const double size = lesser(greater(largest_magnitude(bounds.lo), largest_magnitude(bounds.hi)), 1e30);
        const double offset = largest_magnitude(model.inverse_linear * model.translation);
        return lesser(
            8 * (epsilon<float> * (size + largest_magnitude(local_.ray.origin)) + epsilon<T> * offset),
            size / 1024);
    }

    [[nodiscard]] bool is_flat() const { return placement_.extent == Extent::flat; }
    [[nodiscard]] T world_t(double local_t) const { return static_cast<T>(local_.start + local_t); }

    /// Returns whether the hit was in the world ray's range.
    template <Scalar Real>
    bool pass_on(const Hit<Real>& local) {
        // The two sides of a flat object are in one place, and the front is the one that shows.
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
            keep_side(kept_side(section, section_rounding_steps));
        }
    }

    /// `start` is as `traverse_ray` takes it, or null for the root.
    void all_objects(const Node<T>* start = nullptr) {
        for (const std::uint32_t index : scene_.boundless()) {
            if (!one_object(index)) {
                return;
            }
        }
        if (!scene_.nodes().empty() && ray_.t_min <= sink_.t_max) {
            start_ = start != nullptr ? start : scene_.nodes().data();
            dispatch<T>(*this);
        }
    }

    /// Returns whether the search goes on.
    RAYPICK_NOINLINE bool one_object(std::uint32_t index) {
        if (takes_part(filter_, layers_, scene_, index) && is_surface(scene_.shape_of(index).kind) &&
            ray_.t_min <= sink_.t_max && !is_unseen(scene_.placement_of(index), glm::dvec3(ray_.direction))) {
            ObjectSearch<T>(ray_, scene_, index, cull_of(filter_, scene_, index), sink_).run();
        }
        return !sink_.finished;
    }

    // The kernel for `dispatch`, and the visitor for `traverse_ray`.
    template <class Lanes>
    RAYPICK_INLINE void run() {
        traverse_ray(scene_.nodes().data(), *start_, WideSlabs<Lanes, T>(ray_), *this);
    }

    [[nodiscard]] RAYPICK_INLINE T t_max() const { return sink_.t_max; }

    RAYPICK_INLINE void prefetch(Child child) const {
        if (child.is_leaf()) {
            scene_.prefetch_for_ray(child.index());
        } else {
            prefetch_lines<4>(&scene_.nodes()[child.index()]);
        }
    }

    template <class Lanes>
    RAYPICK_INLINE bool visit(std::uint32_t index) {
        return one_object(index);
    }

private:
    /// What the sections keep is convex, so they only shorten the ray. It ends a little past the plane, by as
    /// much as rounding can move a hit on a face that lies in it.
    void keep_side(const HalfSpace& side) {
        const Ray<double> ray = ray_cast<double>(ray_);
        const double height = height_over(side, ray.origin);
        const double climb = glm::dot(glm::dvec3(side), ray.direction);
        const double t = climb == 0 ? 0 : saturated<T>(-height / climb);
        const double size = largest_magnitude(ray.at(t)) + std::abs(t) * largest_magnitude(ray.direction);
        const double padded_height = height + section_rounding_steps * epsilon<T> * lesser(size, 1e300);
        if (climb > 0) {
            ray_.t_min = greater(ray_.t_min, saturated<T>(-padded_height / climb));
        } else if (climb < 0) {
            sink_.t_max = lesser(sink_.t_max, saturated<T>(-padded_height / climb));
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

/// The closest hit that `accept` allows, on the objects that are on `layers` or on `only` one of them.
/// `accept` stands in for the filter's own.
template <Scalar T>
std::optional<SceneHit<T>> find_on_layers(const Ray<T>& ray, const SceneStore<T>& scene,
                                          const SceneFilter<T>& filter, LayerMask layers,
                                          const std::function<bool(const SceneHit<T>&)>& accept,
                                          std::uint32_t only = no_index) {
    BestHit<SceneHit<T>> collector(HitQuery::closest, ray.t_max, accept);
    if (layers != 0 && is_valid(ray)) {
        SceneSearch<T> search(ray, scene, filter, layers, collector);
        only == no_index ? search.all_objects() : static_cast<void>(search.one_object(only));
    }
    return collector.best;
}

/// The first thing on a ray that is in the way but cannot be picked, leaving aside what can also be picked.
template <Scalar T>
T t_max_before_blockers(const Ray<T>& ray, const SceneStore<T>& scene, const SceneFilter<T>& filter,
                        const std::function<bool(const SceneHit<T>&)>& accept) {
    const auto blocker = find_on_layers(ray, scene, filter, blockers_of(filter) & ~filter.layers, accept);
    return blocker ? blocker->t : ray.t_max;
}

}  // namespace raypick::detail
