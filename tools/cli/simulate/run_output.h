// What every kind of traffic in `ibweave simulate` reports of the network.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "sim/options.h"
#include "sim/result.h"

namespace ibweave {

inline constexpr std::size_t kSimLinesListed = 10;

struct SimSetting {
    const Fabric& fabric;
    sim::SimOptions options;
    CreditLoop credit_loop;       // of the tables or, with adaptive routing, of the groups
    bool has_own_groups = false;  // those of the capture, and not assumed ones
    std::shared_ptr<const nlohmann::ordered_json> record{};  // the version, the fabric and every setting
};

// One of several runs, such as "30% load".
struct NamedRun {
    std::string name;
    const sim::SimResult* result = nullptr;
};

// Deadlocks and losses, each from the first run that shows it.
std::string findings_text(const SimSetting& setting, const std::vector<NamedRun>& runs);
std::string model_text(const SimSetting& setting, const sim::SimResult& run);
// What the controls did, the roots of congestion, and the ports that waited.
std::string congestion_text(const SimSetting& setting, const NamedRun& run);

// The record on one line, without the settings that do not apply.
std::string record_text(const nlohmann::ordered_json& record);
// "ibweave 0.2.0 on tables/ (fabric 07a1..., 96 hosts)"
std::string origin_words(const SimSetting& setting);

nlohmann::ordered_json setting_json(const SimSetting& setting, const sim::SimResult& first);
nlohmann::ordered_json network_json(const Fabric& fabric, const sim::SimResult& run);
nlohmann::ordered_json latency_json(const sim::Latency& time);
nlohmann::ordered_json host_pair_json(const Fabric& fabric, sim::HostPair pair);

}  // namespace ibweave
