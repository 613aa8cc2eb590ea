#include <numeric>
#include <utility>

#include "editor/log.hpp"
#include "editor/renderer.hpp"

namespace editor {

void Log::count(const std::vector<Event>& events) {
    using Kind = Event::Kind;
    for (const Event& event : events) {
        inputs_ +=
            event.kind == Kind::key || event.kind == Kind::release || event.kind == Kind::scroll ? 1 : 0;
        cursor_ = event.cursor;
    }
}

void Log::write(std::ostream& out, const Editor& editor, const Renderer& renderer) const {
    const auto point = [&out](const std::string& name, const glm::vec3& at) {
        out << ' ' << name << '=' << at.x << ',' << at.y << ',' << at.z;
    };
    const auto names = [&](const std::string& name, const Selection& props) {
        out << ' ' << name << '=';
        const char* comma = "";
        for (const rp::ObjectId prop : props) {
            out << std::exchange(comma, ",") << editor.world().body(prop).name;
        }
    };
    const rp::Size window = editor.views()[0].camera.screen().window;
    out << "inputs=" << inputs_ << " cursor=" << cursor_.x << ',' << cursor_.y << " window=" << window.width
        << ',' << window.height << " device=" << (editor.settings.device == Device::cpu ? "cpu" : "gpu")
        << " id_passes=" << renderer.id_passes();
    for (const rp::Plane<float>& section : editor.world().sections()) {
        point("section", section.point);
    }
    names("selected", editor.selection());
    names("shown", editor.shown_selection());
    const Mode mode = editor.settings.mode;
    out << " mode=" << std::array{"object", "face", "edge", "vertex"}[static_cast<std::size_t>(mode)]
        << " parts=" << editor.shown_parts().size();
    // The mean of the corners counts each of a face's vertices once for each of its triangles.
    if (const std::vector<glm::vec3> corners = corners_of(editor.world(), editor.shown_parts(), mode);
        !corners.empty()) {
        point("parts_at", std::accumulate(corners.begin(), corners.end(), glm::vec3(0)) /
                              static_cast<float>(corners.size()));
    }
    if (const auto& hovered = editor.hovered()) {
        out << " hovered=" << editor.world().body(hovered->object).name;
        point("hovered_at", hovered->position);
    }
    if (const auto& handle = editor.hot_handle()) {
        out << " handle=" << std::array{"center", "axis_", "plane_"}[static_cast<std::size_t>(handle->kind)]
            << (handle->kind == Handle::Kind::center ? "" : std::string(1, "xyz"[handle->axis]));
    }
    for (const Body& body : editor.world().bodies()) {
        if (body.layer == prop_layer) {
            point(body.name, body.position);
        }
    }
    out << std::endl;
}

}  // namespace editor
