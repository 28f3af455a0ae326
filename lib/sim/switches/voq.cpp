// Virtual output queues: an input has a queue for each output and VL, and feeds several outputs at once. Each
// VL of an output serves its inputs round robin.
#include <algorithm>
#include <array>

#include "sim/switches/forwarding.h"
#include "sim/switches/switches.h"

namespace ibweave::sim {
namespace {

// The inputs that have a packet for one VL of one output.
class alignas(64) InputRing {
public:
    void add(unsigned port) { words_[port / 64] |= std::uint64_t{1} << port % 64; }
    void remove(unsigned port) { words_[port / 64] &= ~(std::uint64_t{1} << port % 64); }
    bool empty() const { return (words_[0] | words_[1] | words_[2] | words_[3]) == 0; }

    unsigned take_turn() { return last_ = next(); }
    unsigned next() const {
        unsigned word = last_ / 64;
        std::uint64_t left = words_[word] & ~std::uint64_t{1} << last_ % 64;
        while (left == 0) left = words_[word = (word + 1) % words_.size()];
        return 64 * word + std::countr_zero(left);
    }

    std::uint32_t first_queue = 0;  // that of input 0

private:
    unsigned last_ = 0;
    std::array<std::uint64_t, 4> words_{};
};

// A packet's switch_note is the output VL that it waits for, or kNone until it is routed. A wake is for a
// packet.
class VoqSwitches final : public Switches {
public:
    explicit VoqSwitches(NetworkState& state)
        : state_(state),
          links_(state.links),
          packets_(state.packets),
          forwarding_(state),
          is_watched_(state.scenario.watches_queues()) {
        const Fabric& fabric = state.scenario.fabric;
        rings_.resize(links_.vl_id(fabric.channels().size(), 0));
        std::uint32_t queue_count = 0;
        for (ChannelVlId out = 0; out < rings_.size(); ++out) {
            if (!links_.is_open(out)) continue;
            rings_[out].first_queue = queue_count;
            queue_count +=
                fabric.switches()[fabric.channels()[links_.named(out).channel].from].port_count + 1;
        }
        queues_.resize(queue_count + kMaxPorts + 1);  // warm() may guess at a VL that has none
    }

    void receive(PacketId id) override {
        packets_[id].switch_note = kNone;
        state_.events.after(state_.scenario.hop_delay).switch_wakes.push_back(id);
    }

    LinkId wake(PacketId id) override {
        Packet& packet = packets_[id];
        const LinkState& in = links_.link(links_.link_of(packet.held_in));
        if (packet.switch_note == kNone) {
            packet.switch_note = forwarding_.next_vl(packet, in);
            if (packet.switch_note == kNone) {
                state_.vacate(packet.held_in);
                state_.remove(id);
                return kNone;
            }
            if (const Tick lead = forwarding_.lead_ticks(packet, in, packet.switch_note); lead > 0) {
                state_.events.after(lead).switch_wakes.push_back(id);
                return kNone;
            }
        }
        const ChannelVlId out = packet.switch_note;
        rings_[out].add(raw(in.to_port));
        packets_.push(queues_[rings_[out].first_queue + raw(in.to_port)], id);
        links_.link(links_.link_of(out)).waiting |= vl_bit(links_.vl_of(out));
        if (is_watched_) forwarding_.note_request(packet, out, 1);
        return links_.link_of(out);
    }

    PacketId take(LinkState& link, ChannelVlId out) override {
        InputRing& ring = rings_[out];
        const unsigned port = ring.take_turn();
        PoolQueue& queue = queues_[ring.first_queue + port];
        const PacketId id = packets_.pop(queue);
        if (queue.empty()) ring.remove(port);
        if (ring.empty()) link.waiting &= ~vl_bit(links_.vl_of(out));
        if (is_watched_) forwarding_.note_grant(packets_[id], out, 1);
        return id;
    }

    void warm(const Events& events, const Outlook& outlook) override {
        const auto input = [&](PacketId id) -> const LinkState& {
            return links_.link(links_.link_of(packets_[id].held_in));
        };
        const auto fetch_output = [&](ChannelVlId out) {
            prefetch(rings_[out]);
            links_.prefetch_watch(out);
        };
        for (const PacketId id : events.switch_wakes) prefetch(packets_[id]);
        for (const ChannelVlId out : outlook.departures) fetch_output(out);
        for (const PacketId id : events.switch_wakes) prefetch(input(id));
        for (const ChannelVlId out : outlook.departures) prefetch(next_queue(out));
        for (const PacketId id : events.switch_wakes) prefetch(forwarding_.entry(packets_[id]));
        for (const ChannelVlId out : outlook.departures) prefetch(packets_[next_queue(out).first]);
        arrivals_.clear();
        for (const PacketId id : events.switch_wakes) {
            const ChannelVlId out = links_.likely_next(packets_[id].held_in, forwarding_.entry(packets_[id]));
            links_.prefetch_vl(out);
            fetch_output(out);
            arrivals_.emplace_back(out, raw(input(id).to_port));
        }
        for (auto& [place, port] : arrivals_) prefetch(queues_[place = rings_[place].first_queue + port]);
        for (const auto& arrival : arrivals_) {
            if (!queues_[arrival.first].empty()) prefetch(packets_[queues_[arrival.first].last]);
        }
    }

    std::vector<BufferWait> waits(const std::vector<bool>& is_listed) const override {
        std::vector<std::uint64_t> pairs;
        for (const Packet& packet : packets_.all()) {
            if (packet.held_in != kNone && is_listed[packet.held_in] && packet.switch_note != kNone)
                pairs.push_back(std::uint64_t{packet.held_in} << 32 | packet.switch_note);
        }
        std::ranges::sort(pairs);
        std::vector<BufferWait> found;
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            if (i == 0 || pairs[i] != pairs[i - 1])
                found.push_back(
                    {static_cast<ChannelVlId>(pairs[i] >> 32), static_cast<ChannelVlId>(pairs[i])});
            ++found.back().packets;
        }
        return found;
    }

private:
    PoolQueue& next_queue(ChannelVlId out) { return queues_[rings_[out].first_queue + rings_[out].next()]; }

    NetworkState& state_;
    Links& links_;
    Pool<Packet>& packets_;
    Forwarding forwarding_;
    bool is_watched_;
    LargeVector<InputRing> rings_;  // by output VL
    LargeVector<PoolQueue> queues_;
    std::vector<std::pair<std::uint32_t, unsigned>>
        arrivals_;  // of warm(): the output VL and then its queue, and the input
};

}  // namespace

std::unique_ptr<Switches> make_voq_switches(NetworkState& state) {
    return std::make_unique<VoqSwitches>(state);
}

}  // namespace ibweave::sim
