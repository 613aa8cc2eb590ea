// A scene of meshes as two flat buffers for the trace shader. They are for upload, not for storage: their
// layout may change together with the shader.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <raypick/detail/gpu/entry_points.hpp>
#include <raypick/gpu/gpu_ray.hpp>
#include <raypick/scene/scene.hpp>

namespace raypick {

/// The BVHs of a scene's meshes. Export it again only when a shape is added or changed.
class FlatGeometry {
public:
    /// Exports every mesh of a scene. Fails if they take more than 4 GiB.
    template <VectorPolicy Policy>
    [[nodiscard]] static Result<FlatGeometry> create(const Scene<float, Policy>& scene) {
        auto exported = detail::SceneExport<detail::Deferred<float, Policy>>::geometry(detail_store(scene));
        return exported ? Result(FlatGeometry(*std::move(exported))) : exported.error();
    }

    /// The contents of storage buffer 0.
    [[nodiscard]] std::span<const std::byte> bytes() const { return detail::bytes_of(exported_.words); }

private:
    /// Gives the rest of the library access, by argument-dependent lookup.
    friend const detail::ExportedGeometry& detail_exported(const FlatGeometry& flat) {
        return flat.exported_;
    }

    RAYPICK_LAZY
    explicit FlatGeometry(detail::ExportedGeometry&& exported)
        : exported_(std::move(detail::deferred<Lazy>(exported))) {}

    detail::ExportedGeometry exported_;
};

/// A scene's visible objects, their transforms and layers, and the tree over them. Export it again when any
/// of those changes.
class FlatObjects {
public:
    /// Exports the objects on `layers`. Fails if one of them has a surface or a style that the shader cannot
    /// trace, or a shape that has changed since `geometry` was made, or if `geometry` is another scene's.
    template <VectorPolicy Policy>
    [[nodiscard]] static Result<FlatObjects> create(const Scene<float, Policy>& scene,
                                                    const FlatGeometry& geometry,
                                                    LayerMask layers = all_layers) {
        auto exported = detail::SceneExport<detail::Deferred<float, Policy>>::objects(
            detail_store(scene), detail_exported(geometry), layers);
        return exported ? Result(FlatObjects(*std::move(exported))) : exported.error();
    }

    /// The contents of storage buffer 1.
    [[nodiscard]] std::span<const std::byte> bytes() const { return detail::bytes_of(exported_.words); }

private:
    friend const detail::ExportedObjects& detail_exported(const FlatObjects& flat) { return flat.exported_; }

    RAYPICK_LAZY
    explicit FlatObjects(detail::ExportedObjects&& exported)
        : exported_(std::move(detail::deferred<Lazy>(exported))) {}

    detail::ExportedObjects exported_;
};

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/gpu/export_impl.hpp>
#endif
