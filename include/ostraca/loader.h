#pragma once

#include <cstdint>
#include <memory>

#include "ostraca/arguments.h"

namespace ostraca {

namespace api {
class Load;
}

/// Adds many rows to one table, with their index entries and totals, all or nothing and within the
/// memory budget. Rows may come in any order. Use it on the thread that made it.
///
/// Readers go on, but other writers wait until it ends. Destroying it unfinished loads nothing.
class Loader {
 public:
  Loader(Loader&& other) noexcept;
  Loader& operator=(Loader&& other) noexcept;
  ~Loader();

  /// Takes a value for each of the loader's columns. An error ends the whole load.
  template <class... Values>
  void add(const Values&... values) {
    add_row(as_arguments(values...));
  }

  /// Checks the keys and commits, or in a transaction joins its writes. Returns the rows loaded.
  std::uint64_t finish();

 private:
  friend class Session;

  explicit Loader(std::unique_ptr<api::Load> load);
  void add_row(Arguments values);

  std::unique_ptr<api::Load> load_;
};

}  // namespace ostraca
