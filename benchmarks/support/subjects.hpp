// The meshes and rays that are measured.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <raypick/core/ray.hpp>

#include "support/models.hpp"

namespace bench {

enum class Indexing { indexed, soup, separate_quads };

struct Subject {
    /// A form of another subject is named "source:form", and a mean counts each source once.
    std::string name;
    std::function<support::Model()> make;
    Indexing indexing = Indexing::indexed;

    /// Made on first use, and kept until another subject is asked for.
    [[nodiscard]] const support::Model& model() const;
    [[nodiscard]] raypick::MeshView<float> view() const;
};

/// The files in RAYPICK_MODELS, or a generated model if there are none; a real house and a real engine, each
/// also turned; a generated building, and foliage; and the largest file shuffled, as a soup, and split in
/// four two and three times.
const std::vector<Subject>& subjects();

/// The largest file split twice.
const Subject& dense_subject();

using Rays = std::vector<raypick::Ray<float>>;

/// From a sphere around `box` to random points in it.
Rays scattered_rays(const raypick::Aabb<float>& box, std::size_t count);

/// A cursor that wanders a few pixels at a time through one camera.
Rays hover_rays(const raypick::Aabb<float>& box, std::size_t count);

}  // namespace bench
