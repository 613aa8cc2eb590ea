#include <string>

#include <imgui.h>

#include "editor/ui.hpp"

namespace editor {
namespace {

constexpr ImU32 text_color = IM_COL32(225, 230, 240, 255);
constexpr ImU32 faint_color = IM_COL32(150, 160, 182, 255);
constexpr ImU32 panel_color = IM_COL32(22, 25, 34, 255);
constexpr ImU32 accent_color = IM_COL32(64, 118, 214, 255);

ImVec2 to_imgui(const glm::vec2& point) {
    return {point.x, point.y};
}

glm::vec2 to_glm(rp::WindowPoint point) {
    return {point.x, point.y};
}

void set_style(float scale) {
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowRounding = 8;
    style.FrameRounding = style.GrabRounding = 5;
    style.WindowBorderSize = 0;
    style.FramePadding = {6, 5};
    style.ItemSpacing.x = 4;
    style.ScaleAllSizes(scale);
    style.Colors[ImGuiCol_Text] = ImColor(text_color);
    style.Colors[ImGuiCol_WindowBg] = ImColor(panel_color);
    style.Colors[ImGuiCol_Button] = style.Colors[ImGuiCol_FrameBg] = ImColor(46, 52, 68);
}

template <class Value>
void choice(const char* label, Value& setting, Value value, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button,
                          setting == value ? accent_color : ImGui::GetColorU32(ImGuiCol_Button));
    setting = ImGui::Button(label, {width, 0}) ? value : setting;
    ImGui::PopStyleColor();
}

void draw_handle(ImDrawList& list, const View& view, const glm::vec3& pivot, const Handle& handle,
                 bool is_hot) {
    const float size = view.pixels(Gizmo::arm_length) * view.camera.pixel_size(pivot).value_or(0);
    std::vector<ImVec2> points;
    for (const glm::vec3& corner : handle.corners()) {
        const auto seen = view.camera.project(pivot + size * corner);
        if (!seen) {
            return;
        }
        points.push_back(to_imgui(to_glm(seen->window)));
    }
    constexpr std::array axis_colors{IM_COL32(255, 84, 96, 255), IM_COL32(170, 245, 80, 255),
                                     IM_COL32(70, 140, 255, 255)};
    const ImU32 own =
        handle.kind == Handle::Kind::center ? text_color : axis_colors[std::size_t(handle.axis)];
    const ImU32 color = is_hot ? IM_COL32(255, 232, 90, 255) : own;
    const float scale = view.ui_scale;
    if (handle.kind == Handle::Kind::center) {
        list.AddCircleFilled(points[0], Gizmo::center_width / 2 * scale, panel_color);
        list.AddCircleFilled(points[0], 5.5F * scale, color);
    } else if (handle.kind == Handle::Kind::plane) {
        list.AddConvexPolyFilled(points.data(), 4, color & IM_COL32(255, 255, 255, 120));
        list.AddPolyline(points.data(), 4, color, ImDrawFlags_Closed, 1.5F * scale);
    } else {
        const glm::vec2 tip(points[1].x, points[1].y);
        const glm::vec2 back = scale * glm::normalize(glm::vec2(points[0].x, points[0].y) - tip);
        const glm::vec2 across(back.y, -back.x);
        const std::array head{to_imgui(tip - 2.0F * back), to_imgui(tip + 15.0F * back + 7.0F * across),
                              to_imgui(tip + 15.0F * back - 7.0F * across)};
        list.AddLine(points[0], to_imgui(tip + 12.0F * back), panel_color, Gizmo::arm_width * scale);
        list.AddPolyline(head.data(), 3, panel_color, ImDrawFlags_Closed, 2 * scale);
        list.AddLine(points[0], to_imgui(tip + 12.0F * back), color, 3 * scale);
        list.AddConvexPolyFilled(head.data(), 3, color);
    }
}

void draw_sweep(ImDrawList& list, const Gesture& gesture, Tool tool, float scale) {
    std::vector<ImVec2> points;
    for (const rp::WindowPoint point : gesture.path) {
        points.push_back(to_imgui(to_glm(point)));
    }
    if (tool == Tool::box) {
        const ImVec2 from = points.front();
        const ImVec2 to = points.back();
        list.AddRectFilled(from, to, IM_COL32(255, 255, 255, 30));
        points = {from, {to.x, from.y}, to, {from.x, to.y}};
    }
    const int count = static_cast<int>(points.size());
    list.AddPolyline(points.data(), count, IM_COL32(0, 0, 0, 110), ImDrawFlags_Closed, 4 * scale);
    list.AddPolyline(points.data(), count, IM_COL32_WHITE, ImDrawFlags_Closed, 2 * scale);
}

void draw_help(const Editor& editor, float scale) {
    const char* tool_help = editor.settings.tool == Tool::sculpt
                                ? "Drag: raise the ground     Ctrl: dig"
                                : "Click: select, and again for what is behind     Drag: sweep, or move by a "
                                  "handle     Shift: add     Ctrl: subtract     Esc: cancel";
    const char* view_help =
        "Right drag: orbit     Middle drag: pan     Wheel: zoom     B, L, S: tools     1 to 4: modes     V: "
        "visible only     "
        "N: snap     G: CPU or GPU     C, Up, Down: section";
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({0, size.y}, ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowSize({size.x, 50 * scale});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin("Help", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    const auto row = [&](const char* help, const std::string& status, ImU32 color) {
        ImGui::TextColored(ImColor(color), "%s", help);
        const float start = size.x - ImGui::CalcTextSize(status.c_str()).x - 12 * scale;
        ImGui::SameLine(glm::max(start, ImGui::GetItemRectMax().x + 24 * scale));
        ImGui::TextColored(ImColor(color), "%s", status.c_str());
    };
    const std::size_t count =
        editor.settings.mode == Mode::object ? editor.shown_selection().size() : editor.shown_parts().size();
    row(tool_help, std::to_string(count) + " selected", text_color);
    row(view_help, editor.hovered() ? editor.world().body(editor.hovered()->object).name : "", faint_color);
    ImGui::End();
    ImGui::PopStyleVar();
}

}  // namespace

void draw_toolbar(Settings& settings, float ui_scale) {
    set_style(ui_scale);
    const float width = 60 * ui_scale;
    const float gap = 18 * ui_scale;
    ImGui::SetNextWindowPos({12 * ui_scale, 12 * ui_scale});
    const ImGuiWindowFlags floating =
        ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove;
    ImGui::Begin("Tools", nullptr, floating);
    choice("Box", settings.tool, Tool::box, width);
    ImGui::SameLine();
    choice("Lasso", settings.tool, Tool::lasso, width);
    ImGui::SameLine();
    choice("Sculpt", settings.tool, Tool::sculpt, width);
    ImGui::SameLine(0, gap);
    choice("CPU", settings.device, Device::cpu, width);
    ImGui::SameLine();
    choice("GPU", settings.device, Device::gpu, width);
    ImGui::SameLine(0, gap);
    if (settings.tool == Tool::sculpt) {
        ImGui::SetNextItemWidth(3 * width);
        ImGui::SliderFloat("##radius", &settings.brush_radius, 0.5F, 2.5F, "Radius %.1f",
                           ImGuiSliderFlags_NoInput);
    } else {
        ImGui::Checkbox("Visible only", &settings.visible_only);
        ImGui::SameLine(0, gap);
        ImGui::Checkbox("Snap", &settings.snap);
    }
    ImGui::SameLine(0, gap);
    ImGui::Checkbox("Section", &settings.section);
    if (settings.section) {
        ImGui::SameLine();
        ImGui::SetNextItemWidth(2 * width);
        ImGui::SliderFloat("##section", &settings.section_z, -Settings::max_section_z,
                           Settings::max_section_z, "z = %.2f", ImGuiSliderFlags_NoInput);
    }
    ImGui::End();

    ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x - 12 * ui_scale, 60 * ui_scale}, ImGuiCond_Always,
                            {1, 0});
    ImGui::Begin("Modes", nullptr, floating);
    choice("Object", settings.mode, Mode::object, width);
    choice("Face", settings.mode, Mode::face, width);
    choice("Edge", settings.mode, Mode::edge, width);
    choice("Vertex", settings.mode, Mode::vertex, width);
    ImGui::End();
}

void draw_overlay(const Editor& editor) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const auto& gesture = editor.gesture();
    const float scale = editor.views()[0].ui_scale;
    for (std::size_t nth = 0; nth < editor.views().size(); ++nth) {
        const View& view = editor.views()[nth];
        const glm::vec2 top_left = to_glm(view.camera.to_window(rp::Ndc{-1, 1}));
        const glm::vec2 bottom_right = to_glm(view.camera.to_window(rp::Ndc{1, -1}));
        list.PushClipRect(to_imgui(top_left), to_imgui(bottom_right));
        if (nth > 0) {
            list.AddRectFilled(to_imgui(top_left), {top_left.x + 3 * scale, bottom_right.y}, panel_color);
        }
        list.AddText({top_left.x + 14 * scale, bottom_right.y - 74 * scale}, faint_color,
                     nth == 0 ? "Perspective" : "Orthographic");
        for (const Handle& handle : Gizmo::handles) {
            if (editor.gizmo().shows(view, handle)) {
                draw_handle(list, view, *editor.pivot(), handle, handle == editor.hot_handle());
            }
        }
        if (gesture && gesture->view == nth && gesture->kind == Gesture::Kind::sweep) {
            draw_sweep(list, *gesture, editor.settings.tool, scale);
        }
        list.PopClipRect();
    }
    draw_help(editor, scale);
}

}  // namespace editor
