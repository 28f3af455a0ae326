#include "tests/manager/fake/inspection.h"

#include <algorithm>

namespace ibweave::fake {
namespace {

// Null if the packet is dropped there.
const Channel* way_out(const FakeFabric& fabric, SwitchId at, Port port) {
    if (raw(port) > fabric.whole().switches()[at].port_count) return nullptr;
    const Channel& out = fabric.whole().channel(at, port);
    return fabric.is_active(out.cable) ? &out : nullptr;
}

// Which VL of which channel waits for which, on one SL.
class WaitGraph {
public:
    WaitGraph(const FakeFabric& fabric, Sl sl)
        : fabric_(fabric),
          whole_(fabric.whole()),
          sl_(sl),
          waits_(whole_.channels().size() * kVls),
          seen_in_(waits_.size()) {
        for (const EndpointId to : whole_.hosts()) {
            const Lid lid = whole_.endpoints()[to].lid;
            send_from_all([&](SwitchId at, Port, const auto& take) { take(fabric_.entry(at, lid)); });
        }
        std::set<Lid> groups;
        for (SwitchId at{0}; at < whole_.switches().size(); ++at) {
            for (const auto& [group, ports] : fabric.at(at).mft) groups.insert(group);
        }
        for (const Lid group : groups) {
            send_from_all([&](SwitchId at, Port in, const auto& take) {
                const auto ports = fabric_.at(at).mft.find(group);
                if (ports == fabric_.at(at).mft.end() ||
                    (!whole_.channel(at, in).joins_switches() && !ports->second.contains(in)))
                    return;
                for (const Port out : ports->second) {
                    if (out != in) take(out);
                }
            });
        }
    }

    std::vector<SwitchId> loop() {
        state_.assign(waits_.size(), State::Unseen);
        for (std::size_t start = 0; start < waits_.size(); ++start) {
            if (!waits_[start].empty() && closes_a_loop(start)) break;
        }
        std::vector<SwitchId> switches;
        switches.reserve(trail_.size());
        for (const std::size_t vertex : trail_) switches.push_back(whole_.channels()[vertex / kVls].from);
        return switches;
    }

private:
    static constexpr std::size_t kVls = 8, kAtHost = SIZE_MAX;
    enum class State : std::uint8_t { Unseen, Open, Closed };

    template <class Forward>
    void send_from_all(const Forward& forward) {
        ++round_;
        for (const EndpointId id : whole_.hosts()) {
            const Channel& own = whole_.channels()[whole_.channel_to(whole_.endpoints()[id])];
            if (fabric_.is_active(own.cable)) pass(own.from, own.port, kAtHost, forward);
        }
    }

    template <class Forward>
    void pass(SwitchId at, Port in, std::size_t held, const Forward& forward) {
        forward(at, in, [&](Port port) {
            const Channel* out = way_out(fabric_, at, port);
            if (out == nullptr || !out->joins_switches()) return;
            const ChannelId id = whole_.channel_id(at, port);
            const std::size_t wanted = id * kVls + raw(fabric_.maps().turn(in, id).vl(sl_)) % kVls;
            if (held != kAtHost && std::ranges::count(waits_[held], wanted) == 0)
                waits_[held].push_back(wanted);
            if (std::exchange(seen_in_[wanted], round_) != round_)
                pass(out->to, out->peer_port, wanted, forward);
        });
    }

    bool closes_a_loop(std::size_t vertex) {
        if (state_[vertex] == State::Open) trail_.erase(trail_.begin(), std::ranges::find(trail_, vertex));
        if (state_[vertex] != State::Unseen) return state_[vertex] == State::Open;
        state_[vertex] = State::Open;
        trail_.push_back(vertex);
        if (std::ranges::any_of(waits_[vertex], [&](std::size_t next) { return closes_a_loop(next); }))
            return true;
        trail_.pop_back();
        state_[vertex] = State::Closed;
        return false;
    }

    const FakeFabric& fabric_;
    const Fabric& whole_;
    Sl sl_;
    std::vector<std::vector<std::size_t>> waits_;
    std::vector<unsigned> seen_in_;
    unsigned round_ = 0;
    std::vector<State> state_;
    std::vector<std::size_t> trail_;
};

}  // namespace

Arrivals::Arrivals(const FakeFabric& fabric) : switches_(fabric.whole().switches().size()) {
    const Fabric& whole = fabric.whole();
    std::vector<SwitchId> trail;
    for (EndpointId to{0}; to < whole.endpoints().size(); ++to) {
        const Endpoint& end = whole.endpoints()[to];
        for (SwitchId from{0}; from < switches_; ++from) {
            trail.assign(1, from);
            const Channel* out = way_out(fabric, from, fabric.entry(from, end.lid));
            for (; out != nullptr && out->joins_switches() && trail.size() <= 2 * switches_;
                 out = way_out(fabric, out->to, fabric.entry(out->to, end.lid)))
                trail.push_back(out->to);
            if (trail.size() > 2 * switches_)
                loop_.assign(trail.begin() + static_cast<long>(switches_), trail.end());
            if (end.is_host()) arrives_.push_back(out != nullptr && out->endpoint == to);
        }
    }
}

std::vector<unsigned> active_hosts(const FakeFabric& fabric) {
    const Fabric& whole = fabric.whole();
    std::vector<unsigned> hosts(whole.switches().size());
    for (const EndpointId id : whole.hosts())
        hosts[whole.endpoints()[id].at] +=
            fabric.is_active(whole.channels()[whole.channel_to(whole.endpoints()[id])].cable);
    return hosts;
}

// The first SL stands for all: the others repeat its layers on further VLs, or share them.
std::vector<SwitchId> credit_loop(const FakeFabric& fabric) {
    return WaitGraph(fabric, Sl{0}).loop();
}

std::vector<bool> cables_in_use(const FakeFabric& fabric, const Arrivals& arrivals) {
    const Fabric& whole = fabric.whole();
    const std::vector<unsigned> hosts = active_hosts(fabric);
    std::vector<bool> is_used(whole.plan().cables.size());
    for (std::size_t host = 0; host < whole.hosts().size(); ++host) {
        const Endpoint& to = whole.endpoints()[whole.hosts()[host]];
        for (SwitchId from{0}; from < hosts.size(); ++from) {
            for (SwitchId at = from; hosts[from] > 0 && arrivals.arrives(host, from) && at != to.at;) {
                const Channel& out = whole.channel(at, fabric.entry(at, to.lid));
                is_used[out.cable] = true;
                at = out.to;
            }
        }
    }
    return is_used;
}

std::set<EndpointId> reached_by_multicast(const FakeFabric& fabric, Lid group, EndpointId sender) {
    const Endpoint& start = fabric.whole().endpoints()[sender];
    std::set<EndpointId> reached{sender};
    std::set<SwitchId> met;
    for (std::vector<std::pair<SwitchId, Port>> ahead{{start.at, start.switch_port}}; !ahead.empty();) {
        const auto [at, in] = ahead.back();
        ahead.pop_back();
        const auto ports = fabric.at(at).mft.find(group);
        if (!met.insert(at).second || ports == fabric.at(at).mft.end()) continue;
        for (const Port port : ports->second) {
            const Channel* out = port != in ? way_out(fabric, at, port) : nullptr;
            if (out != nullptr && out->joins_switches()) ahead.emplace_back(out->to, out->peer_port);
            if (out != nullptr && !out->joins_switches()) reached.insert(out->endpoint);
        }
    }
    return reached;
}

}  // namespace ibweave::fake
