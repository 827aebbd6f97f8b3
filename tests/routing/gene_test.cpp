#include "routing/gene.h"

#include <set>

#include "storage/threads.h"
#include "support/errors.h"

namespace ostraca::test {
namespace {

using routing::kDefaultEpochMs;

struct Generator {
  std::int64_t next(std::int64_t elapsed_ms, Slot gene = Slot{5}) {
    const Timestamp now{std::chrono::milliseconds(kDefaultEpochMs + elapsed_ms)};
    return routing::next_gene_id(last_tick, now, epoch_ms, gene);
  }

  std::atomic<std::uint64_t> last_tick = 0;
  std::int64_t epoch_ms = kDefaultEpochMs;
};

TEST_CASE_METHOD(Generator, "an ID is the time, the gene and a sequence") {
  CHECK(next(1000, Slot{1023}) == (1000L << 23 | 1023 << 13 | 0));
  CHECK(next(1000, Slot{7}) == (1000L << 23 | 7 << 13 | 1));
  CHECK(routing::gene_of(next(2000, Slot{1023})) == Slot{1023});
}

TEST_CASE_METHOD(Generator, "IDs keep growing when the clock steps back or stands still") {
  std::int64_t last = next(1000);
  for (int i = 0; i < 20'000; ++i) {
    const std::int64_t id = next(i % 2 == 0 ? 1000 : 900);
    REQUIRE(id > std::exchange(last, id));
    REQUIRE(routing::gene_of(id) == Slot{5});
  }
}

TEST_CASE_METHOD(Generator, "IDs are positive before the epoch, and run out with an error") {
  constexpr std::int64_t kLastMs = (1L << 40) - 1;
  CHECK(next(-1000, Slot{0}) > 0);
  CHECK(next(kLastMs, Slot{1023}) > 0);
  check_error(ErrorCode::Overflow, "run out", [&] { next(kLastMs + 1); });

  epoch_ms = GENERATE(kDefaultEpochMs - (1L << 51), INT64_MIN);
  check_error(ErrorCode::Overflow, "run out", [&] { next(0); });
}

TEST_CASE_METHOD(Generator, "threads never get the same ID") {
  std::vector<std::int64_t> ids(40'000);
  storage::parallel_for(ids.size(), 4, [&](std::size_t i) { ids[i] = next(1000); });
  CHECK(std::set(ids.begin(), ids.end()).size() == ids.size());
}

}  // namespace
}  // namespace ostraca::test
