#include <raypick/core/transform.hpp>
#include <raypick/shapes/triangle.hpp>

#include "support/common.hpp"
#include "support/reference.hpp"

TEST_CASE("A ray's origin moves as a point and its direction does not") {
    const glm::mat4 model = glm::scale(glm::translate(glm::mat4(1), {1, 2, 3}), {2, 4, 8});
    const rp::Ray<float> world{{3, 6, 11}, {2, 2, 2}, 0.5F, 9};
    for (const rp::Ray<float>& local :
         {rp::Transform<float>::create(model)->to_local(world),
          rp::Transform<float, rp::RowVectors>::create(glm::transpose(model))->to_local(world)}) {
        CHECK(local.origin == glm::vec3(1, 1, 1));
        CHECK(local.direction == glm::vec3(1, 0.5F, 0.25F));
        CHECK(local.t_min == 0.5F);
        CHECK(local.t_max == 9);
    }
}

TEST_CASE("A hit through shear and mirroring matches the transformed triangle") {
    test::Random random(1);
    const rp::Triangle<double> local{{-1, -2, 0.3}, {3, -1, 0}, {0, 2, -0.5}};
    for (int round = 0; round < 200; ++round) {
        glm::dmat4 model(glm::dmat3{random.point(2), random.point(2), random.point(2)});
        model[3] = glm::dvec4(random.point(5), 1);
        const auto place = [&model](const glm::dvec3& p) { return glm::dvec3(model * glm::dvec4(p, 1)); };
        const glm::dvec3 origin = random.point(20);
        const rp::Ray<double> ray{origin, (place((local.a + 2.0 * local.b + local.c) / 4.0) - origin) / 3.0};
        const auto expected = test::cross_plane(ray, place(local.a), place(local.b), place(local.c));
        const double mirror = glm::sign(glm::determinant(model));

        const auto transform = rp::Transform<double>::create(model);
        const auto hit = transform->to_world(rp::intersect(transform->to_local(ray), local).value());
        REQUIRE(hit.t == Approx(3));
        REQUIRE(test::gap(hit.position, ray.at(3)) < 1e-8);
        REQUIRE(test::gap(hit.normal, mirror * expected.normal) < 1e-8);
        REQUIRE(hit.front_facing == (mirror * expected.slant < 0));
    }
}

TEST_CASE("A bad model matrix is named, and a tiny one is not bad") {
    using Transform = rp::Transform<float>;
    const glm::mat4 moved = glm::translate(glm::mat4(1), {1, 2, 3});
    CHECK(test::fails(Transform::create(glm::scale(moved, {1, 0, 1})), rp::ErrorCode::singular_matrix,
                      "model matrix"));
    CHECK(test::fails(Transform::create(glm::mat4(0)), rp::ErrorCode::singular_matrix, "singular"));
    CHECK(test::fails(Transform::create(glm::transpose(moved)), rp::ErrorCode::not_affine, "transposed"));
    CHECK(test::fails(Transform::create(glm::translate(moved, {test::nan(), 0, 0})),
                      rp::ErrorCode::not_finite, "NaN"));
    CHECK(Transform::create(glm::scale(moved, glm::vec3(1e-20F))));
}
