// What a Scene holds: the tables of shapes and objects, and the tree that is kept in step with them.
#pragma once

#include <algorithm>
#include <vector>

#include <raypick/bvh/dynamic_tree.hpp>
#include <raypick/bvh/volume_traversal.hpp>
#include <raypick/scene/ids.hpp>
#include <raypick/scene/placement.hpp>
#include <raypick/scene/shape.hpp>

namespace raypick {

/// One bit for each of 32 layers.
using LayerMask = std::uint32_t;
inline constexpr LayerMask all_layers = ~LayerMask{0};

namespace detail {

struct ShapeRecord {
    OwnedShape shape;
    std::vector<std::uint32_t> objects;  ///< Those that use it, in no order.
    std::uint32_t generation = 0;
    std::uint64_t revision = 0;  ///< Counts its changes, so that an export can tell that it is stale.
};

/// A ray reads only the second and third of its cache lines, until it hits.
struct alignas(64) ObjectRecord {
    Placement placement;
    const AnyShape* shape = nullptr;
    LayerMask layers = 0;
    std::uint32_t generation = 0;

    std::uint64_t user_data = 0;
    ShapeId shape_id = {};
    std::uint32_t place_in_shape = 0;  ///< In `ShapeRecord::objects`.
    bool visible = true;
};

/// Counts a scene's changes. A move is a change too, of both scenes, so that at one address no count ever
/// stands for two different contents.
struct Revision {
    std::uint64_t count = 0;

    Revision() = default;
    Revision(Revision&& other) noexcept { ++other.count; }
    Revision& operator=(Revision&& other) noexcept {
        ++count;
        ++other.count;
        return *this;
    }
};

template <Scalar T>
struct SceneData {
    Table<ShapeId, std::vector<ShapeRecord>> shapes;
    Table<ObjectId, Buffer<ObjectRecord>> objects;
    /// The visible objects, by index. Those too large for a box, such as planes, are in `boundless` instead.
    DynamicTree<T> tree;
    std::vector<std::uint32_t> boundless;
    Revision revision;

    /// An empty box for an object that cannot be seen, and no box for a boundless one.
    [[nodiscard]] static std::optional<Aabb<T>> world_box(const ObjectRecord& object) {
        const Aabb<double>& local = object.shape->bounds;
        if (!object.visible || local.empty()) {
            return Aabb<T>{};
        }
        const auto is_huge = [](const Aabb<double>& box) {
            return greater(largest_magnitude(box.lo), largest_magnitude(box.hi)) > 1e30;
        };
        if (is_huge(local)) {
            return std::nullopt;
        }
        // A `float` shape may be met a few roundings outside its bounds, by a ray from as far as `enter`
        // allows.
        const double rounding =
            256 * epsilon<float> * greater(largest_magnitude(local.lo), largest_magnitude(local.hi));
        Aabb<double> world;
        for (const Aabb<double>& part : object.shape->parts) {
            world.grow(object.placement.model.apply(Aabb<double>{part.lo - rounding, part.hi + rounding}));
        }
        if (!is_finite(world.lo) || !is_finite(world.hi) || is_huge(world)) {
            return std::nullopt;
        }
        return with_margin(box_cast<T>(world));
    }

    /// Brings the tree up to date with one object.
    void update(std::uint32_t index) {
        const auto box = world_box(objects[index]);
        if (!box || box->empty() || !tree.contains(index)) {
            withdraw(index);
        }
        if (!box) {
            boundless.push_back(index);
        } else if (!box->empty()) {
            tree.set(index, *box);
        }
    }

    /// As `update` for each, but in one sweep when that is quicker.
    template <class IndexAt>
    void update_many(std::size_t count, IndexAt index_at) {
        std::vector<std::uint32_t> singly;
        const bool in_one_sweep = count > 64 + objects.size() / 16;
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t index = index_at(i);
            const auto box = in_one_sweep && tree.contains(index) ? world_box(objects[index]) : std::nullopt;
            if (box && !box->empty()) {
                tree.stage(index, *box);
            } else {
                singly.push_back(index);
            }
        }
        if (singly.size() < count) {
            tree.settle();
        }
        for (const std::uint32_t index : singly) {
            update(index);
        }
    }

    void withdraw(std::uint32_t index) {
        if (tree.contains(index)) {
            tree.remove(index);
        } else {
            std::erase(boundless, index);
        }
    }

    /// After a shape has changed in any way.
    void update_shape(std::uint32_t index) {
        ShapeRecord& record = shapes[index];
        const std::vector<Aabb<double>> before = record.shape->parts;
        ++record.revision;
        ++revision.count;
        record.shape->refresh();
        if (before != record.shape->parts) {
            update_users(record);
        }
    }

    void update_users(const ShapeRecord& record) {
        update_many(record.objects.size(), [&record](std::size_t i) { return record.objects[i]; });
    }

    void link(std::uint32_t index, ShapeId shape) {
        ObjectRecord& object = objects[index];
        ShapeRecord& record = shapes[shape.index];
        object.shape = record.shape.get();
        object.shape_id = shape;
        object.place_in_shape = static_cast<std::uint32_t>(record.objects.size());
        record.objects.push_back(index);
    }

    void unlink(std::uint32_t index) {
        const ObjectRecord& object = objects[index];
        std::vector<std::uint32_t>& users = shapes[object.shape_id.index].objects;
        objects[users.back()].place_in_shape = object.place_in_shape;
        users[object.place_in_shape] = users.back();
        users.pop_back();
    }

    /// Calls `visit(index)` for each visible object whose world box has a `distance_to` within `limit`.
    template <class Distance, class Visit>
    void walk_objects(Distance distance_to, Visit visit, const double& limit) const {
        std::for_each(boundless.begin(), boundless.end(), visit);
        if (!tree.nodes().empty()) {
            traverse_volume(tree.nodes().data(), distance_to, visit, limit);
        }
    }
};

}  // namespace detail
}  // namespace raypick
