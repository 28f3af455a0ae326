#pragma once

#include "sim/event_wheel.h"
#include "sim/options.h"
#include "sim/traffic.h"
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
    double tick_ns() const { return tick_ns_; }
    double microseconds(double tick_count) const { return tick_count * tick_ns_ / 1000; }
    Tick packet_ticks(const Cable& cable) const;
    // A schedule is measured from its start until it ends by itself.
    bool is_scheduled() const { return traffic.pacing == Pacing::Schedule; }
    Tick warmup_end() const { return is_scheduled() ? 0 : options.warmup * kTicksPerPacket; }
    Tick end() const { return is_scheduled() ? kNever : warmup_end() + options.duration * kTicksPerPacket; }
    // Whether anything but the sender itself looks at queues and credits.
    bool watches_queues() const {
        return options.congestion_control != "none" || options.adaptive != nullptr;
    }

    Lid lid(EndpointId id) const { return fabric.endpoints()[id].lid; }
    Sl path_sl(Lid source, Lid destination) const;
    // The VLs that the SL2VL tables can give to the traffic's SLs.
    VlSet vls_in_use() const { return vls_in_use_; }

    const Fabric& fabric;
    const Tables& tables;
    const Traffic& traffic;
    const SimOptions& options;
    Tick cable_delay = 0;
    Tick hop_delay = 0;  // through a cable and a switch's pipeline

private:
    std::vector<Sl> find_sls() const;
    VlSet find_vls() const;

    double tick_ns_ = 0;
    VlSet vls_in_use_ = 0;
};

}  // namespace ibweave::sim
