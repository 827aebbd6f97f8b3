#include "oracle/workload.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace ostraca::oracle {
namespace {

constexpr std::array kShardCounts = {1, 3, 16};

Options options_for(std::uint64_t seed, Random& random) {
  // The smallest budget makes large writes and sorts spill.
  return {.shards = kShardCounts[seed % kShardCounts.size()],
          .memory = random.one_of<std::size_t>({8 << 20, 64 << 20})};
}

std::string describe(std::optional<std::uint64_t> changed) {
  return changed ? fmt::format("changed {} rows", *changed) : "broke a constraint";
}

Query whole_of(const Relation& relation) {
  Query query = {.select = "SELECT * FROM " + relation.name};
  for (const Term& column : relation.columns) {
    query.types.push_back(column.domain.type);
  }
  return query;
}

}  // namespace

Workload::Workload(std::uint64_t seed)
    : seed_(seed),
      random_(seed),
      options_(options_for(seed, random_)),
      database_(Database::open(folder_.path(), options_)),
      subject_(database_),
      schema_maker_(random_) {}

std::string Workload::to_string() const {
  return fmt::format("OSTRACA_ORACLE_SEED={}: {} shards, {} MiB\n{}", seed_, options_.shards,
                     options_.memory >> 20, schema_.to_string());
}

void Workload::set_up() {
  for (int tables = random_.between(1, 2); tables > 0; --tables) {
    create_table();
  }
}

void Workload::step() {
  const int choice = random_.below(100);
  if (choice < 55) {
    query();
  } else if (choice < 82) {
    write();
  } else if (choice < 87) {
    transaction();
  } else if (choice < 93) {
    change_schema();
  } else if (choice < 97) {
    subject_->execute("CHECKPOINT");
  } else if (choice < 98) {
    reopen();
  } else {
    subject_->execute("VERIFY");
  }
}

void Workload::check_everything() {
  subject_->execute("VERIFY");
  for (const Relation& relation : schema_.relations) {
    check(whole_of(relation));
  }
}

void Workload::run(const Sql& sql) {
  subject_->execute(sql);
  reference_.execute(sql.theirs);
}

bool Workload::try_write(const Sql& sql) {
  const std::optional<Outcome> outcome = subject_->try_write(sql);
  const std::optional<std::uint64_t> expected = reference_.try_write(sql.theirs);
  const auto changed = outcome ? std::optional(outcome->changed) : std::nullopt;
  const bool changes_rows = !sql.ours.starts_with("CREATE");
  if (changes_rows ? changed != expected : changed.has_value() != expected.has_value()) {
    throw Mismatch(fmt::format("{}\n{}, but SQLite {} with\n{}", sql.to_string(), describe(changed),
                               describe(expected), sql.theirs));
  }
  ++tally_[changed ? "writes" : "refused writes"];
  return changed.has_value();
}

Query Workload::random_query(Subject& subject, std::uint64_t shape_seed) {
  Random shape(shape_seed);
  QueryMaker maker(shape, random_);
  const std::vector<Relation*> tables = schema_.tables();
  const std::vector<Relation*> views = schema_.views();
  if (views.empty() || shape.percent(65)) {
    return maker.query(subject.sampled(*shape.pick(tables), random_));
  }
  Relation relation = subject.sampled(*shape.pick(views), random_);
  if (shape.percent(45)) {
    return maker.query(relation);
  }
  View& view = *relation.view;
  for (std::size_t group = 0; group < view.groups.size(); ++group) {
    view.groups[group].samples = relation.columns[group].samples;
  }
  return maker.query_like(view, schema_.find(view.source));
}

void Workload::query() {
  if (!earlier_queries_.empty() && random_.percent(8)) {
    check(random_.pick(earlier_queries_));
    return;
  }
  const std::uint64_t shape_seed = random_.next();
  do {
    earlier_queries_.push_back(random_query(*subject_, shape_seed));
    check(earlier_queries_.back());
  } while (random_.percent(30));

  const Query& query = earlier_queries_.back();
  if (query.ordered && random_.percent(30)) {
    subject_->check_pages(query.select, reference_.query(query.select.theirs), random_);
    ++tally_["page walks"];
  }
}

void Workload::check(const Query& query) {
  const Sql sql = query.whole();
  Answer expected = reference_.query(sql.theirs);
  if (!query.ordered) {
    std::sort(expected.begin(), expected.end());
  }
  const std::string plan = subject_->plan(query);
  expect_equal(subject_->answer(query), expected,
               fmt::format("{}\nwith the plan\n{}differs from SQLite's\n{};", sql.to_string(), plan,
                           sql.theirs));
  ++tally_[expected.empty() ? "empty answers" : "answers with rows"];
  for (const std::string kind : {"index", "bitmap", "view"}) {
    const bool names_one = plan.find(kind + "_") != std::string::npos;
    if (names_one && sql.ours.find(kind) == std::string::npos) {
      ++tally_["plans with " + kind];
    }
  }
}

void Workload::write() {
  const std::vector<Relation*> tables = schema_.tables();
  const Relation table = subject_->sampled(*random_.pick(tables), random_);
  if (table.key_source != KeySource::Given && random_.percent(15)) {
    insert_with_generated_key(table);
    return;
  }
  try_write(WriteMaker(random_, table).write());
  if (random_.percent(50)) {
    top_up(table);
  }
}

void Workload::insert_with_generated_key(const Relation& table) {
  WriteMaker maker(random_, table);
  Values row = maker.row();
  Value& key = row[table.key.front().position];
  key = {};
  if (const std::optional<Outcome> outcome = subject_->try_write(maker.insert({row}))) {
    key = outcome->generated_key;
    reference_.execute(maker.insert({row}).theirs);
  }
}

/// Refills a table that has lost half of its rows. SQLite picks out the rows whose keys are free.
void Workload::top_up(const Relation& table) {
  const std::size_t held = std::stoul(reference_.query("SELECT COUNT(*) FROM " + table.name)[0]);
  if (held > table.usual_rows / 2) {
    return;
  }
  WriteMaker maker(random_, table);
  std::vector<Values> rows;
  for (std::size_t missing = table.usual_rows - held; missing > 0; --missing) {
    Values row = maker.row();
    if (reference_.try_write(maker.insert({row}).theirs)) {
      rows.push_back(std::move(row));
    }
  }
  if (rows.empty() || random_.percent(50)) {
    subject_->load(table, rows);
  } else {
    subject_->execute(maker.insert(rows));
  }
}

void Workload::transaction() {
  run("BEGIN");
  for (int statements = random_.between(1, 10); statements > 0; --statements) {
    if (random_.percent(50)) {
      write();
    } else {
      query();
    }
    if (random_.percent(4)) {
      database_.execute("CHECKPOINT");
    }
  }
  run(random_.percent(65) ? "COMMIT" : "ROLLBACK");
}

void Workload::create_table() {
  const auto rows = random_.one_of<std::size_t>({3, 12, 12, 40, 40, 150, 150, 600, 4000});
  Relation& table = schema_.relations.emplace_back(schema_maker_.table(rows));
  run(table.definition);
  for (int before = random_.below(5); before > 0; --before) {
    derive_from(table);
  }
  top_up(table);
  for (int after = random_.below(5); after > 0; --after) {
    derive_from(table);
  }
}

void Workload::derive_from(Relation& table) {
  if (random_.percent(70)) {
    create_index(table);
    return;
  }
  Relation& view = schema_.relations.emplace_back(schema_maker_.view(table));
  run(view.definition);
  while (random_.percent(40)) {
    create_index(view);
  }
}

void Workload::create_index(Relation& relation) {
  Index index = schema_maker_.index(relation);
  if (try_write(index.definition)) {
    relation.indexes.push_back(std::move(index));
  }
}

void Workload::change_schema() {
  Relation& relation = random_.pick(schema_.relations);
  const int choice = random_.below(100);
  if (choice < 25 && !relation.indexes.empty()) {
    const std::string name = random_.pick(relation.indexes).name;
    run({"DROP INDEX " + name, "DROP INDEX IF EXISTS " + name});
    std::erase_if(relation.indexes, [&](const Index& index) { return index.name == name; });
  } else if (choice < 35) {
    const bool one_index = !relation.indexes.empty() && random_.percent(50);
    subject_->execute("REINDEX " +
                      (one_index ? random_.pick(relation.indexes).name : relation.name));
  } else if (choice < (relation.view ? 65 : 40)) {
    drop(relation);
  } else if (relation.view) {
    create_index(relation);
  } else {
    derive_from(relation);
  }
}

/// A table takes its views with it, and another takes its place.
void Workload::drop(Relation& relation) {
  const std::string name = relation.name;
  const bool is_table = !relation.view;
  run(is_table ? Sql("DROP TABLE " + name + " CASCADE", "DROP TABLE " + name)
               : Sql("DROP MATERIALIZED VIEW " + name, "DROP VIEW " + name));
  schema_.relations.remove_if([&](const Relation& other) {
    return other.name == name || (other.view && other.view->source == name);
  });
  earlier_queries_.clear();
  if (is_table) {
    create_table();
  }
}

void Workload::reopen() {
  subject_.reset();
  database_.close();
  database_ = Database::open(folder_.path(), options_);
  subject_.emplace(database_);
  check_everything();
}

}  // namespace ostraca::oracle
