#include <exception>
#include <iostream>

#include <CLI/CLI.hpp>

#include "suites.hpp"
#include "support/embree.hpp"
#include "support/paired.hpp"
#include "support/report.hpp"
#include "support/subjects.hpp"

int main(int argc, char** argv) try {
    benchmark::Initialize(&argc, argv);
    std::string chart;
    CLI::App app("Google Benchmark's own options work too.");
    app.add_option("--chart", chart, "Also draw the ratios to this SVG file");
    CLI11_PARSE(app, argc, argv);
    benchmark::AddCustomContext("peer", "Embree " RTC_VERSION_STRING);
    for (const bench::Subject& subject : bench::subjects()) {
        bench::add_build_benchmarks(subject);
        bench::add_ray_benchmarks(subject);
        bench::add_batch_benchmarks(subject);
    }
    bench::add_refit_benchmarks();
    bench::add_asset_benchmarks();
    bench::add_scene_benchmarks();
    bench::add_cliff_benchmarks();
    bench::add_field_benchmarks();
    bench::add_selection_benchmarks();
    bench::add_screen_benchmarks();
    bench::add_scan_benchmarks();
    bench::add_id_image_benchmark();
    bench::add_gpu_benchmarks();
    bench::add_compile_benchmarks();
    const bench::Results results = bench::run_all();
    bench::print_summary(results.figures);
    if (!chart.empty()) {
        bench::write_chart(results.figures, chart);
    }
    return results.passed ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
