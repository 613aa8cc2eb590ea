// The point of an object that is nearest to the cursor on the screen, within a radius.
#pragma once

#include <numbers>
#include <optional>
#include <vector>

#include <raypick/bvh/element_walk.hpp>
#include <raypick/select/sight.hpp>

namespace raypick {

/// In the order that they win a pick.
enum class ElementKind { point, line, surface };

/// On a line, `barycentric.x` says how far along the segment it is.
template <Scalar T>
struct Pick : SceneHit<T> {
    ElementKind kind = ElementKind::surface;
    WindowPoint window = {};  ///< Where it is on the screen.
    double distance = 0;      ///< From the cursor, in the cursor's units.
};

namespace detail {

inline ElementKind kind_of(const AnyShape& shape) {
    return static_cast<ElementKind>(shape.corners - 1);
}

/// Distances on the screen that differ by less than this are equal, and then the nearer in depth wins.
inline constexpr double screen_tie = 1e-3;

template <Scalar T>
bool is_nearer(const Pick<T>& a, const Pick<T>& b) {
    return std::abs(a.distance - b.distance) > screen_tie ? a.distance < b.distance : comes_before(a, b);
}

inline glm::dvec2 on_circle(const glm::dvec2& center, double radius, double turns) {
    return center + radius * glm::dvec2(std::cos(2 * std::numbers::pi * turns),
                                        std::sin(2 * std::numbers::pi * turns));
}

template <Scalar T>
class NearbySearch {
public:
    /// Finds only what `blockers` do not hide, and what is no further than `t_max` from the near plane.
    NearbySearch(const Sight<T>& sight, const glm::dvec2& cursor, double radius, LayerMask blockers,
                 T t_max = unbounded<T>)
        : sight_(sight),
          cursor_(cursor),
          radius_(radius),
          blockers_(blockers),
          t_max_(t_max),
          projector_(sight.projector({cursor - radius, cursor + radius})) {}

    /// The objects that can be picked and whose boxes come within the radius, nearest first.
    [[nodiscard]] std::vector<std::uint32_t> objects() {
        std::vector<std::uint32_t> found;
        projector_.set_model({});
        sight_.scene.walk_objects([this](const Aabb<double>& box) { return probe(box); },
                                  [&](std::uint32_t index, Overlap) {
                                      if (admits(sight_.filter, sight_.filter.layers, sight_.scene, index)) {
                                          found.push_back(index);
                                      }
                                      return true;
                                  },
                                  radius_);
        return found;
    }

    /// The object's nearest point, unless `rival` is nearer.
    std::optional<Pick<T>> nearest_on(std::uint32_t index, const std::optional<Pick<T>>& rival = {}) {
        const ObjectRecord& object = sight_.scene.objects[index];
        best_ = rival;
        limit_ = rival ? lesser(radius_, rival->distance + screen_tie) : radius_;
        projector_.set_model(object.placement.model);
        if (object.shape->has_tree()) {
            object.shape->template with_tree<T>([&](const auto& tree) {
                walk_elements(
                    tree, object.shape->corners, [this](const Aabb<double>& box) { return probe(box); },
                    [&](const Simplex& simplex, std::uint32_t primitive, Overlap) {
                        try_element({index, simplex, primitive, tree.front_face});
                        return true;
                    },
                    limit_);
            });
        } else {
            try_rays(index);
        }
        return best_;
    }

private:
    struct Element {
        std::uint32_t object;
        const Simplex& simplex;
        std::uint32_t primitive;
        Winding front_face;
    };

    [[nodiscard]] Probe probe(const Aabb<double>& box) const {
        const auto footprint = projector_.footprint(box);
        return footprint ? Probe{Overlap::crossing, footprint->rect.distance_to(cursor_)} : Probe{};
    }

    /// False if the point is refused or hidden, so that a neighbouring one is worth a try.
    bool offer(const std::optional<SceneHit<T>>& hit, const glm::dvec2& window) {
        if (!hit || hit->t > t_max_) {
            return false;
        }
        const Pick<T> pick{*hit,
                           kind_of(*sight_.scene.objects[hit->object.index].shape),
                           {window.x, window.y},
                           glm::distance(window, cursor_)};
        if (best_ && !is_nearer(pick, *best_)) {
            return true;
        }
        if (sight_.is_hidden(hit->position, blockers_)) {
            return false;
        }
        best_ = pick;
        limit_ = lesser(radius_, pick.distance + screen_tie);
        return true;
    }

    /// A triangle that is not under the cursor is nearest to it on an edge.
    void try_element(const Element& element) {
        const auto outline = projector_.outline(element.simplex);
        for (std::size_t i = 0; i < (outline.size() == 2 ? 1 : outline.size()); ++i) {
            try_edge(element, outline[i], outline[(i + 1) % outline.size()]);
        }
    }

    /// Tries the edge's nearest point, and if that is hidden, steps away from it in both directions.
    void try_edge(const Element& element, const ScreenCorner& from, const ScreenCorner& to) {
        const double length = glm::distance(from.window, to.window);
        // An edge that points at the eye is a dot, and shows its near end.
        const double nearest =
            length < screen_tie ? (to.w < from.w ? 1 : 0) : closest_part(cursor_, from.window, to.window);
        const double stride = greater(0.5, radius_ / 32) / greater(length, screen_tie);
        for (const double step : {stride, -stride}) {
            for (int count = step > 0 ? 0 : 1;; ++count) {
                const double part = nearest + count * step;
                const glm::dvec2 window = glm::mix(from.window, to.window, part);
                if (part < 0 || part > 1 || glm::distance(window, cursor_) > limit_ ||
                    offer(sight_.hit_on(element.object, element.simplex, element.primitive,
                                        barycentric_along(from, to, part), element.front_face),
                          window)) {
                    break;
                }
            }
        }
    }

    /// Local points that are likely to be on or in a shape that is too small or thin for the rings to find:
    /// its middle, and the part that is closest to the cursor's ray, found by going back and forth between
    /// the two.
    [[nodiscard]] std::vector<glm::dvec3> landmarks(const ObjectRecord& object) const {
        std::vector<glm::dvec3> points{object.shape->bounds.center()};
        if (const auto world = sight_.ray_at(cursor_); world && object.placement.extent == Extent::solid) {
            const Ray<double> ray = ray_to_local(object.placement.model, ray_cast<double>(*world));
            const glm::dvec3 along = unit(ray.direction);
            std::optional<SurfacePoint> closest = SurfacePoint{points[0], along};
            glm::dvec3 on_ray = points[0];
            for (int round = 0; round < 32 && closest; ++round) {
                on_ray = ray.origin + glm::dot(closest->position - ray.origin, along) * along;
                closest = object.shape->closest(on_ray);
            }
            // That is on the outline, where a ray may pass either side, so go a little further in.
            for (const double further : {1e-4, 1e-3, 1e-2, 1e-1}) {
                if (closest) {
                    points.push_back(closest->position + further * (closest->position - on_ray));
                }
            }
        }
        return points;
    }

    /// A shape with no elements is felt for with rays: at its landmarks, then on widening rings.
    void try_rays(std::uint32_t index) {
        const auto feel = [&](const glm::dvec2& window) {
            return glm::distance(window, cursor_) <= limit_ &&
                   offer(sight_.hit_at(window, sight_.filter.layers, index), window);
        };
        const ObjectRecord& object = sight_.scene.objects[index];
        const Aabb<double>& bounds = object.shape->bounds;
        const auto footprint = SceneData<T>::world_box(object) ? projector_.footprint(bounds)
                                                               : Footprint{projector_.area(), false};
        if (!footprint || footprint->rect.distance_to(cursor_) > limit_) {
            return;
        }
        for (const glm::dvec3& landmark : landmarks(object)) {
            if (is_finite(landmark) && projector_.keeps(landmark)) {
                feel(projector_.project(landmark).window);
            }
        }
        const double spacing = greater(0.5, radius_ / 16);
        for (int ring = 1; ring * spacing <= limit_; ++ring) {
            for (int spoke = 0; spoke < 6 * ring; ++spoke) {
                const glm::dvec2 window =
                    on_circle(cursor_, ring * spacing * (1 - 1e-9), spoke / (6.0 * ring));
                if (footprint->rect.distance_to(window) == 0) {
                    feel(window);
                }
            }
        }
    }

    const Sight<T>& sight_;
    glm::dvec2 cursor_;
    double radius_;
    LayerMask blockers_;
    T t_max_;
    Projector projector_;
    std::optional<Pick<T>> best_;
    double limit_ = 0;
};

}  // namespace detail
}  // namespace raypick
