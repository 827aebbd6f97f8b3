#pragma once

#include <deque>
#include <memory>
#include <shared_mutex>
#include <string>
#include <vector>

#include "storage/page_cache.h"
#include "storage/page_ledger.h"
#include "storage/system.h"

namespace ostraca::storage {

/// How a parent names a stored page. It carries the page's checksum, so a page that is damaged,
/// stale or from another database can never pass for the right one.
struct PageRef {
  PageNumber number = 0;
  std::uint32_t checksum = 0;

  explicit operator bool() const { return number != 0; }
  friend void transfer(Archive& archive, PageRef& ref) { archive(ref.number, ref.checksum); }
};

/// The compressed, checksummed pages of all shards, behind the cache. A shard is opened on
/// first use, and again, or created, on the first write. Any thread may read; each shard has one
/// writer at a time.
class PageStore {
 public:
  /// `stamps` has the last page in use of each shard, which proves it current; none if it is
  /// unused.
  PageStore(System& system, MemoryBudget& budget, std::string folder,
            std::span<const PageRef> stamps, std::vector<PageLedger> ledgers);
  ~PageStore();

  PageCache& cache() { return cache_; }
  std::size_t shard_count() const { return shards_.size(); }
  std::string folder_of(ShardId shard) const;

  /// Throws `Damaged` if the page is missing or wrong.
  PagePin read(ShardId shard, PageRef ref, PageKind kind);
  /// The page's packed entries, without adding it to the cache.
  void read_packed(ShardId shard, PageRef ref, std::string& packed);
  [[noreturn]] void fail_damaged(ShardId shard, PageNumber number, std::string_view problem) const;

  PageRef write(ShardId shard, std::string_view packed, std::size_t count);
  /// Writes a stamp after the shard's new pages, and makes them all durable.
  PageRef seal(ShardId shard);
  void erase(ShardId shard, std::span<const PageNumber> numbers);

  /// For the shard's writer only.
  PageLedger& ledger(ShardId shard) { return ledgers_[raw(shard)]; }
  const std::vector<PageLedger>& ledgers() const { return ledgers_; }

  /// Waits for reads in progress; later ones fail.
  void close();

 private:
  struct OpenShard {
    std::shared_mutex mutex;
    std::unique_ptr<Shard> shard;
    PageRef stamp;
    bool closed = false;
    bool written = false;
  };

  void open(ShardId shard, ShardAccess access);
  Shard& writable(ShardId shard);
  std::string_view fetch(ShardId shard, PageRef ref);

  const std::string folder_;
  std::unique_ptr<ShardResources> resources_;
  PageCache cache_;
  std::vector<PageLedger> ledgers_;
  std::vector<OpenShard> shards_;
};

}  // namespace ostraca::storage
