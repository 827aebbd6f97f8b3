#include "admin/workshop.h"

#include <fmt/core.h>

#include "storage/slice_cursor.h"

namespace ostraca::test {

Workshop::Workshop() {
  run("CREATE TABLE parts (id BIGINT PRIMARY KEY, bin BIGINT, code TEXT, colour TEXT,"
      " weight BIGINT, note TEXT) SHARD BY HASH (bin)");
  run("CREATE LOCAL INDEX by_bin ON parts (bin, weight) INCLUDE (note)");
  run("CREATE GLOBAL INDEX by_weight ON parts (weight DESC) INCLUDE (note)");
  run("CREATE UNIQUE INDEX by_code ON parts (code) INCLUDE (note)");
  run("CREATE BITMAP INDEX by_colour ON parts (colour)");
  for (const auto& [view, aggregate] :
       {std::pair("sums", "SUM("), std::pair("lows", "MIN("), std::pair("highs", "MAX("),
        std::pair("kinds", "COUNT(DISTINCT ")}) {
    run(fmt::format(
        "CREATE MATERIALIZED VIEW {} AS SELECT colour, COUNT(*) AS n, {}weight) AS result"
        " FROM parts GROUP BY colour",
        view, aggregate));
  }
  run("CREATE INDEX by_count ON sums (n) INCLUDE (result)");
  run("CREATE MATERIALIZED VIEW everything AS SELECT SUM(weight) AS weight FROM parts");
  for (int id = 1; id <= 40; ++id) {
    run(fmt::format(
        "INSERT INTO parts VALUES ({0}, 100 + {0} % 7, 'c{0}', 'hue {1}', {0} % 5, 'old')", id,
        id % 2));
  }
  run("INSERT INTO parts VALUES (50, 150, 'c50', 'rare', 50, 'old')");
}

std::string Workshop::verify(const std::string& name) {
  try {
    return run("VERIFY " + name).at(0);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::Damaged) {
      throw;
    }
    return error.message();
  }
}

catalog::CatalogPtr Workshop::catalog() const {
  return catalog::catalog_of(engine_->store.snapshot()->metadata);
}

Workshop::Entries Workshop::entries_of(StructureId id) const {
  txn::Work work;
  const txn::Reader reader(engine_->store.snapshot(), engine_->store.pages(), work);
  Entries entries;
  for (int number = 0; number < kShards; ++number) {
    const auto shard = static_cast<ShardId>(number);
    storage::SliceCursor cursor(reader.source(id).slice(shard), false);
    for (cursor.rewind(); cursor.valid(); cursor.advance()) {
      entries.emplace(Place(shard, cursor.entry().key), cursor.entry().value);
    }
  }
  return entries;
}

void Workshop::overwrite(StructureId id, const Entries& wanted) {
  using enum txn::ChangeKind;
  const Entries stored = entries_of(id);
  write([&](txn::Writer& writer) {
    for (const auto& [place, value] : stored) {
      if (!wanted.contains(place)) {
        writer.write({id, place.first}, Erase, place.second);
      }
    }
    for (const auto& [place, value] : wanted) {
      writer.write({id, place.first}, stored.contains(place) ? Replace : Insert, place.second,
                   value);
    }
  });
}

void Workshop::run_without(StructureId id, std::string_view sql) {
  const Entries before = entries_of(id);
  run(sql);
  overwrite(id, before);
}

void Workshop::write(const std::function<void(txn::Writer&)>& body) {
  session_.write([&](txn::Transaction& transaction) { body(transaction.writer()); });
}

Lines Workshop::answers(bool shortcuts) {
  session_.shortcuts = shortcuts;
  Lines lines;
  for (const char* sql : {
           "SELECT * FROM parts WHERE id IN (1, 2, 50, 60) ORDER BY id",
           "SELECT id, note FROM parts WHERE bin IN (101, 150, 160) ORDER BY bin, weight",
           "SELECT id, note FROM parts ORDER BY weight DESC LIMIT 100",
           "SELECT id, note FROM parts WHERE code IN ('c1', 'c50', 'c60') ORDER BY code",
           "SELECT * FROM parts WHERE colour IN ('rare', 'new') ORDER BY id",
           "SELECT colour, COUNT(*), SUM(weight) FROM parts GROUP BY 1 ORDER BY 2, 1",
           "SELECT colour, MIN(weight) FROM parts GROUP BY 1 ORDER BY 1",
           "SELECT colour, MAX(weight) FROM parts GROUP BY 1 ORDER BY 1",
           "SELECT colour, COUNT(DISTINCT weight) FROM parts GROUP BY 1 ORDER BY 1",
           "SELECT SUM(weight) FROM parts",
       }) {
    lines.push_back(text_of(run(sql)));
  }
  return lines;
}

}  // namespace ostraca::test
