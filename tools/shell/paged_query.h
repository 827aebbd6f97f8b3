#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ostraca::shell {

/// A query with LIMIT, rewritten to read any of its pages.
class PagedQuery {
 public:
  /// Takes valid SQL, and drops its OFFSET, AFTER or BEFORE. Nothing if it has no LIMIT.
  static std::optional<PagedQuery> from(std::string_view sql);

  std::string after(std::string_view token) const;
  std::string before(std::string_view token) const;
  /// Pages are numbered from 1.
  std::string page(std::int64_t number) const;

 private:
  PagedQuery(std::string_view query, std::string_view limit) : query_(query), limit_(limit) {}

  std::string query_;
  std::string limit_;
};

}  // namespace ostraca::shell
