#include "sql/bind_select.h"
#include "sql/binder.h"
#include "sql/row_input.h"
#include "sql/write.h"
#include "types/expression_builder.h"

namespace ostraca::sql {
namespace {

class Insert final : public Write {
 public:
  Insert(const ast::Insert& insert, const Compilation& compilation)
      : context_(compilation.context),
        input_(compilation.catalog, require_writable_table(*compilation.catalog, insert.table),
               insert.columns, context_.store->sequences()),
        row_(input_.columns().size()) {
    if (insert.select) {
      bind_query(*insert.select, compilation);
      return;
    }
    Binder binder(&compilation.parameters);
    const std::vector<std::vector<ast::Expr>> all_defaults(
        insert.rows.empty() ? 1 : 0, std::vector(row_.size(), ast::Expr{ast::ExprKind::Default}));
    values_.reserve(insert.rows.size() * row_.size());
    for (const std::vector<ast::Expr>& row : insert.rows.empty() ? all_defaults : insert.rows) {
      input_.check_width(row.size(), row.front().position);
      positions_.push_back(insert.rows.empty() ? insert.table.position : row.front().position);
      for (std::size_t i = 0; i < row.size(); ++i) {
        const bool is_default = row[i].kind == ast::ExprKind::Default;
        values_.push_back(is_default ? default_of(i, compilation.parameters)
                                     : binder.bind_input(row[i], "VALUES"));
      }
    }
  }

  std::string describe() const override { return "Insert into table " + input_.table().name; }

  std::optional<Outcome> apply(txn::Transaction& transaction) override {
    const Timestamp now = context_.store->system().now();
    Outcome outcome;
    const auto insert = [&](const ValueView* row) {
      if (const std::optional<std::int64_t> key = input_.insert(row, now, transaction.writer())) {
        outcome.generated_key = key;
      }
      ++outcome.changed;
    };
    if (plan_) {
      return for_each_row(transaction, insert) ? std::optional(outcome) : std::nullopt;
    }
    auto value = values_.begin();
    for (const std::uint32_t position : positions_) {
      context_.monitor->check();
      transaction.spill_if_full();
      scratch_.reset();
      at_position(position, [&] {
        std::ranges::generate(
            row_, [&] { return evaluate(*value++, context_.scope(nullptr, scratch_)); });
        insert(row_.data());
      });
    }
    return outcome;
  }

 private:
  const catalog::Column& column(std::size_t given) const {
    return input_.table().columns[input_.columns()[given]];
  }

  Expr default_of(std::size_t given, Parameters& parameters) const {
    Expr value = column(given).default_value.value_or(Expr());
    walk(value, [&](Expr& part) {
      if (part.op == Op::Parameter) {
        part = parameters.clock();
      }
    });
    return value;
  }

  void bind_query(const ast::Select& select, const Compilation& compilation) {
    query::Query query = bind_select(select, *compilation.catalog, &compilation.parameters).query;
    const std::uint32_t position = select.items.front().expr.position;
    input_.check_width(query.outputs.size(), position);
    for (std::size_t i = 0; i < row_.size(); ++i) {
      assign_to(input_.table(), column(i), query.outputs[i], position);
    }
    plan_.emplace(std::move(query), *compilation.catalog, context_,
                  query::PlanOptions{compilation.shortcuts, true});
  }

  query::Context& context_;
  RowInput input_;
  std::vector<Expr> values_;              ///< Row after row.
  std::vector<std::uint32_t> positions_;  ///< Of each row, so that an error shows which it was.
  std::vector<ValueView> row_;
  Arena scratch_;
};

}  // namespace

std::unique_ptr<Write> compile_write(const ast::Insert& insert, const Compilation& compilation) {
  return std::make_unique<Insert>(insert, compilation);
}

}  // namespace ostraca::sql
