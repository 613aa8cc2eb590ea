// Clouds and polylines that are built from indices, or that change.
#include <numeric>

#include <raypick/scene/proximity.hpp>
#include <raypick/select/pick.hpp>

#include "support/flat_view.hpp"
#include "support/trees.hpp"

TEST_CASE("Through thousands of edits, a cloud keeps its numbers and agrees with a fresh one") {
    using Cloud = rp::PointCloud<float>;
    test::Random random(31);
    // An erased point is NaN here, so a fresh build leaves it out and keeps the others' numbers.
    std::vector<glm::vec3> points;
    const auto scatter = [&](std::size_t count, double reach) {
        const glm::vec3 center = glm::vec3(50, 50, 0) + random.point<float>(49 - reach);
        for (std::size_t i = 0; i < count; ++i) {
            points.push_back(random.chance(0.01) ? glm::vec3(test::nan())
                                                 : center + random.point<float>(reach));
        }
        return std::span(points).last(count);
    };
    test::FlatView at(100, 100);
    test::FlatView fresh(100, 100);
    const rp::ObjectId object = test::put(at.scene, *Cloud::build(scatter(700, 49)));
    const rp::ShapeId shape = at.scene.info(object)->shape;
    test::put(fresh.scene, test::points({}));
    for (int step = 0; step < 2000; ++step) {
        CAPTURE(step);
        const std::size_t count = step % 500 < 498 ? random.below(12) : 400;
        REQUIRE(at.scene.edit_shape<Cloud>(shape, [&](Cloud& cloud) {
            if (step % 4 == 2) {
                const std::size_t first = points.size();
                REQUIRE(*cloud.add(scatter(count, std::array{0.0, 0.5, 40.0}.at(random.below(3)))) == first);
            } else {
                std::vector<std::uint32_t> erased(count);
                for (std::uint32_t& point : erased) {
                    points[point = random.below(points.size())] = glm::vec3(test::nan());
                }
                REQUIRE(cloud.erase(erased));
            }
            double area = 0;
            REQUIRE(cloud.point_count() == points.size());
            REQUIRE(std::cmp_equal(
                test::checked_count(detail_tree(cloud), area),
                std::count_if(points.begin(), points.end(), [](glm::vec3 p) { return !std::isnan(p.x); })));
        }));
        REQUIRE(fresh.scene.replace_shape(shape, test::points(points)));
        const rp::Region region = rp::Region::circle({random.between(20, 80), random.between(20, 80)}, 20);
        REQUIRE((at.faces(object, region, rp::Visibility::through) ==
                 fresh.faces(object, region, rp::Visibility::through)));
    }
    std::vector<std::uint32_t> left;
    for (std::uint32_t point = 0; point < points.size(); ++point) {
        if (!std::isnan(points[point].x)) {
            left.push_back(point);
            REQUIRE(rp::closest_point(points[point], at.scene).value().position == points[point]);
        }
    }
    CHECK(left.size() > 300);
    CHECK((at.faces(object, at.whole) == test::Numbers(left)));

    at.scene.edit_shape<Cloud>(shape, [&](Cloud& cloud) {
        CHECK(test::fails(cloud.erase(std::array{left[0], 99999U}), rp::ErrorCode::out_of_range,
                          "point 99999"));
        CHECK(cloud.erase(std::span(left).subspan(1)));
    });
    CHECK(at.faces(object, at.whole) == test::Numbers({left[0]}));
    at.scene.edit_shape<Cloud>(shape, [&](Cloud& cloud) {
        CHECK(cloud.erase(left));
        CHECK(cloud.point_count() == points.size());
    });
    CHECK(at.faces(object, at.whole).empty());
}

TEST_CASE("A cloud that keeps only its latest sweeps stops growing") {
    constexpr std::uint32_t sweep_size = 20;
    constexpr std::uint32_t window = 2000;
    test::Random random(33);
    auto cloud = rp::PointCloud<float>::build({});
    std::vector<glm::vec3> sweep(sweep_size);
    std::vector<std::uint32_t> oldest(sweep_size);
    for (std::uint32_t first = 0; first < 30 * window; first += sweep_size) {
        std::generate(sweep.begin(), sweep.end(),
                      [&] { return random.point<float>(1) + glm::vec3(first / 40, 0, 0); });
        REQUIRE(*cloud->add(sweep) == first);
        std::iota(oldest.begin(), oldest.end(), first < window ? 0 : first - window);
        REQUIRE((first < window || cloud->erase(oldest)));
    }
    double area = 0;
    CHECK(test::checked_count(detail_tree(*cloud), area) == window);
    CHECK(cloud->erase(std::array{0U}));
    // A map of every number that it has used would take 120 bytes a point by itself.
    CHECK(cloud->memory_bytes() < 64 * window);
}

TEMPLATE_TEST_CASE("A cloud's tree is full, however its points lie", "", float, double) {
    using Vec3 = rp::Vec3<TestType>;
    test::Random random(32);
    const int layout = GENERATE(0, 1, 2, 3);
    std::vector<Vec3> points;
    for (int i = 0; i < 20000; ++i) {
        const std::array layouts{random.point<TestType>(1), Vec3(i % 100, i / 100, 0), Vec3(3, 0, 1),
                                 Vec3(i, 1e20, 0)};
        points.push_back(layouts.at(static_cast<std::size_t>(layout)));
    }
    const auto cloud = rp::PointCloud<TestType>::build(points);
    double area = 0;
    CHECK(test::checked_count(detail_tree(*cloud), area) == points.size());
    CHECK(cloud->memory_bytes() <= 5 * sizeof(TestType) * points.size());
    CHECK(std::all_of(detail_tree(*cloud).leaves.begin(), detail_tree(*cloud).leaves.end(),
                      [&points](const auto& leaf) { return leaf.vertex(0) == points[leaf.primitives[0]]; }));
}

TEST_CASE("An indexed cloud numbers its points in the order drawn") {
    const std::vector<glm::vec3> positions{{10, 10, 0}, {20, 10, 0}, {30, 10, 0}};
    std::vector<std::uint16_t> indices{2, 0};
    test::FlatView at(100, 100);
    test::put(at.scene, *rp::PointCloud<float>::build(positions, indices));
    CHECK(rp::pick(at.camera, rp::WindowPoint{30, 90}, at.scene, {.radius = 2}).value().primitive == 0);
    CHECK(rp::pick(at.camera, rp::WindowPoint{10, 90}, at.scene, {.radius = 2}).value().primitive == 1);
    CHECK(!rp::pick(at.camera, rp::WindowPoint{20, 90}, at.scene, {.radius = 2}));
    indices[1] = 3;
    CHECK(test::fails(rp::PointCloud<float>::build(positions, indices), rp::ErrorCode::out_of_range,
                      "point 1 uses vertex 3"));
}

TEST_CASE("A polyline restarts, and follows a refit") {
    using Lines = rp::Polyline<float>;
    std::vector<glm::vec3> positions{{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {10, 0, 0}, {14, 0, 0}, {14, 4, 0}};
    std::vector<std::uint8_t> indices{255, 0, 1, 2, 255, 255, 1, 255, 3, 4, 5};
    const auto build = [&](rp::LineTopology topology) {
        return Lines::build(positions, indices, {topology, true});
    };
    CHECK(build(rp::LineTopology::strip)->segment_count() == 4);
    CHECK(build(rp::LineTopology::list)->segment_count() == 2);
    CHECK(test::fails(Lines::build(positions, indices), rp::ErrorCode::out_of_range,
                      "set `primitive_restart`"));

    rp::Scene<float> scene;
    const rp::ShapeId shape = scene.info(test::put(scene, *build(rp::LineTopology::loop)))->shape;
    const auto nearest = [&scene](float x, float y) { return rp::closest_point({x, y, 0}, scene).value(); };
    CHECK((nearest(1, 3).primitive == 2 && nearest(1, 3).position == glm::vec3(2, 2, 0)));
    CHECK((nearest(11, 3).primitive == 5 && nearest(11, 3).position == glm::vec3(12, 2, 0)));

    positions[5].y = 40;
    scene.edit_shape<Lines>(shape, [&](Lines& lines) {
        CHECK(lines.refit(positions, indices));
        positions[5].y = 4;
        CHECK(test::fails(lines.refit(std::span(positions).first(5), indices), rp::ErrorCode::out_of_range,
                          "segment 4"));
        CHECK(test::fails(lines.refit(std::span(positions).first(5)), rp::ErrorCode::invalid_argument,
                          "5 segments"));
    });
    CHECK((nearest(15, 30).primitive == 4 && nearest(15, 30).position == glm::vec3(14, 30, 0)));
}
