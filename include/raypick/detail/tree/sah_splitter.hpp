// Splits boxes in two by the binned surface area heuristic (SAH): Wald, "On fast Construction of SAH-based
// Bounding Volume Hierarchies" (2007).
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include <raypick/detail/tree/build_group.hpp>
#include <raypick/detail/tree/build_item.hpp>

namespace raypick::detail {

class SahSplitter {
public:
    using Item = BuildItem;
    using Group = BuildGroup<Item>;

    /// A leaf of `leaf_size` items costs as much to test as a leaf of one, so the splitter prefers splits
    /// that fill leaves.
    explicit SahSplitter(std::uint32_t leaf_size) {
        set_leaf_size(leaf_size);
    }  // uninitialised: scratch space

    void set_leaf_size(std::uint32_t leaf_size) {
        leaf_size_ = leaf_size;
        leaves_per_item_ = (1U << fraction_bits) / leaf_size;
    }

    /// Returns the root group, with its oversized items moved to the front. They are sampled separately,
    /// since one sample of everything would miss the few walls among a building's many small triangles, and
    /// walls affect the SAH most. The typical area is the mean of the areas' bit patterns, which is near
    /// their geometric mean.
    static Group root_group(std::span<Item> items) {
        const auto area_bits = [](const BuildItem& item) {
            return std::bit_cast<std::uint32_t>(BuildBox::of(item).half_area());
        };
        std::uint64_t sum = 0;
        std::uint64_t count = 0;
        for (std::size_t i = 0; i < items.size(); i += 1 + items.size() / max_area_samples) {
            sum += area_bits(items[i]);
            count += area_bits(items[i]) != 0 ? 1U : 0U;
        }
        const std::uint64_t threshold =
            sum / greater<std::uint64_t>(count, 1) + (oversized_area_log2 << float_mantissa_bits);
        std::size_t oversized = 0;
        for (BuildItem& item : items) {
            if (area_bits(item) > threshold) {
                std::swap(item, items[oversized++]);
            }
        }
        return {items, oversized};
    }

    /// Reorders two or more items into two groups, neither empty.
    RAYPICK_NOINLINE std::array<Group, 2> split(const Group& group) {
        if (group.must_be_halved()) {
            return group.halves();
        }
        // A large group is judged by a sample, which leaves the partition as the only pass over all of it.
        const bool is_small = group.items.size() <= max_unsampled;
        const std::size_t oversized = is_small ? 0 : group.oversized;
        const std::array samples{Sample(group.items.first(oversized)),
                                 Sample(group.items.subspan(oversized))};
        bins_ = lesser<std::size_t>(max_bins, min_bins + group.items.size() / items_per_extra_bin);

        BuildBox centers = BuildBox::empty();
        for (const Sample& sample : samples) {
            for (std::size_t i = 0; i < sample.count; ++i) {
                const BaseLanes center = sample[i].doubled_center();
                centers.grow({center, center});
            }
        }
        const BaseLanes extent = centers.hi - centers.lo;
        const BaseLanes bin_width = greater(extent, BaseLanes::splat(min_extent)) *
                                    BaseLanes::splat(bin_widening / static_cast<float>(bins_));
        clear_bins();
        for (const Sample& sample : samples) {
            add_to_bins(sample, centers.lo, BaseLanes::splat(1) / bin_width);
        }

        // A group that has few enough items for one leaf is only split because it has too many vertices. Its
        // cost is then counted in items, not leaves, which favours a balanced split.
        const Split best = best_split(is_small && group.items.size() > leaf_size_);
        if (best.bin == 0) {
            return group.halves();  // centres that coincide cannot be told apart
        }
        const auto position =
            values_of(multiply_add(bin_width, BaseLanes::splat(static_cast<float>(best.bin)), centers.lo));
        return Group{group.items, oversized, group.depth_budget}.split_at(best.axis, position[best.axis]);
    }

private:
    /// The number of bins grows with the group. More bins find better splits and take longer to sweep. All
    /// three numbers are tuned.
    static constexpr std::size_t min_bins = 4;
    static constexpr std::size_t max_bins = 16;
    static constexpr std::size_t items_per_extra_bin = 6;

    /// A group larger than `max_unsampled` is binned from a sample that grows with it. A larger sample gives
    /// a better tree and a slower build. All four numbers are tuned.
    static constexpr std::size_t max_unsampled = 128;
    static constexpr std::size_t base_sample_size = 96;
    static constexpr std::size_t items_per_extra_sample = 16;
    static constexpr std::size_t max_sample_size = 512;

    /// The most items that are read to estimate the typical area, which only needs to be rough. It is tuned.
    static constexpr std::size_t max_area_samples = 251;
    /// An item is oversized if it has more than 2^8 times the typical area. The ratio is tuned: a lower one
    /// would let ordinary items crowd the largest out of their own sample.
    static constexpr std::uint32_t oversized_area_log2 = 8;
    static constexpr std::uint32_t float_mantissa_bits = 23;

    static constexpr unsigned fraction_bits = 16;

    /// This floor on the extent of the centres keeps the reciprocal of a bin's width finite.
    static constexpr float min_extent = 1e-30F;
    /// Bins are widened by this factor so that the highest centre falls in the last bin, and not past it.
    static constexpr float bin_widening = 1.001F;
    /// 2^32 divided by the golden ratio. Its multiples, modulo 2^32, are spread evenly.
    static constexpr std::uint32_t golden_ratio_fraction = 0x9E3779B9U;

    /// A stratified sample. It takes one item from every `stride` items, at a golden-ratio offset so that the
    /// rows of a grid do not alias.
    struct Sample {
        const BuildItem* items;
        std::size_t stride = 1;
        std::size_t count;

        explicit Sample(std::span<const BuildItem> all) : items(all.data()), count(all.size()) {
            if (count > max_unsampled) {
                stride += count / lesser(max_sample_size, base_sample_size + count / items_per_extra_sample);
                count /= stride;
            }
        }

        BuildBox operator[](std::size_t i) const {
            const std::uint64_t fraction = static_cast<std::uint32_t>(i * golden_ratio_fraction);
            return BuildBox::of(items[i * stride + static_cast<std::size_t>(fraction * stride >> 32U)]);
        }
    };

    struct Split {
        std::size_t axis = 0;
        std::size_t bin = 0;  ///< The first bin of the second group, or zero if there is no way to split.
    };

    /// Divides by the leaf size, rounding up. A multiplication is exact for as many items as are unsampled.
    [[nodiscard]] std::uint32_t leaves_needed(std::uint32_t count) const {
        return (count * leaves_per_item_ + (1U << fraction_bits) - 1) >> fraction_bits;
    }

    void clear_bins() {
        for (std::size_t bin = 0; bin < bins_; ++bin) {
            boxes_[0][bin] = boxes_[1][bin] = boxes_[2][bin] = BuildBox::empty();
        }
        counts_ = {};
    }

    void add_to_bins(const Sample sample, BaseLanes start, BaseLanes bins_per_unit) {
        for (std::size_t i = 0; i < sample.count; ++i) {
            const BuildBox box = sample[i];
            const auto position = values_of(rounded(rounded(box.doubled_center()) - start) * bins_per_unit);
            RAYPICK_UNROLL
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const auto bin = static_cast<std::size_t>(static_cast<std::ptrdiff_t>(position[axis]));
                boxes_[axis][bin].grow(box);
                counts_[axis][bin] += static_cast<std::uint32_t>(sample.stride);
            }
        }
    }

    /// Sweeps the bins of each axis for the split of least SAH cost. `by_leaves` weighs each side's area by
    /// the number of leaves that it needs, in place of its number of items.
    [[nodiscard]] Split best_split(bool by_leaves) const {
        const auto cost_of = [&](const BuildBox& box, std::uint32_t count) {
            return box.half_area() * static_cast<float>(by_leaves ? leaves_needed(count) : count);
        };
        // The cost's bits are packed above the axis and the bin, so that finding the least takes no branch.
        std::uint64_t best = ~std::uint64_t{0} << 32U;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (counts_[axis][bins_ - 1] == 0) {
                continue;  // this axis has no extent, or else its first and last bins would both be in use
            }
            std::array<float, max_bins> right_cost;  // uninitialised: written before read
            BuildBox box = BuildBox::empty();
            std::uint32_t count = 0;
            for (std::size_t bin = bins_ - 1; bin > 0; --bin) {
                box.grow(boxes_[axis][bin]);
                count += counts_[axis][bin];
                right_cost[bin] = cost_of(box, count);
            }
            box = BuildBox::empty();
            count = 0;
            for (std::size_t bin = 1; bin < bins_; ++bin) {
                box.grow(boxes_[axis][bin - 1]);
                count += counts_[axis][bin - 1];
                const std::uint64_t cost =
                    std::bit_cast<std::uint32_t>(cost_of(box, count) + right_cost[bin]);
                best = lesser<std::uint64_t>(best, cost << 32U | axis << 8U | bin);
            }
        }
        return {static_cast<std::size_t>(best >> 8U & 0xFFU), static_cast<std::size_t>(best & 0xFFU)};
    }

    std::size_t leaf_size_;
    std::uint32_t leaves_per_item_;  ///< In fixed point, rounded down.
    std::size_t bins_ = 0;
    std::array<std::array<BuildBox, max_bins>, 3> boxes_;
    std::array<std::array<std::uint32_t, max_bins>, 3> counts_;
};

}  // namespace raypick::detail
