#pragma once

#include <optional>
#include <span>

#include "query/query.h"

namespace ostraca::query {

/// As `express_over`, but it also knows the calendar: a month is a function of a day, and a year of
/// a month.
std::optional<Expr> express_over_groups(const Expr& expr, std::span<const Expr> groups);

/// The query over the distinct values of the columns that it reads, if no aggregate of it is
/// changed by repeats. Bitmap indexes list those values without reading a row.
std::optional<Query> rewrite_onto_distinct_values(const Query& query);

}  // namespace ostraca::query
