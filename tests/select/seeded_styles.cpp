// Seeded scenes of every style, on which the queries must agree with one another. Clicks use rays and the
// rest use the rasteriser, so each checks the other.
#include <raypick/select/draw_ids.hpp>
#include <raypick/select/pick.hpp>

#include "support/flat_view.hpp"

namespace {

struct StyledView {
    static constexpr int width = 270;  // This is wider than a tile.
    static constexpr int height = 60;
    rp::Camera<float> camera;
    rp::Scene<float> scene;
    rp::SceneFilter<float> filter;

    StyledView(test::Random& random, const test::NamedProjection& projection)
        : camera(*rp::Camera<float>::create(test::moved(0, 0, 9 * static_cast<float>(projection.forward_z)),
                                            glm::mat4(projection.matrix),
                                            test::plain_screen(width, height))) {
        for (int nth = 0; nth < 14; ++nth) {
            add_object(random, {.layers = random.chance(0.15) ? 2U : 1U, .style = any_style(random)});
        }
        filter.layers = 1;
        filter.blockers = 3;
        for (int nth = static_cast<int>(random.below(3)); nth > 0; --nth) {
            filter.sections.push_back({random.point<float>(1.5), glm::vec3(random.direction())});
        }
    }

private:
    static rp::DrawStyle any_style(test::Random& random) {
        rp::DrawStyle style{
            .cull = static_cast<rp::Cull>(random.below(3)),
            .point_size = random.chance(0.7) ? 1 + random.below(5) : random.between(0.5, 7),
            .line_width = random.between(0.5, 6),
            .order = static_cast<int>(random.below(3)) - 1,
            .depth_test = random.chance(0.25) ? rp::DepthTest::always : rp::DepthTest::nearer,
            .capped = true,
            .point_shape = random.chance(0.25) ? rp::PointShape::round : rp::PointShape::square,
            .billboard =
                random.chance(0.3) ? static_cast<rp::Billboard>(random.below(5)) : rp::Billboard::none,
            .pixels_per_unit = random.chance(0.2) ? 4.0 : 0.0,
            .mirroring = static_cast<rp::Mirroring>(random.below(2))};
        if (random.chance(0.2)) {
            style.mask = [](std::uint32_t primitive, glm::vec2 at) {
                return primitive % 2 == 0 || at.x > 0.4F;
            };
        }
        if (random.chance(0.2)) {
            style.point_size /= 16;
            style.point_units = rp::SizeUnits::world;
        }
        return style;
    }

    void add_object(test::Random& random, const rp::ObjectOptions& options) {
        const glm::mat4 model(test::any_transform(random, 3.5));
        const std::uint32_t kind = random.below(6);
        std::vector<glm::vec3> points(kind == 0 ? 1500 : 6);
        for (glm::vec3& point : points) {
            point = random.point<float>(1.5) * glm::vec3(1, 1, kind == 0 ? 0.02F : 1);
        }
        if (kind < 2) {
            test::put(scene, test::points(points), model, options);
        } else if (kind == 2) {
            test::put(scene, test::lines(points), model, options);
        } else if (kind == 3) {
            test::put(scene, rp::Capsule<float>{points[0], points[1], 0.5F}, model, options);
        } else {
            test::put(
                scene,
                test::tree_of(kind == 4 ? support::pebble(2) : support::box(glm::vec3(-1), {1, 2, 0.5F})),
                model, options);
        }
    }
};

template <class Id>
bool includes(const rp::Selection<Id>& whole, const rp::Selection<Id>& part) {
    return std::includes(whole.begin(), whole.end(), part.begin(), part.end());
}

}  // namespace

TEST_CASE("Clicks, ID images and regions agree on seeded styles") {
    test::Random random(153);
    const auto projections = test::projections();
    int compared = 0;
    int differ = 0;
    int caps = 0;
    for (std::size_t round = 0; round < 3 * projections.size(); ++round) {
        CAPTURE(round);
        const StyledView view(random, projections[round % projections.size()]);
        const auto& [camera, scene, filter] = view;
        const auto image = *rp::draw_ids(camera, scene, {.filter = filter});
        const auto region = round % 2 == 0
                                ? rp::Region::rectangle({0, 0}, {StyledView::width, StyledView::height})
                                : rp::Region::lasso({{20, 3}, {268, 10}, {150, 30}, {260, 58}, {40, 50}});
        const auto elements = *rp::select_all_elements(camera, region, scene, {.filter = filter});
        const auto objects = *rp::select_objects(camera, region, scene, {.filter = filter});
        CHECK(includes(objects, rp::objects_of(*rp::select_ids(camera, region, image.view()), scene)));

        for (int i = 0; i < StyledView::width * StyledView::height; i += 7) {
            const rp::Pixel pixel{i % StyledView::width, i / StyledView::width};
            const auto drawn = image.view().at(pixel);
            const auto picked = rp::pick(camera, camera.to_window(pixel.center()), scene, {.filter = filter});
            compared += drawn || picked ? 1 : 0;
            if (drawn.has_value() != picked.has_value() ||
                (drawn &&
                 (drawn->id != rp::image_id(picked->object) || drawn->primitive != picked->primitive))) {
                ++differ;
            } else if (picked && picked->is_cap) {
                ++caps;
            } else if (picked && round % 2 == 0 &&
                       rp::select_elements(camera, rp::Region::lasso({}), scene, picked->object)) {
                CHECK(elements.contains({picked->object, picked->primitive}));
            }
        }

        const rp::SelectOptions<float> through{.visibility = rp::Visibility::through, .filter = filter};
        CHECK(includes(*rp::select_objects(camera, region, scene, through), objects));
        CHECK(includes(*rp::select_all_elements(camera, region, scene, through), elements));
        rp::SceneView kept(scene, {.filter = filter});
        CHECK(*rp::select_objects(camera, region, kept) == objects);
        CHECK(*rp::select_all_elements(camera, region, kept) == elements);
        for (const rp::ObjectElement& element : elements) {
            REQUIRE(objects.contains(element.object));
        }
        // A predicate that refuses nothing takes a scan off its fast path, and must change nothing.
        rp::SceneFilter<float> asking = filter;
        asking.accept = [](const rp::SceneHit<float>&) { return true; };
        auto asked = *rp::select_all_elements(camera, region, scene, {.filter = asking});
        CHECK(asked.apply(rp::Combine::replace, elements).empty());
    }
    // A ray and a sample may differ within rounding of an edge, which is about one pixel in ten thousand.
    CHECK(compared > 5000);
    CHECK(caps > 100);
    CHECK(differ <= compared / 2000);
}
