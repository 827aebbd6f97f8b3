find_package(Catch2 CONFIG)
find_package(SQLite3)
if(NOT Catch2_FOUND OR NOT SQLite3_FOUND)
  message(STATUS "The tests need Catch2 and SQLite; leaving them out")
  return()
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(ostraca-test-support STATIC EXCLUDE_FROM_ALL ${support_sources})
target_include_directories(ostraca-test-support PUBLIC . ${PROJECT_SOURCE_DIR}/engine)
target_include_directories(ostraca-test-support SYSTEM PUBLIC
  $<TARGET_PROPERTY:ostraca,INCLUDE_DIRECTORIES>)
target_compile_definitions(ostraca-test-support PUBLIC OSTRACA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the library, so optimising them would only slow the build.
target_compile_options(ostraca-test-support PUBLIC -O0)
target_link_libraries(ostraca-test-support PUBLIC ostraca Catch2::Catch2 SQLite::SQLite3 fmt::fmt)
ostraca_compile(ostraca-test-support)

# One program for each folder that holds *_test.cpp files.
add_custom_target(ostraca-tests)
file(GLOB folders RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
if(NOT TARGET ostraca-shell)
  list(REMOVE_ITEM folders shell)
endif()
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test-${folder} EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(test-${folder} PRIVATE ostraca-test-support)
  ostraca_compile(test-${folder})
  add_dependencies(ostraca-tests test-${folder})
  add_test(NAME ${folder} COMMAND test-${folder})
endforeach()

if(TARGET ostraca-shell)
  add_dependencies(test-shell ostraca-shell)
  target_compile_definitions(test-shell PRIVATE OSTRACA_SHELL="$<TARGET_FILE:ostraca-shell>")
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/install_test.sh
    ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
    -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
    "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}" "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}")
endif()

# The install test builds this program itself. The target is for the linter and for editors.
add_executable(ostraca-consumer EXCLUDE_FROM_ALL project/consumer/main.cpp)
target_link_libraries(ostraca-consumer PRIVATE ostraca)
