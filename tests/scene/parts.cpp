// Objects that fill little of their box, whose parts the scene keeps for rays.
#include <glm/ext/matrix_transform.hpp>

#include "support/scenes.hpp"

namespace parts {

/// Three runs of thin tube, one along each axis.
support::Model cable(test::Random& random) {
    support::Model model;
    glm::vec3 at = random.point<float>(3);
    for (int axis = 0; axis < 3; ++axis) {
        glm::vec3 to = at;
        to[axis] += static_cast<float>(random.between(3, 6));
        model.append(support::tube(at, to, 0.1F, 12));
        at = to;
    }
    return model;
}

template <class T>
bool has_parts(const rp::Scene<T>& scene, rp::ObjectId id) {
    return detail_store(scene).parts().of(id.index) != nullptr;
}

}  // namespace parts

TEMPLATE_TEST_CASE("Among cables that come, go, move and bend, a ray hits what their triangles say", "",
                   float, double) {
    using T = TestType;
    test::Random random(35);
    rp::Scene<T> scene;
    std::vector<support::Model> models(3);
    std::vector<rp::ShapeId> shapes;
    for (support::Model& model : models) {
        model = parts::cable(random);
        shapes.push_back(scene.add_shape(test::tree_of(model)));
    }
    const auto anywhere = [&] { return rp::Mat4<T>(glm::translate(glm::dmat4(1), random.point(4))); };
    std::vector<rp::ObjectId> ids;
    while (ids.size() < 100) {
        ids.push_back(*scene.add_object(shapes[ids.size() % 3], anywhere()));
        REQUIRE(parts::has_parts(scene, ids.back()));
    }
    for (int round = 0; round < 140; ++round) {
        CAPTURE(round);
        rp::ObjectId& id = ids[random.below(ids.size())];
        const std::size_t nth = random.below(3);
        std::vector<rp::Mat4<T>> transforms(ids.size());
        std::generate(transforms.begin(), transforms.end(), anywhere);
        switch (round % 7) {
            case 0:
                REQUIRE(scene.set_transform(id, rp::Mat4<T>(test::any_transform(random, 4))));
                break;
            case 1:
                REQUIRE(scene.set_transforms(ids, transforms));
                break;
            case 2:
                REQUIRE(scene.set_visible(id, false));
                break;
            case 3:
                REQUIRE(scene.set_shape(id, shapes[nth]));
                break;
            case 4:
                models[nth] = parts::cable(random);
                REQUIRE(scene.refit(shapes[nth], models[nth].view()));
                break;
            case 5:
                REQUIRE(scene.remove_object(id));
                REQUIRE_FALSE(parts::has_parts(scene, id));
                id = *scene.add_object(shapes[nth], anywhere());
                break;
            default:
                REQUIRE(scene.shrink_to_fit());
        }
        // A ray at the middle of any triangle must meet that object, whatever else it meets.
        for (const rp::ObjectId target : ids) {
            const auto info = *scene.info(target);
            const support::Model& model = models[info.shape.index];
            const auto [a, b, c] = *model.view().triangle(random.below(model.triangle_count()));
            const rp::Vec3<T> middle(info.transform * glm::vec<4, T>((a + b + c) / 3.0F, 1));
            const rp::Vec3<T> origin = random.point<T>(15);
            const auto hits = rp::all_hits(rp::Ray<T>{origin, middle - origin}, scene);
            REQUIRE(std::any_of(hits.begin(), hits.end(),
                                [&](const auto& hit) { return hit.object == target; }) == info.visible);
        }
    }
}

TEST_CASE("A solid object keeps no parts, and nor does one whose cap may lie between them") {
    test::Random random(36);
    rp::Scene<float> scene;
    CHECK_FALSE(parts::has_parts(scene, test::put(scene, test::tree_of(support::pebble(3)))));
    const rp::ObjectId cable = test::put(scene, test::tree_of(parts::cable(random)));
    REQUIRE(scene.set_style(cable, {.capped = true}));
    CHECK_FALSE(parts::has_parts(scene, cable));
    REQUIRE(scene.set_style(cable, {.cull = rp::Cull::back}));
    CHECK(parts::has_parts(scene, cable));
}
