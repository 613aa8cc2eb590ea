// Each of these registers the benchmarks of one file.
#pragma once

namespace bench {

void add_mesh_benchmarks();

}  // namespace bench
