// What `ibweave counters` prints. `sources` name the samples.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "counters/diagnosis.h"

namespace ibweave {

// At most 80 lines.
std::string diagnosis_text(const counters::Diagnosis& diagnosis, const std::vector<std::string>& sources);
nlohmann::ordered_json diagnosis_json(const counters::Diagnosis& diagnosis,
                                      const std::vector<std::string>& sources);

}  // namespace ibweave
