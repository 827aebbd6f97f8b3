#include "storage/model.h"

#include "support/catch.h"
#include "types/hash.h"

namespace ostraca::test {
namespace {

using storage::EntryView;
using storage::Slice;

class ReadChecker {
 public:
  ReadChecker(const txn::Reader& reader, StructureId id, const Entries& expected, Dice& dice)
      : source_(reader.source(id)), shards_(reader.shard_count()), model_(expected), dice_(dice) {
    for (const auto& [key, value] : expected) {
      entries_.push_back({{key, value}, shard_of(key, shards_)});
    }
  }

  void check_gets() {
    std::vector<std::string> keys(1 + dice_.below(80));
    std::vector<txn::Lookup> lookups(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      lookups[i].key = keys[i] = some_key();
      lookups[i].shard = shard_of(keys[i], shards_);
    }
    source_.get_all(lookups);
    for (const txn::Lookup& lookup : lookups) {
      const auto found = model_.find(std::string(lookup.key));
      const auto expected = found != model_.end() ? std::optional(found->second) : std::nullopt;
      REQUIRE(lookup.exists == expected.has_value());
      REQUIRE((!lookup.exists || lookup.found.value == *expected));
      REQUIRE((get(source_, lookup.shard, lookup.key) == expected));
    }
  }

  void check_slice(bool whole) {
    const auto shard = static_cast<ShardId>(dice_.below(shards_));
    const KeyRange range = whole ? KeyRange() : some_range();
    std::vector<Placed> expected = entries_in(range);
    std::erase_if(expected, [&](const Placed& entry) { return entry.shard != shard; });
    const Slice slice = source_.slice(shard, range.low, range.high);
    REQUIRE(slice.count() == expected.size());
    for (const bool backward : {false, true}) {
      storage::SliceCursor cursor(slice, backward);
      cursor.rewind();
      check_walk(cursor, expected);
      std::ranges::reverse(expected);
    }
  }

  // With `by_suffix`, each key group is a slice of its own, and they merge without their prefixes.
  void check_merge(bool by_suffix) {
    const std::vector<KeyRange> ranges = by_suffix ? some_groups() : std::vector{some_range()};
    const std::size_t prefix = by_suffix ? 1 : 0;
    std::vector<Slice> slices;
    std::vector<Placed> expected;
    for (const KeyRange& range : ranges) {
      for (std::size_t shard = 0; shard < shards_; ++shard) {
        slices.push_back(source_.slice(static_cast<ShardId>(shard), range.low, range.high, prefix));
      }
      const std::vector<Placed> more = entries_in(range);
      const auto middle = expected.insert(expected.end(), more.begin(), more.end());
      std::ranges::inplace_merge(expected, middle, {},
                                 [&](const Placed& entry) { return entry.key.substr(prefix); });
    }
    storage::MergeCursor cursor;
    for (const bool backward : {false, true}) {
      for (const std::size_t offset : {std::size_t{0}, dice_.below(expected.size() + 1),
                                       expected.size() - !expected.empty(), expected.size() + 1}) {
        CAPTURE(by_suffix, backward, offset, expected.size());
        cursor.open(slices, backward, offset);
        check_walk(cursor, std::span(expected).subspan(std::min(offset, expected.size())), 300);
      }
      std::ranges::reverse(expected);
    }
  }

 private:
  struct Placed : EntryView {
    ShardId shard;
  };

  template <class Cursor>
  static void check_walk(Cursor& cursor, std::span<const Placed> expected,
                         std::size_t most_steps = SIZE_MAX) {
    const std::size_t steps = std::min(expected.size(), most_steps);
    std::size_t matched = 0;
    for (; matched < steps && cursor.valid() && cursor.entry().key == expected[matched].key &&
           cursor.entry().value == expected[matched].value;
         cursor.advance()) {
      ++matched;
    }
    REQUIRE(matched == steps);
    REQUIRE(cursor.valid() == (steps < expected.size()));
  }

  // One that exists, or one just beside it.
  std::string some_key() {
    std::string key(entries_.empty() ? "a?" : entries_[dice_.below(entries_.size())].key);
    if (dice_.one_in(4)) {
      key.push_back('\0');
    } else if (dice_.one_in(3)) {
      key.resize(1 + dice_.below(key.size()));
    }
    return key;
  }

  KeyRange some_range() {
    KeyRange range{dice_.one_in(4) ? "" : some_key()};
    if (!dice_.one_in(4)) {
      range.high = some_key();
    }
    return range.empty() ? KeyRange{range.high, range.low} : range;
  }

  std::vector<KeyRange> some_groups() {
    std::vector<KeyRange> ranges;
    for (char group = 'a'; group < 'a' + kKeyGroups; ++group) {
      KeyRange& range = ranges.emplace_back(KeyRange::with_prefix({&group, 1}));
      if (dice_.one_in(2)) {
        (dice_.one_in(2) ? range.low : range.high) = group + some_key().substr(1);
      }
    }
    return ranges;
  }

  std::vector<Placed> entries_in(const KeyRange& range) const {
    return {std::ranges::lower_bound(entries_, range.low, {}, &Placed::key),
            std::ranges::lower_bound(entries_, range.high, {}, &Placed::key)};
  }

  const txn::Source source_;
  const std::size_t shards_;
  const Entries& model_;
  Dice& dice_;
  std::vector<Placed> entries_;
};

}  // namespace

std::string Dice::bytes(std::size_t size) {
  std::string result(size + sizeof(std::uint64_t), '\0');
  for (std::size_t at = 0; at < size; at += sizeof(std::uint64_t)) {
    const std::uint64_t word = engine();
    std::memcpy(&result[at], &word, sizeof word);
  }
  result.resize(size);
  return result;
}

Entries noise(std::int64_t count, std::size_t value_bytes, std::uint64_t seed) {
  Dice dice{std::mt19937_64(seed)};
  Entries entries;
  for (std::int64_t number = 0; number < count; ++number) {
    entries.emplace_hint(entries.end(), key_of(number), dice.bytes(value_bytes));
  }
  return entries;
}

ShardId shard_of(std::string_view key, std::size_t shards) {
  return static_cast<ShardId>(hash_bytes(key) % shards);
}

void check_reads(const txn::Reader& reader, StructureId id, const Entries& expected, Dice& dice) {
  ReadChecker checker(reader, id, expected, dice);
  checker.check_gets();
  for (const bool variant : {false, true}) {
    checker.check_slice(variant);
    checker.check_merge(variant);
  }
}

}  // namespace ostraca::test
