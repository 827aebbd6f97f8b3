#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "suite/operation.h"

namespace ostraca::bench {

/// A table, its rows and what is done with them.
struct Workload {
  Schema schema;
  std::int64_t rows = 0;
  /// Adds the values of the row with this number. Numbers from `rows` on are new rows.
  std::function<void(std::int64_t, Request&)> add_row;
  std::vector<Operation> operations;
  /// The operations that precede a read "after writes". The first is also the concurrent writer.
  std::vector<std::string> background;

  const Operation& operation(std::string_view name) const;

  /// Calls `visit(Arguments)` for each row to load.
  template <class Visit>
  void for_each_loaded_row(const Visit& visit) const {
    Request row;
    for (std::int64_t number = 0; number < rows; ++number) {
      row.clear();
      add_row(number, row);
      visit(row.values());
    }
  }

  // The parts that all workloads have in common.

  Query get_query() const;
  Query count_query() const;
  Query insert_query() const;
  Query update_query(const std::vector<FieldNumber>& fields) const;
  Operation insert_operation(std::string name, std::string title, std::int64_t rows_per_commit,
                             std::vector<Target> targets) const;
};

Operation load_operation(std::vector<Target> targets);
Operation open_operation();

Workload make_orders(std::int64_t rows, std::uint64_t seed);
Workload make_documents(std::int64_t rows, std::uint64_t seed);
Workload make_ycsb(std::int64_t rows, std::uint64_t seed);

/// Adds each read again under other conditions, as `NAME/zipf`, `NAME/writer` and so on.
void add_read_conditions(Workload& workload, bool small_budget);

}  // namespace ostraca::bench
