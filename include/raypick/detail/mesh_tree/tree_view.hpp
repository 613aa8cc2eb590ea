// One way to read a tree of triangles, segments or points, whether its geometry is stored or is posed as it
// is read.
#pragma once

#include <span>

#include <raypick/core/query.hpp>
#include <raypick/detail/hit_sink.hpp>
#include <raypick/detail/mesh_tree/mesh_tree.hpp>

namespace raypick::detail {

/// Moves the boxes and the vertices of a mesh's tree, one node or leaf at a time. A box that it returns holds
/// all the vertices below it, but need not hold the boxes below it.
template <Scalar T>
class Deformer {
public:
    /// These two return `scratch`, or something that lasts as long as the deformer is not changed.
    virtual const Node<T>& node(std::uint32_t index, Node<T>& scratch) const = 0;
    virtual const LeafVertices<T>& vertices(std::uint32_t leaf, LeafVertices<T>& scratch) const = 0;
    /// Does what `MeshSearch::send_to` does for a tree at rest.
    virtual void trace(const Ray<T>& ray, Cull cull, HitSink<Hit<T>>& sink) const = 0;

    Deformer(const Deformer&) = delete;
    Deformer& operator=(const Deformer&) = delete;

protected:
    Deformer() = default;
    ~Deformer() = default;
};

/// Borrows a tree until it changes. It keeps the addresses of the arrays, so that a query saves a cache miss
/// on each shape that it meets. A `scratch` argument may be uninitialised, and must last while the result is
/// used.
template <Scalar T>
class TreeView {
public:
    TreeView() = default;
    template <class Leaf>
    explicit TreeView(const ElementTree<T, Leaf>& tree, const Deformer<T>* deformer = nullptr)
        : nodes_(tree.nodes.empty() ? nullptr : tree.nodes.data()),
          leaves_(tree.leaves.data()),
          deformer_(deformer),
          size_(static_cast<std::uint32_t>(tree.size())),
          node_count_(static_cast<std::uint32_t>(tree.nodes.size())),
          leaf_count_(static_cast<std::uint32_t>(tree.leaves.size())),
          is_clockwise_(tree.front_face == Winding::clockwise),
          holds_(std::same_as<Leaf, PointLeaf<T>> ? Holds::points : Holds::triangles) {}

    /// Whether it views a tree at all.
    explicit operator bool() const { return holds_ != Holds::nothing; }
    /// Returns the tree's `element_count`.
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t leaf_count() const { return leaf_count_; }
    [[nodiscard]] Winding front_face() const {
        return is_clockwise_ ? Winding::clockwise : Winding::counter_clockwise;
    }
    [[nodiscard]] const Deformer<T>* deformer() const { return deformer_; }

    /// These return what is stored, which has the true topology but is at rest. The last two need a tree of
    /// their kind.
    [[nodiscard]] std::span<const Node<T>> stored_nodes() const { return {nodes_, node_count_}; }
    [[nodiscard]] MeshArrays<T> stored_mesh() const {
        return {nodes_, static_cast<const TriangleLeaf<T>*>(leaves_), front_face()};
    }
    [[nodiscard]] const PointLeaf<T>* stored_points() const {
        return static_cast<const PointLeaf<T>*>(leaves_);
    }

    [[nodiscard]] RAYPICK_INLINE const Node<T>& node(std::uint32_t index, Node<T>& scratch) const {
        return deformer_ != nullptr ? deformer_->node(index, scratch) : nodes_[index];
    }
    [[nodiscard]] RAYPICK_INLINE const LeafVertices<T>& vertices(std::uint32_t leaf,
                                                                 LeafVertices<T>& scratch) const {
        return deformer_ != nullptr ? deformer_->vertices(leaf, scratch) : stored_vertices(leaf);
    }
    [[nodiscard]] RAYPICK_INLINE LeafElements elements(std::uint32_t leaf) const {
        return holds_ == Holds::points ? stored_points()[leaf].elements()
                                       : stored_mesh().leaves[leaf].elements();
    }

    /// Starts loading a leaf of `float`s, or as much of anything else.
    RAYPICK_INLINE void prefetch(Child child) const {
        prefetch_lines<sizeof(TriangleLeaf<float>) / cache_line>(
            child.is_leaf() ? static_cast<const void*>(&stored_vertices(child.index()))
                            : &nodes_[child.index()]);
    }
    RAYPICK_INLINE void prefetch_elements(std::uint32_t leaf) const {
        detail::prefetch(&stored_vertices(leaf) + 1);
    }

private:
    enum class Holds : std::uint8_t { nothing, triangles, points };

    [[nodiscard]] RAYPICK_INLINE const LeafVertices<T>& stored_vertices(std::uint32_t leaf) const {
        if (holds_ == Holds::points) {
            return stored_points()[leaf];
        }
        return stored_mesh().leaves[leaf];
    }

    const Node<T>* nodes_ = nullptr;
    const void* leaves_ = nullptr;
    const Deformer<T>* deformer_ = nullptr;
    std::uint32_t size_ = 0;
    std::uint32_t node_count_ = 0;
    std::uint32_t leaf_count_ = 0;
    bool is_clockwise_ = false;
    Holds holds_ = Holds::nothing;
};

/// The nodes of a view, as `traverse_volume` takes them.
template <Scalar T>
struct NodeReader {
    const TreeView<T>& tree;
    Node<T>& scratch;

    RAYPICK_INLINE const Node<T>& operator[](std::uint32_t index) const { return tree.node(index, scratch); }
};

/// Grows `bounds` to hold the vertices below a node. It poses only what may lie outside them so far.
template <Scalar T>
void grow_by_vertices(Aabb<T>& bounds, const TreeView<T>& tree, std::uint32_t index = 0) {
    Node<T> node_scratch;  // uninitialised: scratch space
    LeafVertices<T> leaf_scratch;
    const Node<T>& node = tree.node(index, node_scratch);
    for (unsigned slot = 0; slot < node.count(); ++slot) {
        Aabb<T> both = node.box(slot);
        both.grow(bounds);
        if (const Child child = node.children[slot]; both != bounds) {
            child.is_leaf() ? bounds.grow(tree.vertices(child.index(), leaf_scratch).bounds())
                            : grow_by_vertices(bounds, tree, child.index());
        }
    }
}

/// Calls `visit(leaf_index)` for each leaf at or below `top`, until it returns false.
template <Scalar T, class Visit>
bool each_leaf_below(const TreeView<T>& tree, Child top, const Visit& visit) {
    if (top.is_leaf()) {
        return visit(top.index());
    }
    const Node<T>& node = tree.stored_nodes()[top.index()];
    for (unsigned slot = 0; slot < node.count(); ++slot) {
        if (!node.children[slot].is_leaf()) {
            prefetch_lines<2>(&tree.stored_nodes()[node.children[slot].index()].children);
        }
    }
    for (unsigned slot = 0; slot < node.count(); ++slot) {
        const Child child = node.children[slot];
        if (!(child.is_leaf() ? visit(child.index()) : each_leaf_below(tree, child, visit))) {
            return false;
        }
    }
    return true;
}

}  // namespace raypick::detail
