// Where the traffic toward one LID goes. Under adaptive routing each switch spreads it over the ports of its
// group, in proportion to their rates. That model is our own: a real switch goes by its queues.
#pragma once

#include <span>
#include <vector>

#include "fabric/tables.h"

namespace ibweave {

// One per thread. The fabric and the tables must outlive it.
class Spreader {
public:
    struct Inflow {
        SwitchId at;
        double amount;
    };
    struct Carried {
        ChannelId channel;
        double amount;
    };

    Spreader(const Fabric& fabric, TablesView tables);

    // False if any of it does not arrive.
    bool spread(Lid lid, std::span<const Inflow> inflows);
    // What that call has put on each channel, the delivering one included. A channel can be there several
    // times.
    const std::vector<Carried>& carried() const { return carried_; }

private:
    bool pass_on(SwitchId at, double amount, Lid lid);
    void arrive(SwitchId at, double amount);

    const Fabric& fabric_;
    TablesView tables_;
    std::vector<double> gbps_;     // by channel
    std::vector<double> arrived_;  // by switch, at the next hop
    std::vector<SwitchId> reached_;
    std::vector<Inflow> underway_;
    std::vector<Carried> carried_;
};

// By channel between switches: the ordered host pairs that it carries.
std::vector<double> spread_load(const Fabric& fabric, const Tables& tables);

}  // namespace ibweave
