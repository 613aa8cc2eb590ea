// A ray through a scene: its tree of objects, then each object's shape in local space.
#pragma once

#include <raypick/detail/scene/participation.hpp>

namespace raypick::detail {

/// One world ray against one object. It carries each local hit back to the world, and on to the scene's sink.
template <Scalar T>
class ObjectSearch {
public:
    ObjectSearch(const Ray<T>& world, const SceneData<T>& scene, std::uint32_t index, Cull cull,
                 HitSink<SceneHit<T>>& sink)
        : t_min_(world.t_min),
          scene_(scene),
          index_(index),
          cull_(cull),
          sink_(sink),
          object_(scene.objects[index]),
          local_(enter<T>(object_.placement, object_.shape->bounds,
                          {glm::dvec3(world.origin), glm::dvec3(world.direction), world.t_min, sink.reach})) {
    }

    void run() {
        if (!object_.shape->has_tree()) {
            auto relay = make_relay(local_.ray.t_max);
            object_.shape->cross(local_.ray, seam(), relay);
            return;
        }
        object_.shape->template with_tree<T>([this](const auto& tree) { this->search_tree(tree); });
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
            MeshSearch<Real>(ray, tree, cull_).find_one(sink_.wanted, hit)) {
            if (!hit || pass_on(*hit) || (sink_.wanted == Wanted::closest && world_t(hit->t) >= t_min_)) {
                return;
            }
        }
        auto relay = make_relay(ray.t_max);
        MeshSearch<Real>(ray, tree, cull_).send_to(relay);
    }

    template <Scalar Real>
    auto make_relay(Real t_max) {
        return Relay(t_max, sink_, [this](const Hit<Real>& local) {
            return !is_culled(cull_, local.front_facing) && pass_on(local) && sink_.wanted != Wanted::all &&
                   !is_flat() && sink_.reach == world_t(local.t);
        });
    }

    /// How far rounding may have moved this object from one that it touches, in its own units.
    [[nodiscard]] double seam() const {
        const InvertibleAffine& model = object_.placement.model;
        const Aabb<double>& bounds = object_.shape->bounds;
        const double size = lesser(greater(largest_magnitude(bounds.lo), largest_magnitude(bounds.hi)), 1e30);
        const double offset = largest_magnitude(model.inverse_linear * model.translation);
        return lesser(
            8 * (epsilon<float> * (size + largest_magnitude(local_.ray.origin)) + epsilon<T> * offset),
            size / 1024);
    }

    [[nodiscard]] bool is_flat() const { return object_.placement.extent == Extent::flat; }
    [[nodiscard]] T world_t(double local_t) const { return static_cast<T>(local_.start + local_t); }

    /// Returns whether the hit was in the world ray's range.
    template <Scalar Real>
    bool pass_on(const Hit<Real>& local) {
        // The two sides of a flat object are in one place, and the front is the one that shows.
        const T t = is_flat() && !local.front_facing ? std::nextafter(world_t(local.t), unbounded<T>)
                                                     : world_t(local.t);
        if (!is_within(t, {t_min_, sink_.reach})) {
            return false;
        }
        SceneHit<T> hit = on_object(hit_to_world<T>(object_.placement.model, local), scene_, index_);
        hit.t = t;
        if (is_finite(hit.position)) {
            sink_.add(hit);
        }
        return true;
    }

    T t_min_;
    const SceneData<T>& scene_;
    std::uint32_t index_;
    Cull cull_;
    HitSink<SceneHit<T>>& sink_;
    const ObjectRecord& object_;
    LocalRay local_;
};

/// Offers a sink the hits of a valid ray on the objects that are on some layers. It applies every part of the
/// filter but `accept`, which is the sink's to apply.
template <Scalar T>
class SceneSearch {
public:
    SceneSearch(const Ray<T>& ray, const SceneData<T>& scene, const SceneFilter<T>& filter, LayerMask layers,
                HitSink<SceneHit<T>>& sink)
        : ray_(ray), scene_(scene), filter_(filter), layers_(layers), sink_(sink) {
        for (const Plane<T>& section : filter.sections) {
            keep_side(kept_side(section, section_rounding_steps));
        }
    }

    /// `start` is as `traverse_ray` takes it, or null for the root.
    void all_objects(const Node<T>* start = nullptr) {
        for (const std::uint32_t index : scene_.boundless) {
            if (!one_object(index)) {
                return;
            }
        }
        if (!scene_.tree.nodes().empty() && ray_.t_min <= sink_.reach) {
            start_ = start != nullptr ? start : scene_.tree.nodes().data();
            dispatch<T>(*this);
        }
    }

    /// Returns whether the search goes on.
    RAYPICK_NOINLINE bool one_object(std::uint32_t index) {
        const ObjectRecord& object = scene_.objects[index];
        if (takes_part(filter_, layers_, scene_, index) && is_surface(object.shape->kind) &&
            ray_.t_min <= sink_.reach && !is_unseen(object.placement, glm::dvec3(ray_.direction))) {
            ObjectSearch<T>(ray_, scene_, index, cull_of(filter_, object), sink_).run();
        }
        return !sink_.finished;
    }

    // The kernel for `dispatch`, and the visitor for `traverse_ray`.
    template <class Lanes>
    RAYPICK_INLINE void run() {
        traverse_ray(scene_.tree.nodes().data(), *start_, WideSlabs<Lanes, T>(ray_), *this);
    }

    [[nodiscard]] RAYPICK_INLINE T reach() const { return sink_.reach; }

    RAYPICK_INLINE void prefetch(Child child) const {
        if (child.is_leaf()) {
            prefetch_lines<2>(&scene_.objects[child.index()].placement.model.translation);
        } else {
            prefetch_lines<4>(&scene_.tree.nodes()[child.index()]);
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
            sink_.reach = lesser(sink_.reach, saturated<T>(-padded_height / climb));
        } else if (padded_height < 0) {
            ray_.t_min = unbounded<T>;
            sink_.reach = -unbounded<T>;
        }
    }

    Ray<T> ray_;
    const SceneData<T>& scene_;
    const SceneFilter<T>& filter_;
    LayerMask layers_;
    const Node<T>* start_ = nullptr;
    HitSink<SceneHit<T>>& sink_;
};

/// The closest hit that `accept` allows, on the objects that are on `layers` or on `only` one of them.
/// `accept` stands in for the filter's own.
template <Scalar T>
std::optional<SceneHit<T>> find_on_layers(const Ray<T>& ray, const SceneData<T>& scene,
                                          const SceneFilter<T>& filter, LayerMask layers,
                                          const std::function<bool(const SceneHit<T>&)>& accept,
                                          std::uint32_t only = no_index) {
    BestHit<SceneHit<T>> collector(Wanted::closest, ray.t_max, accept);
    if (layers != 0 && is_valid(ray)) {
        SceneSearch<T> search(ray, scene, filter, layers, collector);
        only == no_index ? search.all_objects() : static_cast<void>(search.one_object(only));
    }
    return collector.best;
}

/// The first thing on a ray that is in the way but cannot be picked, leaving aside what can also be picked.
template <Scalar T>
T reach_before_blockers(const Ray<T>& ray, const SceneData<T>& scene, const SceneFilter<T>& filter,
                        const std::function<bool(const SceneHit<T>&)>& accept) {
    const auto blocker = find_on_layers(ray, scene, filter, blockers_of(filter) & ~filter.layers, accept);
    return blocker ? blocker->t : ray.t_max;
}

}  // namespace raypick::detail
