#include "storage/commit_record.h"

namespace ostraca::storage {

std::string CommitRecord::encode_changes(std::span<const PlacedChange> changes) {
  constexpr std::size_t kMostOverheadBytes = 16;
  std::size_t bytes = 0;
  for (const PlacedChange& placed : changes) {
    bytes += kMostOverheadBytes + placed.change->key().size() + placed.change->value().size();
  }
  std::string encoded;
  encoded.reserve(bytes);
  for (const auto& [partition, change] : changes) {
    put_varint(encoded, raw(partition.structure));
    put_varint(encoded, raw(partition.shard) * 3 + raw(change->kind()));
    put_sized(encoded, change->key());
    put_sized(encoded, change->value());
  }
  return encoded;
}

void CommitRecord::encode(std::string& out) const {
  put_varint(out, raw(commit));
  put_varint(out, time.time_since_epoch().count());
  put_sized(out, metadata.value_or(""));
  put_varint(out, sequences.size());
  for (const auto& [id, value] : sequences) {
    put_varint(out, raw(id));
    put_varint(out, value);
  }
  put_sized(out, changes);
}

CommitRecord CommitRecord::decode(ByteReader& in) {
  CommitRecord record;
  record.commit = CommitNumber{in.varint()};
  record.time = Timestamp(std::chrono::microseconds(in.varint()));
  if (const std::string_view catalog = in.sized(); !catalog.empty()) {
    record.metadata = catalog;
  }
  for (std::uint64_t count = in.varint(); count > 0; --count) {
    const auto id = static_cast<StructureId>(in.varint());
    record.sequences[id] = in.varint();
  }
  record.changes = in.sized();
  return record;
}

}  // namespace ostraca::storage
