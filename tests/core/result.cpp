#include <memory>

#include <raypick/core/result.hpp>

#include "support/common.hpp"

TEST_CASE("A Result holds a value or an error") {
    rp::Result<std::unique_ptr<int>> good = std::make_unique<int>(7);
    REQUIRE(good);
    CHECK(*good->get() == 7);
    const auto taken = *std::move(good);
    CHECK(*taken == 7);

    const rp::Result<int> bad = rp::Error{rp::ErrorCode::too_large, "why"};
    CHECK(test::fails(bad, rp::ErrorCode::too_large, "why"));
    CHECK(rp::Result<void>().has_value());
    CHECK(test::fails(rp::Result<void>(bad.error()), rp::ErrorCode::too_large, "why"));
}

TEST_CASE("A loop over a temporary Result does not dangle") {
    const auto make = []() -> rp::Result<std::vector<int>> { return std::vector{1, 2, 3}; };
    int sum = 0;
    for (const int value : *make()) {
        sum += value;
    }
    CHECK(sum == 6);
}
