#include <unordered_set>

#include "support/allocations.hpp"
#include "support/scenes.hpp"

using test::down_from;
using test::facing_triangle;
using test::moved;
using test::put;
using test::tree_of;

TEST_CASE("A stale ID is detected, even after its index is used again") {
    rp::Scene<float> scene;
    const auto shape = scene.add_shape(tree_of(facing_triangle(0)));
    const auto old = *scene.add_object(shape);
    CHECK(test::fails(scene.remove_shape(shape), rp::ErrorCode::in_use, "by 1 object"));
    REQUIRE(scene.remove_object(old));
    CHECK_FALSE(scene.object_at(old.index));
    const auto fresh = *scene.add_object(shape, moved(0, 0, -2), {.user_data = 1ULL << 60});
    CHECK(fresh.index == old.index);
    CHECK(scene.object_at(old.index) == fresh);
    CHECK(std::unordered_set{old, fresh, old}.size() == 2);

    for (const rp::ObjectId id : {old, rp::ObjectId{}, rp::ObjectId{99, 1}}) {
        for (const auto& result :
             {scene.remove_object(id), scene.set_transform(id, moved(9, 9, 9)), scene.set_visible(id, false),
              scene.set_layers(id, 0), scene.set_user_data(id, 0), scene.set_shape(id, shape)}) {
            CHECK(test::fails(result, rp::ErrorCode::stale_id, "object ID is stale"));
        }
        CHECK_FALSE(scene.info(id));
    }
    CHECK(rp::closest_hit(down_from(0, 0, 0), scene).value().user_data == 1ULL << 60);

    REQUIRE(scene.remove_object(fresh));
    REQUIRE(scene.remove_shape(shape));
    CHECK(test::fails(scene.add_object(shape), rp::ErrorCode::stale_id, "shape ID"));
    CHECK(test::fails(scene.replace_shape(shape, rp::Sphere<float>{}), rp::ErrorCode::stale_id, "shape ID"));
    CHECK(scene.object_count() + scene.shape_count() == 0);
}

TEST_CASE("A bad transform is refused and changes nothing") {
    rp::Scene<float> scene;
    const std::vector ids{put(scene, tree_of(facing_triangle(-1))), put(scene, tree_of(facing_triangle(-2)))};
    const std::vector transforms{moved(5, 0, 0), moved(test::nan(), 0, 0)};
    CHECK(test::fails(scene.set_transform(ids[0], transforms[1]), rp::ErrorCode::not_finite, "transform"));
    CHECK(test::fails(scene.set_transforms(ids, transforms), rp::ErrorCode::not_finite, "entry 1"));
    CHECK(test::fails(scene.set_transforms(ids, {}), rp::ErrorCode::invalid_argument, "2 objects but 0"));
    CHECK_FALSE(scene.add_object(scene.info(ids[0])->shape, transforms[1]));
    CHECK(rp::all_hits(down_from(0, 0, 0), scene).size() == 2);
    CHECK(scene.object_count() == 2);
}

TEST_CASE("Bounds follow a shape that deforms, is edited or is replaced") {
    rp::Scene<float> scene;
    auto positions = facing_triangle(0);
    const auto shape = scene.add_shape(tree_of(positions));
    REQUIRE(scene.add_object(shape));
    for (glm::vec3& position : positions) {
        position.x += 5;
    }
    REQUIRE(scene.refit(shape, rp::MeshView<float>{positions}));
    CHECK(rp::closest_hit(down_from(5, 0, 3), scene).value().t == 3);

    REQUIRE(scene.replace_shape(shape, rp::Sphere<float>{{-9, 0, 0}, 1}));
    CHECK_FALSE(rp::closest_hit(down_from(5, 0, 3), scene));
    CHECK(test::fails(scene.refit(shape, rp::MeshView<float>{positions}), rp::ErrorCode::invalid_argument,
                      "another type"));
    REQUIRE(scene.edit_shape<rp::Sphere<float>>(shape, [](auto& sphere) { sphere.center.y = 20; }));
    CHECK(rp::closest_hit(down_from(-9, 20, 3), scene).value().t == 2);

    float radius = 0;
    REQUIRE(scene.read_shape<rp::Sphere<float>>(shape, [&](const auto& sphere) { radius = sphere.radius; }));
    CHECK(radius == 1);
}

TEST_CASE("A scene survives being moved, and its queries allocate nothing") {
    rp::Scene<float> first;
    put(first, tree_of(facing_triangle(-1)));
    put(first, rp::Sphere<float>{{0, 0, -5}, 1});
    const rp::Scene<float> scene = std::move(first);
    const rp::SceneFilter<float> filter{.blockers = 2, .sections = {{{0, 0, -2}, {0, 0, -1}}}};

    const std::size_t before = test::allocations();
    const bool all_hit =
        rp::closest_hit(down_from(0, 0, 0), scene) && rp::any_hit(down_from(0, 0, 0), scene, filter);
    const std::size_t after = test::allocations();
    CHECK(all_hit);
    CHECK(after == before);
}

TEST_CASE("A full scene refuses an object, until one is removed") {
    rp::detail::SceneStore<float> store({}, 2);
    const auto shape = store.add_shape(rp::detail::make_any_shape<float>(rp::Sphere<float>{}, {}));
    const auto add = [&] { return store.add_object(shape, glm::dmat4(1), {}); };
    const rp::ObjectId first = *add();
    REQUIRE(add());
    CHECK(test::fails(add(), rp::ErrorCode::too_large, "limit of 2 objects"));
    REQUIRE(store.remove_object(first));
    CHECK(add());
}

TEST_CASE("Polylines and clouds past the limit are refused before they are read") {
    const std::vector<glm::vec3> few(4);
    const std::span<const glm::vec3> vast(few.data(), rp::max_triangles + 2);
    CHECK(test::fails(rp::Polyline<float>::build(vast), rp::ErrorCode::too_large, "268435456 segments"));
    CHECK(test::fails(rp::PointCloud<float>::build(vast), rp::ErrorCode::too_large, "268435456"));
    auto cloud = *rp::PointCloud<float>::build(few);
    CHECK(test::fails(cloud.add(vast.first(rp::max_triangles - 3)), rp::ErrorCode::too_large, "268435457"));
}
