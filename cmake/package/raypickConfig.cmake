# find_package(raypick) gives the targets raypick::raypick and raypick::compiled, and the function raypick_write_shaders.
if(NOT TARGET glm::glm)
  include(CMakeFindDependencyMacro)
  find_dependency(glm CONFIG)
endif()

# GLM is attached here, since the user's may have other targets than the one that raypick was installed with.
if(NOT TARGET raypick::raypick)
  include("${CMAKE_CURRENT_LIST_DIR}/raypickTargets.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/glm_target.cmake")
  raypick_glm_target(_raypick_glm)
  set_property(TARGET raypick::raypick APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${_raypick_glm})
  unset(_raypick_glm)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/compiled_target.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/installed_shaders.cmake")
