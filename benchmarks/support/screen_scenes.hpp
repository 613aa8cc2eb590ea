// Scenes that are hard for questions asked on the screen, each with its camera and its copy for the peer.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <raypick/scene/proximity.hpp>
#include <raypick/select/region.hpp>
#include <raypick/view/camera.hpp>

#include "support/embree.hpp"

namespace bench {

inline constexpr glm::ivec2 window_size{1920, 1080};

struct ScreenScene {
    std::string name;
    raypick::Scene<float> scene;
    raypick::SceneFilter<float> filter;
    std::optional<raypick::Camera<float>> camera;
    /// If it has any points, this lasso stands in for the whole window.
    std::vector<raypick::WindowPoint> scribble;

    /// What the peer needs to know of an object. They are in the order of the objects' indices.
    struct Object {
        raypick::ObjectId id;
        std::size_t model;  ///< Its place in `models`.
        glm::mat4 transform;
        std::uint32_t first_triangle;  ///< In `flattened`.
    };
    std::vector<Object> objects;
    std::vector<support::Model> models;
    /// For each model, the face of each triangle. It is empty unless the subject is one of those with faces.
    std::vector<std::vector<std::uint32_t>> faces;

    support::Model flattened;  ///< Every object, in world space.
    std::vector<std::uint32_t> object_of_triangle;
    EmbreeScene peer;

    /// The object and the face that a triangle of `flattened` stands for.
    [[nodiscard]] raypick::ObjectElement face_of(std::uint32_t triangle) const {
        const Object& object = objects[object_of_triangle[triangle]];
        return {object.id, triangle - object.first_triangle};
    }
};

struct ScreenSubject {
    std::string name;
    std::function<void(ScreenScene&)> fill;

    /// Made on first use, and kept until another subject is asked for.
    [[nodiscard]] const ScreenScene& scene() const;
};

/// The first is the dense mesh, seen from near.
const std::vector<ScreenSubject>& screen_subjects();

/// The same scenes with the faces that `find_faces` gives, and the dense mesh with a face for every two
/// triangles.
const std::vector<ScreenSubject>& faced_subjects();

}  // namespace bench
