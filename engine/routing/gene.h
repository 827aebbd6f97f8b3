#pragma once

#include <atomic>
#include <cstdint>

#include "routing/placement.h"

// A gene ID is `milliseconds << 23 | slot << 13 | sequence`, so it routes by itself.

namespace ostraca::routing {

inline constexpr int kGeneSequenceBits = 13;
inline constexpr int kGeneTimeShift = 23;
/// 2026-01-01, from which IDs last until 2060.
inline constexpr std::int64_t kDefaultEpochMs = 1'767'225'600'000;

inline Slot gene_of(std::int64_t id) {
  return static_cast<Slot>((static_cast<std::uint64_t>(id) >> kGeneSequenceBits) % kSlots);
}

/// `last_tick` holds the milliseconds and the sequence of the last ID. It only grows, so IDs never
/// repeat: when the clock steps back or the sequence runs out, they borrow from the next
/// millisecond.
std::int64_t next_gene_id(std::atomic<std::uint64_t>& last_tick, Timestamp now,
                          std::int64_t epoch_ms, Slot gene);

}  // namespace ostraca::routing
