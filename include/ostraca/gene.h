#pragma once

#include <chrono>

#include "ostraca/value.h"

// For programs that make gene IDs themselves: `milliseconds << 23 | gene << 13 | sequence`.

namespace ostraca {

/// The milliseconds count from here unless the table sets `epoch_ms`, so IDs last until 2060.
inline constexpr Timestamp kGeneEpoch = Date(std::chrono::year(2026) / 1 / 1);

/// The gene, 0 to 1023, of rows with this shard key, which must be of its column's type and scale.
int gene_of(ValueView shard_key);

}  // namespace ostraca
