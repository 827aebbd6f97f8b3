#include "storage/manifest.h"

#include "types/fail.h"
#include "types/hash.h"

namespace ostraca::storage {
namespace {

constexpr std::string_view kFileName = "manifest";
constexpr std::string_view kDraftName = "manifest.new";
constexpr std::string_view kMagic = "Ostraca\n";
constexpr std::uint32_t kFormatVersion = 1;

struct [[gnu::packed]] Header {
  std::uint32_t format_version;
  std::uint64_t checksum;  ///< Of what follows, seeded with the version.
};

std::string path_in(const std::string& folder, std::string_view name) {
  return fmt::format("{}/{}", folder, name);
}

bool has_shards_or_log(const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [](const std::string& name) {
    return name.starts_with("shard-") || name.starts_with("log-0-");
  });
}

}  // namespace

static void transfer(Archive& archive, Manifest& manifest) {
  archive(manifest.database, manifest.commit, manifest.first_segment, manifest.metadata,
          manifest.sequences, manifest.generation.stamps, manifest.ledgers);
  // Only the partitions that hold entries, so that a thousand idle shards cost little.
  std::map<StructureId, std::map<ShardId, TreeRoot>> trees;
  for (const auto& [id, roots] : manifest.generation.roots) {
    for (std::size_t shard = 0; shard < roots->size(); ++shard) {
      if ((*roots)[shard].entries > 0) {
        trees[id][static_cast<ShardId>(shard)] = (*roots)[shard];
      }
    }
  }
  archive(trees);
  if (!archive.reading()) {
    return;
  }
  const std::size_t shards = manifest.ledgers.size();
  for (const auto& [id, roots] : trees) {
    for (const auto& [shard, root] : roots) {
      if (raw(shard) >= shards) {
        fail_malformed();
      }
      manifest.generation.roots.edit(id, shards)[raw(shard)] = root;
    }
  }
}

std::optional<Manifest> Manifest::read(System& system, const std::string& folder) {
  const std::string path = path_in(folder, kFileName);
  const std::string bytes = system.exists(path) && !system.is_folder(path)
                                ? system.open(path, OpenMode::Read)->read_all()
                                : "";
  if (!bytes.starts_with(kMagic) || bytes.size() < kMagic.size() + sizeof(Header)) {
    std::vector<std::string> names = system.list(folder);
    // A creation that was cut short leaves these two.
    std::erase(names, kDraftName);
    std::erase(names, kFirstLogFile);
    std::erase(names, "lost+found");
    if (names.empty()) {
      return std::nullopt;
    }
    if (has_shards_or_log(names)) {
      fail(ErrorCode::Damaged, "the database is damaged: {} is missing or unreadable", path);
    }
    fail(ErrorCode::NotADatabase, "{} is not an Ostraca database: it holds other files, such as {}",
         folder, names.front());
  }
  const auto header = load<Header>(&bytes[kMagic.size()]);
  const std::string_view body = std::string_view(bytes).substr(kMagic.size() + sizeof header);
  if (hash_bytes(body, header.format_version) != header.checksum) {
    fail(ErrorCode::Damaged, "the database is damaged: {} fails its checksum", path);
  }
  if (const std::uint32_t version = header.format_version; version != kFormatVersion) {
    fail(ErrorCode::NotADatabase, "{} has format version {}, but this release reads version {}",
         folder, version, kFormatVersion);
  }
  Manifest manifest;
  Archive::decode(body, manifest);
  return manifest;
}

void Manifest::write(System& system, const std::string& folder) const {
  const std::string body = Archive::encode(*this);
  const Header header{kFormatVersion, hash_bytes(body, kFormatVersion)};
  const std::string draft = path_in(folder, kDraftName);
  const auto file = system.open(draft, OpenMode::Replace);
  file->write(0, std::string(kMagic).append(bytes_of(header)).append(body));
  file->sync();
  system.rename(draft, path_in(folder, kFileName));
  system.sync_folder(folder);
}

}  // namespace ostraca::storage
