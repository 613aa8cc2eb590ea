// The tools: what each press, drag and key does to the world and to the selection.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "editor/gizmo.hpp"
#include "editor/picker.hpp"
#include "editor/window.hpp"

namespace editor {

enum class Tool { box, lasso, sculpt };
enum class Device { cpu, gpu };

struct Settings {
    Tool tool = Tool::box;
    Device device = Device::cpu;
    bool visible_only = true;
    bool snap = false;
    float brush_radius = 1;

    friend bool operator==(const Settings&, const Settings&) = default;
};

/// From a button's press to its release. It stays with the view that it began in.
struct Gesture {
    enum class Kind { click, sweep, move, sculpt, orbit, pan };

    Kind kind;
    std::size_t view;
    Event press;
    std::vector<rp::WindowPoint> path;  ///< The box's corners, the lasso's points or the stroke's dabs.
    std::optional<GizmoDrag> move = {};
    std::optional<rp::Drag<float>> pan = {};
    Orbit orbit_at_press = {};
    std::optional<Selection> outcome = {};  ///< Of a sweep: the selection, if it were let go now.
};

class Editor {
public:
    Settings settings;

    Editor(World& world, Renderer& renderer, const WindowSize& size);

    /// Runs one frame. `is_over_ui` says that the interface has the mouse. Returns false once all has
    /// settled, and there will be nothing new to draw until the next event.
    bool update(const WindowSize& size, const std::vector<Event>& events, bool is_over_ui);

    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const std::vector<View>& views() const { return views_; }
    [[nodiscard]] const Selection& selection() const { return selection_; }
    /// What to highlight. During a sweep, that is what it would leave selected.
    [[nodiscard]] const Selection& shown_selection() const {
        return gesture_ && gesture_->outcome ? *gesture_->outcome : selection_;
    }
    [[nodiscard]] const std::optional<Gesture>& gesture() const { return gesture_; }
    /// A prop, or for the brush the ground.
    [[nodiscard]] const std::optional<Target>& hovered() const { return hovered_; }
    [[nodiscard]] const std::optional<Handle>& hot_handle() const { return hot_handle_; }
    /// Where the gizmo is, if there is one.
    [[nodiscard]] std::optional<glm::vec3> pivot() const;

private:
    void lay_out();
    void on_key(int key);
    void on_press(const Event& press);
    void on_move(rp::WindowPoint cursor);
    void on_release();
    void dab(rp::WindowPoint cursor);
    [[nodiscard]] Selection sweep_outcome() const;
    bool update_hover(bool is_over_ui);

    [[nodiscard]] std::size_t view_at(rp::WindowPoint cursor) const;
    [[nodiscard]] std::optional<Handle> handle_at(const View& view, rp::WindowPoint cursor) const;
    [[nodiscard]] Picker& picker() const { return settings.device == Device::cpu ? *cpu_ : *gpu_; }

    World& world_;
    std::unique_ptr<Picker> cpu_;
    std::unique_ptr<Picker> gpu_;
    WindowSize size_;
    std::array<Orbit, 2> orbits_{{{Projection::perspective, {0, -0.5F, 0}, 20, 30, 22},
                                  {Projection::orthographic, {0, 0, 0}, 0, 90, 24}}};
    std::vector<View> views_;
    Selection selection_;
    rp::ObjectId last_clicked_;
    std::optional<Gesture> gesture_;
    std::optional<rp::WindowPoint> cursor_;
    std::optional<Target> hovered_;
    std::optional<Handle> hot_handle_;
    Settings last_settings_;
    bool is_hover_stale_ = false;
};

}  // namespace editor
