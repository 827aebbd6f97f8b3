#include "storage/threads.h"

#include <algorithm>
#include <exception>

namespace ostraca::storage {

std::size_t core_count() {
  static const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
  return cores;
}

std::unique_lock<std::mutex> lock_spinning(std::mutex& mutex) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::microseconds kLongestSpin{30};
  std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock && core_count() > 1) {
    for (const auto end = Clock::now() + kLongestSpin; Clock::now() < end && !lock.try_lock();) {
    }
  }
  if (!lock) {
    lock.lock();
  }
  return lock;
}

void parallel_for(std::size_t count, std::size_t threads,
                  const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  std::once_flag first_failure;
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) {
        task(i);
      }
    } catch (...) {
      next = count;
      std::call_once(first_failure, [&] { failure = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min(threads, count)) {
      helpers.emplace_back(work);
    }
    work();
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

WorkerPool::~WorkerPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) {
    thread.join();
  }
}

void WorkerPool::submit(std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  jobs_.push_back(std::move(job));
  if (idle_ < jobs_.size() && threads_.size() < max_threads_ && !stopping_) {
    threads_.emplace_back([this] { work(); });
  }
  wake_.notify_one();
}

void WorkerPool::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    ++idle_;
    wake_.wait(lock, [this] { return stopping_ || !jobs_.empty(); });
    --idle_;
    if (jobs_.empty()) {
      return;
    }
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    lock.lock();
  }
}

}  // namespace ostraca::storage
