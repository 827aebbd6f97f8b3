# Header-only, so users of the installed library need neither.
find_package(Boost 1.81 CONFIG REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ostraca ${sources})
add_library(ostraca::ostraca ALIAS ostraca)
set_target_properties(ostraca PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(ostraca PUBLIC cxx_std_20)
target_compile_definitions(ostraca PRIVATE OSTRACA_VERSION="${PROJECT_VERSION}")
target_compile_options(ostraca PRIVATE -fno-semantic-interposition)
target_include_directories(ostraca
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(ostraca SYSTEM PRIVATE ${Boost_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR})
target_link_libraries(ostraca
  PUBLIC Threads::Threads
  PRIVATE leveldb::leveldb roaring::roaring fmt::fmt PkgConfig::ostraca_lz4
          PkgConfig::ostraca_utf8proc)
ostraca_compile(ostraca)
