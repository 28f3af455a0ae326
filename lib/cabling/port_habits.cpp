#include "cabling/port_habits.h"

namespace ibweave::cabling {

template <class Wanted>
void PortHabits::ask(SwitchId peer, const Wanted& leads_there, Poll& poll) const {
    bool has_voted = false;
    for (const Channel& channel : fabric_.ports(peer)) {
        if (!channel.joins_switches() || !leads_there(channel.to)) continue;
        ++poll.votes[channel.port];
        has_voted = true;
    }
    poll.voters += has_voted;
}

std::vector<Port> PortHabits::empty_ports_toward(SwitchId at, SwitchId far) const {
    return winners_empty_on(at, same_cable_poll(at, far));
}

std::vector<Port> PortHabits::empty_ports_to_level(SwitchId at, unsigned level) {
    const auto [poll, is_new] = level_polls_.try_emplace({shape_.level[at], level});
    const auto leads_there = [&](SwitchId to) { return shape_.level[to] == level; };
    for (SwitchId peer{0}; is_new && peer < fabric_.switches().size(); ++peer) {
        if (shape_.level[peer] == shape_.level[at]) ask(peer, leads_there, poll->second);
    }
    return winners_empty_on(at, poll->second);
}

bool PortHabits::is_usual(SwitchId at, Port port, SwitchId far) const {
    Poll poll = same_cable_poll(at, far);
    return 2 * poll.votes[port] > poll.voters;
}

unsigned PortHabits::support(ChannelId id) const {
    const Channel& channel = fabric_.channels()[id];
    return same_cable_poll(channel.from, channel.to).votes[channel.port] +
           same_cable_poll(channel.to, channel.from).votes[channel.peer_port];
}

PortHabits::Poll PortHabits::same_cable_poll(SwitchId at, SwitchId far) const {
    constexpr unsigned kEnoughVoters = 15;
    const bool is_grid = shape_.kind != ShapeKind::Dragonfly && shape_.kind != ShapeKind::Megafly &&
                         !shape_.coordinates.empty() && !shape_.coordinates[at].empty();
    Poll poll;
    for (SwitchId peer{0}; peer < fabric_.switches().size() && poll.voters < kEnoughVoters; ++peer) {
        if (peer == at || shape_.level[peer] != shape_.level[at]) continue;
        const auto leads_there = [&](SwitchId to) {
            return is_grid ? runs_alongside({peer, to}, {at, far}) : to == far;
        };
        ask(peer, leads_there, poll);
    }
    return poll;
}

// In a grid, the same cable is the one between the same places of a parallel line.
bool PortHabits::runs_alongside(std::pair<SwitchId, SwitchId> cable,
                                std::pair<SwitchId, SwitchId> other) const {
    const std::vector<int>&from = shape_.coordinates[cable.first], &to = shape_.coordinates[cable.second];
    const std::vector<int>&a = shape_.coordinates[other.first], &b = shape_.coordinates[other.second];
    if (shape_.level[cable.second] != shape_.level[other.second]) return false;
    if (from.size() != a.size() || to.size() != a.size() || b.size() != a.size()) return false;
    for (std::size_t d = 0; d < a.size(); ++d) {
        if (a[d] == b[d] ? from[d] != to[d] : from[d] != a[d] || to[d] != b[d]) return false;
    }
    return true;
}

std::vector<Port> PortHabits::winners_empty_on(SwitchId at, const Poll& poll) const {
    std::vector<Port> ports;
    for (const auto& [port, count] : poll.votes) {
        const bool exists = raw(port) <= fabric_.switches()[at].port_count;
        if (2 * count > poll.voters && exists && fabric_.channel(at, port).cable == kNone)
            ports.push_back(port);
    }
    return ports;
}

}  // namespace ibweave::cabling
