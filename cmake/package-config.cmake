# Installed as ostraca-config.cmake, which find_package(ostraca) reads.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/ostraca-targets.cmake)
