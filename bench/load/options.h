#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace ostraca::bench::load {

/// The command line of a load test; load_command.cpp describes each member.
struct LoadOptions {
  std::filesystem::path database;
  std::filesystem::path statements;
  bool allow_writes = false;

  std::filesystem::path setup;
  std::filesystem::path data = ".";
  std::int64_t rows = 200'000;
  int shards = 8;
  std::size_t memory = 0;

  int threads = 4;
  double seconds = 10;
  std::optional<double> rate;
  std::optional<double> write_percent;
  double skew = 0;
  std::uint64_t seed = 1;

  bool json = false;
};

}  // namespace ostraca::bench::load
