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

/// The tasks of one call of an executor, which several threads take from.
class SharedTasks {
public:
    /// The number of the pool's threads that are running these tasks.
    std::atomic<unsigned> active_workers = 0;

    explicit SharedTasks(TaskView tasks) : tasks_(tasks) {}

    /// Runs tasks until none are left or one throws. The first exception is kept for `rethrow`.
    void work() {
#ifdef __cpp_exceptions
        try {
            run_remaining();
        } catch (...) {
            if (!has_failed_.exchange(true)) {
                failure_ = std::current_exception();
            }
        }
#else
        run_remaining();
#endif
    }

    /// Rethrows the first exception from a task, if there was one. Every thread must have finished.
    void rethrow() const {
        if (has_failed_) {
            std::rethrow_exception(failure_);
        }
    }

private:
    void run_remaining() {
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
        update_and_notify([this] { is_closing_ = true; });
        for (std::thread& thread : threads_) {
            thread.join();
        }
    }

    void add_thread() {
        threads_.emplace_back([this] { worker_loop(); });
    }

    /// Runs the tasks and waits for them. The pool serves one caller at a time. Any other caller runs its
    /// tasks alone, so a task may use the executor too.
    void run(TaskView tasks) {
        SharedTasks shared(tasks);
        const bool has_workers = !is_busy_.exchange(true);
        if (has_workers) {
            update_and_notify([&] { current_tasks_ = &shared; });
        }
        shared.work();
        if (has_workers) {
            const std::lock_guard lock(mutex_);
            current_tasks_ = nullptr;
            is_busy_ = false;
        }
        while (shared.active_workers != 0) {
            std::this_thread::yield();
        }
        shared.rethrow();
    }

private:
    /// How long an idle worker spins before it sleeps. A build makes a dozen calls in quick succession, and
    /// waking a thread for each would cost more than it saves. The number is tuned, and trades idle processor
    /// time against that latency.
    static constexpr int yields_before_sleeping = 2000;

    /// Applies `change` under the lock, and wakes the workers.
    template <class Change>
    void update_and_notify(Change change) {
        {
            const std::lock_guard lock(mutex_);
            change();
            ++generation_;
        }
        wake_.notify_all();
    }

    void worker_loop() {
        for (unsigned seen = 0;;) {
            for (int yields = 0; yields < yields_before_sleeping && generation_ == seen; ++yields) {
                std::this_thread::yield();
            }
            std::unique_lock lock(mutex_);
            wake_.wait(lock, [&] { return generation_ != seen; });
            seen = generation_;
            if (is_closing_) {
                return;
            }
            if (SharedTasks* const shared = current_tasks_) {
                ++shared->active_workers;
                lock.unlock();
                shared->work();
                --shared->active_workers;
            }
        }
    }

    std::mutex mutex_;
    std::condition_variable wake_;
    std::atomic<unsigned> generation_ = 0;
    std::atomic<bool> is_busy_ = false;
    SharedTasks* current_tasks_ = nullptr;
    bool is_closing_ = false;
    std::vector<std::thread> threads_;
};

}  // namespace raypick::detail
