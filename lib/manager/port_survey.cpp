#include "manager/port_survey.h"

#include <algorithm>
#include <array>
#include <utility>

namespace ibweave {

PortSurvey::PortSurvey(const Fabric& fabric, SwitchId home, const std::vector<CableId>& inactive,
                       const std::vector<double>& load)
    : fabric_(fabric),
      load_(load),
      home_(home),
      states_(fabric.plan().cables.size(), State::Unknown),
      is_suspect_(fabric.switches().size()),
      is_wanted_(is_suspect_.size()) {
    for (const CableId cable : inactive) states_[cable] = State::Down;
    if (inactive.empty()) return;
    for (const Channel& port : fabric.channels()) {
        if (is_in(port, State::Down) && port.from < port.to && carries_routes(port))
            lost_.push_back(port.cable);
    }
    has_broken_routes_ = !lost_.empty();
}

void PortSurvey::note_trap(SwitchId from) {
    if (!is_suspect_[from]) traps_.push_back(from);
}

void PortSurvey::suspect(SwitchId at) {
    if (is_suspect_[at]) return;
    is_suspect_[at] = true;
    suspects_.push_back(at);
    has_ways_ = false;
}

bool PortSurvey::seems_dead(SwitchId at) const {
    const auto count = [&](State state) {
        return std::ranges::count_if(fabric_.ports(at),
                                     [&](const Channel& port) { return is_in(port, state); });
    };
    return at != home_ && count(State::Down) > 1 && count(State::Active) == 0;
}

// Breadth first: by the cables found Active while there are any, and by those of a suspect last.
void PortSurvey::find_ways() {
    way_in_.assign(fabric_.switches().size(), kNone);
    reached_.assign(1, home_);
    std::vector<unsigned> hops(way_in_.size());
    const auto doubt_of = [&](const Channel& port) -> std::size_t {
        if (states_[port.cable] == State::Active) return 0;
        return is_suspect_[port.from] || is_suspect_[port.to] ? 2 : 1;
    };
    for (std::array<std::size_t, 3> next{}; next.back() < reached_.size();) {
        const std::size_t doubt =
            std::ranges::find_if(next, [&](std::size_t place) { return place < reached_.size(); }) -
            next.begin();
        const SwitchId at = reached_[next[doubt]++];
        for (const Channel& port : fabric_.ports(at)) {
            if (!is_link(port) || reaches(port.to) || is_in(port, State::Down) || doubt_of(port) != doubt ||
                hops[at] + 2 >= kMaxHops)
                continue;
            way_in_[port.to] = fabric_.channel_id(at, port.port);
            hops[port.to] = hops[at] + 1;
            reached_.push_back(port.to);
        }
    }
    has_ways_ = true;
}

std::vector<Packet> PortSurvey::probes_due() {
    if (!has_ways_) find_ways();
    // A dead switch answers nothing, so its neighbours are asked.
    std::vector<ChannelId> questions;
    for (const SwitchId at : suspects_) {
        const bool asks_neighbours = seems_dead(at);
        for (const Channel& port : fabric_.ports(at)) {
            if (is_in(port, State::Unknown))
                questions.push_back(asks_neighbours ? port.reverse : fabric_.channel_id(at, port.port));
        }
    }
    std::vector<bool> is_needed = is_wanted_, is_sure(is_needed.size());
    for (const ChannelId id : questions) is_needed[fabric_.channels()[id].from] = true;
    for (auto at = reached_.rbegin(); *at != home_; ++at) {
        if (!is_needed[*at]) continue;
        is_needed[fabric_.channels()[way_in_[*at]].from] = true;
        questions.push_back(way_in_[*at]);
    }
    for (const SwitchId at : reached_) {
        const Channel* in = at != home_ ? &fabric_.channels()[way_in_[at]] : nullptr;
        is_sure[at] = in == nullptr || (is_sure[in->from] && is_in(*in, State::Active));
    }
    std::vector<Packet> probes;
    for (const ChannelId id : questions) {
        const Channel& port = fabric_.channels()[id];
        if (!is_sure[port.from] || !is_in(port, State::Unknown)) continue;
        states_[port.cable] = State::Asked;
        probes.push_back({fabric_.switches()[port.from].guid, Attribute::PortState, raw(port.port),
                          std::nullopt, path_to(port.from)});
    }
    probes_ += probes.size();
    return probes;
}

// The first trap goes alone, since a dead switch behind it would explain all the others.
void PortSurvey::take_up_traps() {
    if (suspects_.empty()) return suspect(traps_.front());
    const auto leads_to_the_dead = [&](const Channel& port) { return is_link(port) && !reaches(port.to); };
    for (const SwitchId at : std::exchange(traps_, {})) {
        const std::span<const Channel> ports = fabric_.ports(at);
        if (std::ranges::none_of(ports, leads_to_the_dead)) suspect(at);
    }
}

std::vector<Packet> PortSurvey::next_round() {
    std::vector<Packet> probes = probes_due();
    while (probes.empty() && !traps_.empty()) {
        take_up_traps();
        probes = probes_due();
    }
    return probes;
}

void PortSurvey::note(const Packet& probe, bool is_active) {
    const Channel& port = fabric_.channel(fabric_.find_switch(probe.to), static_cast<Port>(probe.modifier));
    states_[port.cable] = is_active ? State::Active : State::Down;
    if (is_active) return;
    lost_.push_back(port.cable);
    has_broken_routes_ |= carries_routes(port);
    has_ways_ = false;
    suspect(port.to);
}

bool PortSurvey::is_split() const {
    return std::ranges::any_of(fabric_.channels(), [&](const Channel& port) {
        return is_link(port) && !reaches(port.from) && !is_in(port, State::Down);
    });
}

DirectedPath PortSurvey::path_to(SwitchId at) const {
    DirectedPath path;
    for (; at != home_; at = fabric_.channels()[way_in_[at]].from)
        path.push_back(fabric_.channels()[way_in_[at]].port);
    std::ranges::reverse(path);
    return path;
}

}  // namespace ibweave
