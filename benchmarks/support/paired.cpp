#include <algorithm>
#include <chrono>
#include <vector>

#include "support/paired.hpp"

namespace bench {
namespace {

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

// Google Benchmark 1.8 renamed the field that marks a failed run.
template <class Run>
bool has_failed(const Run& run) {
    if constexpr (requires { run.error_occurred; }) {
        return run.error_occurred;
    } else {
        return static_cast<bool>(run.skipped);
    }
}

class Recorder : public benchmark::ConsoleReporter {
public:
    Results results;

    Recorder() : ConsoleReporter(OO_None) {}

    void ReportRuns(const std::vector<Run>& runs) override {
        ConsoleReporter::ReportRuns(runs);
        for (const Run& run : runs) {
            results.passed = results.passed && !has_failed(run);
            const std::string& name = run.run_name.function_name;
            for (const auto& [counter, value] : run.counters) {
                if (counter.ends_with("ratio") || counter == "seconds" || counter == "hit_share" ||
                    counter.ends_with("bytes")) {
                    results.figures[name.substr(0, name.find('/')) + " " + counter].emplace(
                        value, name.substr(name.find('/') + 1));
                }
            }
        }
    }
};

}  // namespace

double seconds(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void add(const std::string& work, const std::string& subject, int pairs,
         const std::function<void(benchmark::State&)>& body) {
    benchmark::RegisterBenchmark((work + "/" + subject).c_str(), body)
        ->Iterations(pairs)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
}

void compare(benchmark::State& state, double items, const Timed& raypick, const Timed& peer) {
    std::vector<double> ours;
    std::vector<double> theirs;
    std::vector<double> ratios;
    while (state.KeepRunning()) {
        ours.push_back(raypick());
        theirs.push_back(peer());
        ratios.push_back(ours.back() / theirs.back());
        state.SetIterationTime(ours.back());
    }
    state.counters["ratio"] = median(ratios);
    state.counters["raypick_ns"] = median(ours) * 1e9 / items;
    state.counters["peer_ns"] = median(theirs) * 1e9 / items;
}

Results run_all() {
    Recorder recorder;
    benchmark::RunSpecifiedBenchmarks(&recorder);
    return recorder.results;
}

}  // namespace bench
