#include "query/explain.h"

#include <chrono>

namespace ostraca::query {
namespace {

class Measured final : public Operator {
 public:
  Measured(Context& context, OperatorPtr measured)
      : Operator(context), measured_(std::move(measured)) {}

  void open(const Window& window) override {
    const Interval interval(*this);
    measured_->open(window);
  }

  const ValueView* next() override {
    const Interval interval(*this);
    const ValueView* row = measured_->next();
    rows_ += row != nullptr ? 1 : 0;
    return row;
  }

  std::string describe() override {
    const std::string text = measured_->describe();
    const std::chrono::duration<double, std::milli> time = time_;
    return text.empty()
               ? text
               : fmt::format("{} [rows={} entries={} shards={} time={:.3f}ms]", text, rows_,
                             work_.entries_read, work_.shards.count(), time.count());
  }

  void close() override { measured_->close(); }
  void rehearse(const Window& window) override { measured_->rehearse(window); }
  std::vector<Operator*> inputs() override { return measured_->inputs(); }
  std::vector<std::string> column_names() override { return measured_->column_names(); }

 private:
  using Clock = std::chrono::steady_clock;

  class Interval {
   public:
    explicit Interval(Measured& owner)
        : owner_(owner), before_(std::exchange(owner.context_.work, {})) {}
    Interval(const Interval&) = delete;
    Interval& operator=(const Interval&) = delete;
    ~Interval() {
      owner_.time_ += Clock::now() - start_;
      add(owner_.work_, owner_.context_.work);
      add(owner_.context_.work, before_);
    }

   private:
    Measured& owner_;
    const txn::Work before_;
    const Clock::time_point start_ = Clock::now();
  };

  const OperatorPtr measured_;
  std::uint64_t rows_ = 0;
  txn::Work work_;
  Clock::duration time_{};
};

}  // namespace

OperatorPtr measure(Context& context, OperatorPtr measured) {
  return context.measures && measured ? std::make_unique<Measured>(context, std::move(measured))
                                      : std::move(measured);
}

// An operator with nothing to say takes no line.
void explain(Operator& step, std::size_t depth, std::vector<std::string>& lines) {
  if (const std::string text = step.describe(); !text.empty()) {
    lines.push_back(std::string(2 * depth++, ' ') + text);
  }
  for (Operator* input : step.inputs()) {
    explain(*input, depth, lines);
  }
}

}  // namespace ostraca::query
