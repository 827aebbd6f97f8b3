#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

namespace ostraca::bench {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// False if `cancelled` was set first. A sleep overshoots by more than a read takes, so the last
/// part of the wait spins.
inline bool wait_until(Clock::time_point due, const std::atomic<bool>& cancelled = false) {
  constexpr std::chrono::microseconds kSpin(150);
  constexpr std::chrono::milliseconds kLongestSleep(50);
  for (Clock::time_point now = Clock::now(); now < due; now = Clock::now()) {
    if (cancelled) {
      return false;
    }
    if (due - now > kSpin) {
      std::this_thread::sleep_until(std::min(due - kSpin, now + kLongestSleep));
    } else {
      std::this_thread::yield();
    }
  }
  return true;
}

}  // namespace ostraca::bench
