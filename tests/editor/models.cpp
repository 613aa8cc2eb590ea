// The editor with a glTF file open: its parts must be picked as they are drawn.
#include "editor/bench.hpp"

namespace {

/// tests/examples/files/README.md describes the files. The editor stands each on (1.5, 0, 0), with a longest
/// side of 2.6.
struct Opened : test::Bench {
    glm::dvec3 foot;
    double longest;

    Opened(const std::vector<std::string>& options, const glm::dvec3& lo, const glm::dvec3& hi)
        : Bench(test::Side::left, options),
          foot((lo.x + hi.x) / 2, lo.y, (lo.z + hi.z) / 2),
          longest(std::max({hi.x - lo.x, hi.y - lo.y, hi.z - lo.z})) {
        desktop.point(sky());
        zoom_in(6);
    }

    [[nodiscard]] glm::dvec3 placed(const glm::dvec3& in_file) const {
        return glm::dvec3(1.5, 0, 0) + (in_file - foot) * 2.6 / longest;
    }

    std::string hovered(const glm::dvec3& in_file) {
        desktop.point(view(placed(in_file)));
        return desktop["hovered"];
    }
};

}  // namespace

TEST_CASE("The editor draws and picks a file's masks and sides") {
    Opened fences({TEST_FILES "fences.gltf"}, {0, 0, -1}, {4, 5, 0});
    for (const char* device : {"cpu", "gpu"}) {
        REQUIRE(fences.desktop["device"] == device);
        CHECK(fences.hovered({2.5, 1.5, 0}) == "model0_repeated");
        CHECK(fences.hovered({2, 3.4, 0}) == "model1_turned");
        // The wall is behind this hole, but it faces away.
        CHECK(fences.hovered({1.5, 0.5, 0}).empty());
        fences.desktop.key("g");
    }
    CHECK(test::Desktop::shows(fences.view(fences.placed({2.5, 1.5, 0})),
                               [](glm::ivec3 color) { return color.r > 2 * color.g; }));
    CHECK(test::Desktop::shows(fences.view(fences.placed({1.5, 0.5, 0})),
                               [](glm::ivec3 color) { return color.g > color.b && color.g > color.r; }));
}

TEST_CASE("The editor draws and picks a file's pose") {
    // By then the forearm points up, and its tip has come forward.
    Opened arm({TEST_FILES "arm.gltf", "--time", "2"}, {1, 0, 0}, {3, 3, 2});
    for (const char* device : {"cpu", "gpu"}) {
        REQUIRE(arm.desktop["device"] == device);
        CHECK(arm.hovered({2.5, 2.4, 1.6}) == "model");
        CHECK(glm::distance(arm.desktop.position("hovered_at"), arm.placed({2.5, 2.4, 1.6})) < 0.1);
        arm.desktop.key("g");
    }
    arm.desktop.key("4");
    arm.desktop.click(arm.view(arm.placed({3, 3, 2})));
    CHECK(glm::distance(arm.desktop.position("parts_at"), arm.placed({3, 3, 2})) < 1e-3);
}
