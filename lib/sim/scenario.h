#pragma once

#include "sim/event_wheel.h"
#include "sim/simulate.h"
#include "sim/vl_arbiter.h"

namespace ibweave::sim {

// What stays fixed during a run: the checked inputs, the clock's scale, and the VLs in use.
class Scenario {
public:
    // Fine enough that rounding changes no link's rate by more than 0.2%.
    static constexpr Tick kTicksPerPacket = 256;

    Scenario(const Fabric& of_fabric, const Tables& of_tables, const Traffic& of_traffic,
             const SimOptions& of_options);

    Tick ticks(double ns) const;
    double microseconds(double tick_count) const { return tick_count * tick_ns_ / 1000; }
    Tick packet_ticks(const Cable& cable) const;
    Tick warmup_end() const { return options.warmup * kTicksPerPacket; }
    Tick measured_ticks() const { return options.duration * kTicksPerPacket; }
    Tick end() const { return warmup_end() + measured_ticks(); }

    // The switch port that an endpoint hangs on.
    ChannelId channel_to(EndpointId id) const {
        return fabric.channel_id(fabric.endpoints()[id].at, fabric.endpoints()[id].switch_port);
    }
    Lid lid(EndpointId id) const { return fabric.endpoints()[id].lid; }
    Sl path_sl(EndpointId source, EndpointId destination) const;
    // The VLs that the SL2VL tables can give to the traffic's SLs.
    VlSet vls_in_use() const { return vls_in_use_; }

    const Fabric& fabric;
    const Tables& tables;
    const Traffic& traffic;
    const SimOptions& options;

private:
    std::vector<Sl> find_sls() const;
    VlSet find_vls() const;

    double tick_ns_ = 0;
    VlSet vls_in_use_ = 0;
};

}  // namespace ibweave::sim
