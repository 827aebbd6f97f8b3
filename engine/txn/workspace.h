#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>
#include <vector>

#include "storage/store.h"
#include "txn/writer.h"

namespace ostraca::txn {

/// Uncommitted writes and deltas over a base version. They are kept as plain lists, and put into
/// trees only for the structures that are read again.
class Workspace final : public Writer {
 public:
  /// Counts the writes and deltas so far.
  using Mark = std::uint32_t;

  Workspace(storage::Store& store, storage::VersionPtr base, std::shared_ptr<ReadSet> reads,
            GivenKeys& given_keys, Work& work);

  Source source(StructureId id) override;
  void write(PartitionId partition, ChangeKind kind, std::string_view key,
             std::string_view value) override;
  void defer(StructureId target, const Resolver& resolver, std::string_view key,
             std::string_view delta) override;
  GivenKeys& given_keys() override { return given_keys_; }

  const storage::VersionPtr& base() const { return base_; }
  bool empty() const;
  bool has_deltas() const;
  std::size_t bytes() const { return memory_->bytes() + mark_ * kBytesPerItem; }

  /// A version that has all writes to `structures`, and that later writes leave unchanged.
  storage::VersionPtr version_for(std::span<const StructureId> structures);
  /// The same for all structures.
  storage::VersionPtr complete_version();

  /// Resolves the deltas that are still pending.
  void settle();
  /// Moves to a newer base. Nothing that was read may have changed in between.
  void rebase(storage::VersionPtr base);
  void track_reads_in(std::shared_ptr<ReadSet> reads) { reads_ = std::move(reads); }

  Mark mark() const { return mark_; }
  void undo_to(Mark mark);

  /// Every write, structure by structure, each in its order.
  std::vector<storage::PlacedChange> changes() const;

 private:
  // A list item, and its share of a tree node.
  static constexpr std::size_t kBytesPerItem = 32;

  struct Item {
    const Change* change;
    Mark mark;
    ShardId shard;
    bool resolved;  ///< Made by a resolver, so it holds only for this base and these deltas.
  };

  // A commit of one row should allocate next to nothing.
  using Items = boost::container::small_vector<Item, 2>;

  // NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector never allocates.
  struct Pending {
    explicit Pending(StructureId structure) : id(structure) {}

    StructureId id;
    Items writes;
    std::size_t writes_in_trees = 0;
    Items deltas;
    std::size_t deltas_settled = 0;
    std::shared_ptr<const Resolver> resolver;
  };

  /// A version of the transaction's own, whose trees share nodes with those of its base.
  struct Fork : storage::Version {
    storage::VersionPtr base;
    std::shared_ptr<storage::WriteBuffer> memory;
  };

  Pending* find(StructureId id);
  Pending& pending(StructureId id);
  void catch_up(Pending& structure);
  bool settle(std::size_t index);
  void start_over();

  storage::Store& store_;
  storage::VersionPtr base_;
  std::shared_ptr<ReadSet> reads_;
  GivenKeys& given_keys_;
  Work& work_;
  std::shared_ptr<storage::WriteBuffer> memory_;
  std::shared_ptr<Fork> fork_;
  boost::container::small_vector<Pending, 12> structures_;
  std::uint64_t last_stamp_;
  Mark mark_ = 0;
  bool resolving_ = false;
};

}  // namespace ostraca::txn
