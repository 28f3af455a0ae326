// What `ibweave counters` prints. `sources` name the samples.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "counters/diagnosis.h"

namespace ibweave {

// The worst few of each kind.
std::string diagnosis_text(const counters::Diagnosis& diagnosis, const std::vector<std::string>& sources);
nlohmann::ordered_json diagnosis_json(const counters::Diagnosis& diagnosis,
                                      const std::vector<std::string>& sources);

}  // namespace ibweave
