#include "storage/sorter.h"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "storage/threads.h"
#include "storage/tournament.h"
#include "types/fail.h"
#include "types/hash.h"

namespace ostraca::storage {
namespace {

constexpr std::size_t kSpillBlockBytes = 16 << 10;
constexpr std::size_t kSpillWriteBytes = 256 << 10;

struct BlockHeader {
  std::uint64_t bytes;
  std::uint64_t checksum;
};

}  // namespace

class Sorter::ItemReader final : public SortedEntries {
 public:
  explicit ItemReader(const std::vector<Item>& items) : items_(items) {}

  bool next(EntryView& entry) override {
    constexpr std::size_t kAhead = 12;
    if (position_ == items_.size()) {
      return false;
    }
    __builtin_prefetch(items_[std::min(position_ + kAhead, items_.size() - 1)].entry);
    const Change* item = items_[position_++].entry;
    entry = {item->key(), item->value()};
    return true;
  }

 private:
  const std::vector<Item>& items_;
  std::size_t position_ = 0;
};

class Sorter::RunReader final : public SortedEntries {
 public:
  RunReader(const File& file, const SpilledRun& run)
      : file_(file), offset_(run.begin), end_(run.end) {}

  bool next(EntryView& entry) override {
    if (position_ == block_.size()) {
      if (offset_ == end_) {
        return false;
      }
      read_block();
    }
    entry = unpack_entry(&block_[position_]);
    position_ = entry.end() - block_.data();
    return true;
  }

 private:
  void read_block() {
    BlockHeader header{};
    offset_ += file_.read(offset_, {reinterpret_cast<char*>(&header), sizeof header});
    block_.resize(std::min(header.bytes, end_ - offset_));
    offset_ += file_.read(offset_, block_);
    if (block_.empty() || hash_bytes(block_) != header.checksum) {
      fail(ErrorCode::Damaged, "a scratch file did not read back as it was written");
    }
    position_ = 0;
  }

  const File& file_;
  std::uint64_t offset_;
  std::uint64_t end_;
  std::string block_;
  std::size_t position_ = 0;
};

class Sorter::Merger final : public SortedEntries {
 public:
  Merger(const File& file, std::span<const SpilledRun> runs,
         std::unique_ptr<SortedEntries> in_memory) {
    for (const SpilledRun& run : runs) {
      sources_.push_back(std::make_unique<RunReader>(file, run));
    }
    if (in_memory) {
      sources_.push_back(std::move(in_memory));
    }
    current_.resize(sources_.size());
    order_.reset(sources_.size(), false);
    for (std::size_t source = 0; source < sources_.size(); ++source) {
      refill(source);
    }
    order_.play();
  }

  bool next(EntryView& entry) override {
    if (std::exchange(started_, true) && !order_.finished()) {
      refill(order_.winner());
      order_.replay();
    }
    entry = current_[order_.winner()];
    return !order_.finished();
  }

 private:
  void refill(std::size_t source) {
    if (sources_[source]->next(current_[source])) {
      order_.set(source, current_[source].key);
    } else {
      order_.exhaust(source);
    }
  }

  std::vector<std::unique_ptr<SortedEntries>> sources_;
  std::vector<EntryView> current_;
  Tournament order_;
  bool started_ = false;
};

void Sorter::add(std::string_view key, std::string_view value, std::size_t lane) {
  Batch& batch = *filling_;
  if (lane >= batch.lanes.size()) {
    batch.lanes.resize(lane + 1);
  }
  std::vector<Item>& items = batch.lanes[lane];
  if (items.empty()) {
    used_lanes_.resize(std::max(used_lanes_.size(), lane + 1));
    used_lanes_[lane] = true;
  }
  const std::size_t capacity = items.capacity();
  items.push_back({head_of(key), second_head_of(key),
                   Change::create(batch.arena, ChangeKind::Insert, key, value)});
  batch.item_bytes += (items.capacity() - capacity) * sizeof(Item);
  charge_.set(std::max(charge_.bytes(), batch.bytes() + other_batch_bytes_));
  if (batch.bytes() > limit_bytes_ / 2) {
    begin_spill();
  }
}

void Sorter::sort(std::vector<Item>& items) {
  boost::sort::pdqsort_branchless(
      items.begin(), items.end(), [](const Item& left, const Item& right) {
        if (left.head == right.head && left.second_head == right.second_head) [[unlikely]] {
          return compare_bytes(left.entry->key(), right.entry->key()) < 0;
        }
        return left.heads() < right.heads();
      });
}

std::unique_ptr<SortedEntries> Sorter::read(std::size_t lane) {
  static const std::vector<Item> none;
  if (has_spilled()) {
    std::shared_future(spill_).get();  // Each thread waits on a copy of its own.
  }
  std::unique_ptr<SortedEntries> in_memory = std::make_unique<ItemReader>(none);
  if (lane < filling_->lanes.size()) {
    sort(filling_->lanes[lane]);
    in_memory = std::make_unique<ItemReader>(filling_->lanes[lane]);
  }
  if (lane >= runs_.size() || runs_[lane].empty()) {
    return in_memory;
  }
  return std::make_unique<Merger>(*file_, runs_[lane], std::move(in_memory));
}

void Sorter::begin_spill() {
  if (has_spilled()) {
    spill_.get();
  }
  Batch& full = *filling_;
  other_batch_bytes_ = full.bytes();
  spill_ = std::async(std::launch::async, [this, &full] { spill(full); });
  filling_ = &batches_[filling_ == batches_.data() ? 1 : 0];
}

void Sorter::spill(Batch& batch) {
  if (!file_) {
    file_ = space_.system.open(space_.folder, OpenMode::Scratch);
  }
  runs_.resize(std::max(runs_.size(), batch.lanes.size()));
  // One core is the caller's.
  parallel_for(batch.lanes.size(), core_count() - 1,
               [&](std::size_t lane) { sort(batch.lanes[lane]); });
  batch.item_bytes = 0;
  for (std::size_t lane = 0; lane < batch.lanes.size(); ++lane) {
    std::vector<Item>& items = batch.lanes[lane];
    if (!items.empty()) {
      ItemReader reader(items);
      runs_[lane].push_back(write_run(reader, 0));
      merge_surplus_runs(runs_[lane]);
    }
    // The next batch is likely to be as this one, and growing would waste half of the room.
    const std::size_t room = items.size() + items.size() / 8;
    if (items.capacity() > room + room / 4) {
      items = std::vector<Item>();
      items.reserve(room);
    }
    items.clear();
    batch.item_bytes += items.capacity() * sizeof(Item);
  }
  batch.arena.reset_keeping_memory();
}

// Reading holds a block for each run, so their number is kept in proportion to the limit.
void Sorter::merge_surplus_runs(std::vector<SpilledRun>& runs) {
  const std::size_t fan_in = std::max<std::size_t>(limit_bytes_ / kSpillBlockBytes / 4, 8);
  while (runs.size() >= fan_in && runs[runs.size() - fan_in].merges == runs.back().merges) {
    Merger merger(*file_, std::span(runs).last(fan_in), nullptr);
    const SpilledRun merged = write_run(merger, runs.back().merges + 1);
    runs.resize(runs.size() - fan_in);
    runs.push_back(merged);
  }
}

Sorter::SpilledRun Sorter::write_run(SortedEntries& entries, unsigned merges) {
  const std::uint64_t begin = file_bytes_;
  PackedEntries block;
  std::string pending;
  EntryView entry;
  for (bool more = true; more;) {
    while (block.bytes().size() < kSpillBlockBytes && (more = entries.next(entry))) {
      block.add(entry.key, entry.value);
    }
    if (!block.empty()) {
      pending.append(bytes_of(BlockHeader{block.bytes().size(), hash_bytes(block.bytes())}))
          .append(block.bytes());
      block.clear();
    }
    if (!more || pending.size() >= kSpillWriteBytes) {
      file_->write(file_bytes_, pending);
      file_bytes_ += pending.size();
      pending.clear();
    }
  }
  return {begin, file_bytes_, merges};
}

}  // namespace ostraca::storage
