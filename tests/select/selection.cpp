#include <set>
#include <span>

#include "support/flat_view.hpp"

TEST_CASE("Selections combine, and report what changed") {
    using test::Numbers;
    const Numbers before{5, 1, 3, 3};
    CHECK(std::vector(before.begin(), before.end()) == std::vector<std::uint32_t>{1, 3, 5});
    for (const auto& [how, after] : {std::pair{rp::Combine::replace, Numbers{3, 4}},
                                     {rp::Combine::add, {1, 3, 4, 5}},
                                     {rp::Combine::subtract, {1, 5}},
                                     {rp::Combine::toggle, {1, 4, 5}},
                                     {rp::Combine::intersect, {3}}}) {
        Numbers selection = before;
        const auto change = selection.apply(how, {4, 3});
        CHECK(selection == after);
        CHECK(change.added.size() == std::size_t{after.contains(4)});
        CHECK(before.size() + change.added.size() - change.removed.size() == after.size());
        selection.undo(change);
        CHECK(selection == before);
    }
    Numbers itself = before;
    CHECK(itself.apply(rp::Combine::toggle, itself).removed.size() == 3);
    CHECK(itself.empty());
}

TEST_CASE("A selection agrees with std::set through a long run of changes, read or not") {
    test::Random random(161);
    test::Numbers selection;
    std::set<std::uint32_t> expected;
    rp::SelectionChange<std::uint32_t> stale;
    for (int step = 0; step < 1500; ++step) {
        std::vector<std::uint32_t> ids(random.chance(0.03) ? 3000 : random.below(12));
        std::generate(ids.begin(), ids.end(), [&] { return random.below(4000); });
        const std::set<std::uint32_t> swept(ids.begin(), ids.end());
        const auto how = static_cast<rp::Combine>(ids.size() == 3000 ? random.below(5) : 1 + random.below(3));
        rp::SelectionChange<std::uint32_t> wanted;
        for (const std::uint32_t id : swept) {
            if (!expected.contains(id) && how != rp::Combine::subtract && how != rp::Combine::intersect) {
                wanted.added.push_back(id);
            } else if (expected.contains(id) &&
                       (how == rp::Combine::subtract || how == rp::Combine::toggle)) {
                wanted.removed.push_back(id);
            }
        }
        if (how == rp::Combine::replace || how == rp::Combine::intersect) {
            std::copy_if(expected.begin(), expected.end(), std::back_inserter(wanted.removed),
                         [&swept](std::uint32_t id) { return !swept.contains(id); });
        }
        const auto redo = [&expected](const rp::SelectionChange<std::uint32_t>& change) {
            for (const std::uint32_t id : change.removed) {
                expected.erase(id);
            }
            expected.insert(change.added.begin(), change.added.end());
        };
        const auto change = selection.apply(how, test::Numbers(ids));
        REQUIRE((change.added == wanted.added && change.removed == wanted.removed));
        redo(wanted);
        if (random.chance(0.1)) {
            selection.redo(stale);
            redo(std::exchange(stale, change));
        }
        const std::uint32_t probe = ids.empty() ? 0 : ids[0];
        REQUIRE(
            (selection.size() == expected.size() && selection.contains(probe) == expected.contains(probe)));
        if (random.chance(0.01)) {
            const test::Numbers moved = std::move(selection);
            selection = moved;
            const std::span<const std::uint32_t> contiguous(selection);
            REQUIRE(std::equal(contiguous.begin(), contiguous.end(), expected.begin(), expected.end()));
        }
    }
}
