# What the library links. The installed package includes this file too.
find_package(Threads REQUIRED)
find_package(leveldb CONFIG REQUIRED)
find_package(roaring CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ostraca_lz4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(ostraca_utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
