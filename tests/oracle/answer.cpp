#include "oracle/answer.h"

#include <fmt/core.h>

#include <algorithm>

namespace ostraca::oracle {
namespace {

std::string excerpt(std::span<const std::string> rows, std::size_t first) {
  constexpr std::size_t kShownRows = 5;
  std::string text = fmt::format("{} rows; from row {}:\n", rows.size(), first);
  for (const std::string& row : rows.subspan(first, std::min(kShownRows, rows.size() - first))) {
    text += "  " + row + "\n";
  }
  return text;
}

}  // namespace

void append_value(std::string& line, ValueView value) {
  switch (value.type()) {
    case Type::Boolean:
      line += value.as<bool>() ? "1" : "0";
      break;
    case Type::Double:
    case Type::Decimal:
      // SQLite may read a literal wrongly in its last bit. Adding zero drops the sign of -0.
      line += fmt::format("{:.15g}", value.as<double>() + 0.0);
      break;
    default:
      line += value.to_string();
  }
  line += '|';
}

void expect_equal(std::span<const std::string> actual, std::span<const std::string> expected,
                  const std::string& claim) {
  const auto first =
      static_cast<std::size_t>(std::ranges::mismatch(actual, expected).in1 - actual.begin());
  if (first < actual.size() || first < expected.size()) {
    throw Mismatch(fmt::format("{}\ngot {}expected {}", claim, excerpt(actual, first),
                               excerpt(expected, first)));
  }
}

}  // namespace ostraca::oracle
