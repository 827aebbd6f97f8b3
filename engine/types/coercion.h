#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "types/expression.h"

// How operands of different types meet. Only an operand that reads no column ever changes kind to
// suit its neighbour.

namespace ostraca {

/// The `index` of an `Op::Convert`. Stored in the catalog by number.
enum class ConvertMode : std::uint32_t {
  Assign,    ///< As `convert`.
  Lossless,  ///< Text to a DECIMAL, refusing to round.
  /// Text to whichever number type holds it as written. Such an expression has the type DECIMAL of
  /// precision 0, which its value need not match, and is only ever an operand of a comparison.
  AsWritten,
};

ValueView apply_conversion(ValueView value, const DataType& type, ConvertMode mode, Arena& arena);

/// The expression, or its value if its arguments are constants and it evaluates without error.
Expr make_folded(Op op, const DataType& type, std::vector<Expr> args, std::uint32_t index = 0);

/// `operand` under a conversion. Throws at once for a literal that cannot convert.
Expr wrap_conversion(Expr operand, const DataType& type, ConvertMode mode = ConvertMode::Assign);

/// Whether the operand is TEXT that reads no column, and so may stand for a value of another type.
bool is_literal_text(const Expr& operand);

/// Turns a TEXT constant into the number that it spells. Leaves anything else alone.
void read_as_number(Expr& operand);

/// Turns a literal into a value that can be combined with one of type `other`, where it can.
void adapt_value(Expr& operand, const DataType& other);

/// Turns a literal into a value that can be compared with `other`, where it can.
void adapt_comparand(Expr& operand, const Expr& other);

/// Throws unless `compare` accepts values of these types.
void check_comparable(const DataType& left, const DataType& right);

/// Converts the operands to one type, and returns it. `user`, such as "CASE", is for the error.
DataType unify(std::span<Expr* const> operands, std::string_view user);
DataType unify(std::vector<Expr>& operands, std::string_view user);

}  // namespace ostraca
