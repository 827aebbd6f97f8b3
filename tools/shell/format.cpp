#include "shell/format.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "shell/printer.h"
#include "shell/signals.h"

namespace ostraca::shell {
namespace {

std::unique_ptr<Printer> make_printer(Columns columns, const Format& format) {
  switch (format.mode) {
    case Mode::Box:
      return box_printer(columns, format);
    case Mode::Csv:
      return csv_printer(columns, format);
    case Mode::Json:
      return json_printer(columns);
    case Mode::JsonLines:
      return json_lines_printer(columns);
    case Mode::Line:
      return line_printer(columns, format);
    case Mode::Markdown:
      return markdown_printer(columns, format);
    case Mode::List:
      break;
  }
  return list_printer(columns, format);
}

}  // namespace

Mode mode_named(std::string_view name) {
  const auto* found = std::ranges::find(kModeNames, name);
  if (found == kModeNames.end()) {
    throw std::runtime_error(
        fmt::format("unknown mode \"{}\"; choose from {}", name, fmt::join(kModeNames, ", ")));
  }
  return static_cast<Mode>(found - kModeNames.begin());
}

void append_value(std::string& out, ValueView value) {
  if (value.type() == Type::Text) {
    out += value.bytes();
  } else if (value.type() == Type::BigInt) {
    const fmt::format_int digits(value.integer());
    out.append(digits.data(), digits.size());
  } else {
    out += value.to_string();
  }
}

void print_result(Result& result, const Format& format, Output& output) {
  // Fetched before the header is printed, so that a query that fails at once prints nothing.
  const Row* row = result.next();
  if (result.columns().empty()) {
    return;
  }
  const std::unique_ptr<Printer> printer = make_printer(result.columns(), format);
  printer->begin(output.buffer());
  for (; row != nullptr; row = result.next()) {
    fail_if_interrupted();
    printer->add(*row, output.buffer());
    output.flush_if_full();
  }
  printer->end(output.buffer());
}

}  // namespace ostraca::shell
