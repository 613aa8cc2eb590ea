#include <memory>
#include <type_traits>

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

TEST_CASE("A Result is copied and assigned between any two states, and destroys each value once") {
    using Shared = rp::Result<std::shared_ptr<int>>;
    const auto value = std::make_shared<int>(7);
    const Shared bad = rp::Error{rp::ErrorCode::too_large, "why"};
    {
        const Shared good = value;
        Shared copy = good;
        CHECK(value.use_count() == 3);
        copy = good;
        CHECK(value.use_count() == 3);
        copy = bad;
        CHECK(test::fails(copy, rp::ErrorCode::too_large, "why"));
        CHECK(value.use_count() == 2);
        copy = good;
        const Shared& itself = copy;
        copy = itself;
        const Shared moved = std::move(copy);
        REQUIRE(moved);
        CHECK(*moved == value);
        CHECK(value.use_count() == 3);
    }
    CHECK(value.use_count() == 1);
}

TEST_CASE("A Result can be copied only if its value can") {
    using Unique = rp::Result<std::unique_ptr<int>>;
    STATIC_REQUIRE(!std::is_copy_constructible_v<Unique> && !std::is_copy_assignable_v<Unique>);
    STATIC_REQUIRE(std::is_nothrow_move_constructible_v<Unique> && std::is_nothrow_move_assignable_v<Unique>);
}
