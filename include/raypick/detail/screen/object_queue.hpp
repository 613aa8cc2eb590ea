// The objects of a scene that may show in an area of the screen, from near to far.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include <raypick/detail/scene/scene_store.hpp>
#include <raypick/detail/screen/screen_box.hpp>

namespace raypick::detail {

/// A best-first traversal of the scene's trees. Objects' boxes overlap too much for a depth-first order to be
/// near to far, so nodes wait in a heap. Objects that have no box are left out.
template <Scalar T>
class ObjectQueue {
public:
    using Batch = Deferred<std::span<const ScreenBox>, T>;

    ObjectQueue(const Projection& projection, const SceneStore<T>& scene, const Rect& area)
        : projection_(projection),
          scene_(scene),
          area_(area),
          projector_(projection, projection.world_to_view, projection.world_to_view.inverse_linear, 0, area) {
    }

    void add(Pass pass) {
        if (!scene_.tree(pass).nodes.empty()) {
            screen_boxes_.reserve(initial_capacity);
            heap_.reserve(initial_capacity);
            push({area_, -unbounded<float>, Child::node(0)}, pass);
        }
    }

    /// Returns the next few objects, or none at the end. Each screen box's `child` holds the object's index.
    /// Subtrees that fail `is_wanted` are skipped.
    template <class IsWanted>
    Batch next(IsWanted& is_wanted) {
        std::size_t count = 0;
        while (count < batch_size_ && !heap_.empty()) {
            std::pop_heap(heap_.begin(), heap_.end(), is_farther);
            const ScreenBox nearest = screen_boxes_[heap_.back().index];
            const Pass pass = heap_.back().pass;
            heap_.pop_back();
            if (nearest.child.is_leaf()) {
                batch_[count++] = nearest;
            } else if (is_wanted(nearest)) {
                ChildScreenBoxes children;  // uninitialised: an output
                project(scene_.tree(pass), nearest, children);
                for (const unsigned slot : SetBits{children.hit_mask()}) {
                    if (const ScreenBox child = children[slot]; is_wanted(child)) {
                        push(child, pass);
                    }
                }
            }
        }
        batch_size_ = lesser(batch_size_ + 1, batch_.size());
        prefetch_shapes({batch_.data(), count});
        return {batch_.data(), count};
    }

private:
    /// Room for the children of a few nodes saves a small query from reallocating.
    static constexpr std::size_t initial_capacity = 4 * node_width;
    /// Larger batches overlap more cache misses, but open nodes that nearer objects might have hidden.
    static constexpr std::size_t max_batch_size = 8;
    /// These cache lines of a shape hold all that most queries read.
    static constexpr std::size_t shape_lines = 2;

    struct Entry {
        float nearest;
        std::uint32_t index;  ///< An index into `screen_boxes_`.
        Pass pass;
    };
    static constexpr auto is_farther = [](const Entry& a, const Entry& b) { return a.nearest > b.nearest; };

    /// Widens each box by its tree's reach, which in world units is greatest at the far side of the box.
    void project(const ObjectTree<T>& tree, const ScreenBox& parent, ChildScreenBoxes& children) const {
        const Node<T>& node = tree.nodes[parent.child.index()];
        if (tree.reach.pixels() == 0) {
            projector_.project(node, parent.is_unclipped, children);
            return;
        }
        const double reach_at_unit_w = tree.reach.pixels() * projection_.pixel_size;
        Node<T> widened = node;
        for (unsigned slot = 0; slot < node.count(); ++slot) {
            const Aabb<double> box = convert_box<double>(node.box(slot));
            const double w = projection_.w_of(projection_.world_to_view.apply(box).hi);
            const double reach = clamped(reach_at_unit_w * w, 0.0, max_bounded_coordinate);
            widened.set_box(slot, with_margin(convert_box<T>(Aabb<double>{box.lo - reach, box.hi + reach})));
        }
        projector_.project(widened, parent.is_unclipped, children);
    }

    void push(const ScreenBox& screen_box, Pass pass) {
        if (screen_box.child.is_leaf()) {
            scene_.prefetch_object(screen_box.child.index());
        }
        heap_.push_back({screen_box.nearest, static_cast<std::uint32_t>(screen_boxes_.size()), pass});
        std::push_heap(heap_.begin(), heap_.end(), is_farther);
        screen_boxes_.push_back(screen_box);
    }

    /// Reaching the root of an object's tree takes a chain of cache misses. Prefetching a batch overlaps
    /// them.
    void prefetch_shapes(Batch batch) const {
        for (const ScreenBox& screen_box : batch) {
            prefetch_lines<shape_lines>(&scene_.shape_of(screen_box.child.index()));
        }
        for (const ScreenBox& screen_box : batch) {
            if (const AnyShape& shape = scene_.shape_of(screen_box.child.index()); shape.has_tree()) {
                shape.with_tree<T>([](const auto& tree) {
                    prefetch_lines<sizeof(Node<float>) / cache_line>(tree.stored_nodes().data());
                });
            }
        }
    }

    const Projection& projection_;
    const SceneStore<T>& scene_;
    Rect area_;
    BoxProjector projector_;
    Deferred<std::vector<ScreenBox>, T> screen_boxes_;
    std::vector<Entry> heap_;
    std::array<ScreenBox, max_batch_size> batch_{};
    /// Batches start with one object, since the nearest few objects often hide all the rest.
    std::size_t batch_size_ = 1;
};

}  // namespace raypick::detail
