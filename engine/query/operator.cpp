#include "query/operator.h"

#include "query/explain.h"

namespace ostraca::query {

void Cut::append_boundary(std::string& out, bool inverted) const {
  if (inverted) {
    append_inverted(out, key);
  } else {
    out.append(key);
  }
  if (after != inverted) {
    out.append(kAfterKeys);
  }
}

Operator::Operator(Context& context, OperatorPtr input)
    : context_(context), input_(measure(context, std::move(input))) {}

std::uint64_t Operator::count() {
  std::uint64_t rows = 0;
  while (next() != nullptr) {
    ++rows;
  }
  return rows;
}

void Operator::close() {
  if (input_) {
    input_->close();
  }
}

void Operator::rehearse(const Window& window) {
  for (Operator* input : inputs()) {
    input->rehearse(window);
  }
}

std::vector<Operator*> Operator::inputs() {
  return input_ ? std::vector{input_.get()} : std::vector<Operator*>();
}

std::vector<std::string> Operator::column_names() {
  return inputs().front()->column_names();
}

void Operator::skip(std::uint64_t rows) {
  while (rows > 0 && next() != nullptr) {
    --rows;
  }
}

void append_sort_key(std::string& key, std::span<const SortTerm> order, const Scope& scope,
                     bool inverted) {
  for (const SortTerm& term : order) {
    append_key(key, evaluate(term.expr, scope), term.descending != inverted);
  }
}

std::string describe_all(const Conditions& exprs, std::span<const std::string> columns,
                         std::string_view separator) {
  std::string text;
  for (const Expr* expr : exprs) {
    const bool needs_parentheses = expr->op == Op::Or && exprs.size() > 1;
    const std::string part = ostraca::describe(*expr, columns);
    text.append(text.empty() ? "" : separator).append(needs_parentheses ? "(" + part + ")" : part);
  }
  return text;
}

}  // namespace ostraca::query
