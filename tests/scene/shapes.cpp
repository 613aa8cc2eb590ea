#include <raypick/scene/proximity.hpp>

#include "support/scenes.hpp"

namespace {

/// Sheets at z = 0, -1 and -2. It cannot be copied, and knows no closest point.
struct Sheets {
    std::unique_ptr<int> count = std::make_unique<int>(3);

    [[nodiscard]] rp::Aabb<float> bounds() const { return {{-1, -1, 1 - *count}, {1, 1, 0}}; }
    [[nodiscard]] std::optional<rp::Hit<float>> intersect(const rp::Ray<float>& ray) const {
        for (int sheet = 0; sheet < *count; ++sheet) {
            if (auto hit = rp::intersect(ray, rp::Disc<float>{{0, 0, -sheet}, {0, 0, 1}, 1})) {
                hit->primitive = static_cast<std::uint32_t>(sheet);
                return hit;
            }
        }
        return std::nullopt;
    }
};
static_assert(rp::Shape<Sheets, float>);

/// Doubled in size and moved to x = 10, then met along -z from z = 20.
template <class Shape>
std::vector<double> crossings(Shape shape, const rp::SceneFilter<double>& filter = {}) {
    rp::Scene<double> scene;
    test::put(scene, std::move(shape), glm::dmat4(test::moved(10, 0, 0) * test::scaled(2, 2, 2)));
    std::vector<double> ts;
    for (const auto& hit : rp::all_hits(test::down_from<double>(10, 0, 20), scene, filter)) {
        ts.push_back(hit.t);
    }
    REQUIRE(rp::closest_hit(test::down_from<double>(10, 0, 20), scene, filter).has_value() == !ts.empty());
    return ts;
}

}  // namespace

TEST_CASE("Every kind of shape stands in a scene") {
    using Crossings = std::vector<double>;
    const std::vector<glm::dvec3> triangle = test::facing_triangle<double>(1);
    CHECK(crossings(*rp::Bvh<double>::build(rp::MeshView<double>{triangle})) == Crossings{18});
    CHECK(crossings(rp::Triangle<double>{triangle[0], triangle[1], triangle[2]}) == Crossings{18});
    CHECK(crossings(rp::Sphere<float>{{0, 0, 0}, 3}) == Crossings{14, 26});
    CHECK(crossings(rp::Sphere<double>{{0, 0, 0}, 3}, {.cull = rp::Cull::front}) == Crossings{26});
    CHECK(crossings(rp::Capsule<float>{{0, 0, 0}, {0, 0, 2}, 1}) == Crossings{14, 22});
    CHECK(crossings(rp::Aabb<float>{{-1, -1, -1}, {1, 1, 4}}) == Crossings{12, 22});
    CHECK(crossings(rp::OrientedBox<float>{{0, 0, 0}, {1, 2, 3}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}}) ==
          Crossings{18, 22});
    CHECK(crossings(rp::Disc<float>{{0, 0, 2}, {0, 0, 1}, 1}) == Crossings{16});
    CHECK(crossings(rp::Plane<float>{{1e6F, 0, -1}, {0, 0, 1}}) == Crossings{22});
    CHECK(crossings(Sheets{}) == Crossings{20, 22, 24});
    CHECK(crossings(Sheets{}, {.accept = [](const auto& hit) { return hit.primitive == 2; }}) ==
          Crossings{24});
    CHECK(crossings(test::lines({{-1, 0, 0}, {1, 0, 0}})).empty());
    CHECK(crossings(rp::Sphere<float>{{test::nan(), 0, 0}, 1}).empty());
    CHECK(crossings(rp::Aabb<float>{}).empty());
}

TEST_CASE("Polylines count their segments, and name a bad one") {
    const std::vector<glm::vec3> five(5, glm::vec3(0));
    const std::vector<int> indices{0, 1, 2, 7};
    using Lines = rp::Polyline<float>;
    CHECK(Lines::build(five)->segment_count() == 4);
    CHECK(Lines::build(five, {.topology = rp::LineTopology::loop})->segment_count() == 5);
    CHECK(Lines::build(five, {.topology = rp::LineTopology::list})->segment_count() == 2);
    CHECK(Lines::build({})->segment_count() == 0);
    CHECK(test::fails(Lines::build(five, indices, {.topology = rp::LineTopology::list}),
                      rp::ErrorCode::out_of_range, "segment 1 uses vertex 7"));
    CHECK(test::points(five).point_count() == 5);
}

TEST_CASE("The closest point of a primitive, under any transform, is the nearest that rays can find") {
    test::Random random(13);
    const auto check = [&random](const auto& primitive) {
        for (int round = 0; round < 6; ++round) {
            rp::Scene<double> scene;
            test::put(scene, primitive, test::any_transform(random, 1));
            const glm::dvec3 point = 6.0 * random.direction();
            const auto closest = rp::closest_point(point, scene).value();
            REQUIRE(closest.t == Approx(test::gap(point, closest.position)));
            double least = 99;
            for (int probe = 0; probe < 3000; ++probe) {
                const glm::dvec3 target = closest.position + random.point(2 / std::pow(100, probe % 3));
                const auto hit = rp::closest_hit({point, glm::normalize(target - point)}, scene);
                least = hit ? std::min(least, hit->t) : least;
            }
            REQUIRE(closest.t <= least + 1e-7);
            REQUIRE(closest.t > least - 1e-3);
        }
    };
    check(rp::Sphere<double>{{0.1, 0, 0.2}, 1});
    check(rp::Capsule<double>{{-1, 0, 0}, {0.5, 0.5, 0}, 0.6});
    check(rp::Aabb<double>{{-1, -0.5, -0.3}, {0.7, 1, 0.4}});
    check(rp::Disc<double>{{0, 0.2, 0}, {1, 2, 3}, 1.2});
    check(rp::Plane<double>{{0, 0.2, 0}, {1, 2, 3}});
    check(rp::Triangle<double>{{-1, -1, 0}, {1, -1, 0.3}, {0, 1, 0}});
}

TEST_CASE("Closest points are on lines and points too, and on the kept side of sections") {
    rp::Scene<float> scene;
    const auto line = test::put(scene, test::lines({{9, 9, 9}, {0, 3, 0}, {4, 3, 0}}));
    const auto cloud = test::put(scene, test::points({{0, 0, 50}, {0, 0, 20}}));
    test::put(scene, Sheets{});
    const auto on_line = rp::closest_point({1, 0, 0}, scene).value();
    CHECK((on_line.object == line && on_line.primitive == 1 && on_line.t == 3 &&
           on_line.barycentric.x == 0.25F));
    CHECK(rp::closest_point({0, 0, 22}, scene).value().object == cloud);
    CHECK(rp::closest_point({1, 0, 0}, scene, {.filter = {.sections = {{{3, 0, 0}, {1, 0, 0}}}}})
              .value()
              .position == glm::vec3(3, 3, 0));
    CHECK(rp::triangles_within({{0, 0, 0}, 99}, scene).empty());
}

TEST_CASE("The closest point from inside a stretched primitive") {
    const auto distance = [](const auto& primitive, const glm::mat4& transform, const glm::vec3& point) {
        rp::Scene<float> scene;
        test::put(scene, primitive, transform);
        return rp::closest_point(point, scene).value().t;
    };
    CHECK(distance(rp::Aabb<float>{{-1, -1, -1}, {1, 1, 1}}, test::scaled(10, 1, 10), {5, 0.3F, 0}) ==
          Approx(0.7));
    CHECK(distance(rp::Sphere<float>{{0, 0, 0}, 1}, test::scaled(1, 1, 10), {0, 0, 0}) == Approx(1));
    CHECK(distance(rp::Sphere<float>{{0, 0, 0}, 1}, test::scaled(1, 1, 0), {0.5F, 0, 0}) < 1e-6F);
}

TEST_CASE("A faulty shape that always finds another crossing is given up on") {
    struct Fog {
        [[nodiscard]] static rp::Aabb<float> bounds() { return {{-1, -1, -1}, {1, 1, 1}}; }
        [[nodiscard]] static std::optional<rp::Hit<float>> intersect(const rp::Ray<float>& ray) {
            return rp::Hit<float>{.t = std::max(ray.t_min, 4.0F) + 1e-4F, .normal = {0, 0, 1}};
        }
    };
    rp::Scene<float> scene;
    test::put(scene, Fog{});
    CHECK(rp::all_hits(test::down_from(0, 0, 5), scene).size() == 4096);
}
