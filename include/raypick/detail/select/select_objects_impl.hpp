// The definitions of `select_objects` and `select_groups`.
#pragma once

#include <algorithm>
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

/// Returns those of the groups that touch a region that are also enclosed by it, or have their centres in it.
template <Scalar T>
std::vector<GroupId> contained_groups(const RenderContext<T>& context, const RegionTest& region,
                                      Containment containment, const Selection<GroupId>& touching) {
    struct Members {
        Aabb<double> world;
        double clip_slack = 0;
        bool sticks_out = false;
    };
    std::vector<Members> extents(touching.size());
    ContainmentTest<T> test(context, region, containment);
    const auto add_member = [&](const GroupId& group, std::uint32_t index) {
        const auto found = std::lower_bound(touching.begin(), touching.end(), group);
        if (found == touching.end() || *found != group) {
            return;
        }
        Members& extent = extents[static_cast<std::size_t>(found - touching.begin())];
        if (extent.sticks_out) {
            return;
        }
        if (const ObjectView object = context.view_of(index);
            object.is_pickable && !object.shape().bounds.empty()) {
            extent.sticks_out =
                containment == Containment::enclosed ? !test.contains(object) : object.is_unbounded;
            extent.world.grow(object.is_unbounded || containment == Containment::enclosed
                                  ? Aabb<double>{}
                                  : object.model().apply(tight_bounds<T>(object.shape())));
            extent.clip_slack = greater(extent.clip_slack, object.clip_slack);
        }
    };
    for (const GroupId& group : touching) {
        if (!group.number) {
            add_member(group, group.object.index);
        }
    }
    for (std::uint32_t index = 0; index < context.scene.grouped_index_count(); ++index) {
        if (const GroupId group = context.scene.group_of(index); group.number) {
            add_member(group, index);
        }
    }
    Deferred<std::vector<GroupId>, T> kept;
    auto extent = extents.begin();
    for (const GroupId& group : touching) {
        if (!extent->sticks_out && (containment == Containment::enclosed ||
                                    test.holds(context.projection.world_to_view.apply(extent->world.center()),
                                               extent->clip_slack))) {
            kept.push_back(group);
        }
        ++extent;
    }
    return kept;
}

template <Scalar T>
Result<Selection<GroupId>> ScreenQueries<T>::select_groups(const Lens& lens, const RegionShape& region,
                                                           const RegionTarget<T>& target) {
    const auto test = RegionTest::create(region, lens.map());
    if (!test) {
        return test.error();
    }
    const RegionQuery<T> query(lens, *test, target, Containment::touching);
    Deferred<std::vector<GroupId>, T> groups;
    for (const std::uint32_t index : query.objects()) {
        groups.push_back(target.scene.group_of(index));
    }
    Deferred<Selection<GroupId>, T> touching(std::move(groups));
    const Containment containment = target.options.containment;
    return containment == Containment::touching || touching.empty()
               ? std::move(touching)
               : Selection<GroupId>(contained_groups(query.context(), *test, containment, touching));
}

}  // namespace raypick::detail
