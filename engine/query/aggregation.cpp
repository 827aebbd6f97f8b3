#include <fmt/format.h>

#include <mutex>

#include "query/group_table.h"
#include "query/operators.h"
#include "types/record.h"

namespace ostraca::query {
namespace {

// Starting a thread takes as long as reading a few thousand entries.
constexpr std::uint64_t kFewestEntriesPerThread = 20'000;
// Several portions each, so that a slow thread does not hold up the rest.
constexpr std::uint64_t kPortionsPerThread = 8;

class Aggregation final : public Operator {
 public:
  Aggregation(Context& context, OperatorPtr input, const Grouping& grouping, Divisible divisible)
      : Operator(context, std::move(input)),
        grouping_(grouping),
        divisible_(std::move(divisible)),
        group_fields_(fields_of(grouping.column_types())),
        partial_fields_(GroupTable::partial_fields(grouping)),
        is_plain_total_(grouping.groups.empty() &&
                        std::ranges::none_of(grouping.aggregates, &Aggregate::distinct)),
        only_counts_(grouping.groups.empty() && grouping.only_counts_rows()),
        table_(context, grouping),
        totals_(grouping.aggregates.size()),
        partials_(grouping.aggregates.size()),
        row_(group_fields_.size() + 1) {
    group_fields_.resize(grouping.groups.size());
  }

  void open(const Window& window) override {
    release();
    threads_ = count_threads();
    if (threads_ > 1) {
      consume_in_parallel();
    } else {
      consume(*input_, table_);
      if (!is_plain_total_) {
        empty(table_);
      }
    }
    if (sorter_) {
      sorted_ = sorter_->read();
    }
    has_entry_ = !sorted_ || sorted_->next(entry_);
    skip(window.offset);
  }

  const ValueView* next() override {
    if (!has_entry_) {
      return nullptr;
    }
    context_.monitor->check();
    if (sorted_) {
      merge_next_group();
    } else {
      has_entry_ = false;
    }
    const std::span<Accumulator> totals = sorted_ ? totals_ : table_.only_group();
    for (std::size_t i = 0; i < totals.size(); ++i) {
      row_[group_fields_.size() + i] = totals[i].result(grouping_.aggregates[i]);
    }
    return row_.data();
  }

  void close() override {
    release();
    input_->close();
  }

  void rehearse(const Window& /*window*/) override {
    input_->rehearse({});
    threads_ = count_threads();
  }

  std::string describe() override {
    const std::vector<std::string> names = column_names();
    const auto first_total = names.begin() + static_cast<std::ptrdiff_t>(group_fields_.size());
    std::string text = grouping_.partials.empty() ? "Aggregate" : "Add up the view's totals:";
    if (first_total != names.end()) {
      text += fmt::format(" {}", fmt::join(first_total, names.end(), ", "));
    }
    if (first_total != names.begin()) {
      text += fmt::format(" by {}", fmt::join(names.begin(), first_total, ", "));
    }
    return threads_ > 1 ? fmt::format("{}, on {} threads", text, threads_) : text;
  }

  std::vector<std::string> column_names() override {
    return group_column_names(grouping_, input_->column_names());
  }

 private:
  void release() {
    sorted_.reset();
    sorter_.reset();
    table_.reset();
  }

  std::size_t count_threads() const {
    if (!context_.may_use_threads || context_.measures || !divisible_.make_input) {
      return 1;
    }
    return std::clamp<std::uint64_t>(divisible_.entries().value_or(0) / kFewestEntriesPerThread, 1,
                                     storage::core_count());
  }

  std::size_t half_share() const { return context_.store->budget().work_share() / 2; }

  void consume(Operator& input, GroupTable& table) {
    const std::size_t most_bytes = half_share() / threads_;
    input.open({});
    if (only_counts_) {
      table.add_rows(input.count());
    } else {
      while (const ValueView* row = input.next()) {
        table.add(row);
        if (table.bytes() > most_bytes) {
          empty(table);
        }
      }
    }
    input.close();
  }

  void empty(GroupTable& table) {
    const std::lock_guard lock(mutex_);
    if (!sorter_) {
      sorter_.emplace(context_.store->spill_space(), half_share());
    }
    table.empty_into(*sorter_);
  }

  void consume_in_parallel() {
    std::atomic<std::uint64_t> next_portion = 0;
    storage::parallel_for(threads_, threads_, [&](std::size_t /*thread*/) {
      Context own{context_.store, context_.monitor, context_.parameters};
      own.reader = context_.reader.untracked(own.work);
      own.portions = threads_ * kPortionsPerThread;
      const OperatorPtr input = divisible_.make_input(own);
      GroupTable table(own, grouping_);
      table.reset();
      while ((own.portion = next_portion++) < own.portions) {
        consume(*input, table);
      }
      empty(table);
      const std::lock_guard lock(mutex_);
      add(context_.work, own.work);
    });
  }

  void merge_next_group() {
    text_.reset();
    group_key_ = entry_.key;
    decode_key(group_key_, group_fields_, row_.data(), text_);
    std::ranges::generate(totals_, [] { return Accumulator(); });
    last_value_.clear();
    for (; has_entry_ && entry_.key.starts_with(group_key_); has_entry_ = sorted_->next(entry_)) {
      std::string_view value = entry_.key.substr(group_key_.size());
      if (value.empty()) {
        decode_record(entry_.value, partial_fields_, partials_.data());
        for (std::size_t i = 0; i < totals_.size(); ++i) {
          totals_[i].merge(grouping_.aggregates[i], partials_[i]);
        }
      } else if (value != last_value_) {
        last_value_ = value;
        const auto i = static_cast<std::size_t>(decode_integer_key(take_key_bytes(value, false)));
        const Aggregate& aggregate = grouping_.aggregates[i];
        scratch_.reset();
        totals_[i].add(aggregate, take_key_field(value, {0, aggregate.argument.type}, scratch_));
      }
    }
  }

  const Grouping& grouping_;
  const Divisible divisible_;
  std::vector<Field> group_fields_;
  const std::vector<Field> partial_fields_;
  const bool is_plain_total_;
  const bool only_counts_;
  std::size_t threads_ = 1;
  GroupTable table_;

  std::mutex mutex_;
  std::optional<storage::Sorter> sorter_;
  std::unique_ptr<storage::SortedEntries> sorted_;
  storage::EntryView entry_;
  bool has_entry_ = false;

  std::string group_key_;
  std::string last_value_;
  std::vector<Accumulator> totals_;
  std::vector<ValueView> partials_;
  std::vector<ValueView> row_;
  Arena text_;
  Arena scratch_;
};

}  // namespace

OperatorPtr make_aggregation(Context& context, OperatorPtr input, const Grouping& grouping,
                             Divisible divisible) {
  return std::make_unique<Aggregation>(context, std::move(input), grouping, std::move(divisible));
}

std::vector<std::string> group_column_names(const Grouping& grouping,
                                            std::span<const std::string> input_columns) {
  std::vector<std::string> names;
  names.reserve(grouping.groups.size() + grouping.aggregates.size());
  for (const Expr& group : grouping.groups) {
    names.push_back(describe(group, input_columns));
  }
  for (std::size_t i = 0; i < grouping.aggregates.size(); ++i) {
    const bool is_merged = !grouping.partials.empty() && grouping.partials[i];
    names.push_back(is_merged ? input_columns[*grouping.partials[i]]
                              : describe(grouping.aggregates[i], input_columns));
  }
  return names;
}

}  // namespace ostraca::query
