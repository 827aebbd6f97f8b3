#include "admin/audit.h"

#include <fmt/format.h>

#include "storage/merge_cursor.h"
#include "types/value_text.h"

namespace ostraca::admin {
namespace {

constexpr std::size_t kMostListed = 100;
// Fewer than a run holds, so each run's count is checked.
constexpr std::uint64_t kEntriesPerRankCheck = 16;

}  // namespace

void Findings::add(std::string mismatch) {
  if (count_++ < kMostListed) {
    listed_.push_back(std::move(mismatch));
  }
}

void Findings::report() const {
  if (count_ > 0) {
    const std::string rest =
        count_ > kMostListed ? fmt::format("\n  and {} more", count_ - kMostListed) : "";
    fail(ErrorCode::Damaged, "VERIFY found {} {}:\n  {}{}", count_,
         count_ == 1 ? "mismatch" : "mismatches", fmt::join(listed_, "\n  "), rest);
  }
}

std::string Subject::describe(std::string_view key) const {
  if (key_fields.empty()) {
    return "the whole table";  // The one group of a view without GROUP BY.
  }
  std::vector<ValueView> row(table->columns.size());
  Arena text;
  try {
    decode_key(key, key_fields, row.data(), text);
    return table::describe_values(*table, key_fields, row.data());
  } catch (const Error&) {
    return "the malformed key " + to_hex(key);
  }
}

Audit::Audit(const query::Context& context, Findings& findings)
    : context_(context),
      findings_(findings),
      expected_(context.store->spill_space(), context.store->budget().work_share()) {}

void Audit::scan(const Subject& subject, ShardId shard, const EntryVisitor& visit) {
  const txn::Slice whole = source(subject.id).slice(shard);
  storage::SliceCursor cursor(whole, false);
  std::uint64_t position = 0;
  bool ranks_agree = true;
  for (cursor.rewind(); cursor.valid(); cursor.advance(), ++position) {
    context_.monitor->check();
    ranks_agree &= position % kEntriesPerRankCheck != 0 ||
                   txn::Slice{whole.partition, {}, cursor.entry().key}.count() == position;
    try {
      visit(cursor.entry());
    } catch (const Error& error) {
      if (error.code() != ErrorCode::Damaged) {
        throw;
      }
      findings_.add(fmt::format("{}: the entry for {} on shard {} cannot be read: {}",
                                subject.label, subject.describe(cursor.entry().key), raw(shard),
                                error.what()));
    }
  }
  if (whole.count() != position) {
    findings_.add(fmt::format("{}: shard {} counts {} entries, but holds {}", subject.label,
                              raw(shard), whole.count(), position));
  } else if (!ranks_agree) {
    findings_.add(
        fmt::format("{}: shard {} miscounts a range of its entries", subject.label, raw(shard)));
  }
}

void Audit::check_unique(const Subject& subject) {
  std::vector<txn::Slice> slices;
  for (std::size_t shard = 0; shard < context_.reader.shard_count(); ++shard) {
    slices.push_back(source(subject.id).slice(static_cast<ShardId>(shard)));
  }
  storage::MergeCursor cursor;
  std::optional<std::string> last;
  for (cursor.open(slices, false); cursor.valid(); cursor.advance()) {
    context_.monitor->check();
    std::string_view values = cursor.entry().key;
    std::string_view rest = values;
    const bool has_null = std::ranges::any_of(subject.key_fields, [&](const Field& field) {
      return is_null_field(take_key_bytes(rest, field.descending), field.descending);
    });
    values.remove_suffix(rest.size());
    if (!has_null && values == last) {
      findings_.add(fmt::format("{}: {} occurs twice", subject.label, subject.describe(values)));
    }
    last = values;
  }
}

std::optional<std::size_t> Audit::lane_of(PartitionId partition) const {
  const auto found = std::ranges::find(watched_, partition.structure);
  if (found == watched_.end()) {
    return std::nullopt;
  }
  return (found - watched_.begin()) * context_.reader.shard_count() + raw(partition.shard);
}

void Audit::expect(PartitionId partition, std::string_view key, std::string_view value) {
  if (const std::optional<std::size_t> lane = lane_of(partition)) {
    expected_.add(key, value, *lane);
  }
}

void Audit::compare(
    const Subject& subject,
    const std::function<void(const storage::EntryView&, const EntryVisitor&)>& translate) {
  for (std::size_t number = 0; number < context_.reader.shard_count(); ++number) {
    const auto shard = static_cast<ShardId>(number);
    const auto note = [&](std::string_view key, std::string_view problem) {
      findings_.add(fmt::format("{}: the entry for {} on shard {} {}", subject.label,
                                subject.describe(key), number, problem));
    };
    const auto expected = expected_.read(lane_of({subject.id, shard}).value());
    storage::EntryView wanted;
    bool has_wanted = expected->next(wanted);
    const auto pass_missing = [&](std::string_view until) {
      for (; has_wanted && wanted.key < until; has_wanted = expected->next(wanted)) {
        note(wanted.key, "is missing");
      }
    };
    const EntryVisitor match = [&](const storage::EntryView& stored) {
      pass_missing(stored.key);
      if (!has_wanted || wanted.key != stored.key) {
        note(stored.key, "matches no row");
        return;
      }
      if (wanted.value != stored.value) {
        note(stored.key, "has the wrong contents");
      }
      has_wanted = expected->next(wanted);
    };
    scan(subject, shard, [&](const storage::EntryView& stored) {
      translate ? translate(stored, match) : match(stored);
    });
    pass_missing(kAfterKeys);
  }
}

}  // namespace ostraca::admin
