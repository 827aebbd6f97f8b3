#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>

namespace ostraca {

enum class ErrorCode {
  Syntax,        ///< The text is not SQL.
  Unsupported,   ///< Valid SQL that Ostraca refuses; the message names the feature.
  Schema,        ///< An unknown, ambiguous or duplicate name, or an invalid definition.
  Type,          ///< A value or an expression of the wrong type.
  Overflow,      ///< A number or a date outside the range of its type.
  Constraint,    ///< A duplicate key, or NULL in a NOT NULL column.
  BadToken,      ///< A cursor token that is damaged or belongs to another query.
  Limit,         ///< Input past a documented limit.
  Misuse,        ///< A call that breaks the contract of the API.
  ReadOnly,      ///< A write to a database opened for reading.
  Conflict,      ///< A concurrent commit changed what the transaction read. Run it again.
  Cancelled,     ///< The statement was interrupted.
  InUse,         ///< The database is open elsewhere.
  NotADatabase,  ///< The folder holds something else, or a newer format.
  Io,            ///< The operating system refused a read or a write.
  Damaged,       ///< Stored data failed a check.
};

/// The one exception that Ostraca throws. A statement that throws has changed nothing; the only
/// exception is an `Io` error from a commit, whose message says that the outcome is unknown.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message,
        std::optional<std::size_t> position = std::nullopt)
      : std::runtime_error(message), code_(code), position_(position) {}

  ErrorCode code() const noexcept { return code_; }
  std::string message() const { return what(); }

  /// The byte offset of the cause in the SQL text, when it has one.
  std::optional<std::size_t> position() const noexcept { return position_; }

  /// True when running the whole transaction again may succeed.
  bool retryable() const noexcept { return code_ == ErrorCode::Conflict; }

 private:
  ErrorCode code_;
  std::optional<std::size_t> position_;
};

}  // namespace ostraca
