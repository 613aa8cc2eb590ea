// What a query promises, on a bare view and on its tree alike.
#include <raypick/bvh/bvh.hpp>

#include "support/allocations.hpp"
#include "support/meshes.hpp"

namespace {

using Mesh = rp::MeshView<float>;

/// All the hits, having checked that every query agrees with them on both the view and its tree.
std::vector<rp::Hit<float>> hits_on(const Mesh& mesh, const rp::Ray<float>& ray,
                                    const rp::HitOptions<float>& options = {}) {
    const auto bvh = rp::Bvh<float>::build(mesh);
    auto all = rp::all_hits(ray, mesh, options);
    const auto first = all.empty() ? std::nullopt : std::optional(all[0]);
    REQUIRE(test::same_hits(rp::all_hits(ray, *bvh, options), all));
    REQUIRE(test::same_hit(rp::closest_hit(ray, mesh, options), first));
    REQUIRE(test::same_hit(rp::closest_hit(ray, *bvh, options), first));
    REQUIRE(rp::any_hit(ray, mesh, options).has_value() == first.has_value());
    REQUIRE(rp::any_hit(ray, *bvh, options).has_value() == first.has_value());
    return all;
}

using Found = std::vector<std::pair<std::uint32_t, float>>;

/// The primitive and `t` of each hit.
Found found_on(const Mesh& mesh, const rp::Ray<float>& ray, const rp::HitOptions<float>& options = {}) {
    Found found;
    for (const auto& hit : hits_on(mesh, ray, options)) {
        found.emplace_back(hit.primitive, hit.t);
    }
    return found;
}

const rp::Ray<float> from_origin = test::down_from(0, 0, 0);

}  // namespace

TEST_CASE("A ray through a shared edge or vertex hits, and is listed once") {
    const std::vector<glm::vec3> square{{9, 0, 0}, {9, 9, 0}, {0, 0, 0}, {0, 9, 0}, {0, 0, 0}, {9, 9, 0}};
    CHECK(found_on(Mesh{square}, {{-3, -3, 5}, {4, 4, -5}}) == Found{{0, 1}});

    const support::Model box = support::box({0, 0, 0}, {2, 2, 2});
    const auto corner_to_corner = hits_on(box.view(), {{-1, -1, -1}, {1, 1, 1}});
    REQUIRE(corner_to_corner.size() == 2);
    CHECK((corner_to_corner[0].front_facing && !corner_to_corner[1].front_facing));
    CHECK(hits_on(box.view(), test::down_from(1, 1, 5)).size() == 2);
}

TEST_CASE("A mesh is hit at both ends of the stated range of sizes") {
    // These are about 1.7e-18 and 1.4e17. A power of two keeps every expected distance exact.
    const float unit = GENERATE(0x1p-59F, 0x1p57F);
    CAPTURE(unit);
    const support::Model box = support::box(unit * glm::vec3(1, 1, 2), unit * glm::vec3(4, 3, 5));
    const auto hits = hits_on(box.view(), {unit * glm::vec3(2, 2, 7), {0, 0, -1}});
    REQUIRE(hits.size() == 2);
    CHECK((hits[0].t == 2 * unit && hits[1].t == 5 * unit));
    CHECK((hits[0].normal == glm::vec3(0, 0, 1) && hits[1].normal == glm::vec3(0, 0, -1)));
    CHECK(hits_on(box.view(), {unit * glm::vec3(5, 2, 7), {0, 0, -1}}).empty());
}

TEST_CASE("Triangles that coincide are all listed, lowest first") {
    std::vector<glm::vec3> positions;
    Found expected;
    for (std::uint32_t copy = 0; copy < 50; ++copy) {
        positions = test::joined(positions, test::facing_triangle(-2));
        expected.emplace_back(copy, 2.0F);
    }
    CHECK(found_on(Mesh{positions}, from_origin) == expected);
}

TEST_CASE("A bad triangle hides nothing") {
    for (const float bad : {test::nan(), test::infinity()}) {
        const std::vector<glm::vec3> broken{{bad, 0, -1}, {1, 0, -1}, {0, 1, -1}};
        const auto before = test::joined(broken, test::facing_triangle(-2));
        const auto after = test::joined(test::facing_triangle(-2), broken);
        CHECK(found_on(Mesh{before}, from_origin) == Found{{1, 2}});
        CHECK(found_on(Mesh{after}, from_origin) == Found{{0, 2}});
    }

    // Shearing rounds three points on a line into a sliver, which some of these rays pass through.
    const auto positions = test::joined<glm::vec3>({{-3, -6, -1}, {1, 2, -1}, {4, 8, -1}},
                                                   {{-99, -99, -2}, {99, -99, -2}, {0, 99, -2}});
    test::Random random(6);
    for (int round = 0; round < 300; ++round) {
        const glm::vec3 origin = random.point<float>(1) + glm::vec3(0, 0, 5);
        REQUIRE(hits_on(Mesh{positions}, {origin, glm::vec3(0.5F, 1, -1) - origin}).at(0).primitive == 1);
    }
}

TEST_CASE("Triangles keep the caller's numbers") {
    const std::vector<glm::vec3> positions{{9, -1, 0}, {11, -1, 0}, {10, 1, 0}, {-1, -1, 0}, {1, -1, 0},
                                           {0, 1, 0},  {4, -1, 0},  {6, -1, 0}, {5, 1, 0}};
    const std::vector<int> indices{0, 1, 2, 3, 4, 5, 6, 7, 8};
    CHECK(found_on({positions, indices}, test::down_from(10, 0, 1)) == Found{{0, 1}});
    CHECK(std::is_sorted(indices.begin(), indices.end()));
}

TEST_CASE("Odd triangles of a strip face the front") {
    const std::vector<glm::vec3> strip{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
    CHECK(found_on(Mesh{strip, {.topology = rp::Topology::triangle_strip}}, test::down_from(0.75, 0.75, 1),
                   {.cull = rp::Cull::back}) == Found{{1, 1}});
}

TEST_CASE("The base vertex is added") {
    const auto positions = test::joined(test::facing_triangle(-1), test::facing_triangle(-2));
    const std::vector<std::uint16_t> indices{0, 1, 2};
    CHECK(found_on({positions, indices, {.base_vertex = 3}}, from_origin) == Found{{0, 2}});
}

TEST_CASE("Culling, winding and predicates apply during the search") {
    const auto positions = test::joined(test::facing_triangle(-1), test::facing_triangle(-2));
    const std::vector<int> indices{0, 2, 1, 3, 4, 5};
    const Mesh mesh{positions, indices};
    CHECK(found_on(mesh, from_origin, {.cull = rp::Cull::back}) == Found{{1, 2}});
    CHECK(found_on(mesh, from_origin, {.cull = rp::Cull::front}) == Found{{0, 1}});
    CHECK(found_on(mesh, from_origin, {.accept = [](const rp::Hit<float>& hit) {
                       return hit.position.z < -1.5F;
                   }}) == Found{{1, 2}});
    CHECK(hits_on(mesh, from_origin).at(0).normal == glm::vec3(0, 0, -1));

    const auto clockwise = hits_on({positions, indices, {.front_face = rp::Winding::clockwise}}, from_origin,
                                   {.cull = rp::Cull::back});
    REQUIRE(clockwise.size() == 1);
    CHECK(clockwise[0].normal == glm::vec3(0, 0, 1));
    CHECK(clockwise[0].primitive == 0);
}

TEST_CASE("Both ends of a ray count, and it may start behind its origin") {
    const auto positions = test::joined(test::facing_triangle(3), test::facing_triangle(-2));
    CHECK(found_on(Mesh{positions}, {{0, 0, 0}, {0, 0, -1}, -3, 2}) == Found{{0, -3}, {1, 2}});
    CHECK(found_on(Mesh{positions}, {{0, 0, 0}, {0, 0, -1}, -test::infinity(), test::infinity()}).size() ==
          2);
    CHECK(found_on(Mesh{positions}, {{0, 0, 0}, {0, 0, -1}, -2.9F, 1.9F}).empty());
}

TEST_CASE("An empty mesh is valid") {
    CHECK(hits_on({}, from_origin).empty());
    CHECK_FALSE(rp::closest_hit(from_origin, rp::Bvh<float>()));
    CHECK(rp::Bvh<float>::build({})->bounds().empty());
}

TEST_CASE("closest_hit and any_hit allocate nothing") {
    const support::Model model = support::pebble(3);
    const Mesh mesh = model.view();
    const auto bvh = rp::Bvh<float>::build(mesh);
    const rp::HitOptions<float> filtered{
        .accept = [](const rp::Hit<float>& hit) { return !hit.front_facing; }};
    const auto ray = test::down_from(0.1, 0.2, 5);

    const std::size_t before = test::allocations();
    const bool all_hit = rp::closest_hit(ray, mesh) && rp::any_hit(ray, mesh) && rp::closest_hit(ray, *bvh) &&
                         rp::any_hit(ray, *bvh) && rp::closest_hit(ray, *bvh, filtered);
    const std::size_t after = test::allocations();
    CHECK(all_hit);
    CHECK(after == before);
}
