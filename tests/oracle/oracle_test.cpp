// OSTRACA_ORACLE_SEED=n    runs that seed alone, or starts from it
// OSTRACA_ORACLE_SEEDS=n   runs that many seeds, for a soak
// OSTRACA_ORACLE_TRACE=1   prints every statement

#include <functional>
#include <memory>

#include "oracle/workload.h"
#include "support/catch.h"
#include "support/environment.h"
#include "support/threads.h"

namespace ostraca::oracle {
namespace {

using test::environment_number;

/// Returns the number of seeds.
std::uint64_t for_each_seed(std::uint64_t usual_count, const std::function<void(Workload&)>& body) {
  const std::uint64_t chosen = environment_number("OSTRACA_ORACLE_SEED", 0);
  const std::uint64_t count =
      environment_number("OSTRACA_ORACLE_SEEDS", chosen == 0 ? usual_count : 1);
  const std::uint64_t first = std::max<std::uint64_t>(chosen, 1);
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    Workload workload(seed);
    try {
      workload.set_up();
      body(workload);
      SUCCEED();
    } catch (const std::exception& error) {
      FAIL_CHECK(workload.to_string() << "\n" << error.what());
    }
  }
  return count;
}

/// One step of a writer that nothing checks, on a thread of its own.
std::function<void()> random_writer(Workload& workload, std::uint64_t seed) {
  return [subject = std::make_shared<Subject>(workload.database()), random = Random(seed),
          tables = workload.schema().tables()]() mutable {
    const Relation table = subject->sampled(*random.pick(tables), random);
    WriteMaker maker(random, table);
    if (random.percent(4)) {
      subject->execute(random.percent(80) ? "CHECKPOINT" : "REINDEX " + table.name);
    } else {
      subject->try_write(random.percent(60) ? maker.insert({maker.row()}) : maker.write());
    }
  };
}

void check_one_snapshot(Workload& workload, Subject& reader, Random& random) {
  reader.execute("BEGIN READ ONLY");
  for (int queries = 0; queries < 5; ++queries) {
    Query query = workload.random_query(reader, random.next());
    reader.answer(query);
    if (query.ordered && random.percent(30)) {
      query.limit = {};
      reader.check_pages(query.select, reader.answer(query), random);
    }
  }
  reader.execute("COMMIT");
}

TEST_CASE("random writes and queries agree with SQLite, with and without shortcuts") {
  constexpr std::uint64_t kUsualSeeds = 30;
  constexpr int kSteps = 200;
  Tally total;
  const std::uint64_t seeds = for_each_seed(kUsualSeeds, [&](Workload& workload) {
    for (int step = 0; step < kSteps; ++step) {
      workload.step();
    }
    workload.check_everything();
    for (const auto& [event, count] : workload.tally()) {
      total[event] += count;
    }
  });

  if (seeds >= kUsualSeeds) {
    CHECK(total["answers with rows"] > total["empty answers"] * 3 / 2);
    CHECK(total["writes"] > 2 * total["refused writes"]);
    for (const char* event : {"refused writes", "page walks", "plans with index",
                              "plans with bitmap", "plans with view"}) {
      INFO(event);
      CHECK(total[event] > static_cast<int>(seeds));
    }
  }
}

TEST_CASE("shortcuts change no answer in a snapshot while others write") {
  for_each_seed(9, [](Workload& workload) {
    test::Repeater first_writer(random_writer(workload, 1));
    test::Repeater second_writer(random_writer(workload, 2));
    Subject reader(workload.database());
    Random random(3);
    for (int snapshots = 0; snapshots < 24; ++snapshots) {
      check_one_snapshot(workload, reader, random);
      if (random.percent(20)) {
        reader.execute("VERIFY");
      }
    }
    first_writer.stop();
    second_writer.stop();
    reader.execute("VERIFY");
  });
}

}  // namespace
}  // namespace ostraca::oracle
