// The status as JSON and as metrics.
#pragma once

#include <filesystem>

#include "manager/status.h"

namespace ibweave {

std::string status_json(const Status& status);
// Prometheus's text format.
std::string status_metrics(const Status& status);
// Each throws Error. `name` is that of the source.
Status status_in(std::string_view text, const std::string& name);
Status read_status(const std::filesystem::path& path);

}  // namespace ibweave
