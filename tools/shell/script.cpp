#include "shell/script.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "ostraca/statement.h"
#include "shell/text.h"

namespace ostraca::shell {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// The engine takes no longer statement, so reading on would only use up memory.
constexpr std::size_t kMaxCommandMebibytes = 256;

/// Slower than any search for the end of a statement.
constexpr std::size_t kSearchedBytesPerMillisecond = std::size_t{32} << 10;

std::optional<std::size_t> length_through(std::string_view text, std::string_view end,
                                          std::size_t from) {
  const std::size_t found = text.find(end, from);
  if (found == std::string_view::npos) {
    return std::nullopt;
  }
  return found + end.size();
}

/// The length of the command, comment or space that `text` starts with, if all of it is there.
/// Comments between statements stand alone, so that a dot command may follow one.
std::optional<std::size_t> piece_length(std::string_view text) {
  if (text.empty()) {
    return std::nullopt;
  }
  if (kSpaces.find(text.front()) != std::string_view::npos) {
    return std::min(text.find_first_not_of(kSpaces), text.size());
  }
  if (text.starts_with('.') || text.starts_with("--")) {
    return length_through(text, "\n", 1);
  }
  if (text.starts_with("/*")) {
    return length_through(text, "*/", 2);
  }
  return statement_length(text);
}

}  // namespace

Script::Script(std::string text) : buffer_(std::move(text)) {}

Script::Script(Input& input, std::string file) : input_(&input), file_(std::move(file)) {}

std::optional<Command> Script::next() {
  while (input_ != nullptr || !rest().empty()) {
    if (rest().starts_with(kByteOrderMark)) {
      take(kByteOrderMark.size());
    }
    const std::optional<std::size_t> length = piece_length(rest());
    if (!length && input_ != nullptr) {
      read_more();
      continue;
    }
    const std::size_t line = line_;
    const std::string_view piece = take(length.value_or(rest().size()));
    if (!is_blank(piece)) {
      return Command{piece, file_, line};
    }
  }
  return std::nullopt;
}

std::string_view Script::take(std::size_t length) {
  const std::string_view taken = rest().substr(0, length);
  start_ += length;
  line_ += std::ranges::count(taken, '\n');
  return taken;
}

void Script::read_more() {
  buffer_.erase(0, std::exchange(start_, 0));
  const std::size_t searched = buffer_.size();
  if (searched > kMaxCommandMebibytes << 20) {
    throw std::runtime_error(fmt::format("{}:{}: a statement is longer than the limit of {} MiB",
                                         file_, line_, kMaxCommandMebibytes));
  }
  // Each search starts over, so the text should double in between. But a writer that pauses may be
  // waiting for its answer: give it only as long as another search would take.
  const std::chrono::milliseconds patience(searched / kSearchedBytesPerMillisecond);
  do {
    if (!input_->read(buffer_)) {
      input_ = nullptr;
      return;
    }
  } while (buffer_.size() < 2 * searched && input_->ready_within(patience));
}

}  // namespace ostraca::shell
