#include <raypick/bvh/proximity.hpp>

#include "support/meshes.hpp"
#include "support/rays.hpp"
#include "support/trees.hpp"

namespace {

/// A mesh that is edited as a modelling tool edits one, and the triangles changed since the last update.
struct Modeller {
    support::Model model;
    test::Random random;
    std::vector<std::uint32_t> changed = {};

    std::uint32_t add_vertex(const glm::vec3& position) {
        model.positions.push_back(position);
        return static_cast<std::uint32_t>(model.positions.size() - 1);
    }
    [[nodiscard]] glm::uvec3 corners(std::size_t triangle) const {
        return {model.indices[3 * triangle], model.indices[3 * triangle + 1],
                model.indices[3 * triangle + 2]};
    }
    void set(std::uint32_t triangle, const glm::uvec3& vertices) {
        std::memcpy(&model.indices[3 * std::size_t{triangle}], &vertices, 3 * sizeof(std::uint32_t));
        changed.push_back(triangle);
    }

    void append(const glm::uvec3& vertices) {
        model.indices.resize(model.indices.size() + 3);
        set(static_cast<std::uint32_t>(model.triangle_count() - 1), vertices);
    }

    void poke(std::uint32_t triangle) {
        const glm::uvec3 v = corners(triangle);
        const auto [a, b, c] = *model.view().triangle(triangle);
        const std::uint32_t tip = add_vertex((a + b + c) / 3.0F + random.point<float>(0.05));
        set(triangle, {v.x, v.y, tip});
        append({v.y, v.z, tip});
        append({v.z, v.x, tip});
    }

    /// The last triangle takes its place, and so jumps across the mesh.
    void erase(std::uint32_t triangle) {
        set(triangle, corners(model.triangle_count() - 1));
        model.indices.resize(model.indices.size() - 3);
        std::erase(changed, static_cast<std::uint32_t>(model.triangle_count()));
    }

    void edit() {
        const std::uint32_t triangle = random.below(model.triangle_count());
        const glm::uvec3 v = corners(triangle);
        if (const double kind = random.between(0, 1); kind < 0.25) {
            poke(triangle);
        } else if (kind < 0.8) {
            erase(triangle);
        } else if (kind < 0.87) {
            const glm::vec3 at = random.point<float>(2);
            append({add_vertex(at), add_vertex(at + random.point<float>(0.2)),
                    add_vertex(at + random.point<float>(0.2))});
        } else if (kind < 0.9) {
            set(triangle, {v.x, v.y, random.below(model.positions.size())});
        } else if (kind < 0.93) {
            set(triangle, {v.x, v.y, random.chance(0.5) ? v.x : add_vertex({0, test::nan(), 0})});
        } else {
            move(v.x);
        }
    }

    void move(std::uint32_t vertex) {
        model.positions[vertex] += random.point<float>(0.1);
        for (std::uint32_t corner = 0; corner < model.indices.size(); ++corner) {
            if (model.indices[corner] == vertex) {
                changed.push_back(corner / 3);
            }
        }
    }

    [[nodiscard]] std::size_t finite_count() const {
        std::size_t count = 0;
        for (std::size_t triangle = 0; triangle < model.triangle_count(); ++triangle) {
            const glm::uvec3 v = corners(triangle);
            count += std::isnan(model.positions[v.x].y + model.positions[v.y].y + model.positions[v.z].y)
                         ? 0U
                         : 1U;
        }
        return count;
    }
};

}  // namespace

TEST_CASE("Through thousands of edits, an updated tree agrees with a fresh one") {
    Modeller tool{support::pebble(3), test::Random(17)};
    test::Random& random = tool.random;
    auto bvh = rp::Bvh<float>::build(tool.model.view());
    std::size_t hits = 0;
    for (int step = 0; step < 2000; ++step) {
        CAPTURE(step);
        if (step % 100 == 50) {
            for (glm::vec3& position : tool.model.positions) {
                position.x += 0.01F * std::sin(position.z);
            }
            REQUIRE(bvh->refit(tool.model.view()));
        } else if (step % 10 == 5) {
            tool.move(tool.corners(random.below(tool.model.triangle_count())).y);
            REQUIRE(bvh->refit(tool.model.view(), tool.changed));
        } else {
            for (std::uint32_t edits = step == 1500 ? 200 : 1 + random.below(4); edits > 0; --edits) {
                tool.edit();
            }
            REQUIRE(bvh->update(tool.model.view(), tool.changed));
        }
        const auto fresh = rp::Bvh<float>::build(tool.model.view(), {rp::BuildQuality::fast});
        tool.changed.push_back(static_cast<std::uint32_t>(tool.model.triangle_count() - 1));
        for (const std::uint32_t triangle : std::exchange(tool.changed, {})) {
            const auto [a, b, c] = *tool.model.view().triangle(triangle);
            const glm::vec3 origin = random.point<float>(4);
            const rp::Ray<float> ray{origin, (a + b + c) / 3.0F - origin};
            const auto expected = rp::all_hits(ray, *fresh);
            REQUIRE(test::same_hits(rp::all_hits(ray, *bvh), expected));
            hits += expected.size();
        }
        double area = 0;
        REQUIRE(test::checked_count(detail_tree(*bvh), area) == tool.finite_count());
        REQUIRE(detail_tree(*bvh).area == Approx(area));
        REQUIRE(bvh->triangle_count() == tool.model.triangle_count());
        if (step % 50 == 0) {
            const rp::Sphere<float> brush{random.point<float>(1), 0.5F};
            REQUIRE(rp::triangles_within(brush, *bvh) == rp::triangles_within(brush, *fresh));
            test::require_batch_agrees(test::side_by_side<float>(random, {0, 0, 0}, 0.05, 64, 8), *bvh);
            CHECK(bvh->memory_bytes() < 3 * fresh->memory_bytes());
        }
    }
    CHECK(hits > 10000);
}

TEMPLATE_TEST_CASE("A mesh grows from nothing a triangle at a time, and shrinks to nothing", "", float,
                   double) {
    using Vec3 = rp::Vec3<TestType>;
    std::vector<Vec3> strip;
    const auto view = [&strip] { return rp::MeshView<TestType>{strip, {rp::Topology::triangle_strip}}; };
    rp::Bvh<TestType> bvh;
    for (int vertex = 0; vertex < 3000; ++vertex) {
        strip.emplace_back(vertex, vertex % 2, 1);
        REQUIRE(bvh.update(view(), {}));
    }
    // Triangles that arrive singly must still come to fill half of each leaf.
    CHECK(detail_tree(bvh).leaves.size() <= strip.size() / 7 + 1);
    CHECK(test::depth_of(detail_tree(bvh).nodes) <= 6);
    for (; strip.size() >= 3; strip.pop_back()) {
        REQUIRE(bvh.update(view(), {}));
        const auto middle = static_cast<double>(strip.size() - 2);
        REQUIRE(rp::closest_hit(test::down_from<TestType>(middle, 0.5, 5), bvh).value().primitive ==
                strip.size() - 3);
        REQUIRE(!rp::closest_hit(test::down_from<TestType>(middle + 1, 0.5, 5), bvh));
    }
    REQUIRE(bvh.update(view(), {}));
    CHECK(bvh.triangle_count() == 0);
    CHECK(bvh.bounds().empty());
}

TEST_CASE("An update may take away a tree's last leaf") {
    std::vector<glm::vec3> soup =
        test::joined(test::facing_triangle(0), std::vector(300, glm::vec3(test::nan())));
    auto bvh = rp::Bvh<float>::build(rp::MeshView<float>{soup});
    for (const float y : {test::nan(), 1.0F}) {
        soup[2].y = y;
        REQUIRE(bvh->update(rp::MeshView<float>{soup}, std::array{0U}));
        CHECK(rp::closest_hit(test::down_from(0, 0, 5), *bvh).has_value() == (y == 1));
        CHECK(bvh->triangle_count() == 101);
    }
}

TEST_CASE("A failed update changes nothing") {
    Modeller tool{support::pebble(GENERATE(0, 3)), test::Random(1)};
    const std::size_t count = tool.model.triangle_count();
    auto bvh = rp::Bvh<float>::build(tool.model.view());
    const rp::Bvh<float> before = *bvh;
    tool.poke(3);
    CHECK(test::fails(bvh->update(tool.model.view(), std::array{3U, 9999U}), rp::ErrorCode::out_of_range,
                      "triangle 9999 is out of range"));
    tool.model.indices.back() = 7777;
    CHECK(test::fails(bvh->update(tool.model.view(), tool.changed), rp::ErrorCode::out_of_range,
                      "triangle " + std::to_string(count + 1) + " uses vertex 7777"));
    CHECK(bvh->triangle_count() == count);
    CHECK(test::same_tree(*bvh, before));
}

TEST_CASE("A vertex that strays and comes back leaves the slowdown as it was") {
    Modeller tool{support::pebble(3), test::Random(1)};
    auto bvh = rp::Bvh<float>::build(tool.model.view());
    tool.move(0);
    const bool is_update = GENERATE(false, true);
    for (const glm::vec3& position : {glm::vec3(1e15F), glm::vec3(tool.model.positions[0])}) {
        tool.model.positions[0] = position;
        REQUIRE((is_update ? bvh->update(tool.model.view(), tool.changed)
                           : bvh->refit(tool.model.view(), tool.changed)));
    }
    CHECK(bvh->refit(tool.model.view(), {})->slowdown == Approx(1).epsilon(0.05));
    CHECK(bvh->refit(tool.model.view())->slowdown == Approx(1).epsilon(0.05));
}
