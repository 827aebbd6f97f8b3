#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ostraca::bench::load {

/// A statement of the user's file, with the directives in the comments before it.
struct WrittenStatement {
  struct Parameter {
    std::string place;
    std::string generator;
  };

  std::string place;  ///< Such as "mix.sql:12".
  std::string name;
  std::string sql;
  bool writes = false;
  std::int64_t weight = 1;
  std::int64_t batch = 1;
  std::vector<Parameter> parameters;
};

/// Throws `std::invalid_argument` with the line of the mistake.
std::vector<WrittenStatement> parse_statements(std::string_view text, std::string_view file_name);

/// True if the first word of `sql` is this one, which is given in capitals.
bool starts_with_keyword(std::string_view sql, std::string_view keyword);

}  // namespace ostraca::bench::load
