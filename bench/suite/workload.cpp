#include "suite/workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace ostraca::bench {
namespace {

Operation variation(const Operation& read, std::string_view suffix, std::string_view phrase) {
  Operation varied = read;
  varied.name = fmt::format("{}/{}", read.name, suffix);
  varied.title = fmt::format("{}, {}", read.title, phrase);
  varied.by_default = false;
  return varied;
}

Operation after_writes(const Operation& read) {
  Operation varied = variation(read, "after-writes", "straight after writes");
  varied.condition = Condition::AfterWrites;
  return varied;
}

Operation under_writer(const Operation& read) {
  Operation varied = variation(read, "writer", "while a writer commits");
  varied.condition = Condition::Writer;
  varied.idle_name = read.name;
  if (read.fetches_rows()) {
    varied.targets = {{kBestPeer}};
  }
  varied.targets.push_back({{.title = "idle", .own_operation = read.name}, 1.0 / 3, Metric::P99});
  return varied;
}

Operation on_two_threads(const Operation& read) {
  Operation varied = variation(read, "2-threads", "on 2 threads");
  varied.threads = 2;
  varied.targets = {{{.title = "1 thread", .own_operation = read.name}, 1.8, Metric::Rate}};
  return varied;
}

Operation on_zipf_keys(const Operation& read) {
  Operation varied = variation(read, "zipf", "Zipf keys");
  varied.keys = Keys::Zipf;
  return varied;
}

Operation from_cold(const Operation& read) {
  Operation varied = variation(read, "cold", "cold caches");
  varied.condition = Condition::Cold;
  varied.targets = {{kBestPeer}};
  return varied;
}

}  // namespace

const Operation& Workload::operation(std::string_view name) const {
  const auto found = std::ranges::find(operations, name, &Operation::name);
  if (found == operations.end()) {
    throw std::logic_error(fmt::format("no operation is called {}", name));
  }
  return *found;
}

Query Workload::get_query() const {
  return {fmt::format("SELECT * FROM {} WHERE {} = ?", schema.table, schema.fields[kKeyField].name),
          Get{}};
}

Query Workload::count_query() const {
  return {fmt::format("SELECT COUNT(*) FROM {}", schema.table), Count{}};
}

Query Workload::insert_query() const {
  const std::vector<char> marks(schema.fields.size(), '?');
  return {fmt::format("INSERT INTO {} VALUES ({})", schema.table, fmt::join(marks, ", ")),
          Insert{}};
}

Query Workload::update_query(const std::vector<FieldNumber>& fields) const {
  std::vector<std::string> assignments;
  assignments.reserve(fields.size());
  for (const FieldNumber field : fields) {
    assignments.push_back(
        fmt::format("{} = ?{}", schema.fields[field].name, assignments.size() + 2));
  }
  return {fmt::format("UPDATE {} SET {} WHERE {} = ?1", schema.table, fmt::join(assignments, ", "),
                      schema.fields[kKeyField].name),
          Update{fields}};
}

Operation Workload::insert_operation(std::string name, std::string title,
                                     std::int64_t rows_per_commit,
                                     std::vector<Target> targets) const {
  const auto new_rows = [add = add_row, rows_per_commit](Draw& draw, Request& request) {
    for (std::int64_t row = 0; row < rows_per_commit; ++row) {
      add(draw.population.add(), request);
    }
  };
  return {.name = std::move(name),
          .title = std::move(title),
          .kind = Kind::Write,
          .queries = {insert_query()},
          .make_request = new_rows,
          .rows_per_call = rows_per_commit,
          .targets = std::move(targets)};
}

Operation load_operation(std::vector<Target> targets) {
  return {
      .name = "bulk-load", .title = "Bulk load", .kind = Kind::Load, .targets = std::move(targets)};
}

Operation open_operation() {
  return {.name = "open",
          .title = "Open and read one row",
          .kind = Kind::Open,
          .targets = {{kBestPeer}},
          .by_default = false};
}

void add_read_conditions(Workload& workload, bool small_budget) {
  std::vector<Operation> added;
  for (Operation& read : workload.operations) {
    if (read.kind != Kind::Read) {
      read.by_default = read.by_default && !small_budget;
      continue;
    }
    if (read.fetches_rows()) {
      added.push_back(on_zipf_keys(read));
      added.back().by_default = small_budget;
      if (small_budget) {
        // Uniform keys miss the cache, so both engines wait for the same reads.
        read.targets = {{kBestPeer, 1}};
      }
      added.push_back(on_two_threads(read));
      // Finding the tokens of a cursor page would warm the caches.
      if (!read.queries.front().uses_cursor()) {
        added.push_back(from_cold(read));
      }
    }
    added.push_back(after_writes(read));
    added.push_back(under_writer(read));
  }
  workload.operations.insert(workload.operations.end(), added.begin(), added.end());
}

}  // namespace ostraca::bench
