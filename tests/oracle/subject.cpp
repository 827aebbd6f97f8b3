#include "oracle/subject.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/environment.h"
#include "support/results.h"

namespace ostraca::oracle {
namespace {

void trace(const Sql& sql) {
  static const bool tracing = test::environment_number("OSTRACA_ORACLE_TRACE", 0) != 0;
  if (tracing) {
    fmt::print(stderr, "{}\n", sql.to_string());
  }
}

template <class Action>
auto naming_errors(const Sql& sql, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Mismatch(fmt::format("{}\nfailed: {}", sql.to_string(), error.what()));
  }
}

Answer read_rows(Result& result) {
  Answer answer;
  for (const Row& row : result) {
    std::string& line = answer.emplace_back();
    for (const ValueView value : row) {
      append_value(line, value);
    }
  }
  return answer;
}

Sql paged(const Sql& select, std::size_t limit, const char* word, const Value& position) {
  return select + fill(" LIMIT {} {} {}", {parameter(limit), word, parameter(position)});
}

}  // namespace

Result Subject::start(const Sql& sql) {
  trace(sql);
  auto found = prepared_.find(sql.ours);
  if (found == prepared_.end()) {
    found = prepared_.emplace(sql.ours, connection_.prepare(sql.ours)).first;
  }
  return found->second.query(sql.arguments);
}

Outcome Subject::execute(const Sql& sql) {
  return naming_errors(sql, [&] { return start(sql).finish(); });
}

std::optional<Outcome> Subject::try_write(const Sql& sql) {
  return naming_errors(sql, [&]() -> std::optional<Outcome> {
    try {
      return start(sql).finish();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::Constraint) {
        throw;
      }
      return std::nullopt;
    }
  });
}

void Subject::load(const Relation& table, const std::vector<Values>& rows) {
  const Sql description = fmt::format("-- load {} rows into {}", rows.size(), table.name);
  trace(description);
  const std::uint64_t loaded = naming_errors(description, [&] {
    Loader loader = connection_.load(table.name);
    for (const Values& row : rows) {
      loader.add(row);
    }
    return loader.finish();
  });
  if (loaded != rows.size()) {
    throw Mismatch(fmt::format("{}\nloaded {}", description.ours, loaded));
  }
}

Answer Subject::rows_of(const Query& query) {
  const Sql sql = query.whole();
  return naming_errors(sql, [&] {
    Result result = start(sql);
    if (!std::ranges::equal(result.columns(), query.types, {}, &Column::type)) {
      throw Mismatch(sql.to_string() + "\nhas columns of unexpected types");
    }
    Answer answer = read_rows(result);
    if (!query.ordered) {
      std::sort(answer.begin(), answer.end());
    }
    return answer;
  });
}

Answer Subject::answer(const Query& query) {
  Answer answer = rows_of(query);
  connection_.use_shortcuts(false);
  const Answer scanned = rows_of(query);
  connection_.use_shortcuts(true);
  if (answer != scanned) {
    expect_equal(
        answer, scanned,
        query.whole().to_string() + "\ndiffers without shortcuts; its plan is\n" + plan(query));
  }
  return answer;
}

std::string Subject::plan(const Query& query) {
  const Sql sql = "EXPLAIN " + query.whole();
  return naming_errors(sql, [&] { return test::text_of(test::lines_of(start(sql))); });
}

Subject::Page Subject::check_page(const Sql& sql, const Answer& all, std::size_t begin,
                                  std::size_t end) {
  Page page = naming_errors(sql, [&] {
    Result result = start(sql);
    return Page{read_rows(result), result.prev_token(), result.next_token()};
  });
  end = std::min(end, all.size());
  const std::string claim =
      fmt::format("{}\nshould be rows {} to {} of {}", sql.to_string(), begin, end, all.size());
  expect_equal(page.rows, std::span(all).subspan(begin, end - begin), claim);
  if (page.prev.has_value() != (begin > 0) || page.next.has_value() != (end < all.size())) {
    throw Mismatch(fmt::format("{}\nbut has the tokens prev {} and next {}", claim,
                               page.prev.value_or("null"), page.next.value_or("null")));
  }
  return page;
}

void Subject::check_pages(const Sql& select, const Answer& all, Random& random) {
  const std::size_t size = all.size() / random.between(2, 6) + random.between(1, 2);
  const auto after = [&](const Page& page, std::size_t begin, std::size_t limit) {
    return check_page(paged(select, limit, "AFTER", page.next), all, begin, begin + limit);
  };
  const auto before = [&](const Page& page, std::size_t end, std::size_t limit) {
    return check_page(paged(select, limit, "BEFORE", page.prev), all, end - std::min(end, limit),
                      end);
  };
  const auto at = [&](std::size_t offset, std::size_t limit) {
    return check_page(paged(select, limit, "OFFSET", offset), all, offset, offset + limit);
  };

  Page page;
  std::size_t begin = 0;
  do {
    page = after(page, begin, size);
    at(begin, size);
    begin += size;
  } while (page.next);

  page = {};
  std::size_t end = all.size();
  do {
    page = before(page, end, size);
    end -= page.rows.size();
  } while (page.prev);

  // The tokens of a jump lead on in both directions, whatever the LIMIT.
  const std::size_t offset = random.below(std::max<std::size_t>(all.size(), 1));
  page = at(offset, 2);
  if (page.next) {
    after(page, offset + 2, 3);
  }
  if (page.prev) {
    before(page, offset, 3);
  }
}

Relation Subject::sampled(Relation relation, Random& random) {
  const Sql sql = "SELECT * FROM " + relation.name + " LIMIT 1 OFFSET ?";
  naming_errors(sql, [&] {
    const auto rows = static_cast<std::uint64_t>(test::count_rows(connection_, relation.name));
    for (int samples = 3; samples > 0; --samples) {
      for (const Row& row : connection_.query(sql.ours, random.below(rows + 1))) {
        for (std::size_t column = 0; column < row.size(); ++column) {
          relation.columns[column].samples.emplace_back(row[column]);
        }
      }
    }
  });
  return relation;
}

}  // namespace ostraca::oracle
