// Control messages. Each crosses the cables of its route one by one, takes time on each, and goes ahead of
// data that has not started. They have a lane of their own, which is never full.
#pragma once

#include <map>
#include <string_view>

#include "sim/congestion_control.h"

namespace ibweave::sim {

class SignalReceiver;

struct Signal {
    std::string_view kind;  // a literal, under which the results count it
    SignalReceiver* receiver = nullptr;
    FlowId flow{};
    Sl sl{};
    ChannelVlId buffer = kNone;
    std::uint32_t value = 0;
};

class SignalReceiver {
public:
    virtual ~SignalReceiver() = default;
    virtual void receive(const Signal& signal) = 0;
};

class Signals {
public:
    static constexpr unsigned kBytes = 64;

    Signals(const Scenario& scenario, Links& links, EventWheel& events);

    // To the source of the signal's flow, from its destination or from the switch that has the buffer.
    void send_from_destination(const Signal& signal, Tick delay);
    void send_from_switch(const Signal& signal);
    // To whoever fills the buffer.
    void send_one_hop_back(const Signal& signal, Tick delay);

    // For an event. Returns the link at which the signal now waits, or kNone.
    LinkId advance(std::uint32_t id);
    // Starts the first signal that waits at the link, and returns how long the link is busy.
    Tick transmit(LinkId id);

    // Prefetches what advance() will touch.
    void warm(const Events& events, const CongestionControl* control) const;

    const std::map<std::string_view, std::uint64_t>& counts() const { return counts_; }
    std::uint64_t hop_count() const { return hop_count_; }

private:
    struct alignas(64) Travelling {
        Signal signal;
        LinkId link = kNone;
        bool has_crossed = false;
        bool ends_there = false;
        std::uint8_t hops = 0;
        std::uint32_t next = kNone;
    };

    void launch(const Travelling& signal, Tick delay);
    LinkId link_beyond(const Travelling& signal) const;

    const Scenario& scenario_;
    Links& links_;
    EventWheel& events_;
    Pool<Travelling> travelling_;
    std::vector<PoolQueue> waiting_;  // by link
    std::map<std::string_view, std::uint64_t> counts_;
    std::uint64_t hop_count_ = 0;
};

}  // namespace ibweave::sim
