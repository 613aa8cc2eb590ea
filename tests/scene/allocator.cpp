#include <map>
#include <memory_resource>

#include <raypick/fields/heightfield.hpp>
#include <raypick/fields/sampled_grid.hpp>

#include "support/allocations.hpp"
#include "support/skins.hpp"

namespace {

/// Hands out one block of its own, and checks that each part comes back as it went out.
class Arena {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) {
        void* memory = pool_.allocate(bytes, alignment);
        live_[memory] = {bytes, alignment};
        return memory;
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) {
        mismatches += live_[memory] == std::pair(bytes, alignment) ? 0 : 1;
        live_.erase(memory);
    }
    [[nodiscard]] std::size_t bytes() const {
        std::size_t sum = 0;
        for (const auto& [memory, size] : live_) {
            sum += size.first;
        }
        return sum;
    }

    int mismatches = 0;

private:
    std::vector<std::byte> block_ = std::vector<std::byte>(std::size_t{8} << 20U);
    std::pmr::monotonic_buffer_resource pool_{block_.data(), block_.size(), std::pmr::null_memory_resource()};
    std::pmr::map<void*, std::pair<std::size_t, std::size_t>> live_{&pool_};
};

}  // namespace

TEST_CASE("A tree keeps to its allocator through copies, moves, updates and rebuilds") {
    Arena arena;
    support::Model model = support::pebble(3);
    {
        rp::Bvh<float> bvh;
        bvh = *rp::Bvh<float>::build(model.view(), {.allocator = arena});
        for (const std::size_t count : {510U, 100U}) {
            model.indices.resize(3 * count);
            REQUIRE(bvh.update(model.view(), {}));
            CHECK(arena.bytes() == bvh.memory_bytes() - sizeof(bvh));
        }
        const rp::Bvh<float> copy = bvh;
        CHECK(arena.bytes() == bvh.memory_bytes() + copy.memory_bytes() - 2 * sizeof(bvh));
    }
    CHECK((arena.bytes() == 0 && arena.mismatches == 0));
}

TEST_CASE("A scene and its shapes keep nothing that is not from their allocator") {
    Arena arena;
    const support::RiggedFigure figure(6, 10);
    const std::vector<glm::mat4> pose = figure.pose(1, 0.2F);
    rp::SkinOptions<float> skin = figure.skin();
    skin.allocator = arena;
    support::Model model = support::tube({0, 0, 0}, {0, 1, 0}, 1, 40);
    const std::vector<std::uint32_t> faces(model.triangle_count(), 4);
    std::vector<float> heights(400, 1);
    const auto samples = *rp::SampledGridView<float>::create(heights, {10, 10, 4});
    const std::size_t before = test::live_allocations();
    std::size_t kept = 0;
    bool is_right = false;
    {
        rp::Scene<float> built(arena);
        const std::array shapes{
            built.add_shape(*rp::Bvh<float>::build(model.view(), {.allocator = arena})),
            built.add_shape(*rp::SkinnedMesh<float>::build(figure.model.view(), skin)),
            built.add_shape(*rp::PointCloud<float>::build(model.positions, {arena})),
            built.add_shape(*rp::Polyline<float>::build(model.positions, {.allocator = arena})),
            built.add_shape(rp::SampledGrid(samples, arena)),
            built.add_shape(*rp::Heightfield::build(std::move(heights), {20, 20}, {.allocator = arena})),
            built.add_shape(rp::Plane<float>{{0, 0, -9}, {0, 0, 1}})};
        rp::Scene<float> scene;
        scene = std::move(built);
        scene.set_faces(shapes[0], faces);
        scene.update(shapes[0], model.view(), std::array{2U});
        scene.edit_shape<rp::PointCloud<float>>(shapes[2], [](auto& cloud) { cloud.erase(std::array{1U}); });
        for (std::size_t i = 0; i < 200; ++i) {
            const rp::ObjectId object =
                *scene.add_object(shapes[i % shapes.size()], test::moved(3 * static_cast<float>(i), 0, 0));
            scene.set_pose(object, {pose});
            scene.set_group(object, i / 10);
            scene.set_style(object, {.point_size = i % 2 == 0 ? 0.0F : 3.0F});
            if (i % 7 == 6) {
                scene.remove_object(object);
            }
        }
        const auto hit = rp::closest_hit(test::down_from(0.1, 0.5, 5), scene);
        is_right = hit && hit->face == 4;
        kept = test::live_allocations() - before;
    }
    CHECK(is_right);
    CHECK(kept == 0);
    CHECK((arena.bytes() == 0 && arena.mismatches == 0));
}
