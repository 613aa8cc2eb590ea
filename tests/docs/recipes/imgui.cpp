#include <algorithm>

#include <imgui.h>

#include "click.hpp"

struct Panel {
    rp::Screen screen;
    std::optional<rp::WindowPoint> cursor;  // empty unless the image is hovered, or a drag began on it
};

Panel show_scene(ImTextureID texture, rp::Size texture_size) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const ImVec2 size(std::max(room.x, 1.0F), std::max(room.y, 1.0F));
    // A drag on a plain image would move the window. A button takes the drag instead.
    ImGui::InvisibleButton("scene", size);
    // An OpenGL texture has row 0 at the bottom, so v runs from 1 at the top to 0.
    ImGui::GetWindowDrawList()->AddImage(texture, corner, ImGui::GetItemRectMax(), {0, 1}, {1, 0});
    const ImVec2 mouse = ImGui::GetMousePos();
    const bool has_cursor = ImGui::IsItemHovered() || ImGui::IsItemActive();
    return {{.convention = rp::opengl,
             .window = {size.x, size.y},
             .framebuffer = texture_size,
             .panel_origin = {corner.x, corner.y}},
            has_cursor ? std::optional(rp::WindowPoint{mouse.x, mouse.y}) : std::nullopt};
}

TEST_CASE("imgui") {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {800, 600};
    io.DisplayFramebufferScale = {2, 2};
    io.Fonts->Build();

    // The image's top left and bottom right corners, as ImGui hands them to the renderer.
    ImDrawVert first{};
    ImDrawVert last{};
    const auto frame = [&](ImVec2 mouse) {
        io.MousePos = mouse;
        ImGui::NewFrame();
        ImGui::SetNextWindowPos({70, 30}, ImGuiCond_Once);
        ImGui::SetNextWindowContentSize({400, 300});
        ImGui::SetNextWindowSize({500, 400});
        ImGui::Begin("Scene");
        const ImVector<ImDrawVert>& vertices = ImGui::GetWindowDrawList()->VtxBuffer;
        const int count = vertices.Size;
        const Panel panel = show_scene({}, {1001, 750});
        first = vertices[count];
        last = vertices[count + 2];
        ImGui::End();
        ImGui::Render();
        return panel;
    };
    frame({0, 0});
    CHECK(!frame({200, 35}).cursor);  // on the title bar

    const Panel panel = frame({first.pos.x + 250, first.pos.y + 75});
    const rp::Pixel pixel = recipes::check_click(panel.screen, panel.cursor.value());
    CHECK(pixel.x == static_cast<int>(1001 * std::lerp(first.uv.x, last.uv.x, 0.625)));
    CHECK(pixel.y == static_cast<int>(750 * std::lerp(first.uv.y, last.uv.y, 0.25)));

    // A lasso starts on the image and leaves the window, which must stay where it is.
    const ImVec2 corner = first.pos;
    io.MouseDown[0] = true;
    for (const float along : {250.0F, 300.0F, 400.0F, 600.0F, 650.0F}) {
        const Panel dragged = frame({corner.x + along, corner.y + 75});
        CHECK(test::gap(dragged.screen.panel_origin, corner.x, corner.y) == 0);
        CHECK(dragged.cursor.value().x == corner.x + along);
    }
    io.MouseDown[0] = false;
    CHECK(!frame({corner.x + 650, corner.y + 75}).cursor);
    ImGui::DestroyContext();
}
