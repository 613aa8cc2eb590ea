// Picks, snaps and regions find only what is there, and give no NaN.
#include "shapes.hpp"
#include "views.hpp"

namespace fuzz {
namespace {

/// The camera is in `double`, which can be wilder.
template <rp::Scalar T>
struct Stage {
    /// So that one instantiation covers both, the scene in `double` is also the one with row vectors.
    using Policy = std::conditional_t<std::same_as<T, double>, rp::RowVectors, rp::ColumnVectors>;

    rp::Camera<double> camera;
    rp::Scene<T, Policy> scene = {};
    rp::SceneFilter<T> filter = {};
    double depth_tolerance = 0;
    bool is_modelled = false;  ///< Whether it has been given faces and groups.
};

/// A query's time follows the pixels that it covers, and a wild screen has up to 2^48.
bool is_quick(const rp::PixelRect& rect) {
    return static_cast<double>(rect.width) * rect.height <= 1e5;
}

template <rp::Scalar T>
bool is_quick(const Stage<T>& stage, rp::WindowPoint cursor, double radius) {
    return !(radius > 0) ||
           is_quick(rp::pixels_for(stage.camera, rp::Region::circle(cursor, std::min(radius, 1e9))));
}

template <rp::Scalar T>
void click(Input& in, const Stage<T>& stage) {
    const auto& [camera, scene, filter, depth_tolerance, is_modelled] = stage;
    const rp::WindowPoint cursor = read_cursor(in, camera.screen());
    const rp::PickOptions<T> options{read_radius(in), filter, depth_tolerance};
    if (!is_quick(stage, cursor, options.radius)) {
        return;
    }
    std::vector<rp::Pick<T>> picks = rp::pick_all(camera, cursor, scene, options);
    const auto best = rp::pick(camera, cursor, scene, options);
    if (best) {
        picks.push_back(*best);
        const auto next = rp::pick_next(camera, cursor, scene, best->object, options);
        MUST(next);
        picks.push_back(*next);
    }
    for (const rp::Pick<T>& found : picks) {
        MUST(scene.contains(found.object));
        MUST(!has_nan(found));
        MUST(!has_nan(glm::dvec3(found.window.x, found.window.y, found.distance)));
    }
}

template <rp::Scalar T>
void point_at(Input& in, const Stage<T>& stage) {
    const rp::Ray<T> ray{in.vec3<T>(), in.vec3<T>()};
    const rp::RayPickOptions<T> options{in.or_wild(in.one_of({0.0, 0.1, 2.0})),
                                        in.or_wild(in.one_of({0.0, 0.05, 1.0})), stage.filter,
                                        stage.depth_tolerance, in.up_to(rp::Listing::groups)};
    std::vector<rp::Pick<T>> picks = rp::pick_all(ray, stage.scene, options);
    if (const auto best = rp::pick_next(ray, stage.scene, {}, options)) {
        picks.push_back(*best);
    }
    for (const rp::Pick<T>& found : picks) {
        MUST(stage.scene.contains(found.object) && !has_nan(found) && !has_nan(found.distance));
    }
}

/// `last` is the last of the kinds to choose from.
template <rp::Scalar T>
void snap_near(Input& in, const Stage<T>& stage, rp::SnapTo last = rp::SnapTo::face) {
    const rp::WindowPoint cursor = read_cursor(in, stage.camera.screen());
    rp::SnapOptions<T> options{read_radius(in),
                               {in.up_to(last), in.up_to(last)},
                               rp::SnapGrid<T>{in.vec3<T>(), in.vec3<T>(), in.vec3<T>()},
                               stage.filter,
                               stage.depth_tolerance};
    if (last != rp::SnapTo::face) {
        options.perpendicular_from = in.vec3<T>();
    }
    if (!is_quick(stage, cursor, options.radius)) {
        return;
    }
    if (const auto found = rp::snap(stage.camera, cursor, stage.scene, options)) {
        MUST(!has_nan(found->position) && !has_nan(found->distance));
        MUST(!found->hit || (!has_nan(*found->hit) && stage.scene.contains(found->hit->object)));
    }
}

template <class Selected>
bool is_within(const Selected& part, const Selected& whole) {
    return part ? whole && std::includes(whole->begin(), whole->end(), part->begin(), part->end()) : !whole;
}

/// What is selected where it is visible is also selected through everything, and a kept view agrees. Those
/// can fail for a wild triangle, whose rounding errors are wider than the view.
template <rp::Scalar T>
void sweep(Input& in, const Stage<T>& stage, rp::ObjectId object, const rp::MeshView<float>& mesh) {
    const rp::Region region = read_region(in, stage.camera.screen());
    const rp::SelectOptions<T> visible{.containment = in.up_to(rp::Containment::center),
                                       .filter = stage.filter,
                                       .depth_tolerance = stage.depth_tolerance};
    rp::SelectOptions<T> through = visible;
    through.visibility = rp::Visibility::through;
    through.executor = run_backwards;
    // `select` takes a scene and its options, or a view.
    const auto check = [&](auto select) {
        if (!is_quick(rp::pixels_for(stage.camera, region))) {
            return;
        }
        const auto part = select(stage.scene, visible);
        const auto whole = select(stage.scene, through);
        MUST(!in.is_tame() || is_within(part, whole));
        rp::SceneView view(stage.scene, visible);
        const auto kept = select(view);
        MUST(!in.is_tame() || (is_within(part, kept) && is_within(kept, part)));
    };
    const rp::Camera<double>& camera = stage.camera;
    switch (in.below(stage.is_modelled ? 7 : 5)) {
        case 5:
            return check([&](auto& target, auto&... options) {
                return rp::select_faces(camera, region, target, object, options...);
            });
        case 6:
            return check([&](auto& target, auto&... options) {
                return rp::select_groups(camera, region, target, options...);
            });
        case 0:
            return check([&](auto& target, auto&... options) {
                return rp::select_objects(camera, region, target, options...);
            });
        case 1:
            return check([&](auto& target, auto&... options) {
                return rp::select_all_elements(camera, region, target, options...);
            });
        case 2:
            return check([&](auto& target, auto&... options) {
                return rp::select_elements(camera, region, target, object, options...);
            });
        case 3:
            return check([&](auto& target, auto&... options) {
                return rp::select_vertices(camera, region, target, object, mesh, options...);
            });
        default:
            return check([&](auto& target, auto&... options) {
                return rp::select_edges(camera, region, target, object, mesh, options...);
            });
    }
}

/// Whatever wins a pixel is selected.
template <rp::Scalar T>
void sweep_what_is_drawn(const Stage<T>& stage) {
    rp::SceneFilter<T> filter = stage.filter;
    filter.blockers.reset();
    const auto everywhere = rp::Region::rectangle({-1e6, -1e6}, {1e6, 1e6});
    const auto objects = *rp::select_objects(stage.camera, everywhere, stage.scene, {.filter = filter});
    const rp::IdImage image = *rp::draw_ids(stage.camera, stage.scene, {.filter = filter});
    for (const rp::IdTexel& texel : image.texels) {
        MUST(texel.id == 0 || objects.contains(*rp::object_of(texel.id, stage.scene)));
    }
}

template <rp::Scalar T>
void draw_corner(Input& in, const Stage<T>& stage) {
    const rp::PixelRect rect{
        {in.or_wild(in.between(-2, 12)), in.or_wild(in.between(-2, 12))}, in.between(-1, 6), 4};
    if (const auto image = rp::draw_ids(stage.camera, stage.scene, {rect, stage.filter})) {
        for (const rp::IdTexel& texel : image->texels) {
            MUST(texel.id == 0 || (rp::object_of(texel.id, stage.scene) && !has_nan(texel.depth)));
        }
    }
}

rp::DrawStyle read_style(Input& in) {
    const auto size = [&in] { return in.or_wild(in.one_of({0.0, 0.5, 1.0, 3.0, 8.0})); };
    rp::DrawStyle style{.point_size = size(),
                        .line_width = size(),
                        .order = in.or_wild(in.between(-1, 1)),
                        .depth_test = in.up_to(rp::DepthTest::always),
                        .capped = in.one_in(2),
                        .point_shape = in.up_to(rp::PointShape::round),
                        .point_units = in.up_to(rp::SizeUnits::world),
                        .billboard = in.one_in(3) ? in.up_to(rp::Billboard::axial_eye) : rp::Billboard::none,
                        .pixels_per_unit = in.one_in(3) ? size() : 0,
                        .mirroring = in.up_to(rp::Mirroring::swaps_front)};
    if (in.one_in(3)) {
        style.cull = in.up_to(rp::Cull::front);
    }
    if (in.one_in(4)) {
        style.mask = [](std::uint32_t primitive, glm::vec2 at) {
            MUST(!has_nan(glm::vec3(at, 0)));
            return primitive % 3 == 0 || at.x < 0.6F;
        };
    }
    return style;
}

/// Gives each shape a few faces, or those of its creases, and puts the objects in groups.
template <rp::Scalar T>
void model(Input& in, Stage<T>& stage, rp::ObjectId first, const rp::MeshView<float>& mesh) {
    stage.is_modelled = true;
    for (std::uint32_t index = 0; const auto object = stage.scene.object_at(index); ++index) {
        MUST(stage.scene.set_group(*object, in.below(2)));
        // Only one length is right, and analytic shapes have none.
        constexpr std::size_t max_elements = 64;
        const std::uint32_t run = in.one_of({1U, 2U, 100U});
        std::vector<std::uint32_t> faces;
        while (faces.size() < max_elements &&
               !stage.scene.set_faces(stage.scene.info(*object)->shape, faces)) {
            faces.push_back(static_cast<std::uint32_t>(faces.size()) / run);
        }
    }
    if (const auto info = stage.scene.info(first)) {
        if (const auto found = rp::find_faces(mesh, {in.or_wild(0.5)}); found && in.one_in(2)) {
            stage.scene.set_faces(info->shape, *found);
        }
        if (in.one_in(3)) {
            stage.scene.refit(info->shape, mesh, std::array{in.one_of({0U, 1U, 9U})});
        }
    }
}

template <rp::Scalar T>
void fuzz_selection(Input& in) {
    Draw<double> draw(in);
    const auto camera = draw.camera();
    if (!camera) {
        return;
    }
    Stage<T> stage{*camera, {}, read_filter<T>(in), in.or_wild(in.one_of({0.0, 0.1}))};
    Source first(in);
    rp::ObjectId last_of_first;
    for (int count = in.between(1, 4); count > 0; --count) {
        const bool is_first = count == 1 || in.one_in(4);
        const rp::ShapeId shape = add_to(stage.scene, is_first ? first : Source(in));
        const rp::Mat4<T> model = in.one_in(2) ? rp::Mat4<T>(1) : in.model<T>();
        const auto object =
            stage.scene.add_object(shape, std::same_as<T, double> ? glm::transpose(model) : model,
                                   {.layers = in.one_of({1U, 2U, 3U})});
        last_of_first = object && is_first ? *object : last_of_first;
    }
    if (in.one_in(4)) {
        stage.filter.blockers = in.one_of({0U, 1U, 3U});
        stage.filter.ignore = {{in.one_of({0U, 3U}), 1}};
    }
    click(in, stage);
    snap_near(in, stage);
    first.buffers.spoil_index(in);
    sweep(in, stage, last_of_first, first.buffers.view());
    draw_corner(in, stage);
    // This is wider than one tile.
    draw.screen.framebuffer = {260, 40};
    draw.screen.viewport.reset();
    if (const auto finer = draw.camera(); finer && in.one_in(8)) {
        stage.camera = *finer;
        sweep(in, stage, last_of_first, first.buffers.view());
        if (in.is_tame()) {
            sweep_what_is_drawn(stage);
        }
    }

    stage.camera = *camera;
    for (std::uint32_t index = 0; const auto object = stage.scene.object_at(index); ++index) {
        stage.scene.set_style(*object, read_style(in));
    }
    click(in, stage);
    snap_near(in, stage);
    sweep(in, stage, last_of_first, first.buffers.view());
    draw_corner(in, stage);
    if (in.is_tame() &&
        is_quick(rp::pixels_for(stage.camera, rp::Region::rectangle({-1e6, -1e6}, {1e6, 1e6})))) {
        sweep_what_is_drawn(stage);
    }

    model(in, stage, last_of_first, first.buffers.view());
    point_at(in, stage);
    snap_near(in, stage, rp::SnapTo::circle_center);
    sweep(in, stage, last_of_first, first.buffers.view());
}

}  // namespace

void selections(Input& in) {
    fuzz_selection<float>(in);
}

void double_selections(Input& in) {
    fuzz_selection<double>(in);
}

}  // namespace fuzz
