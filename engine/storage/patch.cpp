#include "storage/patch.h"

namespace ostraca::storage {
namespace {

// Copies the entries of `older` that `newer` lacks, and calls `add` for each of `newer` in its
// place.
template <class Add>
void merge(std::string_view older, std::string_view newer, PackedEntries& result, const Add& add) {
  EntryReader old(older);
  const auto copy_while = [&](const auto& wanted) {
    const char* const from = old.packed().data();
    std::size_t count = 0;
    for (; old.valid() && wanted(); old.next()) {
      ++count;
    }
    result.add_packed({from, old.packed().data()}, count);
  };
  for (EntryReader change(newer); change.valid(); change.next()) {
    copy_while([&] { return compare_bytes(old.key(), change.key()) < 0; });
    if (old.valid() && old.key() == change.key()) {
      old.next();
    }
    add(change);
  }
  copy_while([] { return true; });
}

}  // namespace

void apply_patch(std::string_view run, std::string_view patch, PackedEntries& result) {
  merge(run, patch, result, [&](const EntryReader& change) {
    if (change.value().starts_with(kPutTag)) {
      result.add(change.key(), change.value().substr(kPutTag.size()));
    }
  });
}

void compose_patches(std::string_view older, std::string_view newer, PackedEntries& result) {
  merge(older, newer, result,
        [&](const EntryReader& change) { result.add_packed(change.packed(), 1); });
}

}  // namespace ostraca::storage
