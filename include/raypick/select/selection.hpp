// A set of selected things, and how the result of a region query changes it.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <raypick/detail/compiler.hpp>
#include <raypick/detail/select/sorted_set.hpp>

namespace raypick {

enum class Combine { replace, add, subtract, toggle, intersect };

/// What `Selection::apply` changed, in ascending order. It is enough to update highlights, and to undo the
/// change.
template <class Id>
struct SelectionChange {
    std::vector<Id> added;
    std::vector<Id> removed;

    [[nodiscard]] bool empty() const { return added.empty() && removed.empty(); }
};

/// A set of IDs. It iterates in ascending order, so the same members always come in the same order.
template <class Id>
class Selection {
public:
    Selection() = default;
    Selection(std::initializer_list<Id> ids) : Selection(std::vector<Id>(ids)) {}

    /// `ids` may be in any order, and may have duplicates.
    explicit Selection(std::vector<Id> ids) : ids_(ascending(std::move(ids))) {}

    [[nodiscard]] bool contains(const Id& id) const { return ids_.contains(id); }
    [[nodiscard]] std::size_t size() const { return ids_.size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    /// The IDs are contiguous. The first of these calls after a change makes one pass over them.
    [[nodiscard]] auto begin() const { return ids_.in_order().begin(); }
    [[nodiscard]] auto end() const { return ids_.in_order().end(); }

    /// Combines `swept`, the result of a query, with this selection. Returns what changed. The time follows
    /// the sizes of `swept` and of the change, and hardly that of the selection.
    SelectionChange<Id> apply(Combine how, const Selection& swept) {
        auto [members, others] = ids_.split(swept.ids_.in_order());
        SelectionChange<Id> change;
        if (how == Combine::replace || how == Combine::add || how == Combine::toggle) {
            change.added = std::move(others);
        }
        if (how == Combine::replace || how == Combine::intersect) {
            std::set_difference(begin(), end(), members.begin(), members.end(),
                                std::back_inserter(change.removed));
        } else if (how != Combine::add) {
            change.removed = std::move(members);
        }
        ids_.flip(change.removed, change.added);
        return change;
    }

    void undo(const SelectionChange<Id>& change) { remove_and_add(change.added, change.removed); }
    void redo(const SelectionChange<Id>& change) { remove_and_add(change.removed, change.added); }

    friend bool operator==(const Selection& a, const Selection& b) {
        return a.size() == b.size() && a.ids_.in_order() == b.ids_.in_order();
    }

private:
    static std::vector<Id> ascending(std::vector<Id> ids) {
        const auto is_not_rising = [](const Id& a, const Id& b) { return !(a < b); };
        if (const auto fault = std::adjacent_find(ids.begin(), ids.end(), is_not_rising);
            fault != ids.end()) {
            if (!std::is_sorted(fault, ids.end())) {
                std::sort(ids.begin(), ids.end());
            }
            ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
        }
        return ids;
    }

    /// The selection may have changed since, so some of `out` may be gone, and some of `in` there already.
    void remove_and_add(const std::vector<Id>& out, const std::vector<Id>& in) {
        const std::vector<Id> leaving = ids_.split(out).members;
        const auto [present, absent] = ids_.split(in);
        std::vector<Id> returning;
        std::set_intersection(present.begin(), present.end(), leaving.begin(), leaving.end(),
                              std::back_inserter(returning));
        std::vector<Id> joining;
        std::merge(absent.begin(), absent.end(), returning.begin(), returning.end(),
                   std::back_inserter(joining));
        // One flip does both, so that a failed allocation cannot come between them.
        ids_.flip(leaving, joining);
    }

    detail::SortedSet<Id> ids_;
};

}  // namespace raypick
