#include <raypick/gpu/flat_scene.hpp>
#include <raypick/scene/proximity.hpp>

#include "support/allocations.hpp"
#include "support/meshes.hpp"
#include "support/skins.hpp"

namespace {

/// A unit square in z = 0. Joint 0 holds its left side and joint 1 its right, and a morph target lifts it by
/// one.
struct Flap {
    std::vector<glm::vec3> positions{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    std::vector<std::uint32_t> indices{0, 1, 2, 0, 2, 3};
    std::vector<glm::uvec4> joints{4, glm::uvec4(0, 1, 0, 0)};
    std::vector<glm::vec4> weights{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 1, 0, 0}, {1, 0, 0, 0}};
    std::vector<glm::vec3> lift{4, glm::vec3(0, 0, 1)};

    [[nodiscard]] rp::Result<rp::SkinnedMesh<float>> build() const {
        return rp::SkinnedMesh<float>::build({positions, indices}, {{{joints, weights}}, {lift}});
    }
};

template <class Scene>
double height_at(const Scene& scene, double x) {
    using T = typename decltype(scene.info({})->transform)::value_type;
    const auto hit = rp::closest_hit(test::down_from<T>(x, 0.3, 20), scene);
    return hit ? static_cast<double>(hit->position.z) : -99;
}

}  // namespace

TEST_CASE("Morph targets come first, then joints, then the object's transform") {
    rp::Scene<float> scene;
    const rp::ShapeId shape = scene.add_shape(*Flap().build());
    const rp::ObjectId posed = *scene.add_object(shape, test::moved(0, 0, 1));
    REQUIRE(scene.add_object(shape, test::moved(5, 0, 0)));
    const std::array joints{glm::mat4(1), test::scaled(2, 1, 5), glm::mat4(test::nan())};
    REQUIRE(scene.set_pose(posed, {joints, std::array{0.5F}}));
    // The left side is at 0.5 + 1, and the right is at x = 2 and 5 * 0.5 + 1.
    CHECK(height_at(scene, 1.5) == Approx(3));
    CHECK(height_at(scene, 5.5) == 0);
    REQUIRE(scene.set_pose(posed, {.morph_weights = std::array{-2.0F}}));
    CHECK(height_at(scene, 0.5) == Approx(-1));
    CHECK(height_at(scene, 1.5) == -99);

    const std::size_t before = test::allocations();
    const bool is_posed = scene.set_pose(posed, {joints}).has_value();
    const double height = height_at(scene, 1.5);
    const std::size_t allocations = test::allocations() - before;
    CHECK((is_posed && height == 1 && allocations == 0));
}

TEST_CASE("A pose follows the scene's scalar and its vector policy") {
    rp::Scene<double, rp::RowVectors> scene;
    const rp::ObjectId object = *scene.add_object(scene.add_shape(*Flap().build()));
    const std::array joints{glm::dmat4(1), glm::dmat4(glm::transpose(test::moved(1, 0, 4)))};
    REQUIRE(scene.set_pose(object, {joints}));
    CHECK(height_at(scene, 1.5) == Approx(3));
}

TEST_CASE("An object is at rest after an empty pose, and after any change of shape") {
    rp::Scene<float> scene;
    const rp::ShapeId shape = scene.add_shape(*Flap().build());
    rp::ObjectId object = *scene.add_object(shape);
    const std::vector<std::function<void()>> changes{
        [&] { scene.set_pose(object, {}); }, [&] { scene.set_shape(object, shape); },
        [&] { scene.replace_shape(shape, *Flap().build()); },
        [&] { scene.edit_shape<rp::SkinnedMesh<float>>(shape, [](auto& mesh) { mesh = *Flap().build(); }); },
        [&] {
            scene.remove_object(object);
            object = *scene.add_object(shape);
        }};
    for (const auto& change : changes) {
        REQUIRE(scene.set_pose(object, {.morph_weights = std::array{3.0F}}));
        REQUIRE(scene.set_faces(shape, {7, 7}));
        CHECK(rp::closest_hit(test::down_from(0.5, 0.3, 9), scene).value().face == 7);
        CHECK(height_at(scene, 0.5) == 3);
        CHECK(test::fails(rp::FlatObjects::create(scene, *rp::FlatGeometry::create(scene)),
                          rp::ErrorCode::invalid_argument, "has a pose"));
        change();
        CHECK(height_at(scene, 0.5) == 0);
    }
}

TEST_CASE("A bad skin is refused, and the error names the vertex") {
    const auto fails = [](auto spoil, rp::ErrorCode code, const std::string& words) {
        Flap flap;
        spoil(flap);
        return test::fails(flap.build(), code, words);
    };
    using Code = rp::ErrorCode;
    CHECK(fails([](Flap& f) { f.indices[4] = 9; }, Code::out_of_range, "triangle 1 uses vertex 9"));
    CHECK(fails([](Flap& f) { f.joints.pop_back(); }, Code::out_of_range,
                "joints of set 0 are for 3 vertices"));
    CHECK(fails([](Flap& f) { f.weights.pop_back(); }, Code::out_of_range,
                "weights of set 0 are for 3 vertices"));
    CHECK(fails([](Flap& f) { f.lift.pop_back(); }, Code::out_of_range, "target 0 are for 3 vertices"));
    CHECK(fails([](Flap& f) { f.joints[2].y = 65536; }, Code::out_of_range, "vertex 2 uses joint 65536"));
    CHECK(fails([](Flap& f) { f.weights[1].w = -0.1F; }, Code::invalid_argument, "vertex 1 has a negative"));
    CHECK(fails([](Flap& f) { f.weights[3].z = test::nan(); }, Code::not_finite, "vertex 3"));
    CHECK(fails([](Flap& f) { f.lift[2].x = test::infinity(); }, Code::not_finite, "vertex 2"));
}

TEST_CASE("A bad pose is refused, and changes nothing") {
    rp::Scene<float> scene;
    const rp::ObjectId object = test::put(scene, *Flap().build());
    REQUIRE(scene.set_pose(object, {.morph_weights = std::array{3.0F}}));
    const auto with_joint = [&](const glm::mat4& second) {
        return scene.set_pose(object, {std::array{test::moved(0, 0, 1), second}, std::array{1.0F}});
    };
    using Code = rp::ErrorCode;
    CHECK(
        test::fails(scene.set_pose(object, {std::array{glm::mat4(1)}}), Code::out_of_range, "uses joint 1"));
    CHECK(test::fails(with_joint(glm::mat4(test::nan())), Code::not_finite, "joint 1"));
    CHECK(test::fails(with_joint(glm::transpose(test::moved(1, 2, 3))), Code::not_affine, "joint 1"));
    CHECK(test::fails(with_joint(test::moved(3e38F, 0, 0)), Code::too_large, "joint 1"));
    CHECK(test::fails(scene.set_pose(object, {{}, std::array{test::nan()}}), Code::not_finite, "weight 0"));
    CHECK(test::fails(scene.set_pose(object, {{}, std::array{3e38F}}), Code::too_large, "weight 0"));
    CHECK(test::fails(scene.set_pose({}, {}), Code::stale_id, "object"));
    CHECK(height_at(scene, 0.5) == 3);
    const rp::ObjectId rigid = test::put(scene, test::tree_of(test::facing_triangle(0)));
    CHECK(test::fails(scene.set_pose(rigid, {}), Code::invalid_argument, "not a SkinnedMesh"));

    const rp::ObjectId empty = test::put(scene, *rp::SkinnedMesh<float>::build({}, {{}, {{}, {}}}));
    CHECK(test::fails(scene.set_pose(empty, {{}, std::array{1.0F}}), Code::out_of_range, "has 2 targets"));
    CHECK(scene.set_pose(empty, {{}, std::array{1.0F, 1.0F}}));
}

TEMPLATE_TEST_CASE("Through thousands of poses, a skin agrees with a fresh build of its vertices", "", float,
                   double) {
    using T = TestType;
    test::Random random(21);
    const test::AwkwardSkin<T> skin(random, 5, 12);
    rp::Scene<T> scene;
    rp::Scene<T> fresh;
    const rp::ShapeId shape = scene.add_shape(*rp::SkinnedMesh<T>::build(skin.view(), skin.options()));
    std::vector<rp::ObjectId> objects;
    for (int i = 0; i < 3; ++i) {
        const rp::Mat4<T> transform(test::any_transform(random, 1));
        objects.push_back(*scene.add_object(shape, transform));
        test::put(fresh, *rp::Bvh<T>::build(skin.view()), transform);
    }
    std::size_t hits = 0;
    for (int step = 0; step < (std::same_as<T, float> ? 2000 : 200); ++step) {
        CAPTURE(step);
        const rp::ObjectId object = objects[random.below(objects.size())];
        const test::Pose<T> pose = skin.any_pose(random);
        REQUIRE(scene.set_pose(object, pose.view()));
        const auto positions = test::baked(scene, object, skin.view());
        double error = 0;
        for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
            error = std::max(error, test::gap(positions[vertex], skin.skinned(vertex, pose)));
        }
        // No term of a sum is much above four, so this is a handful of roundings.
        REQUIRE(error < 32 * std::numeric_limits<T>::epsilon());

        REQUIRE(fresh.replace_shape(
            fresh.info(object)->shape,
            *rp::Bvh<T>::build({positions, skin.figure.model.indices}, {rp::BuildQuality::fast})));
        for (int round = 0; round < 4; ++round) {
            // Vertices are what touch the boxes, so they are where a box that is too small would show.
            const rp::Vec3<T> target(scene.info(object)->transform *
                                     glm::vec<4, T>(positions[random.below(positions.size())], 1));
            const rp::Vec3<T> origin = random.point<T>(2);
            const rp::Ray<T> ray{origin, target - origin};
            const auto expected = rp::all_hits(ray, fresh);
            REQUIRE(test::same_hits(rp::all_hits(ray, scene), expected));
            REQUIRE(test::same_hit(rp::closest_hit(ray, scene), rp::closest_hit(ray, fresh)));
            hits += expected.size();
        }
        if (step % 10 == 0) {
            const rp::Sphere<T> brush{random.point<T>(2), T(0.6)};
            REQUIRE(rp::triangles_within(brush, scene) == rp::triangles_within(brush, fresh));
        }
    }
    CHECK(hits > 1000);
}

TEST_CASE("A subtree's box holds the parts that a joint or a morph target leaves behind") {
    // Smooth weights give tight boxes. The target moves only the upper half, and all one way.
    const support::RiggedFigure figure(8, 60);
    std::vector<glm::vec3> lift;
    for (const glm::vec3& position : figure.model.positions) {
        lift.emplace_back(0, 0, position.y > 1.1F ? 0.5F : 0);
    }
    rp::SkinOptions<float> options = figure.skin();
    options.morph_targets = {lift};
    rp::Scene<float> scene;
    const rp::ObjectId object =
        test::put(scene, *rp::SkinnedMesh<float>::build(figure.model.view(), options));
    for (const float bend : {0.0F, 0.7F}) {
        REQUIRE(scene.set_pose(object, {figure.pose(1, bend), std::array{1 - bend / 0.7F}}));
        const support::Model posed{test::baked(scene, object, figure.model.view()), figure.model.indices};
        CHECK(
            std::count_if(posed.positions.begin(), posed.positions.end(), [&scene](const glm::vec3& vertex) {
                return rp::triangles_within(rp::Sphere<float>{vertex, 1e-6F}, scene).empty();
            }) == 0);
    }
}
