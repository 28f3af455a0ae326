#include "analysis/diff/mixed_turns.h"

#include <utility>

#include "fabric/tables.h"

namespace ibweave::analysis {

MixedTurns::MixedTurns(const Fabric& fabric, std::vector<const Sl2VlIndex*> maps)
    : fabric_(&fabric), maps_(std::move(maps)) {
    for (const Sl2VlIndex* index : maps_) slots_ += index->depth();
    is_taken_.resize(maps_.front()->turn_count() * slots_);
    seen_in_.resize(fabric.channels().size() * slots_);
    for (const EndpointId id : fabric.hosts()) {
        const Endpoint& host = fabric.endpoints()[id];
        if (slots_ > maps_.size() || sources_.empty() || sources_.back().first != host.at)
            sources_.emplace_back(host.at, host.switch_port);
    }
}

void MixedTurns::send(Port in, ChannelId out) {
    if (!fabric_->channels()[out].joins_switches()) return;
    unsigned first_slot = 0;
    for (const Sl2VlIndex* index : maps_) {
        const unsigned slot = first_slot + index->map_number(index->turn(in, out));
        if (std::exchange(seen_in_[out * slots_ + slot], round_) != round_) in_flight_.push_back({out, slot});
        first_slot += index->depth();
    }
}

void MixedTurns::pass(Packet packet, ChannelId out) {
    const Port in = fabric_->channels()[packet.on].peer_port;
    is_taken_[maps_.front()->turn(in, out) * slots_ + packet.slot] = 1;
    send(in, out);
}

void MixedTurns::add_unicast(std::span<const Port> first, std::span<const Port> second) {
    const auto for_each_way = [&](SwitchId at, const auto& visit) {
        const unsigned last = fabric_->switches()[at].port_count;
        if (raw(first[at]) <= last) visit(fabric_->channel_id(at, first[at]));
        if (second[at] != first[at] && raw(second[at]) <= last) visit(fabric_->channel_id(at, second[at]));
    };
    ++round_;
    for (const auto& source : sources_)
        for_each_way(source.first, [&](ChannelId out) { send(source.second, out); });
    while (!in_flight_.empty()) {
        const Packet packet = in_flight_.back();
        in_flight_.pop_back();
        for_each_way(fabric_->channels()[packet.on].to, [&](ChannelId out) { pass(packet, out); });
    }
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
