// The parameters of InfiniBand congestion control, under OpenSM's names.
#pragma once

#include <array>
#include <bitset>

#include "formats/text/warnings.h"
#include "sim/scenario.h"
#include "sim/settings.h"

namespace ibweave::sim {

struct IbSettings {
    // What is not given has a default of ours, which follows the fabric's rate and size.
    IbSettings(Settings& settings, const Scenario& scenario);

    unsigned threshold = 0;
    unsigned least_marked_bytes = 0;
    unsigned marking_rate = 0;
    std::bitset<256> victim_mask;
    bool is_by_sl = false;  // and not by queue pair
    std::array<unsigned, kSlCount> timer{}, increase{}, least_index{};
    std::vector<double> gaps;  // the CCT, in packet times
};

// Those of an opensm.conf that the model has. It warns if OpenSM would not program them.
std::vector<ConfSetting> ib_settings_among(const std::vector<ConfSetting>& conf, Warnings& warnings);

}  // namespace ibweave::sim
