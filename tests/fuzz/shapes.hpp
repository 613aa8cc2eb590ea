// A shape of every kind that a scene takes.
#pragma once

#include <variant>
#include <vector>

#include <raypick/raypick.hpp>

#include "buffers.hpp"
#include "checks.hpp"

namespace fuzz {

inline rp::MarchOptions read_march_options(Input& in) {
    return {std::min(in.or_wild(60), 200), in.or_wild(in.one_of({0.0, 0.01})), in.or_wild(0.0)};
}

inline rp::Aabb<float> read_box(Input& in) {
    const glm::vec3 lo = in.vec3<float>();
    return {lo, in.one_in(8) ? in.vec3<float>() : lo + 2.0F * in.lengths<float>()};
}

inline rp::CellBox read_cells(Input& in) {
    const auto corner = [&in](int lo, int hi) {
        return glm::ivec3{in.or_wild(in.between(lo, hi)), in.or_wild(in.between(lo, hi)),
                          in.or_wild(in.between(lo, hi))};
    };
    return {corner(-3, 1), corner(0, 6)};
}

inline std::vector<float> read_samples(Input& in, int count) {
    std::vector<float> samples(static_cast<std::size_t>(count));
    for (float& sample : samples) {
        sample = in.number<float>();
    }
    return samples;
}

struct Checkers {
    bool operator()(const glm::ivec3& cell) const { return ((cell.x ^ cell.y ^ cell.z) & 3) == 0; }
};

/// The distance to a ball.
struct Ball {
    glm::vec3 center;
    float radius;

    float operator()(const glm::vec3& point) const { return glm::distance(point, center) - radius; }
};

/// A shape of the user's own.
struct OwnShape {
    rp::Sphere<float> sphere;

    [[nodiscard]] rp::Aabb<float> bounds() const {
        return {sphere.center - sphere.radius, sphere.center + sphere.radius};
    }
    [[nodiscard]] std::optional<rp::Hit<float>> intersect(const rp::Ray<float>& ray) const {
        return rp::intersect(ray, sphere);
    }
};

using Voxels = rp::VoxelField<Checkers, float>;
using Distances = rp::DistanceField<Ball, float>;
using Densities = rp::DensityField<Ball, float>;

inline Voxels read_voxels(Input& in) {
    Voxels voxels{{}, {in.vec3<float>(), in.lengths<float>()}, read_march_options(in)};
    voxels.grid.cells = in.one_in(4) ? voxels.grid.cells : read_cells(in);
    return voxels;
}

inline Distances read_distances(Input& in) {
    const rp::Aabb<float> box = read_box(in);
    return {{box.center(), in.length<float>()}, box, in.or_wild(1.0), read_march_options(in)};
}

inline Densities read_densities(Input& in) {
    const Distances ball = read_distances(in);
    return {ball.distance,
            ball.box,
            in.length<double>(),
            in.or_wild(0.0),
            in.up_to(rp::Inside::above),
            in.or_wild(in.one_of({0.0, 1.0})),
            ball.options};
}

inline rp::Result<rp::Heightfield> read_heightfield(Input& in, int most_on_side) {
    const glm::ivec2 size{in.between(2, most_on_side), in.between(2, most_on_side)};
    const rp::HeightfieldOptions options{in.vec3<float>(), in.lengths<float>(),
                                         in.up_to(rp::Diagonal::across)};
    const glm::ivec2 stated{in.or_wild(size.x), in.or_wild(size.y)};
    return rp::Heightfield::build(read_samples(in, size.x * size.y), stated, options);
}

/// It borrows `samples`, which it fills.
inline rp::Result<rp::SampledGridView<float>> read_grid(Input& in, int most_on_side,
                                                        std::vector<float>& samples) {
    const glm::ivec3 size{in.between(2, most_on_side), in.between(2, most_on_side),
                          in.between(2, most_on_side)};
    samples = read_samples(in, size.x * size.y * size.z);
    rp::SampledGridOptions<float> options{in.vec3<float>(), in.lengths<float>(),
                                          in.or_wild(in.one_of({0.0, 3.5})), in.up_to(rp::Inside::above)};
    options.strides =
        in.is_wild() ? std::array{in.or_wild<std::size_t>(1), in.below(4), in.below(4)} : options.strides;
    return rp::SampledGridView<float>::create(
        samples, {size.x, size.y, in.is_wild() ? in.between(-1, 9) : size.z}, options);
}

using AnyShape = std::variant<rp::Bvh<float>, rp::Polyline<float>, rp::PointCloud<float>, rp::Sphere<float>,
                              rp::Capsule<float>, rp::Aabb<float>, rp::OrientedBox<float>, rp::Disc<float>,
                              rp::Triangle<float>, rp::Plane<float>, OwnShape, Voxels, Distances, Densities,
                              rp::Heightfield, rp::SampledGrid<float>>;

/// A shape, and the buffers that it was made from if it is a mesh, lines or points.
struct Source {
    Buffers<float> buffers;
    AnyShape shape;

    explicit Source(Input& in) : buffers(in, 5), shape(read(in)) {}

    [[nodiscard]] bool is_mesh() const { return shape.index() == 0; }

private:
    template <class S>
    static AnyShape or_sphere(const rp::Result<S>& made) {
        return made ? AnyShape(*made) : rp::Sphere<float>{{0, 0, 0}, 1};
    }

    AnyShape read(Input& in) {
        const rp::MeshView<float> mesh = buffers.view();
        std::vector<float> samples;
        switch (in.below(22)) {
            case 1:
                return or_sphere(rp::Polyline<float>::build(mesh.positions(), mesh.indices(),
                                                            {in.up_to(rp::LineTopology::list)}));
            case 2:
                return or_sphere(rp::PointCloud<float>::build(mesh.positions()));
            case 3:
                return rp::Sphere<float>{in.vec3<float>(), in.length<float>()};
            case 4:
                return rp::Capsule<float>{in.vec3<float>(), in.vec3<float>(), in.length<float>()};
            case 5:
                return read_box(in);
            case 6:
                return rp::OrientedBox<float>{
                    in.vec3<float>(), in.lengths<float>(), {0.6F, 0.8F, 0}, {-0.8F, 0.6F, 0}, {0, 0, 1}};
            case 7:
                return rp::Disc<float>{in.vec3<float>(), in.vec3<float>(), in.length<float>()};
            case 8:
                return rp::Triangle<float>{in.vec3<float>(), in.vec3<float>(), in.vec3<float>()};
            case 9:
                return rp::Plane<float>{in.vec3<float>(), in.vec3<float>()};
            case 10:
                return OwnShape{{in.vec3<float>(), in.length<float>()}};
            case 11:
                return read_voxels(in);
            case 12:
                return read_distances(in);
            case 13:
                return read_densities(in);
            case 14:
                return or_sphere(read_heightfield(in, 4));
            case 15:
                if (const auto view = read_grid(in, 3, samples)) {
                    return rp::SampledGrid<float>(*view);
                }
                [[fallthrough]];
            default:
                return or_sphere(rp::Bvh<float>::build(mesh));
        }
    }
};

template <rp::Scalar T, rp::VectorPolicy Policy>
rp::ShapeId add_to(rp::Scene<T, Policy>& scene, const Source& source) {
    return std::visit([&scene](const auto& shape) { return scene.add_shape(shape); }, source.shape);
}

template <rp::Scalar T>
rp::SceneFilter<T> read_filter(Input& in) {
    rp::SceneFilter<T> filter;
    if (in.one_in(3)) {
        filter.cull = in.up_to(rp::Cull::front);
        filter.layers = in.one_of({1U, 2U, rp::all_layers});
    }
    if (in.one_in(8)) {
        filter.accept = [](const rp::SceneHit<T>& hit) { return hit.primitive % 3 != 1; };
    }
    if (in.one_in(8)) {
        filter.sections.push_back({in.vec3<T>(), in.vec3<T>()});
    }
    return filter;
}

}  // namespace fuzz
