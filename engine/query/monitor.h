#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string_view>

#include "types/fail.h"

namespace ostraca::query {

/// The caller's line to a running statement.
struct Monitor {
  static constexpr std::uint64_t kRowsPerReport = 1 << 14;

  std::atomic<bool> interrupted = false;
  std::function<void(std::string_view task, std::uint64_t done, std::uint64_t total)> on_progress;

  /// Cheap enough for each row.
  void check() const {
    if (interrupted.load(std::memory_order_relaxed)) [[unlikely]] {
      fail(ErrorCode::Cancelled, "the statement was interrupted");
    }
  }

  void report(std::string_view task, std::uint64_t done, std::uint64_t total) const {
    if (on_progress) {
      on_progress(task, done, total);
    }
    check();
  }
};

}  // namespace ostraca::query
