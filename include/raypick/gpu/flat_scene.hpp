// A scene of meshes as two flat buffers for the trace shader. They are for upload, not for storage: their
// layout may change together with the shader.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include <raypick/scene/scene.hpp>

namespace raypick {

/// The most rays in one dispatch: every device allows this many work groups.
inline constexpr std::size_t max_gpu_rays = std::size_t{65'535} * 64;

/// A ray as the shader reads it.
struct GpuRay {
    std::array<float, 3> origin{};
    float t_min = 0;
    std::array<float, 3> direction{};
    float t_max = 0;
    LayerMask layers = all_layers;
    Cull cull = Cull::none;
    std::array<std::uint32_t, 2> detail_spare{};

    GpuRay() = default;
    GpuRay(const Ray<float>& ray, LayerMask on_layers = all_layers, Cull culled = Cull::none)
        : origin{ray.origin.x, ray.origin.y, ray.origin.z},
          t_min(ray.t_min),
          direction{ray.direction.x, ray.direction.y, ray.direction.z},
          t_max(ray.t_max),
          layers(on_layers),
          cull(culled) {}
};

/// A hit as the shader writes it. Its members mean what those of `Hit` do.
struct GpuHit {
    std::array<float, 3> normal{};
    float t = 0;
    std::array<float, 2> barycentric{};
    std::uint32_t id = 0;  ///< The object's `image_id`, or zero for a miss.
    std::uint32_t primitive = 0;
    std::uint32_t front_facing = 0;
    std::array<std::uint32_t, 3> detail_spare{};
};

namespace detail {

// The shader counts on these.
static_assert(sizeof(GpuRay) == 48 && sizeof(GpuHit) == 48 && max_tree_depth == 80);
static_assert(sizeof(Node<float>) == 4 * 128 && offsetof(Node<float>, used) == 4 * 112);
static_assert(sizeof(TriangleLeaf<float>) == 4 * 80 && offsetof(TriangleLeaf<float>, used) == 4 * 60);

inline constexpr std::size_t node_words = sizeof(Node<float>) / 4;

/// The shader counts words in 32 bits, and no device binds more than this many.
inline constexpr std::size_t max_gpu_words = std::size_t{1} << 30;

/// Returns the word at which the values start.
template <class Value>
std::uint32_t append_words(std::vector<std::uint32_t>& words, std::span<const Value> values) {
    const std::size_t start = words.size();
    words.resize(start + values.size_bytes() / 4);
    if (!values.empty()) {
        std::memcpy(&words[start], values.data(), values.size_bytes());
    }
    return static_cast<std::uint32_t>(start);
}

inline Result<void> check_buffer_size(std::size_t bytes, std::uint64_t limit) {
    return bytes <= limit
               ? Result<void>()
               : make_error(ErrorCode::too_large,
                            {"a buffer of ", bytes, " bytes is past this device's limit of ", limit});
}

/// What a tracer has been given: the geometry, then its objects, and only then rays.
class Uploads {
public:
    /// `upload()` returns a `Result<void>`.
    template <class Upload>
    Result<void> geometry(Upload upload) {
        return step(0, upload);
    }
    template <class Upload>
    Result<void> objects(Upload upload) {
        return step(1, upload);
    }
    template <class Upload>
    Result<void> rays(std::size_t count, Upload upload) {
        if (count > max_gpu_rays) {
            return make_error(ErrorCode::too_large,
                              {"there are ", count, " rays, and the limit is ", max_gpu_rays});
        }
        return step(2, upload);
    }

private:
    template <class Upload>
    Result<void> step(int nth, Upload upload) {
        if (done_ < nth) {
            return make_error(ErrorCode::invalid_argument,
                              {"upload the geometry, then its objects, before dispatching"});
        }
        Result<void> uploaded = upload();
        done_ = uploaded ? nth + 1 : done_;
        return uploaded;
    }

    int done_ = 0;
};

}  // namespace detail

/// The trees of a scene's meshes. Export it again only when a shape is added or changed.
class FlatGeometry {
public:
    /// Fails past 4 GiB.
    template <VectorPolicy Policy>
    [[nodiscard]] static Result<FlatGeometry> create(const Scene<float, Policy>& scene) {
        const auto& shapes = detail_data(scene).shapes;
        FlatGeometry flat;
        flat.entries_.resize(shapes.index_count());
        for (std::uint32_t index = 0; index < shapes.index_count(); ++index) {
            const detail::AnyShape* shape = shapes[index].shape.get();
            if (shape == nullptr || shape->kind != detail::ShapeKind::mesh) {
                continue;
            }
            const detail::MeshTree<float>& tree = *shape->float_tree;
            if (flat.words_.size() + (detail::bytes_held(tree.nodes) + detail::bytes_held(tree.leaves)) / 4 >
                detail::max_gpu_words) {
                return detail::make_error(ErrorCode::too_large, {"the scene's meshes take more than 4 GiB"});
            }
            flat.entries_[index] = {
                shapes[index].generation, shapes[index].revision,
                detail::append_words<detail::Node<float>>(flat.words_, tree.nodes),
                detail::append_words<detail::TriangleLeaf<float>>(flat.words_, tree.leaves)};
        }
        return flat;
    }

    /// For storage buffer 0.
    [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(words_)); }

private:
    friend class FlatObjects;

    struct Entry {
        std::uint32_t generation = 0;
        std::uint64_t revision = 0;
        std::uint32_t nodes = 0;
        std::uint32_t leaves = 0;
    };

    FlatGeometry() = default;

    std::vector<std::uint32_t> words_ =
        std::vector<std::uint32_t>(4);  ///< Never empty, so that it can be bound.
    std::vector<Entry> entries_;
};

/// A scene's visible objects, their transforms and layers, and the tree over them. Export it again when any
/// changes.
class FlatObjects {
public:
    /// Takes the objects on `layers`. Fails if one of them has a surface that the shader cannot trace, or a
    /// shape that has changed since `geometry` was made.
    template <VectorPolicy Policy>
    [[nodiscard]] static Result<FlatObjects> create(const Scene<float, Policy>& scene,
                                                    const FlatGeometry& geometry,
                                                    LayerMask layers = all_layers) {
        const detail::SceneData<float>& data = detail_data(scene);
        const auto& nodes = data.tree.nodes();
        if (detail::node_words * (nodes.size() + 2) + 16 * data.objects.index_count() >
            detail::max_gpu_words) {
            return detail::make_error(ErrorCode::too_large, {"the scene's objects take more than 4 GiB"});
        }
        std::vector<Record> records(data.objects.index_count());
        for (std::uint32_t index = 0; index < records.size(); ++index) {
            const detail::ObjectRecord& object = data.objects[index];
            if (!detail::is_drawn_on(object, layers) || !detail::is_surface(object.shape->kind)) {
                continue;
            }
            if (!object.shape->has_tree() || object.placement.extent == detail::Extent::flat ||
                !detail::SceneData<float>::world_box(object)) {
                return detail::make_error(
                    ErrorCode::invalid_argument,
                    {"object ", index, " is not a mesh, or is flattened or boundless: leave its layer out"});
            }
            const auto entry = object.shape_id.index < geometry.entries_.size()
                                   ? geometry.entries_[object.shape_id.index]
                                   : FlatGeometry::Entry{};
            if (entry.generation != object.shape_id.generation ||
                entry.revision != data.shapes[object.shape_id.index].revision) {
                return detail::make_error(ErrorCode::stale_id, {"the shape of object ", index,
                                                                " has changed: export the geometry again"});
            }
            records[index] = record_of(object, index, entry);
        }
        FlatObjects flat;
        detail::append_words<detail::Node<float>>(flat.words_, nodes);
        flat.words_.resize(detail::greater<std::size_t>(
            flat.words_.size(), 2 * detail::node_words));  // an empty scene gets an empty root
        const std::uint32_t first_record = detail::append_words<Record>(flat.words_, records);
        flat.words_[0] = first_record;
        return flat;
    }

    /// For storage buffer 1.
    [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(words_)); }

private:
    struct Record {
        std::array<float, 12> to_local{};  ///< The inverse's three columns, then the translation.
        std::uint32_t nodes = 0;
        std::uint32_t leaves = 0;
        LayerMask layers = 0;   ///< Zero for an object that is left out.
        std::uint32_t tag = 0;  ///< The `image_id`, above one bit that is set for a clockwise mesh.
    };

    FlatObjects() = default;

    static Record record_of(const detail::ObjectRecord& object, std::uint32_t index,
                            const FlatGeometry::Entry& entry) {
        const detail::InvertibleAffine& model = object.placement.model;
        Record record{{},
                      entry.nodes,
                      entry.leaves,
                      object.layers,
                      2 * (index + 1) + (object.shape->float_tree->front_face == Winding::clockwise ? 1 : 0)};
        for (int i = 0; i < 12; ++i) {
            record.to_local[static_cast<std::size_t>(i)] =
                static_cast<float>(i < 9 ? model.inverse_linear[i / 3][i % 3] : model.translation[i - 9]);
        }
        return record;
    }

    std::vector<std::uint32_t> words_ = std::vector<std::uint32_t>(detail::node_words);
};

}  // namespace raypick
