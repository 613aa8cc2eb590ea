// Draws each style with OpenGL, then asks the CPU what is at every pixel.
#include <iomanip>

#include <raypick/select/draw_ids.hpp>
#include <raypick/select/pick.hpp>
#include <raypick/select/select_elements.hpp>
#include <raypick/select/select_objects.hpp>

#include "drivers/drivers.hpp"
#include "drivers/styled_referee.hpp"
#include "drivers/styled_renderer.hpp"
#include "drivers/styled_stages.hpp"
#include "support/scenes.hpp"

namespace styled {
namespace {

rp::Camera<float> camera_for(const Stage& stage, const View& view) {
    const glm::dvec2 window = glm::dvec2(view.framebuffer) / view.scale;
    return support::or_throw(rp::Camera<float>::create(
        view.view, view.projection,
        {.window = {window.x, window.y},
         .framebuffer = {view.framebuffer.x, view.framebuffer.y},
         .viewport = rp::Viewport{view.viewport[0], view.viewport[1], view.viewport[2], view.viewport[3]},
         .log_depth = stage.log_depth}));
}

rp::Scene<float> scene_for(const Stage& stage) {
    rp::Scene<float> scene;
    for (const auto& [model, transform, style, topology] : stage.objects) {
        const rp::ObjectOptions options{.style = style};
        if (topology == Topology::triangles) {
            test::put(scene, test::tree_of(model), transform, options);
        } else if (topology == Topology::points) {
            test::put(scene, test::points(model.positions), transform, options);
        } else {
            test::put(scene, *rp::Polyline<float>::build(model.positions, {rp::LineTopology::list}),
                      transform, options);
        }
    }
    return scene;
}

std::vector<glm::ivec2> pixels_of(const View& view) {
    std::vector<glm::ivec2> pixels;
    pixels.reserve(static_cast<std::size_t>(view.framebuffer.x * view.framebuffer.y));
    for (int i = 0; i < view.framebuffer.x * view.framebuffer.y; ++i) {
        pixels.emplace_back(i % view.framebuffer.x, i / view.framebuffer.x);
    }
    return pixels;
}

struct Answer {
    Label label = {};
    double depth = 0;
    Verdict verdict = Verdict::unexplained;
};

/// Puts questions about one view of a stage to the library, and has a referee judge the answers.
class Trial {
public:
    Trial(const Stage& stage, const View& view, const Referee& referee)
        : view_(view),
          referee_(referee),
          camera_(camera_for(stage, view)),
          scene_(scene_for(stage)),
          filter_{.cull = stage.cull, .sections = stage.sections},
          image_(support::or_throw(rp::draw_ids(camera_, scene_, {.filter = filter_}))),
          image_view_(image_.view()) {}

    [[nodiscard]] Answer draw_ids(glm::ivec2 pixel) const {
        const rp::IdSample sample = image_view_.at({pixel.x, pixel.y}).value_or(rp::IdSample{});
        const Label label{sample.id, sample.primitive.value_or(0)};
        const Answer as_face = judged(pixel, label, sample.depth.value_or(0));
        // An ID image does not say whether a primitive of zero is a cap. Only one of them has the right
        // depth.
        return as_face.verdict == Verdict::same || label.id == 0 || label.primitive != 0
                   ? as_face
                   : std::min(as_face, judged(pixel, {label.id, 0, 1}, as_face.depth),
                              [](const Answer& a, const Answer& b) { return a.verdict < b.verdict; });
    }

    [[nodiscard]] Answer pick(glm::ivec2 pixel) const {
        const auto hit = rp::pick(camera_, cursor_at(pixel), scene_, {.filter = filter_});
        return hit ? judged(pixel, {rp::image_id(hit->object), hit->primitive, hit->is_cap ? 1U : 0U},
                            referee_.depth_of(glm::dvec3(hit->position)))
                   : judged(pixel, {}, 0);
    }

    /// OpenGL's depth must unproject to the surface that it drew.
    [[nodiscard]] Answer unproject(glm::ivec2 pixel) const {
        const Texel& drawn = referee_.drawn_at(pixel);
        const auto world = camera_.unproject(cursor_at(pixel), drawn.depth);
        return judged(pixel, drawn.label, world ? referee_.depth_of(glm::dvec3(*world)) : -1);
    }

    /// Checks that a circle selects the object and the element at each of its pixels. Returns how many it
    /// leaves out where OpenGL could as well have drawn something else.
    [[nodiscard]] long check_selection(rp::WindowPoint center, double radius) const {
        const auto region = rp::Region::circle(center, radius);
        const auto objects =
            support::or_throw(rp::select_objects(camera_, region, scene_, {.filter = filter_}));
        const auto elements =
            support::or_throw(rp::select_all_elements(camera_, region, scene_, {.filter = filter_}));
        std::vector<glm::ivec2> left_out = pixels_of(view_);
        std::erase_if(left_out, [&](glm::ivec2 pixel) {
            const Label& label = referee_.drawn_at(pixel).label;
            if (label.id == 0 || test::gap(cursor_at(pixel), center.x, center.y) > radius) {
                return true;
            }
            const rp::ObjectId object = rp::object_of(label.id, scene_).value_or(rp::ObjectId{});
            return objects.contains(object) &&
                   (label.is_cap != 0 || elements.contains({object, label.primitive}));
        });
        CAPTURE(radius);
        CHECK(std::count_if(left_out.begin(), left_out.end(),
                            [&](glm::ivec2 pixel) { return !referee_.is_contested(pixel); }) == 0);
        return std::ssize(left_out);
    }

private:
    [[nodiscard]] Answer judged(glm::ivec2 pixel, const Label& label, double depth) const {
        return {label, depth, referee_.judge(pixel, label, depth)};
    }

    [[nodiscard]] rp::WindowPoint cursor_at(glm::ivec2 pixel) const {
        return {(pixel.x + 0.5) / view_.scale, (view_.framebuffer.y - pixel.y - 0.5) / view_.scale};
    }

    const View& view_;
    const Referee& referee_;
    rp::Camera<float> camera_;
    rp::Scene<float> scene_;
    rp::SceneFilter<float> filter_;
    rp::IdImage image_;
    rp::IdImageView image_view_;
};

struct Verdicts {
    std::array<long, 4> counts{};

    long& operator[](Verdict verdict) { return counts.at(static_cast<std::size_t>(verdict)); }
    long explained() { return (*this)[Verdict::on_an_edge] + (*this)[Verdict::in_a_tie]; }
};

struct Question {
    const char* name;
    Answer (Trial::*ask)(glm::ivec2) const;
    Verdicts total = {};
};

void check_every_pixel(const Trial& trial, const Referee& referee, const View& view, double max_explained,
                       Question& question) {
    CAPTURE(question.name);
    Verdicts frame;
    for (const glm::ivec2 pixel : pixels_of(view)) {
        const Answer answer = (trial.*question.ask)(pixel);
        ++question.total[answer.verdict];
        if (++frame[answer.verdict] <= 3 && answer.verdict == Verdict::unexplained) {
            const auto& [label, depth] = referee.drawn_at(pixel);
            UNSCOPED_INFO(std::setprecision(9)
                          << "pixel " << pixel.x << ", " << pixel.y << " holds " << label.id << "/"
                          << label.primitive << "/" << label.is_cap << " at depth " << depth
                          << "; the CPU has " << answer.label.id << "/" << answer.label.primitive << "/"
                          << answer.label.is_cap << " at " << answer.depth);
        }
    }
    CHECK(frame[Verdict::unexplained] == 0);
    CHECK(static_cast<double>(frame.explained()) < max_explained);
}

/// Each member of a style that is not the default, and the style without it.
std::vector<std::pair<const char*, rp::DrawStyle>> omissions_from(const rp::DrawStyle& style) {
    const rp::DrawStyle plain;
    std::vector<std::pair<const char*, rp::DrawStyle>> omissions;
    const auto omit = [&](const char* name, auto member) {
        if (style.*member != plain.*member) {
            omissions.emplace_back(name, style).second.*member = plain.*member;
        }
    };
    omit("cull", &rp::DrawStyle::cull);
    omit("mirroring", &rp::DrawStyle::mirroring);
    omit("point_size", &rp::DrawStyle::point_size);
    omit("point_shape", &rp::DrawStyle::point_shape);
    omit("point_units", &rp::DrawStyle::point_units);
    omit("line_width", &rp::DrawStyle::line_width);
    omit("billboard", &rp::DrawStyle::billboard);
    omit("pixels_per_unit", &rp::DrawStyle::pixels_per_unit);
    omit("order", &rp::DrawStyle::order);
    omit("depth_test", &rp::DrawStyle::depth_test);
    omit("capped", &rp::DrawStyle::capped);
    if (style.mask) {
        omissions.emplace_back("mask", style).second.mask = nullptr;
    }
    return omissions;
}

/// Whether two questions both have unexplained answers at several pixels.
bool is_caught(const Stage& stage, const View& view, const Referee& referee,
               Answer (Trial::*second)(glm::ivec2) const) {
    const Trial trial(stage, view, referee);
    int caught = 0;
    for (const glm::ivec2 pixel : pixels_of(view)) {
        if (trial.draw_ids(pixel).verdict == Verdict::unexplained &&
            (trial.*second)(pixel).verdict == Verdict::unexplained && ++caught > 5) {
            return true;
        }
    }
    return false;
}

}  // namespace

TEST_CASE("The CPU picks each style where OpenGL drew it") {
    const test::OpenGl api;
    Renderer renderer;
    std::array<Question, 3> questions{
        {{"draw_ids", &Trial::draw_ids}, {"pick", &Trial::pick}, {"unproject", &Trial::unproject}}};
    int frames = 0;
    long pixels = 0;
    long all_drawn = 0;
    long unselected = 0;
    for (const Stage& stage : stages()) {
        for (const View& view : views_of(stage)) {
            CAPTURE(stage.name, view.name);
            const Drawing drawing = renderer.render(stage, view);
            const Referee referee(stage, view, drawing, support::GlRenderer::subpixel_bits());
            const Trial trial(stage, view, referee);
            const long drawn = std::count_if(drawing.texels.begin(), drawing.texels.end(),
                                             [](const Texel& texel) { return texel.label.id != 0; });
            CHECK(drawn > std::ssize(drawing.texels) / 10);
            for (Question& question : questions) {
                check_every_pixel(trial, referee, view,
                                  stage.max_explained_share * static_cast<double>(drawn), question);
            }
            unselected += trial.check_selection({50, 40}, 100);
            unselected += trial.check_selection({37.3, 31.1}, 19);
            unselected += trial.check_selection({68.2, 47.4}, 8);
            ++frames;
            pixels += std::ssize(drawing.texels);
            all_drawn += drawn;
        }
    }
    std::printf("%s: %d frames with styles, %ld pixels, %ld drawn\n", support::GlRenderer::name().c_str(),
                frames, pixels, all_drawn);
    for (auto& [name, ask, total] : questions) {
        std::printf(
            "  %s: %ld differ within the snapping of an edge, %ld within a tie of depths, %ld unexplained\n",
            name, total[Verdict::on_an_edge], total[Verdict::in_a_tie], total[Verdict::unexplained]);
        CHECK(total.explained() < all_drawn / 500);
    }
    std::printf("  regions: %ld left out within an edge or a tie\n", unselected);
    CHECK(unselected < all_drawn / 2000);
    test::OpenGl::check_quiet();
}

TEST_CASE("Each style that is left out is caught") {
    const test::OpenGl api;
    Renderer renderer;
    int omissions = 0;
    for (const Stage& stage : stages()) {
        CAPTURE(stage.name);
        const View view = views_of(stage)[0];
        const Drawing drawing = renderer.render(stage, view);
        const Referee referee(stage, view, drawing, support::GlRenderer::subpixel_bits());
        CHECK(!is_caught(stage, view, referee, &Trial::pick));
        for (std::size_t object = 0; object < stage.objects.size(); ++object) {
            for (const auto& [member, style] : omissions_from(stage.objects[object].style)) {
                CAPTURE(object, member);
                Stage mistaken = stage;
                mistaken.objects[object].style = style;
                CHECK(is_caught(mistaken, view, referee, &Trial::pick));
                ++omissions;
            }
        }
        if (stage.log_depth) {
            Stage mistaken = stage;
            mistaken.log_depth.reset();
            CHECK(is_caught(mistaken, view, referee, &Trial::unproject));
            ++omissions;
        }
    }
    std::printf("%s: %d omissions of a style tried\n", support::GlRenderer::name().c_str(), omissions);
    test::OpenGl::check_quiet();
}

}  // namespace styled
