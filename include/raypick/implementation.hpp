// The heavy parts of raypick, for separate compilation. Define RAYPICK_SEPARATE_COMPILATION in every file of
// the program, and include this header in exactly one. The others then see only declarations of those parts.
#pragma once

#include <raypick/detail/instantiations.hpp>
