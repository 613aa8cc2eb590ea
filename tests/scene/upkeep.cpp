// A scene's memory, the shape of its tree, and edits at awkward moments.
#include <raypick/fields/distance_field.hpp>
#include <raypick/fields/heightfield.hpp>
#include <raypick/fields/sampled_grid.hpp>
#include <raypick/scene/proximity.hpp>
#include <raypick/select/draw_ids.hpp>
#include <raypick/select/pick.hpp>
#include <raypick/select/select_objects.hpp>
#include <raypick/select/snap.hpp>

#include "support/cameras.hpp"
#include "support/counting_allocator.hpp"
#include "support/scenes.hpp"

namespace upkeep {

/// Small boxes, scattered through a cube of side 200.
struct Props {
    test::Random random{33};
    support::CountingAllocator allocator;
    rp::Scene<float> scene{allocator};
    rp::ShapeId shape = scene.add_shape(rp::Aabb<float>{glm::vec3(-0.5F), glm::vec3(0.5F)});
    std::vector<rp::ObjectId> ids;
    std::vector<glm::mat4> transforms;

    explicit Props(std::size_t count) {
        while (ids.size() < count) {
            ids.push_back(*scene.add_object(shape, transforms.emplace_back(anywhere())));
        }
    }

    glm::mat4 anywhere() { return glm::translate(glm::mat4(1), random.point<float>(100)); }

    /// The nodes whose boxes hold the centre of a prop, on average. A ray meets about as many times more.
    [[nodiscard]] double overlap() const {
        const auto& tree = detail_store(scene).tree(rp::detail::Pass::ordinary);
        std::vector<std::uint32_t> open;
        double count = 0;
        for (std::size_t i = 0; i < 200; ++i) {
            const glm::vec3 center(transforms[i * transforms.size() / 200][3]);
            for (open = {0}; !open.empty(); ++count) {
                const auto& node = tree.nodes[open.back()];
                open.pop_back();
                for (unsigned slot = 0; slot < node.count(); ++slot) {
                    if (!node.children[slot].is_leaf() &&
                        glm::clamp(center, node.box(slot).lo, node.box(slot).hi) == center) {
                        open.push_back(node.children[slot].index());
                    }
                }
            }
        }
        return count / 200;
    }

    void check_each_is_found(std::size_t step = 1) const {
        for (std::size_t i = 0; i < ids.size(); i += step) {
            const auto hits =
                rp::all_hits(rp::Ray<float>{glm::vec3(transforms[i][3]), {0, 0, 1}, 0, 1}, scene);
            REQUIRE(
                std::any_of(hits.begin(), hits.end(), [&](const auto& hit) { return hit.object == ids[i]; }));
        }
    }
};

}  // namespace upkeep

TEST_CASE("A scene grows a page at a time, and gives its memory back") {
    upkeep::Props props(20'000);
    CHECK(props.allocator.largest <= std::size_t{2} << 20U);
    props.check_each_is_found(7);

    const std::vector<rp::ObjectId> removed(props.ids.begin() + 100, props.ids.end());
    props.ids.resize(100);
    for (const rp::ObjectId id : removed) {
        REQUIRE(props.scene.remove_object(id));
    }
    const std::size_t before = props.allocator.bytes;
    REQUIRE(props.scene.shrink_to_fit());
    CHECK(props.allocator.bytes < before / 100);
    props.check_each_is_found();

    // The indices are used again, and the old IDs stay stale.
    for (std::size_t i = 0; i < 200; ++i) {
        CHECK(props.scene.add_object(props.shape)->index == removed[i].index);
        CHECK(!props.scene.contains(removed[i]));
    }
}

TEST_CASE("A scene's tree stays sound as its objects drift or scatter, beside a huge one too") {
    const std::size_t moving = GENERATE(800U, 5000U);
    const bool scatters = GENERATE(false, true);
    const float ground = GENERATE(1.0F, 2e5F);
    CAPTURE(moving, scatters, ground);
    upkeep::Props props(5000);
    REQUIRE(props.scene.add_object(props.shape, test::moved(0, -300, 0) * test::scaled(ground, 1, ground)));
    const double at_first = props.overlap();
    std::vector<glm::vec3> velocities(moving);
    std::generate(velocities.begin(), velocities.end(), [&] { return props.random.point<float>(2); });
    for (int frame = 0; frame < (scatters ? 2 : 40); ++frame) {
        for (std::size_t i = 0; i < moving; ++i) {
            props.transforms[i] =
                scatters ? props.anywhere() : glm::translate(props.transforms[i], velocities[i]);
        }
        REQUIRE(props.scene.set_transforms(std::span(props.ids).first(moving),
                                           std::span(props.transforms).first(moving)));
        REQUIRE(props.overlap() < 3 * at_first);
    }
    props.check_each_is_found(7);
}

TEST_CASE("A long list of ignored objects, with stale and foreign IDs, is the same as hiding them") {
    upkeep::Props props(600);
    rp::SceneFilter<float> filter;
    std::vector<rp::ObjectId> ignored;
    for (std::size_t i = 0; i < 600; i += 2) {
        const rp::ObjectId old = props.ids[i];
        if (i % 3 == 0) {
            REQUIRE(props.scene.remove_object(old));
            props.ids[i] = *props.scene.add_object(props.shape, props.transforms[i]);
        }
        if (i % 4 == 0) {
            filter.ignore.insert(filter.ignore.begin(), ignored.emplace_back(props.ids[i]));
        }
        filter.ignore.push_back(i % 3 == 0 ? old : rp::ObjectId{static_cast<std::uint32_t>(9000 + i), 1});
    }
    const auto camera = test::square_camera(1, 200, test::moved(0, 0, -250));
    const auto select = [&](const rp::SceneFilter<float>& with) {
        return *rp::select_objects(camera, rp::Region::rectangle({0, 0}, {200, 200}), props.scene,
                                   {.visibility = rp::Visibility::through, .filter = with});
    };
    const auto selected = select(filter);
    for (const rp::ObjectId id : ignored) {
        REQUIRE(props.scene.set_visible(id, false));
    }
    CHECK(selected.size() == 450);
    CHECK((selected == select({})));
}

TEST_CASE("An edit from within a query's callback is refused, and the query misses nothing") {
    rp::Scene<float> scene;
    const support::Model quad = support::quad({-1, -1, 0}, {2, 0, 0}, {0, 2, 0});
    const rp::ShapeId shape = scene.add_shape(test::tree_of(quad));
    std::vector<rp::ObjectId> ids(100);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        ids[i] = *scene.add_object(shape, test::moved(0, 0, -5 - static_cast<float>(i)));
    }
    int calls = 0;
    const auto try_edits = [&] {
        const auto is_refused = [](const auto& result) {
            return test::fails(result, rp::ErrorCode::in_use, "after the query");
        };
        const glm::mat4 moved[] = {test::moved(9, 9, 9)};
        ++calls;
        REQUIRE((is_refused(scene.set_visible(ids[1], false)) && is_refused(scene.remove_object(ids[1])) &&
                 is_refused(scene.add_object(shape)) && is_refused(scene.set_transform(ids[1], moved[0])) &&
                 is_refused(scene.set_transforms(std::span(ids).first(1), moved)) &&
                 is_refused(scene.set_style(ids[1], {})) && is_refused(scene.set_shape(ids[1], shape)) &&
                 is_refused(scene.refit(shape, quad.view())) &&
                 is_refused(scene.replace_shape(shape, rp::Sphere<float>{})) &&
                 is_refused(scene.set_faces(shape, {0U, 0U})) && is_refused(scene.set_pose(ids[1], {})) &&
                 is_refused(scene.shrink_to_fit())));
        REQUIRE(scene.set_user_data(ids[1], 5));
        return true;
    };
    rp::SceneFilter<float> filter;
    if (GENERATE(false, true)) {
        filter.accept = [&](const auto&) { return try_edits(); };
    } else {
        REQUIRE(scene.set_style(ids[0], {.mask = [&](std::uint32_t, glm::vec2) { return try_edits(); }}));
    }
    const auto camera = test::square_camera(1, 20);
    const auto was_called = [&calls] { return std::exchange(calls, 0) > 0; };
    CHECK((rp::all_hits(test::down_from(0.3, 0.1, 0), scene, filter).size() == 100 && was_called()));
    CHECK((rp::closest_point({0, 0, 0}, scene, {.filter = filter}) && was_called()));
    CHECK((rp::pick(camera, {10, 10}, scene, {.radius = 2, .filter = filter}) && was_called()));
    CHECK((rp::snap(camera, {10, 10}, scene, {.filter = filter}) && was_called()));
    CHECK((rp::draw_ids(camera, scene, {.filter = filter}) && was_called()));
    CHECK((rp::select_objects(camera, rp::Region::circle({10, 10}, 5), scene, {.filter = filter}) &&
           was_called()));
    CHECK(scene.remove_object(ids[1]));
}

TEST_CASE("A shape cannot be destroyed from its own function, or while it is lent out") {
    rp::Scene<float> scene;
    using Ball = rp::Sphere<float>;
    const rp::ShapeId ball = scene.add_shape(Ball{{9, 0, 0}, 1});
    const auto try_to_destroy = [&](const Ball&) {
        CHECK(test::fails(scene.remove_shape(ball), rp::ErrorCode::in_use, "read_shape or edit_shape"));
        CHECK(test::fails(scene.replace_shape(ball, Ball{}), rp::ErrorCode::in_use, "read_shape"));
    };
    CHECK((scene.edit_shape<Ball>(ball, try_to_destroy) && scene.read_shape<Ball>(ball, try_to_destroy)));
    CHECK(scene.read_shape<Ball>(ball, [&](const Ball&) { CHECK(scene.add_object(ball)); }));

    rp::ObjectId object;
    const auto distance = [&](const glm::vec3& point) {
        REQUIRE(!scene.remove_object(object));
        return glm::length(point) - 1;
    };
    object = test::put(scene, rp::DistanceField{distance, rp::Aabb<float>{glm::vec3(-2), glm::vec3(2)}});
    CHECK(rp::closest_hit(test::down_from(0, 0, 5), scene).value().t == Approx(4).margin(0.01));
    CHECK(scene.remove_object(object));
}

TEST_CASE("A scene that is moved onto itself is unchanged") {
    upkeep::Props props(100);
    rp::Scene<float>& same = props.scene;
    const auto before = rp::closest_point({0, 0, 0}, same).value().object;
    props.scene = std::move(same);
    CHECK(rp::closest_point({0, 0, 0}, props.scene).value().object == before);
}

// NOLINTBEGIN(bugprone-use-after-move)
TEST_CASE("What has been moved from is empty, and safe to use") {
    auto field = *rp::Heightfield::build(std::vector<float>(400), {20, 20});
    const rp::Heightfield kept_field = std::move(field);
    CHECK((field.size() == glm::ivec2(0) && !field.cut_hole({1, 1}) && !field.triangle(9)));
    CHECK(!field.set_heights(std::array{1.0F}, {0, 0}, {1, 1}));

    const std::vector<float> samples(8, 1);
    const auto view = *rp::SampledGridView<float>::create(samples, {2, 2, 2});
    rp::SampledGrid grid(view);
    const auto kept_grid = std::move(grid);
    CHECK(!grid.update(view, {{0, 0, 0}, {1, 1, 1}}));
    CHECK(!rp::closest_hit(test::down_from(0.5, 0.5, 5), grid));

    upkeep::Props props(100);
    REQUIRE(props.scene.remove_object(props.ids[7]));
    const rp::Scene<float> kept_scene = std::move(props.scene);
    CHECK((props.scene.object_count() == 0 && !props.scene.contains(props.ids[0])));
    test::put(props.scene, rp::Sphere<float>{{0, 0, -5}, 1});
    CHECK(rp::closest_hit(test::down_from(0, 0, 0), props.scene).value().t == 4);

    for (rp::Region region : {rp::Region::circle({5, 5}, 4), rp::Region::rectangle({0, 0}, {9, 9}),
                              rp::Region::lasso({{0, 0}, {9, 0}, {5, 9}})}) {
        const rp::Region kept_region = std::move(region);
        CHECK(rp::select_objects(test::square_camera(1, 10), region, props.scene)->empty());
        CHECK(rp::select_objects(test::square_camera(1, 10), kept_region, props.scene)->size() == 1);
    }
}
// NOLINTEND(bugprone-use-after-move)

TEST_CASE("A point of doubles keeps its digits in a float camera, tree and scene") {
    // Floats are 1/16 apart here.
    const float far = 1e6F;
    const glm::dvec3 point(far + 0.02, 0, -1);
    const auto camera = test::square_camera(0.1, 1000, test::moved(-far, 0, 0));
    CHECK(camera.project(point)->window.x == Approx(510));

    const auto wall = test::tree_of(support::quad({far, -1, -2}, {0, 2, 0}, {0, 0, 2}));
    rp::Scene<float> scene;
    test::put(scene, wall);
    CHECK(rp::closest_point(point, wall)->t == Approx(0.02));
    CHECK(rp::closest_point(point, scene)->t == Approx(0.02));
}
