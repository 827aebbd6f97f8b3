// Operators that take one row at a time and keep none.

#include "query/operators.h"
#include "types/expression_builder.h"

namespace ostraca::query {
namespace {

class ListingScan final : public Operator {
 public:
  ListingScan(Context& context, const Listing& listing)
      : Operator(context), listing_(listing), row_(listing.column_types.size() + 1) {}

  void open(const Window& window) override {
    rows_ = listing_.rows(context_);
    position_ = window.offset;
  }

  const ValueView* next() override {
    if (position_ >= rows_.size()) {
      return nullptr;
    }
    std::ranges::copy(rows_[position_++], row_.begin());
    return row_.data();
  }

  void close() override { rows_ = {}; }
  std::string describe() override { return "List " + listing_.name; }
  std::vector<std::string> column_names() override { return listing_.column_names; }

 private:
  const Listing& listing_;
  std::vector<std::vector<Value>> rows_;
  std::size_t position_ = 0;
  std::vector<ValueView> row_;  ///< Never empty, since a null row means the end.
};

// A list of constants is searched, but a list of parameters would be walked for each row.
bool is_long_parameter_list(const Expr& expr) {
  constexpr std::size_t kLongestWalk = 8;
  return expr.op == Op::In && expr.args.size() > expr.index + kLongestWalk;
}

class Filter final : public Operator {
 public:
  Filter(Context& context, OperatorPtr input, Conditions conditions)
      : Operator(context, std::move(input)), written_(std::move(conditions)), tested_(written_) {
    for (const Expr* condition : written_) {
      walk(*condition,
           [this](const Expr& part) { has_long_lists_ |= is_long_parameter_list(part); });
    }
  }

  void open(const Window& window) override {
    if (has_long_lists_) {
      fill_in_long_lists();
    }
    input_->open(
        {window.start, window.backward, 0, std::min(window.limit + window.offset, kNoLimit)});
    skip(window.offset);
  }

  const ValueView* next() override {
    while (const ValueView* row = input_->next()) {
      scratch_.reset();
      const Scope scope = context_.scope(row, scratch_);
      if (std::ranges::all_of(tested_,
                              [&](const Expr* condition) { return holds(*condition, scope); })) {
        return row;
      }
    }
    return nullptr;
  }

  std::string describe() override { return "Filter " + describe_all(written_, column_names()); }

 private:
  void fill_in_long_lists() {
    filled_in_.clear();
    for (const Expr* condition : written_) {
      walk(filled_in_.emplace_back(*condition), [this](Expr& part) {
        if (!is_long_parameter_list(part)) {
          return;
        }
        for (Expr& item : std::span(part.args).subspan(1)) {
          if (item.op == Op::Parameter) {
            item = make_constant(context_.parameters[item.index]);
          }
        }
        part = make_operation(Op::In, std::move(part.args));
      });
    }
    tested_ = borrow(filled_in_);
  }

  const Conditions written_;
  Conditions tested_;
  bool has_long_lists_ = false;
  std::vector<Expr> filled_in_;
  Arena scratch_;
};

class Projection final : public Operator {
 public:
  Projection(Context& context, OperatorPtr input, std::span<const Expr> outputs)
      : Operator(context, std::move(input)), outputs_(outputs), row_(outputs.size() + 1) {}

  void open(const Window& window) override { input_->open(window); }
  bool has_next() override { return input_->has_next(); }

  const ValueView* next() override {
    const ValueView* row = input_->next();
    if (row == nullptr) {
      return nullptr;
    }
    scratch_.reset();
    const Scope scope = context_.scope(row, scratch_);
    std::ranges::transform(outputs_, row_.begin(),
                           [&](const Expr& output) { return evaluate(output, scope); });
    return row_.data();
  }

  std::string describe() override { return {}; }

  std::vector<std::string> column_names() override {
    const std::vector<std::string> input_names = input_->column_names();
    std::vector<std::string> names(outputs_.size());
    std::ranges::transform(outputs_, names.begin(), [&](const Expr& output) {
      return ostraca::describe(output, input_names);
    });
    return names;
  }

 private:
  const std::span<const Expr> outputs_;
  std::vector<ValueView> row_;
  Arena scratch_;
};

bool is_identity(std::span<const Expr> outputs) {
  std::uint32_t position = 0;
  return std::ranges::all_of(outputs, [&](const Expr& output) {
    return output.op == Op::Column && output.index == position++;
  });
}

}  // namespace

OperatorPtr make_listing(Context& context, const Listing& listing) {
  return std::make_unique<ListingScan>(context, listing);
}

OperatorPtr make_filter(Context& context, OperatorPtr input, Conditions conditions) {
  return conditions.empty()
             ? std::move(input)
             : std::make_unique<Filter>(context, std::move(input), std::move(conditions));
}

OperatorPtr make_projection(Context& context, OperatorPtr input, std::span<const Expr> outputs) {
  return is_identity(outputs) ? std::move(input)
                              : std::make_unique<Projection>(context, std::move(input), outputs);
}

}  // namespace ostraca::query
