#include "ostraca/table.h"

#include <boost/container/small_vector.hpp>

#include "api/context.h"

// Each call writes the statement that a user would, with parameters for all values, so it shares
// the plans of SQL and finds them again by their text.

namespace ostraca {
namespace {

class Call {
 public:
  Call(const std::shared_ptr<api::Context>& context, const std::string& table)
      : context_(require(context)), viewpoint_(context_.viewpoint()), table_(find_table(table)) {
    text_.reserve(kUsualTextBytes);
  }

  const catalog::Table& table() const { return table_; }

  Call& sql(std::string_view words) {
    text_.append(words);
    return *this;
  }
  Call& name(std::string_view name) {
    sql::append_quoted(text_, name);
    return *this;
  }
  Call& value(ValueView value) {
    arguments_.push_back(value);
    return sql("?");
  }
  Call& on_table(std::string_view words) { return sql(words).name(table_.name); }

  /// Calls `write` for each item, after `first` or `separator`.
  template <class Items, class Write>
  Call& list(std::string_view first, std::string_view separator, const Items& items,
             const Write& write) {
    for (const auto& item : items) {
      sql(std::exchange(first, separator));
      write(item);
    }
    return *this;
  }

  Call& holds(std::string_view column, ValueView held) {
    return held.is_null() ? name(column).sql(" IS NULL") : name(column).sql("=").value(held);
  }

  Call& where(const std::vector<Cell>& cells) {
    return list(" WHERE ", " AND ", cells,
                [this](const Cell& cell) { holds(cell.column, cell.value); });
  }

  Call& where_key(Arguments key) {
    if (!has_visible_key()) {
      fail(ErrorCode::Misuse, "{} {} has no primary key to find a row by", table_.kind_name(),
           table_.name);
    }
    if (key.size() != table_.key.size()) {
      fail(ErrorCode::Misuse, "the primary key of {} has {} columns, but {} values were given",
           table_.name, table_.key.size(), key.size());
    }
    const ValueView* next = key.data();
    return list(" WHERE ", " AND ", table_.key,
                [&](std::uint32_t column) { holds(table_.columns[column].name, *next++); });
  }

  Call& order_by(const std::vector<SortColumn>& columns) {
    if (!columns.empty()) {
      return list(" ORDER BY ", ",", columns, [this](const SortColumn& column) {
        name(column.column).sql(column.direction == Direction::Descending ? " DESC" : "");
      });
    }
    return sql(" ORDER BY NULL");  // All rows tie, so they come in key order.
  }

  Result run() {
    try {
      return context_.run(text_, {arguments_.data(), arguments_.size()});
    } catch (const Error& error) {
      throw Error(error.code(), error.what());  // A position in this text would mean nothing.
    }
  }

 private:
  static constexpr std::size_t kUsualTextBytes = 256;

  static api::Context& require(const std::shared_ptr<api::Context>& context) {
    if (!context) {
      fail(ErrorCode::Misuse, "the table handle was moved away");
    }
    return *context;
  }

  const catalog::Table& find_table(const std::string& name) const {
    const catalog::Table* table = viewpoint_.catalog().find_table(name);
    return table != nullptr ? *table
                            : sql::require_table(viewpoint_.catalog(), {name, sql::kNoPosition});
  }

  bool has_visible_key() const {
    return std::ranges::all_of(table_.key, [this](std::uint32_t column) {
      return std::ranges::find(table_.visible, column) != table_.visible.end();
    });
  }

  api::Context& context_;
  const sql::Viewpoint viewpoint_;
  const catalog::Table& table_;
  std::string text_;
  boost::container::small_vector<ValueView, 16> arguments_;
};

}  // namespace

Table::Table(std::shared_ptr<api::Context> context, std::string_view name)
    : context_(std::move(context)), name_(Call(context_, std::string(name)).table().name) {}

std::vector<Column> Table::columns() const {
  const Call call(context_, name_);
  std::vector<Column> columns;
  for (const std::uint32_t position : call.table().visible) {
    const catalog::Column& column = call.table().columns[position];
    columns.push_back(sql::describe_column(column.name, column.type));
  }
  return columns;
}

std::optional<Row> Table::get_row(Arguments key) const {
  return Call(context_, name_).on_table("SELECT * FROM ").where_key(key).run().first();
}

Outcome Table::insert_row(Arguments values) const {
  Call call(context_, name_);
  call.on_table("INSERT INTO ").list(" VALUES (", ",", values, [&](ValueView value) {
    call.value(value);
  });
  return call.sql(values.empty() ? " DEFAULT VALUES" : ")").run().finish();
}

Outcome Table::insert(const std::vector<Cell>& cells) const {
  Call call(context_, name_);
  call.on_table("INSERT INTO ").list(" (", ",", cells, [&](const Cell& cell) {
    call.name(cell.column);
  });
  call.list(") VALUES (", ",", cells, [&](const Cell& cell) { call.value(cell.value); });
  return call.sql(cells.empty() ? " DEFAULT VALUES" : ")").run().finish();
}

bool Table::update_row(Arguments key, const std::vector<Cell>& changes) const {
  if (changes.empty()) {
    return get_row(key).has_value();
  }
  Call call(context_, name_);
  call.on_table("UPDATE ").list(" SET ", ",", changes, [&](const Cell& cell) {
    call.name(cell.column).sql("=").value(cell.value);
  });
  return call.where_key(key).run().finish().changed > 0;
}

bool Table::erase_row(Arguments key) const {
  return Call(context_, name_).on_table("DELETE FROM ").where_key(key).run().finish().changed > 0;
}

std::uint64_t Table::count(const std::vector<Cell>& where) const {
  return Call(context_, name_)
      .on_table("SELECT COUNT(*) FROM ")
      .where(where)
      .run()
      .scalar<std::uint64_t>();
}

Result Table::page(const PageRequest& request) const {
  if (request.after && request.before) {
    fail(ErrorCode::Misuse, "a page comes after a token or before one, not both");
  }
  Call call(context_, name_);
  call.on_table("SELECT * FROM ").where(request.where).order_by(request.order_by);
  call.sql(" LIMIT ").value(request.limit).sql(" OFFSET ").value(request.offset);
  return call.sql(request.before ? " BEFORE " : " AFTER ")
      .value(request.before ? request.before : request.after)
      .run();
}

}  // namespace ostraca
