// The editor, worked as a user would work it, in each view and with each picker.
#include "editor/bench.hpp"
#include "support/catch.hpp"

namespace {

using test::ball;
using test::crate;
using test::gem;
using test::ring;

struct Run : test::Bench {
    using Bench::Bench;

    void hover();
    void click();
    void sweep();
    void move();
    void sculpt();
    void navigate();
};

void Run::hover() {
    const glm::ivec2 on_ball = view(ball);
    desktop.point(sky());
    CHECK(desktop["hovered"].empty());
    CHECK(test::Desktop::shows(on_ball, [](glm::ivec3 color) { return color.r > 2 * color.g; }));

    desktop.point(on_ball);
    REQUIRE(desktop["hovered"] == "ball");
    CHECK(glm::distance(desktop.position("hovered_at"), ball) == Approx(test::ball_radius).margin(0.02));
    CHECK(glm::distance(view.exactly(desktop.position("hovered_at")), glm::dvec2(on_ball)) < 1);
    CHECK(test::Desktop::shows(on_ball,
                               [](glm::ivec3 color) { return color.r > 200 && color.r < 2 * color.g; }));

    // Within the click radius of the ball's edge, and then beyond it.
    const int edge = static_cast<int>(test::ball_radius * view.scale(ball));
    desktop.point(on_ball + glm::ivec2(edge + 2, 0));
    CHECK(desktop["hovered"] == "ball");
    desktop.point(on_ball + glm::ivec2(edge + 8, 0));
    CHECK(desktop["hovered"].empty());
}

void Run::click() {
    for (const char* next : {"crate", "pearl", "crate"}) {
        desktop.click(view(crate));
        CHECK(desktop["selected"] == next);
    }
    desktop.click(view(ball), "shift");
    CHECK(desktop["selected"] == "crate,ball");
    desktop.click(view(crate), "ctrl");
    CHECK(desktop["selected"] == "ball");
    desktop.click(view(gem));
    CHECK(desktop["selected"].empty());
}

void Run::sweep() {
    // The box shows what it holds as it grows and shrinks, and Esc leaves the selection as it was.
    desktop.hold({view(ball) - 6, view(ball) + 6});
    desktop.point(view(ring));
    CHECK((desktop["shown"] == "ball,ring" && desktop["selected"].empty()));
    const glm::ivec2 on_outline = view(ball) - glm::ivec2(test::ball_radius * view.scale(ball) + 2, 0);
    CHECK(test::Desktop::shows(on_outline, [](glm::ivec3 color) { return color.r > 240 && color.b < 60; }));
    desktop.point(view(ball) + 7);
    CHECK(desktop["shown"] == "ball");
    desktop.key("Escape");
    desktop.release();
    CHECK((desktop["shown"].empty() && desktop["selected"].empty()));

    box(crate);
    CHECK(desktop["selected"] == "crate");
    box(ball, "shift");
    box(gem, "shift");
    CHECK(desktop["selected"] == "crate,ball");
    box(crate, "ctrl");
    CHECK(desktop["selected"] == "ball");

    // The toolbar's second button. It lies over the sky, where a click would clear the selection.
    desktop.click({114, 32});
    CHECK(desktop["selected"] == "ball");

    // A U from the crate to the ring. Its bounds and its hull hold the ball, and its bottom holds the gem.
    std::vector<glm::ivec2> lasso;
    for (const glm::dvec2& at : {glm::dvec2(-3.6, 2),
                                 {-3.6, 6.4},
                                 {4.6, 6.4},
                                 {4.6, 2},
                                 {2.8, 2},
                                 {2.8, 4},
                                 {1.6, 4},
                                 {1.6, 5.6},
                                 {-2.4, 5.6},
                                 {-2.4, 2}}) {
        lasso.push_back(view({at.x, 0.5, at.y}));
    }
    desktop.drag(lasso, "shift");
    CHECK(desktop["selected"] == "crate,ball,ring");
    desktop.key("v");
    desktop.drag(lasso);
    CHECK(desktop["selected"] == "crate,ring,pearl,gem");
    desktop.key("v");
    desktop.drag(lasso, "ctrl");
    CHECK(desktop["selected"] == "pearl,gem");

    desktop.key("b");
    desktop.key("v");
    box(crate);
    CHECK(desktop["selected"] == "crate,pearl");
    desktop.key("v");
}

void Run::move() {
    // The gizmo is at the foot of the ball, and its arms are 90 pixels long.
    desktop.click(view(ball));
    glm::dvec3 foot{0, 0, 3};
    const auto pull = [&](const glm::dvec3& handle, const glm::dvec3& by) {
        const glm::dvec3 grip = on_gizmo(foot, handle);
        desktop.hold({view(grip), view(grip + by / 2.0) + 9, view(grip + by)});
    };
    pull({0.8, 0, 0}, {-1.3, 0, 0});
    desktop.release();
    CHECK(miss("ball", foot + glm::dvec3(-1.3, 0, 0)) < 1.5);
    foot = desktop.position("ball");
    CHECK((foot.y == 0 && foot.z == 3));

    pull({0.8, 0, 0}, {2, 0, 0});
    desktop.key("Escape");
    desktop.release();
    CHECK(desktop.position("ball") == foot);

    // To about (-0.4, 0, 1.4), which rounds down on one axis and up on the other.
    desktop.key("n");
    pull({0.375, 0, 0.375}, {0.9, 0, -1.6});
    desktop.release();
    CHECK(glm::distance(desktop.position("ball"), {-0.5, 0, 1.5}) < 1e-5);

    // By its centre onto a vertex, from a few pixels off.
    desktop.drag({view({-0.5, 0, 1.5}), view(test::tip_of_cone) + glm::ivec2(0, 3)});
    CHECK(glm::distance(desktop.position("ball"), test::tip_of_cone) < 1e-4);
    desktop.key("n");

    // It is picked where it now is.
    desktop.point(view(desktop.position("ball") + glm::dvec3(0, 0.7, 0)));
    CHECK(desktop["hovered"] == "ball");
    desktop.point(view(ball));
    CHECK(desktop["hovered"].empty());
    desktop.click(sky());
}

void Run::sculpt() {
    desktop.key("s");
    const glm::ivec2 spot = view({-0.5, 0, 4.5});
    desktop.point(spot);
    const glm::dvec3 center = desktop.position("hovered_at");
    CHECK(std::abs(center.y) < 0.002);
    CHECK(glm::distance(view.exactly(center), glm::dvec2(spot)) < 1);

    // The density was y, and a dab takes a smooth bump of height 0.2 and radius 1 from it. Samples 0.2 apart
    // round the bump off by some hundredths.
    desktop.click(spot);
    const glm::dvec3 raised = desktop.position("hovered_at");
    CHECK(raised.y ==
          Approx(0.2 * (1 - glm::smoothstep(0.0, 1.0, glm::distance(raised, center)))).margin(0.03));
    CHECK(glm::distance(view.exactly(raised), glm::dvec2(spot)) < 1);

    // A stroke across the join of two chunks, which is at x = 0.
    desktop.drag({view({-1, 0, 2}), view({-0.5, 0, 2}), view({0, 0, 2}), view({0.5, 0, 2}), view({1, 0, 2})});
    for (const double x : {-0.7, 0.0, 0.7}) {
        desktop.point(view({x, 0.2, 2}));
        CHECK(desktop.position("hovered_at").y > 0.15);
    }

    // Digging along the line of sight lays the gem bare, to the eye and to a click.
    const auto is_turquoise = [](glm::ivec3 color) { return color.b > 2 * color.r; };
    for (int dab = 0; dab < 6; ++dab) {
        desktop.click(view(gem), "ctrl");
    }
    CHECK(test::Desktop::shows(view(gem) - glm::ivec2(0, 2), is_turquoise));
    desktop.key("b");
    desktop.click(view(gem));
    CHECK(desktop["selected"] == "gem");
}

void Run::navigate() {
    orbit({25, 10});
    zoom_in(1);
    pan({-30, 20});
    desktop.resize({960, 640});
    view.window = {960, 640};

    const glm::dvec3 top_of_ring = ring + glm::dvec3(0.65, 0.3, 0);
    desktop.click(view(top_of_ring));
    REQUIRE(desktop["selected"] == "ring");
    CHECK(glm::distance(desktop.position("hovered_at"), top_of_ring) < 0.08);
}

}  // namespace

TEST_CASE("The editor answers the pointer") {
    const test::Side side = GENERATE(test::Side::left, test::Side::right);
    test::run_with_each_picker(
        side, {&Run::hover, &Run::click, &Run::sweep, &Run::move, &Run::sculpt, &Run::navigate});
}

TEST_CASE("A model is scaled to fit, and stood in the scene") {
    // A wall of 20 by 10 far from the origin, which becomes 2.6 by 1.3 with its foot at (1.5, 0, 0).
    std::ofstream("wall.obj") << "v 100 50 7\nv 120 50 7\nv 120 60 7\nv 100 60 7\nf 1 2 3 4\n";
    Run run(test::Side::left, {"--gpu", "wall.obj"});
    run.desktop.click(run.view({2.6, 1.1, 0}));
    REQUIRE(run.desktop["selected"] == "model");
    CHECK(run.miss("hovered_at", {2.6, 1.1, 0}) < 2);
}
