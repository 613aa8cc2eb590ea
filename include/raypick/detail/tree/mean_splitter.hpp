// The splitter of a fast build. It splits triangles at the mean of their centres, along the axis on which the
// centres spread most.
#pragma once

#include <raypick/detail/tree/build_group.hpp>
#include <raypick/detail/tree/build_item.hpp>

namespace raypick::detail {

class MeanSplitter {
public:
    using Item = CenterItem;
    using Group = BuildGroup<Item>;

    explicit MeanSplitter(std::uint32_t /*leaf_size*/) {}
    static void set_leaf_size(std::uint32_t /*leaf_size*/) {}

    static Group root_group(std::span<Item> items) { return {items}; }

    /// Reorders two or more items into two groups, neither empty.
    static std::array<Group, 2> split(const Group& group) {
        if (group.must_be_halved()) {
            return group.halves();
        }
        const Cut cut = cut_of(group);
        return group.split_at(cut.axis, cut.mean);
    }

    struct Cut {
        std::size_t axis;
        float mean;
        KeyRange keys;
    };

    /// The cut comes from a sample.
    RAYPICK_INLINE static Cut cut_of(const Group& group) {
        BuildBox centers = BuildBox::empty();
        BaseLanes sum = BaseLanes::splat(0);
        float count = 0;
        const std::size_t stride = 1 + group.items.size() / max_sample_size;
        for (std::size_t i = 0; i < group.items.size(); i += stride) {
            const BaseLanes center = BaseLanes::load(group.items[i].center.data());
            centers.grow({center, center});
            sum = sum + center;
            ++count;
        }
        const auto [x, y, z, spare] = values_of(centers.hi - centers.lo);
        const auto axis = static_cast<std::size_t>(major_axis(glm::vec3(x, y, z)));
        return {
            axis, values_of(sum)[axis] / count, {values_of(centers.lo)[axis], values_of(centers.hi)[axis]}};
    }

private:
    /// The most items that a split reads. More would balance it better and take longer. The number is tuned.
    static constexpr std::size_t max_sample_size = 37;
};

}  // namespace raypick::detail
