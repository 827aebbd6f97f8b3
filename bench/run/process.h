#pragma once

#include <sys/types.h>

#include <csignal>
#include <cstdint>
#include <functional>

namespace ostraca::bench {

/// Runs work in child processes, so that each has its own peak memory and a crash ends only one.
/// While it exists, a request to terminate becomes an exception from `run`, so folders are removed.
/// The parent must have no other threads.
class Children {
 public:
  Children();
  Children(const Children&) = delete;
  ~Children();

  /// Calls `watch(child)` four times a second meanwhile. Says on standard error why a child failed,
  /// and returns false.
  bool run(const std::function<void()>& work, const std::function<void(pid_t)>& watch) const;

 private:
  sigset_t awaited_{};
  sigset_t previous_mask_{};
};

/// Of this process so far, mapped files included.
std::uint64_t peak_resident_bytes();

}  // namespace ostraca::bench
