// What including raypick costs, beside including GLM, and what an unoptimised build costs. CMake supplies
// COMPILE, the command, PICK_FILE, and PROGRAMS, the folder that has the builds of compiled/frame.cpp.
#include <cstdlib>
#include <stdexcept>

#include "suites.hpp"
#include "support/paired.hpp"

namespace bench {
namespace {

Timed running(const std::string& command) {
    return [command] {
        return seconds([&] {
            if (std::system(command.c_str()) != 0) {
                throw std::runtime_error("this failed: " + command);
            }
        });
    };
}

void compile_beside_glm(benchmark::State& state, const std::string& input) {
    compare(state, 1, running(COMPILE " " + input), running(COMPILE " -include glm/glm.hpp /dev/null"));
    state.counters["seconds"] = state.counters["raypick_ns"] / 1e9;
}

void run_beside_optimised(benchmark::State& state, const std::string& program) {
    compare(state, 1, running("'" PROGRAMS "'/" + program), running("'" PROGRAMS "'/frame_optimised"));
}

}  // namespace

void add_compile_benchmarks() {
    add("compile_pick", "O2", 5, [](auto& state) { compile_beside_glm(state, "'" PICK_FILE "'"); });
    add("compile_pick_separate", "O2", 9,
        [](auto& state) { compile_beside_glm(state, "-DRAYPICK_SEPARATE_COMPILATION '" PICK_FILE "'"); });
    add("compile_implementation", "O2", 1, [](auto& state) {
        compile_beside_glm(state,
                           "-DRAYPICK_SEPARATE_COMPILATION -include raypick/implementation.hpp /dev/null");
    });
    add("compile_camera", "O2", 9,
        [](auto& state) { compile_beside_glm(state, "-include raypick/view/camera.hpp /dev/null"); });
    add("debug_build", "O0", 3, [](auto& state) { run_beside_optimised(state, "frame_debug"); });
    add("debug_build_separate", "O0", 5,
        [](auto& state) { run_beside_optimised(state, "frame_debug_separate"); });
}

}  // namespace bench
