// A stream that fills a port and passes through a switch whole fills a port on either side of it, and makes
// none wait. This tells such ports from those at which traffic merges.
#pragma once

#include "counters/flow_view.h"

namespace ibweave::counters {

class Passages {
public:
    enum class Filling {
        Merged,        // no single input can account for it
        LikelyMerged,  // the inputs that can are better matched with other ports
        Passed,
    };

    // The view must outlive it.
    explicit Passages(const FlowView& view);

    // Of a switch's full port.
    Filling filling(SideId out) const { return filling_[out]; }
    // The host that all of its traffic seems to go to, or kNone.
    EndpointId sole_receiver(SideId out) const;

private:
    // What a full port's traffic can be for, by the load further on.
    struct Receivers {
        EndpointId whole = kNone;  // one whose route is full to its end
        double others_gbps = 0;    // the most that those with a port that is not full can get through it
    };

    void follow_routes();
    void follow_routes_to(EndpointId host, const std::vector<double>& known_gbps);
    void follow_full_ports();
    bool can_pass(SideId in, SideId out) const;
    bool match(SideId out, const std::vector<SideId>& ports, std::vector<SideId>& tried);
    void match_at(SwitchId at);

    const FlowView& view_;
    ListBy<SideId, Receivers> receivers_;
    // From a full port, by the next switch's full port: the most that can take that turn.
    ListBy<SideId, std::vector<double>> turn_gbps_;
    ListBy<SideId, SideId> passes_to_;
    ListBy<SideId, Filling> filling_;
};

}  // namespace ibweave::counters
