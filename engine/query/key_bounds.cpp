#include "query/key_bounds.h"

#include "types/compare.h"

namespace ostraca::query {
namespace {

// Lists on several fields multiply. Past this, the later ones are left to a filter.
constexpr std::size_t kMostCombinations = 4096;

// An upper bound on the ranges that a condition yields.
std::size_t count_nodes(const Conditions& conditions) {
  std::size_t nodes = 0;
  for (const Expr* condition : conditions) {
    walk(*condition, [&](const Expr& /*part*/) { ++nodes; });
  }
  return nodes;
}

}  // namespace

KeyBounds::KeyBounds(std::span<const Field> fields, const Conditions& conditions)
    : unsettled_(conditions) {
  for (const Field& field : fields) {
    Part part{field};
    std::ranges::copy_if(
        conditions, std::back_inserter(part.conditions), [&](const Expr* condition) {
          return restriction_of(*condition, field.column).shape != Restriction::Anything;
        });
    if (part.conditions.empty()) {
      break;
    }
    const Restriction restriction = restriction_of(part.conditions, field.column);
    const bool is_listed = restriction.shape == Restriction::Points;
    const std::size_t factor =
        is_listed ? restriction.points : count_nodes(part.conditions) / 8 + 1;
    if (most_prefixes_ > 1 && factor > 1 && most_prefixes_ * factor > kMostCombinations) {
      break;
    }
    std::erase_if(unsettled_, [&](const Expr* condition) {
      return restriction_of(*condition, field.column).exact;
    });
    part.equal_to =
        part.conditions.size() == 1 ? equal_operand(*part.conditions[0], field.column) : nullptr;
    parts_.push_back(std::move(part));
    if (!is_listed) {
      break;
    }
    ++listed_fields_;
    most_prefixes_ *= factor;
    single_fields_ += most_prefixes_ == 1 ? 1 : 0;
  }
}

Conditions KeyBounds::used() const {
  Conditions all;
  for (const Part& part : parts_) {
    for (const Expr* condition : part.conditions) {
      intern(all, condition);
    }
  }
  return all;
}

std::span<KeyRange> KeyBounds::compute(const Scope& scope) {
  ranges_.resize(1);
  ranges_[0].low.clear();
  for (const Part& part : parts_) {
    if (part.equal_to == nullptr) {
      extend_by_ranges(part, scope);
    } else if (!extend_by_equality(part, scope)) {
      return {};
    }
  }
  if (listed_fields_ == parts_.size()) {
    for (KeyRange& range : ranges_) {
      range.high.assign(range.low).push_back(kAfterKeys.front());
    }
  }
  return ranges_;
}

// The common case, which allocates nothing.
bool KeyBounds::extend_by_equality(const Part& part, const Scope& scope) {
  const ValueView value = evaluate(*part.equal_to, scope);
  if (value.is_null()) {
    return false;
  }
  const Fit found = fit(value, part.field.type);
  for (KeyRange& range : ranges_) {
    append_key(range.low, found.value, part.field.descending);
  }
  return found.kind == Fit::Kind::Exact;
}

void KeyBounds::extend_by_ranges(const Part& part, const Scope& scope) {
  const ValueRanges values = ranges_of(part.conditions, part.field, scope);
  std::vector<KeyRange> extended;
  extended.reserve(ranges_.size() * values.size());
  for (const KeyRange& prefix : ranges_) {
    for (const KeyRange& value : values) {
      extended.push_back({prefix.low + value.low, prefix.low + value.high});
    }
  }
  ranges_ = std::move(extended);
}

}  // namespace ostraca::query
