#include "sim/signals.h"

namespace ibweave::sim {

Signals::Signals(const Scenario& scenario, Links& links, EventWheel& events)
    : scenario_(scenario), links_(links), events_(events), waiting_(links.link_count()) {}

void Signals::send_from_destination(const Signal& signal, Tick delay) {
    launch({signal, links_.injection(scenario_.fabric.endpoint_of(signal.flow.destination))}, delay);
}

void Signals::send_from_switch(const Signal& signal) {
    launch({.signal = signal, .link = links_.link_of(signal.buffer), .has_crossed = true}, 0);
}

void Signals::send_one_hop_back(const Signal& signal, Tick delay) {
    const LinkState& in = links_.link(links_.link_of(signal.buffer));
    launch({.signal = signal, .link = in.to_first_link + raw(in.to_port), .ends_there = true}, delay);
}

void Signals::launch(const Travelling& signal, Tick delay) {
    ++counts_[signal.signal.kind];
    events_.after(delay).signals.push_back(travelling_.add(signal));
}

LinkId Signals::advance(std::uint32_t id) {
    Travelling& on_way = travelling_[id];
    if (on_way.has_crossed) {
        const bool has_arrived = on_way.ends_there || links_.link(on_way.link).to == kNone;
        on_way.link = has_arrived ? kNone : link_beyond(on_way);
        if (on_way.link == kNone) {
            const Signal signal = on_way.signal;
            travelling_.remove(id);
            if (has_arrived) signal.receiver->receive(signal);
            return kNone;
        }
    }
    travelling_.push(waiting_[on_way.link], id);
    links_.link(on_way.link).has_signal = true;
    return on_way.link;
}

// kNone where the tables lose it.
LinkId Signals::link_beyond(const Travelling& signal) const {
    const LinkState& in = links_.link(signal.link);
    const Lid to = signal.signal.flow.source;
    return signal.hops >= kMaxHops ? kNone : links_.output(in, scenario_.tables.unicast.port(in.to, to), to);
}

void Signals::warm(const Events& events, const CongestionControl* control) const {
    if (counts_.empty()) return;
    const auto entry = [&](std::uint32_t id) -> const Port* {
        const SwitchId at = links_.link(travelling_[id].link).to;
        const Lid to = travelling_[id].signal.flow.source;
        return at == kNone || to == kNoLid ? nullptr : &scenario_.tables.unicast.toward(to)[at];
    };
    for (const std::uint32_t id : events.signals) prefetch(travelling_[id]);
    for (const LinkId id : events.idle_links) {
        if (links_.link(id).has_signal) prefetch(waiting_[id]);
    }
    for (const std::uint32_t id : events.signals) prefetch(links_.link(travelling_[id].link));
    for (const LinkId id : events.idle_links) {
        if (links_.link(id).has_signal) prefetch(travelling_[waiting_[id].first]);
    }
    for (const std::uint32_t id : events.signals) {
        if (const Port* port = entry(id)) {
            prefetch(*port);
        } else if (control != nullptr) {
            control->prefetch_sender(travelling_[id].signal.flow);
        }
    }
    for (const std::uint32_t id : events.signals) {
        const Port* port = entry(id);
        if (port == nullptr) continue;
        const LinkId next = links_.link_of(links_.likely_next(links_.vl_id(travelling_[id].link, 0), *port));
        prefetch(links_.link(next));
        prefetch(waiting_[next]);
    }
}

Tick Signals::transmit(LinkId id) {
    LinkState& link = links_.link(id);
    const std::uint32_t first = travelling_.pop(waiting_[id]);
    link.has_signal = !waiting_[id].empty();
    Travelling& on_way = travelling_[first];
    on_way.has_crossed = true;
    ++on_way.hops;
    ++hop_count_;
    const Tick wire = links_.wire_ticks(link, kBytes);
    const bool is_last = on_way.ends_there || link.to == kNone;
    events_.after(wire + (is_last ? scenario_.cable_delay : scenario_.hop_delay)).signals.push_back(first);
    return wire;
}

}  // namespace ibweave::sim
