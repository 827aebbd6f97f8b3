#include "admin/verify.h"
#include "query/plan.h"
#include "types/accumulator.h"
#include "types/expression_builder.h"
#include "types/record.h"

namespace ostraca::admin {
namespace {

using catalog::Catalog;
using catalog::Table;

class ViewCheck {
 public:
  ViewCheck(query::Context& context, const Catalog& catalog, const Table& table, Findings& findings)
      : context_(context),
        catalog_(catalog),
        table_(table),
        view_(*table.view),
        key_fields_(table.key_fields()),
        audit_(context, findings) {}

  void run() {
    audit_.watch(table_.id);
    audit_.watch(view_.counted_values);
    expect_groups();
    for (std::size_t i = 0; i < view_.aggregates.size(); ++i) {
      if (view_.aggregates[i].distinct || view_.aggregates[i].is_extreme()) {
        expect_counted_values(i);
      }
    }
    compare_groups();
    audit_.compare(
        {view_.counted_values, "counted values of view " + table_.name, &table_, key_fields_});
  }

 private:
  /// Calls `visit(row, shard)` for each group row, with `key_` set to the view's key for it.
  template <class Visit>
  void for_each_group(query::Grouping grouping, const Visit& visit) {
    query::Query query{.from = {catalog_.find_table(view_.source)},
                       .filters = view_.filters,
                       .grouping = std::move(grouping)};
    for (const Field& field : fields_of(query.row_types())) {
      query.outputs.push_back(make_column(field.column, field.type));
    }
    query::Plan plan(std::move(query), catalog_, context_, {.shortcuts = false});
    plan.open();
    while (const ValueView* row = plan.next()) {
      key_.clear();
      value_.clear();
      text_.reset();
      append_key(key_, key_fields_, row);
      visit(row, catalog_.slots[routing::slot_of_key(key_)]);
    }
  }

  // A group is compared as each result twice, once for the stored state, then the computed outputs.
  void expect_groups() {
    for_each_group({view_.groups, view_.aggregates}, [this](const ValueView* row, ShardId shard) {
      for (std::size_t i = 0; i < view_.aggregates.size(); ++i) {
        append_key(value_, row[view_.result_column(i)]);
        append_key(value_, row[view_.result_column(i)]);
      }
      for (const Expr& output : view_.computed) {
        append_key(value_, evaluate(output, {row, nullptr, &text_}));
      }
      audit_.expect({table_.id, shard}, key_, value_);
    });
  }

  void compare_groups() {
    const table::EntryDecoder decoder(table_);
    std::vector<ValueView> row(table_.columns.size());
    audit_.compare({table_.id, "view " + table_.name, &table_, key_fields_},
                   [&](const storage::EntryView& stored, const EntryVisitor& match) {
                     value_.clear();
                     text_.reset();
                     decoder.decode(stored, row.data(), text_);
                     for (std::size_t i = 0; i < view_.aggregates.size(); ++i) {
                       append_key(value_, row[view_.result_column(i)]);
                       append_result_of_state(view_.aggregates[i], row[view_.partial_column(i)]);
                     }
                     for (std::size_t i = 0; i < view_.computed.size(); ++i) {
                       append_key(value_, row[view_.computed_column(i)]);
                     }
                     match({stored.key, value_});
                   });
  }

  void append_result_of_state(const Aggregate& aggregate, ValueView state) {
    try {
      Accumulator total;
      total.merge(aggregate, state);
      append_key(value_, total.result(aggregate));
    } catch (const Error&) {
      value_.append(kAfterKeys);  // Unlike any result, so the group is reported.
    }
  }

  void expect_counted_values(std::size_t aggregate) {
    query::Grouping by_value{view_.groups, {Aggregate::count_rows()}};
    by_value.groups.push_back(view_.aggregates[aggregate].argument);
    for_each_group(std::move(by_value), [&](const ValueView* row, ShardId shard) {
      if (const ValueView* value = row + view_.groups.size(); !value->is_null()) {
        append_key(key_, aggregate);
        append_key(key_, value[0]);
        put_varint(value_, value[1].integer());
        audit_.expect({view_.counted_values, shard}, key_, value_);
      }
    });
  }

  query::Context& context_;
  const Catalog& catalog_;
  const Table& table_;
  const catalog::View& view_;
  const std::vector<Field> key_fields_;
  Audit audit_;
  std::string key_;
  std::string value_;
  Arena text_;
};

}  // namespace

void verify_view(query::Context& context, const Catalog& catalog, const Table& view_table,
                 Findings& findings) {
  ViewCheck(context, catalog, view_table, findings).run();
}

}  // namespace ostraca::admin
