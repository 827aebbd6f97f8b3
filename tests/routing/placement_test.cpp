#include "routing/placement.h"

#include <algorithm>
#include <array>

#include "support/catch.h"

namespace ostraca::test {
namespace {

using routing::kSlots;
using routing::Method;
using routing::Placement;

unsigned slot_of(ValueView value, Method method = Method::Hash) {
  return raw(Placement{method, {0}}.slot_of(&value));
}

TEST_CASE("the slots of values are frozen") {
  CHECK(slot_of(10086) == 945);
  CHECK(slot_of("acme") == 971);
  CHECK(slot_of(nullptr) == 747);
}

TEST_CASE("a slot depends on the shard key's values and their order, and on nothing else") {
  const std::array<ValueView, 3> row{1, "other", 2};
  const std::array<ValueView, 2> swapped{2, 1};
  const Slot slot = Placement{Method::Hash, {0, 2}}.slot_of(row.data());

  CHECK(Placement{Method::Hash, {1, 0}}.slot_of(swapped.data()) == slot);
  CHECK(Placement{Method::Hash, {0, 1}}.slot_of(swapped.data()) != slot);
  CHECK(slot_of(10086, Method::Gene) == slot_of(10086));
  CHECK(slot_of(-0.0) == slot_of(0.0));
}

TEST_CASE("keys spread evenly over the slots, even when their low bits are all alike") {
  constexpr std::int64_t kKeysPerSlot = 100;
  const int shift = GENERATE(0, 22);
  std::array<std::int64_t, kSlots> keys{};
  for (std::int64_t i = 0; i < kKeysPerSlot * std::ssize(keys); ++i) {
    ++keys[slot_of(i << shift)];
  }
  CHECK(std::ranges::min(keys) > kKeysPerSlot / 2);
  CHECK(std::ranges::max(keys) < kKeysPerSlot * 3 / 2);
}

TEST_CASE("low-bits genes are the key's last ten bits") {
  CHECK(slot_of(10086, Method::GeneLowBits) == (10086 & 1023));
  CHECK(slot_of(-1, Method::GeneLowBits) == 1023);
  CHECK(slot_of(nullptr, Method::GeneLowBits) == 0);
}

TEST_CASE("every shard gets its share of the slots") {
  const std::size_t shards = GENERATE(1, 3, 8, 1000, 1024);
  const auto map = routing::SlotMap::spread_over(shards);
  std::vector<std::size_t> slots(shards);
  for (std::size_t slot = 0; slot < kSlots; ++slot) {
    ++slots.at(raw(map[static_cast<Slot>(slot)]));
  }
  CHECK(std::ranges::min(slots) == kSlots / shards);
  CHECK(std::ranges::max(slots) <= kSlots / shards + 1);
}

}  // namespace
}  // namespace ostraca::test
