#include "admin/build.h"

#include "storage/slice_cursor.h"
#include "table/build_position.h"
#include "table/bulk_writer.h"
#include "table/row_writer.h"

namespace ostraca::admin {
namespace {

using table::BuildPosition;

// A step takes a few milliseconds, which is the longest that it can keep a writer waiting.
constexpr std::size_t kLargestStepBytes = 1 << 20;
constexpr std::size_t kOverheadPerRow = 128;

std::optional<Build> find_build(const Catalog& catalog, StructureId target) {
  for (const Build& build : list_builds(catalog)) {
    if (build.target == target) {
      return build;
    }
  }
  if (catalog.is_dropped(target)) {
    fail(ErrorCode::Cancelled, "the build was cancelled");
  }
  return std::nullopt;
}

BuildPosition read_position(txn::Transaction& transaction, StructureId target) {
  return BuildPosition::read(transaction.writer().source(catalog::kBuildPositions), target);
}

BuildProgress progress_at(const BuildPosition& position, const Build& build,
                          const txn::Reader& reader) {
  return {fmt::format("building {} {}", build.kind, build.name), position.rows_done,
          std::max(count_rows(*build.source, reader), position.rows_done),
          position.shard == reader.shard_count()};
}

/// Gives one stored row after another to the target of a build.
class Feeder {
 public:
  Feeder(txn::Transaction& transaction, const CatalogPtr& catalog, const Build& build)
      : table_(*build.source),
        writer_(transaction.writer()),
        rows_(catalog, table_, transaction.store().sequences(), build.target),
        target_(table::maintain(catalog, table_, build.target, transaction.store().sequences())),
        decoder_(table_),
        row_(table_.columns.size()) {}

  void prepare() { target_->prepare(writer_); }

  void feed(const storage::EntryView& entry) {
    text_.reset();
    decoder_.decode(entry, row_.data(), text_);
    if (table_.numbered && row_[table_.number_column].is_null()) {
      std::vector<ValueView> unnumbered = row_;
      rows_.write(unnumbered.data(), row_.data(), writer_, buffers_);
    }
    target_->install(rows_.describe_as_new(row_.data(), buffers_), writer_, buffers_.scratch);
  }

 private:
  const Table& table_;
  txn::Writer& writer_;
  const table::RowWriter rows_;
  const table::MaintainerPtr target_;
  const table::EntryDecoder decoder_;
  table::RowWriter::Buffers buffers_;
  std::vector<ValueView> row_;
  Arena text_;
};

}  // namespace

std::vector<Build> list_builds(const Catalog& catalog) {
  std::vector<Build> builds;
  for (const Table& table : catalog.tables) {
    if (table.building) {
      builds.push_back({table.id, table.name, "view", catalog.find_table(table.view->source)});
    }
    for (const Index& index : table.indexes) {
      if (index.building) {
        builds.push_back({index.id, index.name, "index", &table});
      }
    }
  }
  return builds;
}

std::uint64_t count_rows(const Table& table, const txn::Reader& reader) {
  std::uint64_t rows = 0;
  for (std::size_t shard = 0; shard < reader.shard_count(); ++shard) {
    rows += reader.source(table.id).estimate(static_cast<ShardId>(shard));
  }
  return rows;
}

BuildProgress progress_of(const Build& build, const txn::Reader& reader) {
  return progress_at(BuildPosition::read(reader.source(catalog::kBuildPositions), build.target),
                     build, reader);
}

BuildProgress advance_build(txn::Transaction& transaction, StructureId target) {
  const CatalogPtr catalog = catalog::catalog_of(transaction.metadata());
  const std::optional<Build> build = find_build(*catalog, target);
  if (!build) {
    return {.has_all_rows = true};
  }
  const StructureId source = build->source->id;
  const txn::Reader reader = transaction.read({&source, 1}, false, transaction.work());
  const txn::Reader unnoted = reader.untracked(transaction.work());
  BuildPosition position = read_position(transaction, target);
  Feeder feeder(transaction, catalog, *build);
  if (!position.stored) {
    feeder.prepare();
  }
  const std::size_t most_bytes =
      std::min(transaction.store().largest_logged_commit() / 4, kLargestStepBytes);
  for (std::size_t bytes = 0; bytes < most_bytes && position.shard < reader.shard_count();) {
    const auto shard = static_cast<ShardId>(position.shard);
    const std::string from = position.key;
    storage::SliceCursor cursor(unnoted.source(source).slice(shard, from), false);
    for (cursor.rewind(); cursor.valid() && bytes < most_bytes; cursor.advance()) {
      feeder.feed(cursor.entry());
      bytes += cursor.entry().key.size() + cursor.entry().value.size() + kOverheadPerRow;
      ++position.rows_done;
    }
    position.key = cursor.valid() ? cursor.entry().key : "";
    position.shard += cursor.valid() ? 0 : 1;
    // Now that its end is known, the range joins the read set.
    reader.source(source).slice(shard, from, cursor.valid() ? position.key : kAfterKeys);
  }
  position.write(transaction.writer(), target);
  return progress_at(position, *build, reader);
}

void complete_build(txn::Transaction& transaction, StructureId target) {
  const CatalogPtr before = catalog::catalog_of(transaction.metadata());
  const std::optional<Build> build = find_build(*before, target);
  if (!build) {
    return;
  }
  const auto after = std::make_shared<Catalog>(*before);
  StructureId oldest{};
  if (before->find_table(target) != nullptr) {
    after->edit(target).building = false;
    oldest = before->find_table(build->name)->id;
  } else {
    std::ranges::find(after->edit(build->source->id).indexes, target, &Index::id)->building = false;
    oldest = before->find_index(build->name).index->id;
  }
  if (oldest != target) {
    after->remove(oldest);
  }
  transaction.set_metadata(after);
  read_position(transaction, target).erase(transaction.writer(), target);
}

void build_at_once(txn::Transaction& transaction, StructureId target,
                   const query::Monitor& monitor) {
  for (BuildProgress progress; !progress.has_all_rows; transaction.spill_if_full()) {
    progress = advance_build(transaction, target);
    monitor.report(progress.task, progress.rows_done, progress.rows_total);
  }
  complete_build(transaction, target);
}

void drop(txn::Transaction& transaction, StructureId id) {
  const CatalogPtr before = catalog::catalog_of(transaction.metadata());
  const auto after = std::make_shared<Catalog>(*before);
  after->remove(id);
  transaction.set_metadata(after);
  for (const Build& build : list_builds(*before)) {
    if (after->is_dropped(build.target)) {
      read_position(transaction, build.target).erase(transaction.writer(), build.target);
    }
  }
}

void reload_table(txn::Transaction& transaction, StructureId table_id,
                  const query::Monitor& monitor) {
  transaction.take_gate();
  const CatalogPtr before = catalog::catalog_of(transaction.metadata());
  const txn::Reader reader = transaction.read({&table_id, 1}, false, transaction.work());
  const auto after = std::make_shared<Catalog>(*before);
  Table& table = after->edit(table_id);
  after->allot_structures(table);
  for (const Table* old_view : before->views_of(*before->find_table(table_id))) {
    Table& view = after->edit(old_view->id);
    view.view->source = table.id;
    after->allot_structures(view);
  }
  transaction.set_metadata(after);

  storage::Sequences& sequences = transaction.store().sequences();
  table::BulkWriter writer(transaction, *after, table);
  for (const Table* view : after->views_of(table)) {
    table::maintain(after, table, view->id, sequences)->prepare(writer);
  }
  const table::RowWriter rows(after, table, sequences);
  const table::EntryDecoder decoder(table);
  const std::uint64_t total = count_rows(*before->find_table(table_id), reader);
  table::RowWriter::Buffers buffers;
  std::vector<ValueView> row(table.columns.size());
  Arena text;
  std::uint64_t done = 0;
  for (std::size_t shard = 0; shard < reader.shard_count(); ++shard) {
    storage::SliceCursor cursor(reader.source(table_id).slice(static_cast<ShardId>(shard)), false);
    for (cursor.rewind(); cursor.valid(); cursor.advance()) {
      text.reset();
      decoder.decode(cursor.entry(), row.data(), text);
      row[table.number_column] = {};
      rows.write(nullptr, row.data(), writer, buffers);
      writer.end_row();
      if (++done % query::Monitor::kRowsPerReport == 0) {
        monitor.report("rebuilding table " + table.name, done, total);
      }
    }
  }
  writer.finish();
}

}  // namespace ostraca::admin
