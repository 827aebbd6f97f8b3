#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engines/engine.h"

// What the workload needs from an ordered key-value store. Everything above it is shared.

namespace ostraca::bench::kv {

/// A separate key space: the rows, an index or a total.
using Space = std::size_t;

struct SpaceInfo {
  std::string name;
  bool read_by_key;  ///< Rather than only by range.
};

struct Entry {
  std::string_view key;
  std::string_view value;
};

struct Change {
  Space space;
  Entry entry;
  bool erase = false;
};

/// For one thread, with one position at a time. Reads happen between `begin` and `end`.
class Reader {
 public:
  virtual ~Reader() = default;

  virtual void begin() {}
  virtual void end() noexcept {}

  /// A missing key yields an empty value. The values last until the next `get`.
  virtual void get(Space space, std::span<const std::string_view> keys,
                   std::span<std::string_view> values) = 0;

  /// The first entry at or after `key`, or null. It lasts until the position moves.
  virtual const Entry* seek(Space space, std::string_view key) = 0;
  virtual const Entry* next() = 0;
};

/// Fills an empty space with entries in ascending order.
class SortedWriter {
 public:
  virtual ~SortedWriter() = default;

  virtual void add(const Entry& entry) = 0;
  virtual void finish() = 0;
};

/// Any number of threads may share it.
class Store {
 public:
  virtual ~Store() = default;

  virtual std::unique_ptr<Reader> reader() = 0;
  /// Atomic, and synced when it returns.
  virtual void write(std::span<const Change> changes) = 0;
  /// A thread may have one at a time for each store.
  virtual std::unique_ptr<SortedWriter> sorted_writer(Space space) = 0;
};

/// One store that keeps totals, or several shards that have no commit in common and so keep none.
using Stores = std::vector<std::unique_ptr<Store>>;

using OpenStores = std::function<Stores(const Setup&, const std::vector<SpaceInfo>&)>;

/// Completes an engine of which the names and `sharded` are set.
EngineKind make_engine(EngineKind kind, const OpenStores& open_stores);

}  // namespace ostraca::bench::kv
