// A small editor: select, move and sculpt in two views, picking on the CPU or the GPU. See docs/editor.md.
#include <iostream>

#include <CLI/CLI.hpp>
#include <imgui.h>

#include "editor/log.hpp"
#include "editor/renderer.hpp"
#include "editor/ui.hpp"
#include "support/asset_arguments.hpp"

namespace editor {
namespace {

struct Arguments {
    support::AssetArguments model;
    std::array<int, 2> size{1280, 720};
    int samples = 4;
    bool gpu = false;
    bool log = false;
};

Highlights highlights_of(const Editor& editor) {
    const Mode mode = editor.settings.mode;
    Highlights highlights{.selected = mode == Mode::object ? editor.shown_selection() : Selection{},
                          .mode = mode,
                          .selected_parts = corners_of(editor.world(), editor.shown_parts(), mode),
                          .hovered_part = corners_of(editor.world(), editor.hovered_part(), mode)};
    if (const auto& hovered = editor.hovered(); hovered && editor.settings.tool == Tool::sculpt) {
        highlights.brush = {hovered->position, editor.settings.brush_radius};
    } else if (hovered && !editor.hot_handle() && mode == Mode::object) {
        highlights.hovered = hovered->object;
    }
    return highlights;
}

void run(const Arguments& arguments) {
    World world(arguments.model.load(knot), arguments.model.moment);
    Window window(arguments.size[0], arguments.size[1], arguments.samples);
    Renderer renderer(world);
    Editor editor(world, renderer, window.size());
    editor.settings.device = arguments.gpu ? Device::gpu : Device::cpu;
    Log log;

    while (window.is_open()) {
        const std::vector<Event> events = window.begin_frame();
        const WindowSize size = window.size();
        draw_toolbar(editor.settings, size.ui_scale);
        const bool is_busy = editor.update(size, events, ImGui::GetIO().WantCaptureMouse);
        const Highlights highlights = highlights_of(editor);
        for (const View& view : editor.views()) {
            renderer.draw(view, highlights);
        }
        draw_overlay(editor);
        window.end_frame();

        log.count(events);
        if (!is_busy && arguments.log) {
            log.write(std::cout, editor, renderer);
        }
        if (!is_busy && window.is_open()) {
            glfwWaitEvents();
        }
    }
}

}  // namespace
}  // namespace editor

int main(int argc, char** argv) try {
    editor::Arguments arguments;
    CLI::App app("Select, move and sculpt in two views, picking on the CPU or the GPU.");
    arguments.model.add_to(app);
    app.add_option("--size", arguments.size, "The window's width and height (default: 1280 720)")
        ->check(CLI::Range(64, 8192));
    app.add_option("--samples", arguments.samples,
                   "For anti-aliasing; 0 is faster without a GPU (default: 4)")
        ->check(CLI::Range(0, 16));
    app.add_flag("--gpu", arguments.gpu, "Start with picking on the GPU");
    app.add_flag("--log", arguments.log, "Print the editor's state whenever it has settled");
    CLI11_PARSE(app, argc, argv);
    editor::run(arguments);
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
