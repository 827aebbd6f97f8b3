add_library(ostraca-workload STATIC orders.cpp random.cpp)
target_include_directories(ostraca-workload PUBLIC ..)
target_link_libraries(ostraca-workload PUBLIC ostraca)
ostraca_compile(ostraca-workload)
