#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "oracle/reference.h"
#include "oracle/schema_maker.h"
#include "oracle/subject.h"
#include "support/temp_folder.h"

namespace ostraca::oracle {

/// How often things of interest happened, to show that the generators still reach them.
using Tally = std::map<std::string, int>;

/// Random statements run on Ostraca and on SQLite, which must agree. The seed decides everything,
/// the shard count included.
class Workload {
 public:
  explicit Workload(std::uint64_t seed);

  /// Creates and fills the tables, with indexes and views made before and after the rows.
  void set_up();
  void step();
  /// VERIFY, and a comparison of everything that the tables and views hold.
  void check_everything();

  /// A query of the present schema, whose constants come from what `subject` sees.
  Query random_query(Subject& subject, std::uint64_t shape_seed);

  const Database& database() const { return database_; }
  Schema& schema() { return schema_; }
  const Tally& tally() const { return tally_; }
  /// The seed, the options and the schema.
  std::string to_string() const;

 private:
  void run(const Sql& sql);
  bool try_write(const Sql& sql);

  void query();
  void check(const Query& query);
  void write();
  void insert_with_generated_key(const Relation& table);
  void top_up(const Relation& table);
  void transaction();

  void create_table();
  void derive_from(Relation& table);
  void create_index(Relation& relation);
  void change_schema();
  void drop(Relation& relation);
  void reopen();

  const std::uint64_t seed_;
  Random random_;
  const Options options_;
  test::TempFolder folder_;
  Database database_;
  std::optional<Subject> subject_;
  Reference reference_;
  SchemaMaker schema_maker_;
  Schema schema_;
  std::vector<Query> earlier_queries_;
  Tally tally_;
};

}  // namespace ostraca::oracle
