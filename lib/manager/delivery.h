// Gets a set of packets through, round by round. A lost packet blocks one of OpenSM's few slots until it
// times out, so a switch that has been silent gets a single packet before it gets the rest again.
#pragma once

#include <map>

#include "manager/packet.h"

namespace ibweave {

class Delivery {
public:
    Delivery() = default;
    // With `tries_one_first`, every switch begins with a single packet.
    Delivery(const std::vector<Packet>& packets, bool tries_one_first);

    // Interleaved across the switches, so that one slow switch does not hold all slots. Empty once all
    // packets are through, or have been given up.
    const std::vector<Packet>& next_round();
    const std::vector<Packet>& round() const { return round_; }
    // For each packet of the round.
    void note(const std::vector<bool>& is_through, const std::vector<Reply>& replies);
    void give_up() { rounds_left_ = 0; }

    // The first that is not through, of each switch that has one.
    std::vector<Packet> failures() const;
    // Whether such a switch has answered all of its last round, so that no lost packet is the cause.
    bool has_refused(Guid at) const { return queues_.at(at).last_round == LastRound::Answered; }

private:
    // Rounds in a row in which nothing gets through to a switch; and in all, however slowly it goes forward.
    static constexpr unsigned kMostVainRounds = 3, kMostRounds = 16;

    enum class LastRound : std::uint8_t { None, Silent, Answered };
    struct Queue {
        std::vector<Packet> packets;
        LastRound last_round = LastRound::None;
        unsigned vain_rounds = 0;
    };

    bool gets_all(const Queue& queue) const {
        return queue.last_round == LastRound::None ? !tries_one_first_
                                                   : queue.last_round == LastRound::Answered;
    }

    bool tries_one_first_ = false;
    std::map<Guid, Queue> queues_;
    std::vector<Packet> round_;
    unsigned rounds_left_ = kMostRounds;
};

}  // namespace ibweave
