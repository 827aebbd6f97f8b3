#include "table/row_numbers.h"

#include "table/maintainer.h"

namespace ostraca::table {
namespace {

class NumbersMaintainer final : public Maintainer {
 public:
  NumbersMaintainer(CatalogPtr catalog, const Table& table)
      : catalog_(std::move(catalog)), table_(table) {}

  void install(const RowChange& change, txn::Writer& writer, Scratch& scratch) const override {
    const RowImage& before = change.before;
    const RowImage& after = change.after;
    const bool had_number = before && !before[table_.number_column].is_null();
    const ValueView number = (after ? after : before)[table_.number_column];
    if (number.is_null() ||
        (had_number && after && before.slot == after.slot && before.key == after.key)) {
      return;
    }
    scratch.value.clear();
    if (after) {
      RowPointer{after.slot == after.home ? std::nullopt : std::optional(after.slot), after.key}
          .encode(scratch.value);
    }
    const ChangeKind kind = !after       ? ChangeKind::Erase
                            : had_number ? ChangeKind::Replace
                                         : ChangeKind::Insert;
    writer.write({table_.numbers, catalog_->slots[slot_of_number(number.integer())]}, kind,
                 key_of_number(number.integer()), scratch.value);
  }

 private:
  const CatalogPtr catalog_;
  const Table& table_;
};

}  // namespace

MaintainerPtr maintain_numbers(CatalogPtr catalog, const Table& table) {
  return std::make_shared<NumbersMaintainer>(std::move(catalog), table);
}

}  // namespace ostraca::table
