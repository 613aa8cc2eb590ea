// The translate gizmo: which handle is under the cursor, and where dragging one leads.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "editor/world.hpp"

namespace editor {

struct Handle {
    enum class Kind { center, axis, plane };

    Kind kind;
    int axis = 0;  ///< The one that it moves along, or the normal of its plane.

    [[nodiscard]] glm::vec3 direction() const { return glm::mat3(1)[axis]; }
    /// One point, two or four, about a gizmo of unit size.
    [[nodiscard]] std::vector<glm::vec3> corners() const;

    friend bool operator==(const Handle&, const Handle&) = default;
};

/// The handles, as overlays that keep their size on the screen. One scene serves every view. It is not the
/// world's scene, because a section must not cut it.
class Gizmo {
public:
    /// In the order that they are drawn, so a later one covers an earlier one.
    static constexpr std::array<Handle, 7> handles{{{Handle::Kind::plane, 0},
                                                    {Handle::Kind::plane, 1},
                                                    {Handle::Kind::plane, 2},
                                                    {Handle::Kind::axis, 0},
                                                    {Handle::Kind::axis, 1},
                                                    {Handle::Kind::axis, 2},
                                                    {Handle::Kind::center}}};
    // These sizes are in units of the interface.
    static constexpr float arm_length = 90;
    static constexpr float arm_width = 5;
    static constexpr float center_width = 14;

    Gizmo();

    /// `scale` is the number of pixels in a unit of the interface.
    void set_scale(float scale);
    /// With no pivot, the gizmo is hidden.
    void move(const std::optional<glm::vec3>& pivot);

    /// A view leaves out a handle that it sees end-on or edge-on, which would be hard to drag.
    [[nodiscard]] bool shows(const View& view, const Handle& handle) const;
    [[nodiscard]] std::optional<Handle> pick(const View& view, rp::WindowPoint cursor) const;

private:
    rp::Scene<float> scene_;
    std::vector<rp::ObjectId> objects_;
    std::optional<glm::vec3> pivot_;
};

enum class Snapping { off, on };

/// One drag of a handle, from the press to the release.
class GizmoDrag {
public:
    static constexpr float grid_step = 0.5F;

    GizmoDrag(const View& view, rp::WindowPoint press, const Handle& handle, const glm::vec3& pivot,
              const World& world, const Selection& selection);

    /// With snapping, axes and planes keep to the grid, and the centre lands on vertices and faces.
    void update(World& world, rp::WindowPoint cursor, Snapping snapping);
    void cancel(World& world) const { place(world, pivot_); }

private:
    [[nodiscard]] glm::vec3 snapped(const World& world, rp::WindowPoint cursor, glm::vec3 pivot) const;
    void place(World& world, const glm::vec3& pivot) const;

    View view_;
    Handle handle_;
    glm::vec3 pivot_;  ///< At the press.
    rp::Drag<float> drag_;
    std::vector<rp::ObjectId> props_;
    std::vector<glm::vec3> starts_;
};

}  // namespace editor
