#include "storage/sorter.h"

#include "storage/model.h"
#include "storage/watched_system.h"
#include "support/errors.h"

namespace ostraca::test {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

struct Scratch {
  storage::Sorter sorter_within(std::size_t limit_bytes) {
    return {{system, budget, folder.path()}, limit_bytes};
  }

  TempFolder folder;
  WatchedSystem system;
  storage::MemoryBudget budget{kMinMemoryBytes};
  Dice dice;
};

void check_lane(storage::Sorter& sorter, std::size_t lane, Pairs expected) {
  CHECK(sorter.has_entries(lane) == !expected.empty());
  Pairs found;
  const auto entries = sorter.read(lane);
  storage::EntryView entry;
  while (entries->next(entry)) {
    found.emplace_back(entry.key, entry.value);
  }
  CHECK_FALSE(entries->next(entry));
  CHECK(std::ranges::is_sorted(found, {}, &Pairs::value_type::first));
  std::ranges::sort(found);
  std::ranges::sort(expected);
  CHECK((found == expected));
}

TEST_CASE_METHOD(Scratch, "each lane comes out sorted, in memory or over many spills") {
  const std::size_t limit_bytes = GENERATE(4 << 20, 200 << 10, 4 << 10);
  storage::Sorter sorter = sorter_within(limit_bytes);
  std::array<Pairs, 5> lanes;
  for (int i = 0; i < 12'000; ++i) {
    // Long runs of the least and the greatest byte make for ties at every depth.
    std::string key(dice.below(20), dice.one_in(2) ? '\0' : '\xFF');
    key += dice.bytes(dice.below(3));
    const std::size_t lane = i == 0 ? 1 : dice.below(2) * 3;
    sorter.add(key, std::to_string(i), lane);
    lanes[lane].emplace_back(key, std::to_string(i));
  }
  CHECK(budget.used() <= limit_bytes + (64 << 10));
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    check_lane(sorter, lane, lanes[lane]);
  }
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE_METHOD(Scratch, "keys and values may be larger than the sorter's memory") {
  storage::Sorter sorter = sorter_within(GENERATE(64 << 10, 8 << 20));
  Pairs added;
  for (int i = 0; i < 12; ++i) {
    added.emplace_back(std::string(100'000, 'k') + dice.bytes(2), dice.bytes(dice.below(200'000)));
    sorter.add(added.back().first, added.back().second);
  }
  check_lane(sorter, 0, added);
}

TEST_CASE_METHOD(Scratch, "a scratch file that fails is an error, not a shorter result") {
  storage::Sorter sorter = sorter_within(64 << 10);
  const auto fill = [&] {
    for (const auto& [key, value] : noise(2000, 100)) {
      sorter.add(key, value);
    }
  };
  fill();
  system.watch([](auto /*step*/, const std::string& path) { WatchedSystem::refuse(path); });
  SECTION("on reading") {
    check_error(ErrorCode::Io, "disk is broken", [&] { sorter.read(); });
  }
  SECTION("on writing") {
    check_error(ErrorCode::Io, "disk is broken", fill);
  }
}

}  // namespace
}  // namespace ostraca::test
