// Divides boxes in two by the binned surface area heuristic: Wald, "On fast Construction of SAH-based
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

class AreaSplitter {
public:
    using Item = BuildItem;
    using Group = BuildGroup<Item>;

    /// `leaf_size` items cost as much to test as one does, so splits that fill leaves are preferred.
    explicit AreaSplitter(std::uint32_t leaf_size) : leaf_size_(leaf_size) {  // uninitialised: scratch space
        for (std::uint32_t count = 0; count <= max_unsampled; ++count) {
            const std::uint32_t leaves = (count + leaf_size - 1) / leaf_size;
            leaves_for_[count] = static_cast<float>(leaves);
        }
    }

    /// A sample would miss the few walls among a building's many small triangles, and walls matter most, so
    /// such giants are set apart. One has 256 times the typical area. The mean of floats' bits is near their
    /// geometric mean.
    static Group group_of(std::span<Item> items) {
        const auto area_bits = [](const BuildItem& item) {
            return std::bit_cast<std::uint32_t>(BuildBox::of(item).half_area());
        };
        std::uint64_t sum = 0;
        std::uint64_t count = 0;
        for (std::size_t i = 0; i < items.size(); i += 1 + items.size() / 251) {
            sum += area_bits(items[i]);
            count += area_bits(items[i]) != 0 ? 1U : 0U;
        }
        const std::uint64_t threshold = sum / greater<std::uint64_t>(count, 1) + (8U << 23U);
        std::size_t giants = 0;
        for (BuildItem& item : items) {
            if (area_bits(item) > threshold) {
                std::swap(item, items[giants++]);
            }
        }
        return {items, giants};
    }

    /// Reorders two or more items into two groups, neither empty.
    RAYPICK_NOINLINE std::array<Group, 2> split(const Group& group) {
        if (group.must_be_halved()) {
            return group.halves();
        }
        // A large group is judged by a sample, which leaves the partition as the only pass over all of it.
        const bool is_small = group.items.size() <= max_unsampled;
        const std::size_t giants = is_small ? 0 : group.giants;
        const std::array samples{Sample(group.items.first(giants)), Sample(group.items.subspan(giants))};
        bins_ = lesser<std::size_t>(max_bins, 4 + group.items.size() / 6);

        BuildBox centers = BuildBox::empty();
        for (const Sample& sample : samples) {
            for (std::size_t i = 0; i < sample.count; ++i) {
                const BaseLanes center = sample[i].doubled_center();
                centers.grow({center, center});
            }
        }
        const BaseLanes extent = centers.hi - centers.lo;
        const BaseLanes bin_width =
            greater(extent, BaseLanes::splat(1e-30F)) * BaseLanes::splat(1.001F / static_cast<float>(bins_));
        clear_bins();
        for (const Sample& sample : samples) {
            add_to_bins(sample, centers.lo, BaseLanes::splat(1) / bin_width);
        }

        // A group that should have made one leaf has too many vertices, and then only balance matters.
        const Choice best = cheapest(is_small && group.items.size() > leaf_size_);
        if (best.bin == 0) {
            return group.halves();  // centres that coincide cannot be told apart
        }
        const auto position =
            values_of(multiply_add(bin_width, BaseLanes::splat(static_cast<float>(best.bin)), centers.lo));
        return Group{group.items, giants, group.free_levels}.divided(best.axis, position[best.axis]);
    }

private:
    static constexpr std::size_t max_bins = 16;
    static constexpr std::size_t max_unsampled = 128;
    static constexpr std::size_t max_sample = 512;

    /// One item from each stretch of `stride`, at a golden-ratio offset so that the rows of a grid do not
    /// alias.
    struct Sample {
        const BuildItem* items;
        std::size_t stride = 1;
        std::size_t count;

        explicit Sample(std::span<const BuildItem> all) : items(all.data()), count(all.size()) {
            if (count > max_unsampled) {
                stride += count / lesser(max_sample, 96 + count / 16);
                count /= stride;
            }
        }

        BuildBox operator[](std::size_t i) const {
            const std::uint64_t fraction = static_cast<std::uint32_t>(i * 0x9E3779B9U);
            return BuildBox::of(items[i * stride + static_cast<std::size_t>(fraction * stride >> 32U)]);
        }
    };

    struct Choice {
        std::size_t axis = 0;
        std::size_t bin = 0;  ///< The first bin of the second group. Zero if there is no way to split.
    };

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

    [[nodiscard]] Choice cheapest(bool by_leaves) const {
        const auto cost_of = [&](const BuildBox& box, std::uint32_t count) {
            return box.half_area() * (by_leaves ? leaves_for_[count] : static_cast<float>(count));
        };
        // The cost's bits with the choice below them, so that finding the least takes no branch.
        std::uint64_t best = ~std::uint64_t{0} << 32U;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (counts_[axis][bins_ - 1] == 0) {
                continue;  // no extent; otherwise the first and last bins both hold something
            }
            std::array<float, max_bins> cost_from;  // uninitialised: written before read
            BuildBox box = BuildBox::empty();
            std::uint32_t count = 0;
            for (std::size_t bin = bins_ - 1; bin > 0; --bin) {
                box.grow(boxes_[axis][bin]);
                count += counts_[axis][bin];
                cost_from[bin] = cost_of(box, count);
            }
            box = BuildBox::empty();
            count = 0;
            for (std::size_t bin = 1; bin < bins_; ++bin) {
                box.grow(boxes_[axis][bin - 1]);
                count += counts_[axis][bin - 1];
                const std::uint64_t cost = std::bit_cast<std::uint32_t>(cost_of(box, count) + cost_from[bin]);
                best = lesser<std::uint64_t>(best, cost << 32U | axis << 8U | bin);
            }
        }
        return {static_cast<std::size_t>(best >> 8U & 0xFFU), static_cast<std::size_t>(best & 0xFFU)};
    }

    std::size_t leaf_size_;
    std::size_t bins_ = 0;
    std::array<float, max_unsampled + 1> leaves_for_;
    std::array<std::array<BuildBox, max_bins>, 3> boxes_;
    std::array<std::array<std::uint32_t, max_bins>, 3> counts_;
};

}  // namespace raypick::detail
