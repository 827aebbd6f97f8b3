#include "kv/layout.h"

#include <boost/endian/conversion.hpp>
#include <cstring>

#include "ostraca/gene.h"

namespace ostraca::bench::kv {
namespace {

constexpr std::size_t kIntegerBytes = 8;

/// Descending terms are stored inverted.
std::int64_t mask_of(Direction direction) {
  return direction == Direction::Descending ? -1 : 0;
}

void append_varint(std::string& out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) {
    out.push_back(static_cast<char>(number | 0x80));
  }
  out.push_back(static_cast<char>(number));
}

std::uint64_t take_varint(const char*& next) {
  std::uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(*next++);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) {
      return number;
    }
  }
}

/// As the last part of a key, text needs no terminator.
void append_row_key(std::string& out, ValueView key) {
  if (key.has_bytes()) {
    out += key.bytes();
  } else {
    append_term(out, key);
  }
}

}  // namespace

Tally Tally::from_bytes(std::string_view bytes) {
  Tally tally;
  if (!bytes.empty()) {
    std::memcpy(&tally, bytes.data(), sizeof tally);
  }
  return tally;
}

void append_term(std::string& key, ValueView value, Direction direction) {
  if (value.has_bytes()) {
    // No workload sorts text downwards.
    key += value.bytes();
    key.push_back('\0');
    return;
  }
  const std::int64_t bits = boost::endian::native_to_big(integer_of(value) ^ mask_of(direction));
  key.append(reinterpret_cast<const char*>(&bits), kIntegerBytes);
}

std::int64_t integer_term(std::string_view key, Direction direction) {
  return boost::endian::load_big_s64(reinterpret_cast<const unsigned char*>(key.data())) ^
         mask_of(direction);
}

Layout::Layout(const Schema& schema, bool keeps_totals)
    : schema_(schema), totals_(schema.totals.data(), keeps_totals ? schema.totals.size() : 0) {
  spaces_.push_back({schema.table, true});
  for (const Index& index : schema.indexes) {
    spaces_.push_back({index.name, false});
  }
  for (const Total& total : totals_) {
    total_spaces_.push_back(spaces_.size());
    spaces_.push_back({total.name, true});
    if (total.ranked) {
      spaces_.push_back({total.name + "_ranked", false});
    }
  }
}

std::size_t Layout::shard_of_key(ValueView key, std::size_t shards) const {
  if (shards == 1) {
    return 0;
  }
  return (schema_.gene ? (key.integer() >> 13) % 1024 : gene_of(key)) % shards;
}

std::string_view Layout::row_key(ValueView key, std::string& out) {
  out.clear();
  append_row_key(out, key);
  return out;
}

std::string_view Layout::row_value(Arguments row, std::string& out) {
  out.clear();
  for (const ValueView& value : row.subspan(1)) {
    if (value.has_bytes()) {
      append_varint(out, value.bytes().size());
      out += value.bytes();
    } else {
      append_varint(out, integer_of(value));
    }
  }
  return out;
}

Arguments Layout::decode(const Entry& row, std::size_t count, Fields& fields) const {
  const Field* field = schema_.fields.data();
  fields[kKeyField] = field->type == Type::Text ? ValueView(row.key) : integer_term(row.key);
  const char* next = row.value.data();
  for (std::size_t position = 1; position < count; ++position) {
    const std::uint64_t number = take_varint(next);
    if (field[position].type == Type::Text) {
      fields[position] = std::string_view(next, number);
      next += number;
    } else {
      fields[position] = static_cast<std::int64_t>(number);
    }
  }
  return {fields.data(), count};
}

std::string_view Layout::index_key(std::size_t index, Arguments row, std::string& out) const {
  const std::vector<IndexTerm>& terms = schema_.indexes[index].terms;
  out.clear();
  for (const IndexTerm& term : terms) {
    append_term(out, row[term.field], term.direction);
  }
  if (terms.back().field != kKeyField) {
    append_row_key(out, row[kKeyField]);
  }
  return out;
}

std::string_view Layout::index_prefix(std::size_t index, Arguments values, std::string& out) const {
  out.clear();
  for (std::size_t term = 0; term < values.size(); ++term) {
    append_term(out, values[term], schema_.indexes[index].terms[term].direction);
  }
  return out;
}

std::string_view Layout::row_key_in(std::size_t index, std::string_view entry,
                                    std::string& out) const {
  for (const IndexTerm& term : schema_.indexes[index].terms) {
    if (term.field == kKeyField) {
      return row_key(integer_term(entry, term.direction), out);
    }
    const bool is_text = schema_.fields[term.field].type == Type::Text;
    entry.remove_prefix(is_text ? entry.find('\0') + 1 : kIntegerBytes);
  }
  return out = entry;
}

std::string_view Layout::group_key(Arguments values, std::string& out) {
  // LMDB refuses the empty key, which a total without groups would have.
  out.assign(values.empty() ? 1 : 0, '*');
  for (const ValueView& value : values) {
    append_term(out, value);
  }
  return out;
}

std::string_view Layout::group_key_of_row(std::size_t total, Arguments row,
                                          std::string& out) const {
  std::array<ValueView, 2> values;
  std::size_t count = 0;
  for (const GroupTerm& group : totals_[total].groups) {
    const ValueView& value = row[group.field];
    values.at(count++) = group.by_day ? ValueView(value.integer() / kMicrosecondsPerDay) : value;
  }
  return group_key({values.data(), count}, out);
}

std::string_view Layout::ranking_key(std::string_view group, const Tally& tally, std::string& out) {
  out.clear();
  append_term(out, tally.sum, Direction::Descending);
  return out += group;
}

}  // namespace ostraca::bench::kv
