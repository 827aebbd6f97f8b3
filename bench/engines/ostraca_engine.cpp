// Ostraca through SQL, with default options but for the shards and the memory budget.

#include <fmt/format.h>

#include "engines/ostraca_calls.h"

namespace ostraca::bench {
namespace {

Database open_database(const Setup& setup) {
  return Database::open(setup.folder, {.shards = setup.shards, .memory = setup.memory});
}

/// A statement that is either prepared once or handed over as text at each call.
class Sql {
 public:
  Sql(const Database& database, std::string text, Way way) : text_(std::move(text)) {
    if (way == Way::Prepared) {
      prepared_ = database.prepare(text_);
    }
  }

  Result run(const Session& session, Arguments arguments) const {
    return prepared_ ? session.query(*prepared_, arguments) : session.query(text_, arguments);
  }

 private:
  std::string text_;
  std::optional<Statement> prepared_;
};

/// Where peers bound the sort column, Ostraca's users write AFTER.
struct CursorSql {
  std::string rows;         ///< All pages in order, without a LIMIT.
  std::string rows_before;  ///< Counts the rows that precede a value of the sort column.
};

CursorSql cursor_sql(const Schema& schema, const Page& page) {
  const std::vector<IndexTerm>& terms = schema.indexes[*page.index].terms;
  std::string where;
  const auto add_condition = [&](const IndexTerm& term, char comparison) {
    where += fmt::format(" {} {} {} ?", where.empty() ? "WHERE" : "AND",
                         schema.fields[term.field].name, comparison);
  };
  for (std::size_t term = 0; term < page.equal_terms; ++term) {
    add_condition(terms[term], '=');
  }
  const IndexTerm& order = terms[page.equal_terms];
  const bool descending = order.direction == Direction::Descending;
  std::string rows = fmt::format("SELECT * FROM {}{} ORDER BY {} {}", schema.table, where,
                                 schema.fields[order.field].name, descending ? "DESC" : "ASC");
  add_condition(order, descending ? '>' : '<');
  return {std::move(rows), fmt::format("SELECT COUNT(*) FROM {}{}", schema.table, where)};
}

class OstracaEngine : public Engine {
 public:
  explicit OstracaEngine(const Setup& setup)
      : schema_(setup.workload.schema), database_(open_database(setup)) {}

  Call prepare(const Query& query, Way way, int /*thread*/) override {
    if (way == Way::Typed) {
      return typed_call(database_, schema_, query);
    }
    if (query.uses_cursor()) {
      return cursor_call(*query.as<Page>(), way);
    }
    const Sql sql(database_, query.sql, way);
    if (const std::size_t width = query.row_width(schema_); width > 0) {
      return write_call(sql, width);
    }
    return [this, sql](const Request& request, Checksum& answer) {
      Result result = sql.run(database_, request.values());
      read_all(result, answer);
    };
  }

  std::string find_token(const Query& query, Way way, Arguments arguments) override {
    const Page& page = *query.as<Page>();
    const CursorSql sql = cursor_sql(schema_, page);
    const auto rows_before = database_.query(sql.rows_before, arguments).scalar<std::int64_t>();
    if (rows_before == 0) {
      return {};
    }
    if (way == Way::Typed) {
      return typed_token(database_, schema_, page, arguments, rows_before);
    }
    std::vector<ValueView> previous_row(arguments.begin(), arguments.end());
    previous_row.back() = rows_before - 1;
    return database_.query(sql.rows + " LIMIT 1 OFFSET ?", previous_row).next_token().value();
  }

 private:
  Call cursor_call(const Page& page, Way way) {
    const std::string text =
        fmt::format("{} LIMIT {}", cursor_sql(schema_, page).rows, *page.limit);
    return
        [this, first = Sql(database_, text, way), later = Sql(database_, text + " AFTER ?", way),
         arguments = std::vector<ValueView>()](const Request& request, Checksum& answer) mutable {
          arguments.assign(request.values().begin(), request.values().end() - 1);
          if (!request.token.empty()) {
            arguments.emplace_back(request.token);
          }
          Result result = (request.token.empty() ? first : later).run(database_, arguments);
          read_cursor_page(result, answer);
        };
  }

  Call write_call(const Sql& sql, std::size_t width) {
    return [this, sql, width](const Request& request, Checksum& /*answer*/) {
      if (request.values().size() == width) {
        sql.run(database_, request.values()).finish();
        return;
      }
      database_.transact([&](Transaction& transaction) {
        for_each_row(request.values(), width,
                     [&](Arguments row) { sql.run(transaction, row).finish(); });
      });
    };
  }

  const Schema& schema_;
  Database database_;
};

void load_ostraca(const Setup& setup) {
  Database database = open_database(setup);
  database.execute_script(setup.workload.schema.ostraca_sql);
  Loader loader = database.load(setup.workload.schema.table);
  setup.workload.for_each_loaded_row([&](Arguments row) { loader.add(row); });
  loader.finish();
  database.close();
}

bool ostraca_supports(const Query& query, Way way) {
  return way == Way::Typed ? typed_api_expresses(query) : way != Way::HandKept;
}

}  // namespace

EngineKind ostraca_engine() {
  return {.name = std::string(kOstraca),
          .title = "Ostraca",
          .version = std::string(version()),
          .supports = ostraca_supports,
          .load = load_ostraca,
          .open = [](const Setup& setup) { return std::make_unique<OstracaEngine>(setup); },
          .sharded = true};
}

}  // namespace ostraca::bench
