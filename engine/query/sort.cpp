#include "query/operators.h"
#include "query/row_sorter.h"

namespace ostraca::query {
namespace {

/// When the input delivers the first terms, only the rows that tie on those need sorting, so it
/// sorts batch after batch and can stop early.
class Sort final : public Operator {
 public:
  Sort(Context& context, OperatorPtr input, std::span<const SortTerm> order,
       std::vector<Field> kept, const Presorted& presorted)
      : Operator(context, std::move(input)),
        order_(order),
        presorted_(presorted),
        sorter_(context, std::move(kept)) {}

  void open(const Window& window) override {
    constexpr std::uint64_t kShortestJump = 64;
    backward_ = window.backward;
    boundary_.clear();
    std::uint64_t offset = window.offset;
    if (window.start != nullptr) {
      window.start->append_boundary(boundary_, backward_);
    }
    const bool jumps = presorted_.jumps && window.start == nullptr && offset >= kShortestJump;
    const Cut* start = jumps ? jump(offset) : widen(window.start);
    wanted_ = std::min(offset + window.limit, kNoLimit - 1) + 1;
    input_->open({start, backward_, 0, presorted_.terms > 0 ? wanted_ : kNoLimit});
    sorter_.start();
    read_input();
    skip(offset);
  }

  const ValueView* next() override {
    const ValueView* row = sorter_.next();
    if (row == nullptr && pending_ != nullptr && wanted_ > 0) {
      sort_batch();
      row = sorter_.next();
    }
    wanted_ -= row != nullptr ? 1 : 0;
    return row;
  }

  void close() override {
    sorter_.clear();
    input_->close();
  }

  std::string describe() override {
    const std::vector<std::string> names = column_names();
    std::string text = "Sort by ";
    for (const SortTerm& term : order_) {
      text += fmt::format("{}{}{}", &term == order_.data() ? "" : ", ",
                          ostraca::describe(term.expr, names), term.descending ? " DESC" : "");
    }
    return presorted_.terms > 0 ? text + ", among ties only" : text;
  }

 private:
  std::string_view presorted_part(std::string_view key, bool inverted) const {
    std::string_view rest = key;
    for (std::size_t i = 0; i < presorted_.terms; ++i) {
      take_key_bytes(rest, order_[i].descending != inverted);
    }
    return key.substr(0, key.size() - rest.size());
  }

  /// Where the input must start so as to include every row that ties with the cut.
  const Cut* widen(const Cut* cut) {
    if (cut == nullptr || presorted_.terms == 0) {
      return nullptr;
    }
    input_start_ =
        cut->key.empty() ? *cut : Cut{std::string(presorted_part(cut->key, false)), backward_};
    return &input_start_;
  }

  /// Finds the ties that the offset falls among, and leaves in `offset` how far into them it is.
  const Cut* jump(std::uint64_t& offset) {
    const auto read_key = [this] {
      const ValueView* row = input_->next();
      std::string key;
      if (row != nullptr) {
        scratch_.reset();
        append_sort_key(key, order_, context_.scope(row, scratch_));
      }
      return key;
    };
    input_->open({nullptr, backward_, std::exchange(offset, 0), 1});
    const Cut landing{read_key(), !backward_};
    input_->open({widen(&landing), backward_, 0, 1});
    while (read_key() != landing.key) {
      ++offset;
    }
    return &input_start_;
  }

  /// Moves to the next input row that is past the start, and encodes its key.
  void read_input() {
    while ((pending_ = input_->next()) != nullptr) {
      key_.clear();
      scratch_.reset();
      append_sort_key(key_, order_, context_.scope(pending_, scratch_), backward_);
      if (boundary_.empty() || compare_bytes(key_, boundary_) >= 0) {
        return;
      }
    }
  }

  void sort_batch() {
    constexpr std::uint64_t kBatchRows = 128;
    sorter_.start(wanted_);
    const std::uint64_t enough = presorted_.terms > 0 ? std::min(wanted_, kBatchRows) : UINT64_MAX;
    do {
      sorter_.add(key_, pending_);
      if (sorter_.added() == enough) {
        last_ties_ = presorted_part(key_, backward_);
      }
      read_input();
    } while (pending_ != nullptr && (sorter_.added() < enough || key_.starts_with(last_ties_)));
  }

  const std::span<const SortTerm> order_;
  const Presorted presorted_;
  RowSorter sorter_;
  bool backward_ = false;
  std::uint64_t wanted_ = 0;
  std::string boundary_;
  Cut input_start_;
  const ValueView* pending_ = nullptr;
  std::string key_;  ///< Of the pending row.
  std::string last_ties_;
  Arena scratch_;
};

}  // namespace

OperatorPtr make_sort(Context& context, OperatorPtr input, std::span<const SortTerm> order,
                      std::vector<Field> kept, const Presorted& presorted) {
  return std::make_unique<Sort>(context, std::move(input), order, std::move(kept), presorted);
}

}  // namespace ostraca::query
