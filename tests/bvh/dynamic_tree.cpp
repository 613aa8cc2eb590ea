#include <raypick/detail/tree/dynamic_tree_editor.hpp>
#include <raypick/detail/tree/paged_array.hpp>

#include "support/common.hpp"
#include "support/trees.hpp"

namespace {

using Tree = rp::detail::DynamicTree<float, rp::detail::PagedArray>;

/// Checks that each box below `index` is exactly that of its children, and counts the leaves.
std::size_t audit(const Tree& tree, std::uint32_t index = 0) {
    std::size_t leaves = 0;
    const auto& node = tree.nodes[index];
    for (unsigned slot = 0; slot < node.count(); ++slot) {
        const rp::detail::Child child = node.children[slot];
        if (!child.is_leaf()) {
            const auto& below = tree.nodes[child.index()];
            REQUIRE((below.bounds().lo == node.box(slot).lo && below.bounds().hi == node.box(slot).hi &&
                     below.parent.node == index && below.parent.slot == slot));
        }
        leaves += child.is_leaf() ? 1 : audit(tree, child.index());
    }
    return leaves;
}

}  // namespace

TEST_CASE("A dynamic tree stays shallow whatever order its boxes come in") {
    const int order = GENERATE(0, 1, 2, 3);
    constexpr std::uint32_t count = 12'000;
    test::Random random(12);
    Tree tree;
    rp::detail::DynamicTreeEditor editor(tree);
    for (std::uint32_t leaf = 0; leaf < count; ++leaf) {
        // At random, along a line, all the same, and each around the last.
        const auto step = static_cast<float>(leaf);
        const glm::vec3 center =
            order == 0 ? random.point<float>(99) : glm::vec3(order == 1 ? step : 0, 0, 0);
        const float half_size = order == 3 ? 1 + step : 0.4F;
        editor.set(leaf, {center - half_size, center + half_size});
    }
    CHECK(audit(tree) == count);
    CHECK(test::depth_of(tree.nodes) <= 24);
    for (std::uint32_t leaf = 0; leaf < count; ++leaf) {
        editor.remove(leaf % 100 == 0 ? count : leaf);
    }
    CHECK(audit(tree) == count / 100);
}
