// Congestion isolation, after IEEE 802.1Qcz; the details are ours. A switch whose output is congested tells
// the hop before to send that destination's packets on the twin of their VL, which has a buffer of its own.
// If that fills, the hop before does the same. A twin takes the same turns as its VL, so no credit loop is
// added.
#pragma once

#include <string_view>

#include "sim/network_state.h"
#include "sim/settings.h"

namespace ibweave::sim {

class Isolation final : public CongestionControl, SignalReceiver {
public:
    // `usual_places`: the switches that have twins, unless the settings say otherwise.
    Isolation(NetworkState& state, Settings& settings, std::string_view usual_places);

    bool isolates(LinkId out, Lid destination) const override;
    void note_request(const Packet& packet, ChannelVlId out) override;
    void tidy() override;

private:
    struct Entry {
        Lid destination = kNoLid;
        ChannelVlId twin = kNone;
        Tick congested_at = 0;
        bool has_passed_freely = false;  // since then
    };

    void receive(const Signal& signal) override;
    void tell_sender(const Entry& entry, bool isolate);

    NetworkState& state_;
    double threshold_;  // of a VL's buffer
    std::size_t most_entries_;
    Tick hold_;
    std::vector<bool> has_twins_;            // by switch
    std::vector<std::vector<Entry>> asked_;  // by link, at its far end
    std::vector<std::vector<Lid>> obeyed_;   // by link, at its sender
};

}  // namespace ibweave::sim
