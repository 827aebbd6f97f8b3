#include "sql/bind_select.h"
#include "sql/definitions.h"
#include "types/expression_builder.h"

namespace ostraca::sql {
namespace {

using catalog::View;

void check_maintainable(const ast::CreateView& create, const query::Query& query) {
  const ast::Select& select = create.select;
  const auto refuse_if = [&](bool refused, std::string_view reason) {
    if (refused) {
      fail_at(create.name.position, ErrorCode::Unsupported,
              fmt::format("view {} cannot be maintained: {}", create.name.text, reason));
    }
  };
  refuse_if(query.from.subquery != nullptr,
            "DISTINCT over aggregates would compare groups with each other");
  refuse_if(query.from.table == nullptr || query.from.table->view,
            "it must read a table, not a view or a system table");
  refuse_if(!query.grouping,
            "it has no GROUP BY and no aggregate, so it keeps no totals; an index with INCLUDE "
            "keeps copies of rows");
  refuse_if(
      select.having.has_value(),
      "HAVING would discard totals that later changes need; filter the view when you read it");
  refuse_if(select.limit || select.offset || select.cursor,
            "LIMIT and OFFSET would discard groups that later changes need; index the view and "
            "limit its readers");
  refuse_if(!select.order_by.empty(),
            "ORDER BY gives a stored view no order; index the view instead");
}

/// The view's aggregates begin with COUNT(*), so the query's results move.
Expr over_view_row(const Expr& output, const query::Grouping& grouping, View& view) {
  const auto move_result = [&](const Expr& part) -> std::optional<Expr> {
    if (part.op != Op::Column || part.index < view.groups.size()) {
      return part.op == Op::Column ? std::optional(part) : std::nullopt;
    }
    const Aggregate& aggregate = grouping.aggregates[part.index - view.groups.size()];
    return make_column(view.result_column(query::intern(view.aggregates, aggregate)), part.type);
  };
  return query::substitute(output, move_result).value();
}

void add_columns(const View& view, const Table& source, Table& table) {
  const std::vector<std::string> names = source.column_names();
  for (const Expr& group : view.groups) {
    table.key.push_back(table.add_column({describe(group, names), group.type}));
  }
  for (const Aggregate& aggregate : view.aggregates) {
    table.add_column({describe(aggregate, names), aggregate.type});
  }
  for (const Expr& output : view.computed) {
    table.add_column({{}, output.type});
  }
  for (const Aggregate& aggregate : view.aggregates) {
    table.add_column({describe(aggregate, names), {Type::Blob}});
  }
  table.add_bookkeeping_columns();
}

}  // namespace

StructureId define_view(const ast::CreateView& create, Catalog& catalog) {
  check_new_name(catalog, create.name);
  BoundSelect bound = bind_select(create.select, catalog, nullptr);
  query::Query& query = bound.query;
  check_maintainable(create, query);
  const Table& source = *query.from.table;
  View view{source.id, query.filters, query.grouping->groups, {Aggregate::count_rows()}};
  view.select_text = create.select_text;
  for (Expr& output : query.outputs) {
    output = over_view_row(output, *query.grouping, view);
  }

  std::vector<std::uint32_t> shown;
  for (const Expr& output : query.outputs) {
    if (output.op == Op::Column && std::ranges::find(shown, output.index) == shown.end()) {
      shown.push_back(output.index);
    } else {
      shown.push_back(view.computed_column(view.computed.size()));
      view.computed.push_back(output);
    }
  }
  Table table{.name = create.name.text, .building = true};
  add_columns(view, source, table);
  for (std::size_t i = 0; i < shown.size(); ++i) {
    if (table.find_column(bound.names[i])) {
      fail_at(create.name.position, ErrorCode::Schema,
              fmt::format("the view has two columns named {}; rename one with AS", bound.names[i]));
    }
    table.columns[shown[i]].name = bound.names[i];
    table.visible.push_back(shown[i]);
  }
  table.placement.columns = table.key;
  table.view = std::move(view);
  catalog.allot_structures(table);
  return catalog.tables.emplace_back(std::move(table)).id;
}

}  // namespace ostraca::sql
