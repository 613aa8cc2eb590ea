// The library's version.
#pragma once

#define RAYPICK_VERSION_MAJOR 0
#define RAYPICK_VERSION_MINOR 1
#define RAYPICK_VERSION_PATCH 0
