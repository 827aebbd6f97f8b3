#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

// Looking at a database's files, and damaging them.

namespace ostraca::test {

using Path = std::filesystem::path;

/// The files at any depth whose names contain `part`, in order.
std::vector<Path> files_in(const Path& folder, std::string_view part = "");
std::uintmax_t bytes_in(const Path& folder, std::string_view part = "");

std::string read_file(const Path& path);
void write_file(const Path& path, std::string_view bytes);
void flip_bit(const Path& path, std::size_t offset, int bit = 0);

/// The bytes and the time of the last change of every file and folder.
std::map<Path, std::string> fingerprint(const Path& folder);

void replace_folder(const Path& folder, const Path& with);

}  // namespace ostraca::test
