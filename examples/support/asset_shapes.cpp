#include <raypick/raypick.hpp>

#include "support/asset_shapes.hpp"
#include "support/or_throw.hpp"

namespace support {
namespace {

namespace rp = raypick;

rp::ShapeId add_shape(rp::Scene<float>& scene, const AssetMesh& mesh) {
    const Model& model = mesh.model;
    if (mesh.primitive == Primitive::point) {
        return scene.add_shape(or_throw(rp::PointCloud<float>::build(model.positions)));
    }
    if (mesh.primitive == Primitive::line) {
        return scene.add_shape(or_throw(rp::Polyline<float>::build(model.positions, model.indices,
                                                                   {.topology = rp::LineTopology::list})));
    }
    if (mesh.deforms()) {
        rp::SkinOptions<float> skin;
        for (const Influences& set : mesh.influences) {
            skin.influences.push_back({set.joints, set.weights});
        }
        skin.morph_targets.assign(mesh.morph_targets.begin(), mesh.morph_targets.end());
        return scene.add_shape(or_throw(rp::SkinnedMesh<float>::build(model.view(), skin)));
    }
    return scene.add_shape(or_throw(rp::Bvh<float>::build(model.view())));
}

rp::DrawStyle style_of(const AssetMesh& mesh) {
    rp::DrawStyle style{.cull = mesh.material.is_one_sided ? rp::Cull::back : rp::Cull::none,
                        .point_size = 3,
                        .line_width = 1};
    if (mesh.material.cut_out) {
        style.mask = mask_of(mesh.material.cut_out, mesh.uvs, mesh.model.indices);
    }
    return style;
}

}  // namespace

AssetShapes::AssetShapes(rp::Scene<float>& scene, const Asset& asset) : scene_(scene), asset_(asset) {
    for (const AssetMesh& mesh : asset.meshes) {
        shapes_.push_back(add_shape(scene, mesh));
        styles_.push_back(style_of(mesh));
    }
}

rp::ObjectId AssetShapes::add_object(const Instance& instance) {
    const rp::ObjectId object = or_throw(
        scene_.add_object(shape(instance.mesh), instance.transform, {.style = style(instance.mesh)}));
    pose(object, instance);
    return object;
}

void AssetShapes::pose(rp::ObjectId object, const Instance& instance) {
    if (asset_.meshes[instance.mesh].deforms()) {
        or_throw(
            scene_.set_pose(object, {.joints = instance.palette, .morph_weights = instance.morph_weights}));
    }
}

}  // namespace support
