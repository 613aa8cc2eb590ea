// Reads a modelled curve back from the polyline that it was tessellated into: its corners, its midpoint and,
// if it is circular, its centre.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

/// A polyline in a shape's local space. No two consecutive points are equal.
template <class Lazy = void>
class Curve {
public:
    /// A closed curve repeats its first point at the end. `precision` is the machine epsilon of the points.
    Curve(std::span<const glm::dvec3> points, bool is_closed, double precision)
        : points_(points), is_closed_(is_closed) {
        for (const glm::dvec3& point : points) {
            noise_ = greater(noise_, noise_steps * precision * largest_magnitude(point));
        }
    }

    /// Returns the points that are corners, in ascending order. The ends of an open curve are left out.
    [[nodiscard]] std::vector<std::size_t> corners() const {
        const std::vector<Run> runs = straight_runs();
        Deferred<std::vector<std::size_t>, Lazy> found;
        for (std::size_t i = is_closed_ ? 0 : 1; i < runs.size(); ++i) {
            const Side before = side_of(runs, i, Direction::back);
            const Side after = side_of(runs, i, Direction::on);
            if (runs[i].starts_hard || parts_a_line(before, after) || parts_a_line(after, before)) {
                found.push_back(runs[i].start);
            }
        }
        return found;
    }

    struct Place {
        std::size_t piece;  ///< The piece from this point to the next.
        double fraction;
    };

    /// Returns the place that is half way along.
    [[nodiscard]] Place midpoint() const {
        double rest = length_between(0, pieces()) / 2;
        std::size_t piece = 0;
        for (; piece + 1 < pieces() && rest > glm::length(step(piece)); ++piece) {
            rest -= glm::length(step(piece));
        }
        return {piece, lesser(1.0, rest / greater(glm::length(step(piece)), tiny<double>))};
    }

    struct Circle {
        glm::dvec3 center;
        double error_gain;  ///< The most by which the centre magnifies the rounding of the points.
    };

    /// Returns the circle that the curve is an arc of, if it is one.
    [[nodiscard]] std::optional<Circle> circle() const {
        // A piece that was split in two has a point on its chord, so only the bends are fitted. A fine curve
        // has none, and then all its points are.
        Deferred<std::vector<glm::dvec3>, Lazy> on_arc;
        for (const Run& run : straight_runs()) {
            if (run.starts_hard && (is_closed_ || run.start > 0)) {
                return std::nullopt;
            }
            on_arc.push_back(points_[run.start]);
        }
        if (!is_closed_) {
            on_arc.push_back(points_.back());
        }
        if (on_arc.size() < min_arc_points) {
            on_arc.assign(points_.begin(), points_.end() - (is_closed_ ? 1 : 0));
        }
        return on_arc.size() < min_arc_points ? std::nullopt : circle_through(on_arc);
    }

private:
    /// The points are trusted to this many rounding steps.
    static constexpr double noise_steps = 4;
    /// A turn of fewer radians is straight on. It allows for a file that was written with few digits.
    static constexpr double min_bend = 0.005;
    /// A turn of more radians is a corner. It lies between those of polygons with ten sides and with nine,
    /// and above the 0.5 at which CAD programs usually split a curve.
    static constexpr double max_bend = 0.65;
    /// A straight run is a line, and not a piece of the curve beside it, if it is this many times as long.
    static constexpr double min_line_ratio = 3;
    /// The pieces of an arc, and its turns, are equal to within this fraction.
    static constexpr double evenness = 0.1;
    /// An arc must rise over its chord by this many times the noise, or its centre would be a guess.
    static constexpr double min_arc_height = 16;
    /// Any three points are on a circle, so it takes a fourth to tell.
    static constexpr std::size_t min_arc_points = 4;
    /// A point of an arc is off its circle by at most this fraction of the arc's height over its chord.
    static constexpr double roundness = 0.004;

    /// The pieces from one bend to the next.
    struct Run {
        std::size_t start;
        bool starts_hard;  ///< Whether it starts at a sharp turn, or at the end of an open curve.
        double bend;       ///< The turn at its start, in radians.
        double length = 0;
        bool is_straight = false;  ///< This is false if its slight turns add up to a bend.
    };

    /// The runs on one side of a bend, from the nearest outwards, as far as a sharp turn or an end.
    struct Side {
        std::array<Run, 3> runs{};
        std::array<double, 3> bends{};  ///< The turn at the nearer end of each.
        std::size_t count = 0;          ///< It is one more than the size of `runs` if there are more.
    };

    enum class Direction { back, on };

    /// Returns one side of the bend at the start of a run.
    static Side side_of(std::span<const Run> runs, std::size_t index, Direction direction) {
        Side side;
        for (; side.count < side.runs.size(); ++side.count) {
            const std::size_t next =
                (index + (direction == Direction::on ? 1 : runs.size() - 1)) % runs.size();
            side.bends[side.count] = runs[index].bend;
            side.runs[side.count] = runs[direction == Direction::on ? index : next];
            if (runs[next].starts_hard) {
                break;
            }
            index = next;
        }
        ++side.count;
        return side;
    }

    static bool are_even(double a, double b) { return std::abs(a - b) <= evenness * greater(a, b); }

    /// Returns whether the run on one side of a gentle bend is a line, and not a piece of the same curve as
    /// those on the other side.
    static bool parts_a_line(const Side& own, const Side& other) {
        const Run& line = own.runs[0];
        const auto& [first, second, third] = other.runs;
        if (!line.is_straight) {
            return false;
        }
        // One bend cannot be an arc. Two are one only if they are evenly spaced, since the ends of any three
        // symmetric pieces are on a circle.
        if (own.count + other.count <= 3) {
            const Run& last = own.count == 2 ? own.runs[1] : second;
            return own.count + other.count == 2
                       ? first.is_straight
                       : !are_even(line.length, first.length) || !are_even(line.length, last.length);
        }
        // A line that leaves an arc along its tangent turns by half as much as the arc's pieces do. Had the
        // arc gone on, the turn would be larger by `if_curved`. Rounding upsets turns far more than lengths,
        // so the line's length must set it apart too.
        const bool is_arc = other.count >= 3 && are_even(first.length, second.length) &&
                            are_even(first.length, third.length) && are_even(other.bends[1], other.bends[2]);
        const double if_curved = other.bends[1] / 2 * line.length / greater(first.length, tiny<double>);
        const bool is_tangent = is_arc && !are_even(line.length, first.length) && if_curved > min_bend &&
                                std::abs(other.bends[0] - other.bends[1] / 2) <= evenness * if_curved;
        // Otherwise it must outlast two pieces, since a curve that was trimmed or split has a single short
        // one.
        return is_tangent ||
               (other.count >= 2 && line.length > min_line_ratio * greater(first.length, second.length));
    }

    [[nodiscard]] std::size_t pieces() const { return points_.size() - 1; }
    [[nodiscard]] glm::dvec3 step(std::size_t piece) const {
        return points_[piece % pieces() + 1] - points_[piece % pieces()];
    }

    [[nodiscard]] double length_between(std::size_t first, std::size_t end) const {
        double length = 0;
        for (std::size_t piece = first; piece < end; ++piece) {
            length += glm::length(step(piece));
        }
        return length;
    }

    /// Returns the angle between two pieces, less what rounding can account for.
    [[nodiscard]] double turn(std::size_t from, std::size_t to) const {
        const glm::dvec3 a = step(from);
        const glm::dvec3 b = step(to);
        return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)) -
               noise_ / greater(lesser(glm::length(a), glm::length(b)), noise_ + tiny<double>);
    }

    [[nodiscard]] std::vector<Run> straight_runs() const {
        std::vector<Run> runs;
        for (std::size_t point = 0; point < pieces(); ++point) {
            const bool is_end = point == 0 && !is_closed_;
            if (const double angle = turn(point + pieces() - 1, point); is_end || angle > min_bend) {
                runs.push_back({point, is_end || angle > max_bend, angle});
            }
        }
        for (std::size_t i = 0; i < runs.size(); ++i) {
            const std::size_t end = i + 1 < runs.size() ? runs[i + 1].start : runs[0].start + pieces();
            runs[i].length = length_between(runs[i].start, end);
            runs[i].is_straight = turn(runs[i].start, end - 1) <= min_bend;
        }
        return runs;
    }

    [[nodiscard]] std::optional<Circle> circle_through(std::span<const glm::dvec3> on_arc) const {
        // Three points that are far apart fix the circle best.
        const bool is_bent_back =
            glm::distance(points_.front(), points_.back()) < length_between(0, pieces()) / 2;
        const std::size_t last = is_bent_back ? 2 * on_arc.size() / 3 : on_arc.size() - 1;
        const glm::dvec3 a = on_arc[last / 2] - on_arc[0];
        const glm::dvec3 b = on_arc[last] - on_arc[0];
        const glm::dvec3 normal = glm::cross(a, b);
        const double height = glm::length(normal) / greater(glm::length(b), tiny<double>);
        if (height <= min_arc_height * noise_ || height <= min_bend * glm::length(b)) {
            return std::nullopt;
        }
        const glm::dvec3 to_center = glm::cross(glm::dot(a, a) * b - glm::dot(b, b) * a, normal) /
                                     greater(2 * glm::dot(normal, normal), tiny<double>);
        const double radius = glm::length(to_center);
        for (const glm::dvec3& point : on_arc) {
            const glm::dvec3 out = point - on_arc[0] - to_center;
            if (!is_finite(radius) || std::hypot(glm::length(out) - radius, glm::dot(out, unit(normal))) >
                                          roundness * height + 2 * noise_) {
                return std::nullopt;
            }
        }
        return Circle{on_arc[0] + to_center, 1 + radius / height};
    }

    std::span<const glm::dvec3> points_;
    bool is_closed_;
    double noise_ = 0;  ///< How far rounding may have moved a point.
};

}  // namespace raypick::detail
