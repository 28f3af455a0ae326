// What the commands share in making the account of a fabric.
#pragma once

#include "analysis/diff/diff.h"
#include "findings/account.h"
#include "pipeline/update.h"
#include "tools/cli/common/inputs.h"

namespace ibweave {

// With the samples that are named, after any that the fabric's own folder holds. Those of the folder alone
// are a help and no condition, so a fault in them is a warning. Returns the samples' names.
std::vector<std::string> add_counters(Account& account, const Inputs& inputs,
                                      const CounterInputs& counters = {}, const Tables* tables = nullptr,
                                      std::vector<Job> jobs = {});
void add_expectation(Account& account, const std::vector<std::string>& paths, const Inputs& inputs);
// If the tables differ and the new ones are safe. Notes in `after` who goes dark, and warns if there is no
// plan.
std::optional<Update> plan_change(const DiffSide& from, const DiffSide& to, const TablesDiff& diff,
                                  Account& after);

}  // namespace ibweave
