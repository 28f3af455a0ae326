// What the commands share in making the account of a fabric, and in showing a part of its findings.
#pragma once

#include <nlohmann/json.hpp>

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

// The title and the first faults, or with `detail` all. `for_more` says how to see the rest.
std::string finding_text(const Finding& finding, bool detail, std::string_view for_more);
// The titles of the findings on other topics, each with the command that lists its faults. Empty if there are
// none.
std::string also_found_text(const Findings& findings, std::initializer_list<Topic> shown,
                            std::string_view heading = "Also found");
nlohmann::ordered_json findings_json(const Findings& findings);

std::string partitions_text(const Fabric& fabric, const PartitionReview& review);
nlohmann::ordered_json partitions_json(const Fabric& fabric, const PartitionReview& review);

}  // namespace ibweave
