// The tools: what each press, drag and key does to the world and to the selection.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "editor/gizmo.hpp"
#include "editor/parts.hpp"
#include "editor/picker.hpp"
#include "editor/window.hpp"

namespace editor {

enum class Tool { box, lasso, sculpt };
enum class Device { cpu, gpu };

struct Settings {
    static constexpr float max_section_z = 8;

    Tool tool = Tool::box;
    Mode mode = Mode::object;
    Device device = Device::cpu;
    bool visible_only = true;
    bool snap = false;
    float brush_radius = 1;
    bool section = false;
    float section_z = 2.5F;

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
    std::optional<Selection> outcome = {};    ///< Of a sweep: the selection, if it were let go now.
    std::optional<Parts> parts_outcome = {};  ///< The same, in the other modes.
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
    /// What the face, edge and vertex modes highlight, and what they have under the cursor.
    [[nodiscard]] const Parts& shown_parts() const {
        return gesture_ && gesture_->parts_outcome ? *gesture_->parts_outcome : parts_;
    }
    [[nodiscard]] const Parts& hovered_part() const { return hovered_part_; }
    [[nodiscard]] const std::optional<Gesture>& gesture() const { return gesture_; }
    /// A prop, or for the brush the ground.
    [[nodiscard]] const std::optional<Target>& hovered() const { return hovered_; }
    [[nodiscard]] const Gizmo& gizmo() const { return gizmo_; }
    [[nodiscard]] const std::optional<Handle>& hot_handle() const { return hot_handle_; }
    /// Where the gizmo is, if there is one.
    [[nodiscard]] std::optional<glm::vec3> pivot() const;

private:
    void lay_out();
    void keep_in_step();
    void on_key(int key);
    void on_press(const Event& press);
    void on_move(rp::WindowPoint cursor);
    void on_release();
    void dab(rp::WindowPoint cursor);
    void sweep();
    bool update_hover(bool is_over_ui);

    [[nodiscard]] std::size_t view_at(rp::WindowPoint cursor) const;
    [[nodiscard]] Picker& picker() const { return settings.device == Device::cpu ? *cpu_ : *gpu_; }

    World& world_;
    std::unique_ptr<Picker> cpu_;
    std::unique_ptr<Picker> gpu_;
    WindowSize size_;
    std::array<Orbit, 2> orbits_{{{Projection::perspective, {0, -0.5F, 0}, 20, 30, 22},
                                  {Projection::orthographic, {0, 0, 0}, 0, 90, 24}}};
    std::vector<View> views_;
    float scale_ = 0;  ///< The pixels in a unit of the interface, as the styles were last told.
    Gizmo gizmo_;
    Selection selection_;
    Mode parts_mode_ = Mode::object;  ///< The mode that these two were selected in.
    Parts parts_;
    Parts hovered_part_;
    rp::ObjectId last_clicked_;
    std::optional<Gesture> gesture_;
    std::optional<rp::WindowPoint> cursor_;
    std::optional<Target> hovered_;
    std::optional<Handle> hot_handle_;
    Settings last_settings_;
    bool is_hover_stale_ = false;
};

}  // namespace editor
