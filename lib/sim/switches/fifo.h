// Each buffer is one FIFO. Its first packet asks for one VL of one output, which serves its requests in turn.
#pragma once

#include "sim/switches/forwarding.h"
#include "sim/switches/switches.h"

namespace ibweave::sim {

// A packet's switch_note is when its header will have passed the cable and the switch's pipeline. A wake is
// for a buffer.
class FifoSwitches final : public Switches {
public:
    explicit FifoSwitches(NetworkState& state)
        : state_(state),
          links_(state.links),
          packets_(state.packets),
          forwarding_(state),
          random_(~state.scenario.options.seed),
          requested_(state.scenario.watches_queues() ? links_.channel_vl_count() : 0) {}

    void receive(PacketId id) override {
        const ChannelVlId into = packets_[id].held_in;
        ChannelVlState& buffer = links_.channel_vl(into);
        packets_[id].switch_note = state_.now() + state_.scenario.hop_delay;
        packets_.push(buffer.fifo, id);
        if (!std::exchange(buffer.engaged, true)) wake_after(state_.scenario.hop_delay, into);
    }

    LinkId wake(ChannelVlId from) override {
        ChannelVlState& buffer = links_.channel_vl(from);
        const LinkState& in = links_.link(links_.link_of(from));
        while (!buffer.fifo.empty()) {
            const Packet& packet = packets_[buffer.fifo.first];
            std::int64_t wait = until_routable(packet);
            if (wait <= 0) {
                const ChannelVlId to = forwarding_.next_vl(packet, in);
                if (to == kNone) {
                    state_.remove(packets_.pop(buffer.fifo));
                    state_.vacate(from);
                    continue;
                }
                wait += forwarding_.lead_ticks(packet, in, to);
                if (wait <= 0) return add_waiter(from, to);
            }
            wake_after(wait, from);
            return kNone;
        }
        buffer.engaged = false;
        return kNone;
    }

    PacketId take(LinkState& link, ChannelVlId out) override {
        ChannelVlState& wanted = links_.channel_vl(out);
        const bool round_is_over = wanted.this_round == kNone;
        const ChannelVlId waiter = round_is_over ? wanted.next_round : wanted.this_round;
        const ChannelVlId later = round_is_over ? kNone : wanted.next_round;
        ChannelVlState& buffer = links_.channel_vl(waiter);
        wanted.this_round = buffer.next_waiter;
        wanted.next_round = later;
        buffer.waits_for = kNone;
        link.waiting ^= VlSet{(buffer.next_waiter & later) == kNone} << links_.vl_of(out);
        if (!requested_.empty()) forwarding_.note_grant(packets_[buffer.fifo.first], out, requested_[waiter]);
        return packets_.pop(buffer.fifo);
    }

    LinkId note_exit(ChannelVlId buffer) override { return wake(buffer); }

    std::vector<BufferWait> waits(const std::vector<bool>& is_listed) const override {
        std::vector<BufferWait> found;
        for (ChannelVlId id = 0; id < is_listed.size(); ++id) {
            const ChannelVlState& buffer = links_.channel_vl(id);
            if (is_listed[id] && buffer.waits_for != kNone)
                found.push_back({id, buffer.waits_for, buffer.held});
        }
        return found;
    }

    void warm(const Events& events, const Outlook& outlook) override {
        const auto waiter = [&](ChannelVlId id) -> const ChannelVlState& {
            const ChannelVlState& wanted = links_.channel_vl(id);
            return links_.channel_vl(wanted.this_round != kNone ? wanted.this_round : wanted.next_round);
        };
        const auto head = [&](ChannelVlId id) -> const Packet& {
            return packets_[links_.channel_vl(id).fifo.first];
        };
        for (const ChannelVlId id : events.switch_wakes) links_.prefetch_vl(id);
        for (const ChannelVlId id : outlook.departures) {
            prefetch(waiter(id));
            if (!links_.channel_vl(id).fifo.empty()) prefetch(packets_[links_.channel_vl(id).fifo.last]);
        }
        heads_.clear();
        for (const std::vector<ChannelVlId>* buffers : {&outlook.exits, &events.switch_wakes}) {
            for (const ChannelVlId id : *buffers) {
                if (!links_.channel_vl(id).fifo.empty())
                    prefetch(*heads_.emplace_back(Head{&head(id)}).packet);
            }
        }
        for (const ChannelVlId id : outlook.departures) prefetch(packets_[waiter(id).fifo.first]);
        for (Head& each : heads_) prefetch(*(each.entry = &forwarding_.entry(*each.packet)));
        for (const Head& each : heads_)
            links_.prefetch_vl(links_.likely_next(each.packet->held_in, *each.entry));
    }

private:
    struct Head {
        const Packet* packet = nullptr;
        const Port* entry = nullptr;
    };

    std::int32_t until_routable(const Packet& packet) const {
        return static_cast<std::int32_t>(packet.switch_note - state_.now());
    }
    void wake_after(Tick delay, ChannelVlId buffer) {
        state_.events.after(delay).switch_wakes.push_back(buffer);
    }

    // An output's VL serves each of its waiters once in a round. Chance has a say in their order, because a
    // strict rotation can lock into a rhythm that never fills a credit loop, and hardware keeps no such
    // rhythm.
    LinkId add_waiter(ChannelVlId waiter, ChannelVlId wanted) {
        ChannelVlId& first = links_.channel_vl(wanted).next_round;
        ChannelVlId* place = &first;
        if (first != kNone && random_.below(4) == 0) place = &links_.channel_vl(first).next_waiter;
        ChannelVlState& buffer = links_.channel_vl(waiter);
        buffer.next_waiter = std::exchange(*place, waiter);
        buffer.waits_for = wanted;
        links_.link(links_.link_of(wanted)).waiting |= vl_bit(links_.vl_of(wanted));
        if (!requested_.empty())
            forwarding_.note_request(packets_[buffer.fifo.first], wanted,
                                     requested_[waiter] = leading_run(waiter));
        return links_.link_of(wanted);
    }

    // The packets at the front that share the first one's entry. Those behind another's are not this output's
    // queue.
    unsigned leading_run(ChannelVlId buffer) const {
        const auto entry = [&](PacketId id) { return forwarding_.entry(packets_[id]); };
        const PacketId first = links_.channel_vl(buffer).fifo.first;
        unsigned run = 0;
        for (PacketId id = first;
             id != kNone && until_routable(packets_[id]) <= 0 && entry(id) == entry(first);
             id = packets_[id].next)
            ++run;
        return run;
    }

    NetworkState& state_;
    Links& links_;
    Pool<Packet>& packets_;
    Forwarding forwarding_;
    QuickRandom random_;
    std::vector<std::uint16_t> requested_;  // by buffer: what it has added to its output's queue
    std::vector<Head> heads_;               // of warm()
};

}  // namespace ibweave::sim
