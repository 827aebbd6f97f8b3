#include "admin/build.h"
#include "admin/verify.h"
#include "table/bitmap_index.h"
#include "table/row_writer.h"

namespace ostraca::admin {
namespace {

class TableCheck {
 public:
  TableCheck(query::Context& context, const CatalogPtr& catalog, const Table& table,
             Findings& findings)
      : context_(context),
        catalog_(*catalog),
        table_(table),
        findings_(findings),
        audit_(context, findings),
        rows_{table.id, fmt::format("{} {}", table.kind_name(), table.name), &table,
              table.key_fields()},
        writer_(catalog, table, context.store->sequences()),
        maintainers_{table::maintain_rows(catalog, table),
                     table::maintain_numbers(catalog, table)} {
    audit_.watch(table.forwards);
    audit_.watch(table.numbers);
    for (const Index& index : table.indexes) {
      if (index.building) {
        continue;
      }
      audit_.watch(index.id);
      if (index.kind == catalog::IndexKind::Bitmap) {
        bitmaps_.push_back(&index);
      } else {
        ordered_.push_back(&index);
        maintainers_.push_back(table::maintain_ordered_index(catalog, table, index));
      }
    }
  }

  void run() {
    read_rows();
    audit_.check_unique(rows_);
    audit_.compare(
        {table_.forwards, "forwarding entries of " + rows_.label, &table_, table_.key_fields()});
    audit_.compare({table_.numbers,
                    "row numbers of " + rows_.label,
                    &table_,
                    {table_.field(table_.number_column)}});
    for (const Index* index : ordered_) {
      audit_.compare(subject_of(*index, table_.key_fields(*index)));
      if (index->unique) {
        audit_.check_unique(subject_of(*index, index->columns));
      }
    }
    std::ranges::for_each(bitmaps_, [this](const Index* index) { compare_bitmap(*index); });
  }

 private:
  Subject subject_of(const Index& index, std::vector<Field> key_fields) const {
    return {index.id, fmt::format("index {} of {}", index.name, rows_.label), &table_,
            std::move(key_fields)};
  }

  void read_rows() {
    const table::EntryDecoder decoder(table_);
    const std::uint64_t total = count_rows(table_, context_.reader);
    std::vector<ValueView> row(table_.columns.size());
    Arena text;
    std::uint64_t done = 0;
    for (std::size_t shard = 0; shard < context_.reader.shard_count(); ++shard) {
      audit_.scan(rows_, static_cast<ShardId>(shard), [&](const storage::EntryView& entry) {
        text.reset();
        decoder.decode(entry, row.data(), text);
        expect_entries_of(row.data(), static_cast<ShardId>(shard));
        if (++done % query::Monitor::kRowsPerReport == 0) {
          context_.monitor->report("verifying " + rows_.label, done, total);
        }
      });
    }
  }

  void expect_entries_of(ValueView* row, ShardId shard) {
    const table::RowChange change = writer_.describe_as_new(row, buffers_);
    if (const ShardId right = catalog_.slots[change.after.slot]; right != shard) {
      findings_.add(fmt::format("{}: the row with {} is on shard {}, but belongs on shard {}",
                                rows_.label, rows_.describe(change.after.key), raw(shard),
                                raw(right)));
    }
    for (const table::MaintainerPtr& maintainer : maintainers_) {
      maintainer->install(change, audit_, buffers_.scratch);
    }
    for (const Index* index : bitmaps_) {
      key_.clear();
      append_key(key_, index->columns, row);
      const ShardId home = catalog_.slots[routing::slot_of_key(key_)];
      append_key(key_, row[table_.number_column]);
      audit_.expect({index->id, home}, key_, {});
    }
  }

  // A bitmap is compared as an entry for each of its rows: the value, then the row's number.
  void compare_bitmap(const Index& index) {
    const txn::Source entries = audit_.source(index.id);
    std::string last_chunk;
    const Subject subject =
        subject_of(index, {index.columns.front(), table_.field(table_.number_column)});
    audit_.compare(subject, [&](const storage::EntryView& stored, const EntryVisitor& match) {
      std::string_view rest = stored.key;
      const std::string_view value = take_key_bytes(rest, false);
      const std::int64_t chunk = decode_integer_key(take_key_bytes(rest, false));
      if (!last_chunk.empty() && stored.key.starts_with(last_chunk)) {
        return;
      }
      last_chunk = stored.key.substr(0, stored.key.size() - rest.size());
      for (const std::uint32_t number :
           table::ValueChunks(entries, catalog_.slots, value, false).read(chunk).numbers()) {
        key_ = value;
        append_key(key_, chunk * table::kChunkRows + number);
        match({key_, {}});
      }
    });
  }

  query::Context& context_;
  const Catalog& catalog_;
  const Table& table_;
  Findings& findings_;
  Audit audit_;
  const Subject rows_;
  const table::RowWriter writer_;
  std::vector<table::MaintainerPtr> maintainers_;
  std::vector<const Index*> ordered_;
  std::vector<const Index*> bitmaps_;
  table::RowWriter::Buffers buffers_;
  std::string key_;
};

}  // namespace

void verify_table(query::Context& context, const CatalogPtr& catalog, const Table& table,
                  Findings& findings) {
  TableCheck(context, catalog, table, findings).run();
}

}  // namespace ostraca::admin
