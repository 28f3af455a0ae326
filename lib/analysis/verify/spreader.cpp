#include "analysis/verify/spreader.h"

#include <cmath>
#include <map>
#include <utility>

#include "analysis/verify/route_tree.h"

namespace ibweave {

Spreader::Spreader(const Fabric& fabric, TablesView tables)
    : fabric_(fabric), tables_(tables), gbps_(fabric.channels().size()), arrived_(fabric.switches().size()) {
    for (ChannelId id{0}; id < gbps_.size(); ++id) {
        if (fabric.channels()[id].joins_switches()) gbps_[id] = fabric.cable_of(id).rate.gbps();
    }
}

void Spreader::arrive(SwitchId at, double amount) {
    if (arrived_[at] == 0) reached_.push_back(at);
    arrived_[at] += amount;
}

bool Spreader::pass_on(SwitchId at, double amount, Lid lid) {
    const Endpoint& to = fabric_.endpoints()[fabric_.endpoint_of(lid)];
    const Port entry = tables_.unicast.port(at, lid);
    if (at == to.at && entry == to.switch_port) {
        carried_.push_back({fabric_.channel_to(to), amount});
        return true;
    }
    std::span<const Port> ports =
        tables_.groups != nullptr ? tables_.groups->at(at, lid) : std::span<const Port>();
    if (ports.empty()) ports = {&entry, 1};
    double all = 0;
    for (const Port port : ports) {
        if (raw(port) > fabric_.switches()[at].port_count || gbps_[fabric_.channel_id(at, port)] == 0)
            return false;
        all += gbps_[fabric_.channel_id(at, port)];
    }
    for (const Port port : ports) {
        const ChannelId channel = fabric_.channel_id(at, port);
        const double part = amount * (gbps_[channel] / all);
        carried_.push_back({channel, part});
        arrive(fabric_.channels()[channel].to, part);
    }
    return true;
}

bool Spreader::spread(Lid lid, std::span<const Inflow> inflows) {
    carried_.clear();
    for (const Inflow& inflow : inflows) arrive(inflow.at, inflow.amount);
    bool arrives = true;
    for (unsigned cables = 2; !reached_.empty(); ++cables) {
        underway_.clear();
        for (const SwitchId at : reached_) underway_.push_back({at, std::exchange(arrived_[at], 0)});
        reached_.clear();
        if (!arrives || cables > kMaxHops) return false;
        for (const Inflow& each : underway_)
            arrives = arrives && (each.amount == 0 || pass_on(each.at, each.amount, lid));
    }
    return arrives;
}

std::vector<double> spread_load(const Fabric& fabric, const Tables& tables) {
    // The LIDs of one switch that share a column load the cables alike, so one stands for them.
    std::map<std::pair<SwitchId, std::uint32_t>, std::pair<Lid, double>> alike;
    for (const EndpointId id : fabric.hosts()) {
        const Endpoint& to = fabric.endpoints()[id];
        for (unsigned offset = 0; offset < to.lid_count; ++offset) {
            auto& [lid, hosts] = alike[{to.at, tables.adaptive->column_of[raw(to.lid_at(offset))]}];
            lid = to.lid_at(offset);
            hosts += 1.0 / to.lid_count;
        }
    }
    const std::vector<unsigned> senders = analysis::addressed_hosts(fabric);
    Spreader spreader(fabric, tables);
    std::vector<double> load(fabric.channels().size());
    std::vector<Spreader::Inflow> inflows;
    for (const auto& [place, receivers] : alike) {
        inflows.clear();
        for (SwitchId at{0}; at < senders.size(); ++at) {
            if (senders[at] > 0 &&
                fabric.switches()[at].component == fabric.switches()[place.first].component)
                inflows.push_back({at, senders[at] * receivers.second});
        }
        if (!spreader.spread(receivers.first, inflows)) continue;
        for (const auto& [channel, pairs] : spreader.carried()) {
            if (fabric.channels()[channel].joins_switches()) load[channel] += pairs;
        }
    }
    // So that loads which are equal but for rounding compare as equal.
    constexpr double kFinest = 1 << 20;
    for (double& pairs : load) pairs = std::round(pairs * kFinest) / kFinest;
    return load;
}

}  // namespace ibweave
