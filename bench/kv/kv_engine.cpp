#include "kv/bulk_load.h"
#include "kv/reads.h"
#include "kv/writes.h"

namespace ostraca::bench::kv {
namespace {

class KvEngine : public Engine {
 public:
  KvEngine(const Setup& setup, bool keeps_totals, const OpenStores& open_stores)
      : layout_(setup.workload.schema, keeps_totals),
        stores_(open_stores(setup, layout_.spaces())) {
    if (!layout_.totals().empty()) {
      group_commit_.emplace(layout_, *stores_.front());
    }
  }

  void load(const Workload& workload) { bulk_load(workload, layout_, stores_); }

  Call prepare(const Query& query, Way way, int /*thread*/) override {
    if (way == Way::HandKept) {
      return hand_kept_call(query);
    }
    return std::visit([this](const auto& shape) { return this->call_for(shape); }, query.shape);
  }

 private:
  std::shared_ptr<Reads> make_reads() const { return std::make_shared<Reads>(layout_, stores_); }

  std::shared_ptr<Writes> make_writes() {
    return std::make_shared<Writes>(layout_, stores_, group_commit_ ? &*group_commit_ : nullptr);
  }

  template <class Shape>
  Call call_for(const Shape& shape) {
    return [reads = make_reads(), shape](const Request& request, Checksum& answer) {
      reads->run(shape, request.values(), answer);
    };
  }

  Call call_for(const Insert& /*insert*/) {
    return [writes = make_writes()](const Request& request, Checksum& /*answer*/) {
      writes->insert(request.values());
    };
  }

  Call call_for(const Update& update) {
    return [writes = make_writes(), update](const Request& request, Checksum& /*answer*/) {
      writes->update(update, request.values());
    };
  }

  static Call call_for(const SqlOnly& /*shape*/) {
    throw std::logic_error("a key-value store was given SQL");
  }

  Call hand_kept_call(const Query& query) const {
    const std::size_t total = query.hand_kept->total;
    if (const auto* group = query.as<Group>()) {
      return [reads = make_reads(), total, top = *group->top](const Request& /*request*/,
                                                              Checksum& answer) {
        reads->kept_top(total, top, answer);
      };
    }
    return [reads = make_reads(), total](const Request& request, Checksum& answer) {
      reads->kept_count(total, request.values(), answer);
    };
  }

  Layout layout_;
  Stores stores_;
  std::optional<GroupCommit> group_commit_;
};

}  // namespace

EngineKind make_engine(EngineKind kind, const OpenStores& open_stores) {
  const bool keeps_totals = !kind.sharded;
  kind.supports = [keeps_totals](const Query& query, Way way) {
    if (way == Way::HandKept) {
      return keeps_totals && query.hand_kept;
    }
    return way == Way::Prepared && query.as<SqlOnly>() == nullptr;
  };
  kind.load = [=](const Setup& setup) {
    KvEngine(setup, keeps_totals, open_stores).load(setup.workload);
  };
  kind.open = [=](const Setup& setup) {
    return std::make_unique<KvEngine>(setup, keeps_totals, open_stores);
  };
  return kind;
}

}  // namespace ostraca::bench::kv
