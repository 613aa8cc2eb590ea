// A scene with a cache of what has been drawn of it, for a brush or a growing marquee that queries many
// times.
#pragma once

#include <utility>

#include <raypick/detail/select/entry_points.hpp>
#include <raypick/scene/scene.hpp>
#include <raypick/select/select_options.hpp>

namespace raypick {

/// Pass a view to any `select_*` call in place of the scene and the options. It draws each part of the screen
/// the first time that a region touches it, and answers later regions there from its cache.
///
/// Its answers are those of the plain calls, and never stale: it draws afresh whenever the camera differs or
/// the scene has been edited. It cannot see inside `filter.accept`, so make a new view if that would answer
/// differently.
///
/// A view borrows the scene, and can be moved but not copied. A query changes it, so only one thread may use
/// it at a time.
template <Scalar T>
class SceneView {
public:
    template <VectorPolicy Policy>
    explicit SceneView(const Scene<T, Policy>& scene, SelectOptions<T> options = {})
        : scene_(&detail_store(scene)), options_(std::move(options)) {}

    template <VectorPolicy Policy>
    explicit SceneView(const Scene<T, Policy>&&, SelectOptions<T> = {}) = delete;

    [[nodiscard]] const SelectOptions<T>& options() const { return options_; }

private:
    friend detail::RegionTarget<T> detail_target(SceneView& view) {
        return {*view.scene_, view.options_, &view.cache_};
    }

    const detail::SceneStore<T>* scene_;
    SelectOptions<T> options_;
    detail::Owned<detail::TileCache> cache_;
};

}  // namespace raypick
