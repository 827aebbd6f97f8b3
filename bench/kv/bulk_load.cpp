#include "kv/bulk_load.h"

#include <atomic>
#include <deque>
#include <future>
#include <thread>

#include "kv/writes.h"

namespace ostraca::bench::kv {
namespace {

/// The entries of one space of one shard.
class Run {
 public:
  Run(Store& store, Space space) : store_(store), space_(space) {}

  void add(const Entry& entry) {
    std::array<char, 16> start{};
    entry.key.copy(start.data(), start.size());
    items_.push_back({static_cast<std::uint64_t>(integer_term({start.data(), 8})),
                      static_cast<std::uint64_t>(integer_term({start.data() + 8, 8})),
                      arena_.copy(entry).key.data(), static_cast<std::uint32_t>(entry.key.size()),
                      static_cast<std::uint32_t>(entry.value.size())});
  }

  void sort_and_write() {
    if (items_.empty()) {
      return;
    }
    std::sort(items_.begin(), items_.end());
    const std::unique_ptr<SortedWriter> writer = store_.sorted_writer(space_);
    for (const Item& item : items_) {
      writer->add({item.key(), {item.bytes + item.key_size, item.value_size}});
    }
    writer->finish();
  }

 private:
  /// The first 16 bytes of the key settle most comparisons without a cache miss.
  struct Item {
    std::uint64_t high;
    std::uint64_t low;
    const char* bytes;
    std::uint32_t key_size;
    std::uint32_t value_size;

    std::string_view key() const { return {bytes, key_size}; }

    bool operator<(const Item& other) const {
      if (high != other.high) {
        return high < other.high;
      }
      return low != other.low ? low < other.low : key() < other.key();
    }
  };

  Store& store_;
  Space space_;
  std::vector<Item> items_;
  EntryArena arena_;
};

class BulkLoad {
 public:
  BulkLoad(const Layout& layout, const Stores& stores)
      : layout_(layout), shards_(stores.size()), totals_(layout) {
    for (Space space = 0; space < layout.spaces().size(); ++space) {
      for (const auto& store : stores) {
        runs_.emplace_back(*store, space);
      }
    }
    if (layout.schema().gene) {
      for (const auto& store : stores) {
        row_writers_.push_back(store->sorted_writer(kRows));
      }
    }
  }

  void add(Arguments row) {
    const std::size_t shard = layout_.shard_of_key(row[kKeyField], shards_);
    const Entry entry{Layout::row_key(row[kKeyField], key_), Layout::row_value(row, value_)};
    if (row_writers_.empty()) {
      run(kRows, shard).add(entry);
    } else {
      row_writers_[shard]->add(entry);
    }
    for (std::size_t index = 0; index < layout_.schema().indexes.size(); ++index) {
      run(Layout::index_space(index), shard).add({layout_.index_key(index, row, key_)});
    }
    totals_.add_row(row, 1);
  }

  void finish() {
    std::ranges::for_each(row_writers_, &SortedWriter::finish);
    add_totals();
    std::atomic<std::size_t> next = 0;
    std::vector<std::future<void>> workers;
    for (unsigned core = 0; core < std::max(std::thread::hardware_concurrency(), 1U); ++core) {
      workers.push_back(std::async(std::launch::async, [&] {
        for (std::size_t taken = next++; taken < runs_.size(); taken = next++) {
          runs_[taken].sort_and_write();
        }
      }));
    }
    std::ranges::for_each(workers, &std::future<void>::get);
  }

 private:
  Run& run(Space space, std::size_t shard) { return runs_[space * shards_ + shard]; }

  void add_totals() {
    for (std::size_t total = 0; total < layout_.totals().size(); ++total) {
      for (const auto& [group, tally] : totals_.groups(total)) {
        run(layout_.total_space(total), 0).add({group, tally.bytes()});
        if (layout_.totals()[total].ranked) {
          run(layout_.ranking_space(total), 0)
              .add({Layout::ranking_key(group, tally, key_), tally.bytes()});
        }
      }
    }
  }

  const Layout& layout_;
  std::size_t shards_;
  std::deque<Run> runs_;
  /// Rows that arrive in key order skip the sort.
  std::vector<std::unique_ptr<SortedWriter>> row_writers_;
  Deltas totals_;
  std::string key_;
  std::string value_;
};

}  // namespace

void bulk_load(const Workload& workload, const Layout& layout, const Stores& stores) {
  BulkLoad load(layout, stores);
  workload.for_each_loaded_row([&](Arguments row) { load.add(row); });
  load.finish();
}

}  // namespace ostraca::bench::kv
