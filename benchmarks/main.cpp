#include <exception>
#include <iostream>

#include "suites.hpp"
#include "support/embree.hpp"
#include "support/paired.hpp"

int main(int argc, char** argv) try {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
        return 1;
    }
    benchmark::AddCustomContext("peer", "Embree " RTC_VERSION_STRING);
    bench::add_mesh_benchmarks();
    bench::add_refit_benchmarks();
    bench::add_scene_benchmarks();
    bench::add_field_benchmarks();
    bench::add_selection_benchmarks();
    bench::add_gpu_benchmarks();
    return bench::run_and_summarise() ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
