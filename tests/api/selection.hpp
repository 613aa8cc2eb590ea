#pragma once

#include "common.hpp"

inline void use_picks() {
    TwoQuads world;
    const rp::WindowPoint cursor{130, 91};
    const rp::PickOptions<float> options{.radius = 4, .filter = {}, .depth_tolerance = 0};
    const rp::Pick<float> picked = *rp::pick(world.camera, cursor, world.scene, options);
    EXPECT(picked.object == world.front && picked.kind == rp::ElementKind::surface &&
           picked.window == cursor && picked.distance == 0);
    EXPECT(rp::pick_all(world.camera, cursor, world.scene).size() == 2 &&
           rp::pick_next(world.camera, cursor, world.scene, world.front)->object == world.back);

    const rp::SnapOptions<float> snapping{
        .radius = 6,
        .priority = {rp::SnapTo::vertex, rp::SnapTo::midpoint, rp::SnapTo::edge, rp::SnapTo::grid,
                     rp::SnapTo::face},
        .grid = rp::SnapGrid<float>{.origin = {0, 0, 0}, .u = {1, 0, 0}, .v = {0, 1, 0}},
        .filter = {},
        .depth_tolerance = 0};
    const rp::Snap<float> snapped = *rp::snap(world.camera, {143, 104}, world.scene, snapping);
    EXPECT(snapped.kind == rp::SnapTo::vertex && about(snapped.position, 4, 0, 0) &&
           about(snapped.distance, 5) && snapped.hit->user_data == 7);
    EXPECT(about(rp::snap(world.camera, {51, 152}, world.scene, snapping)->position, -5, -5, 0) &&
           prints(picked, snapped, snapping.grid));

    world.scene.add_object(world.scene.add_shape(*rp::Polyline<float>::build(world.quad.positions)));
    EXPECT(rp::pick(world.camera, {120, 102}, world.scene, options)->kind == rp::ElementKind::line);
    world.scene.add_object(world.scene.add_shape(*rp::PointCloud<float>::build(world.quad.positions)));
    EXPECT(rp::pick(world.camera, {139, 101}, world.scene, options)->kind == rp::ElementKind::point);
}

inline void use_regions() {
    const TwoQuads world;
    using Numbers = rp::Selection<std::uint32_t>;
    const rp::Region corner = rp::Region::circle({140, 100}, 3);
    const rp::Region middle = rp::Region::rectangle({128, 92}, {132, 90});
    const rp::Region all = rp::Region::lasso({{0, 0}, {400, 0}, {0, 400}});
    const rp::SelectOptions<float> through{.containment = rp::Containment::touching,
                                           .visibility = rp::Visibility::through,
                                           .filter = {},
                                           .depth_tolerance = 0};
    EXPECT(rp::select_objects(world.camera, middle, world.scene, through)->size() == 2);
    EXPECT(*rp::select_objects(world.camera, middle, world.scene,
                               {.visibility = rp::Visibility::visible_only}) == rp::Selection{world.front});
    EXPECT(*rp::select_elements(world.camera, corner, world.scene, world.front) == Numbers{0});
    EXPECT(rp::select_elements(world.camera, corner, world.scene, world.front, {rp::Containment::enclosed})
               ->empty());
    EXPECT(rp::select_all_elements(world.camera, all, world.scene,
                                   {rp::Containment::center, rp::Visibility::through})
               ->size() == 4);
    EXPECT(*rp::select_vertices(world.camera, corner, world.scene, world.front, world.quad.view()) ==
           Numbers{1});
    EXPECT(rp::select_edges(world.camera, corner, world.scene, world.front, world.quad.view())
               ->contains(rp::Edge{.a = 1, .b = 2}));
    const std::vector<rp::WindowPoint> scribble(rp::max_lasso_points + 1);
    EXPECT(fails(rp::select_objects(world.camera, rp::Region::lasso(scribble), world.scene),
                 rp::ErrorCode::too_large));

    Numbers selection(std::vector<std::uint32_t>{3, 1});
    const rp::SelectionChange<std::uint32_t> change = selection.apply(rp::Combine::toggle, {1, 2});
    EXPECT(change.added[0] == 2 && change.removed[0] == 1 && !change.empty() &&
           prints(change, selection, rp::Edge{}));
    selection.undo(change);
    selection.redo(change);
    EXPECT(std::vector(selection.begin(), selection.end()) == std::vector<std::uint32_t>{2, 3});
    for (const auto how :
         {rp::Combine::replace, rp::Combine::add, rp::Combine::intersect, rp::Combine::subtract}) {
        selection.apply(how, {5});
        EXPECT(selection.contains(5) == (how != rp::Combine::subtract));
    }
}

inline void use_id_images() {
    const TwoQuads world;
    const rp::WindowPoint cursor{130, 91};
    const rp::IdPickOptions options{.radius = 2};
    const rp::PixelRect rect = rp::pixels_for(world.camera, cursor, options);
    EXPECT(rect == rp::PixelRect{.first = {256, 213}, .width = 9, .height = 9} && rect.contains({260, 217}));
    const rp::IdImage image = *rp::draw_ids(
        world.camera, world.scene, rp::DrawIdsOptions<float>{.rect = rect, .filter = {}, .executor = {}});
    const rp::IdHit<float> hit = *rp::pick_id(world.camera, cursor, image.view(), options);
    EXPECT(hit.id == rp::image_id(world.front) && rp::object_of(hit.id, world.scene) == world.front &&
           about(*hit.position, 3.025, 0.875, 0) && hit.distance == 0);
    const rp::Region brush = rp::Region::circle(cursor, 2);
    EXPECT(rp::pixels_for(world.camera, brush) == image.rect &&
           rp::objects_of(*rp::select_ids(world.camera, brush, image.view()), world.scene)
               .contains(world.front));
    const rp::IdTexel texel = image.texels[0];
    EXPECT(texel.id == hit.id && texel.primitive == 0 && about(texel.depth, 10.0 / 11) && texel.spare == 0 &&
           prints(hit, texel, rect));

    const std::array<std::uint8_t, 4> colour = *rp::encode_id(0x030201, rp::IdFormat::rgb8);
    const rp::ImageChannel channel{
        .bytes = std::as_bytes(std::span(colour)), .offset = 0, .pixel_stride = 4, .row_pitch = 4};
    const auto view = rp::IdImageView::create(rp::IdImageLayout{.rect = {{5, 6}, 1, 1},
                                                                .ids = channel,
                                                                .id_format = rp::IdFormat::bgra8,
                                                                .background = 0,
                                                                .row_order = rp::RowOrder::reversed,
                                                                .depths = channel,
                                                                .depth_format = rp::DepthFormat::unorm16,
                                                                .primitives = channel});
    const rp::IdSample sample = *view->at(view->rect().first);
    EXPECT(sample.id == 0xFF010203 && sample.primitive == 0xFF030201 && sample.depth == 0x0201 / 65535.0 &&
           sample.pixel.y == 6);
    EXPECT(prints(sample, rp::max_id_pixels, rp::IdFormat::uint32, rp::IdFormat::rgba8,
                  rp::RowOrder::as_framebuffer, rp::DepthFormat::float32, rp::DepthFormat::unorm24_low,
                  rp::DepthFormat::unorm24_high));
}

inline void use_drags() {
    const Draw<> draw;
    EXPECT(about(rp::Drag<float>::along(draw.camera, {110, 100}, {{0, 0, 0}, {1, 0, 0}})->update({130, 100}),
                 2, 0, 0));
    EXPECT(about(rp::Drag<float>::in(draw.camera, {110, 100}, {{0, 0, 0}, {0, 0, 1}})->update({130, 90}), 2,
                 1, 0));
    EXPECT(about(
        rp::RingDrag<float>::around(draw.camera, {110, 100}, {{0, 0, 0}, {0, 0, 1}, 1})->update({100, 90}),
        std::acos(0.0)));
    EXPECT(fails(rp::Drag<float>::along(draw.camera, {0, 0}, {}), rp::ErrorCode::invalid_argument));
}

inline void use_scene_views() {
    const TwoQuads world;
    const rp::Region corner = rp::Region::circle({140, 100}, 3);
    const rp::Executor in_turn = [](rp::TaskView tasks) {
        for (std::size_t i = 0; i < tasks.size(); ++i) {
            tasks.run(i);
        }
    };
    rp::SceneView<float> view(world.scene, {.containment = rp::Containment::touching, .executor = in_turn});
    EXPECT(view.options().visibility == rp::Visibility::visible_only);
    EXPECT(rp::select_objects(world.camera, corner, view)->contains(world.front));
    EXPECT(rp::select_elements(world.camera, corner, view, world.front)->contains(0));
    EXPECT(rp::select_all_elements(world.camera, corner, view)->contains({world.front, 0}));
    EXPECT(rp::select_vertices(world.camera, corner, view, world.front, world.quad.view())->contains(1));
    EXPECT(rp::select_edges(world.camera, corner, view, world.front, world.quad.view())->contains({1, 2}));
}
