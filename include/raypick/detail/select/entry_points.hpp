// Declares what the public headers of select/ call. The definitions are in the files that end in _impl.hpp.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <raypick/core/fwd.hpp>
#include <raypick/detail/owned.hpp>
#include <raypick/detail/scene/scene_store.hpp>
#include <raypick/detail/screen/region_shape.hpp>
#include <raypick/detail/separate_compilation.hpp>
#include <raypick/select/selection.hpp>
#include <raypick/view/camera.hpp>

namespace raypick::detail {

/// What a `SceneView` has drawn. `KeptTiles` is the only kind.
class TileCache {
public:
    virtual ~TileCache() = default;
};

/// What a region is asked of. It borrows all three.
template <Scalar T>
struct RegionTarget {
    const SceneStore<T>& scene;
    const SelectOptions<T>& options;
    /// Null if what is drawn is to be thrown away. It holds nothing until the first query.
    Owned<TileCache>* cache = nullptr;
};

/// The questions asked of a scene on the screen, with the contracts of the public calls of the same names.
template <Scalar T>
struct ScreenQueries {
    static std::optional<Pick<T>> pick(const Lens& lens, WindowPoint cursor, const SceneStore<T>& scene,
                                       const PickOptions<T>& options);
    static std::vector<Pick<T>> pick_all(const Lens& lens, WindowPoint cursor, const SceneStore<T>& scene,
                                         const PickOptions<T>& options);
    static std::optional<Pick<T>> pick_next(const Lens& lens, WindowPoint cursor, const SceneStore<T>& scene,
                                            ObjectId previous, const PickOptions<T>& options);
    static std::optional<Snap<T>> snap(const Lens& lens, WindowPoint cursor, const SceneStore<T>& scene,
                                       const SnapOptions<T>& options);

    static Result<Selection<ObjectId>> select_objects(const Lens& lens, const RegionShape& region,
                                                      const RegionTarget<T>& target);
    static Result<Selection<std::uint32_t>> select_elements(const Lens& lens, const RegionShape& region,
                                                            const RegionTarget<T>& target, ObjectId object);
    static Result<Selection<ObjectElement>> select_all_elements(const Lens& lens, const RegionShape& region,
                                                                const RegionTarget<T>& target);

    static Result<IdImage> draw_ids(const Lens& lens, const SceneStore<T>& scene,
                                    const DrawIdsOptions<T>& options);
};

/// Likewise, the questions that also take a mesh, whose scalar may differ from the scene's.
template <Scalar T, Scalar Real>
struct MeshScreenQueries {
    static Result<Selection<std::uint32_t>> select_vertices(const Lens& lens, const RegionShape& region,
                                                            const RegionTarget<T>& target, ObjectId object,
                                                            const MeshView<Real>& mesh);
    static Result<Selection<Edge>> select_edges(const Lens& lens, const RegionShape& region,
                                                const RegionTarget<T>& target, ObjectId object,
                                                const MeshView<Real>& mesh);
};

/// What stands for the object at `index` in an ID image, where zero is the background.
constexpr std::uint32_t image_id_at(std::uint32_t index) {
    return index + 1;
}

}  // namespace raypick::detail
