#include "shell/shell.h"

#include <fcntl.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "ostraca/database.h"
#include "ostraca/error.h"
#include "shell/dot_commands.h"
#include "shell/line_editor.h"
#include "shell/stopwatch.h"
#include "shell/text.h"

namespace ostraca::shell {
namespace {

/// Ends a file that reads itself.
constexpr int kMaxOpenFiles = 32;

class Nesting {
 public:
  explicit Nesting(int& depth) : depth_(++depth) {}
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  int& depth_;
};

std::string json_or_null(const std::optional<std::string>& text) {
  if (!text) {
    return "null";
  }
  std::string json;
  append_json_string(json, *text);
  return json;
}

std::string stats_line(Result& result, double seconds) {
  const std::string next = json_or_null(result.next_token());
  const std::string prev = json_or_null(result.prev_token());
  const Stats stats = result.stats();
  return fmt::format(R"({{"rows":{},"changed":{},"shards":{},"entries_read":{},"seconds":{:.6f},)"
                     R"("next":{},"prev":{}}})"
                     "\n",
                     stats.rows, stats.changed, stats.shards, stats.entries_read, seconds, next,
                     prev);
}

std::optional<std::size_t> position_of(const std::exception& error) {
  const auto* engine_error = dynamic_cast<const Error*>(&error);
  return engine_error == nullptr ? std::nullopt : engine_error->position();
}

/// As in `ostraca ... | head`, where a message would be noise.
bool reader_has_left(const std::exception& error) {
  const auto* output_error = dynamic_cast<const OutputError*>(&error);
  return output_error != nullptr && output_error->code() == std::errc::broken_pipe;
}

/// The message, after the file and the line of `position` when the command came from a file.
std::string locate(const std::exception& error, const Command& command, std::size_t position) {
  if (command.file.empty()) {
    return error.what();
  }
  const std::size_t line =
      command.line + std::ranges::count(command.text.substr(0, position), '\n');
  return fmt::format("{}:{}: {}", command.file, line, error.what());
}

}  // namespace

Shell::Shell(Connection connection, Settings settings)
    : connection_(std::move(connection)),
      interrupt_handler_(connection_),
      settings_(std::move(settings)),
      output_(Descriptor::standard_output(), settings_.format.raw) {
  connection_.on_progress([this](const Progress& progress) {
    if (progress_) {
      progress_->update(progress);
    }
  });
}

ExitStatus Shell::run(const std::vector<std::string>& commands) {
  if (!commands.empty()) {
    for (const std::string& command : commands) {
      Script script(command);
      run_script(script);
    }
  } else if (Descriptor::standard_input().is_terminal()) {
    interact();
  } else {
    FileInput input(Descriptor::standard_input());
    Script script(input, "stdin");
    run_script(script);
  }
  if (state_ == State::Running) {
    fail_if_interrupted();  // Between two statements, so neither has reported it.
  }
  if (connection_.in_transaction()) {
    connection_.execute("ROLLBACK");
    print_notice("Warning: the open transaction was rolled back\n");
  }
  return status_;
}

void Shell::interact() {
  print_notice(fmt::format("Ostraca {}. Enter .help for help.\n", version()));
  LineEditor editor;
  while (state_ != State::Quit && !editor.ended()) {
    state_ = State::Running;
    Script script(editor, "");
    run_script(script);
    clear_interrupt();
  }
  // A typing mistake that its author saw and moved on from is no reason to fail.
  if (status_ == ExitStatus::Failed) {
    status_ = ExitStatus::Success;
  }
}

void Shell::run_file(const std::string& path) {
  if (open_files_ == kMaxOpenFiles) {
    state_ = State::Stopped;
    throw std::runtime_error(fmt::format(".read is nested more than {} deep", kMaxOpenFiles));
  }
  FileInput input(Descriptor::open(path, O_RDONLY));
  Script script(input, path);
  const Nesting nesting(open_files_);
  run_script(script);
}

void Shell::run_script(Script& script) {
  while (state_ == State::Running) {
    const std::optional<Command> command = script.next();
    if (!command || interrupted()) {
      return;
    }
    run_command(*command);
  }
}

void Shell::run_command(const Command& command) {
  if (!command.is_dot_command()) {
    run_sql(command);
    return;
  }
  try {
    run_dot_command(*this, command.text);
    output_.flush();
  } catch (const std::exception& error) {
    output_.end_early();
    if (!reader_has_left(error)) {
      print_notice(fmt::format("Error: {}\n", locate(error, command, 0)));
    }
    record_failure(error);
  }
}

void Shell::run_sql(const Command& command) {
  try {
    execute(command.text);
  } catch (const std::exception& error) {
    progress_.reset();
    output_.end_early();
    report_failed_statement(command, error);
    record_failure(error);
  }
}

void Shell::execute(std::string_view sql) {
  const Stopwatch stopwatch;
  progress_.emplace();
  Result result = connection_.query(sql);
  print_result(result, settings_.format, output_);
  progress_.reset();
  const double seconds = stopwatch.seconds();
  // A program at the other end of a pipe may be waiting for this answer.
  output_.flush();

  if (!result.columns().empty()) {
    if (std::optional<PagedQuery> query = PagedQuery::from(sql)) {
      page_ = {std::move(*query), result.next_token(), result.prev_token()};
    }
  }
  if (settings_.stats) {
    print_notice(stats_line(result, seconds));
  }
  if (settings_.timer) {
    print_notice(fmt::format("Run Time: {:.6f} s\n", seconds));
  }
}

void Shell::report_failed_statement(const Command& command, const std::exception& error) {
  const std::optional<std::size_t> position = position_of(error);
  const std::string message = locate(error, command, position.value_or(0));
  if (settings_.stats) {
    print_notice(fmt::format("{{\"error\":{}}}\n", json_or_null(message)));
  } else if (!reader_has_left(error)) {
    print_notice(fmt::format("Error: {}\n{}", message,
                             position ? point_at(command.text, *position) : std::string()));
  }
}

void Shell::record_failure(const std::exception& error) {
  status_ = std::max(status_, exit_status_of(error));
  const bool hopeless = interrupted() || dynamic_cast<const OutputError*>(&error) != nullptr;
  if (state_ == State::Running && (hopeless || !settings_.keep_going)) {
    state_ = State::Stopped;
  }
}

}  // namespace ostraca::shell
