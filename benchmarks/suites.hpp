// Each of these registers the benchmarks of one file.
#pragma once

namespace bench {

void add_field_benchmarks();
void add_gpu_benchmarks();
void add_mesh_benchmarks();
void add_refit_benchmarks();
void add_scene_benchmarks();
void add_selection_benchmarks();

}  // namespace bench
