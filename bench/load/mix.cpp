#include "load/mix.h"

#include "load/words.h"

namespace ostraca::bench::load {
namespace {

/// Reports what `work` throws as a mistake at that place of the file.
template <class Work>
auto blaming(const std::string& place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (is_storage_fault(error)) {
      throw;
    }
    refuse("{}: {}", place, error.what());
  } catch (const std::invalid_argument& mistake) {
    refuse("{}: {}", place, mistake.what());
  }
}

/// EXPLAIN checks names and types, and changes nothing.
void check_step(const Step& step, const std::string& sql, const Database& database) {
  std::size_t generated = 0;
  for (const Generator& generator : step.generators) {
    generated += generator.width;
  }
  if (generated != step.statement.parameter_count()) {
    refuse("the statement takes {} value(s), but its @param lines give {}",
           step.statement.parameter_count(), generated);
  }
  workload::Random random(0, 0);
  Request request;
  for (const Generator& generator : step.generators) {
    (generator.example ? generator.example : generator.add)(random, request);
  }
  database.execute("EXPLAIN " + sql, request.values());
}

Step make_step(const WrittenStatement& written, const Database& database, double skew) {
  Step step{written.name, written.writes, written.batch,
            blaming(written.place, [&] { return database.prepare(written.sql); })};
  for (const WrittenStatement::Parameter& parameter : written.parameters) {
    step.generators.push_back(blaming(
        parameter.place, [&] { return make_generator(parameter.generator, database, skew); }));
  }
  blaming(written.place, [&] { check_step(step, written.sql, database); });
  return step;
}

}  // namespace

void Step::make_request(workload::Random& random, Request& request) const {
  request.clear();
  for (std::int64_t row = 0; row < batch; ++row) {
    for (const Generator& generator : generators) {
      generator.add(random, request);
    }
  }
}

std::vector<double> shares_of(const std::vector<WrittenStatement>& statements,
                              const LoadOptions& options) {
  double read_weight = 0;
  double write_weight = 0;
  for (const WrittenStatement& statement : statements) {
    (statement.writes ? write_weight : read_weight) += static_cast<double>(statement.weight);
  }
  if (read_weight + write_weight == 0) {
    refuse("every statement has the weight 0");
  }
  const double write_share = options.write_percent ? *options.write_percent / 100
                                                   : write_weight / (read_weight + write_weight);
  if (write_share > 0 && write_weight == 0) {
    refuse("--writes asks for writes, but the statements only read");
  }
  if (write_share < 1 && read_weight == 0) {
    refuse("--writes leaves a share for reads, but the statements only write");
  }
  if (write_share > 0 && !options.database.empty() && !options.allow_writes) {
    refuse(
        "these statements would change {}; give --allow-writes, or --writes 0 for the reads alone",
        options.database.string());
  }
  std::vector<double> shares;
  shares.reserve(statements.size());
  for (const WrittenStatement& statement : statements) {
    const auto weight = static_cast<double>(statement.weight);
    shares.push_back(weight == 0        ? 0
                     : statement.writes ? write_share * weight / write_weight
                                        : (1 - write_share) * weight / read_weight);
  }
  return shares;
}

StatementMix::StatementMix(const std::vector<WrittenStatement>& statements,
                           const std::vector<double>& shares, const Database& database,
                           double skew) {
  double running_share = 0;
  for (std::size_t number = 0; number < statements.size(); ++number) {
    if (shares[number] > 0) {
      steps_.push_back(make_step(statements[number], database, skew));
      running_shares_.push_back(running_share += shares[number]);
    }
  }
}

std::size_t StatementMix::draw(workload::Random& random) const {
  // The last step also takes what rounding leaves over.
  return std::upper_bound(running_shares_.begin(), running_shares_.end() - 1, random.fraction()) -
         running_shares_.begin();
}

bool is_storage_fault(const Error& error) {
  return error.code() == ErrorCode::Io || error.code() == ErrorCode::Damaged;
}

}  // namespace ostraca::bench::load
