#pragma once

#include <cstddef>
#include <string>

#include "ostraca/session.h"
#include "shell/stopwatch.h"

namespace ostraca::shell {

/// Shows on standard error how far a long task has come, once it has run for a second. A terminal
/// gets one line that is redrawn, and erased at the end.
class ProgressLine {
 public:
  /// What happens when standard error is not a terminal.
  enum class Elsewhere { Nothing, LinePerSecond };

  explicit ProgressLine(Elsewhere elsewhere = Elsewhere::Nothing);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(const Progress& progress);
  void erase();

 private:
  std::string describe(const Progress& progress) const;
  void redraw(const std::string& text);

  Elsewhere elsewhere_;
  Stopwatch running_;
  double next_draw_seconds_ = 1;
  std::size_t drawn_width_ = 0;

  // A statement may run several tasks, each at its own rate.
  std::string task_;
  Stopwatch task_running_;
  std::uint64_t done_at_task_start_ = 0;
};

}  // namespace ostraca::shell
