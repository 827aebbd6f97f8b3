#pragma once

#include <string>
#include <vector>

#include "query/operator.h"

namespace ostraca::query {

/// The same operator. If the context measures, it also notes its rows, entries, shards and time,
/// those of its inputs included. Whoever adopts an operator calls this.
OperatorPtr measure(Context& context, OperatorPtr measured);

/// Appends a line for each operator of a plan that has been rehearsed or run, with its inputs
/// indented below it.
void explain(Operator& step, std::size_t depth, std::vector<std::string>& lines);

}  // namespace ostraca::query
