#include "table/build_position.h"

#include "types/archive.h"
#include "types/record.h"

namespace ostraca::table {

static void transfer(Archive& archive, BuildPosition& position) {
  archive(position.shard, position.key, position.rows_done);
}

namespace {

constexpr PartitionId kPositions{catalog::kBuildPositions, ShardId{0}};

class BuiltPartMaintainer final : public Maintainer,
                                  public txn::Resolver,
                                  public std::enable_shared_from_this<BuiltPartMaintainer> {
 public:
  BuiltPartMaintainer(CatalogPtr catalog, const Table& table, StructureId target,
                      MaintainerPtr inner)
      : catalog_(std::move(catalog)),
        target_(target),
        inner_(std::move(inner)),
        fields_(fields_of(table.column_types())) {}

  void retract(const RowChange& change, txn::Writer& writer, Scratch& scratch) const override {
    defer(kRetract, change, writer, scratch);
  }
  void install(const RowChange& change, txn::Writer& writer, Scratch& scratch) const override {
    defer(kInstall, change, writer, scratch);
  }

  std::shared_ptr<const Resolver> share() const override { return shared_from_this(); }

  void resolve(std::span<const txn::Change* const> deltas, txn::Writer& writer) const override {
    const BuildPosition position =
        BuildPosition::read(writer.source(kPositions.structure), target_);
    std::vector<ValueView> before(fields_.size());
    std::vector<ValueView> after(fields_.size());
    Scratch scratch;
    for (const txn::Change* delta : deltas) {
      ByteReader in(delta->value());
      const bool installs = in.byte() == kInstall;
      const RowChange change{take_if_covered(in, position, before),
                             take_if_covered(in, position, after)};
      if (change.before || change.after) {
        installs ? inner_->install(change, writer, scratch)
                 : inner_->retract(change, writer, scratch);
      }
    }
  }

 private:
  static constexpr char kRetract = 'r';
  static constexpr char kInstall = 'i';

  void defer(char step, const RowChange& change, txn::Writer& writer, Scratch& scratch) const {
    std::string delta(1, step);
    for (const RowImage* row : {&change.before, &change.after}) {
      delta.push_back(*row ? 1 : 0);
      if (*row) {
        put_varint(delta, raw(row->slot));
        put_varint(delta, raw(row->home));
        put_sized(delta, row->key);
        scratch.value.clear();
        append_record(scratch.value, fields_, row->values);
        put_sized(delta, scratch.value);
      }
    }
    // The inner maintainer may defer under the target's own name. One key keeps these in order.
    writer.defer(StructureId{~raw(target_)}, *this, {}, delta);
  }

  RowImage take_if_covered(ByteReader& in, const BuildPosition& position,
                           std::vector<ValueView>& values) const {
    if (in.byte() == 0) {
      return {};
    }
    const auto slot = static_cast<Slot>(in.varint());
    const auto home = static_cast<Slot>(in.varint());
    const std::string_view key = in.sized();
    decode_record(in.sized(), fields_, values.data());
    return position.covers(catalog_->slots[slot], key) ? RowImage{values.data(), key, slot, home}
                                                       : RowImage();
  }

  const CatalogPtr catalog_;
  const StructureId target_;
  const MaintainerPtr inner_;
  const std::vector<Field> fields_;
};

std::string key_of(StructureId target) {
  std::string key;
  append_key(key, raw(target));
  return key;
}

}  // namespace

BuildPosition BuildPosition::read(const txn::Source& positions, StructureId target) {
  BuildPosition position;
  txn::Found found;
  position.stored = positions.get(kPositions.shard, key_of(target), found);
  if (position.stored) {
    Archive::decode(found.value, position);
  }
  return position;
}

void BuildPosition::write(txn::Writer& writer, StructureId target) const {
  writer.put_or_erase(kPositions, stored, key_of(target), Archive::encode(*this));
}

void BuildPosition::erase(txn::Writer& writer, StructureId target) const {
  writer.put_or_erase(kPositions, stored, key_of(target), {});
}

MaintainerPtr maintain_built_part(CatalogPtr catalog, const Table& table, StructureId target,
                                  MaintainerPtr maintainer) {
  return std::make_shared<BuiltPartMaintainer>(std::move(catalog), table, target,
                                               std::move(maintainer));
}

}  // namespace ostraca::table
