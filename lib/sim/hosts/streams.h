// Endless traffic: each stream makes packets at its own rate, as far as its pacing allows.
#pragma once

#include "sim/hosts/backlog.h"
#include "sim/hosts/source.h"

namespace ibweave::sim {

class Streams final : public Source {
public:
    explicit Streams(NetworkState& state);

    void produce(const Events& events, std::vector<Ticket>& filled) override;
    bool take(Ticket ticket, Packet& packet) override;
    void note_delivery(const Packet& packet, Tick arrival) override;
    double share_done() const override { return static_cast<double>(state_.now()) / state_.scenario.end(); }
    void prefetch_take(Ticket ticket) const override {
        states_[ticket.stream].backlog.prefetch_for(ticket.destination);
    }

private:
    struct alignas(64) StreamState {
        double due = 0;
        double interval = 0;
        std::uint32_t produced = 0;
        std::uint32_t taken = 0;
        std::uint32_t delivered = 0;  // counted under relay pacing
        Lid source = kNoLid;
        Lid drawn = kNoLid;  // the next packet's destination, under open pacing
        Backlog backlog{};
    };

    void await_packet(std::uint32_t stream);
    void make_packet(std::uint32_t stream, std::vector<Ticket>& filled);
    // kNoLid if the pacing allows no packet.
    Lid next_destination(std::uint32_t stream);
    Lid draw(const Stream& stream) {
        return lids_[stream.first_destination + state_.host_random.below(stream.destination_count)];
    }

    NetworkState& state_;
    const Traffic& traffic_;
    std::vector<Lid> lids_;  // of the pool of destinations
    std::vector<StreamState> states_;
};

}  // namespace ibweave::sim
