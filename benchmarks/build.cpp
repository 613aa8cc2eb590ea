// Building a Bvh: its time, its memory, and how both change with threads and with size.
#include <raypick/bvh/bvh.hpp>
#include <raypick/threads.hpp>

#include "suites.hpp"
#include "support/embree.hpp"
#include "support/heap.hpp"
#include "support/paired.hpp"
#include "support/subjects.hpp"

namespace bench {
namespace {

namespace rp = raypick;

/// Neither side is timed freeing its tree.
double seconds_to_build(const rp::MeshView<float>& mesh, const rp::BuildOptions& options = {}) {
    std::optional<rp::Result<rp::Bvh<float>>> bvh;
    return seconds([&] { bvh = rp::Bvh<float>::build(mesh, options); });
}

void build_beside_embree(benchmark::State& state, const Subject& subject, rp::BuildQuality quality) {
    const auto triangles = static_cast<double>(subject.model().triangle_count());
    const RTCBuildQuality peer_quality =
        quality == rp::BuildQuality::fast ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM;
    double peer_bytes = 0;
    const auto build_peer = [&](RTCSceneFlags flags) {
        const double before = embree_bytes();
        EmbreeScene scene({.flags = flags, .quality = peer_quality});
        scene.attach(subject.model(), peer_quality);
        const double time = seconds([&] { scene.commit(); });
        peer_bytes = embree_bytes() - before;
        return time;
    };
    compare(
        state, triangles, [&] { return seconds_to_build(subject.view(), {quality}); },
        [&] { return build_peer(RTC_SCENE_FLAG_ROBUST); });

    std::size_t kept = 0;
    const double peak =
        peak_bytes([&] { kept = rp::Bvh<float>::build(subject.view(), {quality})->memory_bytes(); });
    const std::string kind = subject.indexing == Indexing::separate_quads ? "quads_" : "";
    state.counters[kind + "bytes"] = static_cast<double>(kept) / triangles;
    state.counters[kind + "peak_bytes"] = peak / triangles;
    state.counters[kind + "peer_bytes"] = peer_bytes / triangles;
    // In this mode Embree keeps no vertices, and reads the caller's. They are not counted.
    build_peer(RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_COMPACT);
    state.counters[kind + "compact_peer_bytes"] = peer_bytes / triangles;
}

void build_on_two_threads(benchmark::State& state, const Subject& subject) {
    const rp::BuildOptions options{.executor = rp::thread_executor(2)};
    const rp::MeshView<float> mesh = subject.view();
    // The pause lets the pool fall asleep, so that waking it is paid for.
    const auto after_a_pause = [&mesh](const rp::BuildOptions& with) -> Timed {
        return [&mesh, with] {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
            return seconds_to_build(mesh, with);
        };
    };
    compare(state, static_cast<double>(mesh.triangle_count()), after_a_pause(options), after_a_pause({}));
}

/// Ten copies of the dense mesh in a row, against ten times the time for one.
void build_ten_times_more(benchmark::State& state) {
    const support::Model& one = dense_subject().model();
    const glm::vec3 step = one.bounds().size() * glm::vec3(0.7F, 0.1F, 0.2F);
    support::Model ten;
    support::Model copy = one;
    for (int count = 0; count < 10; ++count) {
        ten.append(copy);
        for (glm::vec3& position : copy.positions) {
            position += step;
        }
    }
    compare(
        state, static_cast<double>(ten.triangle_count()), [&] { return seconds_to_build(ten.view()); },
        [&] { return 10 * seconds_to_build(one.view()); });
}

}  // namespace

void add_build_benchmarks(const Subject& subject) {
    add("build", subject.name, 7,
        [&](auto& state) { build_beside_embree(state, subject, rp::BuildQuality::standard); });
    add("build_fast", subject.name, 9,
        [&](auto& state) { build_beside_embree(state, subject, rp::BuildQuality::fast); });
    add("build_two_threads", subject.name, 15, [&](auto& state) { build_on_two_threads(state, subject); });
    if (&subject == &dense_subject()) {
        add("build_growth", subject.name, 5, build_ten_times_more);
    }
}

}  // namespace bench
