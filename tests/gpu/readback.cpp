// The ring's logic, with a fence that the test controls.
#include <map>

#include <raypick/gpu/flat_scene.hpp>
#include <raypick/gpu/readback.hpp>

#include "support/cameras.hpp"
#include "support/scenes.hpp"

namespace {

/// The source is the one texel that fills the whole image.
struct ManualBackend {
    struct Slot {
        rp::IdTexel texel;
        bool is_done = false;
        bool is_discarded = false;
    };
    std::map<std::size_t, Slot> slots;
    int waits = 0;
    bool is_broken = false;

    rp::Result<void> copy(std::size_t slot, const rp::PixelRect& /*rect*/, const rp::IdTexel& source) {
        REQUIRE((!slots.contains(slot) || slots[slot].is_done));
        slots[slot] = {source};
        return {};
    }
    bool is_done(std::size_t slot) { return slots.at(slot).is_done; }
    bool is_discarded(std::size_t slot) { return slots.at(slot).is_discarded; }
    rp::Result<void> wait(std::size_t slot) {
        ++waits;
        slots.at(slot).is_done = true;
        return {};
    }
    rp::Result<void> read(std::size_t slot, std::span<rp::IdTexel> texels) {
        REQUIRE(is_done(slot));
        std::fill(texels.begin(), texels.end(), slots[slot].texel);
        return is_broken ? rp::Error{rp::ErrorCode::graphics_failure, "lost"} : rp::Result<void>();
    }
};

struct Ring {
    rp::ReadbackRing<ManualBackend> ring{{}, 3};
    rp::Camera<float> camera = test::square_camera(0.1, 101);
    rp::WindowPoint middle{50.5, 50.5};

    rp::ReadStatus ask(std::uint32_t id) { return *ring.request(camera, middle, rp::IdTexel{id}); }
    void signal(std::size_t slot) { ring.backend().slots.at(slot).is_done = true; }
    void discard(std::size_t slot) { ring.backend().slots.at(slot) = {{}, true, true}; }
};

}  // namespace

TEST_CASE_METHOD(Ring, "Idle, pending, ring full, miss and hit are different answers") {
    CHECK(ring.poll()->status == rp::ReadStatus::idle);
    CHECK((ask(0) == rp::ReadStatus::pending && ask(7) == rp::ReadStatus::pending &&
           ask(8) == rp::ReadStatus::pending));
    CHECK(ask(9) == rp::ReadStatus::ring_full);
    signal(1);
    CHECK(ring.poll()->status == rp::ReadStatus::pending);
    signal(0);
    CHECK(ring.poll()->status == rp::ReadStatus::miss);
    const auto second = *ring.poll();
    CHECK((second.status == rp::ReadStatus::hit && second.hit.value().id == 7 && second.request == 2));
    CHECK(ring.poll()->status == rp::ReadStatus::pending);
    CHECK(ask(10) == rp::ReadStatus::pending);
    CHECK(ring.backend().waits == 0);
}

TEST_CASE_METHOD(Ring, "Hovering takes the newest answer that is ready, and a click waits") {
    for (const std::uint32_t id : {1U, 2U, 3U}) {
        ask(id);
    }
    signal(0);
    signal(1);
    CHECK(ring.poll_newest()->hit.value().id == 2);
    ask(4);
    CHECK(ring.wait()->hit.value().id == 4);
    CHECK(ring.wait()->status == rp::ReadStatus::idle);
}

TEST_CASE_METHOD(Ring, "A discarded request is skipped, and hides no answer") {
    for (const std::uint32_t id : {1U, 2U, 3U}) {
        ask(id);
    }
    discard(0);
    CHECK(ask(4) == rp::ReadStatus::pending);
    signal(1);
    discard(2);
    CHECK(ring.poll_newest()->hit.value().id == 2);
    CHECK(ring.poll()->status == rp::ReadStatus::pending);
    // A click is never answered with what an earlier one found.
    ask(5);
    discard(1);
    CHECK(ring.wait()->status == rp::ReadStatus::idle);
}

TEST_CASE_METHOD(Ring, "A miss has arrived as much as a hit has") {
    CHECK_FALSE(ring.poll()->has_arrived());
    for (const std::uint32_t id : {0U, 7U}) {
        ask(id);
        CHECK_FALSE(ring.poll()->has_arrived());
        CHECK(ring.wait()->has_arrived());
    }
}

TEST_CASE_METHOD(Ring, "The camera moves during readback") {
    const auto depth = static_cast<float>(camera.project({0, 0, -10})->depth);
    REQUIRE(ring.request(camera, middle, rp::IdTexel{1, 0, depth}));
    camera = test::square_camera(0.1, 300, test::moved(-5, 0, 0));
    CHECK(test::gap(ring.wait()->hit.value().position.value(), {0, 0, -10}) < 1e-3);
}

TEST_CASE_METHOD(Ring, "Regions, cursors outside the viewport, and failures") {
    REQUIRE(ring.request(camera, rp::Region::circle(middle, 9), rp::IdTexel{5}));
    CHECK(ring.wait()->ids == rp::Selection<std::uint32_t>{5});
    REQUIRE(ring.request(camera, rp::WindowPoint{-4, 3}, rp::IdTexel{5}));
    CHECK(ring.poll()->status == rp::ReadStatus::miss);
    CHECK(test::fails(ring.request(camera, rp::Region::circle(middle, test::nan()), rp::IdTexel{}),
                      rp::ErrorCode::not_finite, "region"));

    ask(6);
    ring.backend().is_broken = true;
    CHECK(test::fails(ring.wait(), rp::ErrorCode::graphics_failure, "lost"));
    CHECK(ring.in_flight() == 0);
}

TEST_CASE("An export refuses what the shader would get wrong") {
    rp::Scene<float> scene;
    const auto shape = scene.add_shape(test::tree_of(support::pebble(1)));
    REQUIRE(scene.add_object(shape));
    test::put(scene, test::points({{0, 0, 0}}));
    test::put(scene, rp::Sphere<float>{{0, 0, 0}, 1}, glm::mat4(1), {.layers = 2});
    const auto geometry = rp::FlatGeometry::create(scene);
    CHECK(test::fails(rp::FlatObjects::create(scene, *geometry), rp::ErrorCode::invalid_argument,
                      "object 2 is not a mesh"));
    CHECK(rp::FlatObjects::create(scene, *geometry, 1));
    REQUIRE(scene.replace_shape(shape, test::tree_of(support::pebble(2))));
    CHECK(test::fails(rp::FlatObjects::create(scene, *geometry, 1), rp::ErrorCode::stale_id,
                      "export the geometry again"));
}

TEST_CASE("Geometry serves the scene that it was exported from, wherever that moves, and no other") {
    const auto scene_of = [](int levels) {
        rp::Scene<float> scene;
        test::put(scene, test::tree_of(support::pebble(levels)));
        return scene;
    };
    rp::Scene<float> scene = scene_of(1);
    const auto geometry = rp::FlatGeometry::create(scene);
    const rp::Scene<float> moved = std::move(scene);
    CHECK(rp::FlatObjects::create(moved, *geometry));
    scene = scene_of(2);
    CHECK(test::fails(rp::FlatObjects::create(scene, *geometry), rp::ErrorCode::stale_id, "another scene's"));
}
