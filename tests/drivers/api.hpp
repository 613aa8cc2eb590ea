// What the tests need of a graphics API, so that each is written once. An API is a struct with:
//
//     Policy, convention, can     its vector policy, its `Convention` and its `Abilities`
//     renderer                    a pointer to one of the examples' renderers
//     Source                      its description of an attachment
//     readback()                  makes a backend
//     frame(frame, backend, ask)  draws a frame, lets `ask(source)` make requests, and submits them
//     check_quiet()               checks that the driver has had nothing to complain of
#pragma once

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include <raypick/gpu/readback.hpp>

#include "support/common.hpp"
#include "support/gpu/frame.hpp"
#include "support/or_throw.hpp"

namespace test {

struct Abilities {
    bool control_clipping = false;  ///< It can draw with either direction of y, and either clip range.
    bool invert_depth_range = false;
    bool multisample_ids = true;  ///< It allows a multisampled attachment of the ID format.
};

inline bool must_have_drivers() {
    return std::getenv("RAYPICK_REQUIRE_GPU") != nullptr;
}

/// With no driver, the program ends with the code that CTest counts as a skip.
template <class Renderer, class... Arguments>
std::unique_ptr<Renderer> start_or_skip(Arguments... arguments) try {
    return std::make_unique<Renderer>(arguments...);
} catch (const support::NoDriver& reason) {
    std::printf("skipped: %s\n", reason.what());
    std::exit(must_have_drivers() ? 1 : 77);
}

/// Rewrites a matrix that is for column vectors.
template <class Policy>
glm::mat4 for_policy(const glm::mat4& matrix) {
    return std::is_same_v<Policy, rp::RowVectors> ? glm::transpose(matrix) : matrix;
}

/// Draws a frame and reads all of it. Where the depth buffer can be read, that is done with plain API calls.
/// Elsewhere it goes through the backend, and the depths are those that the ID shader wrote.
template <class Api>
support::Pixels render(Api& api, const support::Frame& frame) {
    if constexpr (Api::can.control_clipping) {
        return api.renderer->render(frame);
    } else {
        auto backend = api.readback();
        api.frame(frame, backend, [&](const auto& source) {
            support::or_throw(backend.copy(0, {{0, 0}, frame.width, frame.height}, source));
        });
        std::vector<rp::IdTexel> texels(static_cast<std::size_t>(frame.width * frame.height));
        support::or_throw(backend.wait(0));
        support::or_throw(backend.read(0, texels));
        support::Pixels pixels;
        for (const rp::IdTexel& texel : texels) {
            pixels.ids.push_back(std::bit_cast<std::array<std::uint32_t, 4>>(texel));
            pixels.depths.push_back(texel.depth);
        }
        return pixels;
    }
}

}  // namespace test
