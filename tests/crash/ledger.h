#pragma once

#include <cstdint>

#include "support/results.h"

// A workload in which a writer's rows follow from the number of its commits alone. So that number
// tells whether a commit was lost, and the rows tell whether one was partial.
//
// Commit n of a writer inserts its batch n, moves the rows of a recent batch to other shards,
// deletes an old batch, and records n. A few batches are too large for the log.

namespace ostraca::crash::ledger {

inline constexpr int kWriters = 3;

/// The smallest budget, which makes checkpoints frequent.
inline constexpr Options kOptions = {.shards = 8, .memory = 8 << 20};

void create(const Database& database);

std::int64_t commits_of(const Database& database, int writer);
void commit(const Database& database, int writer, std::int64_t number);

/// Drops and builds an index and a view that nothing else needs.
void rebuild_extras(const Database& database);

test::Lines rows_of(const Database& database, int writer);
test::Lines expected_rows(int writer, std::int64_t commits);

/// The writer's row count by each structure that keeps one.
std::vector<std::int64_t> counts_of(const Database& database, int writer);

}  // namespace ostraca::crash::ledger
