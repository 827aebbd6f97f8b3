#pragma once

#include <memory>
#include <span>
#include <string>

#include "ostraca/row.h"
#include "shell/format.h"

namespace ostraca::shell {

/// Lays out one result in one mode, by appending to `out`.
class Printer {
 public:
  virtual ~Printer() = default;

  virtual void begin(std::string& /*out*/) {}
  virtual void add(const Row& row, std::string& out) = 0;
  virtual void end(std::string& /*out*/) {}
};

using Columns = std::span<const Column>;

// A printer borrows the columns and the format.
std::unique_ptr<Printer> list_printer(Columns columns, const Format& format);
std::unique_ptr<Printer> csv_printer(Columns columns, const Format& format);
std::unique_ptr<Printer> line_printer(Columns columns, const Format& format);
std::unique_ptr<Printer> json_printer(Columns columns);
std::unique_ptr<Printer> json_lines_printer(Columns columns);
std::unique_ptr<Printer> box_printer(Columns columns, const Format& format);
std::unique_ptr<Printer> markdown_printer(Columns columns, const Format& format);

/// `value.to_string()`, without a temporary for the commonest types.
void append_value(std::string& out, ValueView value);

inline bool is_number(Type type) {
  return type == Type::BigInt || type == Type::Double || type == Type::Decimal;
}

}  // namespace ostraca::shell
