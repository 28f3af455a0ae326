#include "routing/update/mixed_routes.h"

#include <algorithm>
#include <utility>

namespace ibweave {

MixedRoutes::MixedRoutes(const Transition& transition, const TurnLayers& layers)
    : fabric_(transition.fabric),
      hindrances_(transition.hindrances),
      layers_(layers),
      states_(fabric_.switches().size()),
      met_in_(states_.size()) {
    set_inactive(hindrances_.inactive);
    for (SwitchId at{0}; at < states_.size(); ++at) {
        if (fabric_.switches()[at].host_count > 0) host_switches_.push_back(at);
    }
}

void MixedRoutes::set_inactive(const std::vector<CableId>& cables) {
    is_inactive_.clear();
    for (const Channel& channel : fabric_.channels())
        is_inactive_.push_back(std::ranges::binary_search(cables, channel.cable));
}

ChannelId MixedRoutes::channel_of(SwitchId at, Port port) const {
    return raw(port) <= fabric_.switches()[at].port_count ? fabric_.channel_id(at, port) : kNone;
}

ChannelId MixedRoutes::link_of(SwitchId at, Port port) const {
    const ChannelId channel = channel_of(at, port);
    return channel != kNone && fabric_.channels()[channel].joins_switches() ? channel : kNone;
}

inline MixedRoutes::State& MixedRoutes::state(SwitchId at) {
    State& own = states_[at];
    if (own.round != round_) own = {.round = round_, .ways = {Way{link_of(at, ports_[at])}, Way{}}};
    return own;
}

void MixedRoutes::begin(Lid lid, std::span<const Port> ports) {
    destination_ = fabric_.endpoint_of(lid);
    // Hosts go on sending to one that has gone.
    leads_to_host_ = destination_ == kNone || fabric_.endpoints()[destination_].is_host();
    ports_ = ports;
    ++round_;
    arrivals_.clear();
    undo_.clear();
    doubts_ = hindrances_.doubts_of(lid);
    for (const Doubt& doubt : doubts_) {
        State& own = state(doubt.at);
        own.ways[1] = {link_of(doubt.at, doubt.other)};
        own.fate = destination_ != kNone ? Fate::InDoubt : Fate::Dropped;
    }
}

MixedRoutes::Fate MixedRoutes::fate(SwitchId at) {
    // Switches count as looping while they are on the trail, which is right if it comes back to them.
    trail_.clear();
    for (SwitchId on = at; on != kNone && state(on).fate == Fate::Unknown;) {
        states_[on].fate = Fate::Loops;
        trail_.push_back(on);
        const ChannelId link = states_[on].ways[0].channel;
        on = link == kNone ? kNone : fabric_.channels()[link].to;
    }
    for (; !trail_.empty(); trail_.pop_back()) {
        const SwitchId on = trail_.back();
        const ChannelId id = channel_of(on, ports_[on]);
        const Channel out = id == kNone ? Channel{} : fabric_.channels()[id];
        const bool delivers = out.endpoint != kNone && out.endpoint == destination_;
        State& own = states_[on];
        own.fate = out.joins_switches() ? states_[out.to].fate : delivers ? Fate::Arrives : Fate::Dropped;
        own.depth = out.joins_switches() ? states_[out.to].depth + 1 : 0;
        if (own.fate >= Fate::InDoubt && is_inactive_[id]) own.fate = Fate::Dropped;
    }
    return states_[at].fate;
}

bool MixedRoutes::arrives_by(SwitchId at, Port port) {
    const ChannelId link = link_of(at, port);
    return link != kNone && !is_inactive_[link] && fate(fabric_.channels()[link].to) == Fate::Arrives;
}

unsigned MixedRoutes::depth(SwitchId at) {
    fate(at);
    return states_[at].depth;
}

inline void MixedRoutes::load(Way& way, LayerSet layers) {
    const LayerSet fresh = layers & ~way.carries;
    if (fresh == 0) return;
    undo_.emplace_back(&way, way.carries);
    way.carries |= fresh;
    arrivals_.push_back({way.channel, fresh});
}

inline void MixedRoutes::load_from_hosts(SwitchId at) {
    for (Way& way : state(at).ways) {
        if (way.channel != kNone) load(way, layers_.from_hosts(way.channel));
    }
}

inline bool MixedRoutes::turn(Arrival arrival, Way& way, Dependencies& waits) {
    if (way.channel == kNone) return true;
    const Channel& in = fabric_.channels()[arrival.by];
    const LayerSet layers = layers_.of(in.peer_port, way.channel);
    load(way, layers);
    if (waits.add(arrival.by, arrival.on, way.channel, layers)) return true;
    refused_at_ = {in.to, in.from};
    return false;
}

bool MixedRoutes::spread(Dependencies& waits) {
    while (!arrivals_.empty()) {
        const Arrival arrival = arrivals_.back();
        arrivals_.pop_back();
        State& next = state(fabric_.channels()[arrival.by].to);
        if (next.is_stop) stopped_.push_back(arrival);
        for (Way& way : next.ways) {
            if (!turn(arrival, way, waits)) return false;
        }
    }
    return true;
}

bool MixedRoutes::add_waits(Dependencies& waits) {
    if (!leads_to_host_) return true;
    for (const SwitchId at : host_switches_) load_from_hosts(at);
    return spread(waits);
}

std::vector<MixedRoutes::Arrival> MixedRoutes::add_waits_up_to(std::span<const SwitchId> stops,
                                                               Dependencies& waits) {
    for (const SwitchId at : stops) states_[at] = {.round = round_, .is_stop = true};
    add_waits(waits);
    return std::exchange(stopped_, {});
}

bool MixedRoutes::add_waits_from(std::span<const SwitchId> stops, std::span<const Arrival> stopped,
                                 Dependencies& waits) {
    if (!leads_to_host_) return true;
    for (const Arrival& arrival : stopped) {
        for (Way& way : state(fabric_.channels()[arrival.by].from).ways) {
            if (way.channel == arrival.by) load(way, arrival.on);
        }
    }
    for (const SwitchId at : stops) {
        if (fabric_.switches()[at].host_count > 0) load_from_hosts(at);
    }
    return spread(waits);
}

bool MixedRoutes::may_lead_to(SwitchId from, SwitchId to) {
    met_in_[from] = ++search_;
    for (trail_.assign(1, from); !trail_.empty() && met_in_[to] != search_;) {
        const SwitchId at = trail_.back();
        trail_.pop_back();
        for (const Way& way : state(at).ways) {
            const SwitchId next = way.channel == kNone ? at : fabric_.channels()[way.channel].to;
            if (std::exchange(met_in_[next], search_) != search_) trail_.push_back(next);
        }
    }
    const auto is_unread_on_the_way = [&](const Doubt& doubt) {
        return doubt.is_unread && met_in_[doubt.at] == search_;
    };
    return met_in_[to] == search_ || std::ranges::any_of(doubts_, is_unread_on_the_way);
}

bool MixedRoutes::try_port(SwitchId at, Port port, Dependencies& waits) {
    const ChannelId link = link_of(at, port);
    if (link == kNone) return true;
    if (may_lead_to(fabric_.channels()[link].to, at)) return false;
    Way& second = state(at).ways[1] = {link};
    if (!leads_to_host_) return true;

    waits.commit();
    arrivals_.clear();
    undo_.clear();
    if (fabric_.switches()[at].host_count > 0) load(second, layers_.from_hosts(link));
    bool is_safe = true;
    for (const Channel& in : fabric_.ports(at)) {
        if (!in.joins_switches()) continue;
        for (const Way& way : state(in.to).ways) {
            if (way.channel == in.reverse && way.carries != 0)
                is_safe = is_safe && turn({way.channel, way.carries}, second, waits);
        }
    }
    if (is_safe && spread(waits)) return true;

    for (; !undo_.empty(); undo_.pop_back()) undo_.back().first->carries = undo_.back().second;
    second = {};
    waits.roll_back();
    return false;
}

Dependencies multicast_waits(const Fabric& fabric, const MulticastTables& trees, const TurnLayers& layers) {
    Dependencies waits(fabric, layers.count());
    for (const auto& [group, ports] : trees) {
        for (const ChannelId held : ports) {
            const Channel& channel = fabric.channels()[held];
            if (!channel.joins_switches()) continue;
            LayerSet on = 0;
            for (const ChannelId in : group_ports_at(fabric, ports, channel.from))
                on |= in == held ? 0 : layers.of(fabric.channels()[in].port, held);
            for (const ChannelId out : group_ports_at(fabric, ports, channel.to)) {
                if (out != channel.reverse && fabric.channels()[out].joins_switches())
                    waits.add(held, on, out, layers.of(channel.peer_port, out));
            }
        }
    }
    return waits;
}

WaitsOfTables::WaitsOfTables(const Transition& whole, const Tables& tables)
    : alone{whole.fabric, tables, tables, whole.hindrances},
      layers(alone),
      routes(alone, layers),
      waits(whole.fabric, layers.count()) {
    for (std::size_t number = 1; number < tables.unicast.lid_count(); ++number) {
        const auto lid = static_cast<Lid>(number);
        routes.begin(lid, tables.unicast.toward(lid));
        routes.add_waits(waits);
    }
}

bool WaitsOfTables::sort_with_multicast() {
    Dependencies both = waits;
    both.merge(multicast_waits(alone.fabric, alone.from.multicast, layers));
    if (!both.sort()) return waits.sort();
    waits = std::move(both);
    return true;
}

}  // namespace ibweave
