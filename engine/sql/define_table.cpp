#include "routing/gene.h"
#include "sql/binder.h"
#include "sql/definitions.h"
#include "sql/system_tables.h"

namespace ostraca::sql {
namespace {

using catalog::KeySource;

void add_column(const ast::ColumnDefinition& definition, Table& table) {
  if (table.find_column(definition.name.text)) {
    fail_at(definition.name.position, ErrorCode::Schema,
            fmt::format("column {} is defined twice", definition.name.text));
  }
  catalog::Column column{
      definition.name.text, definition.type, definition.not_null, {}, definition.default_text};
  if (const std::optional<ast::Expr>& given = definition.default_value) {
    Parameters clock_only({});
    column.default_value =
        assign_to(table, column, Binder(&clock_only).bind(*given, "DEFAULT"), given->position);
    // An error that folding left for later would fail every insert.
    Arena scratch;
    const ValueView now = Timestamp();
    at_position(given->position, [&] {
      return evaluate(*column.default_value, {nullptr, &now, &scratch});
    });
  }
  table.visible.push_back(table.add_column(std::move(column)));
}

bool has_integer_key(const Table& table) {
  return table.key.size() == 1 && table.columns[table.key[0]].type.kind == Type::BigInt;
}

void set_key(const ast::CreateTable& create, Table& table) {
  if (create.primary_key) {
    table.key = require_columns(table, create.primary_key->columns);
  } else {
    table.key = {table.add_column({"(row key)", {Type::BigInt}})};
    table.key_source = KeySource::Counter;
  }
  for (const std::uint32_t column : table.key) {
    table.columns[column].not_null = true;
  }
  for (std::uint32_t column = 0; column < create.columns.size(); ++column) {
    const ast::ColumnDefinition& definition = create.columns[column];
    const bool is_integer_key = has_integer_key(table) && table.key[0] == column;
    if (definition.auto_increment && !is_integer_key) {
      fail_at(definition.name.position, ErrorCode::Schema,
              fmt::format("AUTO_INCREMENT needs {} to be an integer and the whole primary key",
                          definition.name.text));
    }
    if (is_integer_key && (definition.auto_increment || definition.spelled_integer)) {
      table.key_source = KeySource::Counter;
    }
  }
}

void set_gene_option(const ast::Option& option, Table& table) {
  routing::Placement& placement = table.placement;
  const auto refuse = [&](const std::string& reason) {
    fail_at(option.name.position, ErrorCode::Schema, reason);
  };
  if (catalog::same_name(option.name.text, "epoch_ms")) {
    if (option.value.type() != Type::BigInt || option.value.as<std::int64_t>() < 0) {
      refuse("epoch_ms must be a count of milliseconds since 1970");
    }
    placement.epoch_ms = option.value.as<std::int64_t>();
  } else if (!catalog::same_name(option.name.text, "gene")) {
    refuse(
        fmt::format("no such option: {}; SHARD BY GENE takes gene and epoch_ms", option.name.text));
  } else if (catalog::same_name(option.value.to_string(), "low_bits")) {
    if (table.columns[placement.columns[0]].type.kind != Type::BigInt) {
      refuse("gene = 'low_bits' needs a BIGINT shard key");
    }
    placement.method = routing::Method::GeneLowBits;
  } else if (!catalog::same_name(option.value.to_string(), "hash")) {
    refuse("gene must be 'hash' or 'low_bits'");
  }
}

void set_placement(const std::optional<ast::ShardBy>& shard_by, Table& table) {
  table.placement.columns = shard_by ? require_columns(table, shard_by->columns) : table.key;
  if (!shard_by || shard_by->method == ast::ShardMethod::Hash) {
    if (shard_by && !shard_by->options.empty()) {
      fail_at(shard_by->options[0].name.position, ErrorCode::Schema,
              "SHARD BY HASH takes no options");
    }
    return;
  }
  if (!has_integer_key(table) || table.placement.columns == table.key) {
    fail_at(shard_by->columns[0].position, ErrorCode::Schema,
            "SHARD BY GENE needs a primary key of one BIGINT column, other than the shard key, to "
            "carry the gene");
  }
  table.key_source = KeySource::Gene;
  table.placement.method = routing::Method::Gene;
  table.placement.epoch_ms = routing::kDefaultEpochMs;
  for (const ast::Option& option : shard_by->options) {
    set_gene_option(option, table);
  }
}

ast::Name name_for(const ast::KeyConstraint& key, const Table& table, const Catalog& catalog) {
  if (key.name) {
    return *key.name;
  }
  std::string stem = table.name;
  for (const ast::Name& column : key.columns) {
    stem += "_" + column.text;
  }
  std::string name = stem + "_key";
  for (int number = 2; is_name_taken(catalog, name); ++number) {
    name = fmt::format("{}_key{}", stem, number);
  }
  return {name, key.columns[0].position};
}

}  // namespace

bool is_name_taken(const Catalog& catalog, std::string_view name) {
  return catalog.find_table(name) != nullptr || catalog.find_index(name);
}

void check_new_name(const Catalog& catalog, const ast::Name& name) {
  if (catalog::same_name(name.text.substr(0, kSystemPrefix.size()), kSystemPrefix)) {
    fail_at(name.position, ErrorCode::Schema,
            fmt::format("names that start with {} are reserved", kSystemPrefix));
  }
  if (is_name_taken(catalog, name.text)) {
    const Table* table = catalog.find_table(name.text);
    fail_at(name.position, ErrorCode::Schema,
            fmt::format("{} {} already exists", table != nullptr ? table->kind_name() : "index",
                        name.text));
  }
}

void define_table(const ast::CreateTable& create, Catalog& catalog) {
  check_new_name(catalog, create.name);
  Table& table = catalog.tables.emplace_back(Table{create.name.text});
  for (const ast::ColumnDefinition& column : create.columns) {
    add_column(column, table);
  }
  set_key(create, table);
  table.add_bookkeeping_columns();
  set_placement(create.shard_by, table);
  for (const ast::KeyConstraint& key : create.unique_keys) {
    ast::CreateIndex index{.name = name_for(key, table, catalog), .unique = true};
    check_new_name(catalog, index.name);
    for (const ast::Name& column : key.columns) {
      index.columns.push_back({column});
    }
    table.indexes.push_back(make_index(index, table));
  }
  catalog.allot_structures(table);
}

}  // namespace ostraca::sql
