// Scan conversion for the caps of a mesh. A row of samples meets a section plane in a line, and one ray along
// that line finds every stretch of it that is inside the mesh.
#pragma once

#include <functional>
#include <vector>

#include <raypick/detail/screen/fragment.hpp>
#include <raypick/detail/screen/screen_rays.hpp>

namespace raypick::detail {

/// The cap that one section plane gives one mesh.
template <Scalar T>
class Cap {
public:
    /// `section` is an index into the filter's sections. The cap borrows the context and the object.
    Cap(const RenderContext<T>& context, const ObjectView& object, std::size_t section)
        : context_(context),
          object_(object),
          section_(section),
          rounding_(object.rounding_within(object.shape().bounds)),
          ties_(context.projection, 0, context.max_tolerance(rounding_)),
          center_(object.model().apply(object.shape().bounds.center())),
          radius_(glm::length(object.model().apply(object.shape().bounds).size())),
          step_(rounding_.world + epsilon<T> * (largest_magnitude(center_) + radius_)),
          plane_(kept_side(context.filter.sections[section], 0)),
          depths_(context.projection.depths_of(context.projection.to_view(plane_))) {}

    /// Returns false if the plane misses the mesh's bounds, or if the cap is edge-on or culled.
    [[nodiscard]] bool may_be_drawn() const {
        const glm::dvec3 local_normal = glm::dvec3(plane_) * object_.model().linear;
        const double spread = glm::dot(glm::abs(local_normal), object_.shape().bounds.size() / 2.0);
        const HalfSpace view = context_.projection.to_view(plane_);
        return std::abs(plane_distance(plane_, center_)) <= spread && depths_ &&
               !is_culled(object_.rules.cull, context_.projection.is_perspective ? view.w < 0 : view.z > 0);
    }

    /// Calls `visit(first_pixel, last_x)` for each run of samples that the cap covers in `pixels`, until that
    /// returns false.
    template <class Visit>
    bool each_span(const PixelBox& pixels, Visit visit) const {
        const std::function<bool(const SceneHit<T>&)> accept_all;
        AllHits<SceneHit<T>> crossings(unbounded<T>, accept_all);
        for (int y = pixels.first.y; y <= pixels.last.y && !pixels.empty(); ++y) {
            const PixelBox row{{pixels.first.x, y}, {pixels.last.x, y}};
            const Ray<double> line = line_under(row);
            if (!is_valid(line)) {
                continue;
            }
            crossings.hits.clear();
            ObjectSearch<T>({Vec3<T>(line.origin), Vec3<T>(line.direction)}, context_.scene,
                            {object_.index, *object_.placement}, {}, crossings)
                .run();
            sort_and_merge(crossings.hits);
            int winding = 0;
            for (std::size_t i = 0; i + 1 < crossings.hits.size(); ++i) {
                winding += crossings.hits[i].front_facing ? 1 : -1;
                const PixelBox span =
                    winding != 0 ? samples_between(line, crossings.hits[i].t, crossings.hits[i + 1].t, row)
                                 : PixelBox{};
                if (!span.empty() && !visit(span.first, span.last.x)) {
                    return false;
                }
            }
        }
        return true;
    }

    [[nodiscard]] RAYPICK_INLINE Fragment fragment_at(const glm::ivec2& pixel) const {
        const double z = clamped<double>(depths_->at(sample_of(pixel)), -max_fragment_z, max_fragment_z);
        return {pixel, static_cast<float>(z), ties_.at(z, *depths_)};
    }

    [[nodiscard]] RAYPICK_INLINE bool is_accepted(const glm::ivec2& pixel) const {
        return !context_.filter.accept || hit_at(context_, sample_of(pixel), object_);
    }

private:
    /// Returns the world line of the plane that a row of samples shows. It starts outside the mesh, and its
    /// range of `t` is what is in the row and is kept by the other clip planes.
    [[nodiscard]] Ray<double> line_under(const PixelBox& row) const {
        const Projection& projection = context_.projection;
        const Affine& to_view = projection.world_to_view;
        const std::array<HalfSpace, 4> sides =
            projection.sides_of({{row.first.x, row.first.y + 0.5}, {row.last.x + 1, row.first.y + 0.5}});
        const glm::dvec3 normal(plane_);
        const glm::dvec3 row_normal = glm::dvec3(sides[2]) * to_view.linear;
        const glm::dvec3 along = glm::cross(normal, row_normal);
        // The line is a step outside the plane that clips the faces, so that it never runs along a face in
        // the section.
        const double height = plane_distance(projection.clip_planes[Projection::first_section + section_],
                                             to_view.apply(center_)) +
                              step_;
        const glm::dvec3 closest =
            center_ - (height * glm::cross(row_normal, along) +
                       plane_distance(sides[2], to_view.apply(center_)) * glm::cross(along, normal)) /
                          greater(glm::dot(along, along), tiny<double>);
        Ray<double> line{closest - radius_ * unit(along), unit(along), 0, 2 * radius_};
        const auto clip_to = [&](const HalfSpace& view) {
            const double start = plane_distance(view, to_view.apply(line.origin));
            const double slope = glm::dot(glm::dvec3(view), to_view.linear * line.direction);
            line.t_min = slope > 0 ? greater(line.t_min, -start / slope) : line.t_min;
            line.t_max =
                slope < 0 ? lesser(line.t_max, -start / slope) : (slope == 0 && start < 0 ? -1 : line.t_max);
        };
        clip_to(sides[0]);
        clip_to(sides[1]);
        for (std::size_t i = 0; i < projection.clip_planes.size(); ++i) {
            if (i != Projection::first_section + section_) {
                // Two caps overlap where they meet, so that no sample falls between them.
                clip_to(projection.clip_planes[i] +
                        HalfSpace(0, 0, 0, i < Projection::first_section ? 0 : 2 * step_));
            }
        }
        return line;
    }

    /// Returns the samples of a row that are on its line from one `t` to another.
    [[nodiscard]] PixelBox samples_between(const Ray<double>& line, double from, double to,
                                           const PixelBox& row) const {
        // These margins keep a sample from falling between the cap and the faces that it closes.
        from -= step_;
        to += step_;
        if (from > line.t_max || to < line.t_min) {
            return {};
        }
        const double a = context_.to_screen(line.at(greater(from, line.t_min))).x;
        const double b = context_.to_screen(line.at(lesser(to, line.t_max))).x;

        return row.sampled_in({{lesser(a, b) - max_sample_margin, row.first.y},
                               {greater(a, b) + max_sample_margin, row.first.y + 1}});
    }

    const RenderContext<T>& context_;
    const ObjectView& object_;
    std::size_t section_;
    Rounding rounding_;
    TieBand ties_;
    // These give a world sphere that holds the mesh with room to spare.
    glm::dvec3 center_;
    double radius_;
    double step_;                       ///< One rounding step of a ray through that sphere, in world units.
    HalfSpace plane_;                   ///< The kept side, in world space.
    std::optional<DepthPlane> depths_;  ///< There are none if it is edge-on, and then it is not drawn.
};

/// Calls `visit(cap)` for each cap of a mesh that may be drawn, until that returns false.
template <Scalar T, class Visit>
bool each_cap(const RenderContext<T>& context, const ObjectView& object, Visit visit) {
    for (std::size_t section = 0; section < context.filter.sections.size(); ++section) {
        if (const Cap<T> cap(context, object, section); cap.may_be_drawn() && !visit(cap)) {
            return false;
        }
    }
    return true;
}

/// Draws the caps of a mesh. `record` is their index in `Tile::records`.
template <Scalar T>
void draw_caps(const RenderContext<T>& context, Tile& tile, std::uint32_t record) {
    const TileNode& node = tile.records[record].node;
    each_cap(context, tile.objects[node.object], [&](const Cap<T>& cap) {
        return cap.each_span(
            tile.depth_buffer.pixels().sampled_in(node.screen_box.rect),
            [&](const glm::ivec2& first, int last_x) {
                draw_span(tile, record, first, last_x, [&](BlockWriter& writer, const glm::ivec2& pixel) {
                    writer.draw(cap.fragment_at(pixel), [&] { return cap.is_accepted(pixel); });
                });
                return true;
            });
    });
}

}  // namespace raypick::detail
