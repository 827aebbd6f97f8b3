cmake_minimum_required(VERSION 3.22)
project(ostraca VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "An embedded sharded database with instant counts and pages")

option(OSTRACA_BUILD_TOOLS "Build the shell" ${PROJECT_IS_TOP_LEVEL})
option(OSTRACA_BUILD_BENCH "Build the benchmark suite" ${PROJECT_IS_TOP_LEVEL})
option(OSTRACA_BUILD_TESTS "Offer the target ostraca-tests" ${PROJECT_IS_TOP_LEVEL})
option(OSTRACA_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/warnings.cmake)

add_subdirectory(engine)
if(OSTRACA_BUILD_TOOLS OR OSTRACA_BUILD_BENCH)
  add_subdirectory(tools/workload)
endif()
if(OSTRACA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
