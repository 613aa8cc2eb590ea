// A scene of many objects that move, beside Embree's instances.
#include <algorithm>
#include <random>

#include <glm/ext/matrix_transform.hpp>

#include <raypick/scene/scene.hpp>

#include "suites.hpp"
#include "support/agreement.hpp"
#include "support/embree.hpp"
#include "support/screen_scenes.hpp"

namespace bench {
namespace {

namespace rp = raypick;

enum class Order { random, sorted };

/// Pebbles of 512 triangles, turned and scaled, scattered through a cube at a fixed density.
class Crowd {
public:
    explicit Crowd(std::size_t count, Order order = Order::random)
        : side_(8 * std::cbrt(static_cast<float>(count))), transforms_(count) {
        std::generate(transforms_.begin(), transforms_.end(), [this] { return anywhere(); });
        if (order == Order::sorted) {
            std::sort(transforms_.begin(), transforms_.end(),
                      [](const glm::mat4& a, const glm::mat4& b) { return a[3].x < b[3].x; });
        }
        const rp::ShapeId shape = scene_.add_shape(*rp::Bvh<float>::build(pebble_.view()));
        for (const glm::mat4& transform : transforms_) {
            ids_.push_back(*scene_.add_object(shape, transform));
        }
    }

    /// Gives Embree the objects as they now stand.
    void make_peer(const EmbreeOptions& options = {}) {
        pebble_.positions.reserve(pebble_.positions.size() + 1);
        peer_shape_.attach(pebble_);
        peer_shape_.commit();
        peer_ = EmbreeScene(options);
        for (const glm::mat4& transform : transforms_) {
            instances_.push_back(peer_.attach(peer_shape_, transform));
        }
        peer_.commit();
    }

    /// Sends objects anywhere in the cube, one call each.
    double move_singly(std::size_t count) {
        std::vector<std::pair<std::size_t, glm::mat4>> moves(count);
        for (auto& [index, transform] : moves) {
            last_moved_ = index = random_() % ids_.size();
            transforms_[index] = transform = anywhere();
        }
        std::vector<rp::ObjectId> ids;
        std::transform(moves.begin(), moves.end(), std::back_inserter(ids),
                       [this](const auto& move) { return ids_[move.first]; });
        return seconds([&] {
            for (std::size_t i = 0; i < count; ++i) {
                scene_.set_transform(ids[i], moves[i].second);
            }
        });
    }

    double move_one_and_pick() {
        return move_singly(1) + seconds([this] { benchmark::DoNotOptimize(trace(probe_)); });
    }
    double peer_move_one_and_pick() { return peer_move_and_pick(last_moved_, last_moved_ + 1); }

    /// Every object drifts by up to `reach`.
    double move_all_and_pick(float reach) {
        for (glm::mat4& transform : transforms_) {
            transform[3] += glm::vec4(reach * (2.0F * in_unit_cube() - 1.0F), 0);
        }
        return seconds([this] {
            scene_.set_transforms(ids_, transforms_);
            benchmark::DoNotOptimize(trace(probe_));
        });
    }
    double peer_move_all_and_pick() { return peer_move_and_pick(0, ids_.size()); }

    [[nodiscard]] std::optional<float> trace(const rp::Ray<float>& ray) const {
        return t_of(rp::closest_hit(ray, scene_));
    }
    [[nodiscard]] Rays rays(std::size_t count) const {
        return scattered_rays({glm::vec3(0), glm::vec3(side_)}, count);
    }

    void check(benchmark::State& state) const {
        check_agreement(
            state, rays(10'000), [this](const auto& ray) { return trace(ray); },
            [this](const auto& ray) { return peer_.closest_t(ray); });
    }
    void compare_tracing(benchmark::State& state) const {
        compare_rays(
            state, rays(50'000), [this](const auto& ray) { return trace(ray); },
            [this](const auto& ray) { return peer_.closest_t(ray); });
    }

private:
    glm::vec3 in_unit_cube() {
        std::uniform_real_distribution<float> part(0, 1);
        return {part(random_), part(random_), part(random_)};
    }

    glm::mat4 anywhere() {
        const glm::mat4 placed = glm::translate(glm::mat4(1), side_ * in_unit_cube());
        const glm::vec3 turn = in_unit_cube() - 0.499F;
        return glm::scale(glm::rotate(placed, 20 * turn.x, turn), 0.5F + in_unit_cube());
    }

    double peer_move_and_pick(std::size_t first, std::size_t end) {
        return seconds([&] {
            for (std::size_t index = first; index < end; ++index) {
                set_transform(instances_[index], transforms_[index]);
            }
            peer_.commit();
            benchmark::DoNotOptimize(peer_.closest_t(probe_));
        });
    }

    std::mt19937 random_{4};
    float side_;
    std::vector<glm::mat4> transforms_;
    rp::Ray<float> probe_{glm::vec3(-1), glm::vec3(1, 0.9F, 0.8F)};
    std::size_t last_moved_ = 0;
    support::Model pebble_ = support::pebble(3);
    rp::Scene<float> scene_;
    std::vector<rp::ObjectId> ids_;
    EmbreeScene peer_shape_;
    EmbreeScene peer_;
    std::vector<RTCGeometry> instances_;
};

constexpr std::size_t crowd_size = 100'000;

void add_tracing(const std::string& history, Order order, std::size_t moves) {
    add("scene_ray", history, 7, [=](benchmark::State& state) {
        Crowd crowd(crowd_size, order);
        crowd.move_singly(moves);
        crowd.make_peer();
        crowd.compare_tracing(state);
    });
}

/// Rays at random pixels of a screen scene. The peer has an instance for each object, or one flattened mesh.
enum class Peer { instances, flattened };
void trace_pixels(benchmark::State& state, const ScreenScene& of, Peer peer) {
    std::vector<support::Model> models = of.models;
    std::vector<EmbreeScene> shapes(models.size());
    for (std::size_t i = 0; i < models.size(); ++i) {
        models[i].positions.reserve(models[i].positions.size() + 1);
        shapes[i].attach(models[i]);
        shapes[i].commit();
    }
    EmbreeScene instances;
    for (const ScreenScene::Object& object : of.objects) {
        instances.attach(shapes[object.model], object.transform);
    }
    instances.commit();
    std::mt19937 random(6);
    Rays rays(50'000);
    for (auto& ray : rays) {
        ray = *of.camera->ray(rp::Pixel{static_cast<int>(random() % window_size.x),
                                        static_cast<int>(random() % window_size.y)});
    }
    const EmbreeScene& theirs = peer == Peer::instances ? instances : of.peer;
    compare_rays(
        state, rays, [&](const auto& ray) { return t_of(rp::closest_hit(ray, of.scene)); },
        [&](const auto& ray) { return theirs.closest_t(ray); });
}

}  // namespace

void add_scene_benchmarks() {
    add("scene_move_one", "100k", 15, [](benchmark::State& state) {
        Crowd crowd(crowd_size);
        crowd.make_peer(dynamic_scene);
        compare(
            state, 1, [&] { return crowd.move_one_and_pick(); },
            [&] { return crowd.peer_move_one_and_pick(); });
        crowd.check(state);
    });
    for (const auto& [name, reach] : {std::pair{"100k-drifting", 0.3F}, {"100k-scattering", 100.0F}}) {
        add("scene_move_all", name, 9, [reach = reach](benchmark::State& state) {
            Crowd crowd(crowd_size);
            crowd.make_peer(dynamic_scene);
            compare(
                state, 1, [&] { return crowd.move_all_and_pick(reach); },
                [&] { return crowd.peer_move_all_and_pick(); });
            crowd.check(state);
        });
    }
    add_tracing("as_added", Order::random, 0);
    add_tracing("added_sorted", Order::sorted, 0);
    add_tracing("after_1m_moves", Order::random, 1'000'000);
    for (const ScreenSubject& subject : screen_subjects()) {
        if (subject.name.starts_with("cables")) {
            add("scene_ray_among_cables", subject.name, 7,
                [&subject](auto& state) { trace_pixels(state, subject.scene(), Peer::instances); });
            add("scene_ray_against_flattened", subject.name, 3,
                [&subject](auto& state) { trace_pixels(state, subject.scene(), Peer::flattened); });
        }
    }
    // The peer here is raypick's own smaller scene. The moves are many, so that regrouping is paid for.
    add("scene_move_1m_over_100k", "1m", 7, [](benchmark::State& state) {
        Crowd large(10 * crowd_size);
        Crowd small(crowd_size);
        compare(
            state, 50'000, [&] { return large.move_singly(50'000); },
            [&] { return small.move_singly(50'000); });
    });
}

}  // namespace bench
