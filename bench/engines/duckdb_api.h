#pragma once

#include <duckdb.h>

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "engines/checksum.h"
#include "ostraca/arguments.h"

// DuckDB's C API, in the terms of the suite.

namespace ostraca::bench::duck {

/// Owns one of DuckDB's handles, which are destroyed through their address.
template <class Handle, auto destroy>
class Owned {
 public:
  Owned() = default;
  explicit Owned(Handle handle) : handle_(handle) {}
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Owned() { destroy(&handle_); }

  Handle get() const { return handle_; }
  Handle* address() { return &handle_; }

 private:
  Handle handle_{};
};

using Database = Owned<duckdb_database, duckdb_close>;
using Connection = Owned<duckdb_connection, duckdb_disconnect>;
using Result = Owned<duckdb_result, duckdb_destroy_result>;
using Chunk = Owned<duckdb_data_chunk, duckdb_destroy_data_chunk>;
using LogicalType = Owned<duckdb_logical_type, duckdb_destroy_logical_type>;

[[noreturn]] inline void fail(const char* message) {
  throw std::runtime_error(message == nullptr ? "DuckDB failed without a message" : message);
}

/// One column of a chunk. Decimals are 64 bits wide and their sums 128, of which 64 suffice here.
class ColumnReader {
 public:
  explicit ColumnReader(duckdb_vector vector) : data_(duckdb_vector_get_data(vector)) {
    const LogicalType type(duckdb_vector_get_column_type(vector));
    type_ = duckdb_get_type_id(type.get());
    if (type_ == DUCKDB_TYPE_DECIMAL) {
      type_ = duckdb_decimal_internal_type(type.get());
    }
  }

  void read(idx_t row, Checksum& answer) const {
    if (type_ == DUCKDB_TYPE_VARCHAR) {
      const duckdb_string_t& text = static_cast<const duckdb_string_t*>(data_)[row];
      answer.add_text(
          {duckdb_string_is_inlined(text) ? text.value.inlined.inlined : text.value.pointer.ptr,
           text.value.inlined.length});
    } else if (type_ == DUCKDB_TYPE_HUGEINT) {
      answer.add_integer(
          static_cast<std::int64_t>(static_cast<const duckdb_hugeint*>(data_)[row].lower));
    } else {
      answer.add_integer(static_cast<const std::int64_t*>(data_)[row]);
    }
  }

 private:
  const void* data_;
  duckdb_type type_;
};

class Statement {
 public:
  Statement(const Connection& connection, const std::string& sql) {
    if (duckdb_prepare(connection.get(), sql.c_str(), statement_.address()) == DuckDBError) {
      fail(duckdb_prepare_error(statement_.get()));
    }
  }

  Result run(Arguments arguments = {}) const {
    for (std::size_t position = 0; position < arguments.size(); ++position) {
      if (bind(position + 1, arguments[position]) == DuckDBError) {
        fail(duckdb_prepare_error(statement_.get()));
      }
    }
    Result result;
    if (duckdb_execute_prepared(statement_.get(), result.address()) == DuckDBError) {
      fail(duckdb_result_error(result.address()));
    }
    return result;
  }

 private:
  duckdb_state bind(idx_t position, ValueView value) const {
    duckdb_prepared_statement statement = statement_.get();
    switch (value.type()) {
      case Type::Text:
        return duckdb_bind_varchar_length(statement, position, value.bytes().data(),
                                          value.bytes().size());
      case Type::Timestamp:
        return duckdb_bind_timestamp(statement, position, {value.integer()});
      case Type::Decimal:
        return duckdb_bind_decimal(statement, position,
                                   {12, 2, {static_cast<std::uint64_t>(integer_of(value)), 0}});
      default:
        return duckdb_bind_int64(statement, position, value.integer());
    }
  }

  Owned<duckdb_prepared_statement, duckdb_destroy_prepare> statement_;
};

inline void read_all(const Result& result, Checksum& answer) {
  const idx_t chunks = duckdb_result_chunk_count(result.get());
  for (idx_t number = 0; number < chunks; ++number) {
    const Chunk chunk(duckdb_result_get_chunk(result.get(), number));
    std::vector<ColumnReader> columns;
    for (idx_t column = 0; column < duckdb_data_chunk_get_column_count(chunk.get()); ++column) {
      columns.emplace_back(duckdb_data_chunk_get_vector(chunk.get(), column));
    }
    const idx_t rows = duckdb_data_chunk_get_size(chunk.get());
    for (idx_t row = 0; row < rows; ++row) {
      for (const ColumnReader& column : columns) {
        column.read(row, answer);
      }
    }
  }
}

/// Inserts by whole chunks, which is DuckDB's fastest way.
class Appender {
 public:
  Appender(const Connection& connection, const Schema& schema)
      : appender_(open(connection, schema)), chunk_(make_chunk()) {}

  void add(Arguments row) {
    for (idx_t column = 0; column < row.size(); ++column) {
      duckdb_vector vector = duckdb_data_chunk_get_vector(chunk_.get(), column);
      const ValueView& value = row[column];
      if (value.has_bytes()) {
        duckdb_vector_assign_string_element_len(vector, rows_, value.bytes().data(),
                                                value.bytes().size());
      } else {
        static_cast<std::int64_t*>(duckdb_vector_get_data(vector))[rows_] = integer_of(value);
      }
    }
    if (++rows_ == duckdb_vector_size()) {
      hand_over_chunk();
    }
  }

  /// Outside a transaction, this commits.
  void flush() {
    hand_over_chunk();
    check(duckdb_appender_flush(appender_.get()));
  }

 private:
  using Handle = Owned<duckdb_appender, duckdb_appender_destroy>;

  static Handle open(const Connection& connection, const Schema& schema) {
    Handle appender;
    if (duckdb_appender_create(connection.get(), nullptr, schema.table.c_str(),
                               appender.address()) == DuckDBError) {
      fail(duckdb_appender_error(appender.get()));
    }
    return appender;
  }

  Chunk make_chunk() const {
    std::vector<LogicalType> owners;
    std::vector<duckdb_logical_type> types;
    for (idx_t column = 0; column < duckdb_appender_column_count(appender_.get()); ++column) {
      types.push_back(duckdb_appender_column_type(appender_.get(), column));
      owners.emplace_back(types.back());
    }
    return Chunk(duckdb_create_data_chunk(types.data(), types.size()));
  }

  void hand_over_chunk() {
    duckdb_data_chunk_set_size(chunk_.get(), std::exchange(rows_, 0));
    check(duckdb_append_data_chunk(appender_.get(), chunk_.get()));
    duckdb_data_chunk_reset(chunk_.get());
  }

  void check(duckdb_state state) const {
    if (state == DuckDBError) {
      fail(duckdb_appender_error(appender_.get()));
    }
  }

  Handle appender_;
  Chunk chunk_;
  idx_t rows_ = 0;
};

}  // namespace ostraca::bench::duck
