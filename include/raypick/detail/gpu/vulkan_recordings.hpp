// Follows the commands that raypick records into the caller's Vulkan command buffers.
//
// The caller says when it has submitted, but not what. So each recording ends by writing a marker to host
// memory, which shows whether it ran, and each submission is followed by an empty one with a fence, which
// shows when to look. The caller's own fences cannot serve, since it may reset them at any time. Nor can an
// event be the marker, since transfer queues and portability drivers have none.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <raypick/detail/gpu/recorded.hpp>
#include <raypick/detail/gpu/vulkan_buffer.hpp>
#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail::vk {

/// A marker's buffer holds these two words. The last command of a recording copies the first over the second.
using MarkerWords = std::array<std::uint32_t, 2>;

/// The objects that some commands refer to, and so keep alive.
using Resources = std::vector<std::shared_ptr<const void>>;

/// The commands of one request or one dispatch.
struct Recording {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    std::shared_ptr<Buffer> marker;
    Resources resources;
    std::uint64_t number = 0;              ///< Later recordings have higher numbers.
    std::uint64_t submissions_before = 0;  ///< How many submissions had been made when it was recorded.
    std::uint64_t give_up_after = 0;       ///< It is given up once this many have finished.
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
    /// that would then crash.
    ~Recordings() {
        wait_for_all();
        check_markers([](const Recording&) { return true; });
        for (const auto& recording : live_) {
            if (recording->stage == RecordingStage::recorded) {
                recording->leaked = recording;
            }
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

    /// Calls `record()`, which adds copies for the host to `commands` and uses `resources`. If it fails,
    /// nothing is recorded.
    template <class Record>
    Result<std::shared_ptr<Recording>> add(VkCommandBuffer commands, Resources resources, Record record) {
        if (commands == VK_NULL_HANDLE) {
            return make_error(ErrorCode::invalid_argument, {"the command buffer is null"});
        }
        const auto marker = take_marker();
        if (!marker) {
            return marker.error();
        }
        live_.push_back(std::make_shared<Recording>(Recording{commands, *marker, std::move(resources),
                                                              ++recording_count_, submissions_made(),
                                                              submissions_made() + max_submissions_missed}));
        record();
        // A fence alone does not make writes visible to the host. The first barrier also puts the marker
        // last.
        constexpr VkPipelineStageFlags copying = VK_PIPELINE_STAGE_TRANSFER_BIT;
        constexpr VkAccessFlags written = VK_ACCESS_TRANSFER_WRITE_BIT;
        const VkBufferCopy word{0, sizeof(std::uint32_t), sizeof(std::uint32_t)};
        device_.memory_barrier(commands, copying, written, copying | VK_PIPELINE_STAGE_HOST_BIT,
                               written | VK_ACCESS_HOST_READ_BIT);
        device_.CmdCopyBuffer(commands, (*marker)->handle(), (*marker)->handle(), 1, &word);
        device_.memory_barrier(commands, copying, written, VK_PIPELINE_STAGE_HOST_BIT,
                               VK_ACCESS_HOST_READ_BIT);
        return live_.back();
    }

    Result<void> submitted(VkQueue queue) {
        poll();
        if (live_.empty()) {
            return {};
        }
        if (spare_fences_.empty()) {
            const VkFenceCreateInfo info{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, 0};
            VkFence fence{};
            if (auto made = check(device_.create(device_.CreateFence, info, fence), "make a fence"); !made) {
                return made;
            }
            spare_fences_.push_back(fence);
        }
        const VkResult result = device_.QueueSubmit(queue, 0, nullptr, spare_fences_.back());
        if (result == VK_SUCCESS) {
            fences_.push_back(spare_fences_.back());
            spare_fences_.pop_back();
        }
        if (result == VK_ERROR_DEVICE_LOST) {
            fail_all(result);
        }
        return check(result, "submit a fence");
    }

    void discarded(VkCommandBuffer commands) {
        // An earlier use of the same command buffer may have run, and not have been noticed yet.
        check_markers([commands](const Recording& recording) { return recording.commands == commands; });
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

    /// Returns a marker that has not been written: a spare one, or else a new one.
    Result<std::shared_ptr<Buffer>> take_marker() {
        auto marker = reuse_or_create(spare_markers_.empty() ? nullptr : spare_markers_.back(),
                                      MemoryLocation::host, sizeof(MarkerWords));
        if (!marker) {
            return marker;
        }
        if (!spare_markers_.empty()) {
            spare_markers_.pop_back();
        }
        const MarkerWords unwritten{1, 0};
        const auto cleared = (*marker)->write(std::as_bytes(std::span(unwritten)));
        return cleared ? marker : cleared.error();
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
        check_markers([this](const Recording& recording) {
            return recording.submissions_before < submissions_finished_;
        });
        for (const auto& recording : live_) {
            recording->is_given_up |= recording->give_up_after <= submissions_finished_;
        }
        release_finished();
        return true;
    }

    /// Finds which of the recordings that `is_chosen` have run. It goes from the newest to the oldest, so
    /// that an older one is looked at only after a newer one in the same command buffer was seen to have run.
    /// If it has not run by then, that command buffer was reset in between.
    template <class Predicate>
    void check_markers(Predicate is_chosen) {
        std::vector<std::size_t> have_run;
        for (std::size_t i = live_.size(); i-- > 0;) {
            Recording& recording = *live_[i];
            MarkerWords words{};
            if (recording.stage == RecordingStage::recorded && is_chosen(recording) &&
                recording.marker->read(std::as_writable_bytes(std::span(words))) && words[1] == 1) {
                finish(recording, VK_SUCCESS);
                have_run.push_back(i);
            }
        }
        for (const std::size_t i : have_run) {
            discard_first(i, live_[i]->commands);
        }
        // Those that were recorded later are still waiting their turn.
        for (std::size_t i = have_run.empty() ? live_.size() : have_run.back(); i < live_.size(); ++i) {
            live_[i]->give_up_after = submissions_made() + max_submissions_missed;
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

    void release_finished() {
        std::erase_if(live_, [this](const auto& recording) {
            const bool is_finished = recording->stage != RecordingStage::recorded &&
                                     recording->release_after <= submissions_finished_;
            if (is_finished) {
                spare_markers_.push_back(std::move(recording->marker));
                recording->resources.clear();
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
    std::vector<std::shared_ptr<Buffer>> spare_markers_;
    std::vector<VkFence> spare_fences_;
};

}  // namespace raypick::detail::vk
