// A verdict with its metrics, for people and for scripts.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "analysis/metrics/assessment.h"
#include "analysis/verify/judgement.h"
#include "base/counts.h"

namespace ibweave {

// One indented line of a summary.
std::string labelled_row(std::string_view label, const std::string& text);

// With those that are cabled to each other, and to no switch.
std::size_t all_host_count(const Fabric& fabric);
std::size_t switch_cable_count(const Fabric& fabric);
// "36 hosts, 48 switches, 72 cables between switches"
std::string fabric_words(const Fabric& fabric);
// Empty, or "1 slow cable: ..." with the slowest named.
std::string slow_cable_words(const Fabric& fabric);
// The headline, then what was not checked.
std::string judgement_text(const Judgement& judgement);
// One line to each channel VL, indented.
std::string credit_loop_lines(const Fabric& fabric, const CreditLoop& loop);
// Several lines, the judgement first.
std::string verdict_text(const Fabric& fabric, const Assessment& assessment, const Judgement& judgement);

// Each command takes the keys for these things from here.
// "host_count", "switch_count"
nlohmann::ordered_json size_json(const Fabric& fabric);
// "name", "guid"
nlohmann::ordered_json node_json(const Node& node);
// The same, with "port" and, where it has one, "port_label".
nlohmann::ordered_json port_json(const Node& node, Port port);
nlohmann::ordered_json channel_json(const Fabric& fabric, ChannelId channel);
// "name", "node_guid", "port_guid", "lid"
nlohmann::ordered_json endpoint_json(const Fabric& fabric, EndpointId id);
nlohmann::ordered_json credit_loop_json(const Fabric& fabric, const CreditLoop& loop);
// "grade", "headline", "not_checked", "unreachable_host_pairs"
nlohmann::ordered_json judgement_json(const Judgement& judgement);
// The judgement, the size, each kind of traffic, "peak_load" and "vl_count".
nlohmann::ordered_json verdict_json(const Fabric& fabric, const Verdict& verdict, const Judgement& judgement);
// The same, with the metrics and the verdicts on the granted SLs and the fixed one.
nlohmann::ordered_json verdict_json(const Fabric& fabric, const Assessment& assessment,
                                    const Judgement& judgement);

}  // namespace ibweave
