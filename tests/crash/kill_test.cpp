// OSTRACA_CRASH_KILLS=200   kills that many writers, in place of 15
// OSTRACA_CRASH_SEED=n      chooses other moments

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "crash/child.h"
#include "crash/ledger.h"
#include "support/catch.h"
#include "support/environment.h"
#include "support/jobs.h"
#include "support/random.h"
#include "support/temp_folder.h"
#include "support/threads.h"

namespace ostraca::crash {
namespace {

using namespace std::chrono_literals;

/// For each writer, the number of its last commit.
using Commits = std::array<std::int64_t, ledger::kWriters>;

[[noreturn]] void write_for_ever(const Database& database, int writer) {
  for (std::int64_t number = ledger::commits_of(database, writer) + 1;; ++number) {
    ledger::commit(database, writer, number);
    Child::report({writer, number});
  }
}

[[noreturn]] void build_for_ever(const Database& database) {
  while (true) {
    std::this_thread::sleep_for(100ms);
    ledger::rebuild_extras(database);
  }
}

TEST_CASE("child: write until killed", "[.]") {
  const Database database = Database::open(Child::folder(), ledger::kOptions);
  test::on_threads(ledger::kWriters + 1, [&](int thread) {
    try {
      thread < ledger::kWriters ? write_for_ever(database, thread) : build_for_ever(database);
    } catch (const Error& error) {
      // The other threads would go on for ever.
      std::cerr << "the child failed: " << error.what() << '\n';
      std::_Exit(EXIT_FAILURE);
    }
  });
}

void run_and_kill(const std::string& folder, test::Random& random, Commits& acknowledged) {
  Child child("child: write until killed", folder);
  const auto take_report = [&] {
    const std::optional<Report> report = child.next_report();
    if (report) {
      acknowledged.at(report->subject) = report->number;
    }
    return report.has_value();
  };
  // Some children die before their first commit, while they open and recover.
  int awaited = random.percent(15) ? 0 : random.between(1, 400);
  while (awaited > 0 && take_report()) {
    --awaited;
  }
  std::this_thread::sleep_for(std::chrono::microseconds(random.below(30'000)));
  REQUIRE(child.kill());
  while (take_report()) {
  }
}

/// Returns the number of the writer's commits.
std::int64_t check_writer(const Database& database, int writer, std::int64_t acknowledged) {
  const std::int64_t commits = ledger::commits_of(database, writer);
  CAPTURE(writer, commits);
  REQUIRE(commits >= acknowledged);
  REQUIRE(commits <= acknowledged + 1);

  const test::Lines rows = ledger::rows_of(database, writer);
  const test::Lines expected = ledger::expected_rows(writer, commits);
  REQUIRE(rows.size() == expected.size());
  const auto difference = std::ranges::mismatch(rows, expected);
  if (difference.in1 != rows.end()) {
    REQUIRE(*difference.in1 == *difference.in2);
  }
  for (const std::int64_t count : ledger::counts_of(database, writer)) {
    REQUIRE(count == std::ssize(expected));
  }
  return commits;
}

TEST_CASE("a kill loses no acknowledged commit and leaves none partial") {
  const std::uint64_t kills = test::environment_number("OSTRACA_CRASH_KILLS", 15);
  const std::uint64_t seed = test::environment_number("OSTRACA_CRASH_SEED", 1);
  test::Random random(seed);
  const test::TempFolder folder;
  ledger::create(Database::open(folder.path(), ledger::kOptions));

  Commits acknowledged = {};
  for (std::uint64_t kill = 1; kill <= kills; ++kill) {
    // A reader changes no file, which leaves the recovery to the next child.
    Options options = ledger::kOptions;
    options.read_only = random.percent(50);
    CAPTURE(seed, kill, options.read_only);
    run_and_kill(folder.path(), random, acknowledged);

    const Database database = Database::open(folder.path(), options);
    for (int writer = 0; writer < ledger::kWriters; ++writer) {
      acknowledged.at(writer) = check_writer(database, writer, acknowledged.at(writer));
    }
    REQUIRE((options.read_only || test::wait_for_jobs(database)));
    REQUIRE_NOTHROW(database.execute("VERIFY"));
  }
}

}  // namespace
}  // namespace ostraca::crash
