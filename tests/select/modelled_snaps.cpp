// Snaps to the corners, edges and centres that were modelled, and to crossings and perpendiculars.
#include <raypick/select/snap.hpp>

#include "support/cameras.hpp"
#include "support/parts.hpp"

namespace {

using rp::SnapTo;

/// A view from the front, a little above and to the right, in which a unit is about 45 pixels.
struct Snapping {
    rp::Camera<float> camera =
        test::square_camera(0.1, 1000, glm::lookAtRH(glm::vec3(2, 3, 10), {0, 0, 0}, {0, 1, 0}));
    rp::Scene<float> scene;
    rp::SnapOptions<float> options;

    /// The cursor is two pixels from where `world` is drawn.
    [[nodiscard]] std::optional<rp::Snap<float>> snap_beside(SnapTo kind, const glm::vec3& world) const {
        rp::SnapOptions<float> only = options;
        only.priority = {kind};
        const rp::WindowPoint at = camera.project(world).value().window;
        return rp::snap(camera, {at.x + 1.2, at.y + 1.6}, scene, only);
    }
    [[nodiscard]] bool finds(SnapTo kind, const glm::vec3& world) const {
        const auto snap = snap_beside(kind, world);
        return snap && snap->kind == kind && test::gap(snap->position, world) < 2e-5 &&
               std::abs(snap->distance - 2) < 0.01;
    }

    /// Returns which points of an outline in the plane z = 0 are snapped to as vertices.
    [[nodiscard]] std::vector<std::size_t> corners_of(const test::Outline& outline) {
        options.radius = 2.5;
        std::vector<std::size_t> corners;
        for (std::size_t i = 0; i + 1 < outline.size(); ++i) {
            if (const auto snap = snap_beside(SnapTo::vertex, {outline[i], 0});
                snap && test::gap(snap->position, {outline[i], 0}) < 1e-5) {
                corners.push_back(i);
            }
        }
        return corners;
    }

    rp::ObjectId curve(const test::Outline& outline) {
        test::Soup points(outline.size());
        std::transform(outline.begin(), outline.end(), points.begin(),
                       [](const glm::vec2& point) { return glm::vec3(point, 0); });
        const rp::ShapeId shape = scene.add_shape(test::lines(points));
        REQUIRE(scene.set_faces(shape, std::vector<std::uint32_t>(outline.size() - 1)));
        return *scene.add_object(shape);
    }
};

}  // namespace

TEST_CASE_METHOD(Snapping, "A plate with a split side has one midpoint there, and no diagonal attracts") {
    const test::Soup plate{{-2, -1, 0}, {-1.6F, -1, 0}, {-2, 1, 0}, {-1.6F, -1, 0}, {2, -1, 0},
                           {2, 1, 0},   {-1.6F, -1, 0}, {2, 1, 0},  {-2, 1, 0}};
    const rp::ShapeId shape = scene.add_shape(test::tree_of(plate));
    REQUIRE(scene.add_object(shape));
    CHECK(finds(SnapTo::midpoint, {0.2F, -1, 0}));
    CHECK(finds(SnapTo::face_center, {0.8F, -1 / 3.0F, 0}));
    REQUIRE(scene.set_faces(shape, {0, 0, 0}));
    CHECK(finds(SnapTo::midpoint, {0, -1, 0}));
    CHECK(test::gap(snap_beside(SnapTo::midpoint, {0.15F, -1, 0}).value().position, {0, -1, 0}) < 1e-6);
    CHECK((finds(SnapTo::midpoint, {2, 0, 0}) && finds(SnapTo::vertex, {-2, -1, 0}) &&
           finds(SnapTo::face_center, {0, 0, 0})));
    CHECK_FALSE(snap_beside(SnapTo::vertex, {-1.6F, -1, 0}));
    CHECK_FALSE(snap_beside(SnapTo::midpoint, {-1.8F, -1, 0}));
    CHECK(rp::snap(camera, camera.project({0.2F, 0, 0})->window, scene).value().kind == SnapTo::face);
    CHECK(rp::snap(camera, camera.project({0, 0, 0})->window, scene).value().kind == SnapTo::face);
}

TEST_CASE_METHOD(Snapping, "The outline of a section's cut is an edge") {
    // At y = 0 the plane runs along edges of the triangles, which are inside the faces.
    const float height = GENERATE(0.3F, 0.0F);
    const bool has_faces = GENERATE(false, true);
    const rp::Cull cull = GENERATE(rp::Cull::none, rp::Cull::back);
    const support::Model cube = support::box({-1, -1, -1}, {1, 1, 1});
    const rp::ObjectOptions capped{.style = {.cull = cull, .capped = true}};
    has_faces ? test::put_part(scene, test::soup_of(support::subdivided(cube)), glm::mat4(1), capped)
              : test::put(scene, test::tree_of(cube), glm::mat4(1), capped);
    options.filter.sections = {{{0, height, 0}, {0, -1, 0}}};
    CAPTURE(height, has_faces, cull);
    for (const float z : {1.0F, -1.0F}) {
        const rp::WindowPoint at = camera.project({0.6F, height, z})->window;
        const auto snap = rp::snap(camera, {at.x, at.y + 2}, scene, options);
        REQUIRE(snap);
        CHECK((snap->kind == SnapTo::edge && snap->distance <= 2 && !snap->hit->is_cap));
        CHECK(test::gap(snap->position, {snap->position.x, height, z}) < 1e-5);
        CHECK(std::abs(snap->position.x - 0.6F) < 0.02F);
    }
    CHECK((finds(SnapTo::intersection, {1, height, 1}) && finds(SnapTo::intersection, {-1, height, -1})));
    options.perpendicular_from = {0.25F, 4, 3};
    CHECK(finds(SnapTo::perpendicular, {0.25F, height, 1}));
}

TEST_CASE_METHOD(Snapping, "A cut has its corners wherever it passes, and no others") {
    const rp::Cull cull = GENERATE(rp::Cull::none, rp::Cull::back);
    test::put_part(scene, test::washer(), glm::mat4(1), {.style = {.cull = cull, .capped = true}});
    const float height = GENERATE(0.0F, 1e-6F, -1e-6F);
    CAPTURE(cull, height);
    options.filter.sections = {{{0, height, 0}, {0, -1, 0}}};
    for (const float x : {-3.0F, -1.0F, 1.0F, 3.0F}) {
        CHECK((finds(SnapTo::intersection, {x, 0, 0}) && finds(SnapTo::intersection, {x, 0, -1})));
    }
    CHECK_FALSE(snap_beside(SnapTo::intersection, {2, 0, 0}));
    // A second cut meets the first in the middle of a face.
    options.filter.sections.push_back({{2, 0, 0}, {-1, 0, 0}});
    CHECK(finds(SnapTo::intersection, {2, 0, 0}));
    CHECK_FALSE(snap_beside(SnapTo::intersection, {3, 0, 0}));
    // The rim lies in this one, and so does not cross it.
    options.filter.sections = {{{0, 0, 0}, {0, 0, -1}}};
    CHECK_FALSE(snap_beside(SnapTo::intersection, {3, 0, 0}));
}

TEST_CASE_METHOD(Snapping, "A cap does not hide its own corners, far from the origin") {
    const glm::vec3 place(700, -300, 450);
    camera = test::square_camera(0.1, 1000, glm::lookAtRH(place + glm::vec3(2, 3, 10), place, {0, 1, 0}));
    test::put(scene, test::tree_of(support::box(glm::vec3(-1), glm::vec3(1))),
              glm::translate(glm::mat4(1), place), {.style = {.capped = true}});
    test::Random random(5);
    for (int cut = 0; cut < 20; ++cut) {
        const glm::vec2 slope(random.point<float>(0.3));
        options.filter.sections = {{place, {slope, -1}}};
        for (const glm::vec2& corner : {glm::vec2(1, 1), {-1, 1}, {1, -1}, {-1, -1}}) {
            const glm::vec3 expected = place + glm::vec3(corner, glm::dot(slope, corner));
            const auto snap = snap_beside(SnapTo::intersection, expected);
            CAPTURE(cut, corner);
            CHECK((snap && test::gap(snap->position, expected) < 1e-3));
        }
    }
}

TEST_CASE_METHOD(Snapping, "A washer has circles and centres, and no vertices") {
    const glm::mat4 transform = glm::rotate(test::moved(0.5F, 0.2F, 0), 0.3F, {1, 2, 3});
    const auto at = [&transform](float x, float y, float z) {
        return glm::vec3(transform * glm::vec4(x, y, z, 1));
    };
    const auto washer = test::put_part(scene, test::washer({0.5F, 0}), transform);
    options.filter.cull = GENERATE(rp::Cull::none, rp::Cull::back);
    CHECK_FALSE(snap_beside(SnapTo::vertex, at(3.5F, 0, 0)));
    CHECK(snap_beside(SnapTo::edge, at(3.5F, 0, 0)));
    CHECK_FALSE(snap_beside(SnapTo::edge, at(2.5F, 0, 0)));
    options.radius = 3;
    CHECK((finds(SnapTo::circle_center, at(0.5F, 0, 0)) && finds(SnapTo::face_center, at(0.5F, 0, 0))));
    CHECK(snap_beside(SnapTo::face_center, at(0.5F, 0, 0))->hit->face == 0);
    CHECK(finds(SnapTo::circle_center, at(0.5F, 0, -1)));
    options.radius = 1000;
    CHECK_FALSE(snap_beside(SnapTo::midpoint, at(0, 0, 0)));
    options.filter.accept = [](const rp::SceneHit<float>&) { return false; };
    CHECK_FALSE(snap_beside(SnapTo::circle_center, at(0.5F, 0, 0)));
    options = {.filter = {.ignore = {washer}}};
    CHECK_FALSE(snap_beside(SnapTo::circle_center, at(0.5F, 0, 0)));
    options = {};
    test::put(scene, test::tree_of(support::quad({-5, -5, 3}, {10, 0, 0}, {0, 10, 0})));
    CHECK_FALSE(snap_beside(SnapTo::circle_center, at(0.5F, 0, 0)));
}

TEST_CASE_METHOD(Snapping, "The corners of one face are where its outline turns, or a line meets a curve") {
    using Indices = std::vector<std::size_t>;
    const auto corners = [this](const test::Outline& outline) {
        scene = {};
        test::put_part(scene, test::fan({0.1F, 0.2F}, outline));
        return corners_of(outline);
    };
    const test::Outline slot =
        test::joined(test::joined(test::arc({2, 0}, 1, -90, 90, 8), test::arc({-2, 0}, 1, 90, 270, 8)),
                     {test::arc({2, 0}, 1, -90, 90, 8)[0]});
    CHECK(corners(slot) == Indices{0, 8, 9, 17});
    CHECK((finds(SnapTo::circle_center, {2, 0, 0}) && finds(SnapTo::midpoint, {-3, 0, 0}) &&
           finds(SnapTo::midpoint, {0, 1, 0})));
    // The sides of this slot are about as long as the pieces of its ends.
    const test::Outline right_end = test::arc({0.25F, 0}, 3, -90, 90, 12);
    CHECK(corners(test::joined(test::joined(right_end, test::arc({-0.25F, 0}, 3, 90, 270, 12)),
                               {right_end[0]})) == Indices{0, 12, 13, 25});
    CHECK(finds(SnapTo::circle_center, {0.25F, 0, 0}));
    CHECK(corners(test::arc({0, 0}, 3, 0, 360, 6)) == Indices{0, 1, 2, 3, 4, 5});
    CHECK_FALSE(snap_beside(SnapTo::circle_center, {0, 0, 0}));
    for (const int sides : {10, 3000}) {
        CHECK(corners(test::arc({0, 0}, 3, 0, 360, sides)).empty());
        CHECK(finds(SnapTo::circle_center, {0, 0, 0}));
    }
    test::Outline few_digits = test::arc({0, 0}, 3, 0, 360, 256);
    for (glm::vec2& point : few_digits) {
        point = glm::round(point * 1000.0F) / 1000.0F;
    }
    CHECK(corners(few_digits).empty());
    // One piece of this circle is split on the circle, and another on its chord.
    test::Outline uneven = test::arc({0, 0}, 3, 0, 360, 18);
    uneven.insert(uneven.begin() + 9, glm::mix(uneven[8], uneven[9], 0.3F));
    uneven.insert(uneven.begin() + 1, test::arc({0, 0}, 3, 3, 3, 1)[0]);
    CHECK(corners(uneven).empty());
    CHECK(finds(SnapTo::circle_center, {0, 0, 0}));
    // A shallow roof, and a shallow chamfer.
    CHECK(corners({{-3, -2}, {3, -2}, {3, 1}, {0, 1.2F}, {-3, 1}, {-3, -2}}) == Indices{0, 1, 2, 3, 4});
    CHECK(corners({{-3, -2}, {3, -2}, {3, 1}, {0.3F, 1.5F}, {-0.3F, 1.5F}, {-3, 1}, {-3, -2}}) ==
          Indices{0, 1, 2, 3, 4, 5});
    // Three pieces are an arc if they are equal, and otherwise two chamfers.
    CHECK(corners({{-2, -2}, {2, -2}, {2, 0.5F}, {0.93F, 1}, {-0.93F, 1}, {-2, 0.5F}, {-2, -2}}) ==
          Indices{0, 1, 2, 3, 4, 5});
    const test::Outline vault = test::arc({0, -2}, 4, 50, 130, 3);
    CHECK(corners(test::joined(vault, {{-3, -3}, {3, -3}, vault[0]})) == Indices{0, 3, 4, 5});
    CHECK(finds(SnapTo::circle_center, {0, -2, 0}));
    test::Outline wavy = test::arc({0, 0}, 1, 0, 360, 90);
    for (glm::vec2& point : wavy) {
        point *= 3 + 0.3F * std::sin(5 * std::atan2(point.y, point.x));
    }
    CHECK(corners(wavy).empty());
    test::Outline ellipse = test::arc({0, 0}, 3, 0, 360, 40);
    std::for_each(ellipse.begin(), ellipse.end(), [](glm::vec2& point) { point.y *= 0.9F; });
    CHECK(corners(ellipse).empty());
    CHECK_FALSE(snap_beside(SnapTo::circle_center, {0, 0, 0}));
}

TEST_CASE_METHOD(Snapping, "A small arc that is far from its shape's origin has a centre") {
    REQUIRE(
        scene.set_transform(curve(test::arc({1000, 1000}, 0.3F, 0, 90, 6)), test::moved(-1000, -1000, 0)));
    CHECK(test::gap(snap_beside(SnapTo::circle_center, {0, 0, 0}).value().position, {0, 0, 0}) < 1e-3);
}

TEST_CASE_METHOD(Snapping, "A polyline that is one curve offers only its ends") {
    const test::Outline zigzag{{-3, 0}, {-2, 0}, {-2, 3}, {0, 3}};
    const auto object = curve(zigzag);
    CHECK(corners_of(zigzag) == std::vector<std::size_t>{0});
    CHECK((finds(SnapTo::vertex, {0, 3, 0}) && finds(SnapTo::midpoint, {-2, 2, 0}) &&
           snap_beside(SnapTo::edge, {-1, 3, 0})));
    REQUIRE(scene.set_faces(scene.info(object)->shape, {0, 0, 1}));
    CHECK(corners_of(zigzag) == std::vector<std::size_t>{0, 2});

    // The centre of this arc is far outside its box.
    curve(test::arc({1, -3}, 4, 20, 60, 5));
    const auto center = snap_beside(SnapTo::circle_center, {1, -3, 0});
    CHECK(test::gap(center.value().position, {1, -3, 0}) < 1e-4);
    CHECK(test::gap(center->hit.value().position, {1, -3, 0}) == Approx(4));

    // It goes wherever its object does.
    const rp::ObjectId arc = center->hit->object;
    REQUIRE(scene.set_transform(arc, test::moved(-4, 0, 0)));
    CHECK(
        (snap_beside(SnapTo::circle_center, {-3, -3, 0}) && !snap_beside(SnapTo::circle_center, {1, -3, 0})));
    const std::vector many(100, arc);
    REQUIRE(scene.set_transforms(many, std::vector(100, test::moved(2, 0, 0))));
    CHECK(snap_beside(SnapTo::circle_center, {3, -3, 0}));
    const int change = GENERATE(0, 1, 2, 3);
    const rp::ShapeId shape = scene.info(arc)->shape;
    const auto shorten = [](rp::Polyline<float>& lines) { lines = test::lines({{0, 0, 0}, {1, 0, 0}}); };
    REQUIRE((change == 0   ? scene.remove_object(arc)
             : change == 1 ? scene.replace_shape(shape, rp::Sphere<float>{})
             : change == 2 ? scene.edit_shape<rp::Polyline<float>>(shape, shorten)
                           : scene.set_shape(arc, scene.info(object)->shape)));
    CHECK_FALSE(snap_beside(SnapTo::circle_center, {3, -3, 0}));
}

TEST_CASE_METHOD(Snapping, "Edges cross where they meet in space, and not where they only seem to") {
    test::put(scene, test::lines({{-3, -1, 0}, {3, 2, 0}}));
    test::put(scene, test::lines({{-1, 3, -1}, {3, -1, 1}}));
    test::put(scene, test::lines({{-1, -2, 0.1F}, {-1, 1, 0.1F}}));
    CHECK(finds(SnapTo::intersection, {1, 1, 0}));
    CHECK_FALSE(snap_beside(SnapTo::intersection, {-1, 0, 0}));
    options.depth_tolerance = 0.11;
    CHECK(snap_beside(SnapTo::intersection, {-1, 0, 0}));
    options = {};

    // This one crosses itself, runs along the first, and ends on an edge of the box.
    test::put(scene, test::lines({{-3, -1, 0}, {-2, -0.5F, 0}, {-2, -3, 0}, {-3, -2, 0}, {2, -2, 0}}));
    const auto box = test::put_part(scene, test::soup_of(support::box({2, -4, -1}, {4, -1, 0})));
    CHECK((finds(SnapTo::intersection, {-2, -2, 0}) && finds(SnapTo::intersection, {2, -2, 0})));
    CHECK_FALSE(snap_beside(SnapTo::intersection, {-2.5F, -0.75F, 0}));
    CHECK_FALSE(snap_beside(SnapTo::intersection, {-2, -3, 0}));
    CHECK_FALSE(snap_beside(SnapTo::intersection, {4, -4, 0}));
    options.filter.accept = [box](const rp::SceneHit<float>& hit) { return hit.object != box; };
    CHECK_FALSE(snap_beside(SnapTo::intersection, {2, -2, 0}));
    options = {};
    test::put(scene, test::tree_of(support::quad({0, 0, 2}, {3, 0, 0}, {0, 3, 0})));
    CHECK_FALSE(snap_beside(SnapTo::intersection, {1, 1, 0}));
}

TEST_CASE("The nearest crossing of a lattice of lines is found") {
    test::Random random(163);
    const glm::mat4 transform = test::moved(0, 0, -9) * glm::rotate(glm::mat4(1), 0.9F, {1, 0.3F, 0.2F});
    const auto camera = test::square_camera();
    rp::Scene<float> scene;
    std::array<std::vector<float>, 2> offsets;
    test::Soup ends;
    for (std::size_t i = 0; i < 80; ++i) {
        const auto at = offsets[i % 2].emplace_back(static_cast<float>(random.between(-3, 3)));
        ends.insert(ends.end(), {i % 2 == 0 ? glm::vec3(at, -4, 0) : glm::vec3(-4, at, 0),
                                 i % 2 == 0 ? glm::vec3(at, 4, 0) : glm::vec3(4, at, 0)});
    }
    test::put(scene, *rp::Polyline<float>::build(ends, {rp::LineTopology::list}), transform);
    for (int nth = 0; nth < 60; ++nth) {
        const rp::WindowPoint cursor{random.between(300, 700), random.between(400, 600)};
        double least = 1e9;
        for (const float x : offsets[0]) {
            for (const float y : offsets[1]) {
                least = std::min(
                    least, test::gap(camera.project(glm::vec3(transform * glm::vec4(x, y, 0, 1)))->window,
                                     cursor.x, cursor.y));
            }
        }
        const auto snap = rp::snap(camera, cursor, scene, {.priority = {SnapTo::intersection}});
        REQUIRE(snap.has_value() == (least <= 10));
        CHECK((!snap || std::abs(snap->distance - least) < 2e-3));
    }
}

TEST_CASE_METHOD(Snapping,
                 "The foot of a perpendicular is found in world space, and on a curve from any side") {
    test::put(scene, test::lines({{-1, -4, 0}, {1, 4, 0}}),
              test::moved(-4, 0, 0) * test::scaled(1, 0.25F, 1));
    CHECK_FALSE(snap_beside(SnapTo::perpendicular, {-4, 0, 0}));
    options.perpendicular_from = {-2.5F, -0.5F, 7};
    CHECK(finds(SnapTo::perpendicular, {-3.5F, 0.5F, 0}));
    options.perpendicular_from = {-2, 0.2F, 0};
    CHECK_FALSE(snap_beside(SnapTo::perpendicular, {-3, 1, 0}));

    curve(test::arc({0, 0}, 1, 0, 360, 36));
    for (int degrees = 0; degrees < 360; degrees += 7) {
        const glm::vec3 outwards(test::arc({0, 0}, 1, static_cast<float>(degrees), 0, 1)[0], 0);
        options.perpendicular_from = 20.0F * outwards;
        const auto foot = snap_beside(SnapTo::perpendicular, outwards);
        REQUIRE(foot);
        CHECK(test::gap(foot->position, outwards) < glm::radians(5.1));
    }
}

TEST_CASE_METHOD(Snapping, "Midpoints and centres follow a refit") {
    test::Soup washer = test::washer({0, 0}, 96);
    const test::Soup plate =
        test::fan({5, 0}, {{4, -1}, {4.5F, -1}, {5.5F, -1}, {6, -1}, {6, 1}, {4, 1}, {4, -1}});
    washer.insert(washer.end(), plate.begin(), plate.end());
    const rp::ShapeId shape = scene.info(test::put_part(scene, washer))->shape;
    CHECK(finds(SnapTo::midpoint, {5, -1, 0}));
    std::vector<std::uint32_t> moved;
    for (std::uint32_t i = 0; i < washer.size(); ++i) {
        const glm::vec3 before = washer[i];
        washer[i].x += before.x == 6 ? 2.0F : 0;
        washer[i].y += glm::length(glm::vec2(before)) < 1.5F ? 0.5F : 0;
        if (washer[i] != before) {
            moved.push_back(i / 3);
        }
    }
    const rp::MeshView<float> mesh{washer};
    REQUIRE((GENERATE(true, false) ? scene.refit(shape, mesh, moved) : scene.refit(shape, mesh)));
    CHECK((finds(SnapTo::midpoint, {6, -1, 0}) && finds(SnapTo::face_center, {6, 0, 0}) &&
           finds(SnapTo::vertex, {8, 1, 0})));
    CHECK((finds(SnapTo::circle_center, {0, 0.5F, 0}) && finds(SnapTo::circle_center, {0, 0, 0})));
    // The hole is a ninth of the disc.
    CHECK(finds(SnapTo::face_center, {0, -0.5F / 8, 0}));
    CHECK_FALSE(snap_beside(SnapTo::midpoint, {5, -1, 0}));
    CHECK_FALSE(snap_beside(SnapTo::face_center, {5, 0, 0}));
    CHECK_FALSE(scene.refit(shape, mesh, std::array{99999U}));
    CHECK(finds(SnapTo::midpoint, {6, -1, 0}));
}

TEST_CASE("A grid gives its nearest visible point, near the horizon too") {
    test::Random random(GENERATE(range(1640U, 1646U)));
    const glm::dvec3 eye(random.between(-3, 3), random.between(0.3, 2), random.between(-3, 3));
    const glm::dmat4 view = glm::lookAtRH(eye, eye + glm::dvec3(random.between(-1, 1), 0, -1), {0, 1, 0});
    const auto camera = *rp::Camera<double>::create(view, glm::perspectiveRH_NO(1.2, 1.0, 0.1, 60.0),
                                                    test::plain_screen(400, 400));
    const rp::SnapGrid<double> grid{{0.3, 0, 0.1}, {1, 0, 0.2}, {random.between(-2, 2), 0, 1.5}};
    // A post hides the columns from 190 to 200.
    rp::Scene<double> scene;
    const double side = 10 * std::tan(0.6) / 200;
    test::put(scene, rp::Aabb<double>{{-side, -1, -1 - 1e-9}, {0, 1, -1}}, glm::inverse(view));
    std::vector<rp::WindowPoint> shown;
    for (int i = -240; i <= 240; ++i) {
        for (int j = -80; j <= 80; ++j) {
            const auto at = camera.project(grid.origin + double(i) * grid.u + double(j) * grid.v);
            if (at && at->in_view && (at->window.x < 190 || at->window.x > 200)) {
                shown.push_back(at->window);
            }
        }
    }
    for (int nth = 0; nth < 40; ++nth) {
        const rp::WindowPoint cursor{random.between(170, 230), random.between(195, nth % 2 == 0 ? 215 : 300)};
        double least = 1e9;
        for (const rp::WindowPoint& point : shown) {
            least = std::min(least, test::gap(point, cursor.x, cursor.y));
        }
        const auto snap = rp::snap(camera, cursor, scene, {.priority = {SnapTo::grid}, .grid = grid});
        CAPTURE(cursor.x, cursor.y, least);
        REQUIRE(snap.has_value() == (least <= 10));
        if (snap) {
            CHECK(std::abs(snap->distance - least) < 2e-3);
            CHECK(test::gap(camera.project(snap->position)->window, cursor.x, cursor.y) ==
                  Approx(snap->distance));
        }
    }
    const rp::SnapGrid<double> edge_on{eye, {1, 0, 0}, {0, 0, 1}};
    CHECK_FALSE(rp::snap(camera, {250, 200}, scene, {.priority = {SnapTo::grid}, .grid = edge_on}));
}

TEST_CASE("At a grazing angle, a grid point in front of a wall is found among the crowd behind it") {
    // From just above the floor, (1, 0, 6) and the hidden (2, 0, 2), (3, 0, -2) and so on are all in one
    // pixel.
    const glm::dvec3 eye(0, 5e-4, 10);
    const auto camera =
        *rp::Camera<double>::create(glm::lookAtRH(eye, {0, 0, 0}, {0, 1, 0}),
                                    glm::perspectiveRH_NO(0.8, 1.0, 0.1, 1e6), test::plain_screen(600, 600));
    rp::Scene<double> scene;
    test::put(scene, rp::Aabb<double>{{-50, -50, 5}, {50, 50, 5.5}});
    const double x = 300 + 300 / std::tan(0.4) / 4;
    for (const double offset : {-9.0, -4.7, 0.3, 4.7, 9.0}) {
        const auto snap =
            rp::snap(camera, {x + offset, 306}, scene,
                     {.radius = 40, .priority = {SnapTo::grid}, .grid = rp::SnapGrid<double>{}});
        REQUIRE(snap);
        CHECK(snap->position == glm::dvec3(1, 0, 6));
    }
}

TEST_CASE("A grid that is seen along a diagonal, and almost edge-on, gives its nearest point") {
    // The view runs along (3, 0, 7) for thousands of cells, so each row in that direction is a column on the
    // screen. Those are 26 pixels apart, and the cursor is 8 from the one through the origin.
    const glm::dvec3 along = glm::normalize(glm::dvec3(3, 0, 7));
    const glm::dvec3 back = glm::normalize(along + glm::dvec3(0, 1e-4, 0));
    const auto camera = *rp::Camera<double>::create(glm::lookAtRH(back, {0, 0, 0}, {0, 1, 0}),
                                                    glm::orthoRH_NO(-1.0, 1.0, -1.0, 1.0, -2e4, 2e4),
                                                    test::plain_screen(400, 400));
    const auto snap = rp::snap(camera, {208, 150}, rp::Scene<double>(),
                               {.priority = {SnapTo::grid}, .grid = rp::SnapGrid<double>{}});
    REQUIRE(snap);
    CHECK(std::abs(snap->distance - 8) < 2e-3);
    CHECK(7 * snap->position.x == 3 * snap->position.z);
}
