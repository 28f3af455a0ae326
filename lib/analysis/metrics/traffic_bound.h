// A load that some link between switches must carry under given traffic, whatever the tables.
#pragma once

#include <array>
#include <vector>

#include "analysis/metrics/trunk_graph.h"

namespace ibweave::analysis {

// It is the highest of what must cross the cables round each switch, those round each pod, and all cables.
class TrafficBound {
public:
    explicit TrafficBound(const Fabric& fabric);

    // `is_one_flow`: no tables can split it.
    void add(SwitchId from, SwitchId to, double gbps, bool is_one_flow);
    // Times the link's rate.
    double least_peak() const;

private:
    struct Crossing {
        double gbps = 0;
        double flows = 0;
        double lightest_flow = 0;
    };
    struct Partition {
        std::vector<unsigned> part;                   // by switch
        std::vector<std::array<Crossing, 2>> cables;  // by part: out of it, and into it
    };

    void add_pods();
    double least_peak_across(const Partition& partition) const;

    const Fabric& fabric_;
    std::vector<double> gbps_;  // by channel
    TrunkGraph graph_;
    std::vector<Partition> partitions_;
    std::vector<std::vector<std::uint8_t>> hops_to_;  // by switch; empty until it is needed
    double travel_ = 0;
};

}  // namespace ibweave::analysis
