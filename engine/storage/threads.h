#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ostraca::storage {

/// Hot shared state is kept in this many copies, so that threads do not share cache lines.
inline constexpr std::size_t kStripes = 16;
inline constexpr std::size_t kCacheLineBytes = 64;

inline void prefetch_lines(const void* start, std::size_t bytes) {
  for (std::size_t offset = 0; offset < bytes; offset += kCacheLineBytes) {
    __builtin_prefetch(static_cast<const char*>(start) + offset);
  }
}

inline std::size_t this_threads_stripe() {
  static std::atomic<std::size_t> next = 0;
  thread_local std::size_t stripe = kStripes;
  if (stripe == kStripes) [[unlikely]] {
    stripe = next.fetch_add(1, std::memory_order_relaxed) % kStripes;
  }
  return stripe;
}

/// For locks that are held for a few instructions and rarely contended.
class SpinLock {
 public:
  void lock() {
    while (held_.exchange(true, std::memory_order_acquire)) {
      std::this_thread::yield();
    }
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_ = false;
};

/// For a lock that is held for microseconds, which is less than going to sleep and waking take.
std::unique_lock<std::mutex> lock_spinning(std::mutex& mutex);

std::size_t core_count();

/// Calls `task(i)` for each i below `count` on up to `threads` threads, the caller's among them.
/// After a failure no new call starts, and the first exception is rethrown.
void parallel_for(std::size_t count, std::size_t threads,
                  const std::function<void(std::size_t)>& task);

/// Runs every job, never inline, on threads that start when needed. Jobs must not throw.
class WorkerPool {
 public:
  explicit WorkerPool(std::size_t max_threads) : max_threads_(max_threads) {}
  ~WorkerPool();

  void submit(std::function<void()> job);

 private:
  void work();

  const std::size_t max_threads_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_;
  std::size_t idle_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace ostraca::storage
