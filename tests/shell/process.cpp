#include "shell/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <thread>
#include <utility>

#include "support/catch.h"

namespace ostraca::test {
namespace {

/// Only ends a test that would otherwise hang.
constexpr int kPatienceMilliseconds = 60'000;

/// Sets up the streams of a shell, then starts it.
class Launcher {
 public:
  explicit Launcher(const Sandbox& sandbox) {
    posix_spawn_file_actions_init(&actions_);
    posix_spawn_file_actions_addchdir_np(&actions_, sandbox.path(".").c_str());
    // In its own session, the first terminal that it opens becomes its controlling one.
    posix_spawnattr_init(&attributes_);
    posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSID);
  }
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  ~Launcher() {
    posix_spawnattr_destroy(&attributes_);
    posix_spawn_file_actions_destroy(&actions_);
  }

  void open(int stream, const std::string& path, int flags) {
    posix_spawn_file_actions_addopen(&actions_, stream, path.c_str(), flags, 0600);
  }

  void use_for_all_streams(int file) {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      posix_spawn_file_actions_adddup2(&actions_, file, stream);
    }
  }

  pid_t start(Arguments arguments) const {
    arguments.insert(arguments.begin(), OSTRACA_SHELL);
    Arguments environment = {"HOME=.", "TERM=xterm"};
    if (const char* libraries = std::getenv("LD_LIBRARY_PATH")) {
      environment.push_back(std::string("LD_LIBRARY_PATH=") + libraries);
    }
    pid_t child = 0;
    REQUIRE(posix_spawn(&child, OSTRACA_SHELL, &actions_, &attributes_, pointers(arguments).data(),
                        pointers(environment).data()) == 0);
    return child;
  }

 private:
  static std::vector<char*> pointers(Arguments& words) {
    std::vector<char*> list;
    for (std::string& word : words) {
      list.push_back(word.data());
    }
    list.push_back(nullptr);
    return list;
  }

  posix_spawn_file_actions_t actions_;
  posix_spawnattr_t attributes_;
};

int wait_for_exit(pid_t child) {
  int status = 0;
  REQUIRE(::waitpid(child, &status, 0) == child);
  REQUIRE(WIFEXITED(status));
  return WEXITSTATUS(status);
}

}  // namespace

Finished Sandbox::run(const Arguments& arguments, std::string_view input,
                      const std::string& output) const {
  write("stdin.txt", input);
  write("stdout.txt", "");
  Launcher launcher(*this);
  launcher.open(STDIN_FILENO, "stdin.txt", O_RDONLY);
  launcher.open(STDOUT_FILENO, output, O_WRONLY);
  launcher.open(STDERR_FILENO, "stderr.txt", O_WRONLY | O_CREAT | O_TRUNC);
  const int status = wait_for_exit(launcher.start(arguments));
  return {status, read("stdout.txt"), read("stderr.txt")};
}

std::string Sandbox::output_of(const Arguments& arguments, std::string_view input) const {
  const Finished finished = run(arguments, input);
  CAPTURE(arguments, finished.err);
  REQUIRE(finished.status == 0);
  REQUIRE(finished.err.empty());
  return finished.out;
}

void Sandbox::write(const std::string& name, std::string_view text) const {
  std::ofstream(path(name)) << text;
}

std::string Sandbox::read(const std::string& name) const {
  std::ifstream file(path(name));
  return {std::istreambuf_iterator<char>(file), {}};
}

Conversation::Conversation(const Sandbox& sandbox, const Arguments& arguments, Channel channel) {
  Launcher launcher(sandbox);
  if (channel == Channel::Terminal) {
    channel_ = ::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    REQUIRE(::unlockpt(channel_) == 0);
    launcher.open(STDIN_FILENO, ::ptsname(channel_), O_RDWR);
    launcher.use_for_all_streams(STDIN_FILENO);
    child_ = launcher.start(arguments);
  } else {
    std::array<int, 2> ends = {};
    REQUIRE(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
    channel_ = ends[0];
    launcher.use_for_all_streams(ends[1]);
    child_ = launcher.start(arguments);
    ::close(ends[1]);
  }
}

Conversation::~Conversation() {
  if (child_ != 0) {
    ::kill(child_, SIGKILL);
    ::waitpid(child_, nullptr, 0);
  }
  ::close(channel_);
}

void Conversation::send(std::string_view text) const {
  REQUIRE(::write(channel_, text.data(), text.size()) == std::ssize(text));
}

std::string Conversation::await(std::string_view text) {
  while (!contains(unread_, text)) {
    CAPTURE(text, unread_);
    pollfd readable = {.fd = channel_, .events = POLLIN};
    REQUIRE(::poll(&readable, 1, kPatienceMilliseconds) == 1);
    std::array<char, 1 << 16> chunk;
    const ssize_t size = ::read(channel_, chunk.data(), chunk.size());
    REQUIRE(size > 0);
    unread_.append(chunk.data(), size);
  }
  const std::size_t end = unread_.find(text) + text.size();
  return std::exchange(unread_, unread_.substr(end)).substr(0, end);
}

void Conversation::await_idle() const {
  for (std::string status; !contains(status, ") S "); std::this_thread::yield()) {
    std::getline(std::ifstream("/proc/" + std::to_string(child_) + "/stat"), status);
    REQUIRE(!contains(status, ") Z "));
  }
}

void Conversation::interrupt() const {
  REQUIRE(::kill(child_, SIGINT) == 0);
}

int Conversation::finish() {
  return wait_for_exit(std::exchange(child_, 0));
}

}  // namespace ostraca::test
