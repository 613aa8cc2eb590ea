#pragma once

#if __has_include(<memory_resource>)
#include <memory_resource>
#endif

#include "common.hpp"

inline void use_formats() {
    const std::array<std::int16_t, 12> packed{0, 0, 0, 4, 0, 0, 4, 2, 0, 0, 2, 0};
    const std::array<std::uint8_t, 4> order{0, 1, 2, 3};
    const rp::VertexLayout layout{.offset = 0, .stride = 0, .format = rp::ComponentFormat::int16};
    const rp::MeshView<float> fan{rp::VertexView<glm::vec3>{std::as_bytes(std::span(packed)), layout},
                                  rp::IndexView{std::as_bytes(std::span(order)), rp::IndexFormat::uint8},
                                  {.topology = rp::Topology::triangle_fan}};
    EXPECT(rp::closest_hit(down_from(1, 1.5, 5), fan)->primitive == 1);
    using Format = rp::ComponentFormat;
    EXPECT(prints(Format::native, Format::float16, Format::float32, Format::int8, Format::uint8,
                  Format::uint16, Format::int32, Format::uint32, Format::snorm8, Format::unorm8,
                  Format::snorm16, Format::unorm16, rp::IndexFormat::uint16, rp::IndexFormat::uint32,
                  rp::Topology::triangle_fan));

    struct Vector {
        float x, y, z;
    };
    struct Vertex {
        int id;
        Vector position;
    };
    const std::array<Vector, 1> vectors{{{1, 2, 3}}};
    const std::array<Vertex, 1> vertices{{{7, {1, 2, 3}}}};
    EXPECT(about(rp::MeshView<float>{vectors}.positions()[0], 1, 2, 3));
    EXPECT(about(rp::MeshView<float>{rp::VertexView{vertices, &Vertex::position}}.positions()[0], 1, 2, 3));
}

template <class T>
void use_changing_shapes() {
    Quad<T> quad;
    rp::Bvh<T> bvh = quad.tree();
    rp::Scene<T> scene;
    const rp::ShapeId shape = scene.add_shape(bvh);
    quad.indices = {0, 2, 3};
    const std::vector<std::uint32_t> first{0};
    const rp::Result<rp::Refit> updated = bvh.update(quad.view(), first);
    EXPECT(updated && bvh.triangle_count() == 1 && scene.update(shape, quad.view(), first));

    const std::vector<std::uint8_t> strips{0, 1, 255, 2, 3};
    auto lines = rp::Polyline<T>::build(quad.positions, strips, {.primitive_restart = true});
    const rp::Result<rp::Refit> refitted = lines->refit(quad.positions, strips);
    EXPECT(refitted && lines->segment_count() == 2 &&
           rp::Polyline<T>::build(quad.positions)->refit(quad.positions));

    auto cloud = rp::PointCloud<T>::build(quad.positions, quad.indices, rp::PointCloudOptions{});
    const rp::Result<std::uint32_t> added = cloud->add(quad.positions);
    const rp::Result<void> erased = cloud->erase(first);
    EXPECT(*added == 3 && erased && cloud->point_count() == 7 && cloud->memory_bytes() > 0);
}

template <class T>
void use_skins() {
    const Quad<T> quad;
    const std::vector<glm::vec<4, std::uint8_t>> joints(4, {1, 0, 0, 0});
    const std::vector<glm::vec<4, T>> weights(4, {1, 0, 0, 0});
    const std::vector<rp::Vec3<T>> lift(4, {0, 0, 1});
    const rp::InfluenceView<T> influences{.joints = rp::VertexView{joints}, .weights = weights};
    const rp::SkinOptions<T> options{.influences = {influences}, .morph_targets = {lift}, .allocator = {}};
    const rp::Result<rp::SkinnedMesh<T>> skin = rp::SkinnedMesh<T>::build(quad.view(), options);
    EXPECT(skin->triangle_count() == 2 && skin->joint_count() == 2 && skin->morph_target_count() == 1);
    EXPECT(skin->memory_bytes() > 0 && rp::max_joints > 2);

    rp::Scene<T> scene;
    const rp::ObjectId object = *scene.add_object(scene.add_shape(*skin));
    const std::vector<rp::Mat4<T>> palette{rp::Mat4<T>(1), moved<T>(0, 0, 2)};
    const std::vector<T> morph_weights{T(0.5)};
    const rp::Result<void> posed =
        scene.set_pose(object, rp::PoseView<T>{.joints = palette, .morph_weights = morph_weights});
    EXPECT(posed && about(rp::closest_hit(down_from<T>(1, 1, 5), scene)->t, 2.5));
}

inline void use_allocators() {
#if __has_include(<memory_resource>)  // libc++ 15 has none
    std::pmr::monotonic_buffer_resource arena;
    const rp::AllocatorView allocator = arena;
    allocator.deallocate(allocator.allocate(8, 8), 8, 8);
    EXPECT(allocator == rp::AllocatorView(arena) && allocator != rp::AllocatorView());

    const Quad<> quad;
    const std::vector<float> samples(8, 1);
    rp::Scene<float> scene(allocator);
    scene.add_shape(*rp::Bvh<float>::build(quad.view(), {.allocator = arena}));
    scene.add_shape(*rp::Polyline<float>::build(quad.positions, {.allocator = arena}));
    scene.add_shape(*rp::PointCloud<float>::build(quad.positions, {.allocator = arena}));
    scene.add_shape(*rp::Heightfield::build(samples, {4, 2}, {.allocator = arena}));
    scene.add_shape(rp::SampledGrid(*rp::SampledGridView<float>::create(samples, {2, 2, 2}), arena));
    EXPECT(scene.shape_count() == 5);
#endif
}
