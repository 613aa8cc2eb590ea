// Questions asked on the screen, against one Embree ray for each pixel that the question covers.
#include <algorithm>
#include <numeric>

#include <raypick/select/draw_ids.hpp>
#include <raypick/select/pick.hpp>
#include <raypick/select/select_elements.hpp>
#include <raypick/select/select_objects.hpp>
#include <raypick/select/snap.hpp>

#include "suites.hpp"
#include "support/paired.hpp"
#include "support/pixel_rays.hpp"
#include "support/subjects.hpp"

namespace bench {
namespace {

namespace rp = raypick;

constexpr double brush_radius = 60;
constexpr int click_radius = 10;
/// The rays of the whole window, kept until another subject is asked for.
PixelRays& window_rays(const ScreenScene& scene) {
    static std::string kept_name;
    static std::optional<PixelRays> kept;
    if (kept_name != scene.name) {
        kept.emplace(scene, glm::ivec2(0), window_size);
        kept_name = scene.name;
    }
    return *kept;
}

/// A region, and the peer's rays for it.
struct Question {
    rp::Region region;
    PixelRays rays;
};

/// The whole window, or the scene's scribble. The peer is given the scribble's rectangle, and does not fill
/// it.
Question whole_window(const ScreenScene& scene) {
    if (scene.scribble.empty()) {
        return {rp::Region::rectangle({0, 0}, {window_size.x, window_size.y}), window_rays(scene)};
    }
    const rp::Region lasso = rp::Region::lasso(scene.scribble);
    const rp::PixelRect rect = rp::pixels_for(*scene.camera, lasso);
    const glm::ivec2 first(rect.first.x, window_size.y - rect.first.y - rect.height);
    return {lasso, {scene, first, first + glm::ivec2(rect.width, rect.height)}};
}

Question box(const ScreenScene& scene) {
    const glm::ivec2 first = window_size / 2 - glm::ivec2(150, 100);
    return {rp::Region::rectangle({first.x, first.y}, {first.x + 300, first.y + 200}),
            {scene, first, first + glm::ivec2(300, 200)}};
}

/// A stroke across the middle of the window, in steps of a tenth of the brush. It is kept likewise.
std::vector<Question>& stroke(const ScreenScene& scene) {
    static std::string kept_name;
    static std::vector<Question> dabs;
    if (std::exchange(kept_name, scene.name) == scene.name) {
        return dabs;
    }
    dabs.clear();
    for (int step = -8; step <= 8; ++step) {
        const glm::dvec2 center =
            glm::dvec2(window_size / 2) + glm::dvec2(11.3, 4.1) * static_cast<double>(step);
        dabs.push_back(
            {rp::Region::circle({center.x, center.y}, brush_radius),
             {scene, center - brush_radius, center + brush_radius + 1.0,
              [&](const glm::dvec2& point) { return glm::distance(point, center) <= brush_radius; }}});
    }
    return dabs;
}

/// The mesh that shows at the most pixels. Vertices and edges are selected of one object at a time.
const ScreenScene::Object& largest_object(const ScreenScene& scene, const PixelRays& rays) {
    std::vector<std::size_t> pixels(scene.objects.size());
    for (const std::uint32_t triangle : rays.triangles) {
        if (triangle != no_triangle) {
            ++pixels[scene.object_of_triangle[triangle]];
        }
    }
    return scene
        .objects[static_cast<std::size_t>(std::max_element(pixels.begin(), pixels.end()) - pixels.begin())];
}

/// `faces` are the triangles of every object. The last three are for one object that has faces.
enum class Kind { objects, faces, vertices, edges, modelled_faces, enclosed_faces, modelled_edges };

rp::SelectOptions<float> options_for(const ScreenScene& scene, Kind kind) {
    return {
        .containment = kind == Kind::enclosed_faces ? rp::Containment::enclosed : rp::Containment::touching,
        .filter = scene.filter};
}

/// One kind of selection, from the scene itself or from a kept view of it.
class Selector {
public:
    Selector(const ScreenScene& scene, Kind kind, const PixelRays& rays)
        : scene_(scene),
          kind_(kind),
          object_(largest_object(scene, rays)),
          model_(scene.models[object_.model]) {}

    void select(const rp::Region& region) { select_from(region, scene_.scene, options_for(scene_, kind_)); }
    void select(const rp::Region& region, rp::SceneView<float>& view) { select_from(region, view); }

    /// Each face, vertex or edge that is selected counts as one more pixel.
    [[nodiscard]] std::size_t extra_pixels() const {
        return faces_.size() + modelled_faces_.size() + vertices_.size() + edges_.size();
    }

    /// Whatever one of the rays hit must be selected, and so must the corners and edges of such a face that
    /// the peer finds in view. `is_inside` takes a window point.
    template <class IsInside>
    void check(const PixelRays& rays, IsInside is_inside, Tally& tally) const {
        tally.selected += objects_.size() + extra_pixels();
        std::optional<rp::ObjectId> last;
        for (const rp::ObjectElement& face : rays.faces()) {
            if (kind_ == Kind::faces) {
                tally.expect(faces_.contains(face));
            } else if (kind_ == Kind::modelled_faces && face.object == object_.id) {
                tally.expect(modelled_faces_.contains(scene_.faces[object_.model][face.primitive]));
            } else if (kind_ == Kind::objects && std::exchange(last, face.object) != face.object) {
                tally.expect(objects_.contains(face.object) || !rays.clearly_hit(face.object));
            }
            // A predicate may cut a corner away and leave its face.
            const bool has_corners = (kind_ == Kind::vertices || kind_ == Kind::edges) &&
                                     face.object == object_.id && !scene_.filter.accept;
            for (std::size_t corner = 0; has_corners && corner < 3; ++corner) {
                const std::uint32_t a = model_.indices[3 * std::size_t{face.primitive} + corner];
                const std::uint32_t b =
                    kind_ == Kind::edges ? model_.indices[3 * std::size_t{face.primitive} + (corner + 1) % 3]
                                         : a;
                const glm::vec3 world =
                    object_.transform * glm::vec4((model_.positions[a] + model_.positions[b]) / 2.0F, 1);
                const auto at = scene_.camera->project(world);
                if (at && scene_.camera->ray(at->window) && is_inside(at->window) &&
                    is_in_view(scene_, world)) {
                    tally.expect(kind_ == Kind::edges ? edges_.contains({std::min(a, b), std::max(a, b)})
                                                      : vertices_.contains(a));
                }
            }
        }
    }

private:
    template <class Target, class... Options>
    void select_from(const rp::Region& region, Target& target, const Options&... options) {
        const rp::Camera<float>& camera = *scene_.camera;
        if (kind_ == Kind::objects) {
            objects_ = *rp::select_objects(camera, region, target, options...);
        } else if (kind_ == Kind::faces) {
            faces_ = *rp::select_all_elements(camera, region, target, options...);
        } else if (kind_ == Kind::modelled_faces || kind_ == Kind::enclosed_faces) {
            modelled_faces_ = *rp::select_faces(camera, region, target, object_.id, options...);
        } else if (kind_ == Kind::vertices) {
            vertices_ = *rp::select_vertices(camera, region, target, object_.id, model_.view(), options...);
        } else {
            edges_ = *rp::select_edges(camera, region, target, object_.id, model_.view(), options...);
        }
    }

    const ScreenScene& scene_;
    Kind kind_;
    const ScreenScene::Object& object_;
    const support::Model& model_;
    rp::Selection<rp::ObjectId> objects_;
    rp::Selection<rp::ObjectElement> faces_;
    rp::Selection<std::uint32_t> modelled_faces_;
    rp::Selection<std::uint32_t> vertices_;
    rp::Selection<rp::Edge> edges_;
};

void select_once(benchmark::State& state, const ScreenScene& scene, Kind kind, Question question) {
    Selector selector(scene, kind, question.rays);
    compare(
        state, 1, [&] { return seconds([&] { selector.select(question.region); }); },
        [&] { return question.rays.trace(selector.extra_pixels()); });
    Tally tally;
    // A corner may be in a gap between the scribble's strokes.
    selector.check(
        question.rays, [&](rp::WindowPoint) { return scene.scribble.empty(); }, tally);
    tally.report(state);
}

/// The view has drawn what the stroke covers. `first_stroke_ratio` is for the stroke that had to draw it.
void brush(benchmark::State& state, const ScreenScene& scene, Kind kind) {
    std::vector<Question>& dabs = stroke(scene);
    Selector selector(scene, kind, dabs[dabs.size() / 2].rays);
    rp::SceneView view(scene.scene, {.filter = scene.filter});
    std::vector<std::size_t> extra_pixels(dabs.size());
    const Timed ours = [&] {
        return seconds([&] {
            for (std::size_t i = 0; i < dabs.size(); ++i) {
                selector.select(dabs[i].region, view);
                extra_pixels[i] = selector.extra_pixels();
            }
        });
    };
    const Timed peer = [&] {
        double taken = 0;
        for (std::size_t i = 0; i < dabs.size(); ++i) {
            taken += dabs[i].rays.trace(extra_pixels[i]);
        }
        return taken;
    };
    const double first_stroke = ours();
    state.counters["first_stroke_ratio"] = first_stroke / peer();
    compare(state, static_cast<double>(dabs.size()), ours, peer);
    Tally tally;
    const Question& middle = dabs[dabs.size() / 2];
    selector.select(middle.region, view);
    selector.check(
        middle.rays,
        [](rp::WindowPoint at) {
            return glm::distance(glm::dvec2(at.x, at.y), glm::dvec2(window_size / 2)) < brush_radius;
        },
        tally);
    tally.report(state);
}

/// Both sides allocate and fill an image.
void draw(benchmark::State& state, const ScreenScene& scene) {
    PixelRays& rays = window_rays(scene);
    std::vector<rp::IdTexel> ours;
    std::vector<rp::IdTexel> theirs;
    compare(
        state, 1,
        [&] {
            return seconds(
                [&] { ours = (*rp::draw_ids(*scene.camera, scene.scene, {.filter = scene.filter})).texels; });
        },
        [&] {
            return rays.trace() + seconds([&] { theirs = std::vector<rp::IdTexel>(rays.triangles.size()); });
        });
    Tally tally{ours.size()};
    const auto width = static_cast<std::size_t>(window_size.x);
    for (std::size_t i = 0; i < ours.size(); ++i) {
        const rp::IdTexel& texel =
            ours[ours.size() - (i / width + 1) * width + i % width];  // OpenGL's rows go up
        const std::uint32_t triangle = rays.triangles[i];
        tally.expect(triangle == no_triangle ? texel.id == 0
                                             : texel.id == rp::image_id(scene.face_of(triangle).object) &&
                                                   texel.primitive == scene.face_of(triangle).primitive);
    }
    tally.report(state);
}

/// Cursors spread evenly over the pixels that show something.
std::vector<glm::ivec2> cursors_over(const ScreenScene& scene) {
    constexpr std::size_t count = 200;
    const PixelRays& rays = window_rays(scene);
    std::vector<int> shown;
    for (std::size_t i = 0; i < rays.triangles.size(); ++i) {
        if (rays.triangles[i] != no_triangle) {
            shown.push_back(static_cast<int>(i));
        }
    }
    std::vector<glm::ivec2> cursors;
    for (std::size_t i = 0; i < count; ++i) {
        const double part = std::fmod(0.3 + static_cast<double>(i) * std::numbers::phi, 1);
        const int pixel = shown[static_cast<std::size_t>(part * static_cast<double>(shown.size()))];
        cursors.emplace_back(pixel % window_size.x, pixel / window_size.x);
    }
    return cursors;
}

double median_of_three(const Timed& work) {
    std::array times{work(), work(), work()};
    std::sort(times.begin(), times.end());
    return times[1];
}

double seconds_for_square(const ScreenScene& scene, const glm::ivec2& cursor) {
    PixelRays rays(scene, cursor - click_radius, cursor + click_radius + 1);
    return median_of_three([&rays] { return rays.trace(); });
}

/// The peer's mean time for a click on the dense mesh. No click counts as cheaper, since a ray through a few
/// large triangles costs less than any query could.
double least_click_seconds() {
    static const double mean = [] {
        const ScreenScene& dense = screen_subjects().front().scene();
        const std::vector<glm::ivec2> cursors = cursors_over(dense);
        double sum = 0;
        for (const glm::ivec2& cursor : cursors) {
            sum += seconds_for_square(dense, cursor);
        }
        return sum / static_cast<double>(cursors.size());
    }();
    return mean;
}

/// `ask(scene, cursor)` gives a world position, which the peer must find in view.
template <class Ask>
void hover(benchmark::State& state, const ScreenSubject& subject, Ask ask) {
    const double least = least_click_seconds();
    const ScreenScene& scene = subject.scene();
    const std::vector<glm::ivec2> cursors = cursors_over(scene);
    std::vector<double> times;
    std::vector<double> ratios;
    Tally tally{cursors.size()};
    while (state.KeepRunning()) {
        for (const glm::ivec2& cursor : cursors) {
            std::optional<glm::vec3> found;
            times.push_back(median_of_three([&] {
                return seconds([&] { found = ask(scene, {cursor.x + 0.5, cursor.y + 0.5}); });
            }));
            ratios.push_back(times.back() / std::max(least, seconds_for_square(scene, cursor)));
            tally.expect(found && is_in_view(scene, *found));
        }
        state.SetIterationTime(std::accumulate(times.begin(), times.end(), 0.0) /
                               static_cast<double>(times.size()));
    }
    std::sort(ratios.begin(), ratios.end());
    state.counters["p95_ratio"] = ratios[ratios.size() * 95 / 100];
    state.counters["worst_ratio"] = ratios.back();
    state.counters["worst_ns"] = *std::max_element(times.begin(), times.end()) * 1e9;
    tally.report(state);
}

std::optional<glm::vec3> picked(const ScreenScene& scene, rp::WindowPoint cursor) {
    const auto found =
        rp::pick(*scene.camera, cursor, scene.scene, {.radius = click_radius, .filter = scene.filter});
    return found ? std::optional(found->position) : std::nullopt;
}

std::optional<glm::vec3> snapped(const ScreenScene& scene, rp::WindowPoint cursor) {
    const auto found =
        rp::snap(*scene.camera, cursor, scene.scene, {.radius = click_radius, .filter = scene.filter});
    return found ? std::optional(found->position) : std::nullopt;
}

/// The rarest kinds come first, so that most cursors pay for all of them.
std::optional<glm::vec3> snapped_to_any_kind(const ScreenScene& scene, rp::WindowPoint cursor) {
    using To = rp::SnapTo;
    const auto found =
        rp::snap(*scene.camera, cursor, scene.scene,
                 {.radius = click_radius,
                  .priority = {To::intersection, To::circle_center, To::face_center, To::perpendicular,
                               To::vertex, To::midpoint, To::edge, To::face},
                  .filter = scene.filter,
                  .perpendicular_from = glm::vec3(1, 2, 3)});
    return found ? std::optional(found->position) : std::nullopt;
}

void add_face_benchmarks(const ScreenSubject& subject) {
    add("by_face_snap", subject.name, 1, [&subject](auto& state) { hover(state, subject, snapped); });
    add("by_face_snap_any_kind", subject.name, 1,
        [&subject](auto& state) { hover(state, subject, snapped_to_any_kind); });
    for (const auto& [name, what] : {std::pair("faces", Kind::modelled_faces),
                                     {"enclosed", Kind::enclosed_faces},
                                     {"edges", Kind::modelled_edges}}) {
        add(std::string("by_face_") + name, subject.name, 5, [&subject, kind = what](auto& state) {
            select_once(state, subject.scene(), kind, whole_window(subject.scene()));
        });
        if (what != Kind::enclosed_faces) {
            add(std::string("by_face_dab_") + name, subject.name, 5,
                [&subject, kind = what](auto& state) { brush(state, subject.scene(), kind); });
        }
    }
}

}  // namespace

void add_screen_benchmarks() {
    for (const ScreenSubject& subject : screen_subjects()) {
        add("screen_pick", subject.name, 1, [&subject](auto& state) { hover(state, subject, picked); });
        add("screen_snap", subject.name, 1, [&subject](auto& state) { hover(state, subject, snapped); });
        add("screen_draw_ids", subject.name, 5, [&subject](auto& state) { draw(state, subject.scene()); });
        add("screen_box_objects", subject.name, 9, [&subject](auto& state) {
            select_once(state, subject.scene(), Kind::objects, box(subject.scene()));
        });
        for (const auto& [name, what] : {std::pair("objects", Kind::objects),
                                         {"faces", Kind::faces},
                                         {"vertices", Kind::vertices},
                                         {"edges", Kind::edges}}) {
            add(std::string("screen_") + name, subject.name, 5, [&subject, kind = what](auto& state) {
                select_once(state, subject.scene(), kind, whole_window(subject.scene()));
            });
            add(std::string("screen_dab_") + name, subject.name, 5,
                [&subject, kind = what](auto& state) { brush(state, subject.scene(), kind); });
        }
    }
    for (const ScreenSubject& subject : faced_subjects()) {
        add_face_benchmarks(subject);
    }
}

}  // namespace bench
