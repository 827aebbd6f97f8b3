#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "storage/change.h"
#include "storage/version.h"

namespace ostraca::storage {

using GenerationPtr = std::shared_ptr<const Generation>;
using PagesByShard = std::vector<std::vector<PageNumber>>;

/// The changes that turn one generation into the next.
struct ChangeSet {
  std::vector<PartitionId> partitions;
  /// Called once for each partition, on any thread.
  std::function<std::unique_ptr<ChangeStream>(PartitionId)> open;

  static ChangeSet of(const PartitionMap<BufferTree>& trees);
};

/// Writes generations, and frees the pages that none in use has. One thread at a time.
class Generations {
 public:
  explicit Generations(PageStore& pages) : pages_(pages) {}

  /// Writes the shards in parallel, and returns when the new pages are durable. `replaced` gains
  /// the pages that only `from` has, those of dropped structures included.
  GenerationPtr write(const Generation& from, const ChangeSet& changes, const Metadata& metadata,
                      std::size_t threads, PagesByShard& replaced);

  /// The share of the current `write` that is done. Thread-safe.
  double progress() const { return static_cast<double>(written_) / static_cast<double>(to_write_); }

  /// The pages are dead once `last_user`, and every generation retired before it, is released.
  void retire(const GenerationPtr& last_user, PagesByShard pages);
  /// The pages are dead now, whatever older generations are in use.
  void discard(PagesByShard pages);
  /// Whether a later sweep will find more dead pages. Thread-safe.
  bool has_retired() const { return has_retired_; }

  /// Erases dead pages where enough have gathered. True if it erased any. Unless `thorough`, it
  /// looks only when a generation has been released since the last sweep.
  bool sweep(bool thorough);

 private:
  struct Retired {
    std::weak_ptr<const Generation> last_user;
    PagesByShard pages;
  };

  bool forget_released();

  PageStore& pages_;
  std::deque<Retired> retired_;
  std::atomic<bool> has_retired_ = false;
  std::atomic<std::size_t> written_ = 0;
  std::atomic<std::size_t> to_write_ = 1;
};

}  // namespace ostraca::storage
