#include <set>

#include "support/parts.hpp"

namespace {

std::vector<std::uint32_t> faces_of(const test::Soup& soup, double degrees = 30) {
    return *rp::find_faces(rp::MeshView<float>{soup}, {.crease_angle = glm::radians(degrees)});
}

std::size_t face_count(const test::Soup& soup, double degrees = 30) {
    const std::vector<std::uint32_t> faces = faces_of(soup, degrees);
    return std::set(faces.begin(), faces.end()).size();
}

}  // namespace

TEST_CASE("A box has six faces, however it is split, indexed or wound") {
    const support::Model box = support::subdivided(support::box({-1, 0, 2}, {3, 1, 5}));
    test::Soup soup = test::soup_of(box);
    const std::vector<std::uint32_t> faces = faces_of(soup);
    CHECK(faces == *rp::find_faces(box.view()));
    const auto normal_of = [&soup](std::size_t i) {
        return glm::normalize(glm::cross(soup[3 * i + 1] - soup[3 * i], soup[3 * i + 2] - soup[3 * i]));
    };
    for (std::size_t a = 0; a < faces.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            REQUIRE((faces[a] == faces[b]) == (glm::dot(normal_of(a), normal_of(b)) > 0.5F));
        }
    }
    for (std::size_t i = 0; i < soup.size(); i += 15) {
        std::swap(soup[i], soup[i + 1]);
    }
    CHECK(faces_of(soup) == faces);
    CHECK(face_count(soup, 91) == 1);
}

TEST_CASE("A curved wall is one face up to the crease angle, across a seam that differs by rounding") {
    const test::Soup washer = test::washer();
    REQUIRE(washer[0] != washer[6 * 23 + 1]);
    const std::vector<std::uint32_t> faces = faces_of(washer);
    for (std::size_t i = 0; i < faces.size(); ++i) {
        REQUIRE(faces[i] == i / 48);
    }
    CHECK(face_count(washer, 10) == 2 + 2 * 24);
    CHECK(face_count(test::washer({0, 0}, 12)) == 4);
    CHECK(face_count(test::washer({0, 0}, 11)) == 2 + 2 * 11);
    // Half a turn of the top is left either side of the seam, and only the seam joins them.
    test::Soup top(washer.begin(), washer.begin() + 6 * 24);
    top.erase(top.begin() + 6 * 12, top.begin() + 6 * 13);
    CHECK(face_count(top) == 1);
}

TEST_CASE("A fine part has the same faces far from the origin") {
    // The pieces of the bore are a dozen rounding steps long.
    test::Soup washer = test::washer({0, 0}, 512);
    const glm::dmat4 placed = glm::rotate(glm::translate(glm::dmat4(1), glm::dvec3(1e4)), 0.4, {1, 2, 3});
    for (glm::vec3& point : washer) {
        point = placed * glm::dvec4(point, 1);
    }
    CHECK(face_count(washer) == 4);
}

TEST_CASE("Slivers, broken triangles and fins neither add faces nor join them") {
    // A floor and a wall meet along the x axis, where a triangle with no area plugs a T-junction.
    const test::Soup plugged{{0, 0, 0}, {2, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 0, 0}, {2, 0, 0},
                             {1, 0, 0}, {0, 0, 0}, {1, 0, 1}, {2, 0, 0}, {1, 0, 0}, {1, 0, 1}};
    CHECK(faces_of(plugged) == std::vector<std::uint32_t>{0, 0, 1, 1});
    const test::Soup broken{{5, 5, 5}, {5, 5, 5}, {6, 5, 5}, {test::nan(), 0, 0}, {1, 0, 0}, {0, 0, 0}};
    CHECK(faces_of(test::joined(plugged, broken)) == std::vector<std::uint32_t>{0, 0, 1, 1, 1, 1});
    const test::Soup finned{{0, 0, 0}, {1, 0, 0}, {0, 1, 0},     {0, 0, 0}, {1, 0, 0},
                            {0, 0, 1}, {1, 0, 0}, {-0.0F, 0, 0}, {0, -1, 0}};
    CHECK(faces_of(finned) == std::vector<std::uint32_t>{0, 1, 0});
    CHECK(faces_of({}).empty());
}

TEST_CASE("find_faces names what is wrong with its input") {
    const support::Model box = support::box({0, 0, 0}, {1, 1, 1});
    for (const double angle : {-0.1, 30.0, double{test::nan()}}) {
        CHECK(test::fails(rp::find_faces(box.view(), {angle}), rp::ErrorCode::invalid_argument, "radians"));
    }
    const support::Model bad{box.positions, {0, 1, 2, 0, 1, 99}};
    CHECK(test::fails(rp::find_faces(bad.view()), rp::ErrorCode::out_of_range, "triangle 1"));
}
