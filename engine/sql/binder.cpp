#include "sql/binder.h"

#include "types/expression_builder.h"
#include "types/limits.h"

namespace ostraca::sql {

using ast::ExprKind;

Expr Binder::bind(const ast::Expr& node, std::string_view clause,
                  std::vector<Aggregate>* aggregates) {
  clause_ = clause;
  aggregates_ = aggregates;
  return bind_node(node);
}

void Binder::bind_condition(const ast::Expr& node, std::string_view clause,
                            std::vector<Expr>& terms, std::vector<Aggregate>* aggregates) {
  Expr condition = bind(node, clause, aggregates);
  query::split_conjunction(
      at_position(node.position, [&] { return make_condition(std::move(condition), clause); }),
      terms);
}

Expr Binder::bind_input(const ast::Expr& node, std::string_view clause) {
  clause_ = clause;
  return node.kind == ExprKind::Parameter ? parameters(node, "a parameter").untyped(node.parameter)
                                          : bind(node, clause);
}

Parameters& Binder::parameters(const ast::Expr& node, std::string_view what) const {
  if (parameters_ == nullptr) {
    fail_at(
        node.position, ErrorCode::Unsupported,
        fmt::format(
            "a view cannot be maintained with {} in its {}: its rows may depend on the table alone",
            what, clause_));
  }
  return *parameters_;
}

Expr Binder::bind_node(const ast::Expr& node) {
  switch (node.kind) {
    case ExprKind::Literal:
      return at_position(node.position, [&] { return make_constant(node.literal); });
    case ExprKind::Column:
      return bind_column(node);
    case ExprKind::Parameter:
      return parameters(node, "a parameter").typed(node.parameter);
    case ExprKind::Call:
      return bind_call(node);
    default:
      return combine(node, bind_arguments(node));
  }
}

std::vector<Expr> Binder::bind_arguments(const ast::Expr& node) {
  std::vector<Expr> args;
  args.reserve(node.args.size());
  for (const ast::Expr& arg : node.args) {
    args.push_back(bind_node(arg));
  }
  return args;
}

void Binder::check_qualifier(const ast::Expr& node) const {
  if (!node.qualifier.empty() &&
      (table_ == nullptr ||
       !catalog::same_name(node.qualifier, alias_.empty() ? table_->name : alias_))) {
    fail_unknown("table in this statement", {node.qualifier, node.position}, {});
  }
}

Expr Binder::bind_column(const ast::Expr& node) {
  check_qualifier(node);
  if (const auto column = table_ != nullptr ? table_->find_column(node.name) : std::nullopt) {
    return make_column(*column, table_->columns[*column].type);
  }
  const auto item = std::ranges::find_if(items_, [&](const ast::SelectItem& candidate) {
    return node.qualifier.empty() && candidate.alias &&
           catalog::same_name(candidate.alias->text, node.name);
  });
  if (item == items_.end()) {
    fail_unknown("column", {node.name, node.position},
                 table_ != nullptr ? table_->visible_names() : std::vector<std::string>());
  }
  const auto items = std::exchange(items_, {});
  Expr aliased = bind_node(item->expr);
  items_ = items;
  count_repeated(aliased);
  return aliased;
}

Expr Binder::bind_call(const ast::Expr& node) {
  if (const std::optional<AggregateKind> kind = find_aggregate(node.name);
      kind && node.args.size() <= 1) {
    return bind_aggregate(node, *kind);
  }
  if (node.star || node.distinct) {
    if (find_aggregate(node.name)) {
      fail_at(node.position, ErrorCode::Syntax,
              fmt::format("{} with DISTINCT takes one value", node.name));
    }
    std::vector<std::string> known;
    for (int kind = 0; kind <= static_cast<int>(AggregateKind::Max); ++kind) {
      known.emplace_back(aggregate_name(static_cast<AggregateKind>(kind)));
    }
    fail_unknown("aggregate", {node.name, node.position}, known);
  }
  const bool is_today = catalog::same_name(node.name, "current_date");
  if (node.args.empty() && (is_today || catalog::same_name(node.name, "current_timestamp") ||
                            catalog::same_name(node.name, "now"))) {
    return make_cast(parameters(node, "the current time").clock(),
                     {is_today ? Type::Date : Type::Timestamp});
  }
  return combine(node, bind_arguments(node));
}

Expr Binder::bind_aggregate(const ast::Expr& node, AggregateKind kind) {
  const std::string_view name = aggregate_name(kind);
  if (aggregates_ == nullptr) {
    fail_at(node.position, ErrorCode::Syntax,
            fmt::format("the aggregate {} cannot be used in {}", name, clause_));
  }
  if (node.args.empty() && kind != AggregateKind::Count) {
    fail_at(node.position, ErrorCode::Syntax, fmt::format("{} takes one value", name));
  }
  std::vector<Aggregate>* aggregates = aggregates_;
  const std::string_view clause = clause_;
  Expr argument = node.args.empty() ? make_constant(true) : bind(node.args[0], "another aggregate");
  aggregates_ = aggregates;
  clause_ = clause;
  const Aggregate aggregate = at_position(
      node.position, [&] { return make_aggregate(kind, std::move(argument), node.distinct); });
  if (aggregates->size() == kMaxColumns) {
    fail_at(node.position, ErrorCode::Limit,
            fmt::format("a query has at most {} aggregates", kMaxColumns));
  }
  return make_column(row_width() + query::intern(*aggregates, aggregate), aggregate.type);
}

Expr Binder::combine(const ast::Expr& node, std::vector<Expr> args) {
  return at_position(node.position, [&] {
    std::vector<Expr> parts;
    switch (node.kind) {
      case ExprKind::Between:
        parts.push_back(compare(Op::GreaterEqual, args[0], std::move(args[1])));
        parts.push_back(compare(Op::LessEqual, args[0], std::move(args[2])));
        return operate(Op::And, std::move(parts));
      case ExprKind::SimpleCase:
        for (std::size_t i = 1; i < args.size(); ++i) {
          const bool is_tested = i % 2 == 1 && i + 1 < args.size();
          parts.push_back(is_tested ? compare(Op::Equal, args[0], std::move(args[i]))
                                    : std::move(args[i]));
        }
        return operate(Op::Case, std::move(parts));
      case ExprKind::Case:
        return operate(Op::Case, std::move(args));
      case ExprKind::Cast:
        return make_cast(std::move(args[0]), node.type);
      case ExprKind::Call:
        return make_call(node.name, std::move(args));
      default:
        return operate(node.op, std::move(args));
    }
  });
}

Expr Binder::operate(Op op, std::vector<Expr> args) {
  Expr operation = make_operation(op, std::move(args));
  if (parameters_ != nullptr) {
    parameters_->hoist_conversions(operation);
  }
  return operation;
}

Expr Binder::compare(Op op, const Expr& shared, Expr other) {
  count_repeated(shared);
  std::vector<Expr> args(1, shared);
  args.push_back(std::move(other));
  return operate(op, std::move(args));
}

// Repeats multiply when they nest, so a short text could stand for a vast expression.
void Binder::count_repeated(const Expr& expr) {
  walk(expr, [this](const Expr& /*part*/) { ++repeated_nodes_; });
  if (repeated_nodes_ > kMaxRepeatedTerms) {
    fail(ErrorCode::Limit, "BETWEEN, CASE and aliases may repeat at most {} terms in a statement",
         kMaxRepeatedTerms);
  }
}

Expr assign_to(const Table& table, const catalog::Column& column, Expr value,
               std::uint32_t position) {
  try {
    return make_conversion(std::move(value), column.type);
  } catch (const Error& error) {
    fail_at(position, error.code(),
            fmt::format("column {}.{}: {}", table.name, column.name, error.what()));
  }
}

}  // namespace ostraca::sql
