# How the project's own targets are compiled. Call it once the target has all its sources.
function(ostraca_compile target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
    -Wold-style-cast -Woverloaded-virtual -Wno-missing-field-initializers
    # GCC 12 reports these inside std::string and Boost's small_vector, wrongly.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-stringop-overread>
    $<$<BOOL:${OSTRACA_WERROR}>:-Werror>)

  # One translation unit a folder: the headers are parsed once, and calls within it are inlined.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${OSTRACA_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
