// Decides whether a Cull mode removes a face.
#pragma once

#include <raypick/core/query.hpp>

namespace raypick::detail {

inline bool is_culled(Cull cull, bool front_facing) {
    return cull == (front_facing ? Cull::front : Cull::back);
}

}  // namespace raypick::detail
