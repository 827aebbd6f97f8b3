#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ostraca/arguments.h"
#include "ostraca/result.h"

namespace ostraca {

namespace api {
class Context;
}

/// A column with a value: an assignment, or the condition that the column holds that value.
struct Cell {
  std::string column;
  Value value;
};

enum class Direction { Ascending, Descending };

struct SortColumn {
  std::string column;
  Direction direction = Direction::Ascending;
};

struct PageRequest {
  std::vector<Cell> where;           ///< A NULL value matches NULL.
  std::vector<SortColumn> order_by;  ///< The primary key when empty.
  std::int64_t limit = 20;
  std::int64_t offset = 0;
  std::optional<std::string> after;  ///< At most one of the two tokens.
  std::optional<std::string> before;
};

/// A table or a view, without SQL text. Each call is one statement of the session that made the
/// handle, runs the same plan as its SQL would, and follows that session's rule for threads.
class Table {
 public:
  const std::string& name() const { return name_; }
  std::vector<Column> columns() const;

  /// The row with this primary key, given as one value for each of its columns.
  template <class... Values>
  std::optional<Row> get(const Values&... key) const {
    return get_row(as_arguments(key...));
  }

  /// Takes a value for each column, in order. A key that the table generates is given as NULL.
  template <class... Values>
  Outcome insert(const Values&... values) const {
    return insert_row(as_arguments(values...));
  }
  /// Columns that are left out take their defaults.
  Outcome insert(const std::vector<Cell>& cells) const;

  /// False if no row has the key.
  bool update(ValueView key, const std::vector<Cell>& changes) const {
    return update_row({&key, 1}, changes);
  }
  bool update(std::initializer_list<ValueView> key, const std::vector<Cell>& changes) const {
    return update_row(key, changes);
  }

  /// False if no row has the key.
  template <class... Values>
  bool erase(const Values&... key) const {
    return erase_row(as_arguments(key...));
  }

  std::uint64_t count(const std::vector<Cell>& where = {}) const;

  /// Whole rows. The result has the tokens of the neighbouring pages.
  Result page(const PageRequest& request) const;

 private:
  friend class Session;

  Table(std::shared_ptr<api::Context> context, std::string_view name);
  std::optional<Row> get_row(Arguments key) const;
  Outcome insert_row(Arguments values) const;
  bool update_row(Arguments key, const std::vector<Cell>& changes) const;
  bool erase_row(Arguments key) const;

  std::shared_ptr<api::Context> context_;
  std::string name_;
};

}  // namespace ostraca
