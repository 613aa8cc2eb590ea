// Regions on seeded scenes, against the IDs that OpenGL drew.
#include <raypick/select/draw_ids.hpp>
#include <raypick/select/select_elements.hpp>
#include <raypick/select/select_objects.hpp>

#include "drivers/drivers.hpp"
#include "support/seeded_view.hpp"

namespace {

/// For each face of a view, whether OpenGL gave it a pixel in a region. That is `either` if the oracle puts
/// every such sample within the snapping of an edge, where the driver may differ.
std::vector<oracle::Answer> faces_drawn(support::GlRenderer& renderer, const test::SeededView& view,
                                        const oracle::Picture& picture, const oracle::Area& area) {
    const glm::ivec2 size = test::SeededView::size;
    support::Frame frame{size.x,
                         size.y,
                         {0, 0, static_cast<float>(size.x), static_cast<float>(size.y), 0, 1},
                         view.projection * view.view};
    frame.cull_back = view.draw.culls_back;
    for (const auto& object : view.objects) {
        frame.draws.push_back({&object.model, object.transform, rp::image_id(object.id)});
    }
    const support::Pixels pixels = renderer.render(frame);
    std::vector<oracle::Answer> drawn(view.draw.faces.size());
    for (std::size_t i = 0; i < pixels.ids.size(); ++i) {
        const glm::ivec2 pixel(static_cast<int>(i) % size.x, size.y - 1 - static_cast<int>(i) / size.x);
        if (pixels.ids[i][0] == 0) {
            continue;
        }
        const std::size_t face = view.objects.at(pixels.ids[i][0] - 1).first_face + pixels.ids[i][1];
        const auto& claims = picture.claims(pixel);
        const bool is_close = std::any_of(claims.begin(), claims.end(), [](const auto& claim) {
            return claim.wins == oracle::Answer::either;
        });
        drawn[face] =
            std::max(drawn[face], std::min(area.holds(glm::dvec2(pixel) + 0.5),
                                           is_close ? oracle::Answer::either : oracle::Answer::yes));
    }
    return drawn;
}

}  // namespace

TEST_CASE("A region selects the faces that OpenGL drew, and others only by their middles") {
    using oracle::Answer;
    test::OpenGl api;
    int with_pixels = 0;
    int by_middle = 0;
    int snapped_in = 0;
    for (unsigned round = 0; round < 24; ++round) {
        test::Random random(200 + round);
        test::SeededView view(random,
                              test::projections().at(std::array{0U, 2U, 3U, 4U, 6U, 8U}.at(round % 6)));
        if (round >= 12) {
            view.cull_back_faces();
        }
        const oracle::Picture picture(view.draw);
        const test::SeededRegion region(random, static_cast<oracle::Area::Kind>((round + round / 6) % 3));
        const oracle::Marquee marquee(picture, region.area);
        const std::vector<Answer> drawn = faces_drawn(*api.renderer, view, picture, region.area);
        const auto faces =
            *rp::select_all_elements(view.camera, region.region, view.scene, {.filter = view.filter});
        const auto objects =
            *rp::select_objects(view.camera, region.region, view.scene, {.filter = view.filter});
        for (std::size_t i = 0; i < drawn.size(); ++i) {
            const oracle::Face& face = view.draw.faces[i];
            const rp::ObjectId object = view.objects[face.object].id;
            const bool is_selected = faces.contains({object, face.primitive});
            CAPTURE(round, face.object, face.primitive);
            if (drawn[i] == Answer::yes) {
                CHECK((is_selected && objects.contains(object)));
            } else if (drawn[i] == Answer::no && is_selected) {
                CHECK(
                    (marquee.wins_a_sample(i) != Answer::yes && marquee.sees(i, face.corners) != Answer::no));
            }
            with_pixels += drawn[i] != Answer::no && is_selected ? 1 : 0;
            by_middle += drawn[i] == Answer::no && is_selected ? 1 : 0;
            snapped_in += drawn[i] == Answer::either && !is_selected ? 1 : 0;
        }
    }
    std::printf(
        "%s: %d faces with pixels selected, %d more by their middles, %d drawn only by snapping left out\n",
        api.renderer->name().c_str(), with_pixels, by_middle, snapped_in);
    CHECK(with_pixels > 1000);
    CHECK(by_middle > 1000);
    CHECK(100 * snapped_in < with_pixels);
    test::OpenGl::check_quiet();
}
