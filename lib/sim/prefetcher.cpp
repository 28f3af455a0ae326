#include "sim/prefetcher.h"

#include "sim/cache_hint.h"

namespace ibweave::sim {

void Prefetcher::fetch_vl(ChannelVlId id) const {
    prefetch(links_.channel_vl(id));
    prefetch(links_.link(links_.link_of(id)));
}

void Prefetcher::expect_departure(LinkId id, VlSet ready) {
    if (ready == 0) return;
    const ChannelVlId channel_vl = links_.vl_id(id, next_vl_after(ready, links_.link(id).last_vl));
    prefetch(links_.channel_vl(channel_vl));
    (links_.sending_host(id) == kNone ? switch_departures_ : host_departures_).push_back(channel_vl);
}

void Prefetcher::warm(const Events& events) {
    arrivals_ = events.routable_vls;
    switch_departures_.clear();
    host_departures_.clear();
    for (const LinkId id : events.idle_links) prefetch(links_.link(id));
    for (const ChannelVlId id : events.credited_vls) fetch_vl(id);
    for (const ChannelVlId id : events.routable_vls) fetch_vl(id);
    queues_.prefetch_produce(events.due_streams);

    for (const LinkId id : events.idle_links) {
        const LinkState& link = links_.link(id);
        if (link.sending_from != kNone) fetch_vl(arrivals_.emplace_back(link.sending_from));
        expect_departure(id, link.waiting & link.credited);
    }
    for (const ChannelVlId id : events.credited_vls) {
        const LinkState& link = links_.link(links_.link_of(id));
        if (link.blocked) expect_departure(links_.link_of(id), link.waiting & vl_bit(links_.vl_of(id)));
    }
    for (const std::uint32_t stream : events.due_streams)
        prefetch(links_.link(links_.injection(queues_.source({stream}))));
    follow_arrivals();
    follow_departures();
}

// From the FIFO to its packet, the packet's table entry, and the channel VL that it will ask for.
void Prefetcher::follow_arrivals() {
    const auto packet = [&](ChannelVlId id) -> const Packet& {
        return packets_[links_.channel_vl(id).first_packet];
    };
    const auto entry = [&](ChannelVlId id) -> const Port& {
        return routes_.toward(packet(id).destination)[links_.link(links_.link_of(id)).to];
    };
    std::erase_if(arrivals_, [&](ChannelVlId id) { return links_.channel_vl(id).first_packet == kNone; });
    for (const ChannelVlId id : arrivals_) prefetch(packet(id));
    for (const ChannelVlId id : arrivals_) prefetch(entry(id));
    for (const ChannelVlId id : arrivals_) {
        const LinkState& in = links_.link(links_.link_of(id));
        const LinkId out = in.to_first_link + std::min(raw(entry(id)), in.to_port_count);
        fetch_vl(links_.vl_id(out, links_.vl_of(id)));
    }
}

// From the channel VL to the FIFO or send queue whose turn it is, and its packet.
void Prefetcher::follow_departures() {
    const auto waiter = [&](ChannelVlId id) -> const ChannelVlState& {
        const ChannelVlState& channel_vl = links_.channel_vl(id);
        return links_.channel_vl(channel_vl.this_round != kNone ? channel_vl.this_round
                                                                : channel_vl.next_round);
    };
    for (const ChannelVlId id : switch_departures_) {
        prefetch(waiter(id));
        if (links_.channel_vl(id).last_packet != kNone) prefetch(packets_[links_.channel_vl(id).last_packet]);
    }
    for (const ChannelVlId id : switch_departures_) prefetch(packets_[waiter(id).first_packet]);
    for (unsigned depth = 0; depth < SendQueues::kTakeDepth; ++depth) {
        for (const ChannelVlId id : host_departures_) {
            queues_.prefetch_take(links_.sending_host(links_.link_of(id)), links_.vl_of(id), depth);
        }
    }
}

}  // namespace ibweave::sim
