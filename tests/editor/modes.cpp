// Selecting the faces, edges and vertices of the crate, which is a cube 1.4 units on a side.
#include "editor/bench.hpp"
#include "support/catch.hpp"

namespace {

struct Modes : test::Bench {
    Modes() : Bench(test::Side::left, {}) {}

    /// `at` runs from -1 to 1 across the crate.
    [[nodiscard]] glm::ivec2 on_crate(const glm::dvec3& at) const { return view(test::crate + 0.7 * at); }

    /// Whether the selection has this many parts, and the mean of their corners is there.
    bool holds(int count, const glm::dvec3& at) {
        UNSCOPED_INFO(desktop["parts"] << " parts at " << desktop["parts_at"]);
        return desktop["parts"] == std::to_string(count) &&
               glm::distance(desktop.position("parts_at"), test::crate + 0.7 * at) < 1e-3;
    }

    static bool is_orange(glm::ivec3 color) { return color.r > 200 && color.b < 110; }
};

}  // namespace

TEST_CASE_METHOD(Modes, "The editor selects objects, faces, edges and vertices") {
    desktop.click(on_crate({0, 0, 1}));
    CHECK((desktop["mode"] == "object" && desktop["selected"] == "crate"));

    // A face is both its triangles.
    desktop.key("2");
    desktop.click(on_crate({0.6, -0.3, 1}));
    CHECK((desktop["mode"] == "face" && holds(1, {0, 0, 1})));
    desktop.point(sky());
    for (const glm::dvec3& at : {glm::dvec3(0.6, 0, 1), {-0.6, 0, 1}, {0, 0.6, 1}, {0, -0.6, 1}}) {
        CAPTURE(at.x, at.y);
        CHECK(test::Desktop::shows(on_crate(at), is_orange));
    }
    CHECK(test::Desktop::shows(on_crate({0, 1, 0}), [](glm::ivec3 color) { return color.b > color.r; }));
    desktop.click(on_crate({0, 1, 0}), "shift");
    CHECK(holds(2, {0, 0.5, 0.5}));
    desktop.click(on_crate({0, 0, 1}), "ctrl");
    CHECK(holds(1, {0, 1, 0}));
    desktop.drag({on_crate({1, 1, 1}) - 5, on_crate({1, 1, 1}) + 5});
    CHECK(holds(3, glm::dvec3(1) / 3.0));

    // The middle of a face is on a diagonal, which is no edge.
    desktop.key("3");
    CHECK((desktop["mode"] == "edge" && desktop["parts"] == "0"));
    desktop.click(on_crate({0.4, 1, 1}) + glm::ivec2(0, 3));
    CHECK(holds(1, {0, 1, 1}));
    desktop.click(on_crate({0, 0, 1}));
    CHECK(desktop["parts"] == "0");
    desktop.drag({on_crate({1, 1, 1}) - 5, on_crate({1, 1, 1}) + 5});
    CHECK(holds(3, glm::dvec3(2) / 3.0));

    // This is the last button of the column of modes.
    desktop.click({750, 162});
    desktop.click(on_crate({1, 1, 1}) + 3);
    CHECK((desktop["mode"] == "vertex" && holds(1, {1, 1, 1})));
    desktop.point(sky());
    CHECK(test::Desktop::shows(on_crate({1, 1, 1}), is_orange));
    // The buried gem has 28 vertices at its tip.
    const glm::dvec3 tip = test::gem + glm::dvec3(0, 0.3, 0);
    const std::vector round_hidden{view(tip) - 5, view(tip) + 1};
    desktop.drag(round_hidden);
    CHECK(desktop["parts"] == "0");
    desktop.key("v");
    desktop.drag(round_hidden);
    CHECK(holds(28, (tip - test::crate) / 0.7));

    desktop.key("1");
    CHECK((desktop["parts"] == "0" && desktop["selected"] == "crate"));
}
