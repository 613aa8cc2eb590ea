// The library's version.
#pragma once

#define RAYPICK_VERSION_MAJOR 1
#define RAYPICK_VERSION_MINOR 0
#define RAYPICK_VERSION_PATCH 0
