find_package(CLI11 CONFIG REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)

file(GLOB sources CONFIGURE_DEPENDS shell/*.cpp)
add_executable(ostraca-shell ${sources})
set_target_properties(ostraca-shell PROPERTIES
  OUTPUT_NAME ostraca
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(ostraca-shell PRIVATE .)
target_link_libraries(ostraca-shell PRIVATE ostraca-workload ostraca CLI11::CLI11)
ostraca_compile(ostraca-shell)

# Loading shared libraries, libstdc++ above all, would be half of a short run's time. So the shell
# takes their archives instead, on a system that has all of them beside LevelDB, as Debian does.
function(ostraca_link_shell_statically)
  get_target_property(leveldb_library leveldb::leveldb LOCATION)
  cmake_path(GET leveldb_library PARENT_PATH folder)
  foreach(name leveldb snappy lz4 utf8proc edit tinfo bsd md)
    if(NOT EXISTS ${folder}/lib${name}.a)
      return()
    endif()
    list(APPEND archives ${folder}/lib${name}.a)
  endforeach()

  # fmt has no archive, and its shared library would load libstdc++ after all. Its header-only form,
  # compiled once with every function kept, defines the same symbols.
  set(fmt_source ${CMAKE_CURRENT_BINARY_DIR}/fmt.cpp)
  file(CONFIGURE OUTPUT ${fmt_source} CONTENT "#include <fmt/format.h>\n")
  set_source_files_properties(${fmt_source} PROPERTIES
    COMPILE_OPTIONS "-DFMT_HEADER_ONLY;-fkeep-inline-functions;-ffunction-sections")
  target_sources(ostraca-shell PRIVATE ${fmt_source})

  # The archives come before the shared libraries that the engine names, which are then not needed.
  target_link_libraries(ostraca-shell PRIVATE ${archives})
  target_link_options(ostraca-shell PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--as-needed LINKER:--gc-sections)
endfunction()

option(OSTRACA_STATIC_SHELL "Link the shell's dependencies statically where possible" ON)
if(OSTRACA_STATIC_SHELL AND NOT BUILD_SHARED_LIBS AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  ostraca_link_shell_statically()
endif()

target_link_libraries(ostraca-shell PRIVATE fmt::fmt PkgConfig::libedit PkgConfig::ostraca_utf8proc)
