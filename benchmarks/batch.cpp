// Many rays in one call, beside the best of Embree's packet calls; and an ID image, beside a loop.
#include <algorithm>
#include <numeric>

#include <raypick/select/draw_ids.hpp>

#include "suites.hpp"
#include "support/agreement.hpp"
#include "support/embree.hpp"
#include "support/framing.hpp"

namespace bench {
namespace {

namespace rp = raypick;

/// What Embree finds, which is less than a `Hit`: no position, and a normal of any length.
struct PacketHit {
    float t;
    glm::vec2 barycentric;
    glm::vec3 normal;
    unsigned primitive;
};

using PacketHits = std::vector<PacketHit>;

/// From an array of rays to an array of hits, as raypick's call goes. `Width` divides their number.
template <class Packet, std::size_t Width, auto Intersect>
void trace_packets(RTCScene scene, const Rays& rays, bool is_coherent, PacketHits& hits) {
    alignas(64) std::array<int, Width> valid{};
    valid.fill(-1);
    for (std::size_t first = 0; first < rays.size(); first += Width) {
        Packet packet;
        auto& [in, out] = packet;
        for (std::size_t i = 0; i < Width; ++i) {
            const rp::Ray<float>& ray = rays[first + i];
            in.org_x[i] = ray.origin.x, in.org_y[i] = ray.origin.y, in.org_z[i] = ray.origin.z;
            in.dir_x[i] = ray.direction.x, in.dir_y[i] = ray.direction.y, in.dir_z[i] = ray.direction.z;
            in.tnear[i] = ray.t_min, in.tfar[i] = ray.t_max, in.time[i] = 0, in.mask[i] = ~0U,
            in.flags[i] = 0;
            out.geomID[i] = out.primID[i] = RTC_INVALID_GEOMETRY_ID;
        }
#if RTC_VERSION_MAJOR >= 4
        RTCIntersectArguments arguments;
        rtcInitIntersectArguments(&arguments);
        arguments.flags = is_coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
        Intersect(valid.data(), scene, &packet, &arguments);
#else
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        context.flags =
            is_coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
        Intersect(valid.data(), scene, &context, &packet);
#endif
        for (std::size_t i = 0; i < Width; ++i) {
            PacketHit& hit = hits[first + i];
            if ((hit.primitive = out.primID[i]) != RTC_INVALID_GEOMETRY_ID) {
                hit = {
                    in.tfar[i], {out.u[i], out.v[i]}, {out.Ng_x[i], out.Ng_y[i], out.Ng_z[i]}, hit.primitive};
            }
        }
    }
}

/// Tries every width, with and without the hint of coherence.
Timed best_packet_call(RTCScene scene, const Rays& rays, PacketHits& hits) {
    Timed best;
    double least = rp::unbounded<double>;
    for (const auto trace :
         {trace_packets<RTCRayHit4, 4, rtcIntersect4>, trace_packets<RTCRayHit8, 8, rtcIntersect8>,
          trace_packets<RTCRayHit16, 16, rtcIntersect16>}) {
        for (const bool is_coherent : {true, false}) {
            const Timed call = [=, &rays, &hits] {
                return seconds([&] { trace(scene, rays, is_coherent, hits); });
            };
            if (const double time = std::min(call(), call()); time < least) {
                least = time;
                best = call;
            }
        }
    }
    return best;
}

constexpr rp::PixelRect whole_frame{{0, 0}, 1920, 1080};
constexpr rp::PixelRect middle_of_frame{{832, 412}, 256, 256};

/// A ray for each pixel, in tiles of sixteen that are `tile_width` wide.
Rays pixel_rays(const Subject& subject, const rp::PixelRect& rect, int tile_width) {
    const auto camera = support::framing(subject.model().bounds(), {whole_frame.width, whole_frame.height});
    Rays rays;
    for (int y = 0; y < rect.height; y += 16 / tile_width) {
        for (int x = 0; x < rect.width; x += tile_width) {
            for (int i = 0; i < 16; ++i) {
                rays.push_back(*camera->ray(
                    rp::Pixel{rect.first.x + x + i % tile_width, rect.first.y + y + i / tile_width}));
            }
        }
    }
    return rays;
}

void trace_batch(benchmark::State& state, const Subject& subject, const Rays& rays) {
    const auto bvh = rp::Bvh<float>::build(subject.view());
    EmbreeScene scene;
    scene.attach(subject.model());
    scene.commit();
    std::vector<std::optional<rp::Hit<float>>> hits(rays.size());
    PacketHits peer_hits(rays.size());
    const Timed ours = [&] {
        return seconds([&] { benchmark::DoNotOptimize(rp::closest_hit(rays, *bvh, hits).has_value()); });
    };
    compare(state, static_cast<double>(rays.size()), ours, best_packet_call(scene.get(), rays, peer_hits));

    const auto index_of = [&](const rp::Ray<float>& ray) {
        return static_cast<std::size_t>(&ray - rays.data());
    };
    check_agreement(
        state, rays, [&](const rp::Ray<float>& ray) { return t_of(hits[index_of(ray)]); },
        [&](const rp::Ray<float>& ray) {
            const PacketHit& hit = peer_hits[index_of(ray)];
            return hit.primitive != RTC_INVALID_GEOMETRY_ID ? std::optional(hit.t) : std::nullopt;
        });
    state.counters["hit_share"] =
        static_cast<double>(
            std::count_if(hits.begin(), hits.end(), [](const auto& hit) { return hit.has_value(); })) /
        static_cast<double>(rays.size());
}

/// A thousand balls in a cube.
void draw_id_image(benchmark::State& state) {
    rp::Scene<float> scene;
    const rp::ShapeId shape = scene.add_shape(*rp::Bvh<float>::build(support::pebble(3).view()));
    const rp::Aabb<float> cube{glm::vec3(0), glm::vec3(60)};
    for (const rp::Ray<float>& ray : scattered_rays(cube, 1000)) {
        scene.add_object(shape, glm::translate(glm::mat4(1), ray.at(glm::length(cube.size()))));
    }
    const auto camera = *support::framing(cube, {960, 540});
    std::vector<rp::IdTexel> drawn;
    std::vector<rp::IdTexel> looped;
    const auto loop = [&] {
        looped = std::vector<rp::IdTexel>(drawn.size());
        for (std::size_t i = 0; i < looped.size(); ++i) {
            if (const auto hit = rp::closest_hit(
                    *camera.ray(rp::Pixel{static_cast<int>(i % 960), static_cast<int>(i / 960)}), scene)) {
                looped[i] = {rp::image_id(hit->object), hit->primitive,
                             static_cast<float>(camera.project(hit->position)->depth)};
            }
        }
    };
    compare(
        state, 960 * 540, [&] { return seconds([&] { drawn = (*rp::draw_ids(camera, scene)).texels; }); },
        [&] { return seconds(loop); });
    // A sample on an edge may go to either face.
    const auto differences = std::inner_product(
        drawn.begin(), drawn.end(), looped.begin(), std::size_t{0}, std::plus(),
        [](const auto& a, const auto& b) { return std::size_t{a.id != b.id || a.primitive != b.primitive}; });
    state.counters["differences"] = static_cast<double>(differences);
    if (differences > drawn.size() / 10'000) {
        state.SkipWithError("the images differ");
    }
}

}  // namespace

void add_batch_benchmarks(const Subject& subject) {
    for (const auto& [work, rect, tile_width] : {std::tuple("batch_rows", whole_frame, 16),
                                                 {"batch_tiles", whole_frame, 4},
                                                 {"batch_middle_rows", middle_of_frame, 16},
                                                 {"batch_middle_tiles", middle_of_frame, 4}}) {
        add(work, subject.name, 7, [&subject, area = rect, width = tile_width](auto& state) {
            trace_batch(state, subject, pixel_rays(subject, area, width));
        });
    }
}

void add_id_image_benchmark() {
    add("id_image_against_loop", "1000-objects", 7, draw_id_image);
}

}  // namespace bench
