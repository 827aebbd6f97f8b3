#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ostraca/value.h"
#include "types/data_type.h"
#include "types/expression.h"

/// The syntax tree: plain values that own their text. Positions are byte offsets in the SQL.
namespace ostraca::sql::ast {

/// A name as it was spelled, without its quotes. Names compare without case, quoted or not.
struct Name {
  std::string text;
  std::uint32_t position = 0;
};

/// The bytes of the SQL text from `begin` up to, but not including, `end`.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

enum class ExprKind : std::uint8_t {
  Literal,    ///< `literal`. A minus sign directly before a number is part of it.
  Column,     ///< `name`, and `qualifier` unless that is empty.
  Parameter,  ///< `parameter`, counted from 0.
  /// `op` over `args`, laid out as `Op` describes. An empty IN list leaves one argument. Never
  /// Constant, Column, Parameter, Case, Cast, Convert, Coalesce or Function.
  Operator,
  Between,     ///< The operand, the low bound and the high bound.
  Case,        ///< Pairs of condition and result, then the ELSE result (NULL when left out).
  SimpleCase,  ///< The operand, pairs of value and result, then the ELSE result (likewise).
  Cast,        ///< One argument, to `type`.
  Call,        ///< The function `name` over `args`, with `distinct` and `star`.
  Star,        ///< `*` or `qualifier.*`; only as a whole select item.
  Default,     ///< DEFAULT; only as a whole value in VALUES.
};

struct Expr {
  ExprKind kind = ExprKind::Literal;
  Op op = Op::Constant;
  bool distinct = false;
  bool star = false;
  std::uint32_t position = 0;  ///< Of the operator when there is one, else of the first token.
  std::uint32_t parameter = 0;
  std::uint32_t height = 1;  ///< Levels down to the deepest leaf; at most `kMaxExpressionHeight`.
  DataType type;
  Value literal;
  std::string qualifier;
  std::string name;
  std::vector<Expr> args;
};

struct SelectItem {
  Expr expr;
  std::optional<Name> alias;
  std::string text;  ///< The expression as written.
};

struct TableReference {
  Name name;
  std::optional<Name> alias;
};

struct OrderTerm {
  Expr expr;
  bool descending = false;
};

/// `AFTER token` or `BEFORE token`.
struct Cursor {
  Expr token;
  bool before = false;
};

struct Select {
  bool distinct = false;
  std::vector<SelectItem> items;
  std::optional<TableReference> from;
  std::optional<Expr> where;
  std::vector<Expr> group_by;
  std::optional<Expr> having;
  std::vector<OrderTerm> order_by;
  std::optional<Expr> limit;
  std::optional<Expr> offset;
  std::optional<Cursor> cursor;
  Range paging;  ///< LIMIT, OFFSET and the cursor; without them, empty and at the query's end.
};

/// With neither `rows` nor `select`, this is DEFAULT VALUES.
struct Insert {
  Name table;
  std::vector<Name> columns;            ///< Empty for all of the table's.
  std::vector<std::vector<Expr>> rows;  ///< None is empty, but their lengths may differ.
  std::optional<Select> select;
};

struct Assignment {
  Name column;
  Expr value;
};

struct Update {
  Name table;
  std::vector<Assignment> assignments;
  std::optional<Expr> where;
};

struct Delete {
  Name table;
  std::optional<Expr> where;
};

struct ColumnDefinition {
  Name name;
  DataType type;
  bool spelled_integer = false;  ///< SQLite generates a key only for this spelling.
  bool not_null = false;
  bool auto_increment = false;
  std::optional<Expr> default_value;
  std::string default_text;  ///< `default_value` as written.
};

/// PRIMARY KEY or UNIQUE, whether it was written on a column or on the table.
struct KeyConstraint {
  std::optional<Name> name;
  std::vector<Name> columns;
};

struct Option {
  Name name;
  Value value;
};

enum class ShardMethod : std::uint8_t { Hash, Gene };

struct ShardBy {
  ShardMethod method = ShardMethod::Hash;
  std::vector<Name> columns;  ///< Exactly one for GENE.
  std::vector<Option> options;
};

struct CreateTable {
  Name name;
  bool if_not_exists = false;
  std::vector<ColumnDefinition> columns;
  std::optional<KeyConstraint> primary_key;
  std::vector<KeyConstraint> unique_keys;
  std::optional<ShardBy> shard_by;
};

enum class IndexKind : std::uint8_t { Unspecified, Local, Global, Bitmap };

struct IndexColumn {
  Name name;
  bool descending = false;
};

struct CreateIndex {
  Name name;
  Name table;
  IndexKind kind = IndexKind::Unspecified;
  bool unique = false;
  bool if_not_exists = false;
  std::vector<IndexColumn> columns;
  std::vector<Name> include;
  std::vector<Name> hash_columns;        ///< Not empty for a SHARDING GLOBAL index alone.
  std::optional<std::uint32_t> buckets;  ///< At least 1.
};

/// CREATE MATERIALIZED VIEW.
struct CreateView {
  Name name;
  bool if_not_exists = false;
  Select select;
  std::string select_text;
};

enum class ObjectKind : std::uint8_t { Table, Index, View };

struct Drop {
  ObjectKind kind = ObjectKind::Table;
  Name name;
  bool if_exists = false;
  bool cascade = false;
};

struct Begin {
  bool read_only = false;
};

struct Commit {};

struct Rollback {};

struct Verify {
  std::optional<Name> name;
};

struct Reindex {
  std::optional<Name> name;
};

struct Checkpoint {};

struct CancelJob {
  Name name;
};

/// A text of nothing but spaces, comments and semicolons.
struct Empty {};

using Statement =
    std::variant<Empty, Select, Insert, Update, Delete, CreateTable, CreateIndex, CreateView, Drop,
                 Begin, Commit, Rollback, Verify, Reindex, Checkpoint, CancelJob>;

enum class Explain : std::uint8_t { None, Plan, Analyze };

/// One parsed statement.
struct Script {
  Statement statement;
  Explain explain = Explain::None;
  std::size_t parameter_count = 0;  ///< One more than the highest `Expr::parameter`.
};

}  // namespace ostraca::sql::ast
