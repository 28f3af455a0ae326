#include "sim/prefetcher.h"

#include "sim/cache_hint.h"

namespace ibweave::sim {

void Prefetcher::fetch_lane(LaneId id) const {
    prefetch(links_.lane(id));
    prefetch(links_.link(links_.link_of(id)));
}

void Prefetcher::expect_departure(LinkId id, VlSet ready) {
    if (ready == 0) return;
    const LaneId lane = links_.lane_id(id, next_vl_after(ready, links_.link(id).last_vl));
    prefetch(links_.lane(lane));
    (links_.sending_host(id) == kNone ? switch_departures_ : host_departures_).push_back(lane);
}

void Prefetcher::warm(const Events& events) {
    arrivals_ = events.routable_lanes;
    switch_departures_.clear();
    host_departures_.clear();
    for (const LinkId id : events.idle_links) prefetch(links_.link(id));
    for (const LaneId id : events.credited_lanes) fetch_lane(id);
    for (const LaneId id : events.routable_lanes) fetch_lane(id);
    queues_.prefetch_produce(events.due_streams);

    for (const LinkId id : events.idle_links) {
        const LinkState& link = links_.link(id);
        if (link.sending_from != kNone) fetch_lane(arrivals_.emplace_back(link.sending_from));
        expect_departure(id, link.waiting & link.credited);
    }
    for (const LaneId id : events.credited_lanes) {
        const LinkState& link = links_.link(links_.link_of(id));
        if (link.blocked) expect_departure(links_.link_of(id), link.waiting & vl_bit(links_.vl_of(id)));
    }
    for (const std::uint32_t stream : events.due_streams)
        prefetch(links_.link(links_.injection(queues_.source({stream}))));
    follow_arrivals();
    follow_departures();
}

// From the FIFO to its packet, the packet's table entry, and the lane that it will ask for.
void Prefetcher::follow_arrivals() {
    const auto packet = [&](LaneId id) -> const Packet& { return packets_[links_.lane(id).first_packet]; };
    const auto entry = [&](LaneId id) -> const Port& {
        return routes_.toward(packet(id).destination)[links_.link(links_.link_of(id)).to];
    };
    std::erase_if(arrivals_, [&](LaneId id) { return links_.lane(id).first_packet == kNone; });
    for (const LaneId id : arrivals_) prefetch(packet(id));
    for (const LaneId id : arrivals_) prefetch(entry(id));
    for (const LaneId id : arrivals_) {
        const LinkState& in = links_.link(links_.link_of(id));
        const LinkId out = in.to_first_link + std::min(raw(entry(id)), in.to_port_count);
        fetch_lane(links_.lane_id(out, links_.vl_of(id)));
    }
}

// From the lane to the FIFO or send queue whose turn it is, and its packet.
void Prefetcher::follow_departures() {
    const auto waiter = [&](LaneId id) -> const LaneState& {
        const LaneState& lane = links_.lane(id);
        return links_.lane(lane.this_round != kNone ? lane.this_round : lane.next_round);
    };
    for (const LaneId id : switch_departures_) {
        prefetch(waiter(id));
        if (links_.lane(id).last_packet != kNone) prefetch(packets_[links_.lane(id).last_packet]);
    }
    for (const LaneId id : switch_departures_) prefetch(packets_[waiter(id).first_packet]);
    for (unsigned depth = 0; depth < SendQueues::kTakeDepth; ++depth) {
        for (const LaneId id : host_departures_) {
            queues_.prefetch_take(links_.sending_host(links_.link_of(id)), links_.vl_of(id), depth);
        }
    }
}

}  // namespace ibweave::sim
