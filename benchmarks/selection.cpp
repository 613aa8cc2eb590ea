// A lasso of 200 points round half of the dense mesh, at 1920 x 1080, and the upkeep of selections and faces.
#include <map>
#include <numbers>
#include <numeric>
#include <random>
#include <set>

#include <raypick/mesh/find_faces.hpp>
#include <raypick/select/select_elements.hpp>
#include <raypick/select/select_objects.hpp>

#include "suites.hpp"
#include "support/agreement.hpp"
#include "support/embree.hpp"
#include "support/framing.hpp"

namespace bench {
namespace {

namespace rp = raypick;

class Lassoed {
public:
    /// The mesh is diced into objects, `cuts` along each axis.
    explicit Lassoed(int cuts) {
        const rp::Aabb<float> box = model_.bounds();
        std::map<int, std::vector<std::uint32_t>> dice;
        for (std::uint32_t face = 0; face < model_.triangle_count(); ++face) {
            const glm::ivec3 cell = glm::min(
                glm::ivec3((center_of(face) - box.lo) / box.size() * static_cast<float>(cuts)), cuts - 1);
            std::copy_n(&model_.indices[3 * std::size_t{face}], 3,
                        std::back_inserter(dice[(cell.z * cuts + cell.y) * cuts + cell.x]));
        }
        for (const auto& [cell, indices] : dice) {
            object_ =
                *scene_.add_object(scene_.add_shape(*rp::Bvh<float>::build({model_.positions, indices})));
        }
        peer_.attach(model_);
        peer_.commit();

        // A wavy loop round the model's left side, whose right edge runs through the median vertex.
        std::vector<double> xs;
        for (const glm::vec3& position : model_.positions) {
            xs.push_back(camera_.project(position)->window.x);
        }
        const auto median = xs.begin() + static_cast<std::ptrdiff_t>(xs.size() / 2);
        std::nth_element(xs.begin(), median, xs.end());
        for (int i = 0; i < 200; ++i) {
            const double angle = 2 * std::numbers::pi * i / 200;
            points_.emplace_back(*median + 430 * std::min(0.0, std::cos(angle)) + 12 * std::sin(23 * angle),
                                 540 + 480 * std::sin(angle));
        }
    }

    void through(benchmark::State& state) const {
        const rp::SelectOptions<float> options{.containment = rp::Containment::center,
                                               .visibility = rp::Visibility::through};
        std::vector<std::uint32_t> plain;
        Faces selected;
        compare(
            state, 1,
            [&] {
                return seconds(
                    [&] { selected = *rp::select_elements(camera_, lasso(), scene_, object_, options); });
            },
            [&] { return seconds([&] { plain = project_and_test_each(); }); });
        report(state, selected, plain, 1e-4);
    }

    void visible_faces(benchmark::State& state) const {
        const std::vector<std::uint32_t> in_lasso = project_and_test_each();
        Rays rays;
        for (const std::uint32_t face : in_lasso) {
            const glm::vec3 origin = camera_.ray(camera_.project(center_of(face))->window)->origin;
            rays.push_back({origin, center_of(face) - origin, 0, 1 - 2e-5F});
        }
        std::vector<std::uint32_t> unoccluded;
        Faces selected;
        const Timed peer = [&] {
            unoccluded.clear();
            return seconds([&] {
                for (std::size_t i = 0; i < rays.size(); ++i) {
                    if (!peer_.is_occluded(rays[i])) {
                        unoccluded.push_back(in_lasso[i]);
                    }
                }
            });
        };
        compare(
            state, 1,
            [&] {
                return seconds([&] {
                    selected = *rp::select_elements(camera_, lasso(), scene_, object_,
                                                    {.containment = rp::Containment::center});
                });
            },
            peer);
        // The peer sees only each face's centre, so faces that are partly hidden or edge-on differ.
        report(state, selected, unoccluded, 0.02);
    }

    void visible_objects(benchmark::State& state) const {
        Rays rays;
        for (int pixel = 0; pixel < 1920 * 1080; ++pixel) {
            const glm::dvec2 center = glm::dvec2(glm::ivec2(pixel % 1920, pixel / 1920)) + 0.5;
            if (is_in_lasso(center)) {
                rays.push_back(*camera_.ray(rp::WindowPoint{center.x, center.y}));
            }
        }
        std::size_t count = 0;
        compare(
            state, 1,
            [&] { return seconds([&] { count = rp::select_objects(camera_, lasso(), scene_)->size(); }); },
            [&] {
                return seconds([&] {
                    for (const auto& ray : rays) {
                        benchmark::DoNotOptimize(peer_.closest_t(ray));
                    }
                });
            });
        state.counters["selected"] = static_cast<double>(count);
        state.counters["objects"] = static_cast<double>(scene_.object_count());
    }

private:
    using Faces = rp::Selection<std::uint32_t>;

    [[nodiscard]] rp::Region lasso() const { return rp::Region::lasso(points_); }

    [[nodiscard]] glm::vec3 center_of(std::uint32_t face) const {
        const std::uint32_t* corners = &model_.indices[3 * std::size_t{face}];
        return (model_.positions[corners[0]] + model_.positions[corners[1]] + model_.positions[corners[2]]) /
               3.0F;
    }

    [[nodiscard]] bool is_in_lasso(const glm::dvec2& point) const {
        bool is_inside = false;
        for (std::size_t i = 0, j = points_.size() - 1; i < points_.size(); j = i++) {
            const rp::WindowPoint& a = points_[i];
            const rp::WindowPoint& b = points_[j];
            if ((a.y > point.y) != (b.y > point.y) &&
                point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)) {
                is_inside = !is_inside;
            }
        }
        return is_inside;
    }

    /// One point for each face, which is the cheapest test there is.
    [[nodiscard]] std::vector<std::uint32_t> project_and_test_each() const {
        const glm::dmat4 to_window = detail_lens(camera_).world_to_window();
        std::vector<std::uint32_t> faces;
        for (std::uint32_t face = 0; face < model_.triangle_count(); ++face) {
            const glm::dvec4 at = to_window * glm::dvec4(center_of(face), 1);
            if (is_in_lasso(glm::dvec2(at) / at.w)) {
                faces.push_back(face);
            }
        }
        return faces;
    }

    static void report(benchmark::State& state, Faces selected, const std::vector<std::uint32_t>& expected,
                       double allowed) {
        state.counters["selected"] = static_cast<double>(selected.size());
        const auto change = selected.apply(rp::Combine::replace, Faces(expected));
        state.counters["peer_only"] = static_cast<double>(change.added.size());
        state.counters["raypick_only"] = static_cast<double>(change.removed.size());
        if (static_cast<double>(change.added.size() + change.removed.size()) >
            allowed * static_cast<double>(expected.size())) {
            state.SkipWithError("the selections differ");
        }
    }

    const support::Model& model_ = dense_subject().model();
    rp::Camera<float> camera_ = *support::framing(model_.bounds(), {1920, 1080}, {0.45F, -1, 0.3F});
    std::vector<rp::WindowPoint> points_;
    rp::Scene<float> scene_;
    rp::ObjectId object_;
    EmbreeScene peer_;
};

/// A stroke of a thousand dabs, each of which toggles a thousand of ten million points. The peer is
/// `std::set`.
void dabs_on_a_large_selection(benchmark::State& state) {
    constexpr std::uint32_t points = 10'000'000;
    constexpr std::uint32_t count = 1000;
    std::vector<std::uint32_t> all(points);
    std::iota(all.begin(), all.end(), 0U);
    std::vector<rp::Selection<std::uint32_t>> dabs;
    std::mt19937 random(16);
    while (dabs.size() < count) {
        // A scanner numbers its points by rows, so a dab is a short run from each of several.
        const auto first = static_cast<std::uint32_t>(random() % (points - 200'000));
        std::vector<std::uint32_t> ids(count);
        for (std::uint32_t i = 0; i < count; ++i) {
            ids[i] = first + i / 32 * 4000 + i % 32;
        }
        dabs.emplace_back(std::move(ids));
    }
    rp::Selection<std::uint32_t> ours(all);
    std::set<std::uint32_t> theirs(all.begin(), all.end());
    double slowest = 0;
    compare(
        state, count,
        [&] {
            double sum = 0;
            for (const auto& dab : dabs) {
                const double taken = seconds([&] { ours.apply(rp::Combine::toggle, dab); });
                slowest = std::max(slowest, taken);
                sum += taken;
            }
            return sum;
        },
        [&] {
            return seconds([&] {
                for (const auto& dab : dabs) {
                    for (const std::uint32_t id : dab) {
                        if (theirs.erase(id) == 0) {
                            theirs.insert(id);
                        }
                    }
                }
            });
        });
    state.counters["slowest_ns"] = slowest * 1e9;
    if (!std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end())) {
        state.SkipWithError("the selections differ");
    }
}

/// The peer is the build of the same mesh's tree.
void find_and_set_faces(benchmark::State& state) {
    const rp::MeshView<float> mesh = dense_subject().model().view();
    rp::Scene<float> scene;
    const rp::ShapeId shape = scene.add_shape(*rp::Bvh<float>::build(mesh));
    std::vector<std::uint32_t> faces;
    compare(
        state, static_cast<double>(mesh.triangle_count()),
        [&] {
            const double finding = seconds([&] { faces = *rp::find_faces(mesh); });
            state.counters["find_ns"] = finding * 1e9 / static_cast<double>(faces.size());
            return finding + seconds([&] { scene.set_faces(shape, faces); });
        },
        [&] { return seconds([&] { benchmark::DoNotOptimize(rp::Bvh<float>::build(mesh)); }); });
}

}  // namespace

void add_selection_benchmarks() {
    const std::string& name = dense_subject().name;
    add("selection_apply", "10M", 3, dabs_on_a_large_selection);
    add("find_and_set_faces", name, 3, find_and_set_faces);
    add("lasso_faces_through", name, 5, [](benchmark::State& state) { Lassoed(1).through(state); });
    add("lasso_visible_faces", name, 7, [](benchmark::State& state) { Lassoed(1).visible_faces(state); });
    add("lasso_visible_objects", name + "-whole", 5,
        [](benchmark::State& state) { Lassoed(1).visible_objects(state); });
    add("lasso_visible_objects", name + "-diced", 5,
        [](benchmark::State& state) { Lassoed(16).visible_objects(state); });
}

}  // namespace bench
