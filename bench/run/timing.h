#pragma once

#include <cstdint>
#include <deque>
#include <limits>

#include "run/lane.h"
#include "run/trial.h"

namespace ostraca::bench {

/// How long each lane keeps calling. Slow calls get up to six times the length, since the median of
/// two or three with varied parameters would be luck.
struct Period {
  Seconds length;
  std::int64_t most_calls = std::numeric_limits<std::int64_t>::max();
};

/// Runs each lane on a thread of its own, and fills in the latencies and the rate.
Figures time_lanes(const Operation& operation, std::deque<Lane>& lanes, const Period& period);

}  // namespace ostraca::bench
