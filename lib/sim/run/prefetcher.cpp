#include "sim/run/prefetcher.h"

namespace ibweave::sim {

inline void Prefetcher::expect_departure(LinkId id, VlSet ready) {
    if (ready == 0) return;
    const ChannelVlId channel_vl = links_.vl_id(id, next_vl_after(ready, links_.link(id).last_vl));
    prefetch(links_.channel_vl(channel_vl));
    (links_.sending_host(id) == kNone ? outlook_.departures : host_departures_).push_back(channel_vl);
}

void Prefetcher::warm(const Events& events) {
    outlook_.exits.clear();
    outlook_.departures.clear();
    host_departures_.clear();
    for (const LinkId id : events.idle_links) prefetch(links_.link(id));
    for (const ChannelVlId id : events.credited_vls) links_.prefetch_vl(id);
    state_.signals.warm(events, state_.control);

    for (const LinkId id : events.idle_links) {
        const LinkState& link = links_.link(id);
        if (link.sending_from != kNone) links_.prefetch_vl(outlook_.exits.emplace_back(link.sending_from));
        expect_departure(id, link.waiting & link.credited);
    }
    for (const ChannelVlId id : events.credited_vls) {
        const LinkState& link = links_.link(links_.link_of(id));
        if (link.blocked) expect_departure(links_.link_of(id), link.waiting & vl_bit(links_.vl_of(id)));
    }
    switches_.warm(events, outlook_);
    adapters_.warm(host_departures_);
}

}  // namespace ibweave::sim
