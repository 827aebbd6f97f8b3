#include "types/in_list.h"

#include <algorithm>
#include <iterator>

#include "types/coercion.h"
#include "types/compare.h"
#include "types/expression_builder.h"

namespace ostraca {
namespace {

void adapt_operands(Expr& subject, std::span<Expr> items) {
  const auto typed = std::find_if(items.begin(), items.end(), [](const Expr& item) {
    return item.type.kind != Type::Null && !is_literal_text(item);
  });
  if (typed != items.end()) {
    adapt_comparand(subject, *typed);
  }
  for (Expr& item : items) {
    adapt_comparand(item, subject);
    check_comparable(subject.type, item.type);
  }
}

/// Whether every value of the subject is of one type, to which `fit` can bring the constants.
bool has_fixed_type(const Expr& subject) {
  const bool is_as_written = subject.type.kind == Type::Decimal && subject.type.precision == 0;
  return subject.type.kind != Type::Null && !is_as_written;
}

void sort_distinct(std::vector<ValueView>& values) {
  std::sort(values.begin(), values.end(),
            [](ValueView left, ValueView right) { return compare(left, right) < 0; });
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace

Expr make_in_list(std::vector<Expr> args) {
  Expr& subject = args.front();
  const std::span<Expr> items = std::span(args).subspan(1);
  if (items.empty()) {
    return make_constant(false);
  }
  adapt_operands(subject, items);

  std::vector<ValueView> constants;
  std::vector<Expr> others;
  for (Expr& item : items) {
    if (item.op != Op::Constant || item.constant.is_null() || !has_fixed_type(subject)) {
      others.push_back(std::move(item));
    } else if (const Fit found = fit(item.constant, subject.type); found.kind == Fit::Kind::Exact) {
      constants.push_back(found.value);
    }
  }
  if (constants.empty() && others.empty()) {
    // No item can match, but an empty list would be false rather than NULL for a NULL subject.
    others.push_back(std::move(items.front()));
  }
  sort_distinct(constants);

  std::vector<Expr> arranged;
  arranged.reserve(1 + constants.size() + others.size());
  arranged.push_back(std::move(subject));
  std::transform(constants.begin(), constants.end(), std::back_inserter(arranged), make_constant);
  std::move(others.begin(), others.end(), std::back_inserter(arranged));
  return make_folded(Op::In, {Type::Boolean}, std::move(arranged),
                     static_cast<std::uint32_t>(constants.size()));
}

ValueView evaluate_in_list(const Expr& expr, const Scope& scope) {
  const ValueView subject = evaluate(expr.args.front(), scope);
  if (subject.is_null()) {
    return {};
  }
  const std::span<const Expr> items = std::span(expr.args).subspan(1);
  const std::span<const Expr> sorted = items.first(expr.index);
  const auto found = std::partition_point(sorted.begin(), sorted.end(), [&](const Expr& item) {
    return compare(item.constant, subject) < 0;
  });
  if (found != sorted.end() && compare(found->constant, subject) == 0) {
    return true;
  }

  bool saw_null = false;
  for (const Expr& item : items.subspan(expr.index)) {
    const ValueView value = evaluate(item, scope);
    if (compare(value, subject) == 0) {
      return true;
    }
    saw_null = saw_null || value.is_null();
  }
  return saw_null ? ValueView() : ValueView(false);
}

}  // namespace ostraca
