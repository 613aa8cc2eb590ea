#pragma once

#include "common.hpp"

inline void use_styles() {
    TwoQuads at;
    rp::DrawStyle style;
    style.cull = rp::Cull::back;
    style.mask = [](std::uint32_t primitive, glm::vec2 barycentric) {
        return primitive == 0 || barycentric.x > 2;
    };
    style.point_size = 3;
    style.line_width = 5;
    style.order = 1;
    style.depth_test = rp::DepthTest::always;
    style.capped = true;
    style.point_shape = rp::PointShape::round;
    style.point_units = rp::SizeUnits::world;
    style.billboard = rp::Billboard::none;
    style.pixels_per_unit = 0;
    style.mirroring = rp::Mirroring::swaps_front;
    const rp::Result<void> styled = at.scene.set_style(at.back, style);
    EXPECT(styled && at.scene.info(at.back)->style.order == 1);
    const std::optional<rp::Pick<float>> picked = rp::pick(at.camera, rp::WindowPoint{130, 96}, at.scene);
    EXPECT(picked && picked->object == at.back && !picked->is_cap);
    EXPECT(fails(at.scene.set_style(at.back, {.point_size = 2 * rp::max_style_pixels}),
                 rp::ErrorCode::too_large));
    EXPECT(at.scene.add_object(at.shape, glm::mat4(1), rp::ObjectOptions{1, 0, false, style}));
    EXPECT(prints(rp::DepthTest::nearer, rp::PointShape::square, rp::SizeUnits::pixels,
                  rp::Mirroring::keeps_front, rp::Billboard::screen, rp::Billboard::eye,
                  rp::Billboard::axial_screen, rp::Billboard::axial_eye, rp::IdPriority::under_cursor));

    const rp::SceneStamp drawn_at = at.scene.stamp();
    const rp::IdPickOptions options{.radius = 4, .priority = rp::IdPriority::thin};
    const rp::WindowPoint cursor{105, 90};
    const rp::IdImage image =
        *rp::draw_ids(at.camera, at.scene, {.rect = rp::pixels_for(at.camera, cursor, options)});
    const std::uint32_t id = rp::pick_id(at.camera, cursor, image.view(), options)->id;
    EXPECT(rp::object_of(id, at.scene, drawn_at) == at.front &&
           rp::objects_of({id}, at.scene, drawn_at).size() == 1);
    EXPECT(drawn_at == at.scene.stamp() && rp::SceneStamp{} < drawn_at && drawn_at.objects_added == 3 &&
           prints(drawn_at));

    at.screen.log_depth = rp::LogDepth{.far_distance = 99, .scale = 1, .offset = 0};
    const auto camera = *rp::Camera<float>::create(at.view, at.projection, at.screen);
    EXPECT(about(*camera.unproject(rp::WindowPoint{100, 100}, 0.5), 0, 0, 1) &&
           at.screen.log_depth == rp::LogDepth{99} && prints(*at.screen.log_depth));
}
