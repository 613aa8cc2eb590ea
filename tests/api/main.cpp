// The compatibility check: a program that uses every public name, as users write it. Add to it for each new
// name, and never change a line to make it compile. It needs no test framework, so that it runs on every
// platform.
#include "assets.hpp"
#include "backends.hpp"
#include "cameras.hpp"
#include "faces.hpp"
#include "fields.hpp"
#include "gpu.hpp"
#include "meshes.hpp"
#include "scenes.hpp"
#include "selection.hpp"
#include "shapes.hpp"
#include "styles.hpp"
#include "upkeep.hpp"

int main() {
#ifdef PROJECT_VERSION
    EXPECT(PROJECT_VERSION == text(RAYPICK_VERSION_MAJOR) + "." + text(RAYPICK_VERSION_MINOR) + "." +
                                  text(RAYPICK_VERSION_PATCH));
#endif
    use_conventions();
    use_camera<float>();
    use_camera<double>();
    use_diagnosis();
    use_shapes<float>();
    use_shapes<double>();
    use_meshes<float>();
    use_meshes<double>();
    use_executors();
    use_scene<float>();
    use_scene<double>();
    use_formats();
    use_changing_shapes<float>();
    use_changing_shapes<double>();
    use_skins<float>();
    use_skins<double>();
    use_allocators();
    use_picks();
    use_regions();
    use_scene_views();
    use_id_images();
    use_styles();
    use_faces();
    use_groups();
    use_thick_rays();
    use_drags();
    use_functions();
    use_voxels();
    use_grids();
    use_readback();
    use_compute();
    use_backends();
    use_upkeep();
    std::printf("%d checks, %d failed\n", checks, failures);
    return failures == 0 ? 0 : 1;
}
