// Declares what gpu/flat_scene.hpp calls. The definitions are in export_impl.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <raypick/detail/scene/scene_store.hpp>
#include <raypick/detail/separate_compilation.hpp>

namespace raypick::detail {

/// The contents of the geometry buffer, in 32-bit words, and where each mesh is in it.
struct ExportedGeometry {
    /// Where one mesh's arrays start, in words.
    struct Entry {
        ShapeVersion version;
        std::uint32_t nodes = 0;
        std::uint32_t leaves = 0;

        friend bool operator==(const Entry&, const Entry&) = default;
    };

    std::vector<std::uint32_t> words;
    std::vector<Entry> entries;  ///< There is one entry for each shape index.
};

/// The contents of the objects buffer, in 32-bit words, and where it expects each mesh that it uses.
struct ExportedObjects {
    struct Mesh {
        std::uint32_t shape = 0;  ///< The shape's index.
        ExportedGeometry::Entry entry;
    };

    std::vector<std::uint32_t> words;
    std::vector<Mesh> meshes;
};

inline std::span<const std::byte> bytes_of(const std::vector<std::uint32_t>& words) {
    return {reinterpret_cast<const std::byte*>(words.data()), words.size() * sizeof(std::uint32_t)};
}

/// Exports a scene for the trace shader. `T` is always `float`, and is a parameter only so that the
/// definitions can be compiled separately.
template <Scalar T>
struct SceneExport {
    static Result<ExportedGeometry> geometry(const SceneStore<T>& scene);
    static Result<ExportedObjects> objects(const SceneStore<T>& scene, const ExportedGeometry& geometry,
                                           LayerMask layers);
};

}  // namespace raypick::detail
