#include "analysis/diff/mixed_turns.h"

#include <numeric>
#include <utility>

#include "fabric/tables.h"

namespace ibweave::analysis {

MixedTurns::MixedTurns(const Fabric& fabric, std::vector<const Sl2VlIndex*> maps)
    : fabric_(&fabric),
      maps_(std::move(maps)),
      first_source_(fabric.switches().size() + 1),
      is_stop_(fabric.switches().size()) {
    for (const Sl2VlIndex* index : maps_) slots_ += index->depth();
    is_taken_.resize(maps_.front()->turn_count() * slots_);
    seen_in_.resize(fabric.channels().size() * slots_);
    for (const EndpointId id : fabric.hosts()) {
        const Endpoint& host = fabric.endpoints()[id];
        if (slots_ == maps_.size() && first_source_[host.at + 1] > 0) continue;
        sources_.push_back(host.switch_port);
        ++first_source_[host.at + 1];
    }
    std::partial_sum(first_source_.begin(), first_source_.end(), first_source_.begin());
}

inline void MixedTurns::send(Port in, ChannelId out) {
    if (!fabric_->channels()[out].joins_switches()) return;
    unsigned first_slot = 0;
    for (const Sl2VlIndex* index : maps_) {
        const unsigned slot = first_slot + index->map_number(index->turn(in, out));
        if (std::exchange(seen_in_[out * slots_ + slot], round_) != round_) in_flight_.push_back({out, slot});
        first_slot += index->depth();
    }
}

inline void MixedTurns::pass(Packet packet, ChannelId out) {
    const Port in = fabric_->channels()[packet.on].peer_port;
    is_taken_[maps_.front()->turn(in, out) * slots_ + packet.slot] = 1;
    send(in, out);
}

template <class Visit>
void MixedTurns::for_each_way(const TwoPorts& ports, SwitchId at, const Visit& visit) const {
    const Port first = ports[0][at], second = ports[1][at];
    const unsigned last = fabric_->switches()[at].port_count;
    if (raw(first) <= last) visit(fabric_->channel_id(at, first));
    if (second != first && raw(second) <= last) visit(fabric_->channel_id(at, second));
}

inline void MixedTurns::send_from_hosts(const TwoPorts& ports, SwitchId at) {
    for (std::uint32_t i = first_source_[at]; i < first_source_[at + 1]; ++i)
        for_each_way(ports, at, [&](ChannelId out) { send(sources_[i], out); });
}

// Returns the packets that come to a stop.
std::vector<MixedTurns::Packet> MixedTurns::forward_all(const TwoPorts& ports) {
    std::vector<Packet> stopped;
    while (!in_flight_.empty()) {
        const Packet packet = in_flight_.back();
        in_flight_.pop_back();
        const SwitchId at = fabric_->channels()[packet.on].to;
        if (is_stop_[at]) {
            stopped.push_back(packet);
        } else {
            for_each_way(ports, at, [&](ChannelId out) { pass(packet, out); });
        }
    }
    return stopped;
}

std::vector<MixedTurns::Packet> MixedTurns::add_unicast_up_to(std::span<const SwitchId> stops,
                                                              std::span<const Port> first,
                                                              std::span<const Port> second) {
    const TwoPorts ports{first, second};
    ++round_;
    for (const SwitchId at : stops) is_stop_[at] = true;
    for (SwitchId at{0}; at < first.size(); ++at) {
        if (!is_stop_[at]) send_from_hosts(ports, at);
    }
    std::vector<Packet> stopped = forward_all(ports);
    for (const SwitchId at : stops) is_stop_[at] = false;
    return stopped;
}

void MixedTurns::add_unicast_from(std::span<const SwitchId> stops, std::span<const Packet> stopped,
                                  std::span<const Port> first, std::span<const Port> second) {
    const TwoPorts ports{first, second};
    ++round_;
    in_flight_.assign(stopped.begin(), stopped.end());
    for (const SwitchId at : stops) send_from_hosts(ports, at);
    forward_all(ports);
}

void MixedTurns::add_multicast(std::span<const ChannelId> ports) {
    const auto for_each_copy = [&](ChannelId in, const auto& visit) {
        for (const ChannelId out : group_ports_at(*fabric_, ports, fabric_->channels()[in].from)) {
            if (out != in) visit(out);
        }
    };
    ++round_;
    for (const ChannelId in : ports) {
        const Channel& member = fabric_->channels()[in];
        if (member.endpoint != kNone) for_each_copy(in, [&](ChannelId out) { send(member.port, out); });
    }
    while (!in_flight_.empty()) {
        const Packet packet = in_flight_.back();
        in_flight_.pop_back();
        for_each_copy(fabric_->channels()[packet.on].reverse, [&](ChannelId out) { pass(packet, out); });
    }
}

void MixedTurns::add_waits(ChannelId held, const CableMap& held_by, const Channel& wanted,
                           std::vector<Wait>& waits) const {
    const ChannelId out = fabric_->channel_id(wanted.from, wanted.port);
    for (const Sl2VlIndex* index : maps_) {
        const CableMap& wanted_by = index->turn_map(fabric_->channels()[held].peer_port, out);
        for (unsigned number = 0; number < kSlCount; ++number) {
            const auto sl = static_cast<Sl>(number);
            if ((held_by.passed & wanted_by.passed & only(sl)) == 0) continue;
            const Wait wait{channel_vl_number({held, held_by.map.vl(sl)}),
                            channel_vl_number({out, wanted_by.map.vl(sl)})};
            if (waits.empty() || waits.back().holder != wait.holder || waits.back().wanted != wait.wanted)
                waits.push_back(wait);
        }
    }
}

std::vector<Wait> MixedTurns::waits(Grain grain) const {
    std::vector<Wait> found;
    for (ChannelId out{0}; out < fabric_->channels().size(); ++out) {
        const Channel& wanted = fabric_->channels()[out];
        if (!wanted.joins_switches()) continue;
        const std::uint8_t* is_taken = &is_taken_[maps_.front()->turn(Port{0}, out) * slots_];
        for (const Channel& in : fabric_->ports(wanted.from)) {
            for (const Sl2VlIndex* index : maps_) {
                for (unsigned number = 0; number < index->depth(); ++number) {
                    if (*is_taken++ == 0) continue;
                    grain == Grain::Channels
                        ? found.push_back({in.reverse, out})
                        : add_waits(in.reverse, index->map(in.reverse, number), wanted, found);
                }
            }
        }
    }
    return found;
}

CreditLoop MixedTurns::credit_loop() const {
    return find_credit_loop(*fabric_, [&](Grain grain) { return waits(grain); });
}

}  // namespace ibweave::analysis
