# Each dependency but Assimp is used where it is installed, and fetched at a pinned release where it is not.
include_guard()
include(FetchContent)
include(${CMAKE_CURRENT_LIST_DIR}/package/glm_target.cmake)

# Makes `target` from the headers of a repository, without running its build.
function(raypick_fetch_headers name target repository tag include_dir)
  message(STATUS "raypick: ${name} is not installed, so fetching ${repository} at ${tag}")
  FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(${name})
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${${name}_SOURCE_DIR}/${include_dir})
endfunction()

# Makes `target` from a library of headers that has `header` somewhere on the system, or else fetches it.
function(raypick_need_headers name target header repository tag include_dir)
  if(TARGET ${target})
    return()
  endif()
  find_path(RAYPICK_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name})
  if(RAYPICK_${name}_INCLUDE_DIR)
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${target} INTERFACE ${RAYPICK_${name}_INCLUDE_DIR})
  else()
    raypick_fetch_headers(${name} ${target} ${repository} ${tag} ${include_dir})
  endif()
endfunction()

function(raypick_need_glm)
  if(NOT TARGET glm::glm)
    find_package(glm CONFIG QUIET)
  endif()
  if(NOT TARGET glm::glm)
    raypick_fetch_headers(glm glm::glm https://github.com/g-truc/glm.git 1.0.1 .)
  endif()
endfunction()

function(raypick_need_catch2)
  find_package(Catch2 CONFIG QUIET GLOBAL)
  if(NOT TARGET Catch2::Catch2)
    raypick_fetch_headers(Catch2 Catch2::Catch2 https://github.com/catchorg/Catch2.git v2.13.10 single_include)
  endif()
endfunction()

function(raypick_need_example_libraries)
  raypick_need_headers(CLI11 raypick_deps::CLI11 CLI/CLI.hpp https://github.com/CLIUtils/CLI11.git v2.4.2 include)
  raypick_need_headers(stb raypick_deps::stb stb_image_write.h
    https://github.com/nothings/stb.git f75e8d1cad7d90d72ef7a4661f1b994ef78b4e31 .)
  # Assimp takes too long to build for it to be fetched.
  find_package(assimp CONFIG QUIET GLOBAL)
  if(NOT TARGET assimp::assimp)
    message(NOTICE "raypick: Assimp is not installed for this target, so the examples and tests will read no model files")
  endif()
endfunction()
