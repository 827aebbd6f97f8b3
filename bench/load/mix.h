#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "load/options.h"
#include "load/parameter.h"
#include "load/statement_file.h"

namespace ostraca::bench::load {

/// A statement that is ready to run.
struct Step {
  std::string name;
  bool writes;
  std::int64_t batch;
  Statement statement;
  std::vector<Generator> generators;

  /// The arguments of the whole batch.
  void make_request(workload::Random& random, Request& request) const;
};

/// The part of all calls that each statement gets, by the weights and `--writes`. Throws
/// `std::invalid_argument` if that cannot be had, or would write where it was not allowed.
std::vector<double> shares_of(const std::vector<WrittenStatement>& statements,
                              const LoadOptions& options);

/// The statements that have a share, each checked against the database without being run.
class StatementMix {
 public:
  /// Throws `std::invalid_argument` with the line of a mistake.
  StatementMix(const std::vector<WrittenStatement>& statements, const std::vector<double>& shares,
               const Database& database, double skew);

  const std::vector<Step>& steps() const { return steps_; }
  std::size_t draw(workload::Random& random) const;

 private:
  std::vector<Step> steps_;
  std::vector<double> running_shares_;
};

/// True for an error of the disk or the data, after which there is no point in going on.
bool is_storage_fault(const Error& error);

}  // namespace ostraca::bench::load
