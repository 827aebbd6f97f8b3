#include "shell/progress_line.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "shell/failure.h"
#include "shell/text.h"

namespace ostraca::shell {
namespace {

constexpr double kRedrawSeconds = 0.1;

/// A line that wraps could not be redrawn.
std::string fit_terminal(const std::string& text) {
  winsize size = {};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 ||
      text.size() < size.ws_col) {
    return text;
  }
  return text.substr(0, character_start(text, size.ws_col - 1));
}

}  // namespace

ProgressLine::ProgressLine(Elsewhere elsewhere) : elsewhere_(elsewhere) {}

ProgressLine::~ProgressLine() {
  erase();
}

void ProgressLine::update(const Progress& progress) {
  if (progress.task != task_ || progress.done < done_at_task_start_) {
    task_ = progress.task;
    task_running_ = {};
    done_at_task_start_ = progress.done;
  }
  const double now = running_.seconds();
  if (now < next_draw_seconds_) {
    return;
  }
  const bool on_terminal = ::isatty(STDERR_FILENO) == 1;
  next_draw_seconds_ = now + (on_terminal ? kRedrawSeconds : 1);
  if (on_terminal) {
    redraw(fit_terminal(describe(progress)));
  } else if (elsewhere_ == Elsewhere::LinePerSecond) {
    print_notice(describe(progress) + '\n');
  }
}

void ProgressLine::erase() {
  if (drawn_width_ > 0) {
    std::fprintf(stderr, "\r%*s\r", static_cast<int>(drawn_width_), "");
    drawn_width_ = 0;
  }
}

std::string ProgressLine::describe(const Progress& progress) const {
  // The total is an estimate, which the work may pass.
  const auto total = std::max<std::uint64_t>({progress.total, progress.done, 1});
  std::string text = fmt::format("{}: {}% of {} rows", escape_controls(task_, Layout::Escape),
                                 progress.done * 100 / total, with_commas(total));
  if (progress.done > done_at_task_start_) {
    const double rate =
        static_cast<double>(progress.done - done_at_task_start_) / task_running_.seconds();
    text += fmt::format(", {} rows/s, {:.0f} s left", with_commas(static_cast<std::uint64_t>(rate)),
                        static_cast<double>(total - progress.done) / rate);
  }
  return text;
}

void ProgressLine::redraw(const std::string& text) {
  const std::size_t width = display_width(text);
  drawn_width_ = std::max(drawn_width_, width);
  std::fprintf(stderr, "\r%s%*s", text.c_str(), static_cast<int>(drawn_width_ - width), "");
}

}  // namespace ostraca::shell
