// A set of selected things, and how the result of a region query changes it.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>  // It declares std::back_inserter too, and <iterator> would bring in the streams.

#include <raypick/detail/compiler.hpp>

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
    explicit Selection(std::vector<Id> ids) : ids_(std::move(ids)) {
        const auto is_not_rising = [](const Id& a, const Id& b) { return !(a < b); };
        if (const auto fault = std::adjacent_find(ids_.begin(), ids_.end(), is_not_rising);
            fault != ids_.end()) {
            if (!std::is_sorted(fault, ids_.end())) {
                std::sort(ids_.begin(), ids_.end());
            }
            ids_.erase(std::unique(ids_.begin(), ids_.end()), ids_.end());
        }
    }

    [[nodiscard]] bool contains(const Id& id) const {
        return std::binary_search(ids_.begin(), ids_.end(), id);
    }
    [[nodiscard]] std::size_t size() const { return ids_.size(); }
    [[nodiscard]] bool empty() const { return ids_.empty(); }
    [[nodiscard]] auto begin() const { return ids_.begin(); }
    [[nodiscard]] auto end() const { return ids_.end(); }

    /// Combines `swept`, the result of a query, with this selection. Returns what changed.
    SelectionChange<Id> apply(Combine how, const Selection& swept) {
        SelectionChange<Id> change;
        if (how == Combine::replace || how == Combine::add || how == Combine::toggle) {
            change.added = without(swept.ids_, ids_);
        }
        if (how == Combine::replace || how == Combine::intersect) {
            change.removed = without(ids_, swept.ids_);
        } else if (how != Combine::add) {
            std::set_intersection(begin(), end(), swept.begin(), swept.end(),
                                  std::back_inserter(change.removed));
        }
        redo(change);
        return change;
    }

    void undo(const SelectionChange<Id>& change) { remove_and_add(change.added, change.removed); }
    void redo(const SelectionChange<Id>& change) { remove_and_add(change.removed, change.added); }

    friend bool operator==(const Selection&, const Selection&) = default;

private:
    static std::vector<Id> without(const std::vector<Id>& all, const std::vector<Id>& unwanted) {
        std::vector<Id> rest;
        std::set_difference(all.begin(), all.end(), unwanted.begin(), unwanted.end(),
                            std::back_inserter(rest));
        return rest;
    }

    void remove_and_add(const std::vector<Id>& out, const std::vector<Id>& in) {
        const std::vector<Id> kept = without(ids_, out);
        ids_.clear();
        std::set_union(kept.begin(), kept.end(), in.begin(), in.end(), std::back_inserter(ids_));
    }

    std::vector<Id> ids_;
};

}  // namespace raypick
