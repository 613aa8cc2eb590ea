// The command line's way to name a model, and a moment of its animation.
#pragma once

#include <cmath>
#include <iostream>

#include <CLI/CLI.hpp>

#include "support/instances.hpp"
#include "support/or_throw.hpp"

namespace support {

struct AssetArguments {
    std::string file;
    Moment moment;

    void add_to(CLI::App& app) {
        app.add_option("model", file, "A glTF, GLB, OBJ, STL or PLY file (default: a built-in model)")
            ->check(CLI::ExistingFile);
        auto* time = app.add_option_function<double>(
            "-t,--time",
            [this](double seconds) {
                if (!std::isfinite(seconds)) {
                    throw CLI::ValidationError("--time", "it must be finite");
                }
                moment.time = seconds;
            },
            "Pose the model as its animation has it after this many seconds");
        app.add_option("-a,--animation", moment.animation, "Which animation, counting from 0 (default: 0)")
            ->needs(time);
    }

    /// Reads the file and prints its warnings. With no file, it makes an asset of `built_in()`.
    template <class Make>
    [[nodiscard]] Asset load(Make built_in) const {
        if (file.empty()) {
            return {{{built_in()}}, {{.name = "model", .meshes = {0}}}};
        }
        Asset asset = or_throw(load_asset(file));
        for (const std::string& warning : asset.warnings) {
            std::cerr << "warning: " << file << ": " << warning << '\n';
        }
        return asset;
    }
};

}  // namespace support
