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
    names("selected", editor.selection());
    names("shown", editor.shown_selection());
    if (const auto& hovered = editor.hovered()) {
        out << " hovered=" << editor.world().body(hovered->object).name;
        point("hovered_at", hovered->position);
    }
    for (const Body& body : editor.world().bodies()) {
        if (body.layer == prop_layer) {
            point(body.name, body.position);
        }
    }
    out << std::endl;
}

}  // namespace editor
