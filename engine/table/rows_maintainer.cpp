#include "table/maintainer.h"
#include "types/fail.h"
#include "types/record.h"

namespace ostraca::table {
namespace {

class RowsMaintainer final : public Maintainer {
 public:
  RowsMaintainer(CatalogPtr catalog, const Table& table)
      : catalog_(std::move(catalog)),
        table_(table),
        locator_(*catalog_, table),
        value_fields_(table.value_fields()) {}

  void retract(const RowChange& change, txn::Writer& writer, Scratch& /*scratch*/) const override {
    const RowImage& row = change.before;
    if (!row || stays(change)) {
      return;
    }
    writer.write({table_.id, catalog_->slots[row.slot]}, ChangeKind::Erase, row.key);
    if (row.slot != row.home) {
      writer.write({table_.forwards, catalog_->slots[row.home]}, ChangeKind::Erase, row.key);
    }
  }

  void install(const RowChange& change, txn::Writer& writer, Scratch& scratch) const override {
    const RowImage& row = change.after;
    if (!row) {
      return;
    }
    const bool new_key = !stays(change);
    if (txn::Found found; new_key && !change.key_is_free && !writer.finds_duplicates() &&
                          locator_.find(writer, row.key, found)) {
      fail_duplicate(table_, nullptr, row.values);
    }
    scratch.value.clear();
    append_record(scratch.value, value_fields_, row.values);
    if (scratch.value.size() > kMaxRowBytes) {
      fail(ErrorCode::Limit, "a row of {} takes {} bytes, but the limit is {}", table_.name,
           scratch.value.size(), kMaxRowBytes);
    }
    const bool in_place = stays(change);
    writer.write({table_.id, catalog_->slots[row.slot]},
                 in_place ? ChangeKind::Replace : ChangeKind::Insert, row.key, scratch.value);
    if (!in_place && row.slot != row.home) {
      writer.write({table_.forwards, catalog_->slots[row.home]}, ChangeKind::Insert, row.key,
                   bytes_of(row.slot));
    }
  }

 private:
  static bool stays(const RowChange& change) {
    return change.before && change.after && change.before.slot == change.after.slot &&
           change.before.key == change.after.key;
  }

  const CatalogPtr catalog_;
  const Table& table_;
  const RowLocator locator_;
  const std::vector<Field> value_fields_;
};

}  // namespace

MaintainerPtr maintain_rows(CatalogPtr catalog, const Table& table) {
  return std::make_shared<RowsMaintainer>(std::move(catalog), table);
}

void fail_duplicate(const Table& table, const Index* index, const ValueView* row) {
  const std::string values =
      describe_values(table, index != nullptr ? index->columns : table.key_fields(), row);
  if (index == nullptr) {
    fail(ErrorCode::Constraint, "duplicate primary key in table {}: {} already exists", table.name,
         values);
  }
  fail(ErrorCode::Constraint, "duplicate key in unique index {} of table {}: {} already exists",
       index->name, table.name, values);
}

void check_key_size(std::string_view key, std::string_view owner) {
  if (key.size() > kMaxKeyBytes) {
    fail(ErrorCode::Limit, "a key of {} takes {} bytes, but the limit is {}", owner, key.size(),
         kMaxKeyBytes);
  }
}

}  // namespace ostraca::table
