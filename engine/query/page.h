#pragma once

#include <optional>
#include <string>

#include "query/row_sorter.h"
#include "query/token.h"

namespace ostraca::query {

/// Applies a query's LIMIT, OFFSET and cursor, once, above all merging, and makes its tokens. It
/// ignores the window that it is opened with.
class Page final : public Operator {
 public:
  /// `input` delivers the complete `order`; the outputs and the order read its `fields`.
  Page(Context& context, OperatorPtr input, const Query& query, std::span<const SortTerm> order,
       std::vector<Field> fields);

  void open(const Window& ignored) override;
  const ValueView* next() override;
  void close() override;

  bool has_tokens() const { return query_.limit && !query_.order.empty(); }
  /// After the last row. Each does its work only when asked.
  std::optional<std::string> next_token() {
    return window_.backward ? token_behind() : token_ahead();
  }
  std::optional<std::string> prev_token() {
    return window_.backward ? token_ahead() : token_behind();
  }

  std::string describe() override;
  void rehearse(const Window& ignored) override;

 private:
  void read_clauses();
  std::uint64_t count_in(const std::optional<Expr>& clause, std::string_view name,
                         std::uint64_t absent);
  bool open_input(Window window);
  const ValueView* pull();
  void note_cut(Cut& cut, const ValueView* row, bool after);
  bool has_rows_ahead();
  TokenCodec& codec();

  // "Ahead" is the direction of travel, which BEFORE reverses.
  std::optional<std::string> token_ahead();
  std::optional<std::string> token_behind();

  const Query& query_;
  const std::span<const SortTerm> order_;
  std::optional<TokenCodec> codec_;
  RowSorter reversed_;  ///< A page that was read backward.

  Window window_;
  Cut start_;
  Cut behind_;
  Cut ahead_;
  std::uint64_t pulled_ = 0;
  bool exhausted_ = false;
  std::optional<bool> has_rows_ahead_;
  Arena scratch_;
};

}  // namespace ostraca::query
