# All that a user's project needs: no C++ standard and no other package.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

find_package(ostraca REQUIRED)
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE ostraca::ostraca)
