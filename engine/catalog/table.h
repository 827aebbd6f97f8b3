#pragma once

#include <optional>
#include <string>
#include <vector>

#include "routing/placement.h"
#include "types/aggregate.h"
#include "types/key.h"

// Every enumeration here is stored by number: add new members at the end.

namespace ostraca::catalog {

/// Names ignore the case of ASCII letters.
bool same_name(std::string_view left, std::string_view right);

struct Column {
  std::string name;
  DataType type;
  bool not_null = false;
  /// Its parameter 0, if it reads one, is the time of the statement.
  std::optional<Expr> default_value;
  std::string default_text;
};

enum class IndexKind : std::uint8_t { Local, Global, Bitmap };

struct Index {
  std::string name;
  StructureId id{};
  IndexKind kind = IndexKind::Global;
  bool unique = false;
  bool building = false;  ///< Not yet complete, so no query may use it.
  std::vector<Field> columns;
  std::vector<std::uint32_t> include;
  routing::Placement placement;  ///< The table's own for a LOCAL index.
  bool hashed_by_hand = false;   ///< With USING HASH.
};

/// What makes a table a materialized view. Its columns are the groups, then each aggregate's
/// result, then the computed outputs, then each aggregate's state.
struct View {
  StructureId source{};
  std::vector<Expr> filters;  ///< These and the next two read a row of the source.
  std::vector<Expr> groups;
  std::vector<Aggregate> aggregates;  ///< The first is COUNT(*).
  std::vector<Expr> computed;         ///< These read the groups and the results.
  StructureId counted_values{};       ///< Of the aggregates that need each value, such as MIN.
  std::string select_text;

  std::uint32_t result_column(std::size_t aggregate) const {
    return static_cast<std::uint32_t>(groups.size() + aggregate);
  }
  std::uint32_t computed_column(std::size_t output) const {
    return result_column(aggregates.size() + output);
  }
  /// Where an aggregate's `Accumulator::partial` is, which for most kinds is its result.
  std::uint32_t partial_column(std::size_t aggregate) const;
};

enum class KeySource : std::uint8_t {
  Given,
  Counter,  ///< AUTO_INCREMENT, or the hidden key of a table that declares none.
  Gene,
};

struct Table {
  std::string name;
  StructureId id{};        ///< Holds the rows.
  StructureId forwards{};  ///< Holds, at a key's home, the slot of a row that lives elsewhere.
  StructureId numbers{};   ///< Maps row numbers to keys, and counts them out.
  StructureId sequence{};  ///< Counts out generated keys.

  std::vector<Column> columns;
  std::vector<std::uint32_t> visible;  ///< What `*` stands for. Only these can be named.
  std::vector<std::uint32_t> key;
  /// Hidden: the row's number in bitmaps, NULL until the table has a bitmap index.
  std::uint32_t number_column = 0;
  /// Hidden and not stored with the row: its slot when that is not its key's home, else NULL.
  std::uint32_t slot_column = 0;
  KeySource key_source = KeySource::Given;
  bool numbered = false;  ///< Whether new rows get a number.

  routing::Placement placement;
  std::vector<Index> indexes;
  std::optional<View> view;
  bool building = false;  ///< A view that is not yet complete.

  std::uint32_t add_column(Column column);
  /// Call after the last `add_column` of a new table.
  void add_bookkeeping_columns();

  std::optional<std::uint32_t> find_column(std::string_view column_name) const;
  std::vector<std::string> column_names() const;
  std::vector<std::string> visible_names() const;
  std::vector<DataType> column_types() const;
  bool has_hidden_key() const;
  std::string_view kind_name() const { return view ? "view" : "table"; }

  // How rows and index entries are stored.

  Field field(std::uint32_t column, bool descending = false) const {
    return {column, columns[column].type, descending};
  }
  std::vector<Field> key_fields() const;
  std::vector<Field> value_fields() const;
  /// The index's columns, then the rest of the primary key in the direction of the last of them.
  std::vector<Field> key_fields(const Index& index) const;
  /// The row number, the included columns and the slot. An index of a view includes all results.
  std::vector<Field> value_fields(const Index& index) const;
};

}  // namespace ostraca::catalog
