#include "query/row_sieve.h"

namespace ostraca::query {
namespace {

constexpr std::size_t kProbesBeforeFlattening = 2048;
// Merging this many entries costs about as much as finding a boundary.
constexpr std::uint64_t kSmallestBlock = 1024;

}  // namespace

RowSieve::RowSieve(const Context& context, const Catalog& catalog, const Table& table,
                   Conditions conditions)
    : context_(context),
      filter_(context, catalog, table, std::move(conditions)),
      charge_(context.store->budget()) {}

void RowSieve::close() {
  forget_chunks();
  filter_.close();
}

void RowSieve::forget_chunks() {
  chunks_.clear();
  last_chunk_ = UINT64_MAX;
  charge_.set_quietly(0);
}

bool RowSieve::probe(std::uint64_t number) {
  const std::uint64_t index = number / table::kChunkRows;
  const auto within = static_cast<std::uint32_t>(number % table::kChunkRows);
  auto found = chunks_.find(index);
  if (found == chunks_.end()) {
    if (charge_.bytes() > context_.store->budget().work_share()) {
      forget_chunks();
    }
    charge_.set((chunks_.size() + 1) * sizeof(Bits));
    found = chunks_.emplace(index, Chunk{filter_.rows_in(index)}).first;
  }
  Chunk& chunk = found->second;
  if (!chunk.bits) {
    if (++chunk.probes < kProbesBeforeFlattening) {
      return chunk.rows.contains(within);
    }
    chunk.bits = std::make_unique<Bits>();
    for (const std::uint32_t row : std::exchange(chunk.rows, {}).numbers()) {
      (*chunk.bits)[row] = true;
    }
  }
  last_chunk_ = index;
  last_bits_ = chunk.bits.get();
  return (*last_bits_)[within];
}

std::uint64_t RowSieve::count_stretch(storage::MergeCursor& cursor, std::uint64_t& most) {
  std::uint64_t admitted = admits(cursor.entry()) ? 1 : 0;
  const std::string_view stretch = cursor.pass_stretch(most);
  for (storage::EntryReader entry(stretch); entry.valid(); entry.next()) {
    admitted += admits(leading_integer(entry.value(), stretch.data() + stretch.size())) ? 1 : 0;
  }
  return admitted;
}

// The bounds are places in the merge. A count needs no order, so each slice is read by itself.
std::uint64_t RowSieve::count_between(std::span<const txn::Slice> slices, std::string_view low,
                                      std::string_view high) {
  std::uint64_t admitted = 0;
  storage::MergeCursor cursor;
  for (const txn::Slice& slice : slices) {
    std::forward_list<std::string> keys;
    const txn::Slice part{slice.partition, slice.key_at(low, keys), slice.key_at(high, keys)};
    std::uint64_t unlimited = UINT64_MAX;
    for (cursor.open({&part, 1}, false); cursor.valid(); cursor.advance()) {
      context_.monitor->check();
      admitted += count_stretch(cursor, unlimited);
    }
  }
  return admitted;
}

// Counts block after block, each sized by the share that the last one admitted. A block that
// overshoots is halved from then on.
std::uint64_t RowSieve::leap(std::span<const txn::Slice> slices, bool backward,
                             std::uint64_t& offset) {
  if (offset == 0) {
    return 0;
  }
  const std::uint64_t total = storage::count_all(slices);
  const storage::Boundary first{"", 0};
  const storage::Boundary last{std::string(kAfterKeys), total};
  storage::Boundary from = backward ? last : first;
  std::uint64_t passed = 0;
  std::uint64_t largest = UINT64_MAX;
  std::uint64_t block = std::max(offset, kSmallestBlock);
  while (block >= kSmallestBlock && passed < total) {
    storage::Boundary to = backward ? first : last;
    if (const std::uint64_t slack = block / 4; block < total - passed) {
      const std::uint64_t fewest = backward ? total - passed - block : passed + block - slack;
      to = storage::find_boundary(slices, total, fewest, fewest + slack);
    }
    const std::uint64_t entries = (backward ? total - to.entries_below : to.entries_below) - passed;
    const std::uint64_t admitted = backward ? count_between(slices, to.suffix, from.suffix)
                                            : count_between(slices, from.suffix, to.suffix);
    if (admitted > offset) {
      block = largest = entries / 2;
      continue;
    }
    offset -= admitted;
    passed += entries;
    from = std::move(to);
    const double likely = static_cast<double>(offset) / static_cast<double>(admitted + 1);
    block = std::min(
        static_cast<std::uint64_t>(static_cast<double>(entries) * std::min(0.9 * likely, 8.0)),
        largest);
  }
  return passed;
}

}  // namespace ostraca::query
