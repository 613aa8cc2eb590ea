#include <array>

#include <raypick/core/matrix.hpp>

#include "support/common.hpp"

TEST_CASE("Storage order and vector policy are separate") {
    // A move by (5, 6, 7), as OpenGL and DirectXMath both keep it in memory, and as it is written for M * v.
    const std::array<float, 16> translation_last{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1};
    const std::array<float, 16> as_written{1, 0, 0, 5, 0, 1, 0, 6, 0, 0, 1, 7, 0, 0, 0, 1};
    const glm::vec4 point{1, 2, 3, 1};
    const glm::vec4 moved{6, 8, 10, 1};

    CHECK(rp::load_matrix(translation_last.data(), rp::Storage::column_major) * point == moved);
    CHECK(rp::load_matrix(as_written.data(), rp::Storage::row_major) * point == moved);
    CHECK(point * rp::load_matrix(translation_last.data(), rp::Storage::row_major) == moved);
    CHECK(point * rp::load_matrix(as_written.data(), rp::Storage::column_major) == moved);
}
