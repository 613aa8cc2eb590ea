// The objects of a scene that may show in an area of the screen, from near to far.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include <raypick/detail/scene/scene_store.hpp>
#include <raypick/detail/screen/footprint.hpp>

namespace raypick::detail {

/// Objects' boxes overlap too much for a depth-first order to be near to far, so they wait in a heap. It
/// leaves out the objects that have no box.
template <Scalar T>
class ObjectQueue {
public:
    using Batch = Deferred<std::span<const Footprint>, T>;

    ObjectQueue(const Projection& projection, const SceneStore<T>& scene, const Rect& area)
        : scene_(scene),
          projector_(projection, projection.world_to_view, projection.world_to_view.inverse_linear, 0, area) {
        if (!scene.nodes().empty()) {
            footprints_.reserve(4 * node_width);
            heap_.reserve(4 * node_width);
            push({area, -unbounded<float>, Child::node(0)});
        }
    }

    /// The next few, each with its index as its footprint's child. It passes over any part of the scene whose
    /// footprint is not `is_wanted`. Empty at the end.
    template <class IsWanted>
    Batch next(IsWanted& is_wanted) {
        std::size_t count = 0;
        while (count < batch_size_ && !heap_.empty()) {
            std::pop_heap(heap_.begin(), heap_.end(), is_farther);
            const Footprint nearest = footprints_[heap_.back().place];
            heap_.pop_back();
            if (nearest.child.is_leaf()) {
                batch_[count++] = nearest;
            } else if (is_wanted(nearest)) {
                Footprints children;  // uninitialised: an output
                projector_.project(scene_.nodes()[nearest.child.index()], nearest.is_unclipped, children);
                for (const unsigned slot : SetBits{children.met()}) {
                    if (const Footprint child = children[slot]; is_wanted(child)) {
                        push(child);
                    }
                }
            }
        }
        batch_size_ = lesser(batch_size_ + 1, batch_.size());
        prefetch_shapes({batch_.data(), count});
        return {batch_.data(), count};
    }

private:
    struct Entry {
        float nearest;
        std::uint32_t place;  ///< In `footprints_`.
    };
    static constexpr auto is_farther = [](const Entry& a, const Entry& b) { return a.nearest > b.nearest; };

    void push(const Footprint& footprint) {
        if (footprint.child.is_leaf()) {
            scene_.prefetch_object(footprint.child.index());
        }
        heap_.push_back({footprint.nearest, static_cast<std::uint32_t>(footprints_.size())});
        std::push_heap(heap_.begin(), heap_.end(), is_farther);
        footprints_.push_back(footprint);
    }

    /// From an object to the root of its tree is a chain of cache misses. Those of a batch overlap.
    void prefetch_shapes(Batch batch) const {
        for (const Footprint& footprint : batch) {
            prefetch_lines<sizeof(AnyShape) / 64 + 2>(&scene_.shape_of(footprint.child.index()));
        }
        for (const Footprint& footprint : batch) {
            if (const AnyShape& shape = scene_.shape_of(footprint.child.index()); shape.has_tree()) {
                shape.with_tree<T>(
                    [](const auto& tree) { prefetch_lines<sizeof(Node<float>) / 64>(tree.nodes.data()); });
            }
        }
    }

    const SceneStore<T>& scene_;
    BoxProjector projector_;
    Deferred<std::vector<Footprint>, T> footprints_;
    std::vector<Entry> heap_;
    std::array<Footprint, 8> batch_{};
    /// It starts at one, since the nearest few objects often hide all the rest.
    std::size_t batch_size_ = 1;
};

}  // namespace raypick::detail
