#include "storage/page_store.h"

#include "storage/leveldb_env.h"
#include "storage/page_codec.h"
#include "types/fail.h"
#include "types/hash.h"

namespace ostraca::storage {
namespace {

std::uint32_t checksum_of(std::string_view stored, ShardId shard, PageNumber number) {
  return static_cast<std::uint32_t>(hash_bytes(stored, raw(page_id(shard, number))));
}

// This thread's buffer for one stored page. It does not stay as large as the largest row.
std::string& stored_page_buffer() {
  constexpr std::size_t kKeptBytes = 256 << 10;
  thread_local std::string buffer;
  if (buffer.capacity() > kKeptBytes) {
    std::string().swap(buffer);
  }
  return buffer;
}

}  // namespace

PageStore::PageStore(System& system, MemoryBudget& budget, std::string folder,
                     std::span<const PageRef> stamps, std::vector<PageLedger> ledgers)
    : folder_(std::move(folder)),
      resources_(std::make_unique<ShardResources>(system, budget)),
      cache_(budget),
      ledgers_(std::move(ledgers)),
      shards_(stamps.size()) {
  for (std::size_t i = 0; i < stamps.size(); ++i) {
    shards_[i].stamp = stamps[i];
  }
}

PageStore::~PageStore() = default;

std::string PageStore::folder_of(ShardId shard) const {
  return fmt::format("{}/shard-{:04}", folder_, raw(shard));
}

void PageStore::fail_damaged(ShardId shard, PageNumber number, std::string_view problem) const {
  fail(ErrorCode::Damaged, "shard {} is damaged: page {} in {} {}", raw(shard), number,
       folder_of(shard), problem);
}

void PageStore::open(ShardId shard, ShardAccess access) {
  OpenShard& state = shards_[raw(shard)];
  const std::lock_guard lock(state.mutex);
  if (state.closed) {
    fail(ErrorCode::Misuse, "the database is closed");
  }
  if (state.shard && access == ShardAccess::Read) {
    return;
  }
  state.shard.reset();
  if (state.stamp && !resources_->system.exists(folder_of(shard))) {
    fail(ErrorCode::Damaged, "shard {} is missing: there is no folder {}", raw(shard),
         folder_of(shard));
  }
  auto opened = open_leveldb_shard(*resources_, folder_of(shard), access);
  if (std::string stored;
      state.stamp && (!opened->get(state.stamp.number, stored) ||
                      checksum_of(stored, shard, state.stamp.number) != state.stamp.checksum)) {
    fail(ErrorCode::Damaged, "shard {} in {} is damaged, stale or from another database",
         raw(shard), folder_of(shard));
  }
  state.shard = std::move(opened);
}

std::string_view PageStore::fetch(ShardId shard, PageRef ref) {
  OpenShard& state = shards_[raw(shard)];
  std::shared_lock lock(state.mutex);
  while (!state.shard) {
    lock.unlock();
    open(shard, ShardAccess::Read);
    lock.lock();
  }
  std::string& stored = stored_page_buffer();
  if (!state.shard->get(ref.number, stored)) {
    fail_damaged(shard, ref.number, "is missing");
  }
  if (stored.size() < sizeof(StoredHeader) ||
      checksum_of(stored, shard, ref.number) != ref.checksum) {
    fail_damaged(shard, ref.number, "fails its checksum");
  }
  return stored;
}

PagePin PageStore::read(ShardId shard, PageRef ref, PageKind kind) {
  const PageId id = page_id(shard, ref.number);
  if (PagePin cached = cache_.find(id)) {
    return cached;
  }
  const std::string_view stored = fetch(shard, ref);
  const auto header = load<StoredHeader>(stored.data());
  return cache_.add(id, {kind, header.count, header.packed_bytes},
                    [&](char* into) { decode_page(stored, into); });
}

void PageStore::read_packed(ShardId shard, PageRef ref, std::string& packed) {
  const std::string_view stored = fetch(shard, ref);
  packed.resize(load<StoredHeader>(stored.data()).packed_bytes);
  decode_page(stored, packed.data());
}

Shard& PageStore::writable(ShardId shard) {
  OpenShard& state = shards_[raw(shard)];
  if (!state.written || state.closed) {
    if (state.stamp) {
      // Checked first, since a damaged LevelDB erases the tables that it has lost track of.
      open(shard, ShardAccess::Read);
    }
    open(shard, state.stamp ? ShardAccess::Write : ShardAccess::Create);
    ledger(shard).disown_after(state.stamp.number, state.shard->last_page());
    state.written = true;
  }
  return *state.shard;
}

PageRef PageStore::write(ShardId shard, std::string_view packed, std::size_t count) {
  Shard& target = writable(shard);
  std::string& stored = stored_page_buffer();
  encode_page(packed, count, stored);
  const PageNumber number = ledger(shard).allot_page();
  target.put(number, stored);
  return {number, checksum_of(stored, shard, number)};
}

PageRef PageStore::seal(ShardId shard) {
  PackedEntries stamp;
  stamp.add("stamp", bytes_of(resources_->system.random()));
  const PageRef ref = write(shard, stamp.bytes(), stamp.count());
  writable(shard).flush();
  return ref;
}

void PageStore::erase(ShardId shard, std::span<const PageNumber> numbers) {
  writable(shard).erase(numbers);
  ledger(shard).mark_erased(numbers);
}

void PageStore::close() {
  for (OpenShard& state : shards_) {
    const std::lock_guard lock(state.mutex);
    state.shard.reset();
    state.closed = true;
  }
}

}  // namespace ostraca::storage
