#pragma once

#include "support/catch.h"
#include "support/errors.h"
#include "support/results.h"
#include "support/temp_folder.h"

namespace ostraca::test {

/// A new database whose table `items` has the IDs 1 to 10, on shelves `id % 3`.
struct Shop {
  Shop();

  void reopen(const Options& options = {});

  /// Everything that the table and its view hold, once VERIFY has passed.
  Lines contents() const;

  /// The statement must fail with this code, name the cause, and change nothing.
  template <class... Values>
  void check_refused(ErrorCode code, std::string_view cause, std::string_view sql,
                     const Values&... values) const {
    INFO(sql);
    const Lines before = contents();
    check_error(code, cause, [&] { db.execute(sql, values...); });
    CHECK(contents() == before);
  }

  TempFolder folder;
  Database db = Database::open(folder.path(), {.shards = 4});
};

int stock_of(const Session& session, int id);

}  // namespace ostraca::test
