#include "query/query.h"

#include "types/expression_builder.h"

namespace ostraca::query {
namespace {

template <class Typed>
void append_types(const std::vector<Typed>& items, std::vector<DataType>& types) {
  for (const Typed& item : items) {
    types.push_back(item.type);
  }
}

}  // namespace

std::vector<DataType> Relation::column_types() const {
  if (!subquery) {
    return table != nullptr ? table->column_types() : listing->column_types;
  }
  std::vector<DataType> types;
  append_types(subquery->outputs, types);
  return types;
}

std::vector<DataType> Grouping::column_types() const {
  std::vector<DataType> types;
  append_types(groups, types);
  append_types(aggregates, types);
  return types;
}

Conditions borrow(const std::vector<Expr>& conditions) {
  Conditions borrowed;
  borrowed.reserve(conditions.size());
  for (const Expr& condition : conditions) {
    borrowed.push_back(&condition);
  }
  return borrowed;
}

void split_conjunction(Expr condition, std::vector<Expr>& terms) {
  if (condition.op == Op::And) {
    for (Expr& term : condition.args) {
      split_conjunction(std::move(term), terms);
    }
  } else if (condition.op == Op::Not && condition.args[0].op == Op::Or) {
    for (Expr& term : condition.args[0].args) {
      split_conjunction(make_operation(Op::Not, std::move(term)), terms);
    }
  } else if (condition.op != Op::Constant || condition.constant != Value(true)) {
    terms.push_back(std::move(condition));
  }
}

void mark_columns(const Expr& expr, std::vector<bool>& columns) {
  walk(expr, [&](const Expr& part) {
    if (part.op == Op::Column) {
      columns[part.index] = true;
    }
  });
}

std::optional<Expr> substitute(const Expr& expr,
                               const std::function<std::optional<Expr>(const Expr&)>& replacement) {
  if (std::optional<Expr> replaced = replacement(expr); replaced || expr.op == Op::Column) {
    return replaced;
  }
  Expr result{expr.op, expr.type, expr.index, expr.constant};
  for (const Expr& arg : expr.args) {
    std::optional<Expr> part = substitute(arg, replacement);
    if (!part) {
      return std::nullopt;
    }
    result.args.push_back(std::move(*part));
  }
  return result;
}

std::optional<Expr> express_over(const Expr& expr, std::span<const Expr> parts) {
  return substitute(expr, [parts](const Expr& part) -> std::optional<Expr> {
    const auto found = std::ranges::find(parts, part);
    if (found == parts.end() || !contains(part, Op::Column)) {
      return std::nullopt;
    }
    return make_column(static_cast<std::uint32_t>(found - parts.begin()), part.type);
  });
}

}  // namespace ostraca::query
