// Scenes and edits that could fall off a cliff. The peer of each is raypick itself, without the hazard.
#include <algorithm>
#include <random>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <raypick/select/snap.hpp>

#include "suites.hpp"
#include "support/agreement.hpp"
#include "support/counting_allocator.hpp"

namespace bench {
namespace {

namespace rp = raypick;

/// Unit cubes, scattered through a cube round the origin at a fixed density.
struct Props {
    std::mt19937 random{5};
    float reach;
    rp::Scene<float> scene;
    rp::ShapeId cube =
        scene.add_shape(*rp::Bvh<float>::build(support::box(glm::vec3(-0.5F), glm::vec3(0.5F)).view()));
    std::vector<rp::ObjectId> ids;
    std::vector<glm::mat4> transforms;
    std::vector<glm::vec4> velocities;
    std::vector<double> add_seconds;

    explicit Props(std::size_t count, rp::AllocatorView allocator = {})
        : reach(2.7F * std::cbrt(static_cast<float>(count))),
          scene(allocator),
          ids(count),
          transforms(count),
          velocities(count),
          add_seconds(count) {
        for (std::size_t i = 0; i < count; ++i) {
            transforms[i] = glm::translate(glm::mat4(1), reach * in_cube());
            velocities[i] = {in_cube(), 0};
            add_seconds[i] = seconds([&] { ids[i] = *scene.add_object(cube, transforms[i]); });
        }
    }

    glm::vec3 in_cube() {
        std::uniform_real_distribution<float> coordinate(-1, 1);
        return {coordinate(random), coordinate(random), coordinate(random)};
    }

    /// Moves the first `count` by `speed` times their velocities, and returns the seconds that the scene
    /// took.
    double drift(std::size_t count, float speed) {
        for (std::size_t i = 0; i < count; ++i) {
            transforms[i][3] += speed * velocities[i];
        }
        return seconds(
            [&] { scene.set_transforms(std::span(ids).first(count), std::span(transforms).first(count)); });
    }

    [[nodiscard]] Rays rays() const { return scattered_rays({glm::vec3(-reach), glm::vec3(reach)}, 10'000); }
};

template <class Target>
double seconds_for_rays(const Rays& rays, const Target& target) {
    return seconds([&] {
        for (const rp::Ray<float>& ray : rays) {
            benchmark::DoNotOptimize(rp::closest_hit(ray, target));
        }
    });
}

void rays_beside_ground(benchmark::State& state) {
    std::array<Props, 2> both{Props(50'000), Props(50'000)};
    both[0].scene.add_object(both[0].cube,
                             glm::scale(glm::translate(glm::mat4(1), {0, -300, 0}), {2e5F, 1, 2e5F}));
    for (Props& props : both) {
        for (int frame = 0; frame < 12; ++frame) {
            props.drift(props.ids.size(), 5);
        }
    }
    const Rays rays = both[0].rays();
    compare(
        state, 10'000, [&] { return seconds_for_rays(rays, both[0].scene); },
        [&] { return seconds_for_rays(rays, both[1].scene); });
}

/// The ratio is the true slowdown, and the counter is what `Refit` said.
void rays_after_refit(benchmark::State& state, float shake) {
    Props props(50'000);
    std::vector<glm::vec3> debris;
    for (const glm::mat4& transform : props.transforms) {
        for (int corner = 0; corner < 3; ++corner) {
            debris.push_back(glm::vec3(transform[3]) + props.in_cube());
        }
    }
    auto refitted = *rp::Bvh<float>::build(rp::MeshView<float>{debris});
    for (std::size_t i = 0; i < debris.size(); ++i) {
        debris[i] += i < 3 ? glm::vec3(2e4F, -2e4F, 0) : shake * glm::vec3(props.velocities[i / 3]);
    }
    const double slowdown = refitted.refit(rp::MeshView<float>{debris})->slowdown;
    const auto rebuilt = *rp::Bvh<float>::build(rp::MeshView<float>{debris});
    const Rays rays = props.rays();
    compare(
        state, 10'000, [&] { return seconds_for_rays(rays, refitted); },
        [&] { return seconds_for_rays(rays, rebuilt); });
    state.counters["reported_slowdown"] = slowdown;
}

void snap_ignoring(benchmark::State& state) {
    const Props props(100'000);
    const auto camera = *rp::Camera<float>::create(glm::translate(glm::mat4(1), {0, 0, -3 * props.reach}),
                                                   glm::perspective(0.8F, 16.0F / 9, 0.1F, 1e4F),
                                                   {.window = {1920, 1080}, .framebuffer = {1920, 1080}});
    const auto snaps = [&](const rp::SnapOptions<float>& options) {
        return seconds([&] {
            for (int x = 700; x < 1200; x += 5) {
                benchmark::DoNotOptimize(rp::snap(camera, {x, 540}, props.scene, options));
            }
        });
    };
    const rp::SnapOptions<float> ignoring{
        .filter = {.ignore = {props.ids.begin(), props.ids.begin() + 20'000}}};
    compare(
        state, 100, [&] { return snaps(ignoring); }, [&] { return snaps({}); });
}

/// Each add is timed in two equal scenes and the quicker counts, since among a million some are interrupted.
double slowest_add(std::size_t count) {
    const std::vector<double> first = Props(count).add_seconds;
    const std::vector<double> second = Props(count).add_seconds;
    double slowest = 0;
    for (std::size_t i = 0; i < count; ++i) {
        slowest = std::max(slowest, std::min(first[i], second[i]));
    }
    return slowest;
}

void worst_frame(benchmark::State& state, std::size_t moving) {
    Props props(1'000'000);
    std::vector<double> frames(60);
    const auto worst = [&] {
        std::generate(frames.begin(), frames.end(), [&] { return props.drift(moving, 1); });
        std::sort(frames.begin(), frames.end());
        return frames.back();
    };
    worst();
    compare(state, 1, worst, [&] { return frames[frames.size() / 2]; });
}

void bytes_for_each_object(benchmark::State& state) {
    constexpr std::size_t count = 1'000'000;
    while (state.KeepRunning()) {
        support::CountingAllocator heap;
        Props props(count, heap);
        state.counters["bytes"] = static_cast<double>(heap.bytes) / count;
        for (const rp::ObjectId id : props.ids) {
            props.scene.remove_object(id);
        }
        props.scene.shrink_to_fit();
        state.counters["bytes_in_all_when_emptied"] = static_cast<double>(heap.bytes);
    }
}

}  // namespace

void add_cliff_benchmarks() {
    add("cliff_ground", "50k", 7, rays_beside_ground);
    for (const auto& [name, shake] : {std::pair{"still", 0.0F}, {"shaken", 10.0F}, {"scattered", 100.0F}}) {
        add("cliff_refit", name, 3,
            [shake = shake](benchmark::State& state) { rays_after_refit(state, shake); });
    }
    add("cliff_ignore", "20k_of_100k", 15, snap_ignoring);
    add("cliff_slowest_add", "1m_over_33k", 3, [](benchmark::State& state) {
        compare(
            state, 1, [] { return slowest_add(1'000'000); }, [] { return slowest_add(33'000); });
    });
    for (const std::size_t moving : {20'000U, 60'000U, 300'000U}) {
        add("cliff_worst_frame", std::to_string(moving / 1000) + "k_of_1m", 1,
            [moving](benchmark::State& state) { worst_frame(state, moving); });
    }
    add("cliff_memory", "1m", 1, bytes_for_each_object);
}

}  // namespace bench
