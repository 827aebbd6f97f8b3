#include "run/process.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <stdexcept>
#include <system_error>

namespace ostraca::bench {
namespace {

/// Leaves without unwinding: what is on the stack belongs to the parent.
[[noreturn]] void work_and_exit(const std::function<void()>& work) {
  int status = EXIT_SUCCESS;
  try {
    work();
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    status = EXIT_FAILURE;
  }
  // Unlike `_exit`, this lets profilers and sanitizers write their output.
  std::exit(status);
}

}  // namespace

Children::Children() {
  sigemptyset(&awaited_);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) {
    sigaddset(&awaited_, signal);
  }
  sigprocmask(SIG_BLOCK, &awaited_, &previous_mask_);
}

Children::~Children() {
  sigprocmask(SIG_SETMASK, &previous_mask_, nullptr);
}

bool Children::run(const std::function<void()>& work,
                   const std::function<void(pid_t)>& watch) const {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
  if (child == 0) {
    sigprocmask(SIG_SETMASK, &previous_mask_, nullptr);
    work_and_exit(work);
  }
  int status = 0;
  do {
    const timespec interval{.tv_nsec = 250'000'000};
    const int signal = sigtimedwait(&awaited_, nullptr, &interval);
    if (signal > 0 && signal != SIGCHLD) {
      kill(child, SIGKILL);
      waitpid(child, nullptr, 0);
      throw std::runtime_error("interrupted");
    }
    watch(child);
  } while (waitpid(child, &status, WNOHANG) == 0);
  if (WIFSIGNALED(status)) {
    fmt::print(stderr, "error: the engine's process ended: {}\n", strsignal(WTERMSIG(status)));
  }
  return status == 0;
}

std::uint64_t peak_resident_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
}

}  // namespace ostraca::bench
