// How a run is set up. docs/simulator.md states the model's assumptions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fabric/port_groups.h"
#include "formats/opensm_conf.h"

namespace ibweave::sim {

inline constexpr unsigned kMinPacketBytes = 256;
inline constexpr unsigned kMaxPacketBytes = 4096;
inline constexpr unsigned kMaxBufferBytes = 4 << 20;
inline constexpr unsigned kMaxDelayNs = 10'000;
inline constexpr unsigned kMaxPacketTimes = 4'000'000;

// Long enough for the buffers of a congestion tree to drain, and for the rates to settle.
inline constexpr unsigned kWarmupWithControl = 20'000;

struct SimOptions {
    double load = 1;  // what each stream offers, as a share of its host's link rate
    unsigned packet_bytes = 4096;
    unsigned buffer_bytes = 128 << 10;  // of each input port, split evenly over its VLs in use
    unsigned switch_delay_ns = 100;
    unsigned cable_delay_ns = 25;
    // In the time that one packet takes on the fabric's fastest link.
    unsigned warmup = 3000;
    unsigned duration = 3000;
    std::optional<Sl> fixed_sl{};  // none: the SLs of Tables::path_sl
    std::uint64_t seed = 1;

    // Names from the registries of switches/ and control/.
    std::string queues = "voq";
    std::string flow_control = "credits";
    std::string congestion_control = "none";
    std::vector<ConfSetting> cc_settings{};  // the last for a key counts

    const PortGroups* adaptive = nullptr;
    double silence_us = 0;  // after which a flow may take another port of its group
};

}  // namespace ibweave::sim
