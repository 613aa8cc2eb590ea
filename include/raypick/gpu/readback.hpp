// Reads an ID attachment back without waiting for the GPU. It knows no graphics API: a backend supplies the
// copy and the fence.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <raypick/select/id_queries.hpp>

namespace raypick {

/// Besides these, a backend has `Result<void> copy(slot, PixelRect, source)`, which starts copying a
/// rectangle of `IdTexel`s into a slot, and sets a fence after it. Slots are small numbers, and one is reused
/// only once it is done.
template <class Backend>
concept ReadbackBackend = requires(Backend& backend, std::size_t slot, std::span<IdTexel> texels) {
    { backend.is_done(slot) } -> std::same_as<bool>;  // never waits
    { backend.wait(slot) } -> std::same_as<Result<void>>;
    {
        backend.read(slot, texels)
        } -> std::same_as<Result<void>>;  // rows in the framebuffer's order, unpadded
};

enum class ReadStatus {
    idle,       ///< Nothing has been asked.
    pending,    ///< The GPU has not got there yet.
    ring_full,  ///< The request was not made, since every slot is in flight.
    miss,
    hit,
};

/// Everything but `status` is set only for a `miss` or a `hit`.
template <Scalar T, VectorPolicy Policy = ColumnVectors>
struct Readback {
    ReadStatus status = ReadStatus::idle;
    std::uint64_t request = 0;                     ///< Which it answers: they count from 1.
    std::optional<Camera<T, Policy>> camera = {};  ///< As it was when the request was made.
    std::optional<IdHit<T>> hit = {};              ///< For a cursor.
    Selection<std::uint32_t> ids = {};             ///< For a region.
    IdImage image = {};                            ///< The pixels, for any other question.

    /// Whether it answers a request, with a `hit` or a `miss`. Until then, a hover keeps its last answer.
    [[nodiscard]] bool has_arrived() const { return status == ReadStatus::hit || status == ReadStatus::miss; }
};

/// Requests are answered in the order made. The attachment may be resized, or the ring destroyed, at any
/// time.
template <ReadbackBackend Backend, Scalar T = float, VectorPolicy Policy = ColumnVectors>
class ReadbackRing {
public:
    using Answer = Readback<T, Policy>;

    /// One slot for each frame that may be in flight, and one to spare, is enough for a request on every
    /// frame.
    explicit ReadbackRing(Backend backend, std::size_t slot_count = 4)
        : backend_(std::move(backend)), slots_(detail::clamped<std::size_t>(slot_count, 1, 1024)) {}

    /// Asks what is under a cursor in the image that `camera` has just drawn. Gives `pending` or `ring_full`.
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

    /// The oldest request's answer, or `pending`, or `idle`. It never waits.
    Result<Answer> poll() {
        if (in_flight() == 0 || !is_ready(answered_)) {
            return Answer{in_flight() == 0 ? ReadStatus::idle : ReadStatus::pending};
        }
        return finish();
    }

    /// As `poll`, but it drops every answer except the newest that is ready, as hovering wants.
    Result<Answer> poll_newest() {
        while (in_flight() > 1 && is_ready(answered_) && is_ready(answered_ + 1)) {
            ++answered_;
        }
        return poll();
    }

    /// Waits for the newest request, as a click may, and drops those before it.
    Result<Answer> wait() {
        for (std::uint64_t nth = answered_; nth < requested_; ++nth) {
            if (const auto waited = is_ready(nth) ? Result<void>() : backend_.wait(slot_of(nth)); !waited) {
                return waited.error();
            }
        }
        return poll_newest();
    }

    [[nodiscard]] std::size_t in_flight() const { return static_cast<std::size_t>(requested_ - answered_); }
    [[nodiscard]] Backend& backend() { return backend_; }

private:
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

    /// A request outside the viewport has no pixels. It takes its turn, and misses.
    bool is_ready(std::uint64_t nth) {
        return slots_[slot_of(nth)]->rect.width == 0 || backend_.is_done(slot_of(nth));
    }

    template <class Source>
    Result<ReadStatus> start(Request request, const Source& source) {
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

    /// A request that cannot be read is dropped, so that it does not block the rest.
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
