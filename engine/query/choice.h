#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "query/operator.h"

namespace ostraca::query {

/// One way to answer a query, and what it costs in about nanoseconds.
struct Candidate {
  OperatorPtr root;
  /// The entries that it would visit to the end, under this run's parameters and snapshot; nothing
  /// if it cannot serve this run.
  std::function<std::optional<std::uint64_t>()> entries;
  /// The table of which `entries` is at least the number of matching rows, if there is one.
  const Table* bounds_matches_of = nullptr;

  double entry_cost = 0;
  double match_cost = 0;
  bool streams = true;     ///< It stops when the caller does.
  bool rejects = false;    ///< Not every entry is a match.
  bool dominates = false;  ///< No other way is worth comparing.

  /// Builds the same operators again for another thread, if they can read a portion.
  std::function<OperatorPtr(Context&)> make_again;
};

/// Picks the cheapest candidate for each run, by exact counts rather than statistics. The promising
/// ones come first, since it stops at one that costs less than looking further. At least one
/// can always serve.
OperatorPtr make_choice(Context& context, std::vector<Candidate> candidates);

}  // namespace ostraca::query
