#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "ostraca/arguments.h"
#include "ostraca/result.h"

namespace ostraca {

namespace api {
class Context;
class SharedStatement;
}  // namespace api

/// One parsed statement with its plans, which follow changes of the schema. Cheap to copy, and
/// several of its results may be open at once.
///
/// It runs in the session that prepared it, under that session's rule for threads: one prepared on
/// a `Database` may be shared by all. `Session::query(statement, ...)` runs it in another.
class Statement {
 public:
  /// The arguments fill the parameters `?`, `?1` or `$1`, and are copied.
  template <class... Values>
  Result query(const Values&... values) const {
    return run(context_.get(), as_arguments(values...));
  }

  template <class... Values>
  Outcome execute(const Values&... values) const {
    return query(values...).finish();
  }

  std::size_t parameter_count() const;

 private:
  friend class Session;

  Statement(std::shared_ptr<api::Context> context, std::string_view sql);
  api::SharedStatement& shared() const;
  Result run(api::Context* context, Arguments arguments) const;

  std::shared_ptr<api::Context> context_;
  std::shared_ptr<api::SharedStatement> statement_;
};

/// The length of `text` through its first `;` outside quotes and comments, if it has one yet.
std::optional<std::size_t> statement_length(std::string_view text);

/// True for text that holds only spaces, complete comments and semicolons.
bool is_blank(std::string_view text);

/// A name or a value as SQL text that reads back as exactly that.
std::string quote_name(std::string_view name);
std::string quote_value(ValueView value);

}  // namespace ostraca
