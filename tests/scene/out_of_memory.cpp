// Fails each allocation of each edit in turn.
#include <functional>
#include <numeric>

#include <raypick/fields/heightfield.hpp>
#include <raypick/gpu/flat_scene.hpp>
#include <raypick/scene/proximity.hpp>
#include <raypick/select/selection.hpp>

#include "support/allocations.hpp"
#include "support/skins.hpp"

namespace out_of_memory {

using Duration = test::FailingAllocation::Duration;

/// Calls `edit(subject)` on a new subject for each allocation that it makes, and fails that one. If the edit
/// throws, `observe` must see no change, unless `is_allowed(subject)`; it must then succeed when it is tried
/// again. If it does without the memory, the result must be the usual one. Returns how many times it threw.
template <class Make, class Edit, class Observe, class IsAllowed>
int sweep(Make make, Edit edit, Observe observe, IsAllowed is_allowed) {
    auto reference = make();
    const auto before = observe(reference);
    edit(reference);
    const auto after = observe(reference);
    int thrown = 0;
    for (const Duration duration : {Duration::once, Duration::lasting}) {
        bool has_failed = true;
        for (std::size_t count = 0; has_failed; ++count) {
            auto subject = make();
            bool has_thrown = false;
            try {
                const test::FailingAllocation failing(count, duration);
                edit(subject);
                has_failed = test::FailingAllocation::has_failed();
            } catch (const std::bad_alloc&) {
                has_thrown = true;
            }
            CAPTURE(count, duration, has_thrown);
            thrown += has_thrown ? 1 : 0;
            if (has_thrown && observe(subject) != before) {
                REQUIRE(is_allowed(subject));
                continue;
            }
            if (has_thrown) {
                edit(subject);
            }
            REQUIRE((observe(subject) == after));
        }
    }
    return thrown;
}

template <class Make, class Edit, class Observe>
int sweep(Make make, Edit edit, Observe observe) {
    return sweep(make, edit, observe, [](const auto&) { return false; });
}

/// Once it is one face, its centres are not on it, and so are in the scene's tree of centres.
support::Model short_tube() {
    return support::tube({0, 0, -0.2F}, {0, 0, 0.2F}, 1, 12);
}

/// Objects of every kind in a row along x, three units apart. Its tables and its tree have no room to spare.
struct World {
    static constexpr std::uint32_t count = 80;
    support::Model pebble = support::pebble(2);
    support::RiggedFigure figure{4, 2};
    rp::Scene<float> scene;
    rp::ShapeId mesh = scene.add_shape(test::tree_of(pebble));
    rp::ShapeId ring = scene.add_shape(test::tree_of(short_tube()));
    rp::ShapeId nothing = scene.add_shape(rp::Bvh<float>());
    rp::ShapeId floor = scene.add_shape(rp::Plane<float>{{0, 0, -9}, {0, 0, 1}});
    rp::ShapeId skin = scene.add_shape(*rp::SkinnedMesh<float>::build(
        figure.model.view(), {.influences = {{figure.joints, figure.weights}}}));
    std::vector<glm::mat4> pose = figure.pose(1, 0.5F);
    std::vector<rp::ObjectId> ids;

    World() {
        for (std::uint32_t i = 0; i < count; ++i) {
            const rp::ShapeId shape = i < 4 ? std::array{ring, nothing, skin, skin}.at(i) : mesh;
            ids.push_back(*scene.add_object(shape, at(i), {.visible = i != 5}));
        }
        scene.set_pose(ids[3], {pose});
        scene.shrink_to_fit();
    }

    static glm::mat4 at(std::uint32_t nth) { return test::moved(3 * static_cast<float>(nth), 0, 0); }
};

/// All that a caller can see of a world, as numbers.
std::vector<double> observe(const World& world) {
    const rp::Scene<float>& scene = world.scene;
    std::vector<double> seen{static_cast<double>(scene.object_count()),
                             static_cast<double>(scene.shape_count()),
                             static_cast<double>(scene.stamp().objects_added)};
    for (std::uint32_t i = 0; i < 2 * World::count; ++i) {
        if (const auto id = scene.object_at(i)) {
            const auto info = *scene.info(*id);
            seen.insert(seen.end(),
                        {info.transform[3].x, info.visible ? 1.0 : 0.0, 1.0 * info.shape.index,
                         info.style.point_size, static_cast<double>(info.group.number.value_or(0))});
        }
        const glm::vec3 origin(3 * i, 0.3F, 0.1F);
        for (const glm::vec3 direction : {glm::vec3(0, 0, -1), glm::vec3(0.01F, -1, 0)}) {
            for (const auto& hit :
                 rp::all_hits(rp::Ray<float>{origin - 5.0F * direction, direction}, scene)) {
                seen.insert(seen.end(), {1.0 * i, 1.0 * hit.object.index, hit.t, 1.0 * hit.face});
            }
        }
    }
    const auto& centers = detail_store(scene).center_tree();
    seen.push_back(static_cast<double>(centers.unbounded.size() +
                                       (centers.nodes.empty() ? 0 : centers.stats[0].leaves)));
    return seen;
}

}  // namespace out_of_memory

TEST_CASE("An edit of a scene that runs out of memory changes nothing") {
    using out_of_memory::World;
    const rp::DrawStyle sprite{.point_size = 5, .depth_test = rp::DepthTest::always, .pixels_per_unit = 20};
    const rp::Bvh<float> other = test::tree_of(support::box({-1, -1, -1}, {1, 1, 1}));
    support::Model elbow = support::tube({0, 0.3F, -4}, {0, 0.3F, 0}, 0.1F, 12);
    elbow.append(support::tube({0, 0.3F, 0}, {2, 0.3F, 0}, 0.1F, 12));
    const rp::Bvh<float> sparse = test::tree_of(elbow);
    const std::vector<std::uint32_t> one_face(24, 7);
    std::vector<glm::mat4> near;
    std::vector<glm::mat4> far;
    for (std::uint32_t i = 0; i < World::count; ++i) {
        near.push_back(test::moved(0, 0, 0.25F) * World::at(i));
        // The last becomes too large for a box.
        far.push_back(World::at(2 * World::count - 1 - i) *
                      test::scaled(i + 1 < World::count ? 1 : 1e31F, 1, 1));
    }
    struct Case {
        const char* name;
        bool can_throw;
        std::function<void(World&)> edit;
    };
    for (const auto& [name, can_throw, edit] : std::vector<Case>{
             {"add_object", true, [&](World& w) { w.scene.add_object(w.mesh, World::at(100)); }},
             {"add_object, styled", true,
              [&](World& w) { w.scene.add_object(w.mesh, World::at(100), {.style = sprite}); }},
             {"add_object, unbounded", true, [&](World& w) { w.scene.add_object(w.floor); }},
             {"add_shape", true, [&](World& w) { w.scene.add_shape(other); }},
             {"remove_object", false, [&](World& w) { w.scene.remove_object(w.ids[3]); }},
             {"remove_shape", false, [&](World& w) { w.scene.remove_shape(w.floor); }},
             {"set_transform", false, [&](World& w) { w.scene.set_transform(w.ids[9], World::at(100)); }},
             {"set_transform, unbounded", true,
              [&](World& w) { w.scene.set_transform(w.ids[9], far.back()); }},
             {"set_transforms, near", true, [&](World& w) { w.scene.set_transforms(w.ids, near); }},
             {"set_transforms, far", true, [&](World& w) { w.scene.set_transforms(w.ids, far); }},
             {"set_shape", true, [&](World& w) { w.scene.set_shape(w.ids[3], w.floor); }},
             {"set_visible", true, [&](World& w) { w.scene.set_visible(w.ids[5], true); }},
             {"set_visible, hiding", false, [&](World& w) { w.scene.set_visible(w.ids[6], false); }},
             {"set_style", true, [&](World& w) { w.scene.set_style(w.ids[7], sprite); }},
             {"set_group", true, [&](World& w) { w.scene.set_group(w.ids[7], 3); }},
             {"set_faces", true, [&](World& w) { w.scene.set_faces(w.ring, one_face); }},
             {"set_pose", true, [&](World& w) { w.scene.set_pose(w.ids[2], {w.pose}); }},
             {"set_pose, at rest", false, [&](World& w) { w.scene.set_pose(w.ids[3], {}); }},
             {"replace_shape", true, [&](World& w) { w.scene.replace_shape(w.mesh, other); }},
             {"replace_shape, with parts", true, [&](World& w) { w.scene.replace_shape(w.mesh, sparse); }},
             {"replace_shape, posed", true,
              [&](World& w) {
                  w.scene.replace_shape(w.skin, rp::Plane<float>{{0, 0, -7}, {0, 0, 1}});
              }},
             {"replace_shape, empty", true, [&](World& w) { w.scene.replace_shape(w.nothing, other); }},
             {"shrink_to_fit", true, [&](World& w) { w.scene.shrink_to_fit(); }}}) {
        CAPTURE(name);
        CHECK((out_of_memory::sweep([] { return World(); }, edit, out_of_memory::observe) > 0) == can_throw);
    }
}

TEST_CASE("A refit or an update that runs out of memory changes nothing, unless it has begun to overwrite") {
    using out_of_memory::World;
    support::Model changed = support::pebble(2);
    std::vector<std::uint32_t> triangles;
    const auto move_vertex = [&](float x) {
        changed.positions[0].x = x;
        for (std::uint32_t i = 0; i < changed.indices.size(); ++i) {
            if (changed.indices[i] == 0) {
                triangles.push_back(i / 3);
            }
        }
    };
    const auto sweep = [&](auto edit, bool may_be_emptied = false) {
        CHECK(out_of_memory::sweep([] { return World(); }, edit, out_of_memory::observe,
                                   [&](World& w) {
                                       const auto ray = test::down_from(30, 0, 5);
                                       return may_be_emptied && !rp::closest_hit(ray, w.scene) &&
                                              w.scene.refit(w.mesh, w.pebble.view()) &&
                                              rp::closest_hit(ray, w.scene);
                                   }) > 0);
    };
    SECTION("whole") {
        move_vertex(1.7F);
        sweep([&](World& w) { w.scene.refit(w.mesh, changed.view()); });
    }
    SECTION("whole, and it must rebuild") {
        move_vertex(test::nan());
        sweep([&](World& w) { w.scene.refit(w.mesh, changed.view()); }, true);
    }
    SECTION("in part") {
        move_vertex(GENERATE(1.7F, test::nan()));
        sweep([&](World& w) { w.scene.refit(w.mesh, changed.view(), triangles); });
    }
    SECTION("with new triangles") {
        changed.append(GENERATE(support::quad({-1, 0, 2}, {2, 0, 0}, {0, 1, 0}), support::pebble(3)));
        sweep([&](World& w) { w.scene.update(w.mesh, changed.view(), {}); });
    }
}

TEST_CASE("If a scene cannot follow a shape that has changed, it drops the faces, or hides the object") {
    using out_of_memory::World;
    SECTION("faces") {
        support::Model taller = out_of_memory::short_tube();
        for (glm::vec3& position : taller.positions) {
            position.y *= 2;
        }
        const auto make = [] {
            World world;
            world.scene.set_faces(world.ring, std::vector<std::uint32_t>(24, 70));
            return world;
        };
        int dropped = 0;
        out_of_memory::sweep(
            make, [&](World& w) { w.scene.refit(w.ring, taller.view()); }, out_of_memory::observe,
            [&](const World& w) {
                const auto hit = rp::closest_hit(rp::Ray<float>{{0.01F, 5, 0}, {0, -1, 0}}, w.scene).value();
                return ++dropped > 0 && hit.face == hit.primitive && std::abs(hit.t - 3) < 0.1F;
            });
        CHECK(dropped > 0);
    }
    SECTION("an object that had no box") {
        const support::Model quad = support::quad({-1, -1, 0}, {2, 0, 0}, {0, 2, 0});
        int hidden = 0;
        out_of_memory::sweep(
            [] { return World(); }, [&](World& w) { w.scene.update(w.nothing, quad.view(), {}); },
            out_of_memory::observe,
            [&](World& w) {
                return ++hidden > 0 && !w.scene.info(w.ids[1])->visible &&
                       w.scene.set_visible(w.ids[1], true) &&
                       rp::closest_hit(test::down_from(3, 0.2, 5), w.scene).value().object == w.ids[1];
            });
        CHECK(hidden > 0);
    }
}

TEST_CASE("An edit of a cloud, a selection or a copy that runs out of memory changes nothing") {
    test::Random random(32);
    std::vector<glm::vec3> positions(600);
    std::generate(positions.begin(), positions.end(), [&] { return random.point<float>(1); });
    const std::size_t count = GENERATE(9U, 500U);
    std::vector<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 50U);

    using Cloud = rp::PointCloud<float>;
    const Cloud other = test::points(positions);
    const auto make_cloud = [&] { return test::points({positions.begin(), positions.begin() + 560}); };
    const auto nearest_to_each = [&](const Cloud& cloud) {
        rp::Scene<float> scene;
        test::put(scene, cloud);
        std::vector<std::uint32_t> nearest{static_cast<std::uint32_t>(cloud.point_count())};
        for (std::size_t i = 0; i < positions.size(); i += 3) {
            nearest.push_back(rp::closest_point(positions[i], scene).value().primitive);
        }
        return nearest;
    };
    for (const auto& edit : std::vector<std::function<void(Cloud&)>>{
             [&](Cloud& cloud) { cloud.add(std::span(positions).last(count)); },
             [&](Cloud& cloud) { cloud.erase(numbers); }, [&](Cloud& cloud) { cloud = other; }}) {
        CHECK(out_of_memory::sweep(make_cloud, edit, nearest_to_each) > 0);
    }

    using Ints = rp::Selection<int>;
    const Ints swept{2, 3, 5, 7, 11};
    const rp::SelectionChange<int> change{{1, 2, 9}, {2, 3, 8}};
    for (const auto& edit : std::vector<std::function<void(Ints&)>>{
             [&](Ints& set) { set.apply(rp::Combine::toggle, swept); }, [&](Ints& set) { set.undo(change); },
             [&](Ints& set) { set.redo(change); }, [&](Ints& set) { set = swept; }}) {
        CHECK(out_of_memory::sweep(
                  [] {
                      return Ints{1, 2, 3, 4};
                  },
                  edit, [](const Ints& set) { return std::vector<int>(set.begin(), set.end()); }) > 0);
    }

    const auto field_of = [](int side) {
        return *rp::Heightfield::build(std::vector<float>(static_cast<std::size_t>(side * side), 1),
                                       {side, side});
    };
    const rp::Heightfield large = field_of(30);
    CHECK(out_of_memory::sweep([&] { return field_of(9); }, [&](rp::Heightfield& field) { field = large; },
                               [](const rp::Heightfield& field) {
                                   return std::tuple(field.size(), field.heights().size(), field.bounds());
                               }) > 0);
}

TEST_CASE("A shape's own exception passes through edit_shape, and the scene stays usable") {
    struct Fragile {
        float z = 0;
        bool is_broken = false;

        [[nodiscard]] rp::Aabb<float> bounds() const {
            return is_broken ? throw std::runtime_error("no bounds")
                             : rp::Aabb<float>{{-1, -1, z}, {1, 1, z}};
        }
        [[nodiscard]] std::optional<rp::Hit<float>> intersect(const rp::Ray<float>& ray) const {
            return rp::Hit<float>{.t = ray.origin.z - z, .position = {0, 0, z}, .normal = {0, 0, 1}};
        }
    };
    rp::Scene<float> scene;
    const rp::ShapeId shape = scene.add_shape(Fragile{});
    REQUIRE(scene.add_object(shape));
    CHECK_THROWS_WITH(scene.edit_shape<Fragile>(shape, [](Fragile& f) { f.is_broken = true; }), "no bounds");
    CHECK_THROWS_WITH(scene.edit_shape<Fragile>(shape, [](Fragile&) { throw std::runtime_error("mine"); }),
                      "mine");
    CHECK(rp::closest_hit(test::down_from(0, 0, 5), scene).value().t == 5);
    REQUIRE(scene.edit_shape<Fragile>(shape, [](Fragile& f) { f = {3}; }));
    CHECK(rp::closest_hit(test::down_from(0, 0, 5), scene).value().t == 2);
}

TEST_CASE("A refit that is refused leaves a GPU export valid") {
    rp::Scene<float> scene;
    const rp::ShapeId shape = scene.add_shape(test::tree_of(test::facing_triangle(0)));
    REQUIRE(scene.add_object(shape));
    const auto geometry = rp::FlatGeometry::create(scene);
    CHECK(!scene.refit(shape, rp::MeshView<float>{}));
    CHECK(rp::FlatObjects::create(scene, *geometry));
}
