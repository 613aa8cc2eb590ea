// Declares what gpu/flat_scene.hpp calls. The definitions are in export_impl.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <raypick/detail/scene/scene_store.hpp>
#include <raypick/detail/separate_compilation.hpp>

namespace raypick::detail {

struct ExportedGeometry {
    /// Where one mesh's arrays start, in words.
    struct Entry {
        ShapeVersion version;
        std::uint32_t nodes = 0;
        std::uint32_t leaves = 0;
    };

    std::vector<std::uint32_t> words;
    std::vector<Entry> entries;  ///< One for each shape index.
};

inline std::span<const std::byte> bytes_of(const std::vector<std::uint32_t>& words) {
    return {reinterpret_cast<const std::byte*>(words.data()), words.size() * sizeof(std::uint32_t)};
}

/// `T` is always `float`.
template <Scalar T>
struct SceneExport {
    static Result<ExportedGeometry> geometry(const SceneStore<T>& scene);
    static Result<std::vector<std::uint32_t>> objects(const SceneStore<T>& scene,
                                                      const ExportedGeometry& geometry, LayerMask layers);
};

}  // namespace raypick::detail
