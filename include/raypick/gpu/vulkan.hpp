// GPU picking on Vulkan 1.0 and later, with no extension. Opt in by including it.
#pragma once

#include <raypick/gpu/vulkan/pre_rotation.hpp>
#include <raypick/gpu/vulkan/readback.hpp>
#include <raypick/gpu/vulkan/tracer.hpp>
