#include "query/token.h"

#include "types/hash.h"
#include "types/temporal.h"
#include "types/value_text.h"

namespace ostraca::query {
namespace {

constexpr char kFormat = 1;
constexpr std::size_t kHeadBytes = 2;  // The format, and which side of the key the cut is on.
constexpr std::size_t kTailBytes = 2 * sizeof(std::uint32_t);

std::uint32_t checksum_of(std::string_view bytes) {
  return static_cast<std::uint32_t>(hash_bytes(bytes));
}

[[noreturn]] void fail_damaged_token() {
  fail(ErrorCode::BadToken, "the cursor token is damaged, or is no token at all");
}

bool has_fields_of(std::string_view key, std::span<const SortTerm> order) {
  try {
    for (const SortTerm& term : order) {
      take_key_bytes(key, term.descending);
    }
  } catch (const Error&) {
    return false;
  }
  return key.empty();
}

}  // namespace

TokenCodec::TokenCodec(const Query& query, std::span<const SortTerm> order)
    : order_(order), clock_parameter_(query.clock_parameter) {
  describe(query);
  for (const SortTerm& term : order) {
    describe(term.expr);
    bytes_.push_back(term.descending ? 'd' : 'a');
  }
  shape_hash_ = hash_bytes(bytes_);
}

// All that decides which rows there are, and nothing of LIMIT, OFFSET or how the SQL was spelled.
void TokenCodec::describe(const Query& query) {
  const auto describe_list = [this](const std::vector<Expr>& exprs) {
    put_varint(bytes_, exprs.size());
    std::ranges::for_each(exprs, [this](const Expr& expr) { describe(expr); });
  };
  if (query.from.subquery) {
    describe(*query.from.subquery);
  } else {
    put_sized(bytes_,
              query.from.table != nullptr ? query.from.table->name : query.from.listing->name);
  }
  describe_list(query.filters);
  if (query.grouping) {
    describe_list(query.grouping->groups);
    describe_list(query.grouping->having);
    for (const Aggregate& aggregate : query.grouping->aggregates) {
      put_varint(bytes_, 2 * raw(aggregate.kind) + (aggregate.distinct ? 1 : 0));
      describe(aggregate.argument);
    }
  }
  describe_list(query.outputs);
}

void TokenCodec::describe(const Expr& expr) {
  walk(expr, [this](const Expr& part) {
    // A value counts the same whether it is written out or given as a parameter.
    if (part.op == Op::Constant || part.op == Op::Parameter) {
      put_varint(bytes_, raw(Op::Constant));
      if (part.op == Op::Constant || part.index != clock_parameter_) {
        values_.push_back(&part);
      }
      return;
    }
    put_varint(bytes_, raw(part.op));
    put_varint(bytes_, part.args.size());
    put_varint(bytes_, part.index);
    put_varint(bytes_, raw(part.type.kind) << CHAR_BIT | part.type.scale);
  });
}

std::uint32_t TokenCodec::fingerprint(const ValueView* parameters) {
  bytes_.clear();
  for (const Expr* leaf : values_) {
    const ValueView value = evaluate(*leaf, {nullptr, parameters});
    append_key(bytes_, value.type() == Type::Date ? temporal::to_timestamp(value) : value);
    bytes_.push_back(static_cast<char>(value.type() == Type::Decimal ? value.decimal().scale : 0));
  }
  return static_cast<std::uint32_t>(hash_bytes(bytes_, shape_hash_));
}

std::string TokenCodec::encode(const Cut& cut, const ValueView* parameters) {
  const std::uint32_t query = fingerprint(parameters);
  bytes_ = {kFormat, static_cast<char>(cut.after)};
  bytes_.append(cut.key).append(bytes_of(query));
  bytes_.append(bytes_of(checksum_of(bytes_)));
  return to_hex(bytes_);
}

void TokenCodec::decode(std::string_view token, const ValueView* parameters, Cut& cut) {
  const std::uint32_t query = fingerprint(parameters);
  if (!from_hex(token, bytes_) || bytes_.size() < kHeadBytes + kTailBytes) {
    fail_damaged_token();
  }
  const std::string_view signed_part(bytes_.data(), bytes_.size() - sizeof(std::uint32_t));
  if (!bytes_.ends_with(bytes_of(checksum_of(signed_part)))) {
    fail_damaged_token();
  }
  if (bytes_[0] != kFormat) {
    fail(ErrorCode::BadToken, "the cursor token comes from a newer version of Ostraca");
  }
  if (!signed_part.ends_with(bytes_of(query))) {
    fail(ErrorCode::BadToken, "the cursor token belongs to another query, or to other parameters");
  }
  cut.after = bytes_[1] != 0;
  cut.key.assign(bytes_, kHeadBytes, bytes_.size() - kHeadBytes - kTailBytes);
  if (!cut.key.empty() && !has_fields_of(cut.key, order_)) {
    fail_damaged_token();
  }
}

}  // namespace ostraca::query
