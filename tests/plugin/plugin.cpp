#include "plugin.hpp"

bool raise_lid(rp::Scene<float>& scene, rp::ShapeId shape) {
    return scene.edit_shape<Lid>(shape, [](Lid& lid) { lid.z += 2; }).has_value();
}

bool raise_private_lid(rp::Scene<float>& scene, rp::ShapeId shape) {
    return scene.edit_shape<PrivateLid>(shape, [](Lid& lid) { lid.z += 2; }).has_value();
}

bool grow_sphere(rp::Scene<float>& scene, rp::ShapeId shape) {
    return scene.edit_shape<rp::Sphere<float>>(shape, [](auto& sphere) { sphere.radius = 4; }).has_value();
}
