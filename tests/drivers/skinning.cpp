// Characters that a vertex shader has morphed and skinned, against ID images and rays of posed objects.
#include <raypick/select/draw_ids.hpp>

#include "drivers/drivers.hpp"
#include "drivers/skinning_characters.hpp"
#include "drivers/skinning_renderer.hpp"
#include "support/asset_shapes.hpp"

namespace skinning {
namespace {

const glm::ivec2 image_size{240, 180};

/// The ID of an object and one of its triangles. Both are zero for the background.
using Fragment = std::array<std::uint32_t, 2>;

struct Tally {
    int covered = 0;  ///< By OpenGL or by the library.
    int on_an_edge = 0;
    int unexplained = 0;
};

/// Judges a disagreement by the vertices that the shader wrote, so a wrong pose cannot excuse itself.
struct Referee {
    const support::Asset& asset;
    const std::vector<Object>& objects;
    const Drawing& drawing;
    /// How far a driver may move a vertex, in pixels.
    double snap = std::sqrt(2.0) / (1 << support::GlRenderer::subpixel_bits());

    struct Sample {
        double inside;  ///< How many pixels the point is inside the triangle.
        double depth;
        double depth_error;
    };

    [[nodiscard]] Sample sample(const Fragment& fragment, const glm::dvec2& point) const {
        const support::Model& model = asset.meshes[objects.at(fragment[0] - 1).instance.mesh].model;
        std::array<glm::dvec3, 3> corners;
        for (std::size_t nth = 0; nth < 3; ++nth) {
            const glm::dvec4 clip =
                drawing.clip_positions[fragment[0] - 1][model.indices.at(3 * fragment[1] + nth)];
            corners[nth] = (glm::dvec3(clip) / clip.w + 1.0) / 2.0 * glm::dvec3(image_size, 1);
        }
        const glm::dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
        double inside = rp::unbounded<double>;
        for (std::size_t nth = 0; nth < 3; ++nth) {
            const glm::dvec2 edge = glm::normalize(glm::dvec2(corners[(nth + 1) % 3] - corners[nth]));
            const glm::dvec2 inward = std::copysign(1.0, normal.z) * glm::dvec2(-edge.y, edge.x);
            inside = std::min(inside, glm::dot(inward, point - glm::dvec2(corners[nth])));
        }
        const glm::dvec2 slope = -glm::dvec2(normal) / normal.z;
        return {inside, corners[0].z + glm::dot(slope, point - glm::dvec2(corners[0])),
                snap * glm::length(slope) + 0x1p-22};
    }

    /// An edge is that of either triangle, or the line where the two cross.
    [[nodiscard]] bool is_on_an_edge(const Fragment& drawn, const Fragment& answer,
                                     const glm::dvec2& point) const {
        std::vector<Sample> both;
        for (const Fragment& fragment : {drawn, answer}) {
            if (fragment[0] != 0) {
                both.push_back(sample(fragment, point));
            }
        }
        const double least = std::min(both.front().inside, both.back().inside);
        const bool cross = both.size() == 2 && std::abs(both[0].depth - both[1].depth) <=
                                                   both[0].depth_error + both[1].depth_error;
        return least >= -snap && (least <= snap || cross);
    }

    template <class Answer>
    void count(Tally& tally, Answer answer_at) const {
        for (int nth = 0; nth < image_size.x * image_size.y; ++nth) {
            const rp::Pixel pixel{nth % image_size.x, nth / image_size.x};
            const auto& texel = drawing.pixels.ids[static_cast<std::size_t>(nth)];
            const Fragment drawn{texel[0], texel[1]};
            const Fragment answer = answer_at(pixel);
            tally.covered += drawn[0] != 0 || answer[0] != 0 ? 1 : 0;
            if (drawn != answer) {
                ++(is_on_an_edge(drawn, answer, {pixel.x + 0.5, pixel.y + 0.5}) ? tally.on_an_edge
                                                                                : tally.unexplained);
            }
        }
    }
};

/// Three copies of a character share its shapes. They overlap, and one is stretched and one is mirrored.
struct Troupe {
    static constexpr int frames = 4;

    const support::Asset& asset;
    Tally by_ids = {};
    Tally by_rays = {};

    /// Each copy is at its own time. `lag` is a part of the animation's length.
    [[nodiscard]] std::vector<Object> objects_at(int frame, double lag) const {
        const rp::Aabb<float> box = bounds_of(asset, instances_of(asset, {.time = 0}));
        const std::array<glm::vec3, 3> scales{{{1, 1, 1}, {0.8F, 1.2F, 1}, {-1, 1, 1}}};
        std::vector<Object> objects;
        for (int copy = 0; const glm::vec3& scale : scales) {
            const auto step = static_cast<float>(copy - 1);
            glm::mat4 placement = glm::translate(glm::mat4(1), step * glm::vec3(0.35F, 0.05F, 0.1F));
            placement =
                glm::scale(glm::rotate(placement, step, {0.2F, 1, 0}), scale / glm::length(box.size()));
            placement = glm::translate(placement, -box.center());
            const double part = (frame + copy++ / 3.0) / frames - lag;
            for (const auto& instance :
                 instances_of(asset, {.time = part * asset.animations.at(0).duration})) {
                objects.push_back({instance, placement * instance.transform});
            }
        }
        return objects;
    }

    /// The scene is made once, and posed again for each frame. Its poses trail OpenGL's by `lag`.
    void play(Renderer& renderer, int first_frame, double lag) {
        rp::Scene<float> scene;
        support::AssetShapes shapes(scene, asset);
        std::vector<rp::ObjectId> ids;
        for (const Object& object : objects_at(0, 0)) {
            ids.push_back(shapes.add_object(object.instance));
        }
        const rp::Size size{image_size.x, image_size.y};
        const glm::mat4 projection = glm::perspective(0.7F, 4.0F / 3, 0.2F, 10.0F);
        for (int frame = first_frame; frame < frames; ++frame) {
            for (std::size_t nth = 0; const Object& object : objects_at(frame, lag)) {
                support::or_throw(scene.set_transform(ids[nth], object.to_world));
                shapes.pose(ids[nth++], object.instance);
            }
            const float turn = 0.9F * static_cast<float>(frame) - 1;
            const glm::mat4 view = glm::lookAt(glm::vec3(1.6F * std::sin(turn), 0.4F, 1.6F * std::cos(turn)),
                                               glm::vec3(0), {0, 1, 0});
            const auto camera = *rp::Camera<float>::create(
                view, projection, {.convention = rp::opengl, .window = size, .framebuffer = size});
            const std::vector<Object> objects = objects_at(frame, 0);
            const Drawing drawing = renderer.render(asset, objects, projection * view, image_size);
            const Referee referee{asset, objects, drawing};

            const rp::IdImage image = support::or_throw(rp::draw_ids(camera, scene));
            referee.count(by_ids, [texels = image.view()](rp::Pixel pixel) {
                const auto found = texels.at(pixel);
                return found && found->id != 0 ? Fragment{found->id, found->primitive.value()} : Fragment{};
            });
            referee.count(by_rays, [&](rp::Pixel pixel) {
                const auto hit = rp::closest_hit(camera.ray(pixel).value(), scene);
                return hit ? Fragment{rp::image_id(hit->object), hit->primitive} : Fragment{};
            });
        }
    }
};

void check_agreement(Renderer& renderer, const std::string& name, const support::Asset& asset) {
    CAPTURE(name);
    REQUIRE(std::any_of(asset.meshes.begin(), asset.meshes.end(),
                        [](const auto& mesh) { return mesh.deforms(); }));
    Troupe troupe{asset};
    troupe.play(renderer, 0, 0);
    for (const auto& [way, tally] : {std::pair("ID image", troupe.by_ids), {"rays", troupe.by_rays}}) {
        std::printf("%s, %s: %d pixels covered, %d on an edge, %d unexplained\n", name.c_str(), way,
                    tally.covered, tally.on_an_edge, tally.unexplained);
        CHECK(tally.unexplained == 0);
        CHECK(tally.covered > 5000);
        CHECK(50 * tally.on_an_edge < tally.covered);
    }
}

}  // namespace

TEST_CASE("A character that a vertex shader skins is picked as it is drawn") {
    test::OpenGl api;
    Renderer renderer(*api.renderer);
    const support::Asset asset = creature();
    check_agreement(renderer, "creature", asset);

    Troupe late{asset};
    late.play(renderer, Troupe::frames - 1, 0.001);
    std::printf("creature, 3 ms late: %d and %d unexplained\n", late.by_ids.unexplained,
                late.by_rays.unexplained);
    CHECK((late.by_ids.unexplained > 100 && late.by_rays.unexplained > 100));
    test::OpenGl::check_quiet();
}

TEST_CASE("So are the glTF characters among Assimp's test models") {
    const std::filesystem::path folder = ASSIMP_MODELS;
    if (!std::filesystem::exists(folder)) {
        std::puts("skipped the glTF characters: Assimp's test models are missing");
        REQUIRE(!test::must_have_drivers());
        return;
    }
    test::OpenGl api;
    Renderer renderer(*api.renderer);
    for (const std::filesystem::path file :
         {"glTF2/simple_skin/simple_skin.gltf",
          "glTF2/glTF-Sample-Models/AnimatedMorphCube-glTF/AnimatedMorphCube.gltf", "X/BCN_Epileptic.X",
          "X/Testwuson.X", "FBX/huesitos.fbx"}) {
        check_agreement(renderer, file.stem().string(), as_gltf(folder / file));
    }
    test::OpenGl::check_quiet();
}

}  // namespace skinning
