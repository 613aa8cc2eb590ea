// The editor on an X server of its own, worked through xdotool. Each action returns once the editor's log
// shows that it has taken all of it in.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <thread>

#include <glm/glm.hpp>

#include "editor/process.hpp"

namespace test {

class Desktop {
public:
    Desktop(const glm::ivec2& size, const std::vector<std::string>& options)
        : server_({XVFB, "-displayfd", "1", "-screen", "0", "1000x700x24", "-fbdir", folder(), "-nolisten",
                   "tcp", "-nocursor", "-noreset", "-r"}),
          editor_(editor_command(server_.read_line(), size, options)) {
        await("inputs", "0");
    }

    void point(const glm::ivec2& at) { act(move_to(at), 0); }
    void click(const glm::ivec2& at, const std::string& modifier = "") { drag({at}, modifier); }
    void key(const std::string& name) { act("key " + name, 1); }
    void zoom_in(int notches) { act("click --delay 1 --repeat " + std::to_string(notches) + " 4", notches); }

    void drag(const std::vector<glm::ivec2>& path, const std::string& modifier = "", int button = 1) {
        hold(path, modifier, button);
        release(modifier, button);
    }

    /// A drag that is not yet let go. It does not wait.
    void hold(const std::vector<glm::ivec2>& path, const std::string& modifier = "", int button = 1) {
        std::string script = move_to(path.front()) + (modifier.empty() ? "" : "keydown " + modifier);
        script += " mousedown " + std::to_string(button);
        for (std::size_t nth = 1; nth < path.size(); ++nth) {
            script += move_to(path[nth]);
        }
        xdotool(script);
    }

    void release(const std::string& modifier = "", int button = 1) {
        act("mouseup " + std::to_string(button) + (modifier.empty() ? "" : " keyup " + modifier), 1);
    }

    void resize(const glm::ivec2& size) {
        xdotool("search --name raypick windowsize " + pair(size, " "));
        await("window", pair(size, ","));
    }

    /// A value from the log. Empty if it is not there.
    std::string operator[](const std::string& name) { return state_[name]; }

    glm::dvec3 position(const std::string& name) {
        glm::dvec3 at;
        char comma = 0;
        if (!(std::istringstream(state_[name]) >> at.x >> comma >> at.y >> comma >> at.z)) {
            throw std::runtime_error("the log has no " + name);
        }
        return at;
    }

    /// Whether a pixel of the screen comes to have a colour that `is_wanted`. The picture may trail the log.
    template <class Predicate>
    static bool shows(const glm::ivec2& at, Predicate is_wanted) {
        for (int tries = 0; tries < 1000 && !is_wanted(color_at(at)); ++tries) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
        return is_wanted(color_at(at));
    }

    /// Xvfb keeps the screen as an XWD file: big-endian words, a colour table, and rows of BGRX.
    static glm::ivec3 color_at(const glm::ivec2& at) {
        std::ifstream file(folder() + "/Xvfb_screen0", std::ios::binary);
        const auto byte = [&file](int offset) { return file.seekg(offset).get(); };
        const auto word = [&byte](int nth) { return byte(4 * nth + 2) * 256 + byte(4 * nth + 3); };
        const int offset = word(0) + 12 * word(19) + at.y * word(12) + 4 * at.x;
        return {byte(offset + 2), byte(offset + 1), byte(offset)};
    }

private:
    static std::string folder() {
        std::filesystem::create_directories("editor_screen");
        return "editor_screen";
    }

    static std::vector<std::string> editor_command(const std::string& display, const glm::ivec2& size,
                                                   std::vector<std::string> options) {
        setenv("DISPLAY", (":" + display).c_str(), 1);
        setenv("XDG_SESSION_TYPE", "x11", 1);
        unsetenv("WAYLAND_DISPLAY");
        options.insert(options.begin(), {EDITOR, "--size", std::to_string(size.x), std::to_string(size.y),
                                         "--samples", "0", "--log"});
        return options;
    }

    static std::string pair(const glm::ivec2& both, const char* between) {
        return std::to_string(both.x) + between + std::to_string(both.y);
    }

    /// With no window manager, the window is at the screen's corner.
    std::string move_to(const glm::ivec2& at) {
        cursor_ = at;
        return " mousemove " + pair(at, " ") + " ";
    }

    static void xdotool(const std::string& script) {
        std::vector<std::string> command{XDOTOOL};
        std::istringstream words(script);
        for (std::string word; words >> word;) {
            command.push_back(word);
        }
        if (!Process(command).wait()) {
            throw std::runtime_error("xdotool failed: " + script);
        }
    }

    void act(const std::string& script, int inputs) {
        xdotool(script);
        await("inputs", std::to_string(inputs_ += inputs));
        await("cursor", pair(cursor_, ","));
    }

    void await(const std::string& name, const std::string& value) {
        while (state_[name] != value) {
            std::istringstream words(editor_.read_line());
            state_.clear();
            for (std::string word; words >> word;) {
                state_[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
            }
        }
    }

    Process server_;
    Process editor_;
    std::map<std::string, std::string> state_;
    int inputs_ = 0;
    glm::ivec2 cursor_{0};
};

}  // namespace test
