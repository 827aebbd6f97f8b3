// A workload unlike the orders: random text keys that lack the shard key, rows of about 1 KB,
// indexes that cover nothing, and updates that move index entries.

#include <fmt/compile.h>

#include "ostraca/gene.h"
#include "suite/text_pool.h"
#include "suite/workload.h"
#include "workload/orders.h"

namespace ostraca::bench {
namespace {

using workload::Random;

enum : FieldNumber { kDocumentId, kTenant, kAuthor, kEdited, kRevision, kTitle, kFolder, kSummary };
enum : std::size_t { kByTenant, kByAuthor };

constexpr std::string_view kSchemaSql = R"(
CREATE TABLE documents (
  id TEXT PRIMARY KEY, tenant_id BIGINT NOT NULL, author TEXT NOT NULL,
  edited_at TIMESTAMP NOT NULL, revision BIGINT NOT NULL, title TEXT NOT NULL,
  folder TEXT NOT NULL, summary TEXT NOT NULL, views BIGINT NOT NULL, price DECIMAL(12,2) NOT NULL,
  tags TEXT NOT NULL, body TEXT NOT NULL
) SHARD BY HASH (tenant_id);
CREATE INDEX by_tenant ON documents (tenant_id, edited_at DESC);
CREATE INDEX by_author ON documents (author, edited_at DESC);
)";

Schema documents_schema() {
  return {.table = "documents",
          .ostraca_sql = std::string(kSchemaSql),
          .fields = {{"id", Type::Text},
                     {"tenant_id", Type::BigInt},
                     {"author", Type::Text},
                     {"edited_at", Type::Timestamp},
                     {"revision", Type::BigInt},
                     {"title", Type::Text},
                     {"folder", Type::Text},
                     {"summary", Type::Text},
                     {"views", Type::BigInt},
                     {"price", Type::Decimal},
                     {"tags", Type::Text},
                     {"body", Type::Text}},
          .indexes = {{"by_tenant", {{kTenant}, {kEdited, Direction::Descending}}, true},
                      {"by_author", {{kAuthor}, {kEdited, Direction::Descending}}, true}}};
}

/// Each `add_` function adds a part of the document with that number to a request.
class Documents {
 public:
  Documents(std::int64_t rows, std::uint64_t seed)
      : rows_(rows),
        seed_(seed),
        prose_(TextPool::fill([random = Random(seed, 0)](std::string& text) mutable {
          text.append(workload::Note(random).text()).append(". ");
        })) {}

  void add_id(std::int64_t number, Request& request) const {
    // Streams start from distinct bits, so no two IDs are equal.
    Random random = stream(number, kDocumentId);
    const std::uint64_t high = random.bits();
    std::array<char, 32> digits;
    fmt::format_to(digits.data(), FMT_COMPILE("{:016x}{:016x}"), high, random.bits());
    request.add_copy({digits.data(), digits.size()});
  }

  void add_tenant(std::int64_t number, Request& request) const {
    request.add(stream(number, kTenant).below(rows_ / kRowsPerTenant));
  }

  void add_author(std::int64_t number, Request& request) const {
    const std::int64_t author = stream(number, kAuthor).below(rows_ / kRowsPerAuthor);
    std::array<char, 32> address;
    const char* end = fmt::format_to(address.data(), FMT_COMPILE("{:x}@example.com"),
                                     workload::scramble(author + 1) >> 16);
    request.add_copy({address.data(), end});
  }

  void add_row(std::int64_t number, Request& request) const {
    Random random = stream(number, kTitle);
    add_id(number, request);
    add_tenant(number, request);
    add_author(number, request);
    request.add(kGeneEpoch + std::chrono::seconds(number), 1);
    request.add(text(random, 40), text(random, 24), text(random, kSummaryBytes));
    request.add(random.below(100'000));
    request.add(Decimal{random.below(100'000), 2});
    request.add(text(random, 30), text(random, 700));
  }

  /// The key, then the new time, revision and summary.
  void add_edit(std::int64_t number, Draw& draw, Request& request) const {
    const std::int64_t tick = draw.population.tick();
    // Half a second off the times of new rows, since engines order ties differently.
    const auto since_epoch = std::chrono::seconds(rows_ + tick) + std::chrono::milliseconds(500);
    add_id(number, request);
    request.add(kGeneEpoch + since_epoch, 2 + tick, text(draw.random, kSummaryBytes));
  }

 private:
  static constexpr std::int64_t kRowsPerTenant = 500;
  static constexpr std::int64_t kRowsPerAuthor = 20;
  static constexpr std::int64_t kSummaryBytes = 120;

  Random stream(std::int64_t number, FieldNumber field) const {
    return {seed_, number * 8 + field};
  }

  std::string_view text(Random& random, std::int64_t mean_bytes) const {
    return prose_.slice(random, mean_bytes / 2 + random.below(mean_bytes));
  }

  std::int64_t rows_;
  std::uint64_t seed_;
  TextPool prose_;
};

std::vector<Operation> reads(const Workload& library, const Documents& documents) {
  const auto of_a_document = [&documents](auto add_part) {
    return [documents, add_part](Draw& draw, Request& request) {
      (documents.*add_part)(draw.row(), request);
    };
  };
  return {
      {.name = "document-by-id",
       .title = "Document by ID",
       .queries = {library.get_query()},
       .make_request = of_a_document(&Documents::add_id),
       .rows_per_call = 1,
       .targets = {{kBestPeer, 2}}},
      {.name = "tenant-latest",
       .title = "A tenant's latest 20",
       .queries = {{"SELECT * FROM documents WHERE tenant_id = ? ORDER BY edited_at DESC LIMIT 20",
                    Page{kByTenant, 1, Page::Start::First, 20}}},
       .make_request = of_a_document(&Documents::add_tenant),
       .rows_per_call = 20,
       .targets = {{kBestPeer, 2}}},
      {.name = "author-latest",
       .title = "An author's latest 10",
       .queries = {{"SELECT * FROM documents WHERE author = ? ORDER BY edited_at DESC LIMIT 10",
                    Page{kByAuthor, 1, Page::Start::First, 10}}},
       .make_request = of_a_document(&Documents::add_author),
       .rows_per_call = 10,
       .targets = {{kBestPeer, 2}}},
      {.name = "count-tenant",
       .title = "One tenant's count",
       .queries = {{"SELECT COUNT(*) FROM documents WHERE tenant_id = ?", Count{kByTenant, 1}}},
       .make_request = of_a_document(&Documents::add_tenant),
       .targets = {{kBestPeer, 2}}},
  };
}

Operation edits(const Workload& library, const Documents& documents, std::int64_t rows_per_commit,
                const Target& target) {
  const auto edit_rows = [=](Draw& draw, Request& request) {
    for (const std::int64_t row : draw.distinct_rows(rows_per_commit)) {
      documents.add_edit(row, draw, request);
    }
  };
  return {.name = fmt::format("update-{}", rows_per_commit),
          .title = fmt::format("Edits, {} a commit", rows_per_commit),
          .kind = Kind::Write,
          .queries = {library.update_query({kEdited, kRevision, kSummary})},
          .make_request = edit_rows,
          .rows_per_call = rows_per_commit,
          .targets = {target}};
}

}  // namespace

Workload make_documents(std::int64_t rows, std::uint64_t seed) {
  const Documents documents(rows, seed);
  Workload library{.schema = documents_schema(),
                   .rows = rows,
                   .add_row = std::bind_front(&Documents::add_row, documents),
                   .background = {"update-100", "commit-100", "update-100"}};
  const Target twice_the_rate{kBestPeer, 2, Metric::Rate};
  library.operations = reads(library, documents);
  library.operations.insert(
      library.operations.end(),
      {edits(library, documents, 1, {kBestPeer, 1}), edits(library, documents, 100, twice_the_rate),
       library.insert_operation("commit-100", "Commits of 100 rows", 100, {twice_the_rate}),
       load_operation({twice_the_rate, {kBestPeer, 0, Metric::Disk}}), open_operation()});
  return library;
}

}  // namespace ostraca::bench
