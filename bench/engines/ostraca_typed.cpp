// Ostraca through its table handle.

#include "engines/ostraca_calls.h"

namespace ostraca::bench {
namespace {

std::vector<Cell> equal_cells(const Schema& schema, std::optional<std::size_t> index,
                              std::size_t equal_terms) {
  std::vector<Cell> cells;
  for (std::size_t term = 0; term < equal_terms; ++term) {
    cells.push_back({schema.fields[schema.indexes[*index].terms[term].field].name});
  }
  return cells;
}

void fill(std::vector<Cell>& cells, Arguments values) {
  for (std::size_t position = 0; position < cells.size(); ++position) {
    cells[position].value = values[position];
  }
}

PageRequest page_request(const Schema& schema, const Page& page) {
  const IndexTerm& order = schema.indexes[*page.index].terms[page.equal_terms];
  return {.where = equal_cells(schema, page.index, page.equal_terms),
          .order_by = {{schema.fields[order.field].name, order.direction}},
          .limit = *page.limit};
}

Call get_call(const Table& table) {
  return [table](const Request& request, Checksum& answer) {
    if (const std::optional<Row> row = table.get(request.values())) {
      answer.add_row(*row);
    }
  };
}

Call page_call(const Table& table, const Schema& schema, const Page& page) {
  return [table, page, wanted = page_request(schema, page)](const Request& request,
                                                            Checksum& answer) mutable {
    fill(wanted.where, request.values());
    if (page.start == Page::Start::Offset) {
      wanted.offset = request.values().back().integer();
    }
    if (request.token.empty()) {
      wanted.after.reset();
    } else {
      wanted.after = request.token;
    }
    Result result = table.page(wanted);
    if (page.start == Page::Start::Cursor) {
      read_cursor_page(result, answer);
    } else {
      read_all(result, answer);
    }
  };
}

Call count_call(const Table& table, const Schema& schema, const Count& count) {
  return [table, where = equal_cells(schema, count.index, count.equal_terms)](
             const Request& request, Checksum& answer) mutable {
    fill(where, request.values());
    answer.add_integer(static_cast<std::int64_t>(table.count(where)));
  };
}

/// `write(const Table&, Arguments)` writes one row.
template <class Write>
Call write_call(const Database& database, const Table& table, std::size_t width, Write write) {
  return [&database, table, width, write](const Request& request, Checksum& /*answer*/) mutable {
    if (request.values().size() == width) {
      write(table, request.values());
      return;
    }
    database.transact([&](Transaction& transaction) {
      const Table inside = transaction.table(table.name());
      for_each_row(request.values(), width, [&](Arguments row) { write(inside, row); });
    });
  };
}

auto row_updater(const Schema& schema, const Update& update) {
  std::vector<Cell> changes;
  changes.reserve(update.fields.size());
  for (const FieldNumber field : update.fields) {
    changes.push_back({schema.fields[field].name});
  }
  return [changes](const Table& table, Arguments row) mutable {
    fill(changes, row.subspan(1));
    table.update(row.front(), changes);
  };
}

}  // namespace

bool typed_api_expresses(const Query& query) {
  if (const auto* page = query.as<Page>()) {
    return page->start != Page::Start::Bound;
  }
  if (const auto* count = query.as<Count>()) {
    return !count->range;
  }
  return query.as<Group>() == nullptr && query.as<SqlOnly>() == nullptr;
}

Call typed_call(const Database& database, const Schema& schema, const Query& query) {
  const Table table = database.table(schema.table);
  if (const auto* page = query.as<Page>()) {
    return page_call(table, schema, *page);
  }
  if (const auto* count = query.as<Count>()) {
    return count_call(table, schema, *count);
  }
  if (const auto* update = query.as<Update>()) {
    return write_call(database, table, query.row_width(schema), row_updater(schema, *update));
  }
  if (query.as<Insert>() != nullptr) {
    return write_call(database, table, query.row_width(schema),
                      [](const Table& target, Arguments row) { target.insert(row); });
  }
  return get_call(table);
}

std::string typed_token(const Database& database, const Schema& schema, const Page& page,
                        Arguments arguments, std::int64_t rows_before) {
  PageRequest previous_row = page_request(schema, page);
  fill(previous_row.where, arguments);
  previous_row.limit = 1;
  previous_row.offset = rows_before - 1;
  return database.table(schema.table).page(previous_row).next_token().value();
}

}  // namespace ostraca::bench
