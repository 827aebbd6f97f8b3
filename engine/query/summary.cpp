#include "query/explain.h"
#include "query/operators.h"

namespace ostraca::query {
namespace {

class RangeCount final : public Operator {
 public:
  RangeCount(Context& context, Extent extent) : Operator(context), extent_(std::move(extent)) {}

  void open(const Window& window) override { done_ = window.offset > 0; }

  const ValueView* next() override {
    if (std::exchange(done_, true)) {
      return nullptr;
    }
    count_ = extent_.count(context_);
    return &count_;
  }

  std::string describe() override {
    return "Count from the directories of " + extent_.describe(context_);
  }
  std::vector<std::string> column_names() override { return {"COUNT(*)"}; }

 private:
  Extent extent_;
  ValueView count_;
  bool done_ = false;
};

class Summary final : public Operator {
 public:
  Summary(Context& context, std::vector<SummaryPart> parts, const Grouping& grouping,
          const Table& table)
      : Operator(context),
        parts_(std::move(parts)),
        grouping_(grouping),
        table_(table),
        row_(parts_.size()) {}

  void open(const Window& window) override { done_ = window.offset > 0; }

  const ValueView* next() override {
    if (std::exchange(done_, true)) {
      return nullptr;
    }
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      parts_[i].input->open(kFirstRow);
      const ValueView* first = parts_[i].input->next();
      row_[i] = first != nullptr ? first[parts_[i].column] : ValueView();
    }
    return row_.data();
  }

  void close() override {
    for (const SummaryPart& part : parts_) {
      part.input->close();
    }
  }

  std::string describe() override { return "Take the first row of each"; }
  void rehearse(const Window& /*window*/) override { Operator::rehearse(kFirstRow); }
  std::vector<std::string> column_names() override {
    return group_column_names(grouping_, table_.column_names());
  }

  std::vector<Operator*> inputs() override {
    std::vector<Operator*> all(parts_.size());
    std::ranges::transform(parts_, all.begin(),
                           [](const SummaryPart& part) { return part.input.get(); });
    return all;
  }

 private:
  static constexpr Window kFirstRow{.limit = 1};

  const std::vector<SummaryPart> parts_;
  const Grouping& grouping_;
  const Table& table_;
  std::vector<ValueView> row_;
  bool done_ = false;
};

}  // namespace

OperatorPtr make_range_count(Context& context, Extent extent) {
  return std::make_unique<RangeCount>(context, std::move(extent));
}

OperatorPtr make_summary(Context& context, std::vector<SummaryPart> parts, const Grouping& grouping,
                         const Table& table) {
  for (SummaryPart& part : parts) {
    part.input = measure(context, std::move(part.input));
  }
  return std::make_unique<Summary>(context, std::move(parts), grouping, table);
}

}  // namespace ostraca::query
