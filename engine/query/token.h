#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "query/operator.h"

namespace ostraca::query {

/// Writes and reads one query's cursor tokens.
///
/// A token is the hexadecimal of a format number, a cut, a fingerprint of the query with its
/// parameters, and a checksum. It names no shard, index or plan, so it outlives all of them.
class TokenCodec {
 public:
  /// `order` is the query's complete order. Borrows both.
  TokenCodec(const Query& query, std::span<const SortTerm> order);

  std::string encode(const Cut& cut, const ValueView* parameters);
  /// Throws `BadToken`.
  void decode(std::string_view token, const ValueView* parameters, Cut& cut);

 private:
  void describe(const Query& query);
  void describe(const Expr& expr);
  std::uint32_t fingerprint(const ValueView* parameters);

  const std::span<const SortTerm> order_;
  const std::optional<std::uint32_t> clock_parameter_;
  std::uint64_t shape_hash_ = 0;
  std::vector<const Expr*> values_;
  std::string bytes_;
};

}  // namespace ostraca::query
