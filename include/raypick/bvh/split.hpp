// Divides boxes in two by the binned surface area heuristic: Wald, "On fast Construction of SAH-based Bounding
// Volume Hierarchies" (2007).
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include <raypick/core/aabb.hpp>
#include <raypick/simd/simd.hpp>

namespace raypick::detail {

/// A box to be sorted into a tree, and the number of what it bounds. Builds work in `float` whatever the
/// tree's scalar, since these boxes only decide the grouping.
struct alignas(32) BuildItem {
    std::array<float, 4> lo;  ///< The fourth lane holds the number.
    std::array<float, 4> hi;

    /// Set in the number's lane so that it reads as an ordinary float, which SIMD arithmetic is quick on.
    static constexpr std::uint32_t tag = std::uint32_t{1} << 29;

    /// `number` is below 2^29. Boxes are measured from `center`, which keeps the digits of far-away doubles.
    template <Scalar T>
    static BuildItem create(const Aabb<T>& box, const Vec3<T>& center, std::uint32_t number) {
        const Vec3<T> limit(T(1e15));  // areas times counts stay in range
        const glm::vec3 low(clamped(box.lo - center, -limit, limit));
        const glm::vec3 high(clamped(box.hi - center, -limit, limit));
        return {{low.x, low.y, low.z, std::bit_cast<float>(number | tag)}, {high.x, high.y, high.z, 0}};
    }

    [[nodiscard]] std::uint32_t number() const { return std::bit_cast<std::uint32_t>(lo[3]) & ~tag; }
};

/// A box in two registers.
struct BuildBox {
    BaseLanes lo;
    BaseLanes hi;

    static BuildBox empty() { return {BaseLanes::splat(unbounded<float>), BaseLanes::splat(-unbounded<float>)}; }
    static BuildBox of(const BuildItem& item) { return {BaseLanes::load(item.lo.data()), BaseLanes::load(item.hi.data())}; }

    void grow(const BuildBox& other) {
        lo = lesser(lo, other.lo);
        hi = greater(hi, other.hi);
    }

    /// Twice the centre.
    [[nodiscard]] BaseLanes doubled_center() const { return lo + hi; }

    /// Half the surface area, or zero if it is empty.
    [[nodiscard]] float half_area() const {
        alignas(16) std::array<float, 4> size{};
        (greater(hi, lo) - lo).store(size.data());
        return size[0] * (size[1] + size[2]) + size[1] * size[2];
    }
};

/// Moves the items whose doubled centre is below `position` to the front, and counts them. It has no branch
/// that depends on the data.
inline std::size_t partition(std::span<BuildItem> items, std::size_t axis, float position) {
    std::size_t below = 0;
    for (BuildItem& item : items) {
        const bool is_below = item.lo[axis] + item.hi[axis] < position;
        const BuildItem moving = item;
        item = items[below];
        items[below] = moving;
        below += is_below ? 1 : 0;
    }
    return below;
}

class Splitter {
public:
    /// `leaf_size` items cost as much to test as one does, so splits that fill leaves are preferred.
    explicit Splitter(std::uint32_t leaf_size) {
        for (std::uint32_t count = 0; count <= max_samples; ++count) {
            const std::uint32_t leaves = (count + leaf_size - 1) / leaf_size;
            leaves_for_[count] = static_cast<float>(leaves);
        }
    }

    /// Reorders two or more items into two groups, neither empty, and returns the size of the first.
    std::size_t split(std::span<BuildItem> items) {
        const std::span<const BuildItem> sample = sample_of(items);
        const std::size_t bins = lesser<std::size_t>(max_bins, 4 + sample.size() / 6);

        BuildBox centers = BuildBox::empty();
        for (const BuildItem& item : sample) {
            const BaseLanes center = BuildBox::of(item).doubled_center();
            centers.grow({center, center});
        }
        alignas(16) std::array<float, 4> start{};
        alignas(16) std::array<float, 4> extent{};
        alignas(16) std::array<float, 4> bins_per_unit{};
        centers.lo.store(start.data());
        (centers.hi - centers.lo).store(extent.data());
        for (std::size_t axis = 0; axis < 3; ++axis) {
            bins_per_unit[axis] = extent[axis] > 1e-30F ? (static_cast<float>(bins) - 0.01F) / extent[axis] : 0;
        }
        fill_bins(sample, bins, centers.lo, BaseLanes::load(bins_per_unit.data()));

        const Choice best = cheapest(bins, sample.size(), sample.size() == items.size());
        const std::size_t below =
            best.bin == 0 ? 0 : partition(items, best.axis, start[best.axis] + static_cast<float>(best.bin) / bins_per_unit[best.axis]);
        // Centres that coincide cannot be told apart, and then any half will do.
        return below == 0 || below == items.size() ? items.size() / 2 : below;
    }

private:
    static constexpr std::size_t max_bins = 16;
    static constexpr std::size_t max_samples = 1024;

    struct Choice {
        float cost = unbounded<float>;
        std::size_t axis = 0;
        std::size_t bin = 0;  ///< The first bin of the second group.
    };

    /// A large group is judged by a sample, which leaves the partition as the only pass over all of it.
    std::span<const BuildItem> sample_of(std::span<const BuildItem> items) {
        if (items.size() <= 128) {
            return items;
        }
        const std::size_t count = lesser(max_samples, 64 + items.size() / 16);
        const std::uint64_t stride = (std::uint64_t{items.size()} << 16) / count;  // 16 bits of fraction
        for (std::size_t i = 0; i < count; ++i) {
            // One item from each stretch, at a golden-ratio offset so that the rows of a grid do not alias.
            const std::uint64_t offset = (i * 40503) & 0xFFFF;
            sample_[i] = items[static_cast<std::size_t>((i * stride + (offset * stride >> 16)) >> 16)];
        }
        return {sample_.data(), count};
    }

    void fill_bins(std::span<const BuildItem> sample, std::size_t bins, BaseLanes start, BaseLanes bins_per_unit) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (std::size_t bin = 0; bin < bins; ++bin) {
                boxes_[axis][bin] = BuildBox::empty();
            }
            counts_[axis] = {};
        }
        for (const BuildItem& item : sample) {
            const BuildBox box = BuildBox::of(item);
            alignas(16) std::array<float, 4> position{};
            (rounded(rounded(box.doubled_center()) - start) * bins_per_unit).store(position.data());
            const auto add = [&](std::size_t axis) {
                const auto bin = static_cast<std::size_t>(static_cast<int>(position[axis]));
                boxes_[axis][bin].grow(box);
                ++counts_[axis][bin];
            };
            add(0);
            add(1);
            add(2);
        }
    }

    [[nodiscard]] Choice cheapest(std::size_t bins, std::size_t total, bool counts_are_exact) const {
        const auto cost_of = [&](const BuildBox& box, std::uint32_t count) {
            return box.half_area() * (counts_are_exact ? leaves_for_[count] : static_cast<float>(count));
        };
        Choice best;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (counts_[axis][0] == total) {
                continue;  // otherwise the first and last bins both hold something
            }
            std::array<float, max_bins> cost_from{};
            BuildBox box = BuildBox::empty();
            std::uint32_t count = 0;
            for (std::size_t bin = bins - 1; bin > 0; --bin) {
                box.grow(boxes_[axis][bin]);
                count += counts_[axis][bin];
                cost_from[bin] = cost_of(box, count);
            }
            box = BuildBox::empty();
            count = 0;
            for (std::size_t bin = 1; bin < bins; ++bin) {
                box.grow(boxes_[axis][bin - 1]);
                count += counts_[axis][bin - 1];
                const float cost = cost_of(box, count) + cost_from[bin];
                best = cost < best.cost ? Choice{cost, axis, bin} : best;
            }
        }
        return best;
    }

    std::array<float, max_samples + 1> leaves_for_;
    std::array<BuildItem, max_samples> sample_;
    std::array<std::array<BuildBox, max_bins>, 3> boxes_;
    std::array<std::array<std::uint32_t, max_bins>, 3> counts_;
};

}  // namespace raypick::detail
