#include <utility>

#include "editor/editor.hpp"

namespace editor {
namespace {

glm::vec2 motion(rp::WindowPoint from, rp::WindowPoint to) {
    return {to.x - from.x, to.y - from.y};
}

rp::Combine combine_for(const Event& press) {
    if ((press.modifiers & GLFW_MOD_CONTROL) != 0) {
        return rp::Combine::subtract;
    }
    return (press.modifiers & GLFW_MOD_SHIFT) != 0 ? rp::Combine::add : rp::Combine::replace;
}

}  // namespace

Editor::Editor(World& world, Renderer& renderer, const WindowSize& size)
    : world_(world), cpu_(make_cpu_picker(world)), gpu_(make_gpu_picker(world, renderer)), size_(size) {
    lay_out();
}

bool Editor::update(const WindowSize& size, const std::vector<Event>& events, bool is_over_ui) {
    size_ = size;
    lay_out();
    keep_in_step();
    for (const Event& event : events) {
        const std::size_t view = view_at(event.cursor);
        const bool is_free = !gesture_ && !is_over_ui;
        if (event.kind == Event::Kind::move) {
            cursor_ = event.cursor;
            on_move(event.cursor);
        } else if (event.kind == Event::Kind::leave) {
            cursor_.reset();
        } else if (event.kind == Event::Kind::key) {
            on_key(event.code);
        } else if (event.kind == Event::Kind::press && is_free) {
            gesture_ = Gesture{Gesture::Kind::click, view, event, {event.cursor}};
            on_press(event);
        } else if (event.kind == Event::Kind::release && gesture_ && event.code == gesture_->press.code) {
            on_release();
            gesture_.reset();
        } else if (event.kind == Event::Kind::scroll && is_free) {
            orbits_[view].zoom(event.notches);
            lay_out();
        }
        keep_in_step();
    }
    const bool has_new_meshes = world_.rebuild_meshes();
    const bool has_changed =
        std::exchange(last_settings_, settings) != settings || has_new_meshes || !events.empty();
    is_hover_stale_ = is_hover_stale_ || has_changed;
    // Once for each frame, however many times the cursor moved.
    if (has_changed && gesture_ && gesture_->kind == Gesture::Kind::sweep) {
        sweep();
    }
    return update_hover(is_over_ui) || has_changed;
}

std::optional<glm::vec3> Editor::pivot() const {
    if (selection_.empty() || settings.tool == Tool::sculpt || settings.mode != Mode::object) {
        return std::nullopt;
    }
    glm::vec3 sum(0);
    for (const rp::ObjectId prop : selection_) {
        sum += world_.body(prop).position;
    }
    return sum / static_cast<float>(selection_.size());
}

void Editor::lay_out() {
    const auto [width, height] = size_.framebuffer;
    const double split = std::floor(width * 5 / 8);
    views_ = {orbits_[0].view(size_, {0, 0, split, height}),
              orbits_[1].view(size_, {split, 0, width - split, height})};
}

/// It runs after each event, because the next may be a press on what that one changed.
void Editor::keep_in_step() {
    if (const float scale = views_[0].pixels(1); std::exchange(scale_, scale) != scale) {
        gizmo_.set_scale(scale);
        world_.set_scale(scale);
    }
    world_.set_section(settings.section ? std::optional(settings.section_z) : std::nullopt);
    gizmo_.move(pivot());
    if (std::exchange(parts_mode_, settings.mode) != settings.mode) {
        parts_ = {};
    }
}

void Editor::on_key(int key) {
    if (key == GLFW_KEY_ESCAPE) {
        if (gesture_ && gesture_->move) {
            gesture_->move->cancel(world_);
        }
        gesture_.reset();
    } else if (key == GLFW_KEY_V) {
        settings.visible_only = !settings.visible_only;
    } else if (key == GLFW_KEY_N) {
        settings.snap = !settings.snap;
    } else if (key == GLFW_KEY_C) {
        settings.section = !settings.section;
    } else if (settings.section && (key == GLFW_KEY_UP || key == GLFW_KEY_DOWN)) {
        settings.section_z = glm::clamp(settings.section_z + (key == GLFW_KEY_UP ? -0.25F : 0.25F),
                                        -Settings::max_section_z, Settings::max_section_z);
    } else if (key == GLFW_KEY_G) {
        settings.device = settings.device == Device::cpu ? Device::gpu : Device::cpu;
    } else if (!gesture_ && key >= GLFW_KEY_1 && key <= GLFW_KEY_4) {
        settings.mode = static_cast<Mode>(key - GLFW_KEY_1);
    } else if (!gesture_ && (key == GLFW_KEY_B || key == GLFW_KEY_L || key == GLFW_KEY_S)) {
        settings.tool = key == GLFW_KEY_B ? Tool::box : key == GLFW_KEY_L ? Tool::lasso : Tool::sculpt;
    }
}

void Editor::on_press(const Event& press) {
    Gesture& gesture = *gesture_;
    const View& view = views_[gesture.view];
    gesture.orbit_at_press = orbits_[gesture.view];
    if (press.code == GLFW_MOUSE_BUTTON_RIGHT && combine_for(press) == rp::Combine::replace) {
        gesture.kind = Gesture::Kind::orbit;
    } else if (press.code != GLFW_MOUSE_BUTTON_LEFT) {
        gesture.kind = Gesture::Kind::pan;
        gesture.pan = or_throw(rp::Drag<float>::in(view.camera, press.cursor,
                                                   {gesture.orbit_at_press.target, view.toward_eye()}));
    } else if (settings.tool == Tool::sculpt) {
        gesture.kind = Gesture::Kind::sculpt;
        dab(press.cursor);
    } else {
        hot_handle_ =
            combine_for(press) == rp::Combine::replace ? gizmo_.pick(view, press.cursor) : std::nullopt;
        if (hot_handle_) {
            gesture.move.emplace(view, press.cursor, *hot_handle_, *pivot(), world_, selection_);
        }
    }
}

void Editor::on_move(rp::WindowPoint cursor) {
    if (!gesture_) {
        return;
    }
    Gesture& gesture = *gesture_;
    Orbit& orbit = orbits_[gesture.view];
    const bool has_moved = glm::length(motion(gesture.path.back(), cursor)) > 4 * size_.ui_scale;
    // A press is a click until the cursor leaves it, even on a handle, so the gizmo never blocks cycling.
    if (gesture.kind == Gesture::Kind::click && has_moved) {
        gesture.kind = gesture.move ? Gesture::Kind::move : Gesture::Kind::sweep;
    }
    if (gesture.kind == Gesture::Kind::move) {
        gesture.move->update(world_, cursor, settings.snap ? Snapping::on : Snapping::off);
    } else if (gesture.kind == Gesture::Kind::sweep && settings.tool == Tool::box) {
        gesture.path = {gesture.press.cursor, cursor};
    } else if (gesture.kind == Gesture::Kind::sweep && has_moved &&
               gesture.path.size() < rp::max_lasso_points) {
        gesture.path.push_back(cursor);
    } else if (gesture.kind == Gesture::Kind::sculpt && has_moved) {
        gesture.path.push_back(cursor);
        dab(cursor);
    } else if (gesture.kind == Gesture::Kind::orbit) {
        orbit.turn(motion(std::exchange(gesture.path.back(), cursor), cursor) * 0.25F / size_.ui_scale);
        lay_out();
    } else if (gesture.kind == Gesture::Kind::pan) {
        orbit.target = gesture.orbit_at_press.target - gesture.pan->update(cursor);
        lay_out();
    }
}

void Editor::on_release() {
    const Gesture& gesture = *gesture_;
    const View& view = views_[gesture.view];
    const rp::Combine combine = combine_for(gesture.press);
    if (gesture.kind == Gesture::Kind::click && settings.mode != Mode::object) {
        parts_.apply(combine, part_at(world_, view, gesture.press.cursor, settings.mode));
    } else if (gesture.kind == Gesture::Kind::click) {
        // Only plain clicks cycle.
        const auto prop = picker().pick_next(
            view, gesture.press.cursor, combine == rp::Combine::replace ? last_clicked_ : rp::ObjectId{});
        selection_.apply(combine, prop ? Selection{*prop} : Selection{});
        last_clicked_ = combine == rp::Combine::replace && prop ? *prop : rp::ObjectId{};
    } else if (gesture.kind == Gesture::Kind::sweep) {
        sweep();
        selection_ = shown_selection();
        parts_ = shown_parts();
        last_clicked_ = {};
    }
}

/// Works out what the sweep would leave selected.
void Editor::sweep() {
    const std::vector<rp::WindowPoint>& path = gesture_->path;
    const rp::Region region = settings.tool == Tool::box ? rp::Region::rectangle(path.front(), path.back())
                                                         : rp::Region::lasso(path);
    const auto visibility = settings.visible_only ? rp::Visibility::visible_only : rp::Visibility::through;
    const View& view = views_[gesture_->view];
    const rp::Combine combine = combine_for(gesture_->press);
    if (settings.mode == Mode::object) {
        gesture_->outcome.emplace(selection_).apply(combine, picker().select(view, region, visibility));
    } else {
        gesture_->parts_outcome.emplace(parts_).apply(
            combine, parts_in(world_, view, region, visibility, settings.mode));
    }
}

void Editor::dab(rp::WindowPoint cursor) {
    if (const auto ground = picker().pick(views_[gesture_->view], cursor, ground_layer)) {
        const float sign = combine_for(gesture_->press) == rp::Combine::subtract ? -1 : 1;
        world_.sculpt({ground->position, settings.brush_radius}, sign * 0.2F * settings.brush_radius);
    }
}

/// Returns whether an answer is still to come.
bool Editor::update_hover(bool is_over_ui) {
    const bool is_dragging = gesture_ && gesture_->kind != Gesture::Kind::sculpt;
    const View* view = cursor_ && !is_over_ui && !is_dragging ? &views_[view_at(*cursor_)] : nullptr;
    if (!gesture_) {
        hot_handle_ = view != nullptr ? gizmo_.pick(*view, *cursor_) : std::nullopt;
    }
    const bool wants_part = view != nullptr && settings.mode != Mode::object && settings.tool != Tool::sculpt;
    hovered_part_ = wants_part ? part_at(world_, *view, *cursor_, settings.mode) : Parts{};
    const rp::LayerMask layer = settings.tool == Tool::sculpt ? ground_layer : prop_layer;
    if (view != nullptr && is_hover_stale_ && !picker().is_hover_pending()) {
        picker().start_hover(*view, *cursor_, layer);
        is_hover_stale_ = false;
    }
    hovered_ = picker().hovered();
    // A late answer may be for another tool.
    if (view == nullptr || (hovered_ && world_.body(hovered_->object).layer != layer)) {
        hovered_.reset();
    }
    return view != nullptr && (is_hover_stale_ || picker().is_hover_pending());
}

std::size_t Editor::view_at(rp::WindowPoint cursor) const {
    return views_[1].camera.pixel(cursor) ? 1 : 0;
}

}  // namespace editor
