// The flow controls and congestion controls, by name. A new one is a file here, and a line in controls.cpp.
#pragma once

#include <memory>

#include "sim/network_state.h"
#include "sim/settings.h"

namespace ibweave::sim {

std::unique_ptr<FlowControl> make_pfc(NetworkState& state);

std::unique_ptr<CongestionControl> make_ib_control(NetworkState& state, Settings& settings);
std::unique_ptr<CongestionControl> make_dcqcn(NetworkState& state, Settings& settings);
std::unique_ptr<CongestionControl> make_isolation(NetworkState& state, Settings& settings);
std::unique_ptr<CongestionControl> make_three_sc(NetworkState& state, Settings& settings);

std::vector<std::string> flow_control_names();
std::vector<std::string> congestion_control_names();

// Those that the options name. The congestion control, which may be null, comes first: it can split buffers.
std::unique_ptr<CongestionControl> make_congestion_control(NetworkState& state);
std::unique_ptr<FlowControl> make_flow_control(NetworkState& state);

}  // namespace ibweave::sim
