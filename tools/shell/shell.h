#pragma once

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ostraca/session.h"
#include "shell/failure.h"
#include "shell/format.h"
#include "shell/output.h"
#include "shell/paged_query.h"
#include "shell/progress_line.h"
#include "shell/script.h"
#include "shell/signals.h"

namespace ostraca::shell {

struct Settings {
  Format format;
  bool keep_going = false;
  bool stats = false;
  bool timer = false;
};

/// The page of a query with LIMIT that was shown last.
struct Page {
  PagedQuery query;
  std::optional<std::string> next_token;
  std::optional<std::string> prev_token;
};

/// Runs commands on one connection, prints their results, and decides what a failure stops.
class Shell {
 public:
  Shell(Connection connection, Settings settings);

  /// Runs the commands, or standard input if there are none.
  ExitStatus run(const std::vector<std::string>& commands);

  // What dot commands work with.

  const Connection& connection() const { return connection_; }
  Settings& settings() { return settings_; }
  Output& output() { return output_; }
  const std::optional<Page>& page() const { return page_; }

  /// Runs a statement as if it had been typed, and reports its failure.
  void run_sql(const Command& command);
  void run_file(const std::string& path);
  void quit() { state_ = State::Quit; }

 private:
  enum class State {
    Running,
    Stopped,  ///< Skips what is left of all scripts. A terminal then prompts again.
    Quit,
  };

  void interact();
  void run_script(Script& script);
  void run_command(const Command& command);
  void execute(std::string_view sql);
  void report_failed_statement(const Command& command, const std::exception& error);
  void record_failure(const std::exception& error);

  Connection connection_;
  InterruptHandler interrupt_handler_;
  Settings settings_;
  Output output_;
  std::optional<ProgressLine> progress_;
  std::optional<Page> page_;
  State state_ = State::Running;
  ExitStatus status_ = ExitStatus::Success;
  int open_files_ = 0;
};

}  // namespace ostraca::shell
