// The definitions of `select_elements`, `select_faces`, `select_all_elements`, `select_vertices` and
// `select_edges`.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <raypick/detail/select/element_indices.hpp>
#include <raypick/detail/select/face_containment.hpp>
#include <raypick/select/select_elements.hpp>

namespace raypick::detail {

/// Sets up a region for a query on one object. Fails if the region is invalid, or `object` is stale or has no
/// elements.
template <Scalar T>
Result<RegionTest> region_for_object(const Lens& lens, const RegionShape& region, const SceneStore<T>& scene,
                                     ObjectId object) {
    auto test = RegionTest::create(region, lens.map());
    if (test && !scene.contains(object)) {
        return stale_error("object");
    }
    if (test && !scene.shape_of(object.index).has_tree()) {
        return make_error(ErrorCode::invalid_argument,
                          {"the object has no elements: it is not a mesh, a polyline or a point cloud"});
    }
    return test;
}

/// Returns `index_of(primitive)` for each of one object's elements that a query selects, in ascending order
/// and with no duplicates. Each must be below `limit`.
template <Scalar T, class IndexOf>
std::vector<std::uint32_t> selected_indices(const RegionQuery<T>& query, std::uint32_t object,
                                            std::size_t limit, PerFace per_face, IndexOf index_of) {
    // Each tile's leaves are read while they are still in the cache.
    Deferred<std::array<std::optional<IndexSet>, Tiling::max_tasks>, T> by_task;
    query.each_part(
        PartKind::elements, object,
        [&](std::size_t task, std::span<const LeafParts> leaves) {
            if (!leaves.empty()) {
                IndexSet& indices = by_task[task] ? *by_task[task] : by_task[task].emplace(limit);
                each_selected<T>(
                    query.context().scene.shape_of(object), leaves,
                    [&](std::uint32_t primitive, PartMask) { indices.insert(index_of(primitive)); });
            }
        },
        per_face);
    std::optional<IndexSet> all;
    for (std::optional<IndexSet>& part : by_task) {
        if (part && all) {
            all->insert_all(*part);
        } else if (part) {
            all = std::move(part);
        }
    }
    return all ? all->in_order() : std::vector<std::uint32_t>();
}

template <Scalar T>
Result<Selection<std::uint32_t>> ScreenQueries<T>::select_elements(const Lens& lens,
                                                                   const RegionShape& region,
                                                                   const RegionTarget<T>& target,
                                                                   ObjectId object) {
    const auto test = region_for_object(lens, region, target.scene, object);
    if (!test) {
        return test.error();
    }
    return Selection<std::uint32_t>(selected_indices(RegionQuery<T>(lens, *test, target), object.index,
                                                     element_count<T>(target.scene.shape_of(object.index)),
                                                     PerFace::all, std::identity()));
}

template <Scalar T>
Result<Selection<std::uint32_t>> ScreenQueries<T>::select_faces(const Lens& lens, const RegionShape& region,
                                                                const RegionTarget<T>& target,
                                                                ObjectId object) {
    const ShapeFaces* faces =
        target.scene.contains(object) ? target.scene.shape_of(object.index).faces : nullptr;
    if (faces == nullptr) {
        return select_elements(lens, region, target, object);
    }
    const auto test = RegionTest::create(region, lens.map());
    if (!test) {
        return test.error();
    }
    const RegionQuery<T> query(lens, *test, target, Containment::touching);
    Deferred<std::vector<std::uint32_t>, T> selected =
        selected_indices(query, object.index, faces->numbers.size(), PerFace::at_least_one,
                         [faces](std::uint32_t primitive) { return faces->face_index[primitive]; });
    if (target.options.containment != Containment::touching && !selected.empty()) {
        FaceContainment<T> containment(query.context(), *test, target.options.containment, object.index);
        std::erase_if(selected, [&containment](std::uint32_t face) { return !containment.contains(face); });
    }
    for (std::uint32_t& face : selected) {
        face = faces->numbers[face];
    }
    return Selection<std::uint32_t>(std::move(selected));
}

template <Scalar T>
Result<Selection<ObjectElement>> ScreenQueries<T>::select_all_elements(const Lens& lens,
                                                                       const RegionShape& region,
                                                                       const RegionTarget<T>& target) {
    const auto test = RegionTest::create(region, lens.map());
    if (!test) {
        return test.error();
    }
    std::vector<LeafParts> leaves = RegionQuery<T>(lens, *test, target).parts(PartKind::elements, no_index);
    radix_sort(leaves, target.scene.object_index_count(), [](const LeafParts& leaf) { return leaf.object; });
    std::vector<ObjectElement> elements;
    for (auto first = leaves.begin(), end = first; first != leaves.end(); first = end) {
        end = std::find_if(first, leaves.end(),
                           [&](const LeafParts& leaf) { return leaf.object != first->object; });
        const ObjectId object = target.scene.id_of(first->object);
        for (const std::uint32_t primitive :
             element_indices<T>(target.scene.shape_of(object.index), {first, end})) {
            elements.push_back({object, primitive});
        }
    }
    return Selection<ObjectElement>(std::move(elements));
}

/// Calls `visit(vertex, next_vertex)` for each corner of a face at which a vertex is selected, or an edge
/// starts.
template <Scalar T, Scalar Real, class Visit>
Result<void> each_corner_in(const Lens& lens, const RegionShape& region, const RegionTarget<T>& target,
                            ObjectId object, const MeshView<Real>& mesh, PartKind kind, Visit visit) {
    const auto test = region_for_object(lens, region, target.scene, object);
    if (!test) {
        return test.error();
    }
    const AnyShape& shape = target.scene.shape_of(object.index);
    if (shape.kind != ShapeKind::mesh || mesh.triangle_count() != element_count<T>(shape) ||
        mesh.positions().size() > UINT32_MAX) {
        return make_error(ErrorCode::invalid_argument,
                          {"the mesh is not the one that the object's shape was built from"});
    }
    const std::vector<LeafParts> leaves = RegionQuery<T>(lens, *test, target).parts(kind, object.index);
    return each_selected_corner<T>(shape, leaves, kind, mesh, visit) ? Result<void>() : mesh.validate();
}

template <Scalar T, Scalar Real>
Result<Selection<std::uint32_t>> MeshScreenQueries<T, Real>::select_vertices(const Lens& lens,
                                                                             const RegionShape& region,
                                                                             const RegionTarget<T>& target,
                                                                             ObjectId object,
                                                                             const MeshView<Real>& mesh) {
    IndexSet vertices(mesh.positions().size());
    const auto done =
        each_corner_in(lens, region, target, object, mesh, PartKind::vertices,
                       [&vertices](std::uint32_t vertex, std::uint32_t) { vertices.insert(vertex); });
    return done ? Result(Selection<std::uint32_t>(vertices.in_order())) : done.error();
}

template <Scalar T, Scalar Real>
Result<Selection<Edge>> MeshScreenQueries<T, Real>::select_edges(const Lens& lens, const RegionShape& region,
                                                                 const RegionTarget<T>& target,
                                                                 ObjectId object,
                                                                 const MeshView<Real>& mesh) {
    std::vector<Edge> edges;
    // Most edges are reported by two faces, one soon after the other. A direct-mapped cache drops the second,
    // which leaves less to sort. A miss costs only a duplicate, which `Selection` removes.
    constexpr std::size_t cache_size = 1024;
    constexpr std::uint32_t hash_multiplier = 31;
    std::array<Edge, cache_size> recent{};
    const auto done = each_corner_in(
        lens, region, target, object, mesh, PartKind::edges, [&](std::uint32_t a, std::uint32_t b) {
            const Edge edge{lesser(a, b), greater(a, b)};
            if (a != b &&
                std::exchange(recent[(edge.a * hash_multiplier + edge.b) % recent.size()], edge) != edge) {
                edges.push_back(edge);
            }
        });
    if (!done) {
        return done.error();
    }
    radix_sort(edges, mesh.positions().size(), [](const Edge& edge) { return edge.b; });
    radix_sort(edges, mesh.positions().size(), [](const Edge& edge) { return edge.a; });
    return Selection<Edge>(std::move(edges));
}

}  // namespace raypick::detail
