// Runs work on an Executor, or on the calling thread if there is none.
#pragma once

#include <cstddef>

#include <raypick/core/executor.hpp>

namespace raypick::detail {

inline void run_tasks(const Executor& executor, TaskView tasks) {
    if (executor && tasks.size() > 1) {
        executor(tasks);
        return;
    }
    for (std::size_t index = 0; index < tasks.size(); ++index) {
        tasks.run(index);
    }
}

/// The most tasks that `run_in_chunks` makes. More would balance threads better and cost more to schedule.
/// The number is tuned.
inline constexpr std::size_t max_chunks = 256;

struct Chunk {
    std::size_t index;  ///< It is less than `max_chunks`.
    std::size_t first;
    std::size_t end;
};

/// Calls `work(chunk)` for chunks that cover 0 to `count`. Each but the last is a multiple of `grain`
/// long.
template <class Work>
void run_in_chunks(const Executor& executor, std::size_t count, std::size_t grain, const Work& work) {
    const std::size_t length = grain * (1 + count / grain / max_chunks);
    run_tasks(executor, {(count + length - 1) / length, [&](std::size_t index) {
                             const std::size_t first = index * length;
                             work(Chunk{index, first, count - first < length ? count : first + length});
                         }});
}

}  // namespace raypick::detail
