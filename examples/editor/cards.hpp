// Meshes of flat cards, whose outlines are cut out by a texture's alpha.
#pragma once

#include <raypick/scene/draw_style.hpp>

#include "editor/meshes.hpp"

namespace editor {

/// A tree that stands on the origin.
Mesh palm();

/// A unit square about the origin, in the xy plane, which shows a sun on a disc.
Mesh light_icon();

/// Two-sided, and with a mask that discards what the shaders discard.
raypick::DrawStyle cut_out_style(const Mesh& cards);

}  // namespace editor
