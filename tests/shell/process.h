#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/temp_folder.h"

namespace ostraca::test {

using Arguments = std::vector<std::string>;

/// A run of the shell that has ended.
struct Finished {
  int status;
  std::string out;
  std::string err;
};

/// Runs the real binary in a folder of its own, where "db" is the usual database.
class Sandbox {
 public:
  /// `output` is the file that standard output goes to; only the default is read back.
  Finished run(const Arguments& arguments, std::string_view input = "",
               const std::string& output = "stdout.txt") const;

  /// The output of a run that must succeed and print nothing else.
  std::string output_of(const Arguments& arguments, std::string_view input = "") const;

  void write(const std::string& name, std::string_view text) const;
  std::string read(const std::string& name) const;
  std::filesystem::path path(const std::string& name) const { return folder_.path() / name; }

 private:
  TempFolder folder_;
};

/// A shell that is still running, with all three streams on one channel.
class Conversation {
 public:
  enum class Channel { Socket, Terminal };

  Conversation(const Sandbox& sandbox, const Arguments& arguments, Channel channel);
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  /// Kills the shell unless it has ended.
  ~Conversation();

  void send(std::string_view text) const;
  /// What the shell prints from now through `text`. Fails the test if that never comes.
  std::string await(std::string_view text);
  /// Until the shell waits for input. A signal that comes before its read does not end that read.
  void await_idle() const;
  void interrupt() const;
  /// Waits for the exit status.
  int finish();

 private:
  int channel_ = -1;
  pid_t child_ = 0;
  std::string unread_;
};

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace ostraca::test
