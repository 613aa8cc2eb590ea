// Scenes from the glTF files that files/README.md describes.
#include <raypick/raypick.hpp>

#include "support/asset_shapes.hpp"
#include "support/common.hpp"
#include "support/or_throw.hpp"

namespace {

struct Loaded {
    support::Asset asset;
    std::vector<support::Instance> instances;
    rp::Scene<float> scene;

    explicit Loaded(const std::string& name, const support::Moment& moment = {})
        : asset(support::or_throw(support::load_asset(TEST_FILES + name))),
          instances(instances_of(asset, moment)) {
        support::AssetShapes shapes(scene, asset);
        for (const support::Instance& instance : instances) {
            shapes.add_object(instance);
        }
    }

    /// The name of the node that is seen at (x, y) from high or low on the z axis.
    [[nodiscard]] std::string seen(double x, double y, double from_z = 9) const {
        const auto hit = rp::closest_hit(rp::Ray<float>{{x, y, from_z}, {0, 0, -from_z}}, scene);
        return hit ? asset.nodes[instances[hit->object.index].node].name : "";
    }
};

}  // namespace

TEST_CASE("Nodes place and share meshes, and materials say which sides show") {
    const Loaded flags("flags.gltf");
    CHECK((flags.scene.shape_count() == 2 && flags.scene.object_count() == 3));
    // The hoisted flag's (x, y) is at (8 - y, 1 + 2x).
    CHECK(
        (flags.seen(7.75, 3) == "hoisted" && flags.seen(7.25, 3).empty() && flags.seen(7.75, 3, -9).empty()));
    CHECK((flags.seen(-1, 5.25) == "mirrored" && flags.seen(-1, 5.25, -9).empty()));
    CHECK((flags.seen(1, -4.75) == "two-sided" && flags.seen(1, -4.75, -9) == "two-sided"));
}

TEST_CASE("An alpha mask follows its factor, cutoff, wrapping and transform") {
    // Only the top left texel has half an alpha of 0.4 or more.
    const Loaded fences("fences.gltf");
    for (int column = 0; column < 16; ++column) {
        for (int row = 0; row < 8; ++row) {
            const double x = (column + 0.5) / 4;
            const double y = (row + 0.5) / 4;
            CAPTURE(x, y);
            CHECK((fences.seen(x, y) == "repeated") == (y > 1 && std::fmod(x, 2) < 1));
            // Here the picture is read at (2.25 - y, 0.5 - x / 2). It is mirrored along u and clamped along
            // v.
            CHECK((fences.seen(x, y + 3) == "turned") == (y < 0.75 || y > 1.75));
        }
    }
}

TEST_CASE("An animation turns joints and weighs morph targets") {
    const double time = GENERATE(-1.0, 0.5, 2.0, 7.0);
    const Loaded arm("arm.gltf", {.time = time});
    const double part = std::clamp(time / 2, 0.0, 1.0);
    const glm::dvec3 along(std::cos(part * glm::radians(90.0)), std::sin(part * glm::radians(90.0)), 0);
    const glm::dvec3 across(-along.y, along.x, 0);
    const glm::dvec3 elbow(3, 0, 0);
    const glm::dvec3 tip = elbow + 3.0 * along + glm::dvec3(0, 0, 2 * part);
    const glm::dvec3 crook = elbow + 0.75 * across + glm::dvec3(0, 0.25, 0);

    const support::Model model = posed(arm.asset, arm.instances.at(0));
    CHECK((test::gap(model.positions.at(4), tip) < 1e-5 && test::gap(model.positions.at(3), crook) < 1e-5));
    const glm::dvec3 aim = 0.25 * elbow + 0.5 * tip + 0.25 * crook;
    const auto hit = rp::closest_hit(test::down_from(aim.x, aim.y, 9), arm.scene);
    CHECK((hit.value().primitive == 2 && test::gap(hit->position, aim) < 1e-5));
    CHECK_THROWS(instances_of(arm.asset, {.animation = 1, .time = time}));
}
