// A random scene and camera, stated twice: once for the library, and once for the oracle.
#pragma once

#include <raypick/select/region.hpp>

#include "support/cameras.hpp"
#include "support/oracle/marquee.hpp"
#include "support/scenes.hpp"

namespace test {

/// Lumps with large faces and with faces smaller than a pixel, long slivers, open sheets, and a floor that
/// passes behind the eye. They run through one another and off the screen, and half are mirrored.
struct SeededView {
    struct Object {
        rp::ObjectId id;
        support::Model model;
        glm::mat4 transform;
        std::size_t first_face;    ///< In `draw.faces`.
        oracle::Corners vertices;  ///< In world space.
    };

    /// Wider than one of the library's tiles.
    static inline const glm::ivec2 size{290, 110};

    std::vector<Object> objects;
    rp::Scene<float> scene;
    rp::SceneFilter<float> filter;
    glm::mat4 view;
    glm::mat4 projection;
    rp::Camera<float> camera;
    oracle::Draw draw;

    SeededView(Random& random, const NamedProjection& lens)
        : view(scaled(1, 1, static_cast<float>(-lens.forward_z)) *
               glm::lookAtRH(glm::vec3(2, 3, 9) + random.point<float>(1), random.point<float>(1),
                             {0.1F, 1, 0})),
          projection(lens.matrix),
          camera(*rp::Camera<float>::create(view, projection, plain_screen(size.x, size.y))),
          draw{glm::dmat4(projection) * glm::dmat4(view), size} {
        add(support::box({-8, -3.5F, -100}, {7, -2, 30}), glm::mat4(1));
        for (int i = 0; i < 3; ++i) {
            add(support::pebble(1), any_transform(random, 3));
            add(support::quad({-1, -1, 0}, {2, 0, 0}, {0, 2, 0}), any_transform(random, 3));
            add(support::tube(random.point<float>(7), random.point<float>(7),
                              0.05F * static_cast<float>(1 + i * i), 7),
                any_transform(random, 1));
            add(support::pebble(2), glm::scale(any_transform(random, 3), glm::dvec3(0.15)));
        }
    }

    void cull_back_faces() {
        filter.cull = rp::Cull::back;
        draw.culls_back = true;
    }

    void add_section(Random& random) {
        const rp::Plane<float> plane{random.point<float>(1) + glm::vec3(0, 0, 1),
                                     random.point<float>(0.6) - glm::vec3(0, 0, 1)};
        filter.sections.push_back(plane);
        draw.sections.emplace_back(plane.normal,
                                   -glm::dot(glm::dvec3(plane.normal), glm::dvec3(plane.point)));
    }

    /// Cuts stripes out of two objects in every three.
    void cut_out_stripes() {
        draw.opacity = [](std::uint32_t object, const glm::dvec3& world) {
            return object % 3 == 0 ? 1 : std::sin(glm::dot(world, {3, 4, 1})) / 5;
        };
        filter.accept = [opacity = draw.opacity](const rp::SceneHit<float>& hit) {
            return opacity(hit.object.index, hit.position) >= 0;
        };
    }

private:
    void add(const support::Model& model, const glm::mat4& transform) {
        Object& object = objects.emplace_back(
            Object{put(scene, tree_of(model), transform), model, transform, draw.faces.size(), {}});
        for (const glm::vec3& position : model.positions) {
            object.vertices.emplace_back(glm::dmat4(transform) * glm::dvec4(position, 1));
        }
        for (std::uint32_t face = 0; face < model.triangle_count(); ++face) {
            const std::uint32_t* v = &model.indices[3 * std::size_t{face}];
            oracle::Corners corners{object.vertices[v[0]], object.vertices[v[1]], object.vertices[v[2]]};
            if (glm::determinant(transform) < 0) {
                std::swap(corners[1], corners[2]);
            }
            draw.faces.push_back({object.id.index, face, corners});
        }
    }
};

/// A region over the middle of a `SeededView`. A lasso crosses itself, and any of them may leave the window.
struct SeededRegion {
    oracle::Area area;
    rp::Region region = rp::Region::lasso({});

    SeededRegion(Random& random, oracle::Area::Kind kind) : area{kind, {}} {
        const glm::dvec2 middle = glm::dvec2(SeededView::size) / 2.0;
        const auto any_point = [&](double reach) {
            return middle + middle * glm::dvec2(random.point(reach));
        };
        if (kind == oracle::Area::Kind::rectangle) {
            const glm::dvec2 lo = any_point(0.5) - 0.6 * middle;
            const glm::dvec2 hi = any_point(0.5) + 0.6 * middle;
            area.outline = {lo, {hi.x, lo.y}, hi, {lo.x, hi.y}};
            region = rp::Region::rectangle({lo.x, lo.y}, {hi.x, hi.y});
        } else if (kind == oracle::Area::Kind::circle) {
            area = {kind, {any_point(0.3)}, random.between(30, 90)};
            region = rp::Region::circle({area.outline[0].x, area.outline[0].y}, area.radius);
        } else {
            std::vector<rp::WindowPoint> points;
            for (int i = 0; i < 9; ++i) {
                area.outline.push_back(any_point(1.2));
                points.emplace_back(area.outline.back().x, area.outline.back().y);
            }
            region = rp::Region::lasso(points);
        }
    }
};

}  // namespace test
