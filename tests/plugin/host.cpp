#include <cstdio>

#include "plugin.hpp"

int main() {
    rp::Scene<float> scene;
    const rp::ShapeId lid = scene.add_shape(Lid{});
    const rp::ShapeId private_lid = scene.add_shape(PrivateLid{});
    const rp::ShapeId sphere = scene.add_shape(rp::Sphere<float>{{0, 0, 0}, 1});
    scene.add_object(lid);
    scene.add_object(sphere);
    const auto first_t = [&scene] {
        return rp::closest_hit(rp::Ray<float>{{0, 0, 10}, {0, 0, -1}}, scene)->t;
    };

    const bool edits =
        raise_lid(scene, lid) && first_t() == 8 && grow_sphere(scene, sphere) && first_t() == 6;
    const bool refuses = !raise_lid(scene, sphere) && !grow_sphere(scene, lid) &&
                         !raise_lid(scene, private_lid) && !raise_private_lid(scene, private_lid);
    std::printf("it edits the right types: %d, and refuses the others: %d\n", edits, refuses);
    return edits && refuses ? 0 : 1;
}
