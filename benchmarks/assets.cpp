// Geometry that changes: skinned crowds, edits of topology, and clouds. Each has a peer of its own.
#include <random>

#include <glm/ext/matrix_clip_space.hpp>
#include <nanoflann.hpp>

#include <raypick/bvh/proximity.hpp>
#include <raypick/scene/proximity.hpp>
#include <raypick/select/select_elements.hpp>

#include "suites.hpp"
#include "support/agreement.hpp"
#include "support/heap.hpp"
#include "support/rigged_figure.hpp"

namespace bench {
namespace {

namespace rp = raypick;

/// 200 figures of 20,000 triangles and 60 joints, in one scene that poses them and in one that refits them.
class Troupe {
public:
    Troupe() {
        posed_bytes = peak_bytes([this] {
            const rp::ShapeId shape =
                posed_.add_shape(*rp::SkinnedMesh<float>::build(figure_.model.view(), figure_.skin()));
            for (std::size_t i = 0; i < count; ++i) {
                objects_.push_back(*posed_.add_object(shape, place_of(i)));
                posed_.set_pose(objects_.back(), {figure_.pose(0, bend)});
            }
        });
        refitted_bytes = peak_bytes([this] {
            const auto tree = rp::Bvh<float>::build(figure_.model.view());
            for (std::size_t i = 0; i < count; ++i) {
                shapes_.push_back(refitted_.add_shape(*tree));
                refitted_.add_object(shapes_.back(), place_of(i));
            }
        });
        animate();
        pose();
        skin_and_refit();
    }

    /// The engine has the matrices already, so making them is not timed.
    void animate() {
        time_ += 0.1F;
        for (std::size_t i = 0; i < count; ++i) {
            poses_[i] = figure_.pose(time_ + static_cast<float>(i), bend);
        }
    }

    void pose() {
        for (std::size_t i = 0; i < count; ++i) {
            posed_.set_pose(objects_[i], {poses_[i]});
        }
    }

    void skin_and_refit() {
        std::vector<glm::vec3> skinned(figure_.model.positions.size());
        for (std::size_t i = 0; i < count; ++i) {
            for (std::size_t vertex = 0; vertex < skinned.size(); ++vertex) {
                const glm::vec4 rest(figure_.model.positions[vertex], 1);
                const glm::uvec4 joints = figure_.joints[vertex];
                const glm::vec4 weights = figure_.weights[vertex];
                const std::vector<glm::mat4>& pose = poses_[i];
                skinned[vertex] = (weights.x * pose[joints.x] + weights.y * pose[joints.y] +
                                   weights.z * pose[joints.z] + weights.w * pose[joints.w]) *
                                  rest;
            }
            refitted_.refit(shapes_[i], {skinned, figure_.model.indices});
        }
    }

    [[nodiscard]] const rp::Scene<float>& posed() const { return posed_; }
    [[nodiscard]] const rp::Scene<float>& refitted() const { return refitted_; }

    static inline const rp::Aabb<float> bounds{{-15, 0, -7.5F}, {15, 1.8F, 7.5F}};
    double posed_bytes = 0;
    double refitted_bytes = 0;

private:
    static constexpr std::size_t count = 200;
    static constexpr float bend = 0.2F;

    static glm::mat4 place_of(std::size_t i) {
        const glm::vec3 at = bounds.lo + 1.5F * glm::vec3(i % 20, 0, i / 20);
        return glm::rotate(glm::translate(glm::mat4(1), at), static_cast<float>(i), {0, 1, 0});
    }

    support::RiggedFigure figure_{25, 80};
    std::vector<std::vector<glm::mat4>> poses_{count};
    float time_ = 0;
    rp::Scene<float> posed_;
    std::vector<rp::ObjectId> objects_;
    rp::Scene<float> refitted_;
    std::vector<rp::ShapeId> shapes_;
};

auto tracer_of(const auto& target) {
    return [&target](const rp::Ray<float>& ray) { return t_of(rp::closest_hit(ray, target)); };
}

void pose_and_hover(benchmark::State& state) {
    Troupe crowd;
    const rp::Ray<float> hover{{0, 1.2F, 20}, {0.075F, -0.01F, -1}};
    compare(
        state, 1,
        [&] {
            crowd.animate();
            return seconds([&] {
                crowd.pose();
                benchmark::DoNotOptimize(rp::closest_hit(hover, crowd.posed()));
            });
        },
        [&] {
            return seconds([&] {
                crowd.skin_and_refit();
                benchmark::DoNotOptimize(rp::closest_hit(hover, crowd.refitted()));
            });
        });
    state.counters["memory_ratio"] = crowd.posed_bytes / crowd.refitted_bytes;
    state.counters["bytes"] = crowd.posed_bytes;
    check_agreement(state, scattered_rays(Troupe::bounds, 20'000), tracer_of(crowd.posed()),
                    tracer_of(crowd.refitted()));
}

/// These two show what a query pays for skinning as it goes.
void rays_in_crowd(benchmark::State& state) {
    const Troupe crowd;
    compare_rays(state, scattered_rays(Troupe::bounds, 50'000), tracer_of(crowd.posed()),
                 tracer_of(crowd.refitted()));
}

void marquee_over_crowd(benchmark::State& state) {
    const Troupe crowd;
    const auto camera = *rp::Camera<float>::create(glm::lookAt(glm::vec3(2, 5, 18), {0, 0, 0}, {0, 1, 0}),
                                                   glm::perspective(1.0F, 16.0F / 9, 0.1F, 100.0F),
                                                   {rp::opengl, {1920, 1080}, {1920, 1080}});
    const rp::Region window = rp::Region::rectangle({0, 0}, {1920, 1080});
    std::array<std::size_t, 2> counts{};
    compare(
        state, 1,
        [&] {
            return seconds(
                [&] { counts[0] = rp::select_all_elements(camera, window, crowd.posed())->size(); });
        },
        [&] {
            return seconds(
                [&] { counts[1] = rp::select_all_elements(camera, window, crowd.refitted())->size(); });
        });
    if (std::abs(static_cast<double>(counts[0]) / static_cast<double>(counts[1]) - 1) > 1e-3) {
        state.SkipWithError("the two select different triangles");
    }
}

/// The dense mesh under a brush that subdivides what it touches, and raises it.
class Sculpting {
public:
    enum class Spread { dab, scattered };

    explicit Sculpting(Spread spread) : spread_(spread) { stroke(); }

    /// Splits 67 triangles in three, which changes or adds 201. Returns the time of the update.
    double stroke() {
        constexpr std::size_t split_count = 67;
        std::vector<std::uint32_t> touched;
        const glm::vec3 center = model.positions[++strokes_ * 104729 % model.positions.size()];
        for (rp::Sphere<float> brush{center, size_ / 20000}; touched.size() < split_count;
             brush.radius *= 1.1F) {
            if (spread_ == Spread::dab) {
                touched = rp::triangles_within(brush, bvh);
            } else {
                touched.push_back(static_cast<std::uint32_t>((strokes_ * split_count + touched.size()) *
                                                             104729 % model.triangle_count()));
            }
        }
        touched.resize(split_count);
        for (const std::uint32_t triangle : touched) {
            const auto [a, b, c] = *model.view().triangle(triangle);
            const glm::vec3 normal = glm::cross(b - a, c - a);
            const auto tip = static_cast<std::uint32_t>(model.positions.size());
            model.positions.push_back((a + b + c) / 3.0F +
                                      normal / std::sqrt(glm::length(normal) + 1e-30F) / 4.0F);
            const glm::uvec3 v(model.indices[3 * std::size_t{triangle}],
                               model.indices[3 * std::size_t{triangle} + 1],
                               std::exchange(model.indices[3 * std::size_t{triangle} + 2], tip));
            model.indices.insert(model.indices.end(), {v.y, v.z, tip, v.z, v.x, tip});
            aims.push_back(model.positions.back());
        }
        return seconds([&] { benchmark::DoNotOptimize(bvh.update(model.view(), touched)); });
    }

    support::Model model = dense_subject().model();
    rp::Bvh<float> bvh = *rp::Bvh<float>::build(model.view());
    std::vector<glm::vec3> aims;  ///< A point on each triangle that has been split.

private:
    Spread spread_;
    float size_ = glm::length(model.bounds().size());
    std::size_t strokes_ = 0;
};

/// Each figure is the mean of 100 updates, so that it includes the occasional slow one.
void update_against_build(benchmark::State& state, Sculpting::Spread spread) {
    constexpr int strokes = 100;
    Sculpting mesh(spread);
    double worst = 0;
    compare(
        state, 1,
        [&] {
            double total = 0;
            for (int i = 0; i < strokes; ++i) {
                const double time = mesh.stroke();
                total += time;
                worst = std::max(worst, time);
            }
            return total / strokes;
        },
        [&] { return seconds([&] { benchmark::DoNotOptimize(rp::Bvh<float>::build(mesh.model.view())); }); });
    state.counters["worst_ns"] = worst * 1e9;
}

enum class Aim { anywhere, at_edits };

void rays_after_updates(benchmark::State& state, Sculpting::Spread spread, Aim aim) {
    Sculpting mesh(spread);
    for (int i = 1; i < 1000; ++i) {
        mesh.stroke();
    }
    const auto fresh = *rp::Bvh<float>::build(mesh.model.view());
    Rays rays = scattered_rays(mesh.model.bounds(), 100'000);
    for (std::size_t i = 0; aim == Aim::at_edits && i < rays.size(); ++i) {
        rays[i].direction = mesh.aims[i * 7919 % mesh.aims.size()] - rays[i].origin;
    }
    compare_rays(state, rays, tracer_of(mesh.bvh), tracer_of(fresh));
    state.counters["memory_ratio"] =
        static_cast<double>(mesh.bvh.memory_bytes()) / static_cast<double>(fresh.memory_bytes());
}

/// Ten million points. It is nanoflann's adaptor too.
struct CloudPoints {
    enum class Layout {
        scanned,   ///< They are on the dense mesh in the order of its triangles, so neighbours are close in
                   ///< memory.
        shuffled,  ///< They are on it in no order.
        volume,    ///< They fill a cube in no order.
    };

    std::vector<glm::vec3> positions;

    explicit CloudPoints(Layout layout) {
        constexpr std::size_t count = 10'000'000;
        const rp::MeshView<float> mesh = dense_subject().model().view();
        std::mt19937 engine(1);
        std::uniform_real_distribution<float> unit;
        for (std::size_t i = 0; i < count; ++i) {
            const glm::vec3 at{unit(engine), unit(engine), unit(engine)};
            const auto [a, b, c] = *mesh.triangle((layout == Layout::scanned ? i : engine() % count) *
                                                  mesh.triangle_count() / count);
            positions.push_back(layout == Layout::volume ? at
                                                         : glm::mix(glm::mix(a, b, at.x), c, at.y * at.z));
        }
    }

    [[nodiscard]] std::size_t kdtree_get_point_count() const { return positions.size(); }
    [[nodiscard]] float kdtree_get_pt(std::size_t point, std::size_t axis) const {
        return (&positions[point].x)[axis];
    }
    static bool kdtree_get_bbox(auto& /*box*/) { return false; }
};

/// nanoflann builds sooner with larger leaves, so it gets five times its default.
void build_cloud(benchmark::State& state, CloudPoints::Layout layout) {
    using KdTree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, CloudPoints>,
                                                       CloudPoints, 3, std::uint32_t>;
    const CloudPoints points(layout);
    std::optional<rp::PointCloud<float>> cloud;
    std::optional<KdTree> peer;
    compare(
        state, static_cast<double>(points.positions.size()),
        [&] {
            cloud.reset();
            return seconds([&] { cloud = *rp::PointCloud<float>::build(points.positions); });
        },
        [&] {
            peer.reset();
            return seconds([&] { peer.emplace(3, points, nanoflann::KDTreeSingleIndexAdaptorParams(50)); });
        });
    state.counters["bytes"] =
        static_cast<double>(cloud->memory_bytes()) / static_cast<double>(cloud->point_count());
    rp::Scene<float> scene;
    scene.add_object(scene.add_shape(*std::move(cloud)));
    for (std::size_t i = 0; i < 1000; ++i) {
        const glm::vec3 query = glm::mix(points.positions[i], points.positions[i + 1], 0.01F);
        std::uint32_t nearest = 0;
        float square = 0;
        peer->knnSearch(&query.x, 1, &nearest, &square);
        if (std::abs(rp::closest_point(query, scene)->t - std::sqrt(square)) > 1e-4F * std::sqrt(square)) {
            state.SkipWithError("the two find different nearest points");
            return;
        }
    }
}

}  // namespace

void add_asset_benchmarks() {
    add("crowd_pose_and_hover", "200_figures", 15, pose_and_hover);
    add("crowd_ray", "200_figures", 9, rays_in_crowd);
    add("crowd_marquee", "200_figures", 5, marquee_over_crowd);
    for (const auto spread : {Sculpting::Spread::dab, Sculpting::Spread::scattered}) {
        const char* name = spread == Sculpting::Spread::dab ? "dab" : "scattered";
        add("update_of_200", name, 10, [=](benchmark::State& state) { update_against_build(state, spread); });
        add("ray_after_updates", name, 15,
            [=](benchmark::State& state) { rays_after_updates(state, spread, Aim::anywhere); });
        add("ray_at_updates", name, 15,
            [=](benchmark::State& state) { rays_after_updates(state, spread, Aim::at_edits); });
    }
    for (const auto& cloud : {std::pair("scanned", CloudPoints::Layout::scanned),
                              std::pair("shuffled", CloudPoints::Layout::shuffled),
                              std::pair("volume", CloudPoints::Layout::volume)}) {
        add("cloud_build", cloud.first, 3,
            [=](benchmark::State& state) { build_cloud(state, cloud.second); });
    }
}

}  // namespace bench
