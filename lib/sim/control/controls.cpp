#include "sim/control/controls.h"

#include "sim/control/credits.h"
#include "sim/registry.h"

namespace ibweave::sim {
namespace {

struct NamedFlowControl {
    std::string_view name;
    std::unique_ptr<FlowControl> (*make)(NetworkState&);
};

struct NamedControl {
    std::string_view name;
    std::unique_ptr<CongestionControl> (*make)(NetworkState&, Settings&);
};

std::unique_ptr<FlowControl> make_credits(NetworkState& state) {
    return std::make_unique<Credits>(state);
}

constexpr NamedFlowControl kFlowControls[]{{"credits", make_credits}, {"pfc", make_pfc}};

constexpr NamedControl kControls[]{
    {"none", nullptr},           {"ib", make_ib_control}, {"dcqcn", make_dcqcn},
    {"isolate", make_isolation}, {"3sc", make_three_sc},
};

}  // namespace

std::vector<std::string> flow_control_names() {
    return names_in<NamedFlowControl>(kFlowControls);
}

std::vector<std::string> congestion_control_names() {
    return names_in<NamedControl>(kControls);
}

std::unique_ptr<CongestionControl> make_congestion_control(NetworkState& state) {
    const SimOptions& options = state.scenario.options;
    const NamedControl& named = entry_named<NamedControl>(kControls, options.congestion_control);
    Settings settings(options.cc_settings);
    std::unique_ptr<CongestionControl> control =
        named.make != nullptr ? named.make(state, settings) : nullptr;
    settings.refuse_unread(named.name);
    return control;
}

std::unique_ptr<FlowControl> make_flow_control(NetworkState& state) {
    return entry_named<NamedFlowControl>(kFlowControls, state.scenario.options.flow_control).make(state);
}

}  // namespace ibweave::sim
