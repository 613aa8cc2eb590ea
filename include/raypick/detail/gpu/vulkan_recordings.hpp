// Follows the commands that raypick records into the caller's Vulkan command buffers.
//
// The caller says when it has submitted, but not what. So each recording ends by setting an event, which
// shows whether it ran, and each submission is followed by an empty one with a fence, which shows when to
// look. The caller's own fences cannot serve, since it may reset them at any time.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <raypick/detail/gpu/recorded.hpp>
#include <raypick/detail/gpu/vulkan_buffer.hpp>
#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail::vk {

/// A recording is given up once this many submissions have finished without it, so that a frame which was
/// dropped without a word does not block a ring for good. It is well above any number of frames in flight.
inline constexpr std::uint64_t max_submissions_missed = 16;

/// The objects that some commands refer to, and so keep alive.
using Resources = std::vector<std::shared_ptr<const void>>;

/// The commands of one request or one dispatch.
struct Recording {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    VkEvent event{};
    Resources resources;
    std::uint64_t number = 0;              ///< Later recordings have higher numbers.
    std::uint64_t submissions_before = 0;  ///< How many submissions had been made when it was recorded.
    /// Its resources are released once this many submissions have finished, unless it is still `recorded`.
    std::uint64_t release_after = 0;
    RecordingStage stage = RecordingStage::recorded;  ///< It is `submitted` only once it has run.
    bool is_given_up = false;  ///< No answer is expected any more, though the commands could still run.
    VkResult result = VK_SUCCESS;
    std::shared_ptr<Recording> leaked = {};  ///< This points to the recording itself, to keep it for good.

    [[nodiscard]] bool has_run() const { return stage == RecordingStage::submitted; }
    [[nodiscard]] bool is_discarded() const {
        return stage == RecordingStage::discarded || (is_given_up && !has_run());
    }
};

class Recordings {
public:
    explicit Recordings(const Device& device) : device_(device) {}
    Recordings(const Recordings&) = delete;
    Recordings& operator=(const Recordings&) = delete;

    /// Waits for what was submitted. What a command buffer may still use is never destroyed, since submitting
    /// it would then crash; the device frees that when it is destroyed itself.
    ~Recordings() {
        wait_for_all();
        check_events([](const Recording&) { return true; });
        for (const auto& recording : live_) {
            if (recording->stage == RecordingStage::recorded && !recording->is_given_up) {
                recording->leaked = recording;
            } else {
                release(*recording);
            }
        }
        for (VkEvent event : spare_events_) {
            device_.DestroyEvent(device_.handle, event, nullptr);
        }
        for (VkFence fence : spare_fences_) {
            device_.DestroyFence(device_.handle, fence, nullptr);
        }
    }

    /// Returns `buffer` if it has room for `size` bytes and no commands can still use it, and otherwise a new
    /// one. It may be null.
    [[nodiscard]] Result<std::shared_ptr<Buffer>> reuse_or_create(const std::shared_ptr<Buffer>& buffer,
                                                                  MemoryLocation location,
                                                                  VkDeviceSize size) const {
        bool is_reusable = buffer && buffer->capacity() >= size;
        for (const auto& recording : live_) {
            for (const auto& resource : recording->resources) {
                is_reusable &= resource != buffer || recording->stage != RecordingStage::recorded;
            }
        }
        return is_reusable ? Result(buffer) : Buffer::create(device_, location, size);
    }

    /// Calls `record()`, which adds to `commands` and uses `resources`. If it fails, nothing is recorded.
    template <class Record>
    Result<std::shared_ptr<Recording>> add(VkCommandBuffer commands, Resources resources, Record record) {
        if (commands == VK_NULL_HANDLE) {
            return make_error(ErrorCode::invalid_argument, {"the command buffer is null"});
        }
        const auto event = take(spare_events_, device_.MakeEvent,
                                VkEventCreateInfo{VK_STRUCTURE_TYPE_EVENT_CREATE_INFO, nullptr, 0});
        if (!event) {
            return event.error();
        }
        live_.push_back(std::make_shared<Recording>(
            Recording{commands, *event, std::move(resources), ++recording_count_, submissions_made()}));
        record();
        device_.CmdSetEvent(commands, *event, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
        return live_.back();
    }

    Result<void> submitted(VkQueue queue) {
        poll();
        if (live_.empty()) {
            return {};
        }
        const auto fence = take(spare_fences_, device_.CreateFence,
                                VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, 0});
        if (!fence) {
            return fence.error();
        }
        const VkResult result = device_.QueueSubmit(queue, 0, nullptr, *fence);
        (result == VK_SUCCESS ? fences_ : spare_fences_).push_back(*fence);
        if (result == VK_ERROR_DEVICE_LOST) {
            fail_all(result);
        }
        return check(result, "submit a fence");
    }

    void discarded(VkCommandBuffer commands) {
        // An earlier use of the same command buffer may have run, and not have been noticed yet.
        check_events([commands](const Recording& recording) { return recording.commands == commands; });
        discard_first(live_.size(), commands);
        release_finished();
    }

    /// Never waits. A lost device counts as done, so that the read that follows reports it.
    [[nodiscard]] bool is_done(const Recording& recording) {
        poll();
        return recording.has_run() || recording.is_discarded();
    }

    /// Waits until `recording` is done. Fails if it has not been submitted, unless a later one has.
    Result<void> wait(Recording& recording) {
        while (!is_done(recording) && finish_oldest_submission(UINT64_MAX)) {
        }
        recording.is_given_up |= recording.number < newest_run_;
        return is_done(recording) ? check(recording.result, "wait for a fence") : not_submitted_error();
    }

    void wait_for_all() {
        while (finish_oldest_submission(UINT64_MAX)) {
        }
    }

private:
    [[nodiscard]] std::uint64_t submissions_made() const { return submissions_finished_ + fences_.size(); }

    /// Returns an unsignalled event or fence: one of `spare`, or else a new one.
    template <class Handle, class Call, class Info>
    Result<Handle> take(std::vector<Handle>& spare, Call create, const Info& info) const {
        Handle handle{};
        if (spare.empty()) {
            const auto made = check(device_.create(create, info, handle), "make an event or a fence");
            return made ? Result(handle) : made.error();
        }
        handle = spare.back();
        spare.pop_back();
        return handle;
    }

    void poll() {
        while (finish_oldest_submission(0)) {
        }
    }

    /// Returns false if no submission is in flight, or if the oldest does not finish within the timeout.
    bool finish_oldest_submission(std::uint64_t timeout_ns) {
        const VkResult result =
            fences_.empty() ? VK_TIMEOUT
                            : device_.WaitForFences(device_.handle, 1, fences_.data(), VK_TRUE, timeout_ns);
        if (result == VK_TIMEOUT) {
            return false;
        }
        device_.ResetFences(device_.handle, 1, fences_.data());
        spare_fences_.push_back(fences_.front());
        fences_.erase(fences_.begin());
        ++submissions_finished_;
        if (result != VK_SUCCESS) {
            fail_all(result);
        }
        check_events([this](const Recording& recording) {
            return recording.submissions_before < submissions_finished_;
        });
        for (const auto& recording : live_) {
            recording->is_given_up |=
                recording->submissions_before + max_submissions_missed <= submissions_finished_;
        }
        release_finished();
        return true;
    }

    /// Finds which of the recordings that `is_chosen` have run. It goes from the newest to the oldest, so
    /// that an older one is looked at only after a newer one in the same command buffer was seen to have run.
    /// If it has not run by then, that command buffer was reset in between.
    template <class Predicate>
    void check_events(Predicate is_chosen) {
        std::vector<std::size_t> have_run;
        for (std::size_t i = live_.size(); i-- > 0;) {
            Recording& recording = *live_[i];
            const VkResult status = recording.stage == RecordingStage::recorded && is_chosen(recording)
                                        ? device_.GetEventStatus(device_.handle, recording.event)
                                        : VK_EVENT_RESET;
            if (status != VK_EVENT_RESET) {
                finish(recording, status == VK_EVENT_SET ? VK_SUCCESS : status);
                have_run.push_back(i);
            }
        }
        for (const std::size_t i : have_run) {
            discard_first(i, live_[i]->commands);
        }
    }

    void finish(Recording& recording, VkResult result) {
        newest_run_ = greater(newest_run_, recording.number);
        recording.stage = RecordingStage::submitted;
        recording.result = result;
        // The caller may have submitted it and not have said so yet, so only the next fence is sure to follow
        // it.
        recording.release_after = submissions_made() + 1;
    }

    void fail_all(VkResult result) {
        for (const auto& recording : live_) {
            if (recording->stage == RecordingStage::recorded) {
                finish(*recording, result);
            }
        }
    }

    /// Discards those of the first `count` recordings that are in `commands` and have not run.
    void discard_first(std::size_t count, VkCommandBuffer commands) {
        for (std::size_t i = 0; i < count; ++i) {
            if (live_[i]->commands == commands && live_[i]->stage == RecordingStage::recorded) {
                live_[i]->stage = RecordingStage::discarded;
            }
        }
    }

    void release(Recording& recording) {
        device_.ResetEvent(device_.handle, recording.event);
        spare_events_.push_back(recording.event);
        recording.resources.clear();
    }

    void release_finished() {
        std::erase_if(live_, [this](const auto& recording) {
            const bool is_finished = recording->stage != RecordingStage::recorded &&
                                     recording->release_after <= submissions_finished_;
            if (is_finished) {
                release(*recording);
            }
            return is_finished;
        });
    }

    const Device& device_;
    std::vector<std::shared_ptr<Recording>>
        live_;                     ///< These still hold their resources. The oldest is first.
    std::vector<VkFence> fences_;  ///< One for each submission in flight. The oldest is first.
    std::uint64_t submissions_finished_ = 0;
    std::uint64_t recording_count_ = 0;
    std::uint64_t newest_run_ = 0;  ///< The number of the newest recording that has run.
    std::vector<VkEvent> spare_events_;
    std::vector<VkFence> spare_fences_;
};

}  // namespace raypick::detail::vk
