#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <condition_variable>
#include <exception>
#include <memory_resource>
#include <mutex>

#include "kv/reads.h"

namespace ostraca::bench::kv {

/// Copies of entries, made by bumping a pointer.
class EntryArena {
 public:
  Entry copy(const Entry& entry);
  void clear() { memory_.release(); }

 private:
  std::vector<std::byte> first_block_ = std::vector<std::byte>(32 << 10);
  std::pmr::monotonic_buffer_resource memory_{first_block_.data(), first_block_.size()};
};

/// What some rows add to the totals, summed by group so that each group is written once.
class Deltas {
 public:
  using Groups = boost::unordered_flat_map<std::string, Tally>;

  explicit Deltas(const Layout& layout) : layout_(layout), totals_(layout.totals().size()) {}

  /// `sign` is 1 or -1.
  void add_row(Arguments row, std::int64_t sign);
  void add(const Deltas& other);
  void clear();

  const Groups& groups(std::size_t total) const { return totals_[total]; }

 private:
  const Layout& layout_;
  std::vector<Groups> totals_;
  std::string key_;
};

/// A total is read, changed and written back, so its writers must take turns. Those that are
/// waiting when a turn ends share the next write and its sync.
class GroupCommit {
 public:
  GroupCommit(const Layout& layout, Store& store)
      : layout_(layout), store_(store), reader_(store.reader()), deltas_(layout) {}

  void commit(std::span<const Change> changes, const Deltas& deltas);

 private:
  struct Waiter {
    std::span<const Change> changes;
    const Deltas& deltas;
    bool done = false;
    std::exception_ptr error;
  };

  void write(std::span<Waiter* const> group);
  void change_total(std::size_t total);

  const Layout& layout_;
  Store& store_;

  std::mutex mutex_;
  std::condition_variable turn_ended_;
  std::vector<Waiter*> waiting_;
  bool writing_ = false;

  // These belong to the thread whose turn it is.
  std::unique_ptr<Reader> reader_;
  Deltas deltas_;
  std::vector<Change> changes_;
  EntryArena arena_;
};

/// One thread's commits. Updates assume that no other thread changes the same rows.
class Writes {
 public:
  /// `group_commit` is null when no totals are kept. Each shard then commits by itself.
  Writes(const Layout& layout, const Stores& stores, GroupCommit* group_commit);

  void insert(Arguments rows);
  void update(const Update& update, Arguments rows);

 private:
  /// `old_row` is empty for an insert.
  void replace(Arguments old_row, Arguments new_row);
  void commit();

  const Layout& layout_;
  const Stores& stores_;
  GroupCommit* group_commit_;
  std::vector<std::unique_ptr<Reader>> readers_;
  RowFetch fetch_;
  std::vector<std::vector<Change>> changes_;  ///< For each shard.
  Deltas deltas_;
  EntryArena arena_;
  std::string key_;
  std::string other_;
};

}  // namespace ostraca::bench::kv
