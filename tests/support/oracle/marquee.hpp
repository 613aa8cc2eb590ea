// What a region sees of a picture, by the rules in docs/seen.md.
#pragma once

#include "support/oracle/picture.hpp"

namespace oracle {

/// Each of its questions is about a face, or about an edge or a corner of that face.
class Marquee {
public:
    Marquee(const Picture& picture, Area area)
        : picture_(picture), area_(std::move(area)), wins_(picture.draw().faces.size()) {
        for (int y = 0; y < picture.draw().size.y; ++y) {
            for (int x = 0; x < picture.draw().size.x; ++x) {
                for (const auto& [face, wins] : picture.claims({x, y})) {
                    if (wins > wins_[face]) {
                        wins_[face] = std::max(wins_[face], std::min(wins, area_.holds({x + 0.5, y + 0.5})));
                    }
                }
            }
        }
    }

    /// Whether a face wins a sample in the region.
    [[nodiscard]] Answer wins_a_sample(std::size_t face) const { return wins_[face]; }

    /// Whether any of it is drawn in the region, hidden or not. The picture has no `opacity`.
    [[nodiscard]] Answer touches(std::size_t face, const Corners& part) const {
        return picture_.is_culled(face) ? Answer::no : area_.touches(in_window(part));
    }

    [[nodiscard]] Answer encloses(const Corners& part) const {
        return area_.encloses(picture_.outline(part));
    }

    /// Whether a world point is drawn in the region.
    [[nodiscard]] Answer holds(const glm::dvec3& world) const { return area_.touches(in_window({world})); }

    [[nodiscard]] Answer sees(std::size_t face, const Corners& part) const {
        const Answer wins = part.size() == 3 ? wins_[face] : Answer::no;
        if (wins == Answer::yes || touches(face, part) == Answer::no) {
            return wins;
        }
        const std::uint32_t object = picture_.draw().faces[face].object;
        const auto shows_at = [&](const glm::dvec2& point) {
            const glm::dvec3 world = picture_.under(point, part);
            const Answer is_there = std::min(area_.holds(point), picture_.is_opaque(object, world));
            return is_there == Answer::no ? is_there : std::min(is_there, negated(picture_.is_hidden(world)));
        };
        Polygon piece = in_window(part);
        if (area_.kind == Area::Kind::rectangle) {
            piece = cut_to_box(piece, area_.outline[0], area_.outline[2]);
        }
        if (piece.empty()) {
            return Answer::either;
        }
        // What a circle or a lasso leaves of something has no one middle, so any point of it may stand for
        // that.
        const bool has_middle = area_.kind == Area::Kind::rectangle || area_.encloses(piece) == Answer::yes;
        Answer answer = std::max(wins, has_middle ? shows_at(centroid(piece)) : Answer::no);
        if (answer != Answer::yes && piece.size() == 2) {
            answer = std::max(answer, shows_along(piece[0], piece[1], shows_at));
        }
        if (answer == Answer::no && !has_middle) {
            answer = may_show_anywhere(piece, shows_at) ? Answer::either : Answer::no;
        }
        return answer;
    }

private:
    [[nodiscard]] Polygon in_window(const Corners& part) const {
        return cut_to_box(picture_.outline(part), glm::dvec2(0), picture_.draw().size);
    }

    /// Where a segment crosses the rows or the columns of samples, whichever it crosses more of. Its ends do
    /// not count, but one that the region has cut is no end.
    template <class ShowsAt>
    static Answer shows_along(const glm::dvec2& from, const glm::dvec2& to, ShowsAt shows_at) {
        const int axis = std::abs(to.x - from.x) >= std::abs(to.y - from.y) ? 0 : 1;
        const auto [low, high] = std::minmax(from[axis], to[axis]);
        Answer answer = Answer::no;
        for (auto line = static_cast<int>(std::round(low)); line + 0.5 < high && answer != Answer::yes;
             ++line) {
            const double at = line + 0.5;
            const Answer counts =
                std::min(at - low, high - at) > 0.5 + outline_doubt ? Answer::yes : Answer::either;
            answer = std::max(
                answer,
                std::min(counts, shows_at(glm::mix(from, to, (at - from[axis]) / (to[axis] - from[axis])))));
        }
        return answer;
    }

    /// It tries a lattice over a convex polygon or a segment, and where a segment crosses a lasso.
    template <class ShowsAt>
    [[nodiscard]] bool may_show_anywhere(const Polygon& piece, ShowsAt shows_at) const {
        const Polygon& lasso = area_.outline;
        for (std::size_t i = 0, j = lasso.size() - 1; i < lasso.size() && piece.size() == 2; j = i++) {
            const double from = turn(lasso[i], lasso[j], piece[0]);
            const double to = turn(lasso[i], lasso[j], piece[1]);
            if (from * to < 0 && shows_at(glm::mix(piece[0], piece[1], from / (from - to))) != Answer::no) {
                return true;
            }
        }
        constexpr int steps = 48;
        const glm::dvec2 middle = centroid(piece);
        for (std::size_t corner = 0; corner < piece.size(); ++corner) {
            for (int nth = 0; nth < steps * steps; ++nth) {
                const glm::dvec2 part =
                    (glm::dvec2(glm::ivec2(nth % steps, nth / steps)) + 0.999) / double{steps};
                const glm::dvec2 rim = glm::mix(piece[corner], piece[(corner + 1) % piece.size()], part.x);
                if (shows_at(glm::mix(middle, rim, part.y)) != Answer::no) {
                    return true;
                }
            }
        }
        return false;
    }

    const Picture& picture_;
    Area area_;
    std::vector<Answer> wins_;
};

}  // namespace oracle
