// A verdict with its metrics, for people and for scripts.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "analysis/metrics/assessment.h"
#include "fabric/counts.h"

namespace ibweave {

// One indented line of a summary.
std::string labelled_row(std::string_view label, const std::string& text);

std::size_t switch_cable_count(const Fabric& fabric);
// "36 hosts, 48 switches, 72 cables between switches"
std::string fabric_words(const Fabric& fabric);
// A few words for a table's cell: "safe", "credit loop", "12 lost host pairs".
std::string safety_words(const Verdict& verdict);
// One line to each channel VL, indented.
std::string credit_loop_lines(const Fabric& fabric, const CreditLoop& loop);
// Several lines, the verdict first. With `strict`, a loop of management traffic makes it UNSAFE.
std::string verdict_text(const Fabric& fabric, const Assessment& assessment, bool strict = false);

// {"name", "guid"}, and with "port" for a channel.
nlohmann::ordered_json node_json(const Node& node);
nlohmann::ordered_json channel_json(const Fabric& fabric, ChannelId channel);
nlohmann::ordered_json credit_loop_json(const Fabric& fabric, const CreditLoop& loop);
// "safe", "strictly_safe", "peak_load", "vl_count", "hosts", "management".
nlohmann::ordered_json verdict_json(const Fabric& fabric, const Verdict& verdict);
// The same, with the metrics and the verdicts on the granted SLs and the fixed one.
nlohmann::ordered_json verdict_json(const Fabric& fabric, const Assessment& assessment);

}  // namespace ibweave
