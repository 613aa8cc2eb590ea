// Run under ThreadSanitizer by `./dev threads`.
#include <thread>

#include <raypick/raypick.hpp>

#include "support/cameras.hpp"
#include "support/scenes.hpp"

TEST_CASE("Const queries from many threads give what one thread gets") {
    test::Random random(16);
    rp::Scene<float> editable;
    const std::array shapes{editable.add_shape(test::tree_of(support::pebble(2))),
                            editable.add_shape(rp::Sphere<float>{{0, 0, 0}, 1}),
                            editable.add_shape(test::lines({{0, 0, 0}, {3, 1, 0}}))};
    for (std::size_t i = 0; i < 90; ++i) {
        REQUIRE(editable.add_object(shapes.at(i % 3),
                                    test::moved(0, 0, -12) * glm::mat4(test::any_transform(random, 6))));
    }
    const rp::Scene<float>& scene = editable;
    const auto camera = test::square_camera();

    const auto survey = [&] {
        std::vector<std::size_t> answers;
        for (int step = 0; step < 40; ++step) {
            const rp::WindowPoint cursor{300 + 10 * step, 650 - 7 * step};
            const auto ray = *camera.ray(cursor);
            answers.push_back(rp::closest_hit(ray, scene).value_or(rp::SceneHit<float>{}).object.index);
            answers.push_back(rp::all_hits(ray, scene).size());
            answers.push_back(
                rp::pick(camera, cursor, scene, {.radius = 2}).value_or(rp::Pick<float>{}).object.index);
            answers.push_back(rp::triangles_within({ray.at(12), 1}, scene).size());
            answers.push_back(rp::closest_point(ray.at(12), scene)->object.index);
        }
        return answers;
    };
    std::array<std::vector<std::size_t>, 4> results;
    std::vector<std::thread> threads;
    threads.reserve(results.size());
    for (auto& result : results) {
        threads.emplace_back([&] { result = survey(); });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
    CHECK(std::count(results.begin(), results.end(), survey()) == 4);
}

TEST_CASE("A selection that has just changed can be read from many threads") {
    std::vector<int> evens(20000);
    for (std::size_t i = 0; i < evens.size(); ++i) {
        evens[i] = 2 * static_cast<int>(i);
    }
    rp::Selection<int> editable(evens);
    editable.apply(rp::Combine::toggle, {1, 2, 39999});
    const rp::Selection<int>& selection = editable;
    std::array<bool, 4> is_right{};
    std::vector<std::thread> threads;
    threads.reserve(is_right.size());
    for (bool& own : is_right) {
        threads.emplace_back([&] {
            own = selection.contains(1) && !selection.contains(2) &&
                  selection.end() - selection.begin() == 20001 && selection.begin()[2] == 4 &&
                  selection.contains(39999);
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
    CHECK(is_right == std::array{true, true, true, true});
}
