// What the editor draws in a style must be picked as it is drawn: the gizmo, icons, a cut-out and caps.
#include "editor/bench.hpp"

namespace {

using test::Desktop;

bool is_red(const glm::ivec3& color) {
    return color.r > 2 * color.g;
}

bool is_blue(const glm::ivec3& color) {
    return color.b > color.g && 2 * color.b > 3 * color.r;
}

bool is_green(const glm::ivec3& color) {
    return color.g > color.r && color.g > color.b;
}

struct Styles : test::Bench {
    using Bench::Bench;

    /// The steps work in perspective. This is the other view, whose scale is about a half of that.
    test::KnownView above{test::Side::right, first_size};

    /// The log's value for `name`, once the pointer is at a place.
    std::string at(const glm::ivec2& place, const std::string& name = "hovered") {
        desktop.point(place);
        return desktop[name];
    }

    void gizmo();
    void icons();
    void section();
    void cut_out();
};

void Styles::gizmo() {
    const glm::dvec3 foot{0, 0, 3};
    desktop.click(view(test::ball));
    const auto place = [&](const glm::dvec3& handle) { return view(on_gizmo(foot, handle)); };
    CHECK(Desktop::shows(place({0.9, 0, 0}), is_red));

    // The centre is under the ball, and still wins. From above, the upright handles are left out.
    CHECK(at(view(foot), "handle") == "center");
    CHECK(at(place({0, 0.375, 0.375}), "handle") == "plane_x");
    CHECK(at(above(foot + glm::dvec3(0, 0, 34 / above.scale(foot))) + glm::ivec2(2, 0), "handle") ==
          "axis_z");

    for (const test::KnownView& each : {view, above}) {
        const glm::dvec3 pixel(1 / each.scale(foot), 0, 0);
        CHECK(at(each(foot + 86.0 * pixel), "handle") == "axis_x");
        CHECK(at(each(foot + 102.0 * pixel), "handle").empty());
    }
}

void Styles::icons() {
    // A disc of radius 16 in either view. The corner of its square is beyond the click radius.
    const glm::ivec2 middle = view(test::warm_light);
    const auto is_dark = [](glm::ivec3 color) { return color.r + color.g + color.b < 100; };
    CHECK(Desktop::shows(middle + glm::ivec2(14, 0), is_dark));
    CHECK(Desktop::shows(middle + glm::ivec2(14, 14), is_green));
    CHECK(at(middle + glm::ivec2(15, 15)) != "warm_light");
    CHECK(at(middle + glm::ivec2(22, 0)) != "warm_light");

    CHECK(at(above(test::warm_light) + glm::ivec2(14, 0)) == "warm_light");
    CHECK(at(above(test::warm_light) + glm::ivec2(22, 0)) != "warm_light");

    const glm::ivec2 off_middle = middle + glm::ivec2(14, 0);
    desktop.click(off_middle);
    CHECK(desktop["selected"] == "warm_light");
    const glm::dvec3 on_icon = desktop.position("hovered_at");
    CHECK(std::abs(glm::dot(on_icon - test::warm_light, view.axes()[2])) < 0.002);
    CHECK(glm::distance(view.exactly(on_icon), glm::dvec2(off_middle)) < 1);

    // By the gizmo's centre, it moves parallel to the screen. It is then swept by its rim alone.
    const glm::dvec3 moved = test::warm_light + 1.5 * view.axes()[1];
    desktop.drag({middle, view(moved)});
    CHECK(miss("warm_light", moved) < 1.5);
    desktop.drag({view(moved) + glm::ivec2(-20, -3), view(moved) + glm::ivec2(-13, 3)}, "ctrl");
    CHECK(desktop["selected"].empty());
}

void Styles::section() {
    const glm::dvec3& pearl = test::crate;
    const auto sweep_pearl = [&] { desktop.drag({view(pearl) - 2, view(pearl) + 2}); };
    sweep_pearl();
    CHECK(desktop["selected"] == "crate");

    // It starts at z = 2.5, through the middle of the crate and the pearl. The pearl's cap hides the crate's.
    desktop.key("c");
    const glm::dvec3 on_cap = pearl + glm::dvec3(-0.5, 0.5, 0);
    CHECK(Desktop::shows(view(pearl), [](glm::ivec3 color) { return color.r >= color.b; }));
    CHECK(at(view(on_cap)) == "crate");
    CHECK(desktop.position("hovered_at").z == Approx(2.5).margin(0.005));
    desktop.click(sky());
    CHECK(Desktop::shows(view(on_cap), is_blue));
    sweep_pearl();
    CHECK(desktop["selected"] == "pearl");
    for (const char* next : {"pearl", "crate"}) {
        desktop.click(view(pearl));
        CHECK(desktop["selected"] == next);
    }

    // The ring has two caps. Its front half has gone.
    CHECK(at(view(test::ring + glm::dvec3(0.65, 0, 0))) == "ring");
    CHECK(desktop.position("hovered_at").z == Approx(2.5).margin(0.005));
    CHECK(at(view(test::ring + glm::dvec3(0, -0.2, 0.85))).empty());

    // The cone is dropped beside a corner of the crate that has been cut away, and lands on the cut instead.
    const glm::dvec3 foot_of_cone = test::tip_of_cone * glm::dvec3(1, 0, 1);
    desktop.click(view(foot_of_cone + glm::dvec3(0, 1, 0)));
    desktop.key("n");
    desktop.hold({view(foot_of_cone), view(foot_of_cone) + 9});
    desktop.point(view(pearl + 0.7) - glm::ivec2(3, 0));
    CHECK(desktop.position("cone").z == Approx(2.5).margin(1e-4));
    desktop.key("Escape");
    desktop.release();
    desktop.key("n");

    desktop.key("Up");
    CHECK(at(view(on_cap - glm::dvec3(0, 0, 0.25))) == "crate");
    CHECK(desktop.position("hovered_at").z == Approx(2.25).margin(0.005));

    // The toolbar's slider, left of its middle, cuts the cone away but not its gizmo. Then its checkbox.
    desktop.drag({{700, 32}, {685, 32}});
    CHECK(desktop.position("section").z < -1);
    CHECK(at(view(foot_of_cone), "handle") == "center");
    CHECK(desktop["hovered"] != "cone");
    desktop.click({580, 32});
    desktop.click(sky());
    CHECK(desktop["section"].empty());
    CHECK(Desktop::shows(view(test::ball), is_red));
}

void Styles::cut_out() {
    // The palm is dragged over the lawn until a frond hangs between the eye and the crate.
    const glm::dvec3 back = view.axes()[2];
    const glm::dvec3 frond = test::on_frond(0.75, 0);
    const glm::dvec3 by =
        test::crate + back * (frond.y - test::crate.y) / back.y - frond - test::foot_of_palm;
    const glm::dvec3 grip = on_gizmo(test::foot_of_palm, {0.375, 0, 0.375});
    desktop.click(view(test::foot_of_palm + test::on_frond(0, 0)));
    REQUIRE(desktop["selected"] == "palm");
    desktop.drag({view(grip), view(grip + by)});
    desktop.click(sky());
    pan(view(view.target) - view(test::crate));
    zoom_in(6);
    const auto place = [&](double along, double aside) {
        return view(desktop.position("palm") + test::on_frond(along, aside));
    };

    // The frond narrows to its tip, so the corner of its last card is clear. That is clicked first, because
    // a second click would reach the crate by cycling.
    const glm::ivec2 gap = place(0.95, -0.4);
    CHECK(Desktop::shows(gap, is_blue));
    CHECK(Desktop::shows(place(0.75, 0), is_green));
    desktop.click(gap);
    CHECK(desktop["selected"] == "crate");
    CHECK(at(place(0.75, 0)) == "palm");
}

}  // namespace

TEST_CASE("The editor picks styled objects as it draws them") {
    test::run_with_each_picker(test::Side::left,
                               {&Styles::gizmo, &Styles::icons, &Styles::section, &Styles::cut_out});
}
