#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>

#include "types/memory_block.h"

namespace ostraca::storage {

/// The one account of a database's memory. Buffers and sorts charge what they hold, up to their
/// shares, and the page cache makes do with the rest. Thread-safe.
class MemoryBudget {
 public:
  explicit MemoryBudget(std::size_t limit_bytes)
      : limit_(limit_bytes), spares_(std::min<std::size_t>(limit_bytes / 12, 160 << 20)) {}

  std::size_t limit() const { return limit_; }
  std::size_t used() const { return used_.load(std::memory_order_relaxed); }

  /// What one sort, grouping or transaction may hold before it spills.
  std::size_t work_share() const { return limit_ / 8; }

  /// `relieve` is called when a charge passes the limit. Set it before other threads start.
  void on_pressure(std::function<void()> relieve) { relieve_ = std::move(relieve); }

 private:
  friend class Charge;

  const std::size_t limit_;
  const SpareBlockAllowance spares_;
  std::atomic<std::size_t> used_ = 0;
  std::function<void()> relieve_;
};

/// One holder's part of the budget. One thread at a time.
class Charge {
 public:
  explicit Charge(MemoryBudget& budget) : budget_(budget) {}
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge() { set_quietly(0); }

  std::size_t bytes() const { return bytes_; }

  /// Cheap enough for each row: the shared account hears only of large steps.
  void set(std::size_t bytes) {
    constexpr std::size_t kStepBytes = 64 << 10;
    if (bytes / kStepBytes != bytes_ / kStepBytes) {
      set_quietly(bytes);
      if (budget_.used() > budget_.limit_ && budget_.relieve_) {
        budget_.relieve_();
      }
    }
  }

  /// Exact, and asks nobody to make room.
  void set_quietly(std::size_t bytes) {
    if (bytes != bytes_) {
      budget_.used_.fetch_add(bytes - bytes_, std::memory_order_relaxed);
      bytes_ = bytes;
    }
  }

 private:
  MemoryBudget& budget_;
  std::size_t bytes_ = 0;
};

}  // namespace ostraca::storage
