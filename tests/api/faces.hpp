#pragma once

#include "common.hpp"

inline void use_faces() {
    TwoQuads at;
    const rp::Result<std::vector<std::uint32_t>> found =
        rp::find_faces(at.quad.view(), rp::FindFacesOptions{.crease_angle = 0.5});
    EXPECT(found && *found == *rp::find_faces(at.quad.view()) && found->size() == 2);
    const rp::Result<void> set = at.scene.set_faces(at.shape, *found);
    EXPECT(set && at.scene.set_faces(at.shape, std::span(*found)) && at.scene.set_faces(at.shape, {8, 8}));
    EXPECT(fails(at.scene.set_faces(at.shape, std::array{1U}), rp::ErrorCode::invalid_argument));
    EXPECT(rp::pick(at.camera, rp::WindowPoint{130, 96}, at.scene)->face == 8);

    const rp::Region corner = rp::Region::circle({140, 100}, 3);
    rp::SceneView<float> view(at.scene);
    const rp::Result<rp::Selection<std::uint32_t>> faces =
        rp::select_faces(at.camera, corner, at.scene, at.front);
    EXPECT(faces->contains(8) && *faces == *rp::select_faces(at.camera, corner, view, at.front));
    EXPECT(rp::select_faces(at.camera, corner, at.scene, at.front, {.containment = rp::Containment::enclosed})
               ->empty());

    const rp::SnapOptions<float> options{.priority = {rp::SnapTo::intersection, rp::SnapTo::circle_center,
                                                      rp::SnapTo::perpendicular, rp::SnapTo::face_center},
                                         .perpendicular_from = glm::vec3(3.5F, -1, 0)};
    EXPECT(about(rp::snap(at.camera, rp::WindowPoint{119, 89}, at.scene, options)->position, 2, 1, 0));
    EXPECT(about(rp::snap(at.camera, rp::WindowPoint{136, 101}, at.scene, options)->position, 3.5, 0, 0));
    EXPECT(prints(rp::SnapTo::circle_center));
}

inline void use_groups() {
    TwoQuads at;
    const rp::WindowPoint cursor{125, 92};
    EXPECT(at.scene.set_group(at.front, 5) && at.scene.set_group(at.back, std::nullopt));
    const rp::GroupId group = at.scene.info(at.front)->group;
    EXPECT(group.number == 5U && group == rp::GroupId{5} && at.scene.info(at.back)->group.object == at.back);
    EXPECT(rp::GroupId{} < group && prints(group, rp::Listing::objects));

    EXPECT(at.scene.set_group(at.back, 5));
    const rp::PickOptions<float> by_group{.listing = rp::Listing::groups};
    EXPECT(rp::pick_all(at.camera, cursor, at.scene).size() == 2 &&
           rp::pick_all(at.camera, cursor, at.scene, by_group).size() == 1);
    EXPECT(rp::pick_next(at.camera, cursor, at.scene, at.front, by_group)->group == group);
    const rp::Region all = rp::Region::rectangle({0, 0}, {200, 200});
    rp::SceneView<float> view(at.scene);
    const rp::Result<rp::Selection<rp::GroupId>> groups =
        rp::select_groups(at.camera, all, at.scene, {.containment = rp::Containment::enclosed});
    EXPECT(groups->size() == 1 && *groups == *rp::select_groups(at.camera, all, view));
}

inline void use_thick_rays() {
    const TwoQuads at;
    const rp::Ray<float> ray{{3.5F, -0.25F, 5}, {0, 0, -1}};
    const rp::RayPickOptions<float> options{.radius = 0.3,
                                            .cone_angle = 0.1,
                                            .filter = {},
                                            .depth_tolerance = 0,
                                            .listing = rp::Listing::objects};
    const std::optional<rp::Pick<float>> picked = rp::pick(ray, at.scene, options);
    EXPECT(!rp::pick(ray, at.scene) && picked && about(picked->distance, 0.25) && about(picked->t, 5));
    EXPECT(rp::pick_all(ray, at.scene, options).size() == 2 &&
           rp::pick_next(ray, at.scene, at.front, options)->object == at.back);
}
