find_package(benchmark CONFIG)
find_package(SQLite3)
find_package(CLI11 CONFIG)
find_package(nlohmann_json CONFIG)
if(NOT benchmark_FOUND OR NOT SQLite3_FOUND OR NOT CLI11_FOUND OR NOT nlohmann_json_FOUND)
  message(STATUS "The benchmark needs Google Benchmark, SQLite, CLI11 and nlohmann-json; "
                 "leaving it out")
  return()
endif()
find_package(Boost 1.81 CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(lmdb|rocksdb|duckdb)_[a-z]+\\.cpp$")
add_executable(ostraca-bench ${sources})
set_target_properties(ostraca-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(ostraca-bench PRIVATE .)
target_include_directories(ostraca-bench SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(ostraca-bench PRIVATE
  ostraca-workload benchmark::benchmark SQLite::SQLite3 leveldb::leveldb roaring::roaring
  Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt)
target_compile_definitions(ostraca-bench PRIVATE
  OSTRACA_BENCH_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
  OSTRACA_BENCH_BUILD_TYPE="$<CONFIG>")

# Adds a peer if it is found. NAME_INCLUDE_DIR and NAME_LIBRARY can say where it is.
function(ostraca_add_peer name header source)
  string(TOUPPER ${name} upper)
  find_path(${upper}_INCLUDE_DIR ${header})
  find_library(${upper}_LIBRARY ${name})
  if(NOT ${upper}_INCLUDE_DIR OR NOT ${upper}_LIBRARY)
    message(STATUS "The benchmark will run without ${name}")
    return()
  endif()
  target_sources(ostraca-bench PRIVATE ${source})
  target_include_directories(ostraca-bench SYSTEM PRIVATE ${${upper}_INCLUDE_DIR})
  target_link_libraries(ostraca-bench PRIVATE ${${upper}_LIBRARY})
  target_compile_definitions(ostraca-bench PRIVATE OSTRACA_BENCH_${upper})
endfunction()

ostraca_add_peer(lmdb lmdb.h kv/lmdb_store.cpp)
ostraca_add_peer(rocksdb rocksdb/db.h kv/rocksdb_store.cpp)
ostraca_add_peer(duckdb duckdb.h engines/duckdb_engine.cpp)
if(DUCKDB_LIBRARY)
  # conda-forge's build needs the newer C++ library that lies beside it, which the loader finds.
  target_link_options(ostraca-bench PRIVATE LINKER:--allow-shlib-undefined)
endif()
ostraca_compile(ostraca-bench)

# Every operation at a tiny size, for its answers.
foreach(workload IN ITEMS orders documents ycsb)
  add_test(NAME bench-${workload} COMMAND ostraca-bench --workload ${workload} --operations *
           --rows 2000 --shards 3 --memory 128MiB --seconds 0.005
           --out ${CMAKE_CURRENT_BINARY_DIR}/tiny-${workload})
endforeach()
