// Which entries to move off a hot cable. Counters do not show flows, so each host behind the cable is taken
// to get as much through it as the emptiest link on its way allows. The method is our own.
#pragma once

#include "control/poll.h"

namespace ibweave::control {

class Relief {
public:
    // Both must outlive it.
    Relief(const counters::FlowView& view, const TurnRule& rule);

    // None if no legal route has room. Later calls see the load that earlier ones have moved. Another
    // `attempt` parts the hosts in another way.
    std::vector<Diversion> relieve(const counters::Root& root, unsigned attempt);

private:
    using Route = std::vector<ChannelId>;
    struct Stream {
        EndpointId to;
        double gbps;
    };

    std::vector<Stream> streams_through(const counters::Root& root, unsigned attempt) const;
    Route route_by(ChannelId first, EndpointId to) const;
    double busiest(const Route& route, double added_gbps) const;
    void add(const Route& route, double gbps);
    void place(ChannelId channel, const Stream& stream, ChannelId hot, unsigned hops_back);
    bool move_at(SwitchId at, const Stream& stream, ChannelId hot);

    const counters::FlowView& view_;
    const TurnRule& rule_;
    SwitchGraph graph_;
    ForwardingTables tables_;
    ListBy<ChannelId, double> gbps_;
    std::vector<Diversion> moved_;
};

}  // namespace ibweave::control
