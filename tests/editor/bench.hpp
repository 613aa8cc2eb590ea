// A running editor, and one of its views, which is kept in step as a test moves the camera.
#pragma once

#include "editor/desktop.hpp"
#include "editor/known_scene.hpp"
#include "support/catch.hpp"

namespace test {

struct Bench {
    static inline const glm::ivec2 first_size{800, 560};

    Desktop desktop;
    KnownView view;

    Bench(Side side, const std::vector<std::string>& options)
        : desktop(first_size, options), view{side, first_size} {}

    /// Above the island, and below the toolbar.
    [[nodiscard]] glm::ivec2 sky() const { return {view(view.target).x, 80}; }

    /// `handle` is in lengths of the gizmo's arms, which are 90 pixels long.
    [[nodiscard]] glm::dvec3 on_gizmo(const glm::dvec3& pivot, const glm::dvec3& handle) const {
        return pivot + handle * 90.0 / view.scale(pivot);
    }

    void box(const glm::dvec3& round, const std::string& modifier = "") {
        desktop.drag({view(round) + 6, view(round) - 6}, modifier);
    }

    /// In pixels, at the place where the prop should be.
    double miss(const std::string& prop, const glm::dvec3& expected) {
        return glm::distance(desktop.position(prop), expected) * view.scale(expected);
    }

    /// `degrees` are of yaw and pitch. Each takes four pixels.
    void orbit(const glm::ivec2& degrees) {
        const glm::ivec2 from = view(view.target);
        desktop.drag({from, from + 4 * glm::ivec2(-degrees.x, degrees.y)}, "", 3);
        view.yaw += degrees.x;
        view.pitch = glm::min(view.pitch + degrees.y, 90.0);
    }

    void pan(const glm::ivec2& pixels) {
        const glm::ivec2 from = view(view.target);
        desktop.drag({from, from + pixels}, "", 2);
        view.target += view.axes() * glm::dvec3(-pixels.x, pixels.y, 0) / view.scale(view.target);
    }

    void zoom_in(int notches) {
        desktop.zoom_in(notches);
        view.distance *= std::pow(0.9, notches);
    }
};

/// Takes a fresh editor through the steps, with each picker.
template <class Steps>
void run_with_each_picker(Side side, std::initializer_list<void (Steps::*)()> steps) {
    const std::string device = GENERATE("cpu", "gpu");
    INFO(device << (side == Side::left ? ", in perspective" : ", orthographic"));
    Steps run(side, {});
    run.desktop.point(run.sky());
    if (device == "gpu") {
        run.desktop.key("g");
    }
    REQUIRE(run.desktop["device"] == device);
    for (const auto step : steps) {
        const std::string passes = run.desktop["id_passes"];
        (run.*step)();
        CHECK((run.desktop["id_passes"] != passes) == (device == "gpu"));
    }
}

}  // namespace test
