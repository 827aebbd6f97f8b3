#pragma once

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "kv/layout.h"

namespace ostraca::bench::kv {

using Readers = std::span<const std::unique_ptr<Reader>>;

std::vector<std::unique_ptr<Reader>> readers_of(const Stores& stores);

/// Keeps readers between `begin` and `end`.
class Reading {
 public:
  explicit Reading(Readers readers) : readers_(readers) {
    std::ranges::for_each(readers_, &Reader::begin);
  }
  explicit Reading(const std::unique_ptr<Reader>& reader) : Reading(Readers(&reader, 1)) {}
  Reading(const Reading&) = delete;
  ~Reading() { std::ranges::for_each(readers_, &Reader::end); }

 private:
  Readers readers_;
};

/// Rows to be fetched together, which lets a store batch its lookups.
class RowFetch {
 public:
  /// A buffer for the next key.
  std::string& add(std::size_t shard);

  /// Calls `visit(const Entry&)` for each row in turn, and forgets them.
  template <class Visit>
  void run(Readers readers, const Visit& visit) {
    const std::size_t count = shards_.size();
    keys_.assign(buffers_.begin(), buffers_.begin() + static_cast<std::ptrdiff_t>(count));
    values_.resize(count);
    for (std::size_t first = 0, end = 0; first < count; first = end) {
      while (end < count && shards_[end] == shards_[first]) {
        ++end;
      }
      readers[shards_[first]]->get(kRows, std::span(keys_).subspan(first, end - first),
                                   std::span(values_).subspan(first, end - first));
      for (std::size_t row = first; row < end; ++row) {
        if (values_[row].empty()) {
          throw std::runtime_error("a row is missing");
        }
        visit(Entry{keys_[row], values_[row]});
      }
    }
    shards_.clear();
  }

 private:
  std::vector<std::size_t> shards_;
  std::vector<std::string> buffers_;
  std::vector<std::string_view> keys_;
  std::vector<std::string_view> values_;
};

/// One thread's queries. Buffers are reused from call to call.
class Reads {
 public:
  Reads(const Layout& layout, const Stores& stores)
      : layout_(layout), readers_(readers_of(stores)) {}

  void run(const Get& get, Arguments arguments, Checksum& answer);
  void run(const Page& page, Arguments arguments, Checksum& answer);
  void run(const Count& count, Arguments arguments, Checksum& answer);
  void run(const Group& group, Arguments arguments, Checksum& answer);

  void kept_count(std::size_t total, Arguments group, Checksum& answer);
  void kept_top(std::size_t total, std::size_t count, Checksum& answer);

 private:
  struct Head {
    const Entry* entry;
    std::size_t shard;
  };

  /// The first shard that may hold these index terms, and the one past the last.
  std::pair<std::size_t, std::size_t> shards_of(std::optional<std::size_t> index,
                                                Arguments equal) const;
  /// Calls `visit(Head)` for the entries from `start_` that begin with `prefix_`, in key order
  /// across the shards, until it returns false.
  template <class Visit>
  void merge(Space space, std::size_t first_shard, std::size_t end_shard, const Visit& visit);
  void add_row(const Entry& row, Checksum& answer);

  const Layout& layout_;
  std::vector<std::unique_ptr<Reader>> readers_;
  std::vector<Head> heads_;
  RowFetch fetch_;
  std::string prefix_;
  std::string start_;
  Fields fields_;
};

}  // namespace ostraca::bench::kv
