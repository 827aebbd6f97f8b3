#include <fmt/core.h>

#include "shell/process.h"
#include "support/catch.h"

namespace ostraca::test {
namespace {

constexpr std::string_view kPrompt = "ostraca> ";
constexpr std::string_view kContinuationPrompt = "...> ";
constexpr std::string_view kUpArrow = "\x1b[A";

/// Someone at a terminal, who types only once the prompt is there.
class Typist : public Conversation {
 public:
  explicit Typist(const Sandbox& sandbox)
      : Conversation(sandbox, {"--mode", "list", "db"}, Channel::Terminal) {
    await(kPrompt);
  }

  /// The screen up to the next prompt.
  std::string enter(std::string_view line, std::string_view prompt = kPrompt) {
    send(std::string(line) + '\n');
    return await(prompt);
  }

  int quit() {
    send(".quit\n");
    return finish();
  }
};

TEST_CASE_METHOD(Sandbox, "a statement may span lines, and an error keeps the shell") {
  Typist typist(*this);
  CHECK(contains(typist.enter("SELECT nope;"), "Error: "));
  typist.enter("SELECT\tUPPER('café'), 6 *", kContinuationPrompt);
  CHECK(contains(typist.enter("7;"), "|42"));
  CHECK(contains(typist.enter("SELECT LENGTH('café') * 11;"), "44"));
  CHECK(typist.quit() == 0);
}

TEST_CASE_METHOD(Sandbox, "the history recalls a whole statement in a later run") {
  Typist first(*this);
  first.enter("SELECT 6 *", kContinuationPrompt);
  first.enter("7;");
  CHECK(first.quit() == 0);

  Typist second(*this);
  CHECK(contains(second.enter(fmt::format("{0}{0}", kUpArrow)), "42"));
}

TEST_CASE_METHOD(Sandbox, "Ctrl-C at the prompt drops the unfinished statement") {
  Typist typist(*this);
  typist.enter("SELECT 'abandoned", kContinuationPrompt);
  typist.send("half");
  typist.await("half");
  typist.await_idle();
  typist.send("\x03");
  typist.await(kPrompt);
  CHECK(contains(typist.enter("SELECT 6 * 7;"), "42"));
}

TEST_CASE_METHOD(Sandbox, "Ctrl-C cancels a running statement and keeps the shell") {
  std::string script = "CREATE TABLE t (note TEXT); INSERT INTO t VALUES ('first')";
  for (int row = 0; row < 5000; ++row) {
    script += fmt::format(",('{:x>200}')", row);
  }
  output_of({"db"}, script);

  // The terminal holds far less than these rows, so the query cannot end before they are read.
  Typist typist(*this);
  typist.enter("SELECT note FROM t;", "xxxx");
  typist.interrupt();
  CHECK(contains(typist.await(kPrompt), "Error: "));
  CHECK(contains(typist.enter("SELECT COUNT(*) FROM t;"), "5001"));
  CHECK(typist.quit() == 0);
}

TEST_CASE_METHOD(Sandbox, "Ctrl-D leaves without running the unfinished statement") {
  output_of({"db", "CREATE TABLE t (a BIGINT); INSERT INTO t VALUES (1)"});
  Typist typist(*this);
  typist.enter("DELETE FROM t", kContinuationPrompt);
  typist.send("\x04");
  CHECK(typist.finish() == 0);
  CHECK(output_of({"db", "SELECT a FROM t"}) == "1\n");
}

}  // namespace
}  // namespace ostraca::test
