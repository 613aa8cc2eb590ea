// Traces a world ray through one object, in its local space.
#pragma once

#include <optional>

#include <raypick/detail/mesh_tree/mesh_search.hpp>
#include <raypick/detail/scene/participation.hpp>

namespace raypick::detail {

/// An object, and where a query takes it to be. That is its own placement, unless it follows the camera.
struct PlacedObject {
    std::uint32_t index;
    const Placement& placement;
};

/// Intersects one world ray with one object. It transforms each local hit to world space, and offers it to
/// the scene's sink.
template <Scalar T>
class ObjectSearch {
public:
    /// The search borrows all that it is given.
    RAYPICK_INLINE ObjectSearch(const Ray<T>& world, const SceneStore<T>& scene, const PlacedObject& object,
                                const FragmentRules& rules, HitSink<SceneHit<T>>& sink)
        : t_min_(world.t_min),
          scene_(scene),
          index_(object.index),
          rules_(rules),
          cull_(rules.shape_cull()),
          sink_(sink),
          shape_(scene.shape_of(object.index)),
          placement_(object.placement),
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
    void search_tree(const TreeView<Real>& view) {
        const Ray<Real> ray = convert_ray<Real>(local_.ray);
        if (!is_valid(ray)) {
            return;
        }
        if (view.deformer() != nullptr) {
            auto forwarder = make_forwarder(ray.t_max);
            view.deformer()->trace(ray, cull_, forwarder);
            return;
        }
        const MeshArrays<Real> tree = view.stored_mesh();
        // With no predicate only the object's best hit matters. The local ray's range is slightly wider than
        // the world ray's, so if that hit falls just outside the world range, the full search below runs.
        std::optional<Hit<Real>> hit;
        if (sink_.takes_one() && rules_.mask == nullptr && !is_flat() &&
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

    /// Offers the scene's sink a local hit, in world space. Returns false if it was outside the world ray's
    /// range, or the mask discarded it.
    template <Scalar Real>
    bool offer_hit(const Hit<Real>& local) {
        // The two sides of a flat object coincide. The back is moved one step further, so that the front
        // wins.
        const T t = is_flat() && local.front_facing == rules_.swaps_front
                        ? std::nextafter(world_t(local.t), unbounded<T>)
                        : world_t(local.t);
        if (!is_within(t, {t_min_, sink_.t_max}) ||
            !rules_.keeps(local.primitive, glm::dvec2(local.barycentric))) {
            return false;
        }
        SceneHit<T> hit = scene_.hit_on(index_, hit_to_world<T>(placement_.model, local));
        hit.t = t;
        rules_.orient(hit);
        if (is_finite(hit.position)) {
            sink_.add(hit);
        }
        return true;
    }

    T t_min_;
    const SceneStore<T>& scene_;
    std::uint32_t index_;
    const FragmentRules& rules_;
    Cull cull_;  ///< In the terms of the shape.
    HitSink<SceneHit<T>>& sink_;
    const AnyShape& shape_;
    const Placement& placement_;
    LocalRay local_;
};

}  // namespace raypick::detail
