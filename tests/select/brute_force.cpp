// Random scenes and regions, against projecting every element and testing it against every edge of the
// region.
#include <raypick/select/select_elements.hpp>
#include <raypick/select/select_objects.hpp>

#include "support/cameras.hpp"
#include "support/reference.hpp"
#include "support/scenes.hpp"

namespace {

using Polygon = std::vector<glm::dvec2>;
using Corners = std::vector<glm::dvec3>;

/// Some things are too close to call: a sliver in view that no pixel shows.
enum class Answer { no, either, yes };

bool polygon_holds(const Polygon& polygon, const glm::dvec2& p) {
    bool inside = false;
    for (std::size_t i = 0, j = polygon.size() - 1; i < polygon.size(); j = i++) {
        const glm::dvec2 a = polygon[i];
        const glm::dvec2 b = polygon[j];
        inside =
            inside != ((a.x > p.x) != (b.x > p.x) && p.y < a.y + (b.y - a.y) * (p.x - a.x) / (b.x - a.x));
    }
    return inside;
}

bool outlines_cross(const Polygon& first, const Polygon& second) {
    const auto turns_left = [](glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
        return (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
    };
    for (std::size_t i = 0, j = first.size() - 1; i < first.size(); j = i++) {
        for (std::size_t k = 0, l = second.size() - 1; k < second.size(); l = k++) {
            if (turns_left(first[i], first[j], second[k]) != turns_left(first[i], first[j], second[l]) &&
                turns_left(second[k], second[l], first[i]) != turns_left(second[k], second[l], first[j])) {
                return true;
            }
        }
    }
    return false;
}

/// Everything is in the viewport. The regions reach out of it.
class BruteForce {
public:
    BruteForce(test::Random& random, const glm::dmat4& projection, int kind)
        : camera_(*rp::Camera<double>::create(projection, test::plain_screen(160, 120))) {
        const auto shape = scene_.add_shape(test::tree_of(model_));
        for (int i = 0; i < 7; ++i) {
            const glm::dmat4 transform = glm::translate(glm::dmat4(1), {0, 0, -14}) *
                                         glm::scale(test::any_transform(random, 2), glm::dvec3(0.7));
            ids_.push_back(*scene_.add_object(shape, transform));
            Corners& world = worlds_.emplace_back();
            for (const glm::vec3& position : model_.positions) {
                world.emplace_back(transform * glm::dvec4(position, 1));
            }
            centers_.emplace_back(transform * glm::dvec4(model_.bounds().center(), 1));
        }
        std::vector<rp::WindowPoint> points;
        for (int i = 0; i < (kind == 2 ? 9 : 2); ++i) {
            const double reach = i == 3 ? 150 : 45;
            outline_.push_back(glm::dvec2(80, 60) + glm::dvec2(random.point(reach)));
            points.emplace_back(outline_.back().x, outline_.back().y);
        }
        radius_ = kind == 1 ? random.between(15, 45) : 0;
        region_ = kind == 0
                      ? rp::Region::rectangle(points[0], points[1])
                      : (kind == 1 ? rp::Region::circle(points[0], radius_) : rp::Region::lasso(points));
        outline_ = kind == 0 ? Polygon{outline_[0],
                                       {outline_[1].x, outline_[0].y},
                                       outline_[1],
                                       {outline_[0].x, outline_[1].y}}
                             : outline_;
    }

    void check(rp::Containment containment, rp::Visibility visibility, std::array<int, 3>& tally) {
        const rp::SelectOptions<double> options{containment, visibility};
        const auto expect = [&tally](Answer answer, bool selected) {
            ++tally.at(static_cast<std::size_t>(answer));
            REQUIRE(answer != (selected ? Answer::no : Answer::yes));
        };
        const auto answer = [&](const Corners& element, rp::Containment how) {
            return !matches(element, how)
                       ? Answer::no
                       : (visibility == rp::Visibility::through ? Answer::yes : is_seen(element));
        };
        const auto objects = *rp::select_objects(camera_, region_, scene_, options);
        const auto everywhere = *rp::select_all_elements(camera_, region_, scene_, options);
        for (std::size_t object = 0; object < ids_.size(); ++object) {
            const auto faces = *rp::select_elements(camera_, region_, scene_, ids_[object], options);
            const auto edges =
                *rp::select_edges(camera_, region_, scene_, ids_[object], model_.view(), options);
            const auto vertices =
                *rp::select_vertices(camera_, region_, scene_, ids_[object], model_.view(), options);
            const Corners& world = worlds_[object];
            Answer any_face = Answer::no;
            bool all_enclosed = true;
            for (std::uint32_t face = 0; face < model_.triangle_count(); ++face) {
                const std::uint32_t* v = &model_.indices[3 * std::size_t{face}];
                const Corners corners{world[v[0]], world[v[1]], world[v[2]]};
                expect(answer(corners, containment), faces.contains(face));
                REQUIRE(faces.contains(face) == everywhere.contains({ids_[object], face}));
                expect(answer({corners[0], corners[1]}, containment),
                       edges.contains({std::min(v[0], v[1]), std::max(v[0], v[1])}));
                expect(answer({corners[2]}, containment), vertices.contains(v[2]));
                any_face = std::max(any_face, answer(corners, rp::Containment::touching));
                all_enclosed = all_enclosed && matches(corners, rp::Containment::enclosed);
            }
            const bool by_center = containment == rp::Containment::center;
            const bool fits = by_center ? holds(on_screen(centers_[object]))
                                        : all_enclosed || containment == rp::Containment::touching;
            expect(!fits ? Answer::no
                         : (by_center && visibility == rp::Visibility::through ? Answer::yes : any_face),
                   objects.contains(ids_[object]));
        }
    }

private:
    [[nodiscard]] glm::dvec2 on_screen(const glm::dvec3& world) const {
        const auto window = camera_.project(world).value().window;
        return {window.x, window.y};
    }

    [[nodiscard]] bool holds(const glm::dvec2& point) const {
        return radius_ > 0 ? glm::distance(point, outline_[0]) <= radius_ : polygon_holds(outline_, point);
    }

    [[nodiscard]] bool matches(const Corners& element, rp::Containment containment) const {
        Polygon flat;
        glm::dvec3 sum(0);
        for (const glm::dvec3& corner : element) {
            flat.push_back(on_screen(corner));
            sum += corner;
        }
        const auto inside = static_cast<std::size_t>(
            std::count_if(flat.begin(), flat.end(), [this](const glm::dvec2& p) { return holds(p); }));
        bool crosses = radius_ == 0 && outlines_cross(flat, outline_);
        if (containment != rp::Containment::touching) {
            return containment == rp::Containment::center
                       ? holds(on_screen(sum / static_cast<double>(flat.size())))
                       : inside == flat.size() && !crosses;
        }
        for (std::size_t i = 0; i < flat.size(); ++i) {
            crosses = crosses ||
                      test::distance_to_segment(outline_[0], flat[i], flat[(i + 1) % flat.size()]) < radius_;
        }
        return inside > 0 || crosses || polygon_holds(flat, outline_[0]);
    }

    [[nodiscard]] bool is_in_view(const glm::dvec3& point) const {
        const glm::dvec3 origin = camera_.ray(camera_.project(point)->window)->origin;
        return !rp::any_hit({origin, point - origin, 0, 1 - 1e-5}, scene_);
    }

    /// Yes if a pixel in the region shows a face, or a stretch of an edge is in view. No if none of many
    /// points is.
    Answer is_seen(const Corners& element) {
        const auto known = std::find_if(seen_.begin(), seen_.end(),
                                        [&](const auto& entry) { return entry.first == element; });
        return known != seen_.end() ? known->second : seen_.emplace_back(element, look_at(element)).second;
    }

    [[nodiscard]] Answer look_at(const Corners& element) const {
        if (element.size() == 1) {
            return is_in_view(element[0]) ? Answer::yes : Answer::no;
        }
        constexpr int steps = 40;
        bool any_in_view = false;
        double run = 0;
        for (int i = 0; i <= steps; ++i) {
            for (int j = 0; j <= (element.size() == 3 ? steps - i : 0); ++j) {
                const glm::dvec3 point = element[0] + ((element[1] - element[0]) * double(i) +
                                                       (element.back() - element[0]) * double(j)) /
                                                          double(steps);
                const bool in_view = is_in_view(point);
                const bool is_corner_or_edge = i == 0 || i + j == steps || (element.size() == 3 && j == 0);
                any_in_view = any_in_view || (in_view && !is_corner_or_edge);
                run = in_view && holds(on_screen(point))
                          ? run + glm::distance(on_screen(element[0]), on_screen(element[1])) / steps
                          : 0;
                if (element.size() == 2
                        ? run > 4
                        : in_view && shows_at_pixel(element, glm::floor(on_screen(point)) + 0.5)) {
                    return Answer::yes;
                }
            }
        }
        return any_in_view || is_in_view(element[0]) || is_in_view(element[1]) || is_in_view(element.back())
                   ? Answer::either
                   : Answer::no;
    }

    [[nodiscard]] bool shows_at_pixel(const Corners& face, const glm::dvec2& center) const {
        const auto ray = *camera_.ray(rp::WindowPoint{center.x, center.y});
        const auto crossing = test::cross_plane(ray, face[0], face[1], face[2]);
        return holds(center) && crossing.inside > 1e-4 && is_in_view(ray.at(crossing.t));
    }

    support::Model model_ = support::pebble(1);
    rp::Camera<double> camera_;
    rp::Scene<double> scene_;
    std::vector<rp::ObjectId> ids_;
    std::vector<Corners> worlds_;
    Corners centers_;
    Polygon outline_;
    double radius_ = 0;
    rp::Region region_ = rp::Region::lasso({});
    std::vector<std::pair<Corners, Answer>> seen_;
};

}  // namespace

TEST_CASE("Selection agrees with brute force in every mode") {
    test::Random random(25);
    std::array<int, 3> tally{};
    for (int round = 0; round < 16; ++round) {
        const glm::dmat4 projection = round % 2 == 0 ? glm::perspectiveRH_NO(0.65, 1.3, 1.0, 50.0)
                                                     : glm::orthoRH_NO(-5.0, 5.5, -4.2, 4.0, 1.0, 50.0);
        BruteForce world(random, projection, std::min(round / 2 % 4, 2));
        for (const auto containment :
             {rp::Containment::touching, rp::Containment::enclosed, rp::Containment::center}) {
            for (const auto visibility : {rp::Visibility::through, rp::Visibility::visible_only}) {
                CAPTURE(round, containment, visibility);
                world.check(containment, visibility, tally);
            }
        }
    }
    CAPTURE(tally);
    CHECK(tally[2] > 5000);
    CHECK(3 * tally[1] < tally[2]);
}
