// Searches a Bvh on each instruction set that this build and this processor have.
#pragma once

#include <optional>
#include <vector>

#include <raypick/bvh/bvh.hpp>
#include <raypick/detail/mesh_tree/mesh_search.hpp>

namespace test {

enum class InstructionSet { portable, base, best };

/// Scalar code; SSE2 or NEON; and AVX2 or AVX-512 where there is any. `double` has only the first.
template <class T>
std::vector<InstructionSet> instruction_sets() {
    if constexpr (std::is_same_v<T, float>) {
        return {InstructionSet::portable, InstructionSet::base, InstructionSet::best};
    } else {
        return {InstructionSet::best};
    }
}

template <class Lanes>
struct FixedLanes {
    template <class T, class Kernel>
    static void run(Kernel& kernel) {
        raypick::detail::run_with<Lanes>(kernel);
    }
};

template <class T>
std::optional<raypick::Hit<T>> closest_with(InstructionSet set, const raypick::Ray<T>& ray,
                                            const raypick::Bvh<T>& bvh) {
    namespace detail = raypick::detail;
    if constexpr (std::is_same_v<T, float>) {
        const auto search = [&](auto runner) {
            const raypick::HitOptions<T> options;
            detail::BestHit<raypick::Hit<T>> collector(detail::HitQuery::closest, ray.t_max, options.accept);
            detail::MeshSearch<T, decltype(runner)>(ray, arrays_of(detail_tree(bvh)), raypick::Cull::none)
                .send_to(collector);
            return collector.best;
        };
        if (set != InstructionSet::best) {
            return set == InstructionSet::base ? search(FixedLanes<detail::BaseLanes>())
                                               : search(FixedLanes<detail::portable::Lanes<T>>());
        }
    }
    return raypick::closest_hit(ray, bvh);
}

}  // namespace test
