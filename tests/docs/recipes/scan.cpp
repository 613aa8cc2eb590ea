#include <numeric>

#include "click.hpp"

namespace scan {

using Cloud = rp::PointCloud<float>;
using Indices = std::vector<std::uint32_t>;
using Points = rp::Selection<std::uint32_t>;  // a set of indices into Scan::points
constexpr std::uint32_t erased = UINT32_MAX;

struct Scan {
    std::vector<glm::vec3> points;  // erased points stay in it, so your own indices never change
    Indices number_of_point = {};   // each point's number in the cloud, or `erased`
    Indices point_of_number = {};   // the other way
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
    scan.number_of_point.resize(scan.points.size());
    std::iota(scan.number_of_point.begin(), scan.number_of_point.end(), 0U);
    scan.point_of_number = scan.number_of_point;
    scan.shape = scan.scene.add_shape(*std::move(cloud));
    scan.object = *scan.scene.add_object(scan.shape);
    set_point_size(scan, 3);
    return scan;
}

std::optional<std::uint32_t> point_under(const rp::Camera<float>& camera, rp::WindowPoint cursor,
                                         const Scan& scan) {
    const auto picked = rp::pick(camera, cursor, scan.scene, {.radius = 4});
    return picked ? std::optional(scan.point_of_number[picked->primitive]) : std::nullopt;
}

// `noise` is how thick a scanned surface is, in world units.
rp::Result<Points> points_in(const rp::Camera<float>& camera, std::span<const rp::WindowPoint> stroke,
                             const Scan& scan, rp::Visibility visibility, double noise) {
    const auto numbers = rp::select_elements(
        camera, rp::Region::lasso(stroke), scan.scene, scan.object,
        {.containment = rp::Containment::center, .visibility = visibility, .depth_tolerance = 3 * noise});
    if (!numbers) {
        return numbers.error();
    }
    Indices points;
    for (const std::uint32_t number : *numbers) {
        points.push_back(scan.point_of_number[number]);
    }
    return Points(std::move(points));
}

// Returns the points that it erased, without those that were already gone. Put them on your undo stack.
rp::Result<Points> erase(Scan& scan, const Points& wanted) {
    Indices points;
    Indices numbers;
    for (const std::uint32_t point : wanted) {
        if (scan.number_of_point.at(point) != erased) {
            points.push_back(point);
            numbers.push_back(scan.number_of_point[point]);
        }
    }
    rp::Result<void> result;
    const auto edited =
        scan.scene.edit_shape<Cloud>(scan.shape, [&](Cloud& cloud) { result = cloud.erase(numbers); });
    if (!edited || !result) {
        return edited ? result.error() : edited.error();
    }
    for (const std::uint32_t point : points) {
        scan.number_of_point[point] = erased;
    }
    return Points(std::move(points));
}

// Undoes an erase, given what that returned. To redo it, call erase with the same points again.
rp::Result<void> restore(Scan& scan, const Points& wanted) {
    Indices points;
    std::vector<glm::vec3> positions;
    for (const std::uint32_t point : wanted) {
        if (scan.number_of_point.at(point) == erased) {
            points.push_back(point);
            positions.push_back(scan.points[point]);
        }
    }
    rp::Result<std::uint32_t> number = 0U;
    const auto edited =
        scan.scene.edit_shape<Cloud>(scan.shape, [&](Cloud& cloud) { number = cloud.add(positions); });
    if (!edited || !number) {
        return edited ? number.error() : edited.error();
    }
    for (const std::uint32_t point : points) {
        scan.number_of_point[point] = (*number)++;
        scan.point_of_number.push_back(point);
    }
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
            const glm::dvec2 cell(glm::ivec2(i % 80, i / 80) - 40);
            points.emplace_back(0.05 * cell, z);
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
    const auto lassoed = [&](rp::Visibility visibility) {
        return *points_in(camera, stroke, *walls, visibility, 0.002);
    };
    const Points both = lassoed(rp::Visibility::through);
    const Points front = lassoed(rp::Visibility::visible_only);
    CHECK(both.size() == 21 * 21 + 27 * 27);
    REQUIRE(front.size() == std::size_t{21} * 21);
    CHECK(*std::prev(front.end()) < 80 * 80);

    // Erase, undo, redo and undo again, and each of them once too often.
    for (int round = 0; round < 2; ++round) {
        REQUIRE((erase(*walls, front) && erase(*walls, front)));
        CHECK(depth_under_cursor() == -3);
        REQUIRE((restore(*walls, front) && restore(*walls, front)));
        CHECK(depth_under_cursor() == 0);
        CHECK(lassoed(rp::Visibility::through) == both);
    }

    // Undoing the second of two erases that overlap leaves the first in force.
    REQUIRE(erase(*walls, front));
    REQUIRE(restore(*walls, *erase(*walls, both)));
    CHECK(lassoed(rp::Visibility::through).size() == std::size_t{27} * 27);
}
