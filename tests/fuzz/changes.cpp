// An updated tree gives what its view gives, a cloud keeps its points, and a posed skin's boxes hide nothing.
#include <raypick/scene/proximity.hpp>

#include "buffers.hpp"
#include "checks.hpp"
#include "rays.hpp"

namespace fuzz {
namespace {

template <rp::Scalar T>
void fuzz_updates(Input& in) {
    Buffers<T> buffers(in, 14);
    const rp::MeshView<T> first = buffers.view();
    std::vector<rp::Vec3<T>> points = buffers.points;
    std::vector<std::array<std::size_t, 3>> triangles;
    for (std::size_t primitive = 0; primitive < first.triangle_count(); ++primitive) {
        triangles.push_back(first.vertices(primitive).value_or(std::array<std::size_t, 3>{}));
    }
    points.push_back(in.vec3<T>());
    rp::Bvh<T> bvh = *rp::Bvh<T>::build({points, triangles});
    for (int step = in.between(1, 30); step > 0; --step) {
        triangles.resize(triangles.size() - std::min(triangles.size(), in.one_of<std::size_t>({0, 0, 1, 5})));
        std::vector<std::uint32_t> changed;
        for (int edits = in.between(0, 4); edits > 0; --edits) {
            changed.push_back(
                static_cast<std::uint32_t>(in.one_in(2) ? triangles.size() : in.below(triangles.size() + 1)));
            triangles.resize(std::max<std::size_t>(triangles.size(), changed.back() + 1));
            const std::size_t shared = in.below(points.size());
            points.push_back(points[shared] + in.vec3<T>());
            triangles[changed.back()] = {shared, (shared + in.below(3)) % points.size(), points.size() - 1};
        }
        const rp::MeshView<T> mesh{points, triangles};
        const auto result = bvh.update(mesh, changed);
        MUST(result && !has_nan(result->slowdown) && (!in.one_in(8) || bvh.refit(mesh)));
        const rp::Ray<T> ray = Aim<T>{in, points}.ray();
        const Answers<rp::Hit<T>> found(ray, bvh, rp::HitOptions<T>{});
        if (const auto expected = rp::all_hits(ray, mesh);
            in_limits(points) && in_limits(ray) && in_limits(expected)) {
            found.must_be(expected);
        }
    }
}

template <rp::Scalar T>
void fuzz_cloud(Input& in) {
    std::vector<rp::Vec3<T>> points = Buffers<T>(in, 20).points;
    rp::Scene<T> scene;
    const rp::ShapeId shape = scene.add_shape(*rp::PointCloud<T>::build(points));
    MUST(scene.add_object(shape));
    const rp::Vec3<T> gone(std::numeric_limits<T>::quiet_NaN());
    for (int step = in.between(1, 30); step > 0; --step) {
        MUST(scene.template edit_shape<rp::PointCloud<T>>(shape, [&](rp::PointCloud<T>& cloud) {
            std::vector<std::uint32_t> erased(points.empty() ? 0 : in.one_of<std::size_t>({0, 1, 9, 90}));
            for (std::uint32_t& point : erased) {
                points[point = static_cast<std::uint32_t>(in.below(points.size()))] = gone;
            }
            const std::size_t first = points.size();
            for (int count = in.one_of({0, 1, 9}); count > 0; --count) {
                points.push_back(in.vec3<T>());
            }
            MUST(cloud.erase(erased) && *cloud.add(std::span(points).subspan(first)) == first);
        }));
    }
    for (const rp::Vec3<T>& point : points) {
        const auto nearest = rp::closest_point(point, scene);
        MUST(!nearest || !has_nan(points[nearest->primitive]));
        MUST(!in_limits(points) || !std::isfinite(point.x + point.y + point.z) ||
             points[nearest.value().primitive] == point);
    }
}

/// Each posed box must hold every posed leaf below it, with the margin that a ray needs.
void check_boxes(const rp::detail::TreeView<float>& tree) {
    for (std::uint32_t index = 0; index < tree.stored_nodes().size(); ++index) {
        rp::detail::Node<float> scratch{};
        const rp::detail::Node<float>& node = tree.node(index, scratch);
        for (unsigned slot = 0; slot < node.count(); ++slot) {
            MUST(rp::detail::each_leaf_below(tree, node.children[slot], [&](std::uint32_t leaf) {
                rp::detail::LeafVertices<float> vertices{};
                rp::Aabb<float> box = rp::detail::with_margin(tree.vertices(leaf, vertices).bounds());
                box.grow(node.box(slot));
                return box == node.box(slot);
            }));
        }
    }
}

void fuzz_skin(Input& in) {
    Buffers<float> buffers(in, 14);
    std::vector<glm::mat4> palette(in.one_of<std::size_t>({1, 2, 9}));
    std::vector<glm::uvec4> joints;
    std::vector<glm::vec4> weights;
    std::vector<glm::vec3> morph;
    for (std::size_t vertex = 0; vertex < buffers.points.size(); ++vertex) {
        const bool is_new = vertex == 0 || in.one_in(8);
        joints.push_back(
            is_new ? glm::uvec4{in.below(palette.size()), in.below(palette.size()), 0, in.or_wild(0U)}
                   : joints.back());
        weights.push_back(
            is_new ? glm::vec4{in.one_of({0, 1}), std::abs(in.number<float>()), in.one_of({0.0, 0.001}), 0}
                   : weights.back());
        morph.push_back(is_new ? in.vec3<float>() : glm::vec3(0));
    }
    auto skin = rp::SkinnedMesh<float>::build(buffers.view(), {{{joints, weights}}, {morph}});
    if (!skin) {
        return;
    }
    rp::Scene<float> scene;
    const rp::ObjectId object = *scene.add_object(scene.add_shape(*std::move(skin)));
    for (int step = in.between(1, 4); step > 0; --step) {
        std::generate(palette.begin(), palette.end(), [&in] { return in.model<float>(); });
        MUST(scene.set_pose(object, {palette, std::array{in.number<float>()}}) || !in.is_tame());
        check_boxes(detail_store(scene).shape_of(object.index).float_tree);
        const Answers<rp::SceneHit<float>> found(Aim<float>{in, buffers.points}.ray(), scene,
                                                 rp::SceneFilter<float>{});
        MUST(!has_nan(rp::closest_point(in.vec3<float>(), scene)));
    }
}

}  // namespace

void changes(Input& in) {
    in.one_of({fuzz_updates<float>, fuzz_updates<double>, fuzz_cloud<float>, fuzz_cloud<double>, fuzz_skin,
               fuzz_skin})(in);
}

}  // namespace fuzz
