// The tests that every backend of a ReadbackRing must pass.
#pragma once

#include <set>

#include "drivers/conformance.hpp"
#include "support/gpu/showcase.hpp"

namespace test {

/// The showcase's own cursor is on its second pebble.
inline constexpr rp::WindowPoint on_first_pebble{260.5, 240.5};

/// A ring on an API, and the showcase to draw with it.
template <class Api>
struct RingOn {
    using Policy = typename Api::Policy;
    using Camera = rp::Camera<float, Policy>;
    using Ring = rp::ReadbackRing<decltype(std::declval<Api>().readback()), float, Policy>;

    Api api;
    support::Showcase show{Api::convention};
    std::optional<Ring> ring{std::in_place, api.readback(), 8U};

    /// The window stays 640 x 480, whatever the size of the frame.
    [[nodiscard]] Camera camera() const {
        return *Camera::create(for_policy<Policy>(show.frame.view_projection),
                               {Api::convention, {640, 480}, {show.frame.width, show.frame.height}});
    }

    template <class Ask>
    void frame(Ask ask) {
        api.frame(show.frame, ring->backend(), ask);
    }

    /// Draws and submits a frame, and returns its attachment.
    auto draw_and_keep() {
        std::optional<typename Api::Source> kept;
        frame([&](const auto& source) { kept = source; });
        return *kept;
    }

    template <class Source>
    rp::Result<rp::ReadStatus> request(rp::WindowPoint cursor, const Source& source) {
        return ring->request(camera(), cursor, source);
    }

    /// Polls until there is an answer, an error or nothing in flight.
    rp::Result<typename Ring::Answer> poll_until_done() {
        auto answer = ring->poll();
        for (; answer && answer->status == rp::ReadStatus::pending; answer = ring->poll()) {
            if constexpr (requires { Api::end_frame(); }) {
                Api::end_frame();
            }
        }
        return answer;
    }
    typename Ring::Answer next() { return support::or_throw(poll_until_done()); }

    /// The one request in flight must end in an error that holds `words`.
    void check_lost(const std::string& words) {
        CHECK(fails(poll_until_done(), rp::ErrorCode::graphics_failure, words));
        CHECK(ring->in_flight() == 0);
    }

    void finish() {
        ring.reset();
        api.check_quiet();
    }
};

template <class Api>
void check_ring_through_resizes() {
    RingOn<Api> on;
    support::Frame& frame = on.show.frame;
    const auto lasso = rp::Region::lasso({{100, 100}, {400, 180}, {330, 400}});
    std::vector<typename RingOn<Api>::Camera> cameras;
    for (const int width : {640, 320, 800}) {
        frame.width = width;
        frame.viewport[2] = static_cast<float>(width);
        cameras.push_back(on.camera());
        on.frame([&](const auto& source) {
            REQUIRE(*on.request(on.show.cursor, source) == rp::ReadStatus::pending);
            REQUIRE(*on.ring->request(on.camera(), lasso, source) == rp::ReadStatus::pending);
        });
    }
    for (const auto& camera : cameras) {
        const auto hit = on.next().hit.value();
        const auto expected =
            rp::closest_hit(*camera.ray(*camera.pixel(on.show.cursor)), on.show.scene).value();
        CHECK((hit.id == rp::image_id(expected.object) && hit.primitive == expected.primitive));
        CHECK(gap(hit.position.value(), expected.position) < 1e-3);
        CHECK(on.next().ids == rp::Selection<std::uint32_t>{1, 2});
    }
    on.frame([&](const auto& source) {
        REQUIRE(on.ring->request(on.camera(), rp::WindowPoint{3, 3}, source, {.radius = 5}));
    });
    CHECK(on.ring->wait()->status == rp::ReadStatus::miss);
    // The ring is destroyed with this in flight.
    on.frame([&](const auto& source) { REQUIRE(on.ring->request(on.camera(), lasso, source)); });
    on.finish();
}

/// Rows of 1 to 33 texels meet every padding to 256 bytes. The slots are used again for larger and smaller
/// rectangles, some without having been read, and the IDs need all 32 bits.
template <class Api>
void check_rectangles() {
    RingOn<Api> on;
    support::Frame& frame = on.show.frame;
    frame.width = 64;
    frame.height = 48;
    frame.viewport = {0, 0, 64, 48, 0, 1};
    frame.draws[0].id = 0xFFFFFFFF;
    frame.draws[1].id = 0x81234567;
    const support::Pixels whole = render(on.api, frame);
    std::set<std::uint32_t> ids;
    for (int round = 0; round < 33; ++round) {
        const int width = 1 + round * 10 % 33;
        const rp::WindowPoint corner{313, 120 + 10.0 * (round % 7)};
        const auto region =
            rp::Region::rectangle(corner, {corner.x + 10.0 * width - 6, 480 - 10.0 * (round % 3)});
        on.frame([&](const auto& source) {
            REQUIRE(on.request(on_first_pebble, source));
            REQUIRE(on.request(on.show.cursor, source));
            REQUIRE(on.ring->request(on.camera(), region, source));
        });
        const rp::IdImage image = support::or_throw(on.ring->wait()).image;
        REQUIRE(image.rect.width == width);
        int wrong = 0;
        for (int i = 0; i < width * image.rect.height; ++i) {
            const int at = (image.rect.first.y + i / width) * frame.width + image.rect.first.x + i % width;
            const auto texel =
                std::bit_cast<std::array<std::uint32_t, 4>>(image.texels.at(static_cast<std::size_t>(i)));
            wrong += texel != whole.ids.at(static_cast<std::size_t>(at)) ? 1 : 0;
            ids.insert(texel[0]);
        }
        CHECK(wrong == 0);
    }
    CHECK(ids == std::set<std::uint32_t>{0, 0x81234567, 0xFFFFFFFF});
    on.finish();
}

/// This is for an API whose copies are recorded. It also has `begin_another(source)`, which returns the same
/// attachment with a new command buffer, and `submit` and `discard`, which take that and the backend.
template <class Api>
void check_recorded_requests() {
    RingOn<Api> on;
    auto& backend = on.ring->backend();
    const auto drawn = on.draw_and_keep();
    const auto record = [&](rp::WindowPoint cursor) {
        const auto source = on.api.begin_another(drawn);
        REQUIRE(*on.request(cursor, source) == rp::ReadStatus::pending);
        return source;
    };
    // Every slot is left holding the first pebble's ID, which a request that is answered too soon would give.
    for (int slot = 0; slot < 8; ++slot) {
        on.api.submit(record(on_first_pebble), backend);
        CHECK(on.next().hit.value().id == 1);
    }
    const auto first = record(on_first_pebble);
    const auto second = record(on.show.cursor);
    CHECK(on.ring->poll()->status == rp::ReadStatus::pending);
    on.api.submit(first, backend);
    CHECK(on.next().hit.value().id == 1);
    CHECK(on.ring->poll()->status == rp::ReadStatus::pending);
    CHECK(fails(on.ring->wait(), rp::ErrorCode::in_use, "not submitted"));
    on.api.submit(second, backend);
    CHECK(on.next().hit.value().id == 2);

    // They are answered in the order of asking, whatever the order of submitting.
    const auto third = record(on.show.cursor);
    on.api.submit(record(on_first_pebble), backend);
    CHECK(on.ring->poll()->status == rp::ReadStatus::pending);
    on.api.submit(third, backend);
    CHECK(on.next().hit.value().id == 2);
    CHECK(on.next().hit.value().id == 1);

    for (int frame = 0; frame < 20; ++frame) {
        on.api.discard(record(on_first_pebble), backend);
    }
    CHECK(on.ring->poll()->status == rp::ReadStatus::idle);
    on.api.submit(record(on.show.cursor), backend);
    CHECK(on.ring->wait()->hit.value().id == 2);

    // Requests may be recorded many submissions ahead.
    on.ring.emplace(on.api.readback(), 40U);
    std::vector<typename Api::Source> sources;
    while (sources.size() < 40) {
        sources.push_back(record(on.show.cursor));
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
        on.api.submit(sources[i], on.ring->backend());
        CHECK(on.next().request == i + 1);
    }
    on.finish();
}

/// `source_of(width, format, samples)` makes an attachment that is 480 pixels high.
template <class Api, class Format, class MakeSource>
void check_refusals(RingOn<Api>& on, Format id_format, Format other_format, MakeSource source_of) {
    const auto ask = [&](int width, Format format, unsigned samples) {
        return on.request(on.show.cursor, source_of(width, format, samples));
    };
    CHECK(fails(ask(380, id_format, 1), rp::ErrorCode::out_of_range, "smaller"));
    CHECK(fails(ask(640, other_format, 1), rp::ErrorCode::invalid_argument, "format"));
    CHECK(fails(on.request(on.show.cursor, typename Api::Source{}), rp::ErrorCode::invalid_argument, "null"));
    if constexpr (Api::can.multisample_ids) {
        CHECK(fails(ask(640, id_format, 4), rp::ErrorCode::invalid_argument, "multisampled"));
    }
    CHECK(on.ring->in_flight() == 0);
}

}  // namespace test

#define RAYPICK_TEST_BACKEND(Api, name, tag)                                                \
    TEST_CASE(name ": the CPU picks what the rasteriser drew", tag) {                       \
        test::conformance::check_every_pixel<Api>();                                        \
    }                                                                                       \
    TEST_CASE(name ": each wrong convention is caught", tag) {                              \
        test::conformance::check_wrong_conventions<Api>();                                  \
    }                                                                                       \
    TEST_CASE(name ": the ring reads what the CPU picks, through resizes", tag) {           \
        test::check_ring_through_resizes<Api>();                                            \
    }                                                                                       \
    TEST_CASE(name ": a rectangle of any width holds the pixels of the whole image", tag) { \
        test::check_rectangles<Api>();                                                      \
    }
