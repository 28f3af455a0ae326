// Findings and partitions, for people and for scripts.
#pragma once

#include <nlohmann/json.hpp>

#include "findings/partition_review.h"

namespace ibweave {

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
