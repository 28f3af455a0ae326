#include "sim/switches/adaptive_choice.h"

#include <climits>
#include <unordered_map>

namespace ibweave::sim {
namespace {

// Less those that the switch's own queue will spend, or all packets would rush to the same port. The table's
// port wins a tie.
class MostCredits : public PortChoice {
public:
    explicit MostCredits(NetworkState& state) : state_(state), random_(state.scenario.options.seed + 2) {}

    Port choose(const Packet& packet, const LinkState& in, Port entry) override {
        const std::span<const Port> group =
            state_.scenario.options.adaptive->at(in.to, packet.flow.destination);
        if (group.size() < 2) return entry;
        Port best = entry;
        int most = spare_credits(packet, in, entry);
        for (std::size_t left = group.size(), i = random_.below(left); left > 0;
             --left, i = i == 0 ? group.size() - 1 : i - 1) {
            if (const int spare = spare_credits(packet, in, group[i]); spare > most) {
                most = spare;
                best = group[i];
            }
        }
        return best;
    }

private:
    int spare_credits(const Packet& packet, const LinkState& in, Port port) const {
        if (raw(port) > in.to_port_count) return INT_MIN;
        Links& links = state_.links;
        const LinkId out = in.to_first_link + raw(port);
        const unsigned vl = raw(links.vl_after_turn(in, out, packet.sl));
        if ((links.link(out).usable & vl_bit(vl)) == 0) return INT_MIN;
        const ChannelVlId id = links.vl_id(out, state_.vl_or_twin(out, vl, packet.flow.destination));
        return links.channel_vl(id).credits - static_cast<int>(links.queued(id));
    }

    NetworkState& state_;
    QuickRandom random_;
};

// A flow keeps its port until the switch has not seen it for a while, so that its packets seldom overtake.
class AfterSilence : public PortChoice {
public:
    AfterSilence(NetworkState& state, Tick silence) : state_(state), choice_(state), silence_(silence) {}

    Port choose(const Packet& packet, const LinkState& in, Port entry) override {
        if (state_.scenario.options.adaptive->at(in.to, packet.flow.destination).size() < 2) return entry;
        const Tick now = state_.now();
        if (taken_.size() >= forget_at_) {
            std::erase_if(taken_, [&](const auto& flow) { return flow.second.until <= now; });
            forget_at_ = 2 * taken_.size() + 1;
        }
        Taken& taken = taken_[std::uint64_t{in.to} << 32 | packet.flow.key()];
        if (taken.until <= now) taken.port = choice_.choose(packet, in, entry);
        taken.until = now + silence_;
        return taken.port;
    }

private:
    struct Taken {
        Tick until = 0;
        Port port{};
    };

    NetworkState& state_;
    MostCredits choice_;
    Tick silence_;
    std::unordered_map<std::uint64_t, Taken> taken_;  // by switch and flow
    std::size_t forget_at_ = 0;
};

}  // namespace

std::unique_ptr<PortChoice> make_adaptive_choice(NetworkState& state) {
    state.tally.watch_order();
    const Tick silence = state.scenario.ticks(1000 * state.scenario.options.silence_us);
    if (silence == 0) return std::make_unique<MostCredits>(state);
    return std::make_unique<AfterSilence>(state, silence);
}

}  // namespace ibweave::sim
