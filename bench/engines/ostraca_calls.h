#pragma once

#include "engines/engine.h"
#include "ostraca/ostraca.h"

namespace ostraca::bench {

inline void read_all(Result& result, Checksum& answer) {
  for (const Row& row : result) {
    answer.add_row(row);
  }
}

/// As `read_all`. A peer's next cursor is its last row; Ostraca has to make a token.
inline void read_cursor_page(Result& result, Checksum& answer) {
  read_all(result, answer);
  result.next_token();
}

bool typed_api_expresses(const Query& query);
Call typed_call(const Database& database, const Schema& schema, const Query& query);

/// The token of the page that starts after `rows_before` rows, at least one.
std::string typed_token(const Database& database, const Schema& schema, const Page& page,
                        Arguments arguments, std::int64_t rows_before);

}  // namespace ostraca::bench
