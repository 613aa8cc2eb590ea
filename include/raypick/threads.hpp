// An Executor built on std::thread. It is not part of raypick.hpp, since not every platform has threads.
#pragma once

#include <memory>
#include <thread>

#include <raypick/core/executor.hpp>
#include <raypick/detail/thread_pool.hpp>

namespace raypick {

/// Returns an executor that runs tasks on `thread_count` threads, of which the caller's is one. The others
/// start at once, sleep when there is no work, and end with the last copy of the executor, so make one and
/// keep it. An exception from a task reaches the caller.
[[nodiscard]] inline Executor thread_executor(unsigned thread_count = std::thread::hardware_concurrency()) {
    const auto pool = std::make_shared<detail::ThreadPool>();
    for (unsigned started = 1; started < thread_count; ++started) {
        pool->add_thread();
    }
    return [pool](TaskView tasks) { pool->run(tasks); };
}

}  // namespace raypick
