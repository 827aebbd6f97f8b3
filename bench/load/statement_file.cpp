#include "load/statement_file.h"

#include <cctype>

#include "load/words.h"
#include "ostraca/statement.h"

namespace ostraca::bench::load {
namespace {

constexpr std::int64_t kHeaviestWeight = 1'000'000'000;
constexpr std::int64_t kLargestBatch = 100'000;

bool is_write(std::string_view sql) {
  if (starts_with_keyword(sql, "SELECT")) {
    return false;
  }
  for (const std::string_view keyword : {"INSERT", "UPDATE", "DELETE"}) {
    if (starts_with_keyword(sql, keyword)) {
      return true;
    }
  }
  refuse("a load test runs only SELECT, INSERT, UPDATE and DELETE, not '{}'", take_word(sql));
}

class StatementReader {
 public:
  StatementReader(std::string_view text, std::string_view file_name)
      : rest_(text), file_name_(file_name) {}

  std::string place() const { return fmt::format("{}:{}", file_name_, line_); }

  std::vector<WrittenStatement> read() {
    while (skip_spaces()) {
      if (rest_.starts_with("--")) {
        read_comment(trimmed(take(rest_.find('\n')).substr(2)));
      } else if (rest_.starts_with("/*")) {
        skip_block_comment();
      } else {
        read_statement();
      }
    }
    if (has_directives_) {
      refuse("the file ends after directives; they go before their statement");
    }
    if (statements_.empty()) {
      refuse("the file holds no statement");
    }
    return std::move(statements_);
  }

 private:
  std::string_view take(std::size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(taken.size());
    line_ += std::ranges::count(taken, '\n');
    return taken;
  }

  /// False at the end of the file.
  bool skip_spaces() {
    take(rest_.find_first_not_of(" \t\r\n;"));
    return !rest_.empty();
  }

  void skip_block_comment() {
    const std::size_t end = rest_.find("*/", 2);
    if (end == std::string_view::npos) {
      refuse("the comment has no end");
    }
    take(end + 2);
  }

  void read_comment(std::string_view comment) {
    if (!comment.starts_with('@')) {
      return;
    }
    has_directives_ = true;
    const std::string_view directive = take_word(comment);
    if (directive == "@name") {
      next_.name = comment;
    } else if (directive == "@weight") {
      next_.weight = whole_number(comment, "the weight", 0, kHeaviestWeight);
    } else if (directive == "@batch") {
      next_.batch = whole_number(comment, "the batch", 1, kLargestBatch);
    } else if (directive == "@param") {
      next_.parameters.push_back({place(), std::string(comment)});
    } else {
      refuse("no directive is called {}; there are @name, @weight, @batch and @param", directive);
    }
  }

  void read_statement() {
    next_.place = place();
    next_.writes = is_write(rest_);
    if (next_.batch > 1 && !next_.writes) {
      refuse("@batch puts writes into one transaction, but this is a SELECT");
    }
    if (next_.name.empty()) {
      next_.name = fmt::format("line {}", line_);
    }
    next_.sql = take(statement_length(rest_).value_or(rest_.size()));
    statements_.push_back(std::exchange(next_, {}));
    has_directives_ = false;
  }

  std::string_view rest_;
  std::string_view file_name_;
  std::int64_t line_ = 1;
  WrittenStatement next_;
  bool has_directives_ = false;
  std::vector<WrittenStatement> statements_;
};

}  // namespace

std::vector<WrittenStatement> parse_statements(std::string_view text, std::string_view file_name) {
  StatementReader reader(text, file_name);
  try {
    return reader.read();
  } catch (const std::invalid_argument& mistake) {
    refuse("{}: {}", reader.place(), mistake.what());
  }
}

bool starts_with_keyword(std::string_view sql, std::string_view keyword) {
  return std::ranges::equal(
      sql.substr(0, keyword.size()), keyword,
      [](unsigned char given, char capital) { return std::toupper(given) == capital; });
}

}  // namespace ostraca::bench::load
