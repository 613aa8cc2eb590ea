#include <raypick/fields/voxels.hpp>

#include "support/common.hpp"

namespace {

using Cells = std::vector<glm::ivec3>;

template <class T>
std::vector<rp::VoxelStep<T>> steps_of(const rp::Ray<T>& ray, const rp::VoxelGrid<T>& grid = {}) {
    std::vector<rp::VoxelStep<T>> steps;
    for (rp::VoxelWalk<T> walk(ray, grid); const auto step = walk.next();) {
        steps.push_back(*step);
    }
    return steps;
}

Cells cells_of(const rp::Ray<float>& ray, const rp::VoxelGrid<float>& grid = {}) {
    Cells cells;
    for (const auto& step : steps_of(ray, grid)) {
        cells.push_back(step.cell);
    }
    return cells;
}

}  // namespace

TEST_CASE("Cells are found by floor, not by truncation") {
    const rp::Ray<float> ray{{-0.25F, 0.5F, 0.5F}, {-1, 0.5F, 0}, 0, 2};
    CHECK(cells_of(ray) == Cells{{-1, 0, 0}, {-2, 0, 0}, {-2, 1, 0}, {-3, 1, 0}});
    const auto steps = steps_of(ray);
    CHECK((steps[0].enter == 0 && steps[1].enter == 0.75F && steps[2].enter == 1 && steps[3].enter == 1.75F &&
           steps[3].exit == 2));
    CHECK(Cells{steps[0].face, steps[1].face, steps[2].face} == Cells{{0, 0, 0}, {1, 0, 0}, {0, -1, 0}});
}

TEST_CASE("Rays along axes, through corners, and into a bounded grid") {
    CHECK(cells_of({{0.5F, 0.5F, 0.5F}, {1, 1, 1}, 0, 1}) ==
          Cells{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {1, 1, 1}});
    const rp::VoxelGrid<float> bounded{.cells = {{-1, 0, 0}, {1, 1, 2}}};
    CHECK(cells_of(test::down_from(0, 2, 9), bounded) == Cells{{0, 1, 2}, {0, 1, 1}, {0, 1, 0}});
    CHECK(steps_of(test::down_from(0, 2, 9), bounded)[0].face == glm::ivec3(0, 0, 1));
    CHECK(cells_of(test::down_from(0, 2.1, 9), bounded).empty());
    CHECK(cells_of(test::down_from(0, 0, 9), {.cell_size = {1, 0, 1}}).empty());
    CHECK(cells_of(test::down_from(0, 0, 9), {.cells = {}}).empty());
}

TEST_CASE("An unbounded walk stops at its cap, and says so") {
    rp::VoxelWalk<float> walk(test::down_from(0.5, 0.5, 0.5), {}, {.max_steps = 3});
    CHECK((walk.next() && walk.next() && !walk.out_of_steps() && walk.next() && !walk.next() &&
           walk.out_of_steps()));
    CHECK(rp::march(test::down_from(0, 0, 0),
                    rp::VoxelField{[](glm::ivec3) { return false; }, rp::VoxelGrid<float>{}})
              .out_of_steps);
}

TEST_CASE("A walk ends at the largest voxel number, however large its grid is") {
    const rp::VoxelGrid<double> grid{.cells = {{0, 0, 0}, {std::numeric_limits<int>::max(), 0, 0}}};
    const auto steps = steps_of(rp::Ray<double>{{0x1p30 - 1.5, 0.5, 0.5}, {1, 0, 0}}, grid);
    REQUIRE(steps.size() == 3);
    CHECK(steps.back().cell.x == 1 << 30);
}

TEST_CASE("A walk visits the cell of every point on the ray, face to face") {
    test::Random random(19);
    const rp::VoxelGrid<double> grid{{0.3, -0.7, 0.1}, {0.5, 1.25, 0.8}, {{-9, -4, -5}, {7, 3, 6}}};
    for (int round = 0; round < 200; ++round) {
        const auto ray = random.ray<double>(8, 2);
        const auto steps = steps_of(ray, grid);
        REQUIRE(!steps.empty());
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const glm::dvec3 inside =
                ray.at(glm::mix(steps[i].enter, steps[i].exit, random.between(0.01, 0.99)));
            REQUIRE(glm::ivec3(glm::floor((inside - grid.origin) / grid.cell_size)) == steps[i].cell);
            REQUIRE((i == 0 || (steps[i].cell + steps[i].face == steps[i - 1].cell &&
                                steps[i].enter == steps[i - 1].exit)));
        }
        const glm::ivec3 beyond(
            glm::floor((ray.at(steps.back().exit + 1e-9) - grid.origin) / grid.cell_size));
        REQUIRE(glm::clamp(beyond, grid.cells.first, grid.cells.last) != beyond);
    }
}

TEST_CASE("A voxel field gives the block to remove and the place to add one") {
    const rp::VoxelGrid<float> grid{.cell_size = {1, 2, 0.5F}, .cells = {{-8, -8, -8}, {8, 8, 8}}};
    const rp::VoxelField field{[](const glm::ivec3& cell) { return cell.z < -2 && cell.x < 3; }, grid};
    const auto top = rp::march(test::down_from(-1, 4, 9), field).hit.value();
    CHECK((top.t == 10 && top.normal == glm::vec3(0, 0, 1) && top.front_facing));
    CHECK(grid.cell_of(top) == glm::ivec3(-1, 2, -3));

    const auto from_within = rp::march(test::down_from(0.5, 0.5, -2), field).hit.value();
    CHECK((from_within.t == 2 && from_within.normal == glm::vec3(0, 0, -1) && !from_within.front_facing));
    CHECK(grid.cell_of(rp::march(rp::Ray<float>{{0.5F, 0.5F, -2}, {1, 0, 0}}, field).hit.value()) ==
          glm::ivec3(2, 0, -4));
}
