#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "txn/given_keys.h"
#include "txn/reader.h"

namespace ostraca::txn {

using storage::Change;
using storage::ChangeKind;

class Writer;

/// Turns deltas into changes. Totals change by deltas that commute, and those are resolved in
/// commit order against the latest state, so two commits to one hot total never conflict.
class Resolver {
 public:
  virtual ~Resolver() = default;

  /// Keeps it alive until the commit.
  virtual std::shared_ptr<const Resolver> share() const = 0;

  /// `deltas` are sorted by key, and equal keys keep their order. It may be called again with the
  /// same deltas and a newer state. What it reads is not checked for conflicts.
  virtual void resolve(std::span<const Change* const> deltas, Writer& writer) const = 0;
};

/// Where the write path sends its changes.
class Writer {
 public:
  virtual ~Writer() = default;

  /// The structure with all writes so far, but without pending deltas. Valid until the next
  /// `source`, and it does not see later writes.
  virtual Source source(StructureId id) = 0;

  /// `kind` must be true to whether the key exists.
  virtual void write(PartitionId partition, ChangeKind kind, std::string_view key,
                     std::string_view value = {}) = 0;

  /// For structures whose values are never empty: an empty value erases the key.
  void put_or_erase(PartitionId partition, bool exists, std::string_view key,
                    std::string_view value) {
    if (exists || !value.empty()) {
      write(partition,
            !exists         ? ChangeKind::Insert
            : value.empty() ? ChangeKind::Erase
                            : ChangeKind::Replace,
            key, value);
    }
  }

  /// All deltas for one `target` go to one resolver.
  virtual void defer(StructureId target, const Resolver& resolver, std::string_view key,
                     std::string_view delta) = 0;

  virtual GivenKeys& given_keys() = 0;

  /// True if the writer finds duplicate keys by itself, later, so that the write path need not
  /// look.
  virtual bool finds_duplicates() const { return false; }
};

}  // namespace ostraca::txn
