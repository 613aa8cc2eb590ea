// The hook through which builds and batches of rays run on an engine's own job system.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>

#include <raypick/detail/compiler.hpp>

namespace raypick {

/// A view of numbered tasks that may run at the same time. It borrows them, and is as cheap to copy as a
/// pointer.
class TaskView {
public:
    /// `work(index)` runs one task. `work` must outlive the view.
    template <std::invocable<std::size_t> Work>
    TaskView(std::size_t count, const Work& work)
        : count_(count),
          work_(&work),
          run_([](const void* erased, std::size_t index) { (*static_cast<const Work*>(erased))(index); }) {}

    [[nodiscard]] std::size_t size() const { return count_; }

    /// Runs one task. `index` must be less than `size()`.
    void run(std::size_t index) const { run_(work_, index); }

private:
    std::size_t count_;
    const void* work_;
    void (*run_)(const void*, std::size_t);
};

/// A function that runs each of the tasks once, in any order and on any threads, and returns when all are
/// done. With an empty executor the tasks run on the calling thread. Results never depend on the executor.
/// `<raypick/threads.hpp>` provides one that uses `std::thread`.
using Executor = std::function<void(TaskView tasks)>;

}  // namespace raypick
