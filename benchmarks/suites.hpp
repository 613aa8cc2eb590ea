// Each of these registers the benchmarks of one file.
#pragma once

namespace bench {

struct Subject;

void add_batch_benchmarks(const Subject& subject);
void add_build_benchmarks(const Subject& subject);
void add_ray_benchmarks(const Subject& subject);

void add_asset_benchmarks();
void add_cliff_benchmarks();
void add_compile_benchmarks();
void add_field_benchmarks();
void add_gpu_benchmarks();
void add_id_image_benchmark();
void add_refit_benchmarks();
void add_scan_benchmarks();
void add_scene_benchmarks();
void add_screen_benchmarks();
void add_selection_benchmarks();

}  // namespace bench
