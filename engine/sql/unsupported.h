#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ostraca::sql {

/// Where in the grammar the parser stands. The same words are a feature in one place and a name or
/// a plain mistake in another.
enum class Place : std::uint8_t {
  Statement,     ///< At the first word of a statement.
  Object,        ///< After CREATE or DROP.
  TableElement,  ///< Where a column definition or a table constraint starts.
  Placement,     ///< After SHARD BY.
  Write,         ///< Between the clauses of INSERT, UPDATE or DELETE.
  Operand,       ///< Where an expression starts.
  Clause,        ///< After any complete construct.
};

/// The name of the valid but unsupported SQL that starts at `position`, if there is any. This is a
/// slow search, meant for when the grammar has found nothing else.
std::optional<std::string_view> find_unsupported(std::string_view sql, std::size_t position,
                                                 Place place);

}  // namespace ostraca::sql
