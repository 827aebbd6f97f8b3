#include "storage/slice_cursor.h"
#include "table/row_writer.h"
#include "types/accumulator.h"
#include "types/fail.h"
#include "types/record.h"

namespace ostraca::table {
namespace {

using Deltas = std::span<const txn::Change* const>;

constexpr char kAdded = '+';
constexpr char kRemoved = '-';

/// A delta's key is its group, and its value a sign and the aggregates' arguments. Resolving it
/// rewrites the group's row through the ordinary write path, which keeps the view's own indexes.
///
/// MIN, MAX and DISTINCT cannot undo a value from their result alone, so `counted_values` holds how
/// often each value occurs in each group.
class ViewMaintainer final : public Maintainer,
                             public txn::Resolver,
                             public std::enable_shared_from_this<ViewMaintainer> {
 public:
  ViewMaintainer(CatalogPtr catalog, const Table& table, storage::Sequences& sequences)
      : catalog_(std::move(catalog)),
        table_(table),
        view_(*table.view),
        rows_(catalog_, table, sequences),
        decoder_(table) {
    for (std::uint32_t i = 1; i < view_.aggregates.size(); ++i) {
      arguments_.push_back({i, view_.aggregates[i].argument.type});
      collect_inputs(view_.aggregates[i].argument);
    }
    for (const auto* exprs : {&view_.filters, &view_.groups}) {
      std::ranges::for_each(*exprs, [this](const Expr& expr) { collect_inputs(expr); });
    }
  }

  void install(const RowChange& change, txn::Writer& writer, Scratch& scratch) const override {
    if (!change.keeps(inputs_)) {
      defer(change.before, kRemoved, writer, scratch);
      defer(change.after, kAdded, writer, scratch);
    }
  }

  void prepare(txn::Writer& writer) const override {
    if (view_.groups.empty()) {  // Its one row exists even while the table is empty.
      writer.defer(table_.id, *this, {}, {});
    }
  }

  std::shared_ptr<const Resolver> share() const override { return shared_from_this(); }

  void resolve(Deltas deltas, txn::Writer& writer) const override {
    constexpr std::size_t kGroupsPerBatch = 128;
    boost::container::static_vector<txn::Lookup, kGroupsPerBatch> groups;
    boost::container::static_vector<Deltas, kGroupsPerBatch> deltas_of;
    GroupUpdate update(*this, writer);
    while (!deltas.empty()) {
      groups.clear();
      deltas_of.clear();
      while (!deltas.empty() && groups.size() < kGroupsPerBatch) {
        const std::string_view key = deltas.front()->key();
        const auto end = std::ranges::find_if(
            deltas, [key](const txn::Change* delta) { return delta->key() != key; });
        groups.push_back({catalog_->slots[routing::slot_of_key(key)], key});
        deltas_of.emplace_back(deltas.begin(), end);
        deltas = {end, deltas.end()};
      }
      writer.source(table_.id).get_all({groups.data(), groups.size()});
      for (std::size_t i = 0; i < groups.size(); ++i) {
        update.run(groups[i], deltas_of[i]);
      }
    }
  }

 private:
  class GroupUpdate {
   public:
    GroupUpdate(const ViewMaintainer& owner, txn::Writer& writer)
        : owner_(owner),
          view_(owner.view_),
          writer_(writer),
          before_(owner.table_.columns.size()),
          after_(before_.size()),
          arguments_(view_.aggregates.size(), true),
          accumulators_(view_.aggregates.size()),
          touched_(view_.aggregates.size()) {}

    void run(const txn::Lookup& group, Deltas deltas) {
      arena_.reset();
      owner_.decoder_.decode({group.key, group.exists ? group.found.value : ""}, before_.data(),
                             arena_);
      after_ = before_;
      for (std::size_t i = 0; i < accumulators_.size(); ++i) {
        accumulators_[i] = {};
        if (group.exists && !view_.aggregates[i].is_extreme()) {
          accumulators_[i].merge(view_.aggregates[i], before_[view_.partial_column(i)]);
        }
      }
      std::ranges::for_each(deltas,
                            [this](const txn::Change* delta) { accumulate(delta->value()); });
      for (std::size_t i = 0; i < accumulators_.size(); ++i) {
        finish_aggregate(i, group);
      }
      const bool exists = after_[view_.result_column(0)].integer() > 0 || view_.groups.empty();
      for (std::size_t i = 0; exists && i < view_.computed.size(); ++i) {
        after_[view_.computed_column(i)] =
            evaluate(view_.computed[i], {after_.data(), nullptr, &arena_});
      }
      if (exists || group.exists) {
        owner_.rows_.write(group.exists ? before_.data() : nullptr,
                           exists ? after_.data() : nullptr, writer_, scratch_);
      }
    }

   private:
    struct Touched {
      ValueView value;
      std::int64_t times = 0;
    };

    void accumulate(std::string_view delta) {
      if (delta.empty()) {
        return;
      }
      const std::int64_t times = delta.front() == kAdded ? 1 : -1;
      decode_record(delta.substr(1), owner_.arguments_, arguments_.data());
      for (std::size_t i = 0; i < accumulators_.size(); ++i) {
        const Aggregate& aggregate = view_.aggregates[i];
        if (!aggregate.distinct && !aggregate.is_extreme()) {
          accumulators_[i].add(aggregate, arguments_[i], times);
        } else if (!arguments_[i].is_null()) {
          std::string key;
          append_key(key, arguments_[i]);
          Touched& touched = touched_[i][key];
          touched = {arguments_[i], touched.times + times};
        }
      }
    }

    void finish_aggregate(std::size_t i, const txn::Lookup& group) {
      const Aggregate& aggregate = view_.aggregates[i];
      if (!touched_[i].empty()) {
        std::string prefix(group.key);
        append_key(prefix, i);
        recount_values(i, group.shard, prefix);
        if (aggregate.is_extreme()) {
          after_[view_.result_column(i)] = find_extreme(aggregate, group.shard, prefix);
        }
      }
      if (!aggregate.is_extreme()) {
        after_[view_.partial_column(i)] = accumulators_[i].partial(aggregate, arena_);
        try {
          after_[view_.result_column(i)] = accumulators_[i].result(aggregate);
        } catch (const Error& error) {
          fail(error.code(), "view {}: {}", owner_.table_.name, error.what());
        }
      }
    }

    void recount_values(std::size_t i, ShardId shard, const std::string& prefix) {
      const txn::Source values = writer_.source(view_.counted_values);
      for (const auto& [value_key, touched] : std::exchange(touched_[i], {})) {
        const std::string key = prefix + value_key;
        check_key_size(key, owner_.table_.name);
        txn::Found found;
        const bool existed = values.get(shard, key, found);
        const std::uint64_t count =
            (existed ? ByteReader(found.value).varint() : 0) + touched.times;
        std::string encoded;
        if (count > 0) {
          put_varint(encoded, count);
        }
        writer_.put_or_erase({view_.counted_values, shard}, existed, key, encoded);
        if (view_.aggregates[i].distinct && existed != (count > 0)) {
          accumulators_[i].add(view_.aggregates[i], touched.value, existed ? -1 : 1);
        }
      }
    }

    ValueView find_extreme(const Aggregate& aggregate, ShardId shard, const std::string& prefix) {
      const KeyRange range = KeyRange::with_prefix(prefix);
      storage::SliceCursor cursor(
          writer_.source(view_.counted_values).slice(shard, range.low, range.high),
          aggregate.kind == AggregateKind::Max);
      cursor.rewind();
      if (!cursor.valid()) {
        return {};
      }
      std::string_view value = cursor.entry().key.substr(prefix.size());
      return arena_.keep(take_key_field(value, {0, aggregate.type}, arena_));
    }

    const ViewMaintainer& owner_;
    const catalog::View& view_;
    txn::Writer& writer_;
    Arena arena_;
    RowWriter::Buffers scratch_;
    boost::container::small_vector<ValueView, 12> before_;
    boost::container::small_vector<ValueView, 12> after_;
    boost::container::small_vector<ValueView, 4> arguments_;
    boost::container::small_vector<Accumulator, 4> accumulators_;
    boost::container::small_vector<std::map<std::string, Touched>, 4> touched_;
  };

  void collect_inputs(const Expr& expr) {
    walk(expr, [this](const Expr& part) {
      if (part.op == Op::Column) {
        inputs_.push_back({part.index, part.type});
      }
    });
  }

  void defer(const RowImage& row, char sign, txn::Writer& writer, Scratch& scratch) const {
    const Scope scope{row.values, nullptr, &scratch.arena};
    if (!row || !std::ranges::all_of(view_.filters,
                                     [&](const Expr& filter) { return holds(filter, scope); })) {
      return;
    }
    scratch.key.clear();
    for (const Expr& group : view_.groups) {
      append_key(scratch.key, evaluate(group, scope));
    }
    check_key_size(scratch.key, table_.name);
    scratch.value.assign(1, sign);
    for (const Field& argument : arguments_) {
      append_record_field(scratch.value,
                          evaluate(view_.aggregates[argument.column].argument, scope));
    }
    writer.defer(table_.id, *this, scratch.key, scratch.value);
    scratch.arena.reset();
  }

  const CatalogPtr catalog_;
  const Table& table_;
  const catalog::View& view_;
  const RowWriter rows_;
  const EntryDecoder decoder_;
  std::vector<Field> arguments_;  ///< Of each aggregate but the first, which needs none.
  std::vector<Field> inputs_;     ///< The columns of the source that the view reads.
};

}  // namespace

MaintainerPtr maintain_view(CatalogPtr catalog, const Table& view, storage::Sequences& sequences) {
  return std::make_shared<ViewMaintainer>(std::move(catalog), view, sequences);
}

}  // namespace ostraca::table
