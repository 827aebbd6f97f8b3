#pragma once

#include <memory>
#include <string>

#include "shell/input.h"

struct editline;
struct history;

namespace ostraca::shell {

/// The terminal, with prompts, editing and a history that is kept between runs.
class LineEditor : public Input {
 public:
  LineEditor();
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor() override;

  bool read(std::string& pending) override;
  bool ready_within(std::chrono::milliseconds /*wait*/) override { return false; }

  /// True after Ctrl-D, or once the terminal is gone.
  bool ended() const { return ended_; }

 private:
  static const char* prompt(editline* editor);
  void remember(std::string_view line);

  std::string history_path_;
  std::unique_ptr<struct history, void (*)(struct history*)> history_;
  std::unique_ptr<editline, void (*)(editline*)> editor_;
  bool continuing_ = false;
  bool ended_ = false;
};

}  // namespace ostraca::shell
