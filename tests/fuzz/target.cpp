// The entry point. The first byte chooses a subject.
#include "input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    using namespace fuzz;
    constexpr std::array subjects{meshes,    scenes, cameras, selections,
                                  id_images, fields, changes, double_selections};
    if (size > 0) {
        Input in({bytes + 1, size - 1});
        subjects[bytes[0] % subjects.size()](in);
    }
    return 0;
}
