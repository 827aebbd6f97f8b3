#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "run/histogram.h"

namespace ostraca::bench::load {

struct StepFindings {
  Histogram latencies;     ///< Of all calls, failed ones too.
  std::uint64_t rows = 0;  ///< Returned or changed.
  std::int64_t errors = 0;
  std::string first_error;
};

/// The calls that touched one shard.
struct ShardLoad {
  std::int64_t reads = 0;
  std::int64_t writes = 0;
};

/// What a load test saw, or one of its threads.
struct Findings {
  std::vector<StepFindings> steps;
  std::vector<ShardLoad> shards;

  double seconds = 0;
  std::vector<std::int64_t> calls_each_second;
  /// How long the calls had waited that were due and had not begun when the test ended.
  Histogram unsent;
};

}  // namespace ostraca::bench::load
