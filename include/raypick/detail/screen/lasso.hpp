// Point-in-polygon tests for a lasso, on a uniform grid. Each cell stores whether its centre is inside and
// which edges come near it, so a test reads only the edges of one cell.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include <raypick/detail/screen/block.hpp>
#include <raypick/detail/screen/screen_polygon.hpp>

namespace raypick::detail {

/// One edge of a lasso, in upright pixels.
struct LassoEdge {
    glm::dvec2 top;  ///< The end with the lower y, or for a horizontal edge the lower x.
    glm::dvec2 bottom;
    double x_per_y;  ///< The inverse slope, or zero for a horizontal edge.

    LassoEdge(const glm::dvec2& a, const glm::dvec2& b) {
        const bool is_downward = a.y < b.y || (a.y == b.y && a.x < b.x);
        top = is_downward ? a : b;
        bottom = is_downward ? b : a;
        x_per_y = bottom.y - top.y > tiny<float> ? (bottom.x - top.x) / (bottom.y - top.y) : 0;
    }

    [[nodiscard]] Rect rect() const { return {lesser(top, bottom), greater(top, bottom)}; }

    /// An edge includes its top end and not its bottom, so two edges that meet on a row cross it once between
    /// them.
    [[nodiscard]] bool crosses(double y) const { return top.y <= y && y < bottom.y; }
    /// The result is rounded the same way at every call site, since the fill and the tests must agree.
    [[nodiscard]] double x_at(double y) const { return rounded(top.x + rounded((y - top.y) * x_per_y)); }

    /// Returns the range of x that the edge covers from `low_y` to `high_y`, padded by `outline_thickness`.
    [[nodiscard]] Interval<double> span(double low_y, double high_y) const {
        const double from = low_y - outline_thickness <= top.y ? top.x : x_at(low_y - outline_thickness);
        const double to =
            high_y + outline_thickness >= bottom.y ? bottom.x : x_at(high_y + outline_thickness);
        return {lesser(from, to) - outline_thickness, greater(from, to) + outline_thickness};
    }
};

class Lasso {
public:
    Lasso() = default;

    /// `corners` are in upright pixels. The grid is laid over `viewport`, and its outer cells extend to
    /// infinity.
    RAYPICK_LAZY
    Lasso(std::span<const glm::dvec2> corners, const Rect& viewport) {
        find_edges(corners);
        if (!edges_.empty()) {
            lay_out_grid(viewport);
            sort_into_cells();
            fill();
        }
    }

    /// The bounds are empty if the lasso has no area.
    [[nodiscard]] const Rect& bounds() const { return bounds_; }

    [[nodiscard]] bool contains(const glm::dvec2& point) const { return points_inside<1>(point) != 0; }
    [[nodiscard]] SampleMask samples_in(const glm::ivec2& block) const {
        return points_inside<block_side>(sample_of(block));
    }

    /// Returns whether `test` holds for an edge whose bounding box overlaps `rect`. An edge may be tested
    /// more than once.
    template <class Test>
    [[nodiscard]] bool any_edge_near(const Rect& rect, Test test) const {
        const glm::ivec2 first = cell_of(rect.lo);
        const glm::ivec2 last = cell_of(rect.hi);
        for (int row = first.y; row <= last.y; ++row) {
            for (std::uint32_t i = starts_[index_of({first.x, row})];
                 i < starts_[index_of({last.x, row}) + 1]; ++i) {
                if (const LassoEdge& edge = edges_[entries_[i]]; edge.rect().overlaps(rect) && test(edge)) {
                    return true;
                }
            }
        }
        return false;
    }

private:
    /// Cells start at this many pixels on a side, and double until the grid is within both limits below.
    /// Smaller cells leave fewer edges to test, but take more memory and longer to fill. An entry is one edge
    /// in one cell.
    static constexpr int min_cell_side = 2 * block_side;
    static constexpr double max_cells_per_edge = 32;
    static constexpr double max_entries = 1 << 22;

    /// Collects the edges. An edge that is traced twice bounds nothing, so a hash table finds such pairs and
    /// drops them.
    RAYPICK_LAZY
    void find_edges(std::span<const glm::dvec2> corners) {
        const std::size_t table_size = std::bit_ceil(2 * corners.size() + 1);
        std::vector<std::uint32_t> table(table_size);  // Each slot holds an edge's index plus one, or zero.
        std::vector<std::uint8_t> is_retraced;
        edges_.reserve(corners.size());
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const LassoEdge edge(corners[i], corners[i + 1 == corners.size() ? 0 : i + 1]);
            std::uint64_t hash = 0;
            for (const double number : {edge.top.x, edge.top.y, edge.bottom.x, edge.bottom.y}) {
                hash =
                    (std::rotl(hash, 32) ^ std::rotl(magnitude_bits(number), 32) ^ magnitude_bits(number)) *
                    fibonacci_multiplier;
            }
            std::size_t slot = static_cast<std::size_t>(hash >> 32U) & (table_size - 1);
            while (table[slot] != 0 && (edges_[table[slot] - 1].top != edge.top ||
                                        edges_[table[slot] - 1].bottom != edge.bottom)) {
                slot = (slot + 1) & (table_size - 1);
            }
            if (table[slot] != 0) {
                is_retraced[table[slot] - 1] ^= 1U;
            } else {
                edges_.push_back(edge);
                is_retraced.push_back(0);
                table[slot] = static_cast<std::uint32_t>(edges_.size());
            }
        }
        std::size_t kept = 0;
        for (std::size_t i = 0; i < edges_.size(); ++i) {
            if (is_retraced[i] == 0) {
                bounds_.grow(edges_[i].rect());
                edges_[kept++] = edges_[i];
            }
        }
        edges_.erase(edges_.begin() + static_cast<std::ptrdiff_t>(kept), edges_.end());
    }

    void lay_out_grid(const Rect& viewport) {
        const PixelBox covered = all_pixels().touched_by(bounds_.within(viewport));
        origin_ = glm::dvec2(block_of(covered.first));
        const glm::dvec2 size = greater(glm::dvec2(covered.last + 1) - origin_, glm::dvec2(1));
        double travel = 0;
        for (const LassoEdge& edge : edges_) {
            travel += lesser(std::abs(edge.bottom.x - edge.top.x), size.x) +
                      lesser(edge.bottom.y - edge.top.y, size.y);
        }
        const double max_cells = max_cells_per_edge * static_cast<double>(edges_.size());
        for (side_ = min_cell_side; std::ceil(size.x / side_) * std::ceil(size.y / side_) > max_cells ||
                                    travel / side_ > max_entries;) {
            side_ *= 2;
        }
        cells_per_pixel_ = 1 / side_;
        cells_ = glm::ivec2(glm::ceil(size / side_));
    }

    RAYPICK_LAZY
    void sort_into_cells() {
        starts_.assign(index_of(cells_ - 1) + 2, 0);
        const auto each_entry = [this](auto visit) {
            for (std::uint32_t i = 0; i < edges_.size(); ++i) {
                const LassoEdge& edge = edges_[i];
                const int first = row_of(edge.top.y - outline_thickness);
                const int last = row_of(edge.bottom.y + outline_thickness);
                for (int row = first; row <= last; ++row) {
                    const double y = origin_.y + row * side_;
                    const auto [left, right] =
                        edge.span(row == first ? edge.top.y : y, row == last ? edge.bottom.y : y + side_);
                    for (int column = column_of(left), end = column_of(right); column <= end; ++column) {
                        visit(index_of({column, row}), i);
                    }
                }
            }
        };
        each_entry([this](std::size_t cell, std::uint32_t) { ++starts_[cell]; });
        for (std::size_t cell = 1; cell < starts_.size(); ++cell) {
            starts_[cell] += starts_[cell - 1];
        }
        entries_.resize(starts_.back());
        each_entry([this](std::size_t cell, std::uint32_t edge) { entries_[--starts_[cell]] = edge; });
    }

    /// Classifies the cells' centres. A point is inside if an odd number of edges cross its row to its left.
    RAYPICK_LAZY
    void fill() {
        is_center_inside_.assign(starts_.size(), 0);
        for (const LassoEdge& edge : edges_) {
            for (int row = row_of(edge.top.y), last = row_of(edge.bottom.y); row <= last; ++row) {
                if (const double y = center_of({0, row}).y; edge.crosses(y)) {
                    const double x = edge.x_at(y);
                    const int column = column_of(x) + static_cast<int>(x >= center_of({column_of(x), row}).x);
                    is_center_inside_[column < cells_.x ? index_of({column, row}) : starts_.size() - 1] ^= 1U;
                }
            }
        }
        for (int row = 0; row < cells_.y; ++row) {
            for (int column = 1; column < cells_.x; ++column) {
                is_center_inside_[index_of({column, row})] ^= is_center_inside_[index_of({column - 1, row})];
            }
        }
    }

    /// Returns which points are inside the lasso or on its outline, of a `Size` by `Size` square of points
    /// that are a pixel apart and in one cell.
    ///
    /// It starts from the cell's centre, and counts how the crossings to the left differ at each point. An
    /// edge outside the cell makes a difference only if it has an end between the two rows. Those ends cancel
    /// in pairs, except where the other edge at that end is one of the cell's. So the cell's own edges are
    /// enough to decide.
    template <int Size>
    [[nodiscard]] SampleMask points_inside(const glm::dvec2& first) const {
        const glm::ivec2 cell = cell_of(first);
        const glm::dvec2 center = center_of(cell);
        const auto rows_from = [&first](double y) {
            const int row = ceil_within(y - first.y, 0, Size);
            return row == Size ? 0 : all_samples << (block_side * row);
        };
        const auto columns_from = [](int column) { return SampleMask{(0xFFU << column) & 0xFFU}; };
        SampleMask inside = is_center_inside_[index_of(cell)] != 0 ? all_samples : 0;
        SampleMask on_outline = 0;
        for (std::uint32_t i = starts_[index_of(cell)]; i < starts_[index_of(cell) + 1]; ++i) {
            const LassoEdge& edge = edges_[entries_[i]];
            inside ^= edge.crosses(center.y) && edge.x_at(center.y) < center.x ? all_samples : 0;
            for (const glm::dvec2& end : {edge.top, edge.bottom}) {
                inside ^= end.x < center.x ? rows_from(end.y) ^ (end.y <= center.y ? all_samples : 0) : 0;
            }
            const SampleMask crossed = rows_from(edge.top.y) ^ rows_from(edge.bottom.y);
            const int last = floor_within(edge.bottom.y + outline_thickness - first.y, -1, Size - 1);
            for (int row = ceil_within(edge.top.y - outline_thickness - first.y, 0, Size); row <= last;
                 ++row) {
                const double y = first.y + row;
                const auto [left, right] = edge.span(y, y);
                const SampleMask past = columns_from(floor_within(right - first.x, -1, Size - 1) + 1);
                inside ^= crossed & past << (block_side * row);
                on_outline |= (columns_from(ceil_within(left - first.x, 0, Size)) & ~past)
                              << (block_side * row);
            }
        }
        return (inside | on_outline) & (Size == 1 ? 1 : all_samples);
    }

    [[nodiscard]] int column_of(double x) const {
        return static_cast<int>(
            lesser<double>(cells_.x - 1, greater(0.0, (x - origin_.x) * cells_per_pixel_)));
    }
    [[nodiscard]] int row_of(double y) const {
        return static_cast<int>(
            lesser<double>(cells_.y - 1, greater(0.0, (y - origin_.y) * cells_per_pixel_)));
    }
    [[nodiscard]] glm::ivec2 cell_of(const glm::dvec2& point) const {
        return {column_of(point.x), row_of(point.y)};
    }
    [[nodiscard]] glm::dvec2 center_of(const glm::ivec2& cell) const {
        return origin_ + (glm::dvec2(cell) + 0.5) * side_;
    }
    [[nodiscard]] std::size_t index_of(const glm::ivec2& cell) const {
        return static_cast<std::size_t>(cell.y * cells_.x + cell.x);
    }

    std::vector<LassoEdge> edges_;
    Rect bounds_;
    glm::dvec2 origin_{0};
    double side_ = 0;  ///< The side of a cell in pixels. It is a whole number of blocks.
    double cells_per_pixel_ = 0;
    glm::ivec2 cells_{0};
    /// Where each cell's run of `entries_` starts, row by row, and then where the last run ends.
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> entries_;  ///< Indices into `edges_`.
    std::vector<std::uint8_t> is_center_inside_;
};

}  // namespace raypick::detail
