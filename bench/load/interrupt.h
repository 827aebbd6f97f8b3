#pragma once

#include <atomic>
#include <csignal>

namespace ostraca::bench::load {

inline std::atomic<bool> interrupted = false;

/// The first request to terminate only sets `interrupted`, so that the test reports what it has and
/// removes its folder. A second one ends the program.
inline void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) {
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace ostraca::bench::load
