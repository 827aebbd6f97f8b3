// YCSB's core workloads A to F: records of ten 100-byte fields under hashed keys, and one client
// whose every write is a synced commit.

#include <fmt/compile.h>

#include "suite/text_pool.h"
#include "suite/workload.h"

namespace ostraca::bench {
namespace {

using workload::Random;

constexpr std::int64_t kFields = 10;
constexpr std::int64_t kFieldBytes = 100;
constexpr std::int64_t kLongestScan = 100;

enum class Action { Read, ReadRecent, Scan, Insert, Update, ReadAndUpdate };

struct Mix {
  std::string_view name;
  std::string_view title;
  int percent_usual;
  Action usual;
  Action other;
};

constexpr std::array<Mix, 6> kMixes = {{
    {"ycsb-a", "YCSB A: 50% reads, 50% updates", 50, Action::Read, Action::Update},
    {"ycsb-b", "YCSB B: 95% reads, 5% updates", 95, Action::Read, Action::Update},
    {"ycsb-c", "YCSB C: reads only", 100, Action::Read, Action::Read},
    {"ycsb-d", "YCSB D: 95% reads of recent rows, 5% inserts", 95, Action::ReadRecent,
     Action::Insert},
    {"ycsb-e", "YCSB E: 95% short scans, 5% inserts", 95, Action::Scan, Action::Insert},
    {"ycsb-f", "YCSB F: 50% reads, 50% read-modify-writes", 50, Action::Read,
     Action::ReadAndUpdate},
}};

// The queries of a mix: its read, the insert, then an update for each field.
enum : std::size_t { kReadQuery, kInsertQuery, kFirstUpdateQuery };

Schema ycsb_schema() {
  Schema schema{.table = "usertable",
                .ostraca_sql = "CREATE TABLE usertable (ycsb_key TEXT PRIMARY KEY",
                .fields = {{"ycsb_key", Type::Text}}};
  for (std::int64_t field = 0; field < kFields; ++field) {
    schema.fields.push_back({fmt::format("field{}", field), Type::Text});
    schema.ostraca_sql += fmt::format(", {} TEXT NOT NULL", schema.fields.back().name);
  }
  schema.ostraca_sql += ")";
  return schema;
}

class Records {
 public:
  explicit Records(std::uint64_t seed)
      : seed_(seed), noise_(TextPool::fill([random = Random(seed, 0)](std::string& text) mutable {
          text.push_back(static_cast<char>(' ' + random.below('~' - ' ' + 1)));
        })) {}

  void add_row(std::int64_t number, Request& request) const {
    add_key(number, request);
    Random random(seed_, number);
    for (std::int64_t field = 0; field < kFields; ++field) {
      request.add(noise_.slice(random, kFieldBytes));
    }
  }

  void make_request(const Mix& mix, Draw& draw, Request& request) const {
    const Action action = draw.random.below(100) < mix.percent_usual ? mix.usual : mix.other;
    switch (action) {
      case Action::Read:
        add_key(draw.row(), request);
        break;
      case Action::ReadRecent:
        add_key(draw.population.pick_recent(draw.random), request);
        break;
      case Action::Scan:
        add_key(draw.row(), request);
        request.add(1 + draw.random.below(kLongestScan));
        break;
      case Action::Insert:
        request.query = kInsertQuery;
        add_row(draw.population.add(), request);
        break;
      case Action::Update:
      case Action::ReadAndUpdate:
        request.query = kFirstUpdateQuery + draw.random.below(kFields);
        request.read_first = action == Action::ReadAndUpdate;
        add_key(draw.row(), request);
        request.add(noise_.slice(draw.random, kFieldBytes));
        break;
    }
  }

 private:
  static void add_key(std::int64_t number, Request& request) {
    std::array<char, 24> key;
    const char* end = fmt::format_to(key.data(), FMT_COMPILE("user{}"), workload::scramble(number));
    request.add_copy({key.data(), end});
  }

  std::uint64_t seed_;
  TextPool noise_;
};

std::vector<Query> queries_of(const Mix& mix, const Workload& ycsb) {
  const Query scan{"SELECT * FROM usertable WHERE ycsb_key >= ? ORDER BY ycsb_key LIMIT ?",
                   Page{.start = Page::Start::Bound}};
  std::vector<Query> queries = {mix.usual == Action::Scan ? scan : ycsb.get_query(),
                                ycsb.insert_query()};
  for (FieldNumber field = 1; field <= kFields; ++field) {
    queries.push_back(ycsb.update_query({field}));
  }
  return queries;
}

}  // namespace

Workload make_ycsb(std::int64_t rows, std::uint64_t seed) {
  const Records records(seed);
  Workload ycsb{.schema = ycsb_schema(),
                .rows = rows,
                .add_row = std::bind_front(&Records::add_row, records)};
  for (const Mix& mix : kMixes) {
    ycsb.operations.push_back(
        {.name = std::string(mix.name),
         .title = std::string(mix.title),
         .kind = Kind::Mix,
         .queries = queries_of(mix, ycsb),
         .make_request = std::bind_front(&Records::make_request, records, mix),
         .rows_per_call = 1,
         .targets = {{kBestPeer, 2, Metric::Rate}},
         .keys = Keys::Zipf});
  }
  ycsb.operations.push_back(
      load_operation({{kBestPeer, 0, Metric::Rate}, {kBestPeer, 0, Metric::Disk}}));
  return ycsb;
}

}  // namespace ostraca::bench
