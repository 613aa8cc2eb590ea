// Points that have a size, and lines that have a width.
#include <raypick/select/draw_ids.hpp>
#include <raypick/select/snap.hpp>

#include "support/flat_view.hpp"

using test::FlatView;
using test::Numbers;
using test::Objects;
using test::put;

namespace {

/// Adds `count` by `count` points at `corner + i * u + j * v`.
void add_lattice(std::vector<glm::vec3>& points, const glm::vec3& corner, const glm::vec3& u,
                 const glm::vec3& v, int count) {
    for (int i = 0; i < count * count; ++i) {
        const glm::vec2 steps(glm::ivec2(i % count, i / count));
        points.push_back(corner + steps.x * u + steps.y * v);
    }
}

/// Counts the cursors, one for each pixel of the view, at which a click with no radius gives `object`.
int pixels_picked(const FlatView& view, rp::ObjectId object, double within_pixel) {
    const glm::ivec2 size(view.camera.screen().window.width, view.camera.screen().window.height);
    int count = 0;
    for (int i = 0; i < size.x * size.y; ++i) {
        const glm::dvec2 cursor = glm::dvec2(glm::ivec2(i % size.x, i / size.x)) + within_pixel;
        const auto picked = rp::pick(view.camera, {cursor.x, cursor.y}, view.scene);
        count += picked && picked->object == object ? 1 : 0;
    }
    return count;
}

}  // namespace

TEST_CASE("An icon is picked at all 1,024 of its pixels") {
    const glm::vec2 center = GENERATE(glm::vec2(30, 25), glm::vec2(30.5F, 25.5F), glm::vec2(30.3F, 24.9F));
    FlatView view(60, 50);
    view.card({0, 0}, {60, 50}, 0);
    const auto icon =
        put(view.scene, test::points({{center, 0}}), glm::mat4(1), {.style = {.point_size = 32}});
    CHECK(pixels_picked(view, icon, 0) == 1024);
    CHECK(pixels_picked(view, icon, 0.5) == 1024);
    const auto image = *rp::draw_ids(view.camera, view.scene);
    CHECK(std::count_if(image.texels.begin(), image.texels.end(),
                        [&](const rp::IdTexel& texel) { return texel.id == rp::image_id(icon); }) == 1024);

    const auto corner = rp::pick(view.camera, {16, 11}, view.scene, {.radius = 4}).value();
    CHECK((corner.kind == rp::ElementKind::point && corner.position == glm::vec3(center, 0) &&
           corner.distance == 0));
}

TEST_CASE("A point may be round, cut out, or sized in the world") {
    FlatView view(60, 50);
    const auto icon = put(view.scene, test::points({{30, 25, 0}}), glm::mat4(1),
                          {.style = {.point_size = 10, .point_shape = rp::PointShape::round}});
    CHECK(pixels_picked(view, icon, 0.5) == 80);  // The half-integer points within 5 of the origin.

    view.scene.set_style(
        icon,
        {.mask = [](std::uint32_t, glm::vec2 at) { return at.x < 0.3F && at.y < 0.5F; }, .point_size = 20});
    CHECK(pixels_picked(view, icon, 0.5) == 6 * 10);
    CHECK(rp::pick(view.camera, {21, 16}, view.scene));
    CHECK(view.objects(rp::Region::rectangle({27, 0}, {60, 50}), rp::Visibility::through).empty());
    CHECK(rp::select_objects(view.camera, rp::Region::rectangle({10, 10}, {27, 26}), view.scene,
                             {.containment = rp::Containment::enclosed})
              ->size() == 1);

    // At a distance of 10, a unit spans 50 pixels, and at 20 it spans 25.
    rp::Scene<float> scene;
    put(scene, test::points({{0, 0, -10}, {4, 0, -20}}), glm::mat4(1),
        {.style = {.point_size = 2, .point_units = rp::SizeUnits::world}});
    const auto primitive_at = [&](double x) {
        const auto picked = rp::pick(test::square_camera(), {x, 500}, scene);
        return picked ? static_cast<int>(picked->primitive) : -1;
    };
    CHECK(std::vector{primitive_at(449), primitive_at(450), primitive_at(549), primitive_at(574),
                      primitive_at(575), primitive_at(624),
                      primitive_at(625)} == std::vector{-1, 0, 0, -1, 1, 1, -1});
}

TEST_CASE("Sizes are in framebuffer pixels") {
    FlatView view(60, 50, 2);
    const auto line =
        put(view.scene, test::lines({{10, 20, 0}, {40, 20, 5}}), glm::mat4(1), {.style = {.line_width = 8}});
    CHECK(pixels_picked(view, line, 0.3) == 30 * 4);
    const auto picked = rp::pick(view.camera, {16.25, 28.5}, view.scene).value();
    CHECK(picked.kind == rp::ElementKind::line);
    CHECK(test::gap(picked.position, {16.25, 20, 6.25 / 6}) < 1e-5);
}

TEST_CASE("Sprites hide what is behind them, and are hidden by what is in front") {
    FlatView view(100, 100);
    const auto icon =
        put(view.scene, test::points({{50, 50, 0}}), glm::mat4(1), {.style = {.point_size = 30}});
    const auto same_size =
        put(view.scene, test::points({{50, 50, -20}}), glm::mat4(1), {.style = {.point_size = 30}});
    const auto vertex = put(view.scene, test::points({{58, 44, -5}}));
    const auto speck = view.card({40, 40}, {44, 44}, -5);
    const auto wire =
        put(view.scene, test::lines({{0, 10, 0}, {100, 20, 0}}), glm::mat4(1), {.style = {.line_width = 9}});
    const auto under_wire = put(view.scene, test::lines({{20, 14, -5}, {70, 15, -5}}));
    CHECK(view.objects(view.whole) == Objects{icon, wire});
    CHECK(view.objects(view.whole, rp::Visibility::through) ==
          Objects{icon, same_size, vertex, speck, wire, under_wire});
    CHECK(rp::pick(view.camera, {58, 56}, view.scene, {.radius = 5}).value().object == icon);
    CHECK(rp::pick_all(view.camera, {58, 56}, view.scene, {.radius = 5}).size() == 3);
    CHECK(!rp::snap(view.camera, {58, 56}, view.scene, {.radius = 5}));

    // A shutter leaves only a strip of the icon, away from its centre.
    const auto shutter = view.card({0, 30}, {62, 100}, 1);
    CHECK(view.objects(view.whole) == Objects{icon, wire, shutter});
    CHECK(view.objects(rp::Region::rectangle({30, 30}, {61, 65})) == Objects{shutter});
    const auto beside = rp::pick(view.camera, {59.5, 50.5}, view.scene, {.radius = 4}).value();
    CHECK((beside.object == icon && beside.distance == 3));
}

TEST_CASE("A region touches and encloses a sprite by its outline") {
    FlatView view(100, 100);
    const auto icon =
        put(view.scene, test::points({{50, 50, 0}}), glm::mat4(1), {.style = {.point_size = 20}});
    const auto visibility = GENERATE(rp::Visibility::visible_only, rp::Visibility::through);
    const auto selects = [&](const rp::Region& region, rp::Containment containment) {
        const rp::SelectOptions<float> options{containment, visibility};
        const bool is_selected = rp::select_objects(view.camera, region, view.scene, options)->contains(icon);
        CHECK(rp::select_elements(view.camera, region, view.scene, icon, options)->contains(0) ==
              is_selected);
        return is_selected;
    };
    const auto corner = rp::Region::rectangle({58.6, 58.6}, {70, 70});
    CHECK(selects(corner, rp::Containment::touching));
    CHECK(selects(rp::Region::circle({43.1, 44.1}, 0.2), rp::Containment::touching));
    CHECK(!selects(corner, rp::Containment::center));
    CHECK(!selects(rp::Region::rectangle({60.2, 0}, {70, 70}), rp::Containment::touching));
    CHECK(!selects(rp::Region::circle({50, 50}, 12), rp::Containment::enclosed));
    CHECK(selects(rp::Region::circle({50, 50}, 15), rp::Containment::enclosed));
    view.scene.set_style(icon, {.point_size = 20, .point_shape = rp::PointShape::round});
    CHECK(!selects(corner, rp::Containment::touching));
    CHECK(selects(rp::Region::circle({50, 50}, 12), rp::Containment::enclosed));
}

TEST_CASE("A scan is not picked through its front wall") {
    std::vector<glm::vec3> points;
    add_lattice(points, {-0.625F, -0.625F, -5}, {0.025F, 0, 0}, {0, 0.025F, 0}, 51);
    const std::size_t front = points.size();
    add_lattice(points, {-1.493F, -1.496F, -15}, {0.025F, 0, 0}, {0, 0.025F, 0}, 121);
    rp::Scene<float> scene;
    const auto cloud = put(scene, test::points(points), glm::mat4(1), {.style = {.point_size = 3}});
    const auto camera = test::square_camera(0.1, 800);
    for (int i = 0; i < 100; ++i) {
        const glm::dvec2 at = 390.0 + 2.3 * glm::dvec2(glm::ivec2(i % 10, i / 10));
        CHECK(rp::pick(camera, {at.x, at.y}, scene, {.radius = 4}).value().position.z == -5);
        CHECK(rp::snap(camera, {at.x, at.y}, scene).value().position.z == -5);
    }
    const auto seen = *rp::select_elements(camera, rp::Region::rectangle({0, 0}, {800, 800}), scene, cloud);
    CHECK(seen.size() == front);
    CHECK(*std::prev(seen.end()) == front - 1);
}

TEST_CASE("A lasso takes a scanned floor without holes at any slope, and nothing below it") {
    const float height = GENERATE(6.0F, 1.0F, 0.2F);
    const rp::DrawStyle style =
        GENERATE(rp::DrawStyle{.point_size = 3},
                 rp::DrawStyle{.point_size = 3.5, .point_shape = rp::PointShape::round});
    std::vector<glm::vec3> points;
    add_lattice(points, {-2, -height, -8}, {0.02F, 0, 0}, {0, 0, -0.02F}, 200);
    const std::size_t floor = points.size();
    // The same rays from the eye meet a second floor, half as far again.
    for (std::size_t i = 0; i < floor; ++i) {
        points.push_back(1.5F * points[i]);
    }
    // It is in two halves, as a streamed scan is.
    rp::Scene<float> scene;
    std::array<std::vector<glm::vec3>, 2> halves;
    for (const glm::vec3& point : points) {
        halves[point.z < -10 ? 0 : 1].push_back(point);
    }
    for (const auto& half : halves) {
        put(scene, test::points(half), glm::mat4(1), {.style = style});
    }
    // The floor lies across the edges of tiles.
    const auto camera = test::square_camera(0.1, 520);
    const auto seen =
        *rp::select_all_elements(camera, rp::Region::lasso({{0, -600}, {1200, 600}, {0, 600}}), scene);

    int missed = 0;
    int from_below = 0;
    for (std::uint32_t half = 0; half < 2; ++half) {
        for (std::uint32_t i = 0; i < halves[half].size(); ++i) {
            const glm::vec3 point = halves[half][i];
            const bool is_seen = seen.contains({*scene.object_at(half), i});
            // Along the floor's outline, no point further up the slope wins a sample.
            const rp::WindowPoint at = camera.project(point)->window;
            const double depth_above = height * 260 / (at.y - 1.5 - 260);
            const bool is_on_outline = depth_above > 12 || (std::abs(at.x - 260) + 1) / 260 * depth_above > 2;
            missed += point.y == -height && !is_seen && !is_on_outline ? 1 : 0;
            from_below += point.y != -height && point.z < -12.5F && is_seen ? 1 : 0;
        }
    }
    CHECK(missed == 0);
    CHECK(from_below == 0);
}

TEST_CASE("A line or a marker on a scan can be clicked, and a handle on a mesh from beside it") {
    FlatView view(100, 100);
    std::vector<glm::vec3> points;
    add_lattice(points, {0, 0, 0}, {2, 0, 0}, {0, 2, 0}, 51);
    const auto scan = put(view.scene, test::points(points), glm::mat4(1), {.style = {.point_size = 3}});
    const auto line = put(view.scene, test::lines({{0, 30, 0}, {100, 30, 0}}));
    const auto marker =
        put(view.scene, test::points({{50, 70, 1}}), glm::mat4(1), {.style = {.point_size = 6}});
    const auto crate = view.card({80, 50}, {100, 100}, 5);
    const auto clicked = [&](double x, double y) {
        return rp::pick(view.camera, {x, y}, view.scene, {.radius = 4}).value().object;
    };
    CHECK(clicked(20, 67) == line);
    CHECK(clicked(55.5, 30) == marker);
    CHECK(clicked(20, 20) == scan);
    CHECK(clicked(81, 20) == crate);
    CHECK(clicked(79, 20) == scan);

    points.clear();
    add_lattice(points, {0, 0, 6}, {10, 0, 0}, {0, 10, 0}, 11);
    const auto handles = put(view.scene, test::points(points), glm::mat4(1), {.style = {.point_size = 4}});
    CHECK(clicked(86, 20) == handles);
}

TEST_CASE("A model's own wireframe neither hides its faces nor shows its back") {
    test::Random random(154);
    const bool is_cube = GENERATE(true, false);
    const support::Model model = is_cube ? support::box(glm::vec3(-1), glm::vec3(1)) : support::pebble(4);
    std::vector<std::uint32_t> ends;
    for (std::size_t i = 0; i < model.indices.size(); ++i) {
        ends.insert(ends.end(), {model.indices[i], model.indices[i / 3 * 3 + (i + 1) % 3]});
    }
    rp::Scene<float> scene;
    const auto mesh = put(scene, test::tree_of(model));
    const auto wires =
        put(scene, *rp::Polyline<float>::build(model.positions, ends, {rp::LineTopology::list}));
    const auto whole = rp::Region::rectangle({0, 0}, {400, 400});
    for (int round = 0; round < (is_cube ? 12 : 2); ++round) {
        const auto camera = test::square_camera(
            0.1, 400,
            glm::mat4(glm::lookAtRH((is_cube ? 3.5 : 6) * random.direction(), glm::dvec3(0), {0, 1, 0})));
        scene.set_style(wires, {});
        Numbers faces = *rp::select_elements(camera, whole, scene, mesh);
        Numbers segments = *rp::select_elements(camera, whole, scene, wires);
        scene.set_style(wires, {.line_width = 1});
        const auto face_change =
            faces.apply(rp::Combine::replace, *rp::select_elements(camera, whole, scene, mesh));
        CHECK(face_change.added.empty());
        // Slivers at the silhouette lie under the wires in front of them.
        CHECK(face_change.removed.size() <= faces.size() / 20);
        const auto image = *rp::draw_ids(camera, scene);
        for (const std::uint32_t added :
             segments.apply(rp::Combine::replace, *rp::select_elements(camera, whole, scene, wires)).added) {
            // Each edge is in the list twice, so it is its ends that must have been drawn.
            const auto is_same_edge = [&](const rp::IdTexel& texel) {
                return texel.id == rp::image_id(wires) &&
                       std::minmax(ends[2 * std::size_t{texel.primitive}], ends[2 * texel.primitive + 1]) ==
                           std::minmax(ends[2 * std::size_t{added}], ends[2 * added + 1]);
            };
            CHECK((!is_cube || std::any_of(image.texels.begin(), image.texels.end(), is_same_edge)));
        }
    }
}

TEST_CASE("A kept view takes the same points of a noisy scan") {
    test::Random random(155);
    std::vector<glm::vec3> points(20'000);
    for (glm::vec3& point : points) {
        const glm::vec3 place = random.point<float>(1);
        point = {0.1F * place.x + 0.01F * place.z, 0.3F * place.y, -3 - 0.3F * place.x};
    }
    rp::Scene<float> scene;
    const auto scan = put(scene, test::points(points), glm::mat4(1), {.style = {.point_size = 3}});
    const rp::SelectOptions<float> options{.depth_tolerance = 0.01};
    rp::SceneView kept(scene, options);
    const auto camera = test::square_camera(0.1, 900);
    const auto region = rp::Region::circle({450, 450}, 35);
    const auto plain = *rp::select_elements(camera, region, scene, scan, options);
    CHECK(plain == *rp::select_elements(camera, region, kept, scan));
    CHECK(plain.size() > rp::select_elements(camera, region, scene, scan)->size());
}
