#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>

namespace ostraca::crash {

/// What a child tells its parent.
struct Report {
  std::int64_t subject = 0;
  std::int64_t number = 0;
};

/// This test program, started again to run one hidden test case until it is killed. A plain fork
/// would not do, because the parent may have threads.
class Child {
 public:
  /// The child finds `folder` and `task` with `Child::folder()` and `Child::task()`.
  Child(const std::string& test_case, const std::string& folder, const std::string& task = "");
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Waits for the next report. Nothing once the child has ended and all of them are read.
  std::optional<Report> next_report() const;

  /// Sends SIGKILL and waits. False if the child had ended by itself.
  bool kill();

  // These are for the child.

  static std::string folder();
  static std::string task();
  /// Safe from any thread. It ends the child if the parent is gone.
  static void report(Report report);

 private:
  pid_t process_ = 0;
  int reports_ = -1;
};

}  // namespace ostraca::crash
