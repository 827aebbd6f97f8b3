#pragma once

#include <span>
#include <string>
#include <string_view>

#include "catalog/catalog.h"
#include "sql/ast.h"
#include "types/fail.h"

// Finding things by the names that users write, and writing names back.

namespace ostraca::sql {

using catalog::Catalog;
using catalog::CatalogPtr;
using catalog::Index;
using catalog::Table;

/// The position of a name that came from a call rather than from SQL text.
inline constexpr std::uint32_t kNoPosition = UINT32_MAX;

[[noreturn]] void fail_at(std::uint32_t position, ErrorCode code, const std::string& message);

/// Runs `step`, and gives `position` to an error that has none.
template <class Step>
decltype(auto) at_position(std::uint32_t position, const Step& step) {
  try {
    return step();
  } catch (const Error& error) {
    fail_at(static_cast<std::uint32_t>(error.position().value_or(position)), error.code(),
            error.what());
  }
}

/// Suggests the nearest of the `known` names, if one is near.
[[noreturn]] void fail_unknown(std::string_view kind, const ast::Name& name,
                               std::span<const std::string> known);

void refuse_system_table(const Catalog& catalog, const ast::Name& name);
/// A table, or a view that is complete.
const Table& require_table(const Catalog& catalog, const ast::Name& name);
/// Not a view.
const Table& require_writable_table(const Catalog& catalog, const ast::Name& name);
std::uint32_t require_column(const Table& table, const ast::Name& name);
/// None may be named twice.
std::vector<std::uint32_t> require_columns(const Table& table, std::span<const ast::Name> names);

void append_quoted(std::string& sql, std::string_view name);
/// In quotes only if it needs them.
std::string spell(std::string_view name);

}  // namespace ostraca::sql
