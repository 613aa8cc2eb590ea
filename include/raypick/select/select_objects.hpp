// Box, circle and lasso selection of whole objects.
#pragma once

#include <raypick/select/selection.hpp>
#include <raypick/select/sweep.hpp>
#include <raypick/view/camera.hpp>

namespace raypick {
namespace detail {

template <Scalar T, Scalar Real>
bool is_tree_enclosed(Sweep<T>& sweep, const MeshTree<Real>& tree, unsigned corners) {
    // The walk looks for anything outside the region, so a box that is inside is the one to skip.
    const auto probe = [&sweep](const Aabb<double>& box) {
        const auto footprint = sweep.whole_footprint(box);
        return Probe{!footprint || sweep.region.overlap(footprint->rect) == Overlap::inside
                         ? Overlap::outside
                         : Overlap::crossing};
    };
    return walk_elements(tree, corners, probe, [&](const Simplex& simplex, std::uint32_t primitive, Overlap) {
        return sweep.encloses(simplex) || !simplex.is_drawn() ||
               !sweep.passes({simplex, primitive, tree.front_face}, Sweep<T>::center_of(simplex));
    });
}

/// Looks for the shape outside the region: along its skeleton, coarsely all over its footprint, which may
/// reach off the screen, and then at each pixel.
template <Scalar T>
bool is_shape_enclosed(Sweep<T>& sweep, std::uint32_t index) {
    const Sight<T>& sight = sweep.sight;
    const ObjectRecord& object = sight.scene.objects[index];
    const auto footprint =
        SceneData<T>::world_box(object) ? sweep.whole_footprint(object.shape->bounds) : std::nullopt;
    if (!footprint || sweep.region.overlap(footprint->rect) == Overlap::inside) {
        return footprint.has_value();
    }
    const auto sticks_out = [&](const glm::dvec2& window) {
        const auto ray = sweep.region.contains(window)
                             ? std::nullopt
                             : sight.lens.ray(sight.lens.map().to_ndc(WindowPoint{window.x, window.y}));
        return ray && find_on_layers(ray_cast<T>(*ray), sight.scene, sight.filter, sight.filter.layers,
                                     Wanted::any, index);
    };
    constexpr int steps = 64;
    const Outline bone = sweep.whole_outline(object.shape->skeleton);
    const auto on_bone = [&](const glm::ivec2& nth) {
        return !bone.empty() &&
               sticks_out(glm::mix(bone.front().window, bone.back().window, nth.x / double{steps}));
    };
    const auto in_footprint = [&](const glm::ivec2& nth) {
        return sticks_out(glm::mix(footprint->rect.lo, footprint->rect.hi, glm::dvec2(nth) / double{steps}));
    };
    const PixelGrid grid(sight.lens.map(), footprint->rect, 4096);
    const PixelGrid::Cells cells = grid.around(footprint->rect);
    return !PixelGrid::Cells{{0, 0}, {steps, 0}}.any(on_bone) &&
           !PixelGrid::Cells{{0, 0}, {steps, steps}}.any(in_footprint) &&
           !PixelGrid::Cells{cells.first - 1, cells.last + 1}.any(
               [&](const glm::ivec2& cell) { return sticks_out(grid.center(cell)); });
}

template <Scalar T>
bool selects_object(Sweep<T>& sweep, std::uint32_t index, const SelectOptions<T>& options) {
    const AnyShape& shape = *sweep.sight.scene.objects[index].shape;
    if (options.containment == Containment::center) {
        if (!SceneData<T>::world_box(sweep.sight.scene.objects[index]) ||
            !sweep.holds(shape.bounds.center())) {
            return false;
        }
        if (sweep.takes_all_inside()) {
            return true;
        }
    }
    const bool must_be_enclosed = options.containment == Containment::enclosed;
    if (!shape.has_tree()) {
        return (!must_be_enclosed || is_shape_enclosed(sweep, index)) && sweep.shows_shape();
    }
    return shape.with_tree<T>([&](const auto& tree) {
        const auto has_nothing = [&](const auto& leaf, Overlap overlap) {
            for (unsigned lane = 0; lane < leaf.count(); ++lane) {
                const Piece piece{simplex_of(leaf, lane, shape.corners), leaf.primitives[lane],
                                  tree.front_face};
                if (piece.simplex.is_drawn() && sweep.selects(piece, overlap, Containment::touching)) {
                    return false;
                }
            }
            return true;
        };
        return (!must_be_enclosed || is_tree_enclosed(sweep, tree, shape.corners)) &&
               !sweep.each_leaf(tree, has_nothing);
    });
}

}  // namespace detail

/// The objects in a region, judged by their real geometry. Fails if the region is not finite or is too large.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] Result<Selection<ObjectId>> select_objects(const detail::AnyCamera auto& camera,
                                                         const Region& region, const Scene<T, Policy>& scene,
                                                         const SelectOptions<T>& options = {}) {
    const auto test = detail::RegionTest::create(region);
    if (!test) {
        return test.error();
    }
    std::vector<ObjectId> ids;
    detail::Sweep<T> sweep(detail_lens(camera), *test, detail_data(scene), options);
    sweep.each_object([&](std::uint32_t index) {
        if (detail::selects_object(sweep, index, options)) {
            ids.push_back(detail_data(scene).objects.id_at(index));
        }
    });
    return Selection<ObjectId>(std::move(ids));
}

}  // namespace raypick
