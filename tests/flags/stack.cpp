// Queries keep within the stack that docs/guarantees.md states, whatever the flags.
#include <raypick/scene/scene.hpp>

#include "support/scenes.hpp"

// It is left out where sanitizers pad every frame.
#if defined(__GLIBC__) && defined(TEST_STACK)
#include <ucontext.h>

namespace stack {

#if defined(__OPTIMIZE__)
constexpr std::size_t bytes_for_each_tree = 20'000;
#else
constexpr std::size_t bytes_for_each_tree = 28'000;
#endif

/// Runs a query on a painted stack, and returns the bytes of it that were overwritten.
std::size_t bytes_used_by(const std::function<bool()>& query) {
    constexpr char paint = 0x5A;
    static const std::function<bool()>* running = nullptr;
    static bool found = false;
    running = &query;
    REQUIRE(query());  // so that the dynamic linker has done its work
    std::vector<char> memory(std::size_t{1} << 20, paint);
    ucontext_t caller{};
    ucontext_t callee{};
    REQUIRE(getcontext(&callee) == 0);
    callee.uc_stack = {.ss_sp = memory.data(), .ss_flags = 0, .ss_size = memory.size()};
    callee.uc_link = &caller;
    makecontext(
        &callee, [] { found = (*running)(); }, 0);
    REQUIRE((swapcontext(&caller, &callee) == 0 && found));
    return static_cast<std::size_t>(
        memory.end() - std::find_if(memory.begin(), memory.end(), [](char byte) { return byte != paint; }));
}

}  // namespace stack

TEMPLATE_TEST_CASE("A ray keeps within its stack", "", float, double) {
    const rp::Bvh<float> pebble = test::tree_of(support::pebble(3));
    rp::Scene<TestType> scene;
    REQUIRE(scene.add_object(scene.add_shape(pebble)));
    const rp::Ray<TestType> ray{{0.125, 0.25, 5}, {0, 0, -1}};
    CHECK(stack::bytes_used_by([&] {
              return rp::closest_hit(rp::Ray<float>{{0.1F, 0.2F, 5}, {0, 0, -1}}, pebble).has_value();
          }) < stack::bytes_for_each_tree);
    CHECK(stack::bytes_used_by([&] { return rp::closest_hit(ray, scene).has_value(); }) <
          2 * stack::bytes_for_each_tree);
}
#endif
