// Seeded scenes, against an oracle that shares no code with the library.
#include <map>
#include <numeric>

#include <raypick/select/draw_ids.hpp>
#include <raypick/select/select_elements.hpp>
#include <raypick/select/select_objects.hpp>
#include <raypick/select/snap.hpp>

#include "support/seeded_view.hpp"

namespace {

using oracle::Answer;

constexpr unsigned seeded_rounds = 20;

/// How often the oracle gave each answer.
struct Verdicts {
    std::map<Answer, int> counts;

    void expect(Answer answer, bool is_selected, const char* what, std::size_t number) {
        ++counts[answer];
        if (answer == (is_selected ? Answer::no : Answer::yes)) {
            FAIL_CHECK(what << " " << number << (is_selected ? " was added" : " was missed"));
        }
    }
};

/// Deals out every projection with culling, a section and cut-outs, alone and together.
test::SeededView view_number(unsigned round, test::Random& random) {
    test::SeededView view(random, test::projections().at(round % test::projections().size()));
    if ((round & 1U) != 0) {
        view.cull_back_faces();
    }
    if ((round & 2U) != 0) {
        view.add_section(random);
    }
    if (round % 5 == 4) {
        view.cut_out_stripes();
    }
    return view;
}

/// One region and one set of options, asked of both the library and the oracle.
struct Comparison {
    const test::SeededView& view;
    const rp::Region& region;
    const oracle::Marquee& marquee;
    rp::SelectOptions<float> options;
    Verdicts& verdicts;

    [[nodiscard]] Answer shows(std::size_t face, const oracle::Corners& part) const {
        return options.visibility == rp::Visibility::through ? marquee.touches(face, part)
                                                             : marquee.sees(face, part);
    }

    [[nodiscard]] Answer selects(std::size_t face, const oracle::Corners& part) const {
        Answer fits = Answer::yes;
        if (options.containment == rp::Containment::enclosed) {
            fits = marquee.encloses(part);
        } else if (options.containment == rp::Containment::center) {
            fits = marquee.holds(std::accumulate(part.begin(), part.end(), glm::dvec3(0)) /
                                 static_cast<double>(part.size()));
        }
        return fits == Answer::no ? fits : std::min(fits, shows(face, part));
    }

    /// An edge or a vertex is selected if it is as part of any of its faces.
    void check_edges_and_vertices(const test::SeededView::Object& object) const {
        std::map<rp::Edge, Answer> edge_answers;
        std::map<std::uint32_t, Answer> vertex_answers;
        const std::vector<std::uint32_t>& indices = object.model.indices;
        for (std::size_t i = 0; i < indices.size(); ++i) {
            const std::size_t face = object.first_face + i / 3;
            const std::uint32_t a = indices[i];
            const std::uint32_t b = indices[i % 3 == 2 ? i - 2 : i + 1];
            Answer& edge = edge_answers[{std::min(a, b), std::max(a, b)}];
            edge = edge == Answer::yes
                       ? edge
                       : std::max(edge, selects(face, {object.vertices[a], object.vertices[b]}));
            vertex_answers[a] = std::max(vertex_answers[a], selects(face, {object.vertices[a]}));
        }
        const auto edges =
            *rp::select_edges(view.camera, region, view.scene, object.id, object.model.view(), options);
        for (const auto& [edge, answer] : edge_answers) {
            verdicts.expect(answer, edges.contains(edge), "an edge of vertex", edge.a);
        }
        const auto vertices =
            *rp::select_vertices(view.camera, region, view.scene, object.id, object.model.view(), options);
        for (const auto& [vertex, answer] : vertex_answers) {
            verdicts.expect(answer, vertices.contains(vertex), "vertex", vertex);
        }
    }

    [[nodiscard]] Answer selects(const test::SeededView::Object& object,
                                 const oracle::Picture& picture) const {
        Answer any_shows = Answer::no;
        Answer fits = Answer::yes;
        for (std::size_t face = object.first_face; face < object.first_face + object.model.triangle_count();
             ++face) {
            const oracle::Corners& corners = view.draw.faces[face].corners;
            any_shows = any_shows == Answer::yes ? any_shows : std::max(any_shows, shows(face, corners));
            if (options.containment == rp::Containment::enclosed && !picture.is_culled(face)) {
                fits = std::min(fits, marquee.encloses(corners));
            }
        }
        if (options.containment == rp::Containment::center) {
            fits =
                marquee.holds(glm::dmat4(object.transform) * glm::dvec4(object.model.bounds().center(), 1));
            // With nothing to hide or cull any of it, an object's centre alone decides.
            if (options.visibility == rp::Visibility::through && !view.draw.culls_back) {
                return fits;
            }
        }
        return std::min(any_shows, fits);
    }

    void check(const oracle::Picture& picture) const {
        const auto objects = *rp::select_objects(view.camera, region, view.scene, options);
        const auto all_faces = *rp::select_all_elements(view.camera, region, view.scene, options);
        for (const auto& object : view.objects) {
            CAPTURE(object.id.index);
            verdicts.expect(selects(object, picture), objects.contains(object.id), "object", object.id.index);
            const auto faces = *rp::select_elements(view.camera, region, view.scene, object.id, options);
            for (std::uint32_t primitive = 0; primitive < object.model.triangle_count(); ++primitive) {
                const std::size_t face = object.first_face + primitive;
                const Answer answer = selects(face, view.draw.faces[face].corners);
                verdicts.expect(answer, faces.contains(primitive), "face", primitive);
                verdicts.expect(answer, all_faces.contains({object.id, primitive}), "of all objects, face",
                                primitive);
            }
            check_edges_and_vertices(object);
        }
    }
};

void check_id_image(const test::SeededView& view, const oracle::Picture& picture, Verdicts& verdicts) {
    const rp::IdImage image = *rp::draw_ids(view.camera, view.scene, {.filter = view.filter});
    const glm::ivec2 size = test::SeededView::size;
    for (std::size_t i = 0; i < image.texels.size(); ++i) {
        const glm::ivec2 pixel(static_cast<int>(i) % size.x, size.y - 1 - static_cast<int>(i) / size.x);
        const rp::IdTexel& texel = image.texels[i];
        Answer answer = texel.id == 0 ? oracle::negated(picture.is_covered(pixel)) : Answer::no;
        for (const auto& [face, wins] : picture.claims(pixel)) {
            const oracle::Face& drawn = view.draw.faces[face];
            answer = texel.id == drawn.object + 1 && texel.primitive == drawn.primitive ? wins : answer;
        }
        verdicts.expect(answer, true, "the ID of texel", i);
    }
}

/// The snap must be no further than the nearest vertex that is surely in view, and no nearer than the nearest
/// that may be.
void check_snap(const test::SeededView& view, const oracle::Picture& picture, const glm::dvec2& cursor,
                Verdicts& verdicts) {
    constexpr double radius = 9;
    std::map<Answer, double> nearest{{Answer::no, radius}, {Answer::either, radius}, {Answer::yes, radius}};
    for (std::size_t face = 0; face < view.draw.faces.size(); ++face) {
        for (const glm::dvec3& corner : view.draw.faces[face].corners) {
            const double distance = glm::distance(picture.on_screen(corner), cursor);
            if (distance < radius && !picture.is_culled(face) && !picture.clipped({corner}).empty()) {
                double& least = nearest[std::min(picture.is_opaque(view.draw.faces[face].object, corner),
                                                 oracle::negated(picture.is_hidden(corner)))];
                least = std::min(least, distance);
            }
        }
    }
    const auto snapped =
        rp::snap(view.camera, {cursor.x, cursor.y}, view.scene,
                 {.radius = radius, .priority = {rp::SnapTo::vertex}, .filter = view.filter});
    const double distance = snapped ? snapped->distance : radius;
    CAPTURE(cursor.x, cursor.y);
    CHECK(distance <= nearest[Answer::yes] + oracle::outline_doubt);
    CHECK(distance >= std::min(nearest[Answer::yes], nearest[Answer::either]) - oracle::outline_doubt);
    ++verdicts.counts[snapped ? Answer::yes : Answer::no];
}

}  // namespace

TEST_CASE("Regions, ID images and snaps agree with the oracle") {
    Verdicts selections;
    Verdicts texels;
    Verdicts snaps;
    for (unsigned round = 0; round < seeded_rounds; ++round) {
        CAPTURE(round);
        test::Random random(round);
        const test::SeededView view = view_number(round, random);
        const oracle::Picture picture(view.draw);
        check_id_image(view, picture, texels);
        for (int i = 0; i < 20; ++i) {
            check_snap(view, picture,
                       glm::dvec2(test::SeededView::size) * (0.5 + glm::dvec2(random.point(0.3))), snaps);
        }
        const test::SeededRegion region(random, static_cast<oracle::Area::Kind>((round + round / 9) % 3));
        const oracle::Marquee marquee(picture, region.area);
        for (const auto containment :
             {rp::Containment::touching, rp::Containment::enclosed, rp::Containment::center}) {
            for (const auto visibility : {rp::Visibility::visible_only, rp::Visibility::through}) {
                CAPTURE(containment, visibility);
                // Only what is in view is worked out for cut-outs. They have plainer tests of the other
                // modes.
                if (!view.filter.accept || (containment == rp::Containment::touching &&
                                            visibility == rp::Visibility::visible_only)) {
                    Comparison{
                        view, region.region, marquee, {containment, visibility, view.filter}, selections}
                        .check(picture);
                }
            }
        }
    }
    std::printf("oracle: %d selected, %d left out, %d too close to call\n", selections.counts[Answer::yes],
                selections.counts[Answer::no], selections.counts[Answer::either]);
    CHECK(selections.counts[Answer::yes] > 20'000);
    CHECK(30 * selections.counts[Answer::either] < selections.counts[Answer::yes]);
    CHECK(100 * texels.counts[Answer::either] < texels.counts[Answer::yes]);
    CHECK(snaps.counts[Answer::yes] > 100);
}
