# Defines raypick::compiled, which is raypick::raypick with separate compilation. It is built in the user's project, with
# that project's compiler and flags, and only if something links it. Its real name, for setting options on it, is
# raypick_compiled.
get_property(_raypick_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if(NOT TARGET raypick_compiled AND "CXX" IN_LIST _raypick_languages)
  set(_raypick_source "${CMAKE_CURRENT_BINARY_DIR}/raypick_compiled.cpp")
  file(CONFIGURE OUTPUT "${_raypick_source}" CONTENT "#include <raypick/implementation.hpp>\n")
  add_library(raypick_compiled STATIC EXCLUDE_FROM_ALL "${_raypick_source}")
  add_library(raypick::compiled ALIAS raypick_compiled)
  target_link_libraries(raypick_compiled PUBLIC raypick::raypick)
  target_compile_definitions(raypick_compiled PUBLIC RAYPICK_SEPARATE_COMPILATION)
  target_compile_features(raypick_compiled PUBLIC cxx_std_20)
  # It may go into a shared library, such as an editor's plug-in.
  set_target_properties(raypick_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(raypick_compiled PRIVATE $<$<CXX_COMPILER_ID:MSVC>:/bigobj>)
  unset(_raypick_source)
endif()
unset(_raypick_languages)
