#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "support/catch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

/// A folder of the engine includes only itself and those before it.
constexpr auto kLayers = std::to_array<std::string_view>(
    {"types", "storage", "txn", "routing", "catalog", "table", "query", "admin", "sql", "api"});

constexpr auto kPublicHeadersOfAllLayers = std::to_array<std::string_view>(
    {"ostraca/error.h", "ostraca/options.h", "ostraca/report.h", "ostraca/value.h"});

struct Include {
  fs::path file;  ///< Relative to the folder that was searched.
  fs::path header;
};

/// The `#include` lines of every source file under a top-level folder.
std::vector<Include> includes_under(std::string_view folder) {
  const fs::path root = fs::path(OSTRACA_SOURCE_DIR) / folder;
  std::vector<Include> includes;
  for (const fs::path& path : fs::recursive_directory_iterator(root)) {
    if (path.extension() != ".cpp" && path.extension() != ".h") {
      continue;
    }
    std::ifstream source(path);
    for (std::string line; std::getline(source, line);) {
      if (line.starts_with("#include")) {
        const std::size_t begin = line.find_first_of("\"<") + 1;
        const std::size_t end = line.find_first_of("\">", begin);
        includes.push_back({path.lexically_relative(root), line.substr(begin, end - begin)});
      }
    }
  }
  REQUIRE(!includes.empty());
  return includes;
}

std::string top_folder(const fs::path& path) {
  return path.begin()->string();
}

/// Past the last layer for a path that is in none.
std::size_t layer_of(const fs::path& path) {
  return std::ranges::find(kLayers, top_folder(path)) - kLayers.begin();
}

bool is_engine_header(const fs::path& header) {
  return fs::exists(fs::path(OSTRACA_SOURCE_DIR) / "engine" / header);
}

TEST_CASE("an engine folder includes no folder above it") {
  for (const Include& include : includes_under("engine")) {
    CAPTURE(include.file, include.header);
    CHECK(layer_of(include.file) < kLayers.size());
    if (is_engine_header(include.header)) {
      CHECK(layer_of(include.header) <= layer_of(include.file));
    }
  }
}

TEST_CASE("below the API, the engine knows only the public headers of plain data") {
  for (const Include& include : includes_under("engine")) {
    if (top_folder(include.header) == "ostraca" && top_folder(include.file) != "api") {
      CAPTURE(include.file, include.header);
      CHECK(std::ranges::count(kPublicHeadersOfAllLayers, include.header.string()) == 1);
    }
  }
}

TEST_CASE("only storage includes LevelDB") {
  for (const Include& include : includes_under("engine")) {
    if (top_folder(include.header) == "leveldb") {
      CAPTURE(include.file, include.header);
      CHECK(top_folder(include.file) == "storage");
    }
  }
}

TEST_CASE("public headers include only each other and the standard library") {
  for (const Include& include : includes_under("include")) {
    CAPTURE(include.file, include.header);
    CHECK((top_folder(include.header) == "ostraca" || !include.header.has_extension()));
  }
}

TEST_CASE("the tools and the benchmark include nothing of the engine") {
  for (const Include& include : includes_under(GENERATE("tools", "bench"))) {
    CAPTURE(include.file, include.header);
    CHECK(!is_engine_header(include.header));
  }
}

TEST_CASE("no include climbs out of its folder, which would hide it from these rules") {
  for (const Include& include : includes_under(GENERATE("engine", "tools", "bench"))) {
    CAPTURE(include.file, include.header);
    CHECK(include.header.string().find("..") == std::string::npos);
  }
}

}  // namespace
}  // namespace ostraca
