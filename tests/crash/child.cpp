#include "crash/child.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace ostraca::crash {
namespace {

constexpr int kReportDescriptor = 100;
constexpr const char* kFolderVariable = "OSTRACA_CHILD_FOLDER";
constexpr const char* kTaskVariable = "OSTRACA_CHILD_TASK";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) {
    throw std::runtime_error("this test case runs only as the child of another");
  }
  return value;
}

}  // namespace

Child::Child(const std::string& test_case, const std::string& folder, const std::string& task) {
  std::array<int, 2> ends = {};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  ::setenv(kFolderVariable, folder.c_str(), 1);
  ::setenv(kTaskVariable, task.c_str(), 1);
  std::string program = "/proc/self/exe";
  std::string name = test_case;
  std::string brief = "--reporter=compact";
  const std::array<char*, 4> arguments = {program.data(), name.data(), brief.data(), nullptr};

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, ends[1], kReportDescriptor);
  const int error =
      ::posix_spawn(&process_, program.c_str(), &actions, nullptr, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  ::close(ends[1]);
  reports_ = ends[0];
  if (error != 0) {
    ::close(reports_);
    throw std::system_error(error, std::generic_category(), "cannot start a child");
  }
}

Child::~Child() {
  kill();
  ::close(reports_);
}

std::optional<Report> Child::next_report() const {
  // A pipe never splits a write this small.
  Report report;
  return ::read(reports_, &report, sizeof report) == sizeof report ? std::optional(report)
                                                                   : std::nullopt;
}

bool Child::kill() {
  const pid_t process = std::exchange(process_, 0);
  if (process == 0) {
    return false;
  }
  int status = 0;
  ::kill(process, SIGKILL);
  ::waitpid(process, &status, 0);
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
}

std::string Child::folder() {
  return variable(kFolderVariable);
}

std::string Child::task() {
  return variable(kTaskVariable);
}

void Child::report(Report report) {
  if (::write(kReportDescriptor, &report, sizeof report) != sizeof report) {
    std::_Exit(EXIT_FAILURE);
  }
}

}  // namespace ostraca::crash
