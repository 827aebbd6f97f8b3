#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <vector>

namespace ostraca::test {

/// Calls `work(number)` on `count` threads, waits for them all, and rethrows an exception of
/// theirs. Catch2's assertions belong on the calling thread only.
inline void on_threads(int count, const std::function<void(int)>& work) {
  std::vector<std::future<void>> threads;
  threads.reserve(count);
  for (int number = 0; number < count; ++number) {
    threads.push_back(std::async(std::launch::async, work, number));
  }
  for (std::future<void>& thread : threads) {
    thread.get();
  }
}

/// Repeats a step on another thread, at least once, until it is stopped or destroyed.
class Repeater {
 public:
  explicit Repeater(std::function<void()> step)
      : thread_(std::async(std::launch::async, [this, step = std::move(step)] {
          do {
            step();
          } while (!stopping_);
        })) {}
  ~Repeater() { stopping_ = true; }

  /// Rethrows the exception that ended the steps, if one did.
  void stop() {
    stopping_ = true;
    thread_.get();
  }

 private:
  std::atomic<bool> stopping_ = false;
  std::future<void> thread_;
};

}  // namespace ostraca::test
