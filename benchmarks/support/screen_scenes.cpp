#include <memory>
#include <numbers>
#include <random>

#include <raypick/mesh/find_faces.hpp>
#include <raypick/shapes/sphere.hpp>

#include "support/framing.hpp"
#include "support/screen_scenes.hpp"
#include "support/subjects.hpp"

namespace bench {
namespace {

namespace rp = raypick;
using support::Model;

class Random {
public:
    float between(float lo, float hi) {
        return lo + (hi - lo) * static_cast<float>(static_cast<double>(engine_()) / 0x1p32);
    }
    float below(unsigned count) { return static_cast<float>(engine_() % count); }
    glm::vec3 within(const glm::vec3& lo, const glm::vec3& hi) {
        return {between(lo.x, hi.x), between(lo.y, hi.y), between(lo.z, hi.z)};
    }

private:
    std::mt19937 engine_{7};
};

/// A shape of the scene, and the model that the peer has for it.
struct Shape {
    rp::ShapeId id;
    std::size_t model;
};

Shape add_shape(ScreenScene& to, Model model) {
    const rp::ShapeId id = to.scene.add_shape(*rp::Bvh<float>::build(model.view()));
    to.models.push_back(std::move(model));
    return {id, to.models.size() - 1};
}

void add_object(ScreenScene& to, const Shape& shape, const glm::mat4& transform = glm::mat4(1)) {
    to.objects.push_back({*to.scene.add_object(shape.id, transform), shape.model, transform,
                          static_cast<std::uint32_t>(to.flattened.triangle_count())});
    Model placed = to.models[shape.model];
    for (glm::vec3& position : placed.positions) {
        position = transform * glm::vec4(position, 1);
    }
    to.flattened.append(placed);
    to.object_of_triangle.resize(to.flattened.triangle_count(),
                                 static_cast<std::uint32_t>(to.objects.size() - 1));
}

void add_object(ScreenScene& to, Model model) {
    add_object(to, add_shape(to, std::move(model)));
}

void look(ScreenScene& at, const glm::vec3& eye, const glm::vec3& target, const glm::vec3& up = {0, 1, 0}) {
    const rp::Size size{window_size.x, window_size.y};
    at.camera = *rp::Camera<float>::create(glm::lookAt(eye, target, up),
                                           glm::perspective(0.8F, 16.0F / 9, 0.1F, 1000.0F),
                                           {.convention = rp::opengl, .window = size, .framebuffer = size});
}

/// From `distance` times as far as fills the window's height.
void dense_mesh(ScreenScene& to, float distance) {
    const Model& model = dense_subject().model();
    add_object(to, model);
    const rp::Aabb<float> box = model.bounds();
    const glm::vec3 reach = distance * box.size() / 2.0F;
    to.camera = *support::framing({box.center() - reach, box.center() + reach},
                                  {window_size.x, window_size.y}, {0.45F, -1, 0.3F});
}

void housing(ScreenScene& to) {
    const Shape tube = add_shape(to, support::tube({-1, 0, 0}, {1, 0, 0}, 1, 32));
    const glm::mat4 turn = glm::rotate(glm::mat4(1), 0.5F, {0, 0, 1});
    add_object(to, tube, glm::scale(turn, {6, 2, 2}));
    for (int shaft = 0; shaft < 40; ++shaft) {
        const glm::mat4 round =
            glm::rotate(turn, static_cast<float>(shaft * std::numbers::pi / 20), {1, 0, 0});
        add_object(to, tube, glm::scale(glm::translate(round, {0, 1.3F, 0}), {4, 0.1F, 0.1F}));
    }
    look(to, {0, 0, 10}, {0, 0, 0});
}

enum class Cables { without, with };
enum class Viewpoint { outside, inside };

/// Ten storeys of 100 by 60 metres with z up: slabs, walls, and bent pipes under the ceilings. Cables run
/// from one storey to another through four risers, so their boxes are large and overlap.
void add_building(ScreenScene& to, Cables cables, Viewpoint viewpoint) {
    Random random;
    for (int storey = 0; storey <= 10; ++storey) {
        const float z = 4 * static_cast<float>(storey);
        add_object(to, support::box({0, 0, z - 0.3F}, {100, 60, z}));
    }
    const glm::vec3 eye_inside(30, 20, 17.7F);
    for (int wall = 0; wall < 2000; ++wall) {
        glm::vec3 corner = eye_inside;
        // The eye stands in a hall, or one wall would fill the view.
        while (glm::distance(corner, eye_inside) < 15) {
            corner = {random.between(0, 92), random.between(0, 52), 4 * random.below(10)};
        }
        add_object(to, support::box(corner, corner + (wall % 2 == 0 ? glm::vec3(8, 0.15F, 3)
                                                                    : glm::vec3(0.15F, 8, 3))));
    }
    const auto under_a_ceiling = [&random] {
        const glm::vec3 on_ground_floor = random.within({0, 0, 3.05F}, {100, 60, 3.6F});
        return on_ground_floor + glm::vec3(0, 0, 4 * random.below(10));
    };
    while (to.objects.size() < 20'000) {
        const glm::vec3 start = under_a_ceiling();
        std::vector<glm::vec3> path{start};
        float radius = 0.008F;
        if (cables == Cables::with && to.objects.size() % 9 == 0) {
            const glm::vec3 end = under_a_ceiling();
            glm::vec3 riser = random.within({10, 29, 0}, {12, 31, 0});
            riser.x += 25 * random.below(4);
            path = {start,
                    {riser.x, start.y, start.z},
                    {riser.x, riser.y, start.z},
                    {riser.x, riser.y, end.z},
                    {riser.x, end.y, end.z},
                    end};
        } else {
            radius = random.between(0.02F, 0.1F);
            for (int run = 0; run < 3; ++run) {
                const float sign = 2 * random.below(2) - 1;
                path.push_back(path.back());
                path.back()[run % 2] += sign * random.between(1, 8);
            }
        }
        Model pipe;
        for (std::size_t i = 1; i < path.size(); ++i) {
            pipe.append(support::tube(path[i - 1], path[i], radius, 12));
        }
        add_object(to, std::move(pipe));
    }
    if (viewpoint == Viewpoint::inside) {
        look(to, eye_inside, {60, 35, 19}, {0, 0, 1});
    } else {
        look(to, {-40, -70, 60}, {50, 30, 15}, {0, 0, 1});
    }
}

void pipe(ScreenScene& to, std::uint32_t triangles) {
    add_object(to, support::tube({-1.9F, -1.3F, 1}, {1.9F, 1.3F, -1}, 0.25F, triangles / 2));
    look(to, {0, 0, 5}, {0, 0, 0});
}

void wall(ScreenScene& to) {
    add_object(to, support::box({-9, -9, 1.9F}, {9, 9, 2.1F}));
    look(to, {0, 0, 5}, {0, 0, 0});
}

void cubes_behind_wall(ScreenScene& to) {
    wall(to);
    Random random;
    const Shape cube = add_shape(to, support::box(glm::vec3(-0.4F), glm::vec3(0.4F)));
    for (int i = 0; i < 500; ++i) {
        add_object(to, cube,
                   glm::translate(glm::mat4(1), random.within({-1.2F, -1.2F, -2.2F}, {1.2F, 1.2F, 0.2F})));
    }
}

void spheres_behind_wall(ScreenScene& to) {
    wall(to);
    Model ball = support::pebble(3);
    for (glm::vec3& position : ball.positions) {
        position = glm::normalize(position);
    }
    to.models.push_back(ball);
    const Shape sphere{to.scene.add_shape(rp::Sphere<float>{{0, 0, 0}, 1}), to.models.size() - 1};
    for (int i = 0; i < 100; ++i) {
        add_object(to, sphere, glm::translate(glm::mat4(1), {0, 0, -0.02F * static_cast<float>(i)}));
    }
}

/// A disc in the middle of a `support::quad`, at barycentric coordinates in either of its triangles.
bool is_leaf(std::uint32_t triangle, float u, float v) {
    const glm::vec2 from_center = (triangle % 2 == 0 ? glm::vec2(u + v, v) : glm::vec2(u, u + v)) - 0.5F;
    return glm::dot(from_center, from_center) < 0.16F;
}

/// 400 trees of 60 cards each, on a ground that is one more card.
void forest(ScreenScene& to) {
    Random random;
    Model crown;
    for (int card = 0; card < 60; ++card) {
        const glm::vec3 across = glm::normalize(random.within(glm::vec3(-1), glm::vec3(1)));
        const glm::vec3 up = glm::normalize(glm::cross(across, random.within(glm::vec3(-1), glm::vec3(1))));
        crown.append(support::quad(random.within({-1.5F, 2, -1.5F}, {1.5F, 6, 1.5F}), across, up));
    }
    const Shape tree = add_shape(to, crown);
    for (int i = 0; i < 400; ++i) {
        const glm::mat4 placed = glm::translate(glm::mat4(1), random.within({-40, 0, -80}, {40, 0, 0}));
        add_object(to, tree, glm::rotate(placed, random.between(0, 6), {0, 1, 0}));
    }
    add_object(to, support::quad({-100, 0, 60}, {200, 0, 0}, {0, 0, -200}));
    to.filter.accept = [](const rp::SceneHit<float>& hit) {
        return is_leaf(hit.primitive, hit.barycentric.x, hit.barycentric.y);
    };
    look(to, {0, 7, 12}, {0, 2, -20});
}

void cut_out_leaves(const RTCFilterFunctionNArguments* hits) {
    for (unsigned i = 0; i < hits->N; ++i) {
        if (!is_leaf(RTCHitN_primID(hits->hit, hits->N, i), RTCHitN_u(hits->hit, hits->N, i),
                     RTCHitN_v(hits->hit, hits->N, i))) {
            hits->valid[i] = 0;
        }
    }
}

void scribbled_cube(ScreenScene& to) {
    add_object(to, add_shape(to, support::box(glm::vec3(-1), glm::vec3(1))),
               glm::rotate(glm::mat4(1), 0.7F, {1, 1, 0}));
    look(to, {0, 0, 5}, {0, 0, 0});
    constexpr auto count = static_cast<double>(rp::max_lasso_points);
    for (double i = 0; i < count; ++i) {
        const double angle = 2 * std::numbers::pi * i;
        to.scribble.emplace_back(960 + 500 * (1 - 0.9 * i / count) * std::cos(angle / 200),
                                 540 + 500 * std::sin(angle / 211));
    }
}

/// Of the four triangles that `subdivided` makes of one, the last two share an edge, and so make a quad. The
/// first two only share a corner, which gives more edges than any real mesh of quads has.
std::vector<std::uint32_t> in_pairs(const Model& model) {
    std::vector<std::uint32_t> faces(model.triangle_count());
    for (std::uint32_t triangle = 0; triangle < faces.size(); ++triangle) {
        faces[triangle] = triangle / 2;
    }
    return faces;
}

ScreenSubject with_faces(const ScreenSubject& plain, const std::string& suffix,
                         std::vector<std::uint32_t> (*faces_of)(const Model&)) {
    return {plain.name + suffix, [&plain, faces_of](ScreenScene& to) {
                plain.fill(to);
                to.faces.resize(to.models.size());
                for (const ScreenScene::Object& object : to.objects) {
                    if (to.faces[object.model].empty()) {
                        to.faces[object.model] = faces_of(to.models[object.model]);
                        // This fails for the analytic spheres, which can have no faces.
                        to.scene.set_faces(to.scene.info(object.id)->shape, to.faces[object.model]);
                    }
                }
            }};
}

}  // namespace

const ScreenScene& ScreenSubject::scene() const {
    static std::unique_ptr<ScreenScene> kept;
    if (!kept || kept->name != name) {
        kept = std::make_unique<ScreenScene>();
        fill(*kept);
        kept->flattened.positions.reserve(kept->flattened.positions.size() +
                                          1);  // as for `EmbreeScene::attach`
        RTCGeometry geometry = kept->peer.attach(kept->flattened);
        if (kept->filter.accept) {
            rtcSetGeometryIntersectFilterFunction(geometry, cut_out_leaves);
            rtcSetGeometryOccludedFilterFunction(geometry, cut_out_leaves);
            rtcCommitGeometry(geometry);
        }
        kept->peer.commit();
        kept->name = name;
    }
    return *kept;
}

const std::vector<ScreenSubject>& screen_subjects() {
    static const std::vector<ScreenSubject> all{
        {"dense-near", [](ScreenScene& to) { dense_mesh(to, 1); }},
        {"dense-far", [](ScreenScene& to) { dense_mesh(to, 8); }},
        {"housing", housing},
        {"building-outside", [](ScreenScene& to) { add_building(to, Cables::without, Viewpoint::outside); }},
        {"building-inside", [](ScreenScene& to) { add_building(to, Cables::without, Viewpoint::inside); }},
        {"cables-outside", [](ScreenScene& to) { add_building(to, Cables::with, Viewpoint::outside); }},
        {"cables-inside", [](ScreenScene& to) { add_building(to, Cables::with, Viewpoint::inside); }},
        {"pipe-512", [](ScreenScene& to) { pipe(to, 512); }},
        {"pipe-10000", [](ScreenScene& to) { pipe(to, 10'000); }},
        {"hidden-cubes", cubes_behind_wall},
        {"hidden-spheres", spheres_behind_wall},
        {"forest", forest},
        {"scribble", scribbled_cube},
    };
    return all;
}

const std::vector<ScreenSubject>& faced_subjects() {
    static const std::vector<ScreenSubject> all = [] {
        std::vector<ScreenSubject> subjects;
        for (const ScreenSubject& plain : screen_subjects()) {
            subjects.push_back(with_faces(plain, "-creases",
                                          [](const Model& model) { return *rp::find_faces(model.view()); }));
            if (plain.name.starts_with("dense")) {
                subjects.push_back(with_faces(plain, "-quads", in_pairs));
            }
        }
        return subjects;
    }();
    return all;
}

}  // namespace bench
