#pragma once

#include <string_view>

#include "storage/packed_entries.h"

// A patch is packed entries whose values begin with a tag: the new value follows, or the key is
// erased.

namespace ostraca::storage {

inline constexpr std::string_view kPutTag = "+";
inline constexpr std::string_view kEraseTag = "-";

/// Appends the entries of `run`, changed by `patch`.
void apply_patch(std::string_view run, std::string_view patch, PackedEntries& result);

/// Appends one patch with the effect of both.
void compose_patches(std::string_view older, std::string_view newer, PackedEntries& result);

}  // namespace ostraca::storage
