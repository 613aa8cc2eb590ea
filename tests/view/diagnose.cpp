#include <functional>

#include <raypick/view/diagnose.hpp>

#include "support/cameras.hpp"

namespace {

struct Patient {
    glm::mat4 view;
    glm::mat4 projection;
    rp::Screen screen;
    std::vector<rp::Observation> seen = {};
    std::vector<rp::WindowPoint> exact = {};

    /// A right set-up, and points that it has drawn, seen with up to half a pixel of noise.
    static Patient healthy(test::Random& random, int points = 8) {
        const std::array conventions{rp::opengl, rp::vulkan, rp::direct3d, rp::direct3d.reversed_z()};
        const rp::Convention convention = conventions.at(random.below(4));
        const double scale = 1 + random.below(3) / 2.0;
        const glm::dvec3 eye = 9.0 * random.direction();
        Patient patient{glm::mat4(glm::lookAtRH(eye, random.point(2), random.direction())),
                        glm::mat4(test::adapted(
                            glm::perspectiveRH_NO(random.between(0.6, 1.4), 1.3, 1.0, 40.0), convention)),
                        {convention,
                         {800, 600},
                         {800 * scale, 600 * scale},
                         rp::Viewport{40, 30, 700 * scale, 500 * scale}}};
        const auto camera = *rp::Camera<float>::create(patient.view, patient.projection, patient.screen);
        for (int i = 0; i < points; ++i) {
            const glm::dvec3 at = random.point(0.9);
            const glm::vec3 world = camera.ray(rp::Ndc{at.x, at.y})->at(static_cast<float>(7 + 6 * at.z));
            const auto drawn = *camera.project(world);
            const glm::dvec3 noise = random.point(0.5 / scale);
            patient.exact.push_back(drawn.window);
            patient.seen.push_back(
                {world, {drawn.window.x + noise.x, drawn.window.y + noise.y}, drawn.depth});
        }
        return patient;
    }

    [[nodiscard]] rp::Diagnosis<float> diagnosis() const {
        return *rp::diagnose(view, projection, screen, seen);
    }
};

/// The ways that people get it wrong, made without the library's own list of fixes.
const std::vector<std::pair<rp::Mistake, std::function<void(Patient&)>>> blunders{
    {rp::Mistake::camera_to_world, [](Patient& p) { p.view = glm::inverse(p.view); }},
    {rp::Mistake::view_transposed, [](Patient& p) { p.view = glm::transpose(p.view); }},
    {rp::Mistake::vector_policy,
     [](Patient& p) {
         p = {glm::transpose(p.view), glm::transpose(p.projection), p.screen, p.seen, p.exact};
     }},
    {rp::Mistake::matrices_swapped, [](Patient& p) { std::swap(p.view, p.projection); }},
    {rp::Mistake::y_flipped,
     [](Patient& p) {
         p.screen.convention.ndc_y =
             static_cast<rp::NdcY>(p.screen.convention.ndc_y == rp::NdcY::toward_higher_rows);
     }},
    {rp::Mistake::clip_depth,
     [](Patient& p) {
         p.screen.convention.clip_depth =
             static_cast<rp::ClipDepth>(p.screen.convention.clip_depth == rp::ClipDepth::minus_one_to_one);
     }},
    {rp::Mistake::reversed_z,
     [](Patient& p) {
         p.screen.convention.depth_order =
             static_cast<rp::DepthOrder>(p.screen.convention.depth_order == rp::DepthOrder::standard);
     }},
    {rp::Mistake::cursor_scale,
     [](Patient& p) {
         p.screen.window = {p.screen.window.width * 1.5, p.screen.window.height * 1.5};
     }},
    {rp::Mistake::cursor_scale,
     [](Patient& p) {
         p.screen.window = {p.screen.window.width / 2, p.screen.window.height / 2};
     }},
    {rp::Mistake::viewport_offset,
     [](Patient& p) {
         p.screen.viewport = rp::Viewport{0, 0, p.screen.viewport->width, p.screen.viewport->height};
     }},
    {rp::Mistake::half_pixel, [](Patient& p) {
         p.screen.viewport->x += 0.5;
         p.screen.viewport->y -= 0.5;
     }}};

}  // namespace

TEST_CASE("A correct set-up gets no suggestion") {
    test::Random random(29);
    for (int round = 0; round < 200; ++round) {
        const auto diagnosis = Patient::healthy(random).diagnosis();
        REQUIRE((diagnosis.verdict == rp::Verdict::correct && diagnosis.suggestions.empty() &&
                 diagnosis.error.value() < 0.72));
    }
}

TEST_CASE("Each mistake, and each pair, is corrected to under a pixel") {
    test::Random random(30);
    for (std::size_t first = 0; first < blunders.size(); ++first) {
        for (std::size_t second = first; second < blunders.size(); ++second) {
            // Two scales make a factor that no display has.
            for (int round = 0;
                 round < 3 && (first == second || blunders[first].first != blunders[second].first); ++round) {
                CAPTURE(first, second, round);
                Patient patient = Patient::healthy(random);
                blunders[first].second(patient);
                if (second != first) {
                    blunders[second].second(patient);
                }
                const auto diagnosis = patient.diagnosis();
                REQUIRE(!diagnosis.suggestions.empty());
                const auto& best = diagnosis.suggestions[0];
                REQUIRE((first != second ? best.mistakes.size() <= 2
                                         : best.mistakes == std::vector{blunders[first].first}));
                const auto corrected = rp::Camera<float>::create(best.view, best.projection, best.screen);
                REQUIRE(corrected);
                for (std::size_t i = 0; i < patient.seen.size(); ++i) {
                    const auto drawn = corrected->project(glm::vec3(patient.seen[i].world)).value();
                    const auto truth = corrected->to_framebuffer(patient.exact[i]);
                    REQUIRE((test::gap(corrected->to_framebuffer(drawn.window), truth.x, truth.y) < 1 &&
                             std::abs(drawn.depth - *patient.seen[i].depth) < 1e-4));
                }
            }
        }
    }
}

TEST_CASE("A diagnosis gives code, and says when it cannot tell") {
    const glm::mat4 projection = glm::perspectiveRH_NO(glm::radians(90.0F), 1.0F, 1.0F, 50.0F);
    const auto diagnose = [&](const std::vector<rp::Observation>& seen) {
        return rp::diagnose(glm::mat4(1), projection, test::plain_screen(1000, 1000), seen);
    };

    const auto retina = *diagnose({{{1, 2, -5}, {300, 150}}, {{-3, -1, -10}, {175, 275}}});
    CHECK(retina.verdict == rp::Verdict::explained);
    CHECK(retina.suggestions.at(0).code == "screen.window = {500.0, 500.0};\n");
    CHECK(retina.error.value() == Approx(std::hypot(300, 150)));
    CHECK(retina.suggestions[0].error < 1e-3);

    // One point above the centre that is seen below it: flipped, or merely shifted.
    CHECK(diagnose({{{0, 2, -5}, {500, 700}}})->verdict == rp::Verdict::ambiguous);
    CHECK(diagnose({{{1, 2, -5}, {13, 900}}, {{-3, -1, -10}, {800, 20}}, {{0, 1, -7}, {5, 5}}})->verdict ==
          rp::Verdict::unexplained);
    CHECK(test::fails(diagnose(std::vector<rp::Observation>(257)), rp::ErrorCode::too_large, "256"));
    CHECK(test::fails(diagnose({}), rp::ErrorCode::invalid_argument, "observations"));
    CHECK(test::fails(diagnose({{{0, test::nan(), 0}, {1, 1}}}), rp::ErrorCode::not_finite, "observation"));
}

TEST_CASE("A diagnosis keeps the caller's vector policy") {
    test::Random random(31);
    const Patient patient = Patient::healthy(random);
    const auto diagnosis =
        *rp::diagnose<rp::RowVectors>(patient.view, patient.projection, patient.screen, patient.seen);
    CHECK(diagnosis.suggestions.at(0).mistakes == std::vector{rp::Mistake::vector_policy});
    CHECK(diagnosis.suggestions[0].view == glm::transpose(patient.view));
}
