# What `cmake --install` puts in a prefix: the library with its CMake package, and the shell.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ostraca)

install(TARGETS ostraca EXPORT ostraca-targets)
install(DIRECTORY include/ostraca TYPE INCLUDE)
install(EXPORT ostraca-targets NAMESPACE ostraca:: DESTINATION ${package_folder})

write_basic_package_version_file(package/ostraca-config-version.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES cmake/package-config.cmake DESTINATION ${package_folder} RENAME ostraca-config.cmake)
install(FILES cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/package/ostraca-config-version.cmake
  DESTINATION ${package_folder})

# Dependencies outside the system's folders, as in a conda environment, are found where the build
# found them.
set_target_properties(ostraca PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

if(TARGET ostraca-shell)
  set_target_properties(ostraca-shell PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  if(BUILD_SHARED_LIBS)
    # Relative, so that the prefix can be moved.
    file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(TARGET ostraca-shell APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_libraries}")
  endif()
  install(TARGETS ostraca-shell)
endif()
