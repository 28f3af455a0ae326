// A walk of every pair on every SL: slow, and obviously right.
#pragma once

#include <set>

#include "tests/analysis/routed.h"

namespace ibweave {

using OracleVl = std::pair<ChannelId, Vl>;
using OracleWaits = std::set<std::pair<OracleVl, OracleVl>>;
using SlChoice = std::function<std::vector<Sl>(const Endpoint&, Lid)>;

struct OracleTraffic {
    std::uint64_t lost = 0, looping = 0;
    bool blocked = false;
    std::set<std::pair<EndpointId, Guid>> lost_pairs;  // on any LID
    OracleWaits waits;
    std::set<Vl> vls;
};

class Oracle {
public:
    // Dropping an SL is a fault if it is SL 0, or if `all_needed`.
    Oracle(const Routed& routed, const SlChoice& sls, bool all_needed)
        : load(routed.fabric.channels().size()),
          fabric_(routed.fabric),
          tables_(routed.tables),
          all_needed_(all_needed) {
        for (EndpointId from{0}; from < fabric_.endpoints().size(); ++from) {
            for (const Endpoint& to : fabric_.endpoints()) {
                const Endpoint& source = fabric_.endpoints()[from];
                if (source.lid_count == 0 || &source == &to) continue;
                for (unsigned i = 0; i < to.lid_count; ++i)
                    walk(from, to, to.lid_at(i), sls(source, to.lid_at(i)));
            }
        }
        management.waits.insert(hosts.waits.begin(), hosts.waits.end());
    }

    OracleTraffic hosts, management;
    std::vector<double> load;

private:
    void walk(EndpointId from, const Endpoint& to, Lid lid, const std::vector<Sl>& sls) {
        const bool is_host = fabric_.endpoints()[from].is_host() && to.is_host();
        OracleTraffic& traffic = is_host ? hosts : management;
        std::vector<ChannelId> path;
        SwitchId at = fabric_.endpoints()[from].at;
        while (at != kNone && path.size() <= fabric_.switches().size()) {
            const Port port = tables_.unicast.port(at, lid);
            if (raw(port) > fabric_.switches()[at].port_count) break;
            path.push_back(fabric_.channel_id(at, port));
            at = fabric_.channel(at, port).to;
        }
        if (path.empty() || path.back() != fabric_.channel_to(to)) {
            ++traffic.lost;
            traffic.lost_pairs.emplace(from, to.guid);
            traffic.looping += path.size() > fabric_.switches().size() && at != kNone;
            return;
        }
        for (std::size_t i = 0; is_host && i + 1 < path.size(); ++i) load[path[i]] += 1.0 / to.lid_count;
        for (const Sl sl : sls) ride(from, path, sl, traffic);
    }

    void ride(EndpointId from, const std::vector<ChannelId>& path, Sl sl, OracleTraffic& traffic) const {
        const auto passes = [&](ChannelId channel, Vl vl) {
            if (fabric_.channels()[channel].cable == kNone || raw(vl) < fabric_.cable_of(channel).vls)
                return true;
            traffic.blocked |= vl != kDropVl || sl == Sl{0} || all_needed_;
            return false;
        };
        Port in = fabric_.endpoints()[from].switch_port;
        if (!passes(fabric_.channel_id(fabric_.endpoints()[from].at, in),
                    tables_.sl2vl.injection(from).vl(sl)))
            return;
        OracleVl held{kNone, Vl{}};
        for (const ChannelId out : path) {
            const OracleVl lane{out, tables_.sl2vl.turn(in, out).vl(sl)};
            if (!passes(out, lane.second) || out == path.back()) return;
            traffic.vls.insert(lane.second);
            if (held.first != kNone) traffic.waits.emplace(held, lane);
            held = lane;
            in = fabric_.channels()[out].peer_port;
        }
    }

    const Fabric& fabric_;
    const Tables& tables_;
    bool all_needed_;
};

inline bool oracle_has_cycle(OracleWaits waits) {
    for (std::size_t removed = 1; removed > 0;) {
        std::set<OracleVl> waiting;
        for (const auto& wait : waits) waiting.insert(wait.first);
        removed = std::erase_if(waits, [&](const auto& wait) { return !waiting.contains(wait.second); });
    }
    return !waits.empty();
}

}  // namespace ibweave
