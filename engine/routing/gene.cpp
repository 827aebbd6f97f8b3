#include "routing/gene.h"

#include <algorithm>

#include "types/fail.h"

namespace ostraca::routing {

std::int64_t next_gene_id(std::atomic<std::uint64_t>& last_tick, Timestamp now,
                          std::int64_t epoch_ms, Slot gene) {
  constexpr std::uint64_t kMostMilliseconds = std::uint64_t{1} << (63 - kGeneTimeShift);
  const std::int64_t now_ms =
      std::chrono::floor<std::chrono::milliseconds>(now).time_since_epoch().count();
  const auto elapsed = static_cast<std::uint64_t>(
      std::clamp<Int128>(Int128{now_ms} - epoch_ms, 0, kMostMilliseconds));
  std::uint64_t last = last_tick.load();
  std::uint64_t tick = 0;
  do {
    tick = std::max(last + 1, elapsed << kGeneSequenceBits);
    if (tick >> kGeneSequenceBits >= kMostMilliseconds) {
      fail(ErrorCode::Overflow,
           "gene IDs have run out: more than 2^40 milliseconds have passed since epoch_ms = {}",
           epoch_ms);
    }
  } while (!last_tick.compare_exchange_weak(last, tick));
  const std::uint64_t sequence = tick % (1 << kGeneSequenceBits);
  return static_cast<std::int64_t>((tick >> kGeneSequenceBits << kGeneTimeShift) |
                                   std::uint64_t{raw(gene)} << kGeneSequenceBits | sequence);
}

}  // namespace ostraca::routing
