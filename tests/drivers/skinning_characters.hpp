// Animated characters to skin.
#pragma once

#include "support/asset.hpp"

namespace skinning {

/// A lumpy ball with twelve joints that turn, slide and stretch, and two morph targets. A vertex has up to
/// eight weights, which do not add up to one, and some vertices have none.
support::Asset creature();

/// Reads a file. One of another format is first exported to GLB, and read back from that.
support::Asset as_gltf(const std::filesystem::path& file);

}  // namespace skinning
