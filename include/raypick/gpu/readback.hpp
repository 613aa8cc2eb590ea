// Reads an ID attachment back without waiting for the GPU. It knows no graphics API: a backend supplies the
// copy and the fence.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <raypick/select/id_queries.hpp>

namespace raypick {

/// The graphics API's part of a `ReadbackRing`. `is_done` polls a slot's fence, and never waits. `wait` waits
/// for it. `read` fills `texels` with unpadded rows in the framebuffer's order. A backend also has
/// `Result<void> copy(slot, PixelRect, source)`, which starts copying a rectangle of `IdTexel`s into a slot,
/// and sets a fence after it. Slots are small numbers, and one is reused only once it is done. If a copy can
/// be dropped before it reaches the GPU, the backend reports it as done and also has `bool
/// is_discarded(slot)`: the ring then skips its request.
template <class Backend>
concept ReadbackBackend = requires(Backend& backend, std::size_t slot, std::span<IdTexel> texels) {
    { backend.is_done(slot) } -> std::same_as<bool>;
    { backend.wait(slot) } -> std::same_as<Result<void>>;
    { backend.read(slot, texels) } -> std::same_as<Result<void>>;
};

enum class ReadStatus {
    idle,       ///< No request is in flight.
    pending,    ///< The GPU has not finished the copy yet.
    ring_full,  ///< The request was not made, since every slot is in flight.
    miss,
    hit,
};

/// The answer to a request. The members other than `status` are set only for a `miss` or a `hit`.
template <Scalar T, VectorPolicy Policy = ColumnVectors>
struct Readback {
    ReadStatus status = ReadStatus::idle;
    std::uint64_t request = 0;                     ///< The number of the request, counting from 1.
    std::optional<Camera<T, Policy>> camera = {};  ///< The camera that the request was made with.
    std::optional<IdHit<T>> hit = {};              ///< The answer to a request for a cursor.
    Selection<std::uint32_t> ids = {};             ///< The answer to a request for a region.
    IdImage image = {};                            ///< The pixels that were read, for other queries.

    /// Whether it answers a request, with a `hit` or a `miss`. Until then, a hover keeps its last answer.
    [[nodiscard]] bool has_arrived() const { return status == ReadStatus::hit || status == ReadStatus::miss; }
};

/// Reads IDs back through a ring of staging buffers, and answers requests in the order that they were made.
/// The attachment may be resized, or the ring destroyed, with requests in flight.
template <ReadbackBackend Backend, Scalar T = float, VectorPolicy Policy = ColumnVectors>
class ReadbackRing {
public:
    using Answer = Readback<T, Policy>;

    /// For a request on every frame, `slot_count` should be one more than the number of frames that may be in
    /// flight. It is clamped to between 1 and 1,024.
    explicit ReadbackRing(Backend backend, std::size_t slot_count = 4)
        : backend_(std::move(backend)), slots_(detail::clamped<std::size_t>(slot_count, 1, max_slots)) {}

    /// Asks what is under a cursor in the image that `camera` has just drawn. `source` is the backend's
    /// description of that image. Returns `pending` or `ring_full`.
    template <class Source>
    Result<ReadStatus> request(const Camera<T, Policy>& camera, WindowPoint cursor, const Source& source,
                               const IdPickOptions& options = {}) {
        return start({camera, pixels_for(camera, cursor, options), cursor, options}, source);
    }

    /// Asks which IDs are in a region.
    template <class Source>
    Result<ReadStatus> request(const Camera<T, Policy>& camera, const Region& region, const Source& source) {
        const auto pixels = detail::IdQueries<>::pixels_of(detail_lens(camera).map(), detail_shape(region));
        return pixels ? start({.camera = camera, .rect = *pixels, .region = region}, source) : pixels.error();
    }

    /// Returns the answer to the oldest request, or else the status `pending` or `idle`. It never waits.
    Result<Answer> poll() {
        for (; in_flight() > 0; ++answered_) {
            if (!is_ready(answered_)) {
                return Answer{ReadStatus::pending};
            }
            if (!is_discarded(answered_)) {
                return finish();
            }
        }
        return Answer{ReadStatus::idle};
    }

    /// As `poll`, but it drops every answer except the newest that is ready. Use it for hovering.
    Result<Answer> poll_newest() {
        for (std::uint64_t nth = answered_; nth < requested_ && is_ready(nth); ++nth) {
            answered_ = is_discarded(nth) ? answered_ : nth;
        }
        return poll();
    }

    /// Waits for the answer to the newest request, and drops those before it. Use it for a click. If that
    /// request was discarded, the status is `idle`.
    Result<Answer> wait() {
        for (std::uint64_t nth = answered_; nth < requested_; ++nth) {
            if (const auto waited = is_ready(nth) ? Result<void>() : backend_.wait(slot_of(nth)); !waited) {
                return waited.error();
            }
        }
        answered_ = in_flight() > 0 ? requested_ - 1 : answered_;
        return poll();
    }

    [[nodiscard]] std::size_t in_flight() const { return static_cast<std::size_t>(requested_ - answered_); }
    [[nodiscard]] Backend& backend() { return backend_; }

private:
    /// This is far more than any program needs. It only keeps a mistaken count from exhausting memory.
    static constexpr std::size_t max_slots = 1024;

    struct Request {
        Camera<T, Policy> camera;
        PixelRect rect;
        WindowPoint cursor = {};
        IdPickOptions options = {};
        std::optional<Region> region = {};
    };

    [[nodiscard]] std::size_t slot_of(std::uint64_t nth) const {
        return static_cast<std::size_t>(nth % slots_.size());
    }

    /// Whether request `nth` can be read. One outside the viewport has no pixels, so it is ready at once.
    bool is_ready(std::uint64_t nth) {
        return slots_[slot_of(nth)]->rect.width == 0 || backend_.is_done(slot_of(nth));
    }

    bool is_discarded([[maybe_unused]] std::uint64_t nth) {
        if constexpr (requires { backend_.is_discarded(std::size_t{}); }) {
            return slots_[slot_of(nth)]->rect.width != 0 && backend_.is_discarded(slot_of(nth));
        } else {
            return false;
        }
    }

    template <class Source>
    Result<ReadStatus> start(Request request, const Source& source) {
        while (in_flight() > 0 && is_discarded(answered_)) {
            ++answered_;
        }
        if (in_flight() == slots_.size()) {
            return ReadStatus::ring_full;
        }
        const auto count = detail::count_pixels(request.rect);
        if (!count) {
            return count.error();
        }
        if (const Result<void> copied =
                *count == 0 ? Result<void>() : backend_.copy(slot_of(requested_), request.rect, source);
            !copied) {
            return copied.error();
        }
        slots_[slot_of(requested_++)] = std::move(request);
        return ReadStatus::pending;
    }

    /// Reads and answers the oldest request. If the read fails the request is still dropped, so that it does
    /// not block the rest.
    Result<Answer> finish() {
        const std::size_t slot = slot_of(answered_++);
        const Request& request = *slots_[slot];
        Answer answer{.request = answered_,
                      .camera = request.camera,
                      .image = {request.rect, std::vector<IdTexel>(*detail::count_pixels(request.rect))}};
        if (const auto read =
                answer.image.texels.empty() ? Result<void>() : backend_.read(slot, answer.image.texels);
            !read) {
            return read.error();
        }
        if (request.region) {
            answer.ids = *select_ids(request.camera, *request.region, answer.image.view());
        } else {
            answer.hit = pick_id(request.camera, request.cursor, answer.image.view(), request.options);
        }
        answer.status = answer.hit || !answer.ids.empty() ? ReadStatus::hit : ReadStatus::miss;
        return answer;
    }

    Backend backend_;
    std::vector<std::optional<Request>> slots_;
    std::uint64_t requested_ = 0;
    std::uint64_t answered_ = 0;
};

}  // namespace raypick
