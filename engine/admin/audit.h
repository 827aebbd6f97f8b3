#pragma once

#include <functional>
#include <string>
#include <vector>

#include "query/operator.h"
#include "txn/writer.h"

namespace ostraca::admin {

/// The mismatches that one VERIFY has found.
class Findings {
 public:
  void add(std::string mismatch);
  /// Throws `Damaged` with the list, unless it is empty.
  void report() const;

 private:
  std::vector<std::string> listed_;
  std::uint64_t count_ = 0;
};

/// A structure as a person knows it.
struct Subject {
  StructureId id{};
  std::string label;
  const catalog::Table* table = nullptr;
  std::vector<Field> key_fields;  ///< Those that lead its keys, as columns of `table`.

  std::string describe(std::string_view key) const;
};

using EntryVisitor = std::function<void(const storage::EntryView&)>;

/// Compares the entries that some structures should hold with those that they do, both ways and
/// within the memory budget. The write path can be run into it.
class Audit final : public txn::Writer {
 public:
  Audit(const query::Context& context, Findings& findings);

  /// Visits one partition's entries, and checks its directory's counts on the way.
  void scan(const Subject& subject, ShardId shard, const EntryVisitor& visit);

  /// No two entries, on any shards, may have the same `key_fields`, unless one is NULL.
  void check_unique(const Subject& subject);

  /// Writes to any structure that was not announced here are ignored.
  void watch(StructureId id) { watched_.push_back(id); }
  void expect(PartitionId partition, std::string_view key, std::string_view value);

  /// After the last `expect`. `translate` turns a stored entry into those that were expected of it.
  void compare(
      const Subject& subject,
      const std::function<void(const storage::EntryView&, const EntryVisitor&)>& translate = {});

  txn::Source source(StructureId id) override { return context_.reader.source(id); }
  void write(PartitionId partition, txn::ChangeKind /*kind*/, std::string_view key,
             std::string_view value) override {
    expect(partition, key, value);
  }
  void defer(StructureId /*target*/, const txn::Resolver& /*resolver*/, std::string_view /*key*/,
             std::string_view /*delta*/) override {}
  txn::GivenKeys& given_keys() override { return given_keys_; }
  bool finds_duplicates() const override { return true; }

 private:
  std::optional<std::size_t> lane_of(PartitionId partition) const;

  const query::Context& context_;
  Findings& findings_;
  txn::GivenKeys given_keys_;
  std::vector<StructureId> watched_;
  storage::Sorter expected_;
};

}  // namespace ostraca::admin
