// UPDATE and DELETE. Each reads its rows from a snapshot that its own writes leave unchanged, so it
// never meets a row twice.

#include "query/value_ranges.h"
#include "sql/binder.h"
#include "sql/write.h"
#include "table/row_writer.h"
#include "types/expression_builder.h"

namespace ostraca::sql {
namespace {

class RowChanger : public Write {
 protected:
  RowChanger(const ast::Name& name, const std::optional<ast::Expr>& where,
             const Compilation& compilation)
      : table_(require_writable_table(*compilation.catalog, name)),
        rows_(compilation.catalog, table_, compilation.context.store->sequences()),
        before_(table_.columns.size()) {
    query::Query query{.from = {&table_}};
    if (where) {
      Binder(&compilation.parameters, &table_).bind_condition(*where, "WHERE", query.filters);
    }
    for (std::uint32_t column = 0; column < before_.size(); ++column) {
      query.outputs.push_back(make_column(column, table_.columns[column].type));
    }
    plan_.emplace(std::move(query), *compilation.catalog, compilation.context,
                  query::PlanOptions{compilation.shortcuts});
  }

  /// Calls `change` with `before_` set to each matching row.
  template <class Change>
  std::optional<Outcome> change_rows(txn::Transaction& transaction, const Change& change) {
    Outcome outcome;
    const bool finished = for_each_row(transaction, [&](const ValueView* row) {
      std::copy_n(row, before_.size(), before_.begin());
      change();
      ++outcome.changed;
    });
    return finished ? std::optional(outcome) : std::nullopt;
  }

  const Table& table_;
  const table::RowWriter rows_;
  table::RowWriter::Buffers buffers_;
  std::vector<ValueView> before_;
};

class Delete final : public RowChanger {
 public:
  Delete(const ast::Delete& erase, const Compilation& compilation)
      : RowChanger(erase.table, erase.where, compilation) {}

  std::string describe() const override { return "Delete from table " + table_.name; }

  std::optional<Outcome> apply(txn::Transaction& transaction) override {
    return change_rows(
        transaction, [&] { rows_.write(before_.data(), nullptr, transaction.writer(), buffers_); });
  }
};

class Update final : public RowChanger {
 public:
  Update(const ast::Update& update, const Compilation& compilation)
      : RowChanger(update.table, update.where, compilation), context_(compilation.context) {
    std::vector<ast::Name> names(update.assignments.size());
    std::ranges::transform(update.assignments, names.begin(), &ast::Assignment::column);
    columns_ = require_columns(table_, names);
    Binder binder(&compilation.parameters, &table_);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const ast::Expr& value = update.assignments[i].value;
      values_.push_back(binder.bind_input(value, "SET"));
      assign_to(table_, table_.columns[columns_[i]], values_.back(), value.position);
    }
    const query::Conditions filters = query::borrow(plan_->query().filters);
    const bool has_one_row = std::ranges::all_of(table_.key, [&](std::uint32_t column) {
      return query::restriction_of(filters, column).is_single();
    });
    takes_two_passes_ = !has_one_row && changes_unique_values();
  }

  std::string describe() const override { return "Update table " + table_.name; }

  std::optional<Outcome> apply(txn::Transaction& transaction) override {
    if (!takes_two_passes_) {
      return change_rows(transaction, [&] {
        rows_.write(before_.data(), assign(), transaction.writer(), buffers_);
      });
    }
    // Uniqueness holds for the statement as a whole, so all old keys go before any new one comes.
    const auto change = [this] { return rows_.describe(before_.data(), assign(), buffers_); };
    if (!change_rows(transaction,
                     [&] { rows_.retract(change(), transaction.writer(), buffers_); })) {
      return std::nullopt;
    }
    return change_rows(transaction,
                       [&] { rows_.install(change(), transaction.writer(), buffers_); });
  }

 private:
  bool changes_unique_values() const {
    const auto is_assigned = [this](std::uint32_t column) {
      return std::ranges::find(columns_, column) != columns_.end();
    };
    return std::ranges::any_of(table_.key, is_assigned) ||
           std::ranges::any_of(table_.indexes, [&](const Index& index) {
             return index.unique && std::ranges::any_of(index.columns, is_assigned, &Field::column);
           });
  }

  ValueView* assign() {
    scratch_.reset();
    after_ = before_;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      after_[columns_[i]] = evaluate(values_[i], context_.scope(before_.data(), scratch_));
    }
    rows_.convert(after_.data(), buffers_);
    return after_.data();
  }

  const query::Context& context_;
  std::vector<std::uint32_t> columns_;
  std::vector<Expr> values_;
  bool takes_two_passes_ = false;
  std::vector<ValueView> after_;
  Arena scratch_;
};

}  // namespace

std::unique_ptr<Write> compile_write(const ast::Update& update, const Compilation& compilation) {
  return std::make_unique<Update>(update, compilation);
}

std::unique_ptr<Write> compile_write(const ast::Delete& erase, const Compilation& compilation) {
  return std::make_unique<Delete>(erase, compilation);
}

}  // namespace ostraca::sql
