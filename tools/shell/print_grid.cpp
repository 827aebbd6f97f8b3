// The modes box and markdown, which align their columns.

#include <algorithm>
#include <cctype>
#include <utility>
#include <vector>

#include "shell/printer.h"
#include "shell/text.h"

namespace ostraca::shell {
namespace {

/// Rows wait until the widths are known, but only this many bytes of them at a time.
constexpr std::size_t kBatchBytes = std::size_t{1} << 20;

/// A longer cell overflows its column, rather than have every other row padded to match it.
constexpr std::size_t kMaxColumnWidth = 200;

struct Rule {
  std::string_view left, fill, joint, right;
};

/// What tells a box from a Markdown table.
struct GridStyle {
  std::string_view bar;
  std::optional<Rule> top;
  Rule below_header;
  std::optional<Rule> bottom;
};

constexpr GridStyle kBoxStyle = {"│", Rule{"┌", "─", "┬", "┐"}, Rule{"├", "─", "┼", "┤"},
                                 Rule{"└", "─", "┴", "┘"}};
constexpr GridStyle kMarkdownStyle = {"|", std::nullopt, Rule{"|", "-", "|", "|"}, std::nullopt};

bool is_inside_word(std::string_view text, std::size_t at) {
  const auto is_alphanumeric = [](unsigned char c) { return std::isalnum(c) != 0; };
  return at > 0 && at + 1 < text.size() && is_alphanumeric(text[at - 1]) &&
         is_alphanumeric(text[at + 1]);
}

/// Keeps text from becoming a cell border, a tag, a link or emphasis.
std::string escape_markdown(std::string_view text) {
  constexpr std::string_view kMarkup = "\\|<>[]&*`~$";
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (kMarkup.find(c) != std::string_view::npos || (c == '_' && !is_inside_word(text, i))) {
      escaped += '\\';
    }
    escaped += c;
  }
  return escaped;
}

class GridPrinter : public Printer {
 public:
  GridPrinter(Columns columns, const Format& format, const GridStyle& style)
      : columns_(columns),
        format_(format),
        style_(style),
        null_text_(format.null_text.value_or("NULL")),
        widths_(columns.size(), 1) {
    // Markdown has no table without a header.
    if (format.mode == Mode::Markdown || format.header.value_or(true)) {
      for (const Column& column : columns) {
        header_.push_back(make_cell(column.name, header_.size()));
      }
    }
  }

  void add(const Row& row, std::string& out) override {
    for (std::size_t i = 0; i < row.size(); ++i) {
      batch_.push_back(make_cell(row[i].is_null() ? null_text_ : row[i].to_string(), i));
      batch_bytes_ += sizeof(Cell) + batch_.back().text.size();
    }
    if (batch_bytes_ >= kBatchBytes) {
      draw_batch(out);
    }
  }

  void end(std::string& out) override {
    draw_batch(out);
    draw_rule(style_.bottom, out);
  }

 private:
  struct Cell {
    std::string text;
    std::size_t width;
  };

  /// Widens the column to fit.
  Cell make_cell(std::string text, std::size_t column) {
    if (format_.mode == Mode::Markdown) {
      text = escape_markdown(text);
    }
    if (!format_.raw) {
      text = escape_controls(text, Layout::Escape);
    }
    const std::size_t width = std::min(display_width(text), kMaxColumnWidth);
    widths_[column] = std::max(widths_[column], width);
    return {std::move(text), width};
  }

  void draw_batch(std::string& out) {
    if (!std::exchange(started_, true)) {
      draw_rule(style_.top, out);
      if (!header_.empty()) {
        draw_row(header_, out);
        draw_rule(style_.below_header, out);
      }
    }
    for (std::size_t first = 0; first < batch_.size(); first += columns_.size()) {
      draw_row(std::span(batch_).subspan(first, columns_.size()), out);
    }
    batch_.clear();
    batch_bytes_ = 0;
  }

  void draw_row(std::span<const Cell> cells, std::string& out) const {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::size_t padding = widths_[i] - cells[i].width;
      const std::size_t before = is_number(columns_[i].type) ? padding : 0;
      out += style_.bar;
      out.append(1 + before, ' ');
      out += cells[i].text;
      out.append(1 + padding - before, ' ');
    }
    out += style_.bar;
    out += '\n';
  }

  void draw_rule(const std::optional<Rule>& rule, std::string& out) const {
    if (!rule) {
      return;
    }
    for (std::size_t i = 0; i < widths_.size(); ++i) {
      out += i == 0 ? rule->left : rule->joint;
      for (std::size_t filled = 0; filled < widths_[i] + 2; ++filled) {
        out += rule->fill;
      }
    }
    out += rule->right;
    out += '\n';
  }

  Columns columns_;
  const Format& format_;
  const GridStyle& style_;
  std::string null_text_;
  std::vector<std::size_t> widths_;
  std::vector<Cell> header_;
  std::vector<Cell> batch_;  ///< Row after row.
  std::size_t batch_bytes_ = 0;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Printer> box_printer(Columns columns, const Format& format) {
  return std::make_unique<GridPrinter>(columns, format, kBoxStyle);
}

std::unique_ptr<Printer> markdown_printer(Columns columns, const Format& format) {
  return std::make_unique<GridPrinter>(columns, format, kMarkdownStyle);
}

}  // namespace ostraca::shell
