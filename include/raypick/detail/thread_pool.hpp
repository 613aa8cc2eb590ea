// The threads behind `thread_executor`.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include <raypick/core/executor.hpp>

namespace raypick::detail {

/// One call of an executor, which threads take tasks from.
class SharedTasks {
public:
    std::atomic<unsigned> helpers = 0;  ///< Threads of the pool that are still at it.

    explicit SharedTasks(TaskView tasks) : tasks_(tasks) {}

    void take_part() {
#ifdef __cpp_exceptions
        try {
            run_the_rest();
        } catch (...) {
            if (!has_failed_.exchange(true)) {
                failure_ = std::current_exception();
            }
        }
#else
        run_the_rest();
#endif
    }

    /// Once no thread is at it.
    void rethrow() const {
        if (has_failed_) {
            std::rethrow_exception(failure_);
        }
    }

private:
    void run_the_rest() {
        for (std::size_t index = next_++; index < tasks_.size() && !has_failed_; index = next_++) {
            tasks_.run(index);
        }
    }

    TaskView tasks_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<bool> has_failed_ = false;
    std::exception_ptr failure_;
};

class ThreadPool {
public:
    ThreadPool() = default;
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    ~ThreadPool() {
        announce([this] { is_closing_ = true; });
        for (std::thread& thread : threads_) {
            thread.join();
        }
    }

    void add_thread() {
        threads_.emplace_back([this] { help(); });
    }

    /// The pool helps one caller at a time. Any other works alone, so a task may use the executor too.
    void run(TaskView tasks) {
        SharedTasks shared(tasks);
        const bool gets_help = !is_taken_.exchange(true);
        if (gets_help) {
            announce([&] { open_ = &shared; });
        }
        shared.take_part();
        if (gets_help) {
            const std::lock_guard lock(mutex_);
            open_ = nullptr;
            is_taken_ = false;
        }
        while (shared.helpers != 0) {
            std::this_thread::yield();
        }
        shared.rethrow();
    }

private:
    /// A build makes a dozen calls in quick succession, and waking a thread for each would cost more than it
    /// saves.
    static constexpr int yields_before_sleeping = 2000;

    template <class Change>
    void announce(Change change) {
        {
            const std::lock_guard lock(mutex_);
            change();
            ++round_;
        }
        news_.notify_all();
    }

    void help() {
        for (unsigned seen = 0;;) {
            for (int yields = 0; yields < yields_before_sleeping && round_ == seen; ++yields) {
                std::this_thread::yield();
            }
            std::unique_lock lock(mutex_);
            news_.wait(lock, [&] { return round_ != seen; });
            seen = round_;
            if (is_closing_) {
                return;
            }
            if (SharedTasks* const shared = open_) {
                ++shared->helpers;
                lock.unlock();
                shared->take_part();
                --shared->helpers;
            }
        }
    }

    std::mutex mutex_;
    std::condition_variable news_;
    std::atomic<unsigned> round_ = 0;
    std::atomic<bool> is_taken_ = false;
    SharedTasks* open_ = nullptr;
    bool is_closing_ = false;
    std::vector<std::thread> threads_;
};

}  // namespace raypick::detail
