// Builds a point cloud's tree, adds points to it and erases them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <raypick/detail/mesh_tree/cloud_build.hpp>
#include <raypick/detail/mesh_tree/tree_updater.hpp>
#include <raypick/scene/elements.hpp>

namespace raypick::detail {

inline Error too_many_points(std::size_t count) {
    return make_error(ErrorCode::too_large,
                      {"there are ", count, " points, and the limit is ", max_triangles});
}

/// Takes the points that `erased` lists in ascending order out of a tree, and adds others after the last.
template <Scalar T>
class CloudChange {
public:
    CloudChange(CloudTree<T>& tree, std::span<const std::uint32_t> erased, const VertexView<Vec3<T>>& added)
        : tree_(tree),
          erased_(erased),
          added_(added),
          first_added_(static_cast<std::uint32_t>(tree.size())) {}

    void apply() {
        const std::size_t count = erased_.size() + added_.size();
        if (count > 0 && (is_better_rebuilt(tree_, count) || !update())) {
            rebuild();
        }
    }

private:
    void rebuild() {
        Deferred<std::vector<bool>, T> is_erased(erased_.empty() ? 0 : erased_.back() - erased_.front() + 1);
        for (const std::uint32_t point : erased_) {
            is_erased[point - erased_.front()] = true;
        }
        std::vector<Vec3<T>> kept;
        Deferred<std::vector<std::uint32_t>, T> numbers;
        for (const PointLeaf<T>& leaf : tree_.leaves) {
            for (unsigned lane = 0; lane < leaf.elements().count(); ++lane) {
                // A number before the first erased one wraps round to one after the last.
                const std::uint32_t nth = leaf.primitives[lane] - (erased_.empty() ? 0 : erased_.front());
                if (nth >= is_erased.size() || !is_erased[nth]) {
                    kept.push_back(leaf.vertex(lane));
                    numbers.push_back(leaf.primitives[lane]);
                }
            }
        }
        for (std::uint32_t i = 0; i < added_.size(); ++i) {
            kept.push_back(added_[i]);
            numbers.push_back(first_added_ + i);
        }
        tree_ = build_cloud_tree<T>({kept, nullptr, numbers.data()}, tree_.allocator());
        tree_.element_count.value = first_added_ + added_.size();
    }

    /// Returns false, and changes nothing, if a new build is quicker.
    bool update() {
        TreeUpdater<T, PointLeaf<T>> updater(tree_);
        for (const std::uint32_t point : erased_) {
            updater.remove(point);
        }
        for (std::uint32_t i = 0; i < added_.size(); ++i) {
            if (const Vec3<T> position = added_[i]; is_finite(position)) {
                updater.add(first_added_ + i, {position, position});
            }
        }
        const bool is_small = updater.gather([this](const PointLeaf<T>& leaf, unsigned lane) {
            return std::binary_search(erased_.begin(), erased_.end(), leaf.primitives[lane])
                       ? std::nullopt
                       : std::optional(Aabb<T>{leaf.vertex(lane), leaf.vertex(lane)});
        });
        if (!is_small) {
            return false;
        }
        updater.commit(first_added_ + added_.size(), leaf_capacity,
                       [](PointLeaf<T>& leaf, std::span<const LooseElement<T>> points) {
                           for (std::size_t lane = 0; lane < points.size(); ++lane) {
                               leaf.set_vertex(lane, points[lane].box.lo);
                               leaf.primitives[lane] = points[lane].index;
                           }
                           leaf.finish(static_cast<unsigned>(points.size()));
                           return true;
                       });
        tree_.leaf_of_element.forget_oldest();
        return true;
    }

    CloudTree<T>& tree_;
    std::span<const std::uint32_t> erased_;
    VertexView<Vec3<T>> added_;
    std::uint32_t first_added_;
};

template <Scalar T>
Result<CloudTree<T>> CloudEdits<T>::build(const VertexView<Vec3<T>>& positions, const IndexView* indices,
                                          AllocatorView allocator) {
    const PointSource<T> points{positions, indices};
    if (points.size() > max_triangles) {
        return too_many_points(points.size());
    }
    for (std::size_t point = 0; indices != nullptr && point < indices->size(); ++point) {
        if (const std::uint64_t vertex = (*indices)[point]; vertex >= positions.size()) {
            return index_error("point", point, static_cast<std::int64_t>(vertex), positions.size());
        }
    }
    CloudTree<T> tree = build_cloud_tree(points, allocator);
    tree.element_count.value = points.size();
    return tree;
}

template <Scalar T>
Result<std::uint32_t> CloudEdits<T>::add(CloudTree<T>& tree, const VertexView<Vec3<T>>& positions) {
    const auto first = static_cast<std::uint32_t>(tree.size());
    if (positions.size() > max_triangles - first) {
        return too_many_points(first + positions.size());
    }
    CloudChange<T>(tree, {}, positions).apply();
    return first;
}

template <Scalar T>
Result<void> CloudEdits<T>::erase(CloudTree<T>& tree, std::span<const std::uint32_t> points) {
    Deferred<std::vector<std::uint32_t>, T> erased(points.begin(), points.end());
    make_distinct(erased);
    if (!erased.empty() && erased.back() >= tree.size()) {
        return make_error(ErrorCode::out_of_range,
                          {"point ", erased.back(), " is out of range for a cloud of ", tree.size()});
    }
    CloudChange<T>(tree, erased, {}).apply();
    return {};
}

}  // namespace raypick::detail
