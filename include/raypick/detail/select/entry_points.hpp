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

/// The tiles that a `SceneView` has drawn. `CachedTiles` is the only implementation, and this base keeps the
/// rasteriser out of the public headers.
class TileCache {
public:
    virtual ~TileCache() = default;
};

/// The scene and the options that a region query runs on. All three members are borrowed.
template <Scalar T>
struct RegionTarget {
    const SceneStore<T>& scene;
    const SelectOptions<T>& options;
    /// This is null if drawn tiles are to be thrown away. The cache is empty until the first query.
    Owned<TileCache>* cache = nullptr;
};

/// The entry points of the screen queries. Each has the contract of the public call of the same name.
template <Scalar T>
struct ScreenQueries {
    static std::optional<Pick<T>> pick(const Lens& lens, WindowPoint cursor, const SceneStore<T>& scene,
                                       const PickOptions<T>& options);
    static std::vector<Pick<T>> pick_all(const Lens& lens, WindowPoint cursor, const SceneStore<T>& scene,
                                         const PickOptions<T>& options);
    static std::optional<Pick<T>> pick_next(const Lens& lens, WindowPoint cursor, const SceneStore<T>& scene,
                                            ObjectId previous, const PickOptions<T>& options);
    static std::optional<Pick<T>> pick(const Ray<T>& ray, const SceneStore<T>& scene,
                                       const RayPickOptions<T>& options);
    static std::vector<Pick<T>> pick_all(const Ray<T>& ray, const SceneStore<T>& scene,
                                         const RayPickOptions<T>& options);
    static std::optional<Pick<T>> pick_next(const Ray<T>& ray, const SceneStore<T>& scene, ObjectId previous,
                                            const RayPickOptions<T>& options);
    static std::optional<Snap<T>> snap(const Lens& lens, WindowPoint cursor, const SceneStore<T>& scene,
                                       const SnapOptions<T>& options);

    static Result<Selection<ObjectId>> select_objects(const Lens& lens, const RegionShape& region,
                                                      const RegionTarget<T>& target);
    static Result<Selection<GroupId>> select_groups(const Lens& lens, const RegionShape& region,
                                                    const RegionTarget<T>& target);
    static Result<Selection<std::uint32_t>> select_faces(const Lens& lens, const RegionShape& region,
                                                         const RegionTarget<T>& target, ObjectId object);
    static Result<Selection<std::uint32_t>> select_elements(const Lens& lens, const RegionShape& region,
                                                            const RegionTarget<T>& target, ObjectId object);
    static Result<Selection<ObjectElement>> select_all_elements(const Lens& lens, const RegionShape& region,
                                                                const RegionTarget<T>& target);

    static Result<IdImage> draw_ids(const Lens& lens, const SceneStore<T>& scene,
                                    const DrawIdsOptions<T>& options);
};

/// The entry points that also take a mesh, whose scalar may differ from the scene's.
template <Scalar T, Scalar Real>
struct MeshScreenQueries {
    static Result<Selection<std::uint32_t>> select_vertices(const Lens& lens, const RegionShape& region,
                                                            const RegionTarget<T>& target, ObjectId object,
                                                            const MeshView<Real>& mesh);
    static Result<Selection<Edge>> select_edges(const Lens& lens, const RegionShape& region,
                                                const RegionTarget<T>& target, ObjectId object,
                                                const MeshView<Real>& mesh);
};

/// Returns the ID that stands for the object at `index` in an ID image, where zero is the background.
constexpr std::uint32_t image_id_at(std::uint32_t index) {
    return index + 1;
}

}  // namespace raypick::detail
