#include "sim/control/isolation.h"

#include <algorithm>

#include "sim/control/controls.h"

namespace ibweave::sim {

Isolation::Isolation(NetworkState& state, Settings& settings, std::string_view usual_places)
    : state_(state),
      threshold_(settings.number("isolate_above", 0.25, 0, 1000)),
      most_entries_(settings.number("isolate_entries", 8, 1, 1024)),
      hold_(settings.number("isolate_hold", 100, 0, kMaxPacketTimes) * Scenario::kTicksPerPacket),
      asked_(state.links.link_count()),
      obeyed_(asked_.size()) {
    const std::string places = settings.choice("isolate_at", usual_places, {"all", "edge", "core"});
    for (const Switch& each : state.scenario.fabric.switches())
        has_twins_.push_back(places == "all" || (places == "edge") == (each.host_count > 0));
    state.links.add_twins(has_twins_);
    state.tally.watch_order();
}

bool Isolation::isolates(LinkId out, Lid destination) const {
    return std::ranges::find(obeyed_[out], destination) != obeyed_[out].end();
}

void Isolation::note_request(const Packet& packet, ChannelVlId out) {
    Links& links = state_.links;
    const LinkId in = links.link_of(packet.held_in);
    if (!has_twins_[links.link(in).to]) return;
    // A queue for an output that only waits holds victims too, unless it is a twin's.
    const bool is_congested = links.queued(out) - 1 > threshold_ * links.link(in).vl_capacity &&
                              (links.is_twin(out) || links.is_root(out, state_.now()));
    std::vector<Entry>& entries = asked_[in];
    const auto entry = std::ranges::find(entries, packet.flow.destination, &Entry::destination);
    if (entry != entries.end()) {
        entry->has_passed_freely = !is_congested;
        if (is_congested) entry->congested_at = state_.now();
    } else if (is_congested && entries.size() < most_entries_) {
        const ChannelVlId twin = links.vl_id(in, links.twin_of(raw(links.named(packet.held_in).vl)));
        state_.tally.note_detection(state_.now());
        tell_sender(entries.emplace_back(Entry{packet.flow.destination, twin, state_.now()}), true);
    }
}

// Silence alone frees nothing while the twin holds packets: they may be what keeps new ones away.
void Isolation::tidy() {
    for (std::vector<Entry>& entries : asked_) {
        std::erase_if(entries, [&](const Entry& entry) {
            const bool is_over = state_.now() - entry.congested_at > hold_ &&
                                 (entry.has_passed_freely || state_.links.channel_vl(entry.twin).held == 0);
            if (is_over) tell_sender(entry, false);
            return is_over;
        });
    }
}

void Isolation::tell_sender(const Entry& entry, bool isolate) {
    state_.signals.send_one_hop_back({.kind = isolate ? "isolate" : "release",
                                      .receiver = this,
                                      .flow = {.destination = entry.destination},
                                      .buffer = entry.twin,
                                      .value = isolate},
                                     0);
}

void Isolation::receive(const Signal& signal) {
    std::vector<Lid>& isolated = obeyed_[state_.links.link_of(signal.buffer)];
    std::erase(isolated, signal.flow.destination);
    if (signal.value != 0) isolated.push_back(signal.flow.destination);
    state_.tally.note_reaction(state_.now());
}

std::unique_ptr<CongestionControl> make_isolation(NetworkState& state, Settings& settings) {
    return std::make_unique<Isolation>(state, settings, "all");
}

}  // namespace ibweave::sim
