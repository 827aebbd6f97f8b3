// The modes list, csv and line.

#include <algorithm>
#include <vector>

#include "shell/printer.h"
#include "shell/text.h"

namespace ostraca::shell {
namespace {

/// One line a row, with a separator between its fields.
class DelimitedPrinter : public Printer {
 public:
  DelimitedPrinter(Columns columns, const Format& format, const char* separator, bool header)
      : columns_(columns),
        header_(format.header.value_or(header)),
        separator_(format.separator.value_or(separator)),
        null_text_(format.null_text.value_or("")) {}

  void begin(std::string& out) override {
    if (header_) {
      std::vector<ValueView> names;
      for (const Column& column : columns_) {
        names.emplace_back(column.name);
      }
      append_line(names, out);
    }
  }

  void add(const Row& row, std::string& out) override {
    append_line({row.begin(), row.end()}, out);
  }

 protected:
  const std::string& separator() const { return separator_; }
  const std::string& null_text() const { return null_text_; }

 private:
  virtual void append_field(ValueView value, std::string& out) const { append_value(out, value); }

  void append_line(std::span<const ValueView> values, std::string& out) const {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (i > 0) {
        out += separator_;
      }
      if (values[i].is_null()) {
        out += null_text_;
      } else {
        append_field(values[i], out);
      }
    }
    out += '\n';
  }

  Columns columns_;
  bool header_;
  std::string separator_;
  std::string null_text_;
};

/// Leading apostrophes are looked past, so that a reader can always take ours off again.
bool looks_like_formula(std::string_view text) {
  constexpr std::string_view kFormulaStarts = "=+-@\t\r";
  const std::size_t first = text.find_first_not_of("' ");
  return first != std::string_view::npos &&
         kFormulaStarts.find(text[first]) != std::string_view::npos;
}

class CsvPrinter : public DelimitedPrinter {
 public:
  CsvPrinter(Columns columns, const Format& format)
      : DelimitedPrinter(columns, format, ",", true), guards_formulas_(!format.raw) {}

 private:
  void append_field(ValueView value, std::string& out) const override {
    const std::size_t start = out.size();
    if (guards_formulas_ && value.type() == Type::Text && looks_like_formula(value.bytes())) {
      out += '\'';
    }
    append_value(out, value);
    if (needs_quotes(std::string_view(out).substr(start))) {
      quote_from(start, out);
    }
  }

  /// Only NULL is ever an empty field, or the bare text that stands for NULL.
  bool needs_quotes(std::string_view field) const {
    const auto is_special = [](char c) { return c == '"' || c == '\n' || c == '\r'; };
    return field.empty() || field == null_text() || std::ranges::any_of(field, is_special) ||
           field.find(separator()) != std::string_view::npos;
  }

  static void quote_from(std::size_t start, std::string& out) {
    const std::string field = out.substr(start);
    out.resize(start);
    out += '"';
    for (const char c : field) {
      out.append(c == '"' ? 2 : 1, c);
    }
    out += '"';
  }

  bool guards_formulas_;
};

/// One `name = value` a line, and an empty line between rows.
class LinePrinter : public Printer {
 public:
  LinePrinter(Columns columns, const Format& format) : null_text_(format.null_text.value_or("")) {
    std::size_t width = 0;
    for (const Column& column : columns) {
      width = std::max(width, display_width(column.name));
    }
    for (const Column& column : columns) {
      labels_.push_back(std::string(width - display_width(column.name), ' ') + column.name + " = ");
    }
  }

  void add(const Row& row, std::string& out) override {
    if (!std::exchange(first_, false)) {
      out += '\n';
    }
    for (std::size_t i = 0; i < row.size(); ++i) {
      out += labels_[i];
      append_value(out, row[i].is_null() ? ValueView(null_text_) : row[i]);
      out += '\n';
    }
  }

 private:
  std::string null_text_;
  std::vector<std::string> labels_;
  bool first_ = true;
};

}  // namespace

std::unique_ptr<Printer> list_printer(Columns columns, const Format& format) {
  return std::make_unique<DelimitedPrinter>(columns, format, "|", false);
}

std::unique_ptr<Printer> csv_printer(Columns columns, const Format& format) {
  return std::make_unique<CsvPrinter>(columns, format);
}

std::unique_ptr<Printer> line_printer(Columns columns, const Format& format) {
  return std::make_unique<LinePrinter>(columns, format);
}

}  // namespace ostraca::shell
