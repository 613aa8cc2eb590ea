// Run under ThreadSanitizer by `./dev threads`.
#include <stdexcept>

#include <raypick/raypick.hpp>
#include <raypick/threads.hpp>

#include "support/cameras.hpp"
#include "support/rays.hpp"
#include "support/scenes.hpp"
#include "support/trees.hpp"

TEST_CASE("Builds, batches and ID images are the same on any number of threads") {
    test::Random random(37);
    const support::Model model = support::pebble(4);
    const rp::Executor executor = rp::thread_executor(GENERATE(0U, 2U, 5U));
    for (const auto quality : {rp::BuildQuality::standard, rp::BuildQuality::fast}) {
        CHECK(test::same_tree(*rp::Bvh<float>::build(model.view(), {quality, executor}),
                              *rp::Bvh<float>::build(model.view(), {quality})));
    }
    const auto rays = test::side_by_side<float>(random, {0, 0, 0}, 0.01, 1000, 32);
    CHECK(test::require_batch_agrees(rays, test::tree_of(model), {.executor = executor}) > 500);

    rp::Scene<float> scene;
    test::put(scene, test::tree_of(model), test::moved(0.3F, 0, -30));
    const rp::PixelRect rect{{470, 480}, 61, 23};
    const auto alone = rp::draw_ids(test::square_camera(), scene, {.rect = rect})->texels;
    const auto together =
        rp::draw_ids(test::square_camera(), scene, {.rect = rect, .executor = executor})->texels;
    CHECK(std::memcmp(alone.data(), together.data(), alone.size() * sizeof(rp::IdTexel)) == 0);
    CHECK(std::count_if(alone.begin(), alone.end(), [](const rp::IdTexel& texel) { return texel.id != 0; }) >
          100);
}

TEST_CASE("Regions are the same on any number of threads") {
    test::Random random(63);
    const support::Model model = support::pebble(2);
    rp::Scene<float> scene;
    rp::ObjectId last = test::put(scene, rp::Sphere<float>{{0, 0, -4}, 0.1F});
    for (int i = 0; i < 12; ++i) {
        last = test::put(scene, test::tree_of(model),
                         test::moved(0, 0, -20) * glm::mat4(test::any_transform(random, 5)));
    }
    const auto camera = test::square_camera(0.1, 500);
    const auto lasso = rp::Region::lasso({{100, 130}, {420, 90}, {260, 280}, {400, 430}, {90, 380}});
    const rp::SelectOptions<float> alone{.visibility =
                                             GENERATE(rp::Visibility::visible_only, rp::Visibility::through)};
    rp::SelectOptions<float> together = alone;
    together.executor = rp::thread_executor(3);
    rp::SceneView view(scene, together);

    const auto objects = *rp::select_objects(camera, lasso, scene, alone);
    const auto faces = *rp::select_all_elements(camera, lasso, scene, alone);
    CHECK(faces.size() > 300);
    CHECK(*rp::select_objects(camera, lasso, scene, together) == objects);
    CHECK(*rp::select_objects(camera, lasso, view) == objects);
    CHECK(*rp::select_all_elements(camera, lasso, scene, together) == faces);
    CHECK(*rp::select_all_elements(camera, lasso, view) == faces);
    CHECK(*rp::select_edges(camera, lasso, scene, last, model.view(), together) ==
          *rp::select_edges(camera, lasso, scene, last, model.view(), alone));
}

TEST_CASE("The ready executor runs tasks at the same time") {
    // Each waits for all, so this would hang on fewer threads.
    std::atomic<int> arrived = 0;
    const auto meet = [&](std::size_t) {
        for (++arrived; arrived < 3;) {
            std::this_thread::yield();
        }
    };
    rp::thread_executor(3)({3, meet});
    CHECK(arrived == 3);
}

TEST_CASE("The ready executor serves several callers, and its own tasks") {
    const rp::Executor executor = rp::thread_executor(3);
    std::atomic<std::size_t> sum = 0;
    const auto call = [&] {
        for (int round = 0; round < 50; ++round) {
            executor({4, [&](std::size_t) { executor({10, [&](std::size_t index) { sum += index; }}); }});
        }
    };
    std::thread other(call);
    call();
    other.join();
    CHECK(sum == 2 * 50 * 4 * 45);
}

TEST_CASE("An exception from a task reaches the caller, and the executor carries on") {
    const rp::Executor executor = rp::thread_executor(3);
    const auto fail = [](std::size_t index) {
        if (index % 7 == 6) {
            throw std::runtime_error("a task failed");
        }
    };
    CHECK_THROWS_AS(executor({100, fail}), std::runtime_error);
    std::atomic<int> count = 0;
    executor({100, [&](std::size_t) { ++count; }});
    CHECK(count == 100);
}
