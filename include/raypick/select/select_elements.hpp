// Box, circle and lasso selection of faces, edges, vertices, segments and points.
#pragma once

#include <compare>

#include <raypick/detail/select/numbering.hpp>
#include <raypick/scene/proximity.hpp>
#include <raypick/select/scene_view.hpp>
#include <raypick/select/selection.hpp>
#include <raypick/view/camera.hpp>

namespace raypick {

/// Two vertex numbers, the lower first.
struct Edge {
    std::uint32_t a = 0;
    std::uint32_t b = 0;

    friend constexpr auto operator<=>(const Edge&, const Edge&) = default;
};

namespace detail {

/// The region in pixels, if it is good and `object` is one that has elements.
template <Scalar T>
Result<RegionTest> region_over(const Lens& lens, const Region& region, const SceneData<T>& scene,
                               ObjectId object) {
    auto test = RegionTest::create(region, lens.map());
    if (test && !scene.objects.contains(object)) {
        return stale_error("object");
    }
    if (test && !scene.objects[object.index].shape->has_tree()) {
        return make_error(ErrorCode::invalid_argument,
                          {"the object has no elements: it is not a mesh, a polyline or a point cloud"});
    }
    return test;
}

template <Scalar T>
Result<Selection<std::uint32_t>> elements_in(const Lens& lens, const Region& region,
                                             const RegionTarget<T>& target, ObjectId object) {
    const auto test = region_over(lens, region, target.scene, object);
    if (!test) {
        return test.error();
    }
    const std::vector<LeafParts> leaves =
        RegionQuery<T>(lens, *test, target).parts(PartKind::elements, object.index);
    return Selection<std::uint32_t>(element_numbers<T>(*target.scene.objects[object.index].shape, leaves));
}

template <Scalar T>
Result<Selection<ObjectElement>> all_elements_in(const Lens& lens, const Region& region,
                                                 const RegionTarget<T>& target) {
    const auto test = RegionTest::create(region, lens.map());
    if (!test) {
        return test.error();
    }
    std::vector<LeafParts> leaves = RegionQuery<T>(lens, *test, target).parts(PartKind::elements, no_index);
    sort_by_number(leaves, target.scene.objects.index_count(),
                   [](const LeafParts& leaf) { return leaf.object; });
    std::vector<ObjectElement> elements;
    for (auto first = leaves.begin(), end = first; first != leaves.end(); first = end) {
        end = std::find_if(first, leaves.end(),
                           [&](const LeafParts& leaf) { return leaf.object != first->object; });
        const ObjectId object = target.scene.objects.id_at(first->object);
        for (const std::uint32_t primitive :
             element_numbers<T>(*target.scene.objects[object.index].shape, {first, end})) {
            elements.push_back({object, primitive});
        }
    }
    return Selection<ObjectElement>(std::move(elements));
}

/// Calls `visit(vertex, next_vertex)` for each corner of a face at which a vertex is selected, or an edge
/// starts.
template <Scalar T, Scalar Real, class Visit>
Result<void> each_corner_in(const Lens& lens, const Region& region, const RegionTarget<T>& target,
                            ObjectId object, const MeshView<Real>& mesh, PartKind kind, Visit visit) {
    const auto test = region_over(lens, region, target.scene, object);
    if (!test) {
        return test.error();
    }
    const AnyShape& shape = *target.scene.objects[object.index].shape;
    if (shape.kind != ShapeKind::mesh || mesh.triangle_count() != element_count<T>(shape) ||
        mesh.positions().size() > UINT32_MAX) {
        return make_error(ErrorCode::invalid_argument,
                          {"the mesh is not the one that the object's shape was built from"});
    }
    const std::vector<LeafParts> leaves = RegionQuery<T>(lens, *test, target).parts(kind, object.index);
    return each_selected_corner<T>(shape, leaves, mesh, visit) ? Result<void>() : mesh.validate();
}

template <Scalar T, Scalar Real>
Result<Selection<std::uint32_t>> vertices_in(const Lens& lens, const Region& region,
                                             const RegionTarget<T>& target, ObjectId object,
                                             const MeshView<Real>& mesh) {
    NumberSet vertices(mesh.positions().size());
    const auto done =
        each_corner_in(lens, region, target, object, mesh, PartKind::vertices,
                       [&vertices](std::uint32_t vertex, std::uint32_t) { vertices.insert(vertex); });
    return done ? Result(Selection<std::uint32_t>(vertices.in_order())) : done.error();
}

template <Scalar T, Scalar Real>
Result<Selection<Edge>> edges_in(const Lens& lens, const Region& region, const RegionTarget<T>& target,
                                 ObjectId object, const MeshView<Real>& mesh) {
    std::vector<Edge> edges;
    // Most edges are reported by two faces, one soon after the other. Dropping the second makes less to sort.
    std::array<Edge, 1024> recent{};
    const auto done = each_corner_in(
        lens, region, target, object, mesh, PartKind::edges, [&](std::uint32_t a, std::uint32_t b) {
            const Edge edge{lesser(a, b), greater(a, b)};
            if (a != b && std::exchange(recent[(edge.a * 31 + edge.b) % recent.size()], edge) != edge) {
                edges.push_back(edge);
            }
        });
    if (!done) {
        return done.error();
    }
    sort_by_number(edges, mesh.positions().size(), [](const Edge& edge) { return edge.b; });
    sort_by_number(edges, mesh.positions().size(), [](const Edge& edge) { return edge.a; });
    return Selection<Edge>(std::move(edges));
}

}  // namespace detail

/// The faces of one mesh, the segments of a polyline, or the points of a cloud, by their numbers.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] Result<Selection<std::uint32_t>> select_elements(const detail::AnyCamera auto& camera,
                                                               const Region& region,
                                                               const Scene<T, Policy>& scene, ObjectId object,
                                                               const SelectOptions<T>& options = {}) {
    return detail::elements_in<T>(detail_lens(camera), region, {detail_data(scene), options}, object);
}

template <Scalar T>
[[nodiscard]] Result<Selection<std::uint32_t>> select_elements(const detail::AnyCamera auto& camera,
                                                               const Region& region, SceneView<T>& view,
                                                               ObjectId object) {
    return detail::elements_in(detail_lens(camera), region, detail_target(view), object);
}

/// The same over every object.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] Result<Selection<ObjectElement>> select_all_elements(const detail::AnyCamera auto& camera,
                                                                   const Region& region,
                                                                   const Scene<T, Policy>& scene,
                                                                   const SelectOptions<T>& options = {}) {
    return detail::all_elements_in<T>(detail_lens(camera), region, {detail_data(scene), options});
}

template <Scalar T>
[[nodiscard]] Result<Selection<ObjectElement>> select_all_elements(const detail::AnyCamera auto& camera,
                                                                   const Region& region, SceneView<T>& view) {
    return detail::all_elements_in(detail_lens(camera), region, detail_target(view));
}

/// The vertices of one mesh. A tree does not keep vertex numbers, so pass the `mesh` that it was built from.
template <Scalar T, VectorPolicy Policy, Scalar Real = float>
[[nodiscard]] Result<Selection<std::uint32_t>> select_vertices(const detail::AnyCamera auto& camera,
                                                               const Region& region,
                                                               const Scene<T, Policy>& scene, ObjectId object,
                                                               const MeshView<Real>& mesh,
                                                               const SelectOptions<T>& options = {}) {
    return detail::vertices_in<T>(detail_lens(camera), region, {detail_data(scene), options}, object, mesh);
}

template <Scalar T, Scalar Real = float>
[[nodiscard]] Result<Selection<std::uint32_t>> select_vertices(const detail::AnyCamera auto& camera,
                                                               const Region& region, SceneView<T>& view,
                                                               ObjectId object, const MeshView<Real>& mesh) {
    return detail::vertices_in(detail_lens(camera), region, detail_target(view), object, mesh);
}

/// The edges of one mesh's triangles. `mesh` is as for `select_vertices`.
template <Scalar T, VectorPolicy Policy, Scalar Real = float>
[[nodiscard]] Result<Selection<Edge>> select_edges(const detail::AnyCamera auto& camera, const Region& region,
                                                   const Scene<T, Policy>& scene, ObjectId object,
                                                   const MeshView<Real>& mesh,
                                                   const SelectOptions<T>& options = {}) {
    return detail::edges_in<T>(detail_lens(camera), region, {detail_data(scene), options}, object, mesh);
}

template <Scalar T, Scalar Real = float>
[[nodiscard]] Result<Selection<Edge>> select_edges(const detail::AnyCamera auto& camera, const Region& region,
                                                   SceneView<T>& view, ObjectId object,
                                                   const MeshView<Real>& mesh) {
    return detail::edges_in(detail_lens(camera), region, detail_target(view), object, mesh);
}

}  // namespace raypick
