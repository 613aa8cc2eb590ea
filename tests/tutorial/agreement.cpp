// The tutorial's file against the library in double precision.
#include <raypick/fields/distance_field.hpp>
#include <raypick/mesh/mesh_view.hpp>

#include "picking.hpp"
#include "support/cameras.hpp"
#include "support/scenes.hpp"

namespace {

picking::Ray for_tutorial(const rp::Ray<float>& ray) {
    return {ray.origin, ray.direction};
}

picking::Object object_of(const support::Model& mesh, const glm::mat4& model) {
    picking::Object object{model, {mesh.bounds().lo, mesh.bounds().hi}, {}};
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        object.triangles.push_back({mesh.positions[mesh.indices[i]], mesh.positions[mesh.indices[i + 1]],
                                    mesh.positions[mesh.indices[i + 2]]});
    }
    return object;
}

}  // namespace

TEST_CASE("The tutorial's rays are the library's, for every convention and projection") {
    const auto [api, base] =
        GENERATE(std::pair(picking::Api::opengl, rp::opengl), std::pair(picking::Api::vulkan, rp::vulkan),
                 std::pair(picking::Api::direct3d, rp::direct3d));
    const std::pair<picking::DepthEnds, rp::Convention> depths[] = {
        {picking::minus_one_to_one, base.minus_one_to_one()},
        {picking::zero_to_one, base.zero_to_one()},
        {picking::reversed_z, base.zero_to_one().reversed_z()},
        {{1, -1}, base.minus_one_to_one().reversed_z()}};
    test::Random random(1);
    int inside = 0;
    int outside = 0;
    for (const auto& [depth, convention] : depths) {
        for (const test::NamedProjection& named : test::projections()) {
            CAPTURE(api, depth.near_z, depth.far_z, named.name);
            const glm::mat4 projection(test::adapted(named.matrix, convention));
            for (int trial = 0; trial < 20; ++trial) {
                const glm::mat4 view(test::any_transform(random, 10));
                const glm::vec2 window{random.between(300, 900), random.between(300, 900)};
                const glm::vec2 framebuffer = glm::round(window * static_cast<float>(random.between(1, 3)));
                glm::vec2 corner = glm::round(framebuffer * glm::vec2{0.2, 0.05});
                glm::vec2 size = glm::round(framebuffer * glm::vec2{0.75, 0.7});
                if (api == picking::Api::vulkan && random.chance(0.5)) {
                    corner.y += size.y;
                    size.y = -size.y;
                }
                const glm::vec2 cursor = window * glm::vec2{random.between(0, 1), random.between(0, 1)};

                const auto camera = rp::Camera<double>::create(
                    glm::dmat4(view), glm::dmat4(projection),
                    {.convention = convention,
                     .window = {window.x, window.y},
                     .framebuffer = {framebuffer.x, framebuffer.y},
                     .viewport = rp::Viewport{corner.x, corner.y, size.x, size.y}});
                REQUIRE(camera);
                const auto expected = camera->ray(rp::WindowPoint{cursor.x, cursor.y});
                const auto ndc = picking::cursor_to_ndc(cursor, {api, window, framebuffer, corner, size});
                REQUIRE(ndc.has_value() == expected.has_value());
                ++(ndc ? inside : outside);
                if (ndc) {
                    const picking::Ray ray = picking::ndc_to_ray(*ndc, view, projection, depth);
                    CHECK(test::gap(ray.origin, expected->origin) < 1e-4);
                    CHECK(test::gap(ray.direction, expected->direction) < 1e-5);
                    // As reciprocals, so that a ray with no end compares too.
                    CHECK(1 / ray.t_max == Approx(1 / expected->t_max).margin(1e-6));
                }
            }
        }
    }
    CHECK(inside > 200);
    CHECK(outside > 200);
}

TEST_CASE("The tutorial's closest hit is the library's, among mirrored, sheared and stretched objects") {
    test::Random random(2);
    const support::Model pebble = support::pebble(1);
    rp::Scene<double> scene;
    const rp::ShapeId shape = scene.add_shape(test::tree_of(pebble));
    std::vector<picking::Object> objects;
    for (std::uint64_t i = 0; i < 12; ++i) {
        const glm::mat4 model(test::any_transform(random, 2.5));
        objects.push_back(object_of(pebble, model));
        REQUIRE(scene.add_object(shape, glm::dmat4(model), {.user_data = i}));
    }

    int hits = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        picking::Ray ray = for_tutorial(random.ray<float>(6, 3));
        ray.t_max = static_cast<float>(random.between(0, 4));
        const auto expected =
            rp::closest_hit(rp::Ray<double>{ray.origin, ray.direction, 0, ray.t_max}, scene);
        const auto pick = picking::closest_hit(ray, objects);
        REQUIRE(pick.has_value() == expected.has_value());
        if (pick) {
            ++hits;
            CHECK(pick->object == expected->user_data);
            CHECK(pick->triangle == expected->primitive);
            CHECK(test::gap({pick->hit.t, pick->hit.u, pick->hit.v},
                            {expected->t, expected->barycentric.x, expected->barycentric.y}) < 1e-3);
        }
    }
    CHECK(hits > 300);
    CHECK(hits < 900);
}

TEST_CASE("Rays aimed at edges leak from a closed mesh in the tutorial, and never in the library") {
    const support::Model pebble = support::pebble(1);
    const std::vector<picking::Object> objects{object_of(pebble, glm::mat4(1))};
    test::Random random(4);
    int leaks = 0;
    for (const picking::Triangle& triangle : objects[0].triangles) {
        for (int trial = 0; trial < 40; ++trial) {
            const glm::vec3 inside = random.point<float>(0.2);
            const glm::vec3 on_edge = glm::mix(triangle.a, triangle.b, random.between(0, 1));
            const rp::Ray<float> ray{inside, on_edge - inside};
            CHECK(rp::closest_hit(ray, pebble.view()));
            leaks += picking::closest_hit(for_tutorial(ray), objects) ? 0 : 1;
        }
    }
    CHECK(leaks > 0);
}

TEST_CASE("The tutorial's slab test and march are the library's") {
    test::Random random(3);
    const rp::Aabb<float> box{{-2, -1, -1.5}, {2.5, 1, 2}};
    const auto ring = [](const glm::vec3& p) {
        return std::hypot(std::hypot(p.x - 0.3F, p.z) - 1.2F, p.y - 0.1F) - 0.5F;
    };
    int hits = 0;
    for (int trial = 0; trial < 500; ++trial) {
        const rp::Ray<float> ray = random.ray<float>(4, 2);
        const auto expected_span = rp::intersect(ray, box);
        const auto span = picking::hit_box(for_tutorial(ray), {box.lo, box.hi});
        REQUIRE(span.has_value() == expected_span.has_value());
        if (span) {
            CHECK(span->enter == Approx(expected_span->enter));
            CHECK(span->exit == Approx(expected_span->exit));
        }

        const auto expected = rp::march(ray, rp::DistanceField{ring, box}, {.tolerance = 1e-5}).hit;
        const auto t = picking::march(for_tutorial(ray), {box.lo, box.hi}, ring, 1e-5F);
        REQUIRE(t.has_value() == expected.has_value());
        if (t) {
            ++hits;
            CHECK(test::gap(ray.at(*t), expected->position) < 1e-3);
        }
    }
    CHECK(hits > 100);
}
