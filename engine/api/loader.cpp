#include "ostraca/loader.h"

#include "api/context.h"
#include "ostraca/session.h"
#include "sql/row_input.h"
#include "table/bulk_writer.h"
#include "types/convert.h"

namespace ostraca {
namespace api {

/// A bulk load, in the session's transaction or else in one of its own.
class Load {
 public:
  Load(std::shared_ptr<Context> context, std::string_view table_name,
       const std::vector<std::string>& columns)
      : context_(std::move(context)) {
    context_->begin_statement();
    context_->check_may_write();
    sql::Engine& engine = *context_->engine();
    transaction_ = context_->in_transaction() ? context_->transaction()
                                              : &own_transaction_.emplace(engine.coordinator, true);
    catalog_ = catalog::catalog_of(transaction_->metadata());
    const catalog::Table& table =
        sql::require_writable_table(*catalog_, {std::string(table_name), sql::kNoPosition});
    std::vector<sql::ast::Name> names(columns.size());
    std::ranges::transform(columns, names.begin(), [](const std::string& name) {
      return sql::ast::Name{name, sql::kNoPosition};
    });
    input_.emplace(catalog_, table, names, engine.store.sequences());
    writer_.emplace(*transaction_, *catalog_, table);
    now_ = engine.store.system().now();
    if (!own_transaction_) {
      start_ = transaction_->savepoint();
      context_->set_load([this] { end(); });
    }
  }

  Load(const Load&) = delete;
  Load& operator=(const Load&) = delete;
  ~Load() { end(); }

  void add(Arguments values) {
    run([&] {
      if (const auto& monitor = context_->monitor()) {
        monitor->check();
      }
      input_->check_width(values.size(), sql::kNoPosition);
      std::ranges::for_each(values, check_input);
      input_->insert(values.data(), now_, *writer_);
      writer_->end_row();
      ++rows_;
    });
  }

  std::uint64_t finish() {
    run([this] {
      writer_->finish();
      start_.reset();
      if (own_transaction_) {
        own_transaction_->commit();
      }
    });
    end();
    return rows_;
  }

 private:
  template <class Step>
  void run(const Step& step) {
    if (!writer_) {
      fail(ErrorCode::Misuse, "the load has ended");
    }
    try {
      step();
    } catch (...) {
      end();
      throw;
    }
  }

  /// Undoes the load unless it has finished.
  void end() {
    if (writer_ && !own_transaction_) {
      context_->set_load(nullptr);
    }
    writer_.reset();
    if (start_) {
      transaction_->roll_back_to(*std::exchange(start_, std::nullopt));
    }
    own_transaction_.reset();
  }

  const std::shared_ptr<Context> context_;
  std::optional<txn::Transaction> own_transaction_;
  txn::Transaction* transaction_ = nullptr;
  std::optional<txn::Transaction::Savepoint> start_;
  catalog::CatalogPtr catalog_;
  std::optional<sql::RowInput> input_;
  std::optional<table::BulkWriter> writer_;
  Timestamp now_;
  std::uint64_t rows_ = 0;
};

}  // namespace api

namespace {

api::Load& require(const std::unique_ptr<api::Load>& load) {
  if (!load) {
    fail(ErrorCode::Misuse, "the loader was moved away");
  }
  return *load;
}

}  // namespace

Loader Session::load(std::string_view table, const std::vector<std::string>& columns) const {
  return Loader(std::make_unique<api::Load>(context(), table, columns));
}

Loader::Loader(std::unique_ptr<api::Load> load) : load_(std::move(load)) {}
Loader::Loader(Loader&& other) noexcept = default;
Loader& Loader::operator=(Loader&& other) noexcept = default;
Loader::~Loader() = default;

void Loader::add_row(Arguments values) {
  require(load_).add(values);
}

std::uint64_t Loader::finish() {
  return require(load_).finish();
}

}  // namespace ostraca
