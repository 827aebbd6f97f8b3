#include "sql/commands.h"

#include "admin/build.h"
#include "admin/verify.h"
#include "sql/definitions.h"
#include "types/utf8.h"

namespace ostraca::sql {
namespace {

using catalog::catalog_of;

std::vector<std::string> names_in(const Catalog& catalog) {
  std::vector<std::string> names;
  for (const Table& table : catalog.tables) {
    names.push_back(table.name);
    std::ranges::transform(table.indexes, std::back_inserter(names), &Index::name);
  }
  return names;
}

/// A table, a view or an index by name. For an index, `table` is the one that it is on.
catalog::IndexRef require_object(const Catalog& catalog, const ast::Name& name) {
  if (!is_name_taken(catalog, name.text)) {
    refuse_system_table(catalog, name);
    fail_unknown("table, view or index", name, names_in(catalog));
  }
  const catalog::IndexRef index = catalog.find_index(name.text);
  return index ? index : catalog::IndexRef{&require_table(catalog, name)};
}

std::string_view spelling_of(ast::ObjectKind kind) {
  return kind == ast::ObjectKind::Table  ? "table"
         : kind == ast::ObjectKind::View ? "view"
                                         : "index";
}

/// Nothing if there is no object of that name.
std::optional<StructureId> find_to_drop(const Catalog& catalog, const ast::Drop& drop) {
  const Table* table = catalog.find_table(drop.name.text);
  const catalog::IndexRef index = catalog.find_index(drop.name.text);
  if (table == nullptr && !index) {
    return std::nullopt;
  }
  if (const std::string_view kind = index ? "index" : table->kind_name();
      kind != spelling_of(drop.kind)) {
    fail_at(drop.name.position, ErrorCode::Schema,
            fmt::format("{} is {} {}; use DROP {}", drop.name.text, index ? "an" : "a", kind,
                        utf8::to_upper(kind)));
  }
  if (const auto views = index ? std::vector<const Table*>() : catalog.views_of(*table);
      !views.empty() && !drop.cascade) {
    fail_at(drop.name.position, ErrorCode::Schema,
            fmt::format("view {} depends on table {}; drop it first, or add CASCADE",
                        views[0]->name, table->name));
  }
  return index ? index.index->id : table->id;
}

void check_no_build_on(const Catalog& catalog, const Table& table) {
  const StructureId base = table.view ? table.view->source : table.id;
  for (const admin::Build& build : admin::list_builds(catalog)) {
    if (base == (build.source->view ? build.source->view->source : build.source->id)) {
      fail(ErrorCode::Schema, "{} {} is being built; REINDEX when that is done", build.kind,
           build.name);
    }
  }
}

/// The index or view of that name if it is still being built, as after a crash. IF NOT EXISTS
/// finishes it, since its caller goes on to rely on it.
std::optional<StructureId> find_unfinished(const Catalog& catalog, std::string_view name) {
  if (const catalog::IndexRef found = catalog.find_index(name)) {
    return found.index->building ? std::optional(found.index->id) : std::nullopt;
  }
  const Table* table = catalog.find_table(name);
  return table != nullptr && table->building ? std::optional(table->id) : std::nullopt;
}

/// Adds an empty twin of an index or a view, which replaces it once built.
StructureId add_twin(Catalog& catalog, const catalog::IndexRef& object) {
  if (object) {
    Index& twin = catalog.edit(object.table->id).indexes.emplace_back(Index(*object.index));
    twin.building = true;
    return twin.id = catalog.allot_id();
  }
  Table& twin = catalog.tables.emplace_back(Table(*object.table));
  twin.building = true;
  catalog.allot_structures(twin);
  return twin.id;
}

class Commands {
 public:
  Commands(Session& session, const query::Monitor& monitor, txn::Work& work)
      : session_(session), engine_(*session.engine()), monitor_(monitor), work_(work) {}

  std::optional<std::string> answer;

  void operator()(const ast::Begin& begin) { session_.begin(begin.read_only); }
  void operator()(const ast::Commit& /*commit*/) { session_.commit(); }
  void operator()(const ast::Rollback& /*rollback*/) { session_.roll_back(); }

  void operator()(const ast::CreateTable& create) {
    change_schema(create, [&](Catalog& catalog) {
      define_table(create, catalog);
      return std::nullopt;
    });
  }
  void operator()(const ast::CreateIndex& create) {
    change_schema(create, [&](Catalog& catalog) { return define_index(create, catalog); });
  }
  void operator()(const ast::CreateView& create) {
    change_schema(create, [&](Catalog& catalog) { return define_view(create, catalog); });
  }

  void operator()(const ast::Drop& drop) {
    bool existed = false;
    with_gate([&](txn::Transaction& transaction) {
      // While it is being rebuilt, it has a twin.
      for (; const auto id = find_to_drop(*catalog_of(transaction.metadata()), drop);
           existed = true) {
        admin::drop(transaction, *id);
      }
    });
    if (existed) {
      free_space();
    } else if (!drop.if_exists) {
      refuse_system_table(session_.viewpoint().catalog(), drop.name);
      fail_unknown(spelling_of(drop.kind), drop.name, names_in(session_.viewpoint().catalog()));
    }
  }

  void operator()(const ast::CancelJob& cancel) {
    with_gate([&](txn::Transaction& transaction) {
      const CatalogPtr catalog = catalog_of(transaction.metadata());
      const std::vector<admin::Build> builds = admin::list_builds(*catalog);
      const auto build = std::ranges::find_if(builds, [&](const admin::Build& other) {
        return catalog::same_name(other.name, cancel.name.text);
      });
      if (build == builds.end()) {
        fail_unknown("job", cancel.name, {});
      }
      admin::drop(transaction, build->target);
    });
  }

  void operator()(const ast::Checkpoint& /*checkpoint*/) {
    session_.check_may_write();
    engine_.store.checkpoint();
  }

  void operator()(const ast::Reindex& reindex) {
    if (reindex.name) {
      rebuild(*reindex.name);
      return;
    }
    const CatalogPtr catalog = catalog_of(session_.viewpoint().metadata());
    for (const Table& table : catalog->tables) {
      if (!table.view) {
        rebuild({table.name, kNoPosition});
      }
    }
  }

  void operator()(const ast::Verify& verify) {
    Viewpoint viewpoint = session_.viewpoint();
    const CatalogPtr catalog = catalog_of(viewpoint.metadata());
    const Table* only = verify.name ? require_object(*catalog, *verify.name).table : nullptr;
    query::Context context{&engine_.store, &monitor_};
    viewpoint.open({catalog->structures(), true}, context);
    admin::Findings findings;
    for (const Table& table : catalog->tables) {
      const bool is_asked_for =
          only == nullptr || only == &table || (table.view && table.view->source == only->id);
      if (is_asked_for && !table.building) {
        admin::verify_table(context, catalog, table, findings);
        if (table.view) {
          admin::verify_view(context, *catalog, table, findings);
        }
      }
    }
    work_ = context.work;
    findings.report();
    answer = "ok";
  }

  /// An empty statement, or one that a `Program` runs.
  template <class Other>
  void operator()(const Other& /*other*/) {}

 private:
  using Edit = std::function<std::optional<StructureId>(Catalog&)>;

  void with_gate(const std::function<void(txn::Transaction&)>& body) {
    query::add(work_, session_.write(body, true));
  }

  template <class Create>
  void change_schema(const Create& create, const Edit& edit) {
    change_schema([&](Catalog& catalog) {
      return create.if_not_exists && is_name_taken(catalog, create.name.text)
                 ? find_unfinished(catalog, create.name.text)
                 : edit(catalog);
    });
  }

  /// Commits an edit of the catalog, then runs the build that it returns, if any.
  void change_schema(const Edit& edit) {
    std::optional<StructureId> target;
    with_gate([&](txn::Transaction& transaction) {
      const CatalogPtr before = catalog_of(transaction.metadata());
      const auto after = std::make_shared<Catalog>(*before);
      target = edit(*after);
      if (after->next_id != before->next_id) {
        transaction.set_metadata(after);
      }
      if (target && session_.in_transaction()) {
        admin::build_at_once(transaction, *target, monitor_);
      }
    });
    if (target && !session_.in_transaction()) {
      query::add(work_, engine_.jobs.run(*target, monitor_));
    }
  }

  void rebuild(const ast::Name& name) {
    const auto find = [&](const Catalog& catalog) {
      const catalog::IndexRef object = require_object(catalog, name);
      check_no_build_on(catalog, *object.table);
      return object;
    };
    const Viewpoint viewpoint = session_.viewpoint();
    if (const catalog::IndexRef object = find(viewpoint.catalog()); object || object.table->view) {
      change_schema([&](Catalog& catalog) { return add_twin(catalog, find(catalog)); });
    } else {
      with_gate([&](txn::Transaction& transaction) {
        admin::reload_table(transaction, find(*catalog_of(transaction.metadata())).table->id,
                            monitor_);
      });
    }
  }

  // Inside a transaction, the next checkpoint after its commit does that.
  void free_space() {
    if (!session_.in_transaction()) {
      engine_.store.checkpoint();
    }
  }

  Session& session_;
  Engine& engine_;
  const query::Monitor& monitor_;
  txn::Work& work_;
};

}  // namespace

std::optional<std::string> run_command(const ast::Statement& statement, Session& session,
                                       const query::Monitor& monitor, txn::Work& work) {
  Commands commands(session, monitor, work);
  std::visit(commands, statement);
  return commands.answer;
}

}  // namespace ostraca::sql
