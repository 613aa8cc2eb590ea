// Hits and regions by face and by group.
#include <map>
#include <set>

#include <raypick/select/pick.hpp>

#include "support/flat_view.hpp"
#include "support/parts.hpp"

namespace {

/// What a rectangle of the window does to some triangles, worked out one triangle at a time.
struct Swept {
    bool is_touched = false;
    bool is_enclosed = true;
    glm::dvec3 moment{0};
    double area = 0;

    void add(const std::array<glm::dvec3, 3>& world, const rp::Camera<float>& camera, const glm::dvec2& lo,
             const glm::dvec2& hi) {
        std::array<glm::dvec2, 3> at{};
        for (std::size_t i = 0; i < 3; ++i) {
            at[i] = window_of(camera, world[i]);
            is_enclosed = is_enclosed && glm::clamp(at[i], lo, hi) == at[i];
        }
        // They touch unless an axis of the rectangle or a normal of the triangle separates them.
        const auto normal = [&at](std::size_t i) {
            return glm::dvec2(at[i].y - at[(i + 1) % 3].y, at[(i + 1) % 3].x - at[i].x);
        };
        bool is_apart = false;
        for (const glm::dvec2& axis : {glm::dvec2(1, 0), glm::dvec2(0, 1), normal(0), normal(1), normal(2)}) {
            const auto [least, most] =
                std::minmax({glm::dot(axis, at[0]), glm::dot(axis, at[1]), glm::dot(axis, at[2])});
            const double spread = glm::dot(glm::abs(axis), hi - lo) / 2;
            is_apart = is_apart || least > glm::dot(axis, lo + hi) / 2 + spread ||
                       most < glm::dot(axis, lo + hi) / 2 - spread;
        }
        is_touched = is_touched || !is_apart;
        const double own_area = glm::length(glm::cross(world[1] - world[0], world[2] - world[0]));
        moment += own_area * (world[0] + world[1] + world[2]) / 3.0;
        area += own_area;
    }

    static glm::dvec2 window_of(const rp::Camera<float>& camera, const glm::dvec3& world) {
        const rp::WindowPoint window = camera.project(glm::vec3(world)).value().window;
        return {window.x, window.y};
    }
};

std::array<glm::dvec3, 3> placed(const test::Soup& soup, std::size_t triangle, const glm::mat4& transform) {
    const auto corner = [&](std::size_t i) {
        return glm::dvec3(glm::dmat4(transform) * glm::dvec4(soup[3 * triangle + i], 1));
    };
    return {corner(0), corner(1), corner(2)};
}

/// The keys of those that meet a rule.
template <class Key, class Rule>
rp::Selection<Key> keys_where(const std::map<Key, Swept>& all, Rule rule) {
    std::vector<Key> keys;
    for (const auto& [key, swept] : all) {
        if (rule(key, swept)) {
            keys.push_back(key);
        }
    }
    return rp::Selection<Key>(keys);
}

}  // namespace

TEST_CASE("Every kind of hit carries its face") {
    test::FlatView view(100, 100);
    const auto card = view.card({10, 10}, {90, 90}, 0);
    const rp::ShapeId shape = view.scene.info(card)->shape;
    const auto faces_at = [&view](float x, float y) {
        const rp::WindowPoint cursor{x, 100 - y};
        return std::set{rp::closest_hit(test::down_from(x, y, 5), view.scene).value().face,
                        rp::closest_point({x, y, 5}, view.scene).value().face,
                        rp::pick(view.camera, cursor, view.scene, {.radius = 9}).value().face};
    };
    CHECK(faces_at(20, 80) == std::set{1U});
    REQUIRE(view.scene.set_faces(shape, {4000000000U, 7}));
    CHECK(faces_at(80, 20) == std::set{4000000000U});
    CHECK(faces_at(20, 80) == std::set{7U});
    CHECK(rp::pick(view.camera, {5, 30}, view.scene, {.radius = 9}).value().face == 7);
    view.filter.accept = [](const rp::SceneHit<float>& hit) { return hit.face == 7; };
    CHECK(view.faces(card, view.whole) == test::Numbers{1});

    CHECK(test::fails(view.scene.set_faces(shape, {1, 2, 3}), rp::ErrorCode::invalid_argument,
                      "3 entries but the shape has 2 triangles"));
    CHECK(faces_at(20, 80) == std::set{7U});
    CHECK(test::fails(view.scene.set_faces(view.scene.add_shape(rp::Sphere<float>{}), {}),
                      rp::ErrorCode::invalid_argument, "no elements"));
    CHECK(test::fails(view.scene.set_faces({}, {}), rp::ErrorCode::stale_id, "shape"));

    const test::Soup two = test::soup_of(support::quad({10, 10, 1}, {80, 0, 0}, {0, 80, 0}));
    REQUIRE(view.scene.refit(shape, rp::MeshView<float>{two}));
    CHECK(faces_at(20, 80) == std::set{7U});
    REQUIRE(
        view.scene.edit_shape<rp::Bvh<float>>(shape, [&](rp::Bvh<float>& bvh) { bvh = test::tree_of(two); }));
    CHECK(faces_at(20, 80) == std::set{7U});
    if (GENERATE(true, false)) {
        REQUIRE(view.scene.replace_shape(shape, test::tree_of(two)));
    } else {
        REQUIRE(view.scene.edit_shape<rp::Bvh<float>>(shape, [&](rp::Bvh<float>& bvh) {
            bvh = test::tree_of(test::joined(two, test::facing_triangle(0)));
        }));
    }
    CHECK(faces_at(20, 80) == std::set{1U});
}

TEST_CASE("A quad has four edges, and a cloud's points can be selected in sets") {
    test::FlatView view(100, 100);
    const support::Model quad{{{10, 10, 0}, {90, 10, 0}, {90, 90, 0}, {10, 90, 0}}, {0, 1, 2, 0, 2, 3}};
    const auto card = test::put(view.scene, test::tree_of(quad));
    rp::SceneView kept(view.scene);
    CHECK(rp::select_edges(view.camera, view.whole, kept, card, quad.view())->size() == 5);
    CHECK(*rp::select_faces(view.camera, view.whole, kept, card) == test::Numbers{0, 1});
    REQUIRE(view.scene.set_faces(view.scene.info(card)->shape, {5, 5}));
    CHECK(*rp::select_edges(view.camera, view.whole, kept, card, quad.view()) ==
          rp::Selection<rp::Edge>{{0, 1}, {1, 2}, {2, 3}, {0, 3}});
    CHECK(rp::select_edges(view.camera, rp::Region::circle({50, 50}, 20), kept, card, quad.view())->empty());
    CHECK(*rp::select_faces(view.camera, view.whole, kept, card) == test::Numbers{5});

    const auto cloud =
        test::put(view.scene, test::points({{20, 50, 1}, {30, 50, 1}, {40, 50, 1}, {80, 50, 1}}));
    REQUIRE(view.scene.set_faces(view.scene.info(cloud)->shape, {3, 3, 9, 9}));
    const auto left = [&](double edge, rp::Containment containment) {
        return *rp::select_faces(view.camera, rp::Region::rectangle({0, 0}, {edge, 100}), view.scene, cloud,
                                 {containment});
    };
    CHECK(left(50, rp::Containment::touching) == test::Numbers{3, 9});
    CHECK(left(70, rp::Containment::enclosed) == test::Numbers{3});
    CHECK(left(55, rp::Containment::center) == test::Numbers{3});
    CHECK(left(65, rp::Containment::center) == test::Numbers{3, 9});
}

TEST_CASE("Faces and groups in a region agree with brute force") {
    test::Random random(GENERATE(range(1600U, 1612U)));
    const auto camera = test::square_camera(0.1, 160);
    // The box's faces are flat and in many pieces. The pebble's are scattered triangles, so some are hidden.
    const std::array soups{
        test::soup_of(support::subdivided(support::subdivided(support::box({-1, -1, -1}, {1, 1, 1})))),
        test::soup_of(support::pebble(2))};
    std::array faces{*rp::find_faces(rp::MeshView<float>{soups[0]}),
                     std::vector<std::uint32_t>(soups[1].size() / 3)};
    std::generate(faces[1].begin(), faces[1].end(), [&] { return 1000 * random.below(60); });
    rp::Scene<float> scene;
    const std::array shapes{scene.add_shape(test::tree_of(soups[0])),
                            scene.add_shape(test::tree_of(soups[1]))};
    REQUIRE((scene.set_faces(shapes[0], faces[0]) && scene.set_faces(shapes[1], faces[1])));
    std::map<rp::ObjectId, rp::GroupId> group_of;
    for (std::size_t i = 0; i < 14; ++i) {
        const auto object = *scene.add_object(
            shapes[i % 2], test::moved(0, 0, -11) * glm::mat4(test::any_transform(random, 4)));
        group_of[object] = random.chance(0.7) ? rp::GroupId{random.below(5)} : rp::GroupId{{}, object};
        REQUIRE(scene.set_group(object, group_of[object].number));
    }
    const glm::dvec2 lo(random.between(20, 70), random.between(20, 70));
    const glm::dvec2 hi(random.between(85, 150), random.between(85, 150));
    const rp::Region region = rp::Region::rectangle({lo.x, lo.y}, {hi.x, hi.y});
    const auto options = [](rp::Containment containment) {
        return rp::SelectOptions<float>{containment, rp::Visibility::through};
    };

    std::map<rp::GroupId, Swept> groups;
    std::set<rp::GroupId> seen_groups;
    for (const auto& entry : group_of) {
        const rp::ObjectId object = entry.first;
        const std::size_t model = object.index % 2;
        std::map<std::uint32_t, Swept> swept;
        for (std::size_t i = 0; i < faces[model].size(); ++i) {
            swept[faces[model][i]].add(placed(soups[model], i, scene.info(object)->transform), camera, lo,
                                       hi);
            groups[entry.second].add(placed(soups[model], i, scene.info(object)->transform), camera, lo, hi);
        }
        const auto selected = [&](const rp::SelectOptions<float>& how) {
            return *rp::select_faces(camera, region, scene, object, how);
        };
        CHECK(selected(options(rp::Containment::touching)) ==
              keys_where(swept, [](auto, const Swept& face) { return face.is_touched; }));
        CHECK(selected(options(rp::Containment::enclosed)) ==
              keys_where(swept, [](auto, const Swept& face) { return face.is_enclosed; }));
        if (model == 0) {
            CHECK(selected(options(rp::Containment::center)) ==
                  keys_where(swept, [&](auto, const Swept& face) {
                      const glm::dvec2 center = Swept::window_of(camera, face.moment / face.area);
                      return glm::clamp(center, lo, hi) == center;
                  }));
        }
        // Which triangles are seen is checked against an oracle elsewhere.
        std::set<std::uint32_t> seen;
        for (const std::uint32_t triangle :
             test::Numbers(*rp::select_elements(camera, region, scene, object))) {
            seen.insert(faces[model][triangle]);
            seen_groups.insert(entry.second);
        }
        CHECK(selected({}) ==
              keys_where(swept, [&](std::uint32_t face, auto) { return seen.contains(face); }));
        CHECK(selected({rp::Containment::enclosed}) ==
              keys_where(swept, [&](std::uint32_t face, const Swept& own) {
                  return seen.contains(face) && own.is_enclosed;
              }));
    }
    const auto selected = [&](const rp::SelectOptions<float>& how) {
        return *rp::select_groups(camera, region, scene, how);
    };
    CHECK(selected(options(rp::Containment::touching)) ==
          keys_where(groups, [](auto, const Swept& all) { return all.is_touched; }));
    CHECK(selected(options(rp::Containment::enclosed)) ==
          keys_where(groups, [](auto, const Swept& all) { return all.is_enclosed; }));
    CHECK(selected({}) ==
          keys_where(groups, [&](const rp::GroupId& group, auto) { return seen_groups.contains(group); }));
    CHECK(selected({rp::Containment::enclosed}) ==
          keys_where(groups, [&](const rp::GroupId& group, const Swept& all) {
              return seen_groups.contains(group) && all.is_enclosed;
          }));
}

TEST_CASE("A group is enclosed only with its hidden objects, and not with those that are not drawn") {
    using Groups = rp::Selection<rp::GroupId>;
    test::FlatView view(100, 100);
    const auto wall = view.card({50, 0}, {100, 100}, 5);
    const auto body = view.card({10, 40}, {30, 60}, 0);
    const auto tail = view.card({70, 40}, {90, 60}, 0);
    const auto beyond_far_plane = test::put(view.scene, rp::Sphere<float>{{80, 50, -500}, 1});
    for (const rp::ObjectId object : {body, tail, beyond_far_plane}) {
        REQUIRE(view.scene.set_group(object, 0));
    }
    const auto left = [&](double edge, rp::Containment containment) {
        return *rp::select_groups(view.camera, rp::Region::rectangle({0, 0}, {edge, 100}), view.scene,
                                  {containment});
    };
    CHECK(left(60, rp::Containment::touching) == Groups{{0}, {{}, wall}});
    CHECK(left(40, rp::Containment::enclosed).empty());
    CHECK(left(95, rp::Containment::enclosed) == Groups{{0}});
    REQUIRE(view.scene.set_visible(tail, false));
    CHECK(left(40, rp::Containment::enclosed) == Groups{{0}});
    REQUIRE((view.scene.set_visible(tail, true) && view.scene.set_group(beyond_far_plane, std::nullopt)));
    CHECK(left(45, rp::Containment::center).empty());
    CHECK(left(55, rp::Containment::center) == Groups{{0}});

    REQUIRE(view.scene.remove_object(tail));
    const auto successor = view.card({70, 40}, {90, 60}, 0);
    REQUIRE(successor.index == tail.index);
    CHECK(view.scene.info(successor)->group == rp::GroupId{{}, successor});
    CHECK(test::fails(view.scene.set_group(tail, 1), rp::ErrorCode::stale_id, "object"));
}

TEST_CASE("A model of three materials is listed once, and takes one click of a cycle") {
    test::FlatView view(100, 100);
    std::vector<rp::ObjectId> cards(5);
    for (std::size_t i = 0; i < cards.size(); ++i) {
        cards[i] = view.card({10, 10}, {90, 90}, -static_cast<float>(i));
    }
    for (const std::size_t i : {0U, 1U, 3U}) {
        REQUIRE(view.scene.set_group(cards[i], 42));
    }
    const rp::PickOptions<float> by_group{.listing = rp::Listing::groups};
    CHECK(rp::pick_all(view.camera, {40, 40}, view.scene).size() == 5);
    const auto listed = rp::pick_all(view.camera, {40, 40}, view.scene, by_group);
    REQUIRE(listed.size() == 3);
    CHECK((listed[0].object == cards[0] && listed[0].group.number == 42U &&
           listed[1].group.object == cards[2]));
    const auto after = [&](rp::ObjectId previous) {
        return rp::pick_next(view.camera, {40, 40}, view.scene, previous, by_group).value().object;
    };
    CHECK(std::array{after({}), after(cards[0]), after(cards[3]), after(cards[2]), after(cards[4])} ==
          std::array{cards[0], cards[2], cards[2], cards[4], cards[0]});
}
