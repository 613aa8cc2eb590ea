// Decides which of two triangles wins a sample at which their depths are too close for the depth buffer.
//
// Such z-fighting happens along every edge that two faces share, and wherever surfaces touch. The depths
// there differ only by rounding, so the triangles' corners decide instead.
#pragma once

#include <optional>

#include <raypick/detail/screen/block.hpp>
#include <raypick/detail/screen/render_context.hpp>

namespace raypick::detail {

class Tie {
public:
    /// `holder` has won the sample so far, and `point` is the first sample at which the two tie.
    template <Scalar T>
    Tie(const RenderContext<T>& context, const ViewTriangle& challenger, const ViewTriangle& holder,
        const glm::dvec2& point)
        : challenger_(challenger), holder_(holder) {
        const glm::dvec3 world = context.to_world({point, holder.depths.at(point)});
        const double corners = challenger.rounding.local + holder.rounding.local;
        const double exact = holder.object->coincidence(corners);
        const bool are_opposite =
            challenger.object->index == holder.object->index && challenger.side != holder.side;
        const double tolerance =
            are_opposite ? exact
                         : context.tolerance_between(challenger.object, *holder.object, world, corners);
        const Interval<double> behind_holder = depths_behind(context.projection, challenger, holder);
        const Interval<double> behind_challenger = depths_behind(context.projection, holder, challenger);
        const auto lies_on = [tolerance](const Interval<double>& depths) {
            return -tolerance <= depths.enter && depths.exit <= tolerance;
        };
        const bool is_behind = behind_holder.enter >= -tolerance;
        const bool is_in_plane = lies_on(behind_holder) || lies_on(behind_challenger);
        if (const DrawRank rank = challenger.object->rank(); rank.has_tie_rule_with(holder.object->rank())) {
            ranked_ = {rank.wins_tie_with(holder.object->rank()), is_in_plane ? unbounded<double> : tolerance,
                       context.projection.behind(holder.depths), &context.projection};
            outcome_ = is_in_plane && rank.order == holder.object->order ? Outcome::coplanar : outcome_;
        } else if (is_in_plane) {
            // The two sides of a sheet, or of a flattened object, are in one place, and the front is what
            // shows.
            outcome_ = !are_opposite ? Outcome::coplanar
                                     : (challenger.side == Side::front ? Outcome::wins : Outcome::loses);
        } else if (is_behind != (behind_challenger.enter >= -tolerance)) {
            outcome_ = is_behind ? Outcome::loses : Outcome::wins;
        }
        equal_z_ = exact * context.projection.z_per_unit_at(holder.depths.at(point));
    }

    /// Returns whether the two lie in one plane, so that a renderer may show either and both count as seen.
    [[nodiscard]] bool is_coplanar() const { return outcome_ == Outcome::coplanar; }

    /// Returns whether the challenger takes the sample. An exact tie goes to the lowest object and primitive,
    /// as it does for a ray.
    [[nodiscard]] bool is_won_at(const glm::dvec2& point) const {
        if (ranked_) {
            const double behind =
                plane_distance(ranked_->behind_holder,
                               ranked_->projection->unproject({point, challenger_.depths.at(point)}));
            return std::abs(behind) <= ranked_->tolerance ? ranked_->wins : behind < 0;
        }
        if (outcome_ == Outcome::wins || outcome_ == Outcome::loses) {
            return outcome_ == Outcome::wins;
        }
        if (const bool covers = challenger_.covers(point); covers != holder_.covers(point)) {
            return covers;
        }
        if (const int lead = lead_at(point); lead != 0) {
            return lead > 0;
        }
        return std::pair(challenger_.object->index, challenger_.primitive) <
               std::pair(holder_.object->index, holder_.primitive);
    }

    /// Returns those of a block's `samples` that the challenger takes.
    [[nodiscard]] SampleMask won_in(const glm::ivec2& block, SampleMask samples) const {
        if (ranked_ && ranked_->tolerance == unbounded<double>) {
            return ranked_->wins ? samples : 0;
        }
        if (!ranked_ && std::popcount(samples) > block_side && is_uniform_in(block)) {
            return is_won_at(sample_of(block)) ? samples : 0;
        }
        SampleMask won = 0;
        for (const unsigned i : SetBits{samples}) {
            won |= SampleMask{is_won_at(sample_of(pixel_in(block, i)))} << i;
        }
        return won;
    }

private:
    enum class Outcome { wins, loses, coplanar, differs_by_sample };

    /// For two objects that have a tie rule, `DrawRank` decides wherever they are within a tolerance.
    struct Ranked {
        bool wins;
        double tolerance;  ///< It is in world units, and unbounded if the two lie in one plane.
        HalfSpace behind_holder;
        const Projection* projection;
    };

    /// Returns 1 where the challenger is nearer, -1 where the holder is, and 0 where they are equal.
    [[nodiscard]] int lead_at(const glm::dvec2& point) const {
        const double lead = holder_.depths.at(point) - challenger_.depths.at(point);
        return int{lead > equal_z_} - int{lead < -equal_z_};
    }

    /// Returns whether `is_won_at` is sure to be the same all over a block. Triangles are convex and depths
    /// are linear, so the block's corners tell.
    [[nodiscard]] bool is_uniform_in(const glm::ivec2& block) const {
        constexpr int last = block_side - 1;
        const int lead = lead_at(sample_of(block));
        bool is_uniform = true;
        for (const glm::ivec2 corner : {glm::ivec2(0, 0), {last, 0}, {0, last}, {last, last}}) {
            const glm::dvec2 point = sample_of(block + corner);
            is_uniform =
                is_uniform && challenger_.covers(point) && holder_.covers(point) && lead_at(point) == lead;
        }
        return is_uniform;
    }

    /// Returns the least and the most that the corners of `triangle` are behind the plane of `other`, in
    /// world units.
    static Interval<double> depths_behind(const Projection& projection, const ViewTriangle& triangle,
                                          const ViewTriangle& other) {
        const HalfSpace plane = projection.behind(other.depths);
        Interval<double> depths{unbounded<double>, -unbounded<double>};
        for (const glm::dvec3& corner : triangle.view.corners) {
            depths = {lesser(depths.enter, plane_distance(plane, corner)),
                      greater(depths.exit, plane_distance(plane, corner))};
        }
        return depths;
    }

    ViewTriangle challenger_;
    ViewTriangle holder_;
    Outcome outcome_ = Outcome::differs_by_sample;
    std::optional<Ranked> ranked_;
    double equal_z_ = 0;
};

}  // namespace raypick::detail
