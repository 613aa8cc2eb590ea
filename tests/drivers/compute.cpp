#include <numeric>

#include "drivers/drivers.hpp"
#include "support/files.hpp"
#include "support/meshes.hpp"
#include "support/reference.hpp"
#include "support/scenes.hpp"

namespace {

/// The models in RAYPICK_MODELS, or a pebble, each about two units across and centred on the mean of its
/// vertices.
std::vector<support::Model> compute_models() {
    std::vector<support::Model> models{support::pebble(5)};
    for (const auto& file : support::model_files()) {
        support::Model& model = models.emplace_back(*support::load_model(file));
        const glm::dvec3 sum =
            std::accumulate(model.positions.begin(), model.positions.end(), glm::dvec3(0),
                            [](const glm::dvec3& a, const glm::vec3& b) { return a + glm::dvec3(b); });
        const float scale = 3 / glm::length(model.bounds().size());
        for (glm::vec3& position : model.positions) {
            position = scale * (position - glm::vec3(sum / static_cast<double>(model.positions.size())));
        }
    }
    return models;
}

struct Placed {
    const support::Model* model;
    glm::mat4 transform;
};

/// The GPU moves a ray into local space in `float`, so it may pass on the other side of an edge that it all
/// but touches.
bool is_on_an_edge(const rp::Ray<float>& ray, const Placed& placed, std::uint32_t primitive) {
    const auto corner = [&](std::size_t k) {
        return glm::dvec3(
            glm::dmat4(placed.transform) *
            glm::dvec4(placed.model->positions[placed.model->indices[3 * std::size_t{primitive} + k]], 1));
    };
    const glm::dvec3 along = glm::normalize(glm::dvec3(ray.direction));
    const auto across = [&](std::size_t k) {
        return glm::cross(corner(k % 3) - glm::dvec3(ray.origin), along);
    };
    return std::min({test::distance_to_segment({0, 0, 0}, across(0), across(1)),
                     test::distance_to_segment({0, 0, 0}, across(1), across(2)),
                     test::distance_to_segment({0, 0, 0}, across(2), across(3))}) < 5e-6;
}

}  // namespace

TEMPLATE_TEST_CASE("Compute hits are the CPU's, for a million rays", "", test::OpenGl, test::Vulkan) {
    TestType api;
    test::Random random(28);
    const auto models = compute_models();
    rp::Scene<float> scene;
    std::vector<Placed> placed;
    for (const support::Model& model : models) {
        const auto shape = scene.add_shape(*rp::Bvh<float>::build(
            {model.positions,
             model.indices,
             {.front_face = placed.empty() ? rp::Winding::clockwise : rp::Winding::counter_clockwise}}));
        for (int copy = 0; copy < 4; ++copy) {
            placed.push_back({&model, glm::mat4(1)});
            REQUIRE(scene.add_object(shape, glm::mat4(1), {.layers = 1 + random.below(3)}));
        }
    }
    std::array<long, 3> counts{};  // hits, on edges, wrong
    {
        auto tracer = api.tracer();
        const auto geometry = rp::FlatGeometry::create(scene);
        REQUIRE(tracer.upload(*geometry));
        // Everything moves between batches, and only the objects are uploaded again.
        for (int batch = 0; batch < 4; ++batch) {
            for (std::uint32_t index = 0; index < placed.size(); ++index) {
                REQUIRE(scene.set_transform(*scene.object_at(index), placed[index].transform = glm::mat4(
                                                                         test::any_transform(random, 3))));
            }
            REQUIRE(tracer.upload(*rp::FlatObjects::create(scene, *geometry)));
            std::vector<rp::Ray<float>> rays(250'001);
            std::vector<rp::GpuRay> sent;
            sent.reserve(rays.size());
            for (auto& ray : rays) {
                sent.emplace_back(ray = random.ray<float>(6, 3), 1 + random.below(3),
                                  static_cast<rp::Cull>(random.below(3)));
            }
            const auto hits = api.trace(tracer, sent);
            for (std::size_t i = 0; i < rays.size(); ++i) {
                const auto cpu =
                    rp::closest_hit(rays[i], scene, {.cull = sent[i].cull, .layers = sent[i].layers});
                const rp::GpuHit& gpu = hits.at(i);
                const glm::vec3 normal(gpu.normal[0], gpu.normal[1], gpu.normal[2]);
                // Along the normal, since rounding slides a grazing hit along the surface. Objects that cross
                // may tie.
                const bool same_place =
                    cpu && gpu.id != 0 &&
                    std::abs((gpu.t - cpu->t) * glm::dot(rays[i].direction, cpu->normal)) < 2e-5F;
                const bool same_face =
                    cpu && gpu.id == rp::image_id(cpu->object) && gpu.primitive == cpu->primitive;
                const bool agrees = same_face ? same_place && test::gap(normal, cpu->normal) < 1e-3 &&
                                                    (gpu.front_facing != 0) == cpu->front_facing
                                              : !cpu && gpu.id == 0;
                const bool is_excused =
                    !agrees &&
                    ((same_place && !same_face) ||
                     (cpu && is_on_an_edge(rays[i], placed[cpu->object.index], cpu->primitive)) ||
                     (gpu.id != 0 && is_on_an_edge(rays[i], placed.at(gpu.id - 1), gpu.primitive)));
                counts[0] += cpu ? 1 : 0;
                counts[is_excused ? 1 : 2] += agrees ? 0 : 1;
            }
        }
    }
    std::printf("%s: %ld hits, %ld differ within rounding of an edge or a tie\n",
                api.renderer->name().c_str(), counts[0], counts[1]);
    CHECK(counts[0] > 50'000);
    CHECK(counts[1] < counts[0] / 2000);
    CHECK(counts[2] == 0);
    api.check_quiet();
}

TEMPLATE_TEST_CASE("No compute ray leaves a closed mesh", "", test::OpenGl, test::Vulkan) {
    TestType api;
    {
        auto tracer = api.tracer();
        for (const support::Model& model : compute_models()) {
            const auto edges = test::edges_if_closed(model);
            rp::Scene<float> scene;
            test::put(scene, test::tree_of(model));
            test::upload(tracer, scene);
            std::vector<rp::GpuRay> rays;
            for (const auto& [a, b] : edges) {
                rays.emplace_back(rp::Ray<float>{{0, 0, 0}, model.positions[a]});
                rays.emplace_back(rp::Ray<float>{{0, 0, 0}, model.positions[a] + model.positions[b]});
            }
            const auto hits = api.trace(tracer, rays);
            CHECK(std::count_if(hits.begin(), hits.end(),
                                [](const rp::GpuHit& hit) { return hit.id == 0; }) == 0);
        }

        const rp::Scene<float> empty;
        const auto nothing = rp::FlatGeometry::create(empty);
        CHECK(api.trace(tracer, std::vector<rp::GpuRay>{rp::Ray<float>{{test::nan(), 0, 0}, {0, 0, 1}}})
                  .at(0)
                  .id == 0);
        REQUIRE((tracer.upload(*nothing) && tracer.upload(*rp::FlatObjects::create(empty, *nothing))));
        CHECK(api.trace(tracer, std::vector<rp::GpuRay>{test::down_from(0, 0, 5)}).at(0).id == 0);
    }
    api.check_quiet();
}

TEMPLATE_TEST_CASE("Compute rays honour each object's culling and mirroring", "", test::OpenGl,
                   test::Vulkan) {
    using rp::Cull;
    struct Expected {
        std::uint32_t id;
        bool is_near_side;
        bool is_front;
    };
    TestType api;
    test::Random random(29);
    const support::Model box = support::box({-1, -1, -1}, {1, 1, 1});
    rp::Scene<float> scene;
    std::vector<rp::Ray<float>> rays;
    std::vector<rp::GpuRay> sent;
    std::vector<Expected> expected;
    for (const auto own_cull :
         std::array<std::optional<Cull>, 4>{{{}, Cull::none, Cull::back, Cull::front}}) {
        for (unsigned state = 0; state < 8; ++state) {
            const bool is_clockwise = (state & 1U) != 0;
            const bool is_mirrored = (state & 2U) != 0;
            const bool swaps = (state & 4U) != 0;
            const float x = 5 * (static_cast<float>(rays.size()) / 3 - 16);
            const rp::ObjectId object = test::put(
                scene,
                *rp::Bvh<float>::build(
                    {box.positions,
                     box.indices,
                     {.front_face = is_clockwise ? rp::Winding::clockwise : rp::Winding::counter_clockwise}}),
                glm::rotate(test::moved(x, 0, 0), 1.0F, glm::vec3(random.direction())) *
                    test::scaled(is_mirrored ? -1.2F : 1.2F, 1, 0.8F),
                {.style = {.cull = own_cull,
                           .mirroring = swaps ? rp::Mirroring::swaps_front : rp::Mirroring::keeps_front}});
            const bool front_is_outside = is_clockwise == (is_mirrored && swaps);
            for (const Cull ray_cull : {Cull::none, Cull::back, Cull::front}) {
                sent.emplace_back(rays.emplace_back(test::down_from(x + 0.2F, 0.1, 5)), rp::all_layers,
                                  ray_cull);
                const bool is_near_side =
                    own_cull.value_or(ray_cull) != (front_is_outside ? Cull::front : Cull::back);
                expected.push_back({rp::image_id(object), is_near_side, is_near_side == front_is_outside});
            }
        }
    }
    {
        auto tracer = api.tracer();
        test::upload(tracer, scene);
        const auto hits = api.trace(tracer, sent);
        for (std::size_t i = 0; i < rays.size(); ++i) {
            CAPTURE(i);
            const rp::GpuHit& gpu = hits.at(i);
            CHECK(gpu.id == expected[i].id);
            CHECK((gpu.t < 5) == expected[i].is_near_side);
            CHECK((gpu.front_facing != 0) == expected[i].is_front);
            const auto cpu = rp::closest_hit(rays[i], scene, {.cull = sent[i].cull});
            CHECK((cpu && rp::image_id(cpu->object) == gpu.id && cpu->primitive == gpu.primitive &&
                   cpu->front_facing == (gpu.front_facing != 0) && std::abs(cpu->t - gpu.t) < 1e-4F &&
                   test::gap({gpu.normal[0], gpu.normal[1], gpu.normal[2]}, cpu->normal) < 1e-3));
        }
    }
    api.check_quiet();
}

TEMPLATE_TEST_CASE("A compute ray in a triangle's plane does not hit it from beside its edge", "",
                   test::OpenGl, test::Vulkan) {
    TestType api;
    test::Random random(30);
    long hit_count = 0;
    {
        auto tracer = api.tracer();
        for (int round = 0; round < 20; ++round) {
            const std::vector corners{random.point<float>(1), random.point<float>(1), random.point<float>(1)};
            rp::Scene<float> scene;
            test::put(scene, test::tree_of(corners));
            test::upload(tracer, scene);
            const auto at = [&](double u, double v) {
                return (1 - u - v) * glm::dvec3(corners[0]) + u * glm::dvec3(corners[1]) +
                       v * glm::dvec3(corners[2]);
            };
            // The weight v is below -0.02 all along each ray, and 0 to 1 within the triangle.
            std::vector<rp::GpuRay> rays;
            while (rays.size() < 20'000) {
                const glm::dvec3 from = at(random.between(-3, -1), random.between(-0.5, -0.02));
                const glm::dvec3 to = at(random.between(2, 4), random.between(-0.5, -0.02));
                rays.emplace_back(rp::Ray<float>{from, to - from, 0, 1});
            }
            const auto hits = api.trace(tracer, rays);
            hit_count +=
                std::count_if(hits.begin(), hits.end(), [](const rp::GpuHit& hit) { return hit.id != 0; });
        }
    }
    CHECK(hit_count == 0);
    api.check_quiet();
}

TEMPLATE_TEST_CASE("A tracer takes max_gpu_rays at once, and no more", "", test::OpenGl, test::Vulkan) {
    TestType api;
    rp::Scene<float> scene;
    test::put(scene, test::tree_of(test::facing_triangle(0)));
    // Most are turned away at once, which keeps this quick. The others each start at a height of their own.
    constexpr std::size_t step = 61;
    const auto height_of = [](std::size_t i) { return 1 + std::floor(static_cast<float>(i) / step); };
    std::vector<rp::GpuRay> rays(rp::max_gpu_rays);
    for (std::size_t i = (rays.size() - 1) % step; i < rays.size(); i += step) {
        rays[i] = test::down_from(0, 0, height_of(i));
    }
    {
        auto tracer = api.tracer();
        test::upload(tracer, scene);
        const auto hits = api.trace(tracer, rays);
        REQUIRE(hits.size() == rays.size());
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < rays.size(); ++i) {
            const float expected = rays[i].origin[2];
            wrong += (hits[i].id != 0) != (expected != 0) || std::abs(hits[i].t - expected) > 0.1F ? 1U : 0U;
        }
        CHECK(wrong == 0);
        rays.emplace_back();
        CHECK_THROWS(api.trace(tracer, rays));
    }
    api.check_quiet();
}

TEMPLATE_TEST_CASE("A tracer refuses objects that were made for other geometry", "", test::OpenGl,
                   test::Vulkan) {
    TestType api;
    const support::Showcase show(TestType::convention);
    const support::Showcase other(TestType::convention);
    {
        auto tracer = api.tracer();
        test::upload(tracer, show.scene);
        CHECK(test::fails(
            tracer.upload(*rp::FlatObjects::create(other.scene, *rp::FlatGeometry::create(other.scene))),
            rp::ErrorCode::stale_id, "other geometry"));
        CHECK(tracer.upload(*rp::FlatObjects::create(show.scene, *rp::FlatGeometry::create(show.scene))));
    }
    api.check_quiet();
}
