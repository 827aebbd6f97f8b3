#include <functional>

#include "admin/workshop.h"
#include "support/catch.h"
#include "support/errors.h"

namespace ostraca::test {
namespace {

using Catch::Contains;
using Finder = std::function<StructureId(const catalog::Catalog&)>;

constexpr const char* kMove = "UPDATE parts SET bin = 160 WHERE id = 1";
constexpr const char* kRenote = "UPDATE parts SET note = 'new' WHERE id = 1";
constexpr const char* kReweigh = "UPDATE parts SET weight = 2 WHERE id = 1";

/// A statement that one structure misses, and what VERIFY then says.
using Fault = std::pair<std::string, std::string>;

/// Something that is derived from the rows.
struct Derived {
  std::string label;  ///< As VERIFY names it.
  Finder find;
  std::string owner;   ///< What REINDEX takes to rebuild it.
  std::string update;  ///< Changes the contents of an entry.
};

Derived part_of_table(const std::string& label, StructureId catalog::Table::*part) {
  return {label + " of table parts",
          [=](const catalog::Catalog& catalog) { return catalog.find_table("parts")->*part; },
          "parts", kMove};
}

Derived index_named(const std::string& name, const std::string& owner, const char* update) {
  return {"index " + name + " of " + owner,
          [=](const catalog::Catalog& catalog) { return catalog.find_index(name).index->id; }, name,
          update};
}

Derived groups_of(const std::string& view) {
  return {"view " + view,
          [=](const catalog::Catalog& catalog) { return catalog.find_table(view)->id; }, view,
          kReweigh};
}

Derived counted_values_of(const std::string& view) {
  return {"counted values of view " + view,
          [=](const catalog::Catalog& catalog) {
            return catalog.find_table(view)->view->counted_values;
          },
          view, kReweigh};
}

void check_found_and_repaired(Workshop& shop, const std::string& label, const std::string& problem,
                              const std::string& owner) {
  if (GENERATE(false, true)) {
    shop.run("CHECKPOINT");
  }
  const std::string report = shop.verify();
  const std::size_t line = report.find("\n  " + label + ": ");
  INFO(report);
  REQUIRE(line != std::string::npos);
  CHECK_THAT(report.substr(line, report.find('\n', line + 1) - line), Contains(problem));

  shop.run("REINDEX " + owner);
  CHECK(shop.verify() == "ok");
  CHECK(shop.answers(true) == shop.answers(false));
}

TEST_CASE_METHOD(Workshop, "VERIFY names a missing, extra or wrong entry, and REINDEX repairs it") {
  const Derived derived =
      GENERATE(part_of_table("forwarding entries", &catalog::Table::forwards),
               part_of_table("row numbers", &catalog::Table::numbers),
               index_named("by_bin", "table parts", kRenote),
               index_named("by_weight", "table parts", kRenote),
               index_named("by_code", "table parts", kRenote),
               index_named("by_count", "view sums", kReweigh), groups_of("sums"),
               counted_values_of("lows"), counted_values_of("highs"), counted_values_of("kinds"));
  const auto [sql, problem] = GENERATE(values<Fault>({
      {"INSERT INTO parts VALUES (60, 160, 'c60', 'new', 60, 'new')", "is missing"},
      {"DELETE FROM parts WHERE id = 50", "matches no row"},
      {"", "has the wrong contents"},
  }));
  INFO(derived.label << ": " << problem);
  REQUIRE(verify() == "ok");
  run_without(derived.find(*catalog()), sql.empty() ? derived.update : sql);
  check_found_and_repaired(*this, derived.label, problem, derived.owner);
}

TEST_CASE_METHOD(Workshop,
                 "VERIFY names a row that a bitmap lacks, keeps or has under another value") {
  const auto [sql, problem] = GENERATE(values<Fault>({
      {"INSERT INTO parts VALUES (60, 160, 'c60', 'rare', 60, 'new')", "is missing"},
      {"DELETE FROM parts WHERE id = 1", "matches no row"},
      {"UPDATE parts SET colour = NULL WHERE id = 50", ""},
  }));
  run_without(catalog()->find_index("by_colour").index->id, sql);
  check_found_and_repaired(*this, "index by_colour of table parts", problem, "by_colour");
}

TEST_CASE_METHOD(Workshop, "VERIFY checks the one group of a view without GROUP BY") {
  const StructureId view = catalog()->find_table("everything")->id;
  const bool lost = GENERATE(false, true);
  lost ? overwrite(view, {}) : run_without(view, kReweigh);
  check_found_and_repaired(*this, "view everything", lost ? "is missing" : "wrong contents",
                           "everything");
}

TEST_CASE_METHOD(Workshop,
                 "a write that only the rows missed shows in all that derives from them") {
  const auto [sql, problem] = GENERATE(values<Fault>({
      {"INSERT INTO parts VALUES (60, 160, 'c60', 'new', 60, 'new')", "matches no row"},
      {"DELETE FROM parts WHERE id = 50", "is missing"},
      {kRenote, "has the wrong contents"},
  }));
  run_without(catalog()->find_table("parts")->id, sql);
  check_found_and_repaired(*this, "index by_code of table parts", problem, "parts");
}

TEST_CASE_METHOD(Workshop, "VERIFY names a row on the wrong shard, or on two") {
  const StructureId parts = catalog()->find_table("parts")->id;
  Entries rows = entries_of(parts);
  const auto [place, value] = *rows.begin();
  rows[{successor(place.first), place.second}] = value;
  SECTION("moved") {
    rows.erase(place);
    overwrite(parts, rows);
    check_found_and_repaired(*this, "table parts", "but belongs on shard", "parts");
  }
  SECTION("copied") {
    overwrite(parts, rows);
    const std::string report = verify();
    CHECK_THAT(report, Contains("but belongs on shard") && Contains("occurs twice"));
    // Nothing tells which copy is right, so neither is thrown away.
    check_error(ErrorCode::Constraint, "duplicate", [&] { run("REINDEX parts"); });
    CHECK(verify() == report);
  }
}

TEST_CASE_METHOD(Workshop, "VERIFY names a value that a unique index holds twice") {
  const StructureId index = catalog()->find_index("by_code").index->id;
  Entries entries = entries_of(index);
  run("UPDATE parts SET id = 60 WHERE id = 1");
  entries.merge(entries_of(index));
  overwrite(index, entries);
  CHECK_THAT(verify(), Contains("index by_code of table parts: code = 'c1' occurs twice"));
  run("REINDEX by_code");
  CHECK(verify() == "ok");
}

TEST_CASE_METHOD(Workshop, "VERIFY names a count that disagrees with the entries") {
  const StructureId index = catalog()->find_index("by_weight").index->id;
  const auto entry = *entries_of(index).begin();
  write([&](txn::Writer& writer) {
    writer.write({index, entry.first.first}, txn::ChangeKind::Insert, entry.first.second,
                 entry.second);
  });
  CHECK_THAT(verify(), Contains("index by_weight of table parts: shard") && Contains("but holds"));
  run("REINDEX by_weight");
  CHECK(verify() == "ok");
}

TEST_CASE_METHOD(Workshop, "VERIFY names an entry that cannot be read") {
  const Derived derived = groups_of("kinds");
  Entries entries = entries_of(derived.find(*catalog()));
  entries.begin()->second = "\xff";
  overwrite(derived.find(*catalog()), entries);
  check_found_and_repaired(*this, derived.label, "cannot be read", derived.owner);
}

TEST_CASE_METHOD(Workshop, "VERIFY of a name checks that table with its views, and no other") {
  run("CREATE TABLE other (a BIGINT)");
  run_without(catalog()->find_table("sums")->id, kReweigh);
  CHECK(verify("other") == "ok");
  CHECK(verify("lows") == "ok");
  CHECK_THAT(verify("sums"), Contains("view sums"));
  CHECK_THAT(verify("parts"), Contains("view sums"));
  run("REINDEX");
  CHECK(verify() == "ok");
}

TEST_CASE_METHOD(Workshop, "VERIFY lists the first hundred mismatches and counts the rest") {
  for (const char* index : {"by_bin", "by_weight", "by_code"}) {
    overwrite(catalog()->find_index(index).index->id, {});
  }
  CHECK_THAT(verify(), Contains("found 123 mismatches") && Catch::EndsWith("and 23 more"));
}

}  // namespace
}  // namespace ostraca::test
