// Writes a scene in the layout that the trace shader reads.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include <raypick/detail/scene/participation.hpp>
#include <raypick/detail/select/entry_points.hpp>
#include <raypick/gpu/flat_scene.hpp>

namespace raypick::detail {

/// The shader reads its buffers in 32-bit words.
inline constexpr std::size_t word_bytes = sizeof(std::uint32_t);

// The shader in gpu/trace_shader.hpp has its own copies of these sizes and offsets.
static_assert(sizeof(GpuRay) == 48 && sizeof(GpuHit) == 48 && max_tree_depth == 80);
static_assert(sizeof(Node<float>) == word_bytes * 128 && offsetof(Node<float>, used) == word_bytes * 112);
static_assert(sizeof(TriangleLeaf<float>) == word_bytes * 64 && leaf_number_bits == 312 &&
              sizeof(LeafVertices<float>) + sizeof(PackedCorners) == word_bytes * 54);

inline constexpr std::size_t node_words = sizeof(Node<float>) / word_bytes;

/// The most words in one buffer, which is 4 GiB. The shader indexes in 32 bits, and no device binds more.
inline constexpr std::size_t max_gpu_words = std::size_t{1} << 30;

/// Appends the bytes of `values` to `words`, and returns the index of the word at which they start.
template <class Value>
std::uint32_t append_words(std::vector<std::uint32_t>& words, std::span<const Value> values) {
    const std::size_t start = words.size();
    words.resize(start + values.size_bytes() / word_bytes);
    if (!values.empty()) {
        std::memcpy(&words[start], values.data(), values.size_bytes());
    }
    return static_cast<std::uint32_t>(start);
}

/// An object as the shader reads it.
struct ExportedObject {
    /// The columns of the inverse linear part, then the model's translation.
    std::array<float, 12> to_local{};
    std::uint32_t nodes = 0;   ///< The word at which the mesh's nodes start in the geometry buffer.
    std::uint32_t leaves = 0;  ///< The word at which its leaves start.
    LayerMask layers = 0;      ///< The object's layers, or zero if it is left out.
    /// Bit 0 is set if front faces are clockwise. The next two bits are zero if the ray says what to cull,
    /// and otherwise the object's own `Cull` plus one. The `image_id` is above those.
    std::uint32_t tag = 0;
};

/// Returns the name of a member of a surface's style that the shader cannot honour, or null if there is none.
/// Its rays have no sections, so `capped` makes no difference to them.
inline const char* unsupported_member(const DrawStyle& style) {
    if (style.mask) {
        return "mask";
    }
    if (is_overlay(style) || style.order != 0) {
        return is_overlay(style) ? "depth_test" : "order";
    }
    if (follows_camera(style)) {
        return style.billboard != Billboard::none ? "billboard" : "pixels_per_unit";
    }
    return nullptr;
}

template <Scalar T>
ExportedObject export_object(const SceneStore<T>& scene, std::uint32_t index,
                             const ExportedGeometry::Entry& mesh) {
    const InvertibleAffine& model = scene.placement_of(index).model;
    const bool is_clockwise = (scene.shape_of(index).float_tree.front_face() == Winding::clockwise) !=
                              fragment_rules({}, scene, index).swaps_front;
    const DrawStyle* style = scene.style_of(index);
    const std::uint32_t cull =
        style != nullptr && style->cull ? static_cast<std::uint32_t>(*style->cull) + 1 : 0;
    ExportedObject object{{},
                          mesh.nodes,
                          mesh.leaves,
                          scene.layers_of(index),
                          image_id_at(index) << 3U | cull << 1U | (is_clockwise ? 1U : 0U)};
    for (int i = 0; i < 12; ++i) {
        object.to_local[static_cast<std::size_t>(i)] =
            static_cast<float>(i < 9 ? model.inverse_linear[i / 3][i % 3] : model.translation[i - 9]);
    }
    return object;
}

template <Scalar T>
Result<ExportedGeometry> SceneExport<T>::geometry(const SceneStore<T>& scene) {
    // An empty buffer cannot be bound, so this one starts with a `uvec4` of padding.
    constexpr std::size_t padding_words = 4;
    Deferred<ExportedGeometry, T> exported;
    exported.words.resize(padding_words);
    exported.entries.resize(scene.shape_index_count());
    for (std::uint32_t index = 0; index < exported.entries.size(); ++index) {
        const AnyShape* shape = scene.shape_at(index);
        if (shape == nullptr || shape->kind != ShapeKind::mesh) {
            continue;
        }
        const TreeView<T>& tree = shape->float_tree;
        const std::span leaves(tree.stored_mesh().leaves, tree.leaf_count());
        if (exported.words.size() + (tree.stored_nodes().size_bytes() + leaves.size_bytes()) / word_bytes >
            max_gpu_words) {
            return make_error(ErrorCode::too_large, {"the scene's meshes take more than 4 GiB"});
        }
        exported.entries[index] = {scene.shape_version(index),
                                   append_words<Node<T>>(exported.words, tree.stored_nodes()),
                                   append_words<TriangleLeaf<T>>(exported.words, leaves)};
    }
    return exported;
}

template <Scalar T>
Result<ExportedObjects> SceneExport<T>::objects(const SceneStore<T>& scene, const ExportedGeometry& geometry,
                                                LayerMask layers) {
    const PagedArray<Node<T>>& nodes = scene.tree(Pass::ordinary).nodes;
    if (node_words * (nodes.size() + 2) + sizeof(ExportedObject) / word_bytes * scene.object_index_count() >
        max_gpu_words) {
        return make_error(ErrorCode::too_large, {"the scene's objects take more than 4 GiB"});
    }
    Deferred<std::vector<ExportedObject>, T> objects(scene.object_index_count());
    Deferred<ExportedObjects, T> exported;
    Deferred<std::vector<bool>, T> is_used(geometry.entries.size());
    for (std::uint32_t index = 0; index < objects.size(); ++index) {
        if (!is_drawn_on(layers, scene, index) || !is_surface(scene.shape_of(index).kind)) {
            continue;
        }
        if (!scene.shape_of(index).has_tree() || scene.placement_of(index).extent == Extent::flat ||
            scene.is_unbounded(index)) {
            return make_error(
                ErrorCode::invalid_argument,
                {"object ", index, " is not a mesh, or is flattened or boundless: leave its layer out"});
        }
        if (scene.shape_of(index).is_posed()) {
            return make_error(
                ErrorCode::invalid_argument,
                {"object ", index, " has a pose, which the trace shader cannot honour: leave its layer out"});
        }
        const DrawStyle* style = scene.style_of(index);
        if (const char* member = style != nullptr ? unsupported_member(*style) : nullptr) {
            return make_error(ErrorCode::invalid_argument,
                              {"the style of object ", index, " sets `", member,
                               "`, which the trace shader cannot honour: leave its layer out"});
        }
        const std::uint32_t shape = scene.shape_id_of(index).index;
        if (shape >= geometry.entries.size() ||
            geometry.entries[shape].version != scene.shape_version(shape)) {
            return make_error(
                ErrorCode::stale_id,
                {"the shape of object ", index,
                 " has changed, or the geometry is another scene's: export the geometry again"});
        }
        if (!is_used[shape]) {
            is_used[shape] = true;
            exported.meshes.push_back({shape, geometry.entries[shape]});
        }
        objects[index] = export_object(scene, index, geometry.entries[shape]);
    }
    // The header is as long as a node, and its first word says where the objects start. An empty scene gets
    // an empty root.
    auto& words = exported.words;
    words.resize(node_words);
    words.reserve(node_words * (nodes.size() + 2) + sizeof(ExportedObject) / word_bytes * objects.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        append_words<Node<T>>(words, {&nodes[index], 1});
    }
    words.resize(greater<std::size_t>(words.size(), 2 * node_words));
    const std::uint32_t first_object = append_words<ExportedObject>(words, objects);
    words[0] = first_object;
    return exported;
}

}  // namespace raypick::detail
