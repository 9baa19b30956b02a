include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/celm)

install(DIRECTORY include/celm TYPE INCLUDE)
install(TARGETS celm celm_io EXPORT celm)
install(EXPORT celm NAMESPACE celm:: FILE targets.cmake DESTINATION ${package_folder})
if(CELM_BUILD_COMMAND)
  set_target_properties(celm_command PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
  install(TARGETS celm_command)
endif()

write_basic_package_version_file(celm-config-version.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/celm-config.cmake.in celm-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/celm-config.cmake cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/celm-config-version.cmake
        DESTINATION ${package_folder})
