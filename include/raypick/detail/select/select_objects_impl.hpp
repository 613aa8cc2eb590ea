// The definition of `select_objects`.
#pragma once

#include <utility>
#include <vector>

#include <raypick/detail/select/region_query.hpp>
#include <raypick/select/select_objects.hpp>

namespace raypick::detail {

template <Scalar T>
Result<Selection<ObjectId>> ScreenQueries<T>::select_objects(const Lens& lens, const RegionShape& region,
                                                             const RegionTarget<T>& target) {
    const auto test = RegionTest::create(region, lens.map());
    if (!test) {
        return test.error();
    }
    std::vector<ObjectId> ids;
    for (const std::uint32_t index : RegionQuery<T>(lens, *test, target).objects()) {
        ids.push_back(target.scene.id_of(index));
    }
    return Selection<ObjectId>(std::move(ids));
}

}  // namespace raypick::detail
