// A view in which a test can place things by the pixel.
#pragma once

#include <raypick/select/select_elements.hpp>
#include <raypick/select/select_objects.hpp>

#include "support/cameras.hpp"
#include "support/scenes.hpp"

namespace test {

using Objects = rp::Selection<rp::ObjectId>;
using Numbers = rp::Selection<std::uint32_t>;

/// Orthographic, and looking along -z from 100 to -100. World x and y are in the cursor's units, from the
/// bottom left of the window.
struct FlatView {
    rp::Camera<float> camera;
    rp::Region whole;
    rp::Scene<float> scene;
    rp::SceneFilter<float> filter;

    FlatView(double width, double height, double hidpi_scale = 1)
        : camera(*rp::Camera<float>::create(
              glm::mat4(glm::orthoRH_NO(0.0, width, 0.0, height, -100.0, 100.0)),
              {rp::opengl, {width, height}, {hidpi_scale * width, hidpi_scale * height}})),
          whole(rp::Region::rectangle({0, 0}, {width, height})) {}

    /// A rectangle that faces the eye if `from` is its bottom left corner.
    rp::ObjectId card(const glm::vec2& from, const glm::vec2& to, float z) {
        return put(scene, tree_of(support::Model{{{from, z}, {to.x, from.y, z}, {to, z}, {from.x, to.y, z}},
                                                 {0, 1, 2, 0, 2, 3}}));
    }

    [[nodiscard]] Objects objects(const rp::Region& region,
                                  rp::Visibility visibility = rp::Visibility::visible_only) const {
        return *rp::select_objects(camera, region, scene, {.visibility = visibility, .filter = filter});
    }

    [[nodiscard]] Numbers faces(rp::ObjectId object, const rp::Region& region,
                                rp::Visibility visibility = rp::Visibility::visible_only) const {
        return *rp::select_elements(camera, region, scene, object,
                                    {.visibility = visibility, .filter = filter});
    }
};

}  // namespace test
