#pragma once

#include <chrono>
#include <thread>

#include "support/results.h"

namespace ostraca::test {

/// Waits until no build is unfinished. False if one never ends.
inline bool wait_for_jobs(const Session& session) {
  constexpr std::chrono::milliseconds kPause(5);
  constexpr std::chrono::minutes kPatience(2);
  for (auto pauses = kPatience / kPause; pauses > 0; --pauses) {
    if (count_rows(session, "ostraca_jobs") == 0) {
      return true;
    }
    std::this_thread::sleep_for(kPause);
  }
  return false;
}

}  // namespace ostraca::test
