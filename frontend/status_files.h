// The status as JSON and as metrics.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "manager/status.h"

namespace ibweave {

nlohmann::json status_json(const Status& status);
// Prometheus's text format.
std::string status_metrics(const Status& status);
// Each throws Error. `name` is that of the source.
Status status_from(nlohmann::json json, const std::string& name);
Status read_status(const std::filesystem::path& path);

}  // namespace ibweave
