#include "click.hpp"

namespace scan {

using Cloud = rp::PointCloud<float>;

struct Scan {
    std::vector<glm::vec3> points;  // by raypick's numbers, so it keeps those that are erased
    rp::Scene<float> scene = {};
    rp::ShapeId shape = {};
    rp::ObjectId object = {};
};

// Call it again when the user changes the size. The size is in framebuffer pixels, as gl_PointSize is.
rp::Result<void> set_point_size(Scan& scan, float pixels) {
    return scan.scene.set_style(scan.object, {.point_size = pixels});
}

rp::Result<Scan> load(std::vector<glm::vec3> points) {
    auto cloud = Cloud::build(points);
    if (!cloud) {
        return cloud.error();
    }
    Scan scan{std::move(points)};
    scan.shape = scan.scene.add_shape(*std::move(cloud));
    scan.object = *scan.scene.add_object(scan.shape);
    set_point_size(scan, 3);
    return scan;
}

std::optional<std::uint32_t> point_under(const rp::Camera<float>& camera, rp::WindowPoint cursor,
                                         const Scan& scan) {
    const auto picked = rp::pick(camera, cursor, scan.scene, {.radius = 4});
    return picked ? std::optional(picked->primitive) : std::nullopt;
}

// `noise` is how thick a scanned surface is, in world units.
rp::Result<rp::Selection<std::uint32_t>> points_in(const rp::Camera<float>& camera,
                                                   std::span<const rp::WindowPoint> stroke, const Scan& scan,
                                                   rp::Visibility visibility, double noise) {
    return rp::select_elements(camera, rp::Region::lasso(stroke), scan.scene, scan.object,
                               {.visibility = visibility, .depth_tolerance = 3 * noise});
}

rp::Result<void> erase(Scan& scan, const rp::Selection<std::uint32_t>& selected) {
    rp::Result<void> erased;
    const auto edited = scan.scene.edit_shape<Cloud>(scan.shape, [&](Cloud& cloud) {
        erased = cloud.erase({selected.begin(), selected.end()});
    });
    return edited ? erased : edited;
}

// Undoes an erase. The points come back with new numbers, which follow all the others.
rp::Result<void> restore(Scan& scan, const rp::Selection<std::uint32_t>& erased) {
    std::vector<glm::vec3> returning;
    for (const std::uint32_t number : erased) {
        returning.push_back(scan.points.at(number));
    }
    rp::Result<std::uint32_t> first = 0U;
    const auto edited =
        scan.scene.edit_shape<Cloud>(scan.shape, [&](Cloud& cloud) { first = cloud.add(returning); });
    if (!edited || !first) {
        return edited ? first.error() : edited.error();
    }
    scan.points.insert(scan.points.end(), returning.begin(), returning.end());
    return {};
}

}  // namespace scan

TEST_CASE("scan") {
    using namespace scan;
    using recipes::cursor_over;
    // Two walls, at z = 0 and z = -3, with a point for each one and a half pixels of the nearer.
    std::vector<glm::vec3> points;
    for (const int z : {0, -3}) {
        for (int i = 0; i < 80 * 80; ++i) {
            points.emplace_back(0.05 * (i % 80 - 40), 0.05 * (i / 80 - 40), z);
        }
    }
    auto walls = load(points);
    const rp::Camera<float> camera = recipes::camera();
    const auto depth_under_cursor = [&] {
        return walls->points.at(point_under(camera, cursor_over(0.2, 0.1), *walls).value()).z;
    };
    CHECK(depth_under_cursor() == 0);

    // The outline passes between the points: 21 by 21 of the near wall are inside, and 27 by 27 of the far
    // one.
    const std::vector stroke{cursor_over(-0.525, -0.525), cursor_over(0.525, -0.525),
                             cursor_over(0.525, 0.525), cursor_over(-0.525, 0.525)};
    REQUIRE(set_point_size(*walls, 0));
    CHECK(points_in(camera, stroke, *walls, rp::Visibility::through, 0.002)->size() == 21 * 21 + 27 * 27);
    REQUIRE(set_point_size(*walls, 3));
    const auto front = *points_in(camera, stroke, *walls, rp::Visibility::visible_only, 0.002);
    CHECK((front.size() >= 21 * 21 && front.size() <= 23 * 23 && *std::prev(front.end()) < 80 * 80));

    REQUIRE(erase(*walls, front));
    CHECK(depth_under_cursor() == -3);
    REQUIRE(restore(*walls, front));
    CHECK(depth_under_cursor() == 0);
    CHECK(test::fails(erase(*walls, {99'999}), rp::ErrorCode::out_of_range, "99999"));
}
