// Draws a tile: the scene from near to far, skipping every box that what has been drawn so far hides.
#pragma once

#include <algorithm>
#include <vector>

#include <raypick/detail/screen/draw_leaf.hpp>
#include <raypick/detail/screen/sift.hpp>

namespace raypick::detail {

/// How finely a tile lists its `patches`.
enum class Listing {
    none,      ///< Only the winners are wanted.
    objects,   ///< Each is one patch. It is for when nothing is in the way.
    subtrees,  ///< A subtree of a few pixels is one patch, which a query opens only if it has to.
    leaves,
};

template <Scalar T>
class TilePainter {
public:
    /// With `only`, no other object counts as pickable.
    TilePainter(const Sight<T>& sight, Tile& tile, Listing listing, std::uint32_t only = no_index)
        : sight_(sight), tile_(tile), listing_(listing), only_(only), outliner_(sight.projection) {}

    void draw(const PixelBox& pixels) {
        tile_.pixels = pixels;
        tile_.objects.clear();
        tile_.patches.clear();
        tile_.contenders.clear();
        tile_.coplanar_contenders.clear();
        tile_.implicit_contenders.clear();
        tile_.implicit_primitives.clear();
        if (needs_canvas(sight_)) {
            tile_.canvas.reset(listing_ == Listing::none ? pixels : pixels.padded(1));
        }
        area_ = pixels.padded(1).rect();
        if (sight_.blockers == 0 && only_ != no_index) {
            add_object(only_, {area_, -unbounded<float>, Child::node(0)});
        } else {
            sight_.walk_objects(
                area_, [this](const Footprint& footprint) { return matters(footprint); },
                [this](std::uint32_t index, const Footprint& footprint) {
                    draw_waiting(footprint.nearest);
                    add_object(index, footprint);
                    return true;
                });
        }
        draw_waiting(unbounded<float>);
        tile_.traced_blocks.assign(tile_.implicit_contenders.empty() ? 0 : tile_.canvas.block_count(), 0);
        // What was listed early may have been covered since.
        std::erase_if(tile_.patches, [this](const Patch& patch) { return !may_be_seen(patch.footprint); });
        // Leaves with neighbouring numbers are neighbours in space, and in memory.
        std::sort(tile_.patches.begin(), tile_.patches.end(),
                  [](const Patch& a, const Patch& b) { return key_of(a) < key_of(b); });
        tile_.index_patches();
    }

    /// After `draw`, rules out all that it can of the long leaves. It pays if the tile is asked about many
    /// times.
    void sift_thoroughly() {
        for (Patch& patch : tile_.patches) {
            if (const ObjectView& object = tile_.objects[patch.object];
                patch.footprint.child.is_leaf() && is_long(patch.footprint.rect)) {
                ViewLeaf leaf = sight_.leaf_of(object, patch.footprint);
                sift(sight_.projection, tile_.canvas, leaf, outliner_, Sifting::thorough);
                patch.footprint.elements = static_cast<std::uint16_t>(leaf.used);
            }
        }
        std::erase_if(tile_.patches, [](const Patch& patch) { return patch.footprint.elements == 0; });
        tile_.index_patches();
    }

    /// With nothing in the way and no predicate, geometry alone answers every question.
    static bool needs_canvas(const Sight<T>& sight) { return sight.blockers != 0 || sight.filter.accept; }

    /// The order of `Tile::patches`.
    static std::uint64_t key_of(const Patch& patch) {
        return std::uint64_t{patch.object} << 32U | patch.footprint.child.bits;
    }

private:
    /// `Listing::subtrees` stops at a node that is no more than this many pixels across.
    static constexpr double small_subtree = 8;

    [[nodiscard]] bool may_be_seen(const Footprint& footprint) const {
        return sight_.blockers == 0 ||
               !samples_hide(sight_.projection, tile_.canvas, footprint.rect, footprint.nearest);
    }

    /// A box with no sample in it draws nothing, which is what keeps many triangles in few pixels cheap.
    [[nodiscard]] PixelBox samples_of(const Footprint& footprint) const {
        return tile_.canvas.pixels().sampled_in(footprint.rect.padded(most_sample_margin));
    }
    [[nodiscard]] bool may_win(const Footprint& footprint) const {
        const PixelBox samples = samples_of(footprint);
        return !samples.empty() && !tile_.canvas.hides(samples, footprint.nearest);
    }

    [[nodiscard]] bool matters(const Footprint& footprint) const {
        return listing_ == Listing::none ? may_win(footprint) : may_be_seen(footprint);
    }

    void add_object(std::uint32_t index, const Footprint& root) {
        ObjectView viewed = sight_.view_of(index);
        viewed.is_pickable = viewed.is_pickable && (only_ == no_index || only_ == index);
        if (!viewed.is_blocker && (!viewed.is_pickable || listing_ == Listing::none)) {
            return;
        }
        const auto slot = static_cast<std::uint32_t>(tile_.objects.size());
        const std::size_t before = tile_.patches.size() + tile_.contenders.size() + waiting_.size();
        const ObjectView& object = tile_.objects.emplace_back(viewed);
        if (object.kind == ShapeKind::implicit) {
            add_implicit(slot);
        } else if (listing_ == Listing::objects) {
            tile_.patches.push_back({root, slot});
        } else {
            add_tree({root, slot}, Order::wait_if_long);
        }
        if (tile_.patches.size() + tile_.contenders.size() + waiting_.size() == before) {
            tile_.objects.pop_back();
        }
    }

    void add_implicit(std::uint32_t slot) {
        const auto footprint = sight_.footprint_of(tile_.objects[slot], area_);
        if (!footprint || !matters(*footprint)) {
            return;
        }
        tile_.patches.push_back({*footprint, slot});
        if (tile_.objects[slot].is_blocker) {
            tile_.implicit_contenders.push_back(static_cast<std::uint32_t>(tile_.contenders.size()));
            tile_.contenders.push_back({tile_.patches.back()});
        }
    }

    /// Where objects' boxes overlap, one object after another is far from near to far. So the long parts of
    /// an object wait until all that is nearer has been drawn.
    enum class Order { wait_if_long, at_once };

    static bool is_farther(const Patch& a, const Patch& b) {
        return a.footprint.nearest > b.footprint.nearest;
    }

    void draw_waiting(float farthest) {
        while (!waiting_.empty() && waiting_.front().footprint.nearest <= farthest) {
            std::pop_heap(waiting_.begin(), waiting_.end(), is_farther);
            const Patch patch = waiting_.back();
            waiting_.pop_back();
            if (add_patch(patch) == Step::descend) {
                add_tree(patch, Order::at_once);
            }
        }
    }

    /// All that is below a node.
    void add_tree(const Patch& start, Order order) {
        const auto has_use = [this](const Footprint& footprint) {
            return listing_ != Listing::none || !samples_of(footprint).empty();
        };
        sight_.walk_tree(tile_.objects[start.object], area_, start.footprint, has_use,
                         [&](const Footprint& footprint) {
                             if (order == Order::at_once || !is_long(footprint.rect)) {
                                 return add_patch({footprint, start.object});
                             }
                             waiting_.push_back({footprint, start.object});
                             std::push_heap(waiting_.begin(), waiting_.end(), is_farther);
                             return Step::skip;
                         });
    }

    /// Lists and draws a leaf or a small subtree, or says to go down into it.
    Step add_patch(Patch patch) {
        const Footprint& footprint = patch.footprint;
        if (!matters(footprint)) {
            return Step::skip;
        }
        const glm::dvec2 size = footprint.rect.hi - footprint.rect.lo;
        if (!footprint.child.is_leaf() &&
            (listing_ != Listing::subtrees || greater(size.x, size.y) > small_subtree)) {
            return Step::descend;
        }
        const ObjectView& object = tile_.objects[patch.object];
        const bool is_drawn = object.is_blocker && (listing_ == Listing::none || may_win(footprint));
        if (footprint.child.is_leaf() && sight_.blockers != 0 &&
            (is_drawn || listing_ == Listing::leaves || is_long(footprint.rect))) {
            ViewLeaf leaf = sight_.leaf_of(object, footprint);
            if (footprint.is_unclipped && listing_ != Listing::none) {
                leaf.tighten(patch.footprint);
            }
            if (is_long(footprint.rect)) {
                sift(sight_.projection, tile_.canvas, leaf, outliner_, Sifting::quick);
                patch.footprint.elements = static_cast<std::uint16_t>(leaf.used);
            }
            patch.contender =
                is_drawn && leaf.used != 0 ? draw_leaf(sight_, tile_, patch, leaf, outliner_) : no_index;
        } else if (is_drawn) {
            draw_subtree(patch);
        }
        if (listing_ != Listing::none && footprint.elements != 0) {
            tile_.patches.push_back(patch);
        }
        return Step::skip;
    }

    /// Without listing what is in it.
    void draw_subtree(const Patch& start) {
        const ObjectView& object = tile_.objects[start.object];
        const auto visit = [&](const Footprint& footprint) {
            if (!may_win(footprint)) {
                return Step::skip;
            }
            if (footprint.child.is_leaf()) {
                draw_leaf(sight_, tile_, {footprint, start.object}, sight_.leaf_of(object, footprint),
                          outliner_);
            }
            return Step::descend;
        };
        sight_.walk_tree(
            object, area_, start.footprint,
            [this](const Footprint& footprint) { return !samples_of(footprint).empty(); }, visit);
    }

    const Sight<T>& sight_;
    Tile& tile_;
    Listing listing_;
    std::uint32_t only_;
    Outliner outliner_;
    Rect area_;
    std::vector<Patch> waiting_;  ///< A heap, with the nearest on top.
};

}  // namespace raypick::detail
