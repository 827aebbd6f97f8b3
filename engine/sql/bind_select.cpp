#include "sql/bind_select.h"

#include "sql/binder.h"
#include "sql/system_tables.h"
#include "types/expression_builder.h"
#include "types/limits.h"

namespace ostraca::sql {
namespace {

using ast::ExprKind;
using query::Grouping;
using query::Query;

std::vector<Expr> columns_for(std::span<const Expr> outputs) {
  std::vector<Expr> columns;
  columns.reserve(outputs.size());
  for (const Expr& output : outputs) {
    columns.push_back(make_column(static_cast<std::uint32_t>(columns.size()), output.type));
  }
  return columns;
}

/// The relation in FROM, and a table that names its columns.
class From {
 public:
  From(const ast::Select& select, const Catalog& catalog) {
    relation_.listing =
        select.from ? find_system_table(catalog, select.from->name.text) : one_empty_row();
    if (!relation_.listing) {
      relation_.table = &require_table(catalog, select.from->name);
      return;
    }
    const query::Listing& listing = *relation_.listing;
    listed_.name = listing.name;
    for (std::size_t i = 0; i < listing.column_names.size(); ++i) {
      listed_.visible.push_back(
          listed_.add_column({listing.column_names[i], listing.column_types[i]}));
    }
  }

  const query::Relation& relation() const { return relation_; }
  const Table& table() const { return relation_.table != nullptr ? *relation_.table : listed_; }

 private:
  query::Relation relation_;
  Table listed_;
};

class SelectBinder {
 public:
  SelectBinder(const ast::Select& select, const Catalog& catalog, Parameters* parameters)
      : select_(select),
        parameters_(parameters),
        from_(select, catalog),
        binder_(
            parameters, &from_.table(),
            select.from && select.from->alias ? std::string_view(select.from->alias->text) : ""),
        query_{from_.relation()} {}

  BoundSelect bind() {
    std::ranges::for_each(select_.items,
                          [this](const ast::SelectItem& item) { add_outputs(item); });
    binder_.allow_aliases(select_.items);
    if (select_.where) {
      binder_.bind_condition(*select_.where, "WHERE", query_.filters);
    }
    std::ranges::for_each(select_.group_by, [this](const ast::Expr& term) { add_group(term); });
    if (select_.having) {
      binder_.bind_condition(*select_.having, "HAVING", grouping_.having, &grouping_.aggregates);
    }
    for (const ast::OrderTerm& term : select_.order_by) {
      query_.order.push_back({bind_order_term(term.expr), term.descending});
    }
    if (!grouping_.groups.empty() || !grouping_.aggregates.empty() || select_.having) {
      group();
    }
    if (select_.distinct) {
      make_distinct();
    }
    bind_paging();
    return {std::move(query_), std::move(names_)};
  }

 private:
  void add_outputs(const ast::SelectItem& item) {
    const Table& table = from_.table();
    if (item.expr.kind != ExprKind::Star) {
      Expr output = binder_.bind(item.expr, "select list", &grouping_.aggregates);
      const std::string& unaliased =
          item.expr.kind == ExprKind::Column ? table.columns[output.index].name : item.text;
      add_output(std::move(output), item.alias ? item.alias->text : unaliased, item);
      return;
    }
    binder_.check_qualifier(item.expr);
    if (!select_.from) {
      fail_at(item.expr.position, ErrorCode::Syntax, "* needs a table in FROM");
    }
    for (const std::uint32_t column : table.visible) {
      add_output(make_column(column, table.columns[column].type), table.columns[column].name, item);
    }
  }

  void add_output(Expr output, const std::string& name, const ast::SelectItem& item) {
    if (names_.size() == kMaxColumns) {
      fail_at(item.expr.position, ErrorCode::Limit,
              fmt::format("a result has at most {} columns", kMaxColumns));
    }
    query_.outputs.push_back(std::move(output));
    names_.push_back(name);
    items_.push_back(&item);
  }

  /// The output that a whole number stands for.
  const Expr* find_numbered(const ast::Expr& term, std::string_view clause) const {
    if (term.kind != ExprKind::Literal || term.literal.type() != Type::BigInt) {
      return nullptr;
    }
    const auto number = term.literal.as<std::int64_t>();
    if (number < 1 || std::cmp_greater(number, names_.size())) {
      fail_at(term.position, ErrorCode::Schema,
              fmt::format("{} {} is not a column of the result, which has {}", clause, number,
                          names_.size()));
    }
    return &query_.outputs[number - 1];
  }

  void add_group(const ast::Expr& term) {
    const Expr* numbered = find_numbered(term, "GROUP BY");
    Expr group = numbered != nullptr ? *numbered : binder_.bind(term, "GROUP BY");
    walk(group, [&](const Expr& part) {
      if (part.op == Op::Column && part.index >= binder_.row_width()) {
        fail_at(term.position, ErrorCode::Syntax, "an aggregate cannot be used in GROUP BY");
      }
    });
    query::intern(grouping_.groups, std::move(group));
  }

  // Here, unlike anywhere else, an alias comes before a column of the same name.
  Expr bind_order_term(const ast::Expr& term) {
    for (std::size_t i = 0;
         term.kind == ExprKind::Column && term.qualifier.empty() && i < items_.size(); ++i) {
      if (items_[i]->alias && catalog::same_name(names_[i], term.name)) {
        return query_.outputs[i];
      }
    }
    const Expr* numbered = find_numbered(term, "ORDER BY");
    return numbered != nullptr ? *numbered : binder_.bind(term, "ORDER BY", &grouping_.aggregates);
  }

  Expr over_group_row(const Expr& expr, std::uint32_t position) const {
    const std::vector<Expr>& groups = grouping_.groups;
    const auto replace = [&](const Expr& part) -> std::optional<Expr> {
      if (const auto group = std::ranges::find(groups, part);
          group != groups.end() && contains(part, Op::Column)) {
        return make_column(static_cast<std::uint32_t>(group - groups.begin()), part.type);
      }
      if (part.op != Op::Column) {
        return std::nullopt;
      }
      if (part.index < binder_.row_width()) {
        fail_at(position, ErrorCode::Schema,
                fmt::format("column {} must be in GROUP BY or inside an aggregate",
                            from_.table().columns[part.index].name));
      }
      return make_column(
          static_cast<std::uint32_t>(groups.size() + part.index - binder_.row_width()), part.type);
    };
    return query::substitute(expr, replace).value();
  }

  void group() {
    for (std::size_t i = 0; i < items_.size(); ++i) {
      query_.outputs[i] = over_group_row(query_.outputs[i], items_[i]->expr.position);
    }
    for (Expr& condition : grouping_.having) {
      condition = over_group_row(condition, select_.having->position);
    }
    for (std::size_t i = 0; i < query_.order.size(); ++i) {
      query_.order[i].expr =
          over_group_row(query_.order[i].expr, select_.order_by[i].expr.position);
    }
    query_.grouping = std::move(grouping_);
  }

  // DISTINCT is a grouping by all outputs.
  void make_distinct() {
    std::vector<query::SortTerm> order = std::exchange(query_.order, {});
    for (std::size_t i = 0; i < order.size(); ++i) {
      std::optional<Expr> term = query::express_over(order[i].expr, query_.outputs);
      if (!term) {
        fail_at(select_.order_by[i].expr.position, ErrorCode::Schema,
                "with DISTINCT, ORDER BY may use only what is selected");
      }
      order[i].expr = std::move(*term);
    }
    std::vector<Expr> columns = columns_for(query_.outputs);
    if (query_.grouping) {
      const auto inner = std::make_shared<Query>(std::move(query_));
      query_ = {.from = {.subquery = inner}, .outputs = columns};
    }
    query_.grouping = Grouping{std::exchange(query_.outputs, std::move(columns))};
    query_.order = std::move(order);
  }

  void bind_paging() {
    Binder rowless(parameters_);
    if (select_.limit) {
      query_.limit = rowless.bind_input(*select_.limit, "LIMIT");
    }
    if (select_.offset) {
      query_.offset = rowless.bind_input(*select_.offset, "OFFSET");
    }
    if (select_.cursor) {
      query_.before = select_.cursor->before;
      const std::string_view clause = query_.before ? "BEFORE" : "AFTER";
      if (select_.order_by.empty()) {
        fail_at(select_.cursor->token.position, ErrorCode::Syntax,
                fmt::format("{} needs an ORDER BY", clause));
      }
      query_.token = rowless.bind_input(select_.cursor->token, clause);
    }
    if (parameters_ != nullptr) {
      query_.clock_parameter = parameters_->clock_index();
    }
  }

  const ast::Select& select_;
  Parameters* const parameters_;
  const From from_;
  Binder binder_;
  Query query_;
  Grouping grouping_;
  std::vector<std::string> names_;
  std::vector<const ast::SelectItem*> items_;  ///< For each output.
};

}  // namespace

BoundSelect bind_select(const ast::Select& select, const Catalog& catalog, Parameters* parameters) {
  return SelectBinder(select, catalog, parameters).bind();
}

}  // namespace ostraca::sql
