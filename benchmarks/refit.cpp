// Following a mesh that deforms, beside Embree's refit of the whole of it.
#include <raypick/bvh/proximity.hpp>

#include "suites.hpp"
#include "support/agreement.hpp"
#include "support/embree.hpp"

namespace bench {
namespace {

namespace rp = raypick;

class Deforming {
public:
    Deforming() {
        model_.positions.reserve(model_.positions.size() +
                                 1);  // Embree reads sixteen bytes at the last vertex
        geometry_ = peer_.attach(model_, RTC_BUILD_QUALITY_REFIT);
        peer_.commit();
    }

    double whole() {
        for (glm::vec3& position : model_.positions) {
            position.x += 0.002F * size_ * std::sin(9 * position.y / size_);
        }
        return seconds([this] { benchmark::DoNotOptimize(bvh_.refit(model_.view())); });
    }

    /// Somewhere new each time, on at least `count` triangles.
    double stroke(std::size_t count) {
        const glm::vec3 center = model_.positions[++strokes_ * 104729 % model_.positions.size()];
        rp::Sphere<float> brush{center, size_ / 2000};
        std::vector<std::uint32_t> touched;
        for (; touched.size() < count; touched = rp::triangles_within(brush, bvh_)) {
            brush.radius *= 1.02F;
        }
        for (const std::uint32_t primitive : touched) {
            for (const std::uint32_t vertex :
                 std::span(model_.indices).subspan(3 * std::size_t{primitive}, 3)) {
                glm::vec3& position = model_.positions[vertex];
                position.z += 0.01F * std::max(0.0F, 0.99F * brush.radius - glm::distance(position, center));
            }
        }
        return seconds([&] { benchmark::DoNotOptimize(bvh_.refit(model_.view(), touched)); });
    }

    double peer() {
        return seconds([this] {
            rtcUpdateGeometryBuffer(geometry_, RTC_BUFFER_TYPE_VERTEX, 0);
            rtcCommitGeometry(geometry_);
            peer_.commit();
        });
    }

    void check(benchmark::State& state) const {
        check_agreement(
            state, scattered_rays(model_.bounds(), 20'000),
            [this](const auto& ray) { return t_of(rp::closest_hit(ray, bvh_)); },
            [this](const auto& ray) { return peer_.closest_t(ray); });
    }

private:
    support::Model model_ = dense_subject().model();
    float size_ = glm::length(model_.bounds().size());
    rp::Bvh<float> bvh_ = *rp::Bvh<float>::build(model_.view());
    // Embree refits only in a dynamic scene of low quality. Any other it builds again.
    EmbreeScene peer_{dynamic_scene};
    RTCGeometry geometry_ = nullptr;
    std::size_t strokes_ = 0;
};

}  // namespace

void add_refit_benchmarks() {
    add("refit_whole", dense_subject().name, 9, [](benchmark::State& state) {
        Deforming mesh;
        compare(
            state, 1, [&] { return mesh.whole(); }, [&] { return mesh.peer(); });
        mesh.check(state);
    });
    add("refit_stroke_of_1000", dense_subject().name, 15, [](benchmark::State& state) {
        Deforming mesh;
        compare(
            state, 1, [&] { return mesh.stroke(1000); }, [&] { return mesh.peer(); });
        mesh.check(state);
    });
}

}  // namespace bench
