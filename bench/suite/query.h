#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "suite/schema.h"

// A query is SQL for the engines that speak it, and a shape for the typed API and the key-value
// stores. Both take the same arguments.

namespace ostraca::bench {

/// Arguments: the key.
struct Get {};

/// Whole rows in the order of an index. Arguments: the equal terms, then the start if it has one,
/// then the limit if it is not fixed.
struct Page {
  enum class Start {
    First,
    Bound,   ///< At a value of the next term.
    Cursor,  ///< The same, where Ostraca is given the token of the page before.
    Offset,
  };

  std::optional<std::size_t> index;  ///< The primary key when absent.
  std::size_t equal_terms = 0;
  Start start = Start::First;
  std::optional<std::int64_t> limit;
};

/// Arguments: the equal terms, then for a range the least and the greatest value of the next term.
struct Count {
  std::optional<std::size_t> index;
  std::size_t equal_terms = 0;
  bool range = false;
};

/// The row count and the sum of each group. With `top`, the groups with the largest sums; without,
/// all groups in order, of the rows whose summed field is at least the argument.
struct Group {
  FieldNumber field;
  FieldNumber summed;
  std::optional<std::size_t> top;
};

/// One commit. Arguments: any number of rows.
struct Insert {};

/// One commit. Arguments: for any number of distinct rows, the key and then the new values.
struct Update {
  std::vector<FieldNumber> fields;
};

struct SqlOnly {};

/// The same answer, read from a total that the peer keeps by hand.
struct HandKept {
  std::size_t total;
  std::string sql;
};

struct Query {
  std::string sql;
  std::variant<SqlOnly, Get, Page, Count, Group, Insert, Update> shape;
  std::optional<HandKept> hand_kept;

  template <class Shape>
  const Shape* as() const {
    return std::get_if<Shape>(&shape);
  }

  bool uses_cursor() const {
    return as<Page>() != nullptr && as<Page>()->start == Page::Start::Cursor;
  }

  /// How many arguments each row of a write takes; zero for a query that is not one.
  std::size_t row_width(const Schema& schema) const {
    if (const auto* update = as<Update>()) {
      return 1 + update->fields.size();
    }
    return as<Insert>() != nullptr ? schema.fields.size() : 0;
  }
};

}  // namespace ostraca::bench
