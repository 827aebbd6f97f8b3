#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "run/clock.h"
#include "workload/orders.h"

namespace ostraca::bench {

/// The command line of a run; suite_command.cpp describes each member.
struct Settings {
  std::string workload = "orders";
  std::int64_t rows = 200'000;
  std::uint64_t seed = workload::OrderGenerator::kDefaultSeed;
  std::size_t memory = std::size_t{2} << 30;
  bool small_budget = false;
  int shards = 8;

  std::vector<std::string> engines;
  std::vector<std::string> ways;
  std::vector<std::string> operations = {"default"};
  std::vector<std::string> except;
  std::vector<std::string> alone;

  double seconds = 0.2;
  double write_seconds = 0.8;
  double warm_up_seconds = 1;
  double rate = 20'000;

  std::filesystem::path data = ".";
  bool keep = false;
};

}  // namespace ostraca::bench
