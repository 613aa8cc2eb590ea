#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>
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

class Summary : public benchmark::ConsoleReporter {
public:
    Summary() : ConsoleReporter(OO_None) {}

    void ReportRuns(const std::vector<Run>& runs) override {
        ConsoleReporter::ReportRuns(runs);
        for (const Run& run : runs) {
            passed_ = passed_ && !has_failed(run);
            const std::string& name = run.run_name.function_name;
            for (const auto& [counter, value] : run.counters) {
                if (counter == "ratio" || counter.ends_with("bytes")) {
                    figures_[name.substr(0, name.find('/')) + " " + counter].emplace(
                        value, name.substr(name.find('/') + 1));
                }
            }
        }
    }

    void Finalize() override {
        std::printf("\n%-44s %9s   %-30s %s\n", "A ratio is raypick's time over the peer's", "geomean",
                    "least", "greatest");
        for (const auto& [work, subjects] : figures_) {
            double log_sum = 0;
            for (const auto& [value, subject] : subjects) {
                log_sum += std::log(value);
            }
            std::printf("%-44s %9.3g   %-8.3g %-21s %-8.3g %s\n", work.c_str(),
                        std::exp(log_sum / static_cast<double>(subjects.size())), subjects.begin()->first,
                        subjects.begin()->second.c_str(), subjects.rbegin()->first,
                        subjects.rbegin()->second.c_str());
        }
    }

    [[nodiscard]] bool passed() const { return passed_; }

private:
    std::map<std::string, std::multimap<double, std::string>> figures_;
    bool passed_ = true;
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

bool run_and_summarise() {
    Summary summary;
    benchmark::RunSpecifiedBenchmarks(&summary);
    return summary.passed();
}

}  // namespace bench
