// The status as JSON and as metrics.
#pragma once

#include <filesystem>

#include "manager/status.h"

namespace ibweave {

std::string status_json(const Status& status);
// Prometheus's text format.
std::string status_metrics(const Status& status);
// Throws Error.
Status read_status(const std::filesystem::path& path);

}  // namespace ibweave
