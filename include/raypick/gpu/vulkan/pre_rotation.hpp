// From a Vulkan swapchain's transform to a Screen's pre-rotation.
#pragma once

#include <vulkan/vulkan_core.h>

#include <raypick/detail/errors.hpp>
#include <raypick/view/screen.hpp>

namespace raypick {

/// Returns the `Screen::pre_rotation` for a swapchain's `preTransform`. A cast would not do, since Vulkan's
/// values are bits. Fails for a transform that mirrors the image, or is inherited.
[[nodiscard]] inline Result<PreRotation> pre_rotation_of(VkSurfaceTransformFlagBitsKHR pre_transform) {
    switch (pre_transform) {
        case VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR:
            return PreRotation::none;
        case VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR:
            return PreRotation::clockwise_90;
        case VK_SURFACE_TRANSFORM_ROTATE_180_BIT_KHR:
            return PreRotation::clockwise_180;
        case VK_SURFACE_TRANSFORM_ROTATE_270_BIT_KHR:
            return PreRotation::clockwise_270;
        default:
            return detail::make_error(ErrorCode::invalid_argument,
                                      {"the surface transform ", static_cast<int>(pre_transform),
                                       " is not a rotation: it mirrors the image, or is inherited"});
    }
}

}  // namespace raypick
