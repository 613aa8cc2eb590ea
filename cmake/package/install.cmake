# Installs the headers, a CMake package and a pkg-config file. None holds an absolute path or depends on the
# architecture, so a prefix can be moved or archived.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(generated ${PROJECT_BINARY_DIR}/generated)
set(destination ${CMAKE_INSTALL_DATADIR}/raypick)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE FILES_MATCHING PATTERN *.hpp)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${destination})

raypick_write_shaders(${generated}/shaders)
install(DIRECTORY ${generated}/shaders DESTINATION ${destination})

install(TARGETS raypick EXPORT raypickTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT raypickTargets NAMESPACE raypick:: DESTINATION ${destination})
# No release breaks a program, so one that asks for an earlier major version is served too.
write_basic_package_version_file(${generated}/raypickConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES
  ${CMAKE_CURRENT_LIST_DIR}/compiled_target.cmake
  ${CMAKE_CURRENT_LIST_DIR}/glm_target.cmake
  ${CMAKE_CURRENT_LIST_DIR}/installed_shaders.cmake
  ${CMAKE_CURRENT_LIST_DIR}/raypickConfig.cmake
  ${generated}/raypickConfigVersion.cmake
  DESTINATION ${destination})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig OUTPUT_VARIABLE pc_to_prefix)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE prefix_to_headers)
configure_file(${CMAKE_CURRENT_LIST_DIR}/raypick.pc.in ${generated}/raypick.pc @ONLY)
install(FILES ${generated}/raypick.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ ZIP)
  set(CPACK_PACKAGE_FILE_NAME raypick-${PROJECT_VERSION})
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES /[.]git/ ${PROJECT_SOURCE_DIR}/build/)
  include(CPack)
endif()
