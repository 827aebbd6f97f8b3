#include "storage/page_cache.h"

#include <deque>

#include "storage/model.h"
#include "support/catch.h"

namespace ostraca::test {
namespace {

using storage::PagePin;

/// Pages of about 4 KiB, now and then far larger, that tell their own number.
struct Cached {
  static storage::PageId id_of(std::int64_t number) {
    return storage::page_id(static_cast<ShardId>(number % 7), number);
  }

  static std::string filler(std::int64_t number) {
    const std::size_t size = number % 500 == 499 ? 300'000 : 3000 + number % 2000;
    std::string bytes(size, static_cast<char>(number));
    return bytes;
  }

  static bool is_intact(const PagePin& page, std::int64_t number) {
    return page->lower_bound(key_of(number)) == 0 && page->entry(0).key == key_of(number) &&
           page->entry(0).value == filler(number);
  }

  PagePin load(std::int64_t number) {
    if (PagePin found = cache.find(id_of(number))) {
      return found;
    }
    ++misses;
    storage::PackedEntries entries;
    entries.add(key_of(number), filler(number));
    return cache.add(id_of(number), entries.bytes(), entries.count());
  }

  void load_each(std::int64_t from, std::int64_t to) {
    for (std::int64_t number = from; number < to; ++number) {
      load(number);
    }
  }

  storage::MemoryBudget budget{kMinMemoryBytes};
  storage::PageCache cache{budget};
  std::atomic<std::size_t> misses = 0;
};

TEST_CASE_METHOD(Cached, "a scan stays within the budget and spares the pages in regular use") {
  constexpr std::int64_t kHot = 100;
  constexpr std::int64_t kScanned = 8000;
  for (std::int64_t from = kHot; from < kHot + kScanned; from += 200) {
    load_each(0, kHot);
    load_each(from, from + 200);
    REQUIRE(budget.used() <= budget.limit());
  }
  CHECK(misses < kScanned + 2 * kHot);
}

TEST_CASE_METHOD(Cached, "the cache gives way to other uses of memory") {
  load_each(0, 3000);
  REQUIRE(budget.used() > budget.limit() * 3 / 4);
  storage::Charge other(budget);
  other.set(budget.limit() / 2);
  CHECK(budget.used() <= budget.limit());
}

TEST_CASE_METHOD(Cached, "a pinned or detached page outlives its eviction") {
  const PagePin pinned = load(0);
  load_each(1, 100);
  PagePin detached = load(100);
  detached.detach();
  load_each(101, 6000);

  CHECK_FALSE(cache.find(id_of(0)));
  CHECK(is_intact(pinned, 0));
  CHECK(is_intact(detached, 100));
}

TEST_CASE_METHOD(Cached, "the memory of forgotten pages is reused before the budget is full") {
  load_each(0, 100);
  for (std::int64_t number = 100; number < 5000; ++number) {
    load(number);
    const storage::PageId id = id_of(number);
    cache.forget({&id, 1});
    REQUIRE_FALSE(cache.find(id));
  }
  CHECK(budget.used() < budget.limit() / 2);
  misses = 0;
  load_each(0, 100);
  CHECK(misses == 0);
}

TEST_CASE_METHOD(Cached, "threads that load, hold and forget pages under pressure see them whole") {
  constexpr std::size_t kThreads = 6;
  std::atomic<std::size_t> broken = 0;
  storage::parallel_for(kThreads, kThreads, [&](std::size_t thread) {
    Dice dice{std::mt19937_64(thread)};
    storage::Charge other(budget);
    std::deque<std::pair<PagePin, std::int64_t>> held;
    for (int turn = 0; turn < 10'000; ++turn) {
      const auto number = static_cast<std::int64_t>(dice.below(dice.one_in(2) ? 50 : 5000));
      held.emplace_back(load(number), number);
      if (held.size() > 4) {
        broken += is_intact(held.front().first, held.front().second) ? 0 : 1;
        held.pop_front();
      }
      if (const storage::PageId id = id_of(number); dice.one_in(20)) {
        cache.forget({&id, 1});
        other.set(dice.below(1 << 20));
      }
    }
  });
  CHECK(broken == 0);
  CHECK(misses > 5000);
}

}  // namespace
}  // namespace ostraca::test
