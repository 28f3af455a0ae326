#include "analysis/diff/diff.h"

#include <algorithm>
#include <map>

#include "analysis/verify/route_tree.h"

namespace ibweave {
namespace analysis {
namespace {

bool known_and_different(const std::vector<PortArbitration>& before, std::size_t was,
                         const std::vector<PortArbitration>& after, std::size_t is) {
    const auto known = [](const auto& all, std::size_t id) {
        return id < all.size() && all[id] != PortArbitration{};
    };
    return known(before, was) && known(after, is) && before[was] != after[is];
}

class Comparison {
public:
    Comparison(const DiffSide& before, const DiffSide& after)
        : before_(before),
          after_(after),
          was_(after.fabric, before.fabric),
          now_(before.fabric, after.fabric) {
        for (const EndpointId host : after.fabric.hosts()) {
            const EndpointId old = was_.endpoints[host];
            if (old == kNone || !before.fabric.endpoints()[old].is_host()) continue;
            const Endpoint &then = before.fabric.endpoints()[old], &is = after.fabric.endpoints()[host];
            if (then.lid_count == 0 || is.lid_count == 0) continue;
            hosts_.push_back({then, is, was_.channels[after.fabric.channel_to(is)] == kNone});
        }
    }

    TablesDiff run() {
        diff_.fabric = diff_fabrics(before_.fabric, after_.fabric);
        compare_entries();
        for (ChannelId out{0}; out < was_.channels.size(); ++out) compare_vl_tables(out);
        for (const ChangeCounts& counts : diff_.by_switch) diff_.changed += counts;
        compare_routes();
        if (before_.tables.path_sl || after_.tables.path_sl) compare_path_sls();
        if (before_.tables.adaptive || after_.tables.adaptive) compare_groups();
        if (before_.tables.partitions && after_.tables.partitions) compare_partitions();
        compare_multicast();
        diff_.transition_loop =
            find_credit_loop(after_.fabric, [&](Grain grain) { return joint_waits(grain); });
        return std::move(diff_);
    }

private:
    struct SharedHost {
        Endpoint before, after;
        bool moved = false;
    };

    void compare_entries() {
        const EntryDiff entries(before_.fabric, before_.tables.unicast, after_.fabric, after_.tables.unicast);
        for (SwitchId at{0}; at < was_.switches.size(); ++at) diff_.by_switch.push_back(entries.counts(at));
        diff_.entries_compared = entries.entries_compared();
        diff_.blocks_compared = entries.blocks_compared();
    }

    void compare_vl_tables(ChannelId out) {
        const Channel& channel = after_.fabric.channels()[out];
        const ChannelId old = was_.channels[out];
        if (old == kNone || channel.cable == kNone) return;
        const Tables &then = before_.tables, &now = after_.tables;
        ChangeCounts& counts = diff_.by_switch[channel.from];
        for (const Channel& in : after_.fabric.ports(channel.from)) {
            const bool in_use = in.port != channel.port && (in.cable != kNone || in.endpoint != kNone);
            if (!in_use || was_.channels[after_.fabric.channel_id(in.from, in.port)] == kNone) continue;
            counts.sl2vl_maps += then.sl2vl.turn(in.port, old) != now.sl2vl.turn(in.port, out);
        }
        counts.arbitration +=
            known_and_different(then.arbitration.by_channel, old, now.arbitration.by_channel, out);
        const EndpointId adapter = before_.fabric.channels()[old].endpoint;
        if (channel.endpoint == kNone || adapter == kNone) return;
        counts.sl2vl_maps += then.sl2vl.injection(adapter) != now.sl2vl.injection(channel.endpoint);
        counts.arbitration += known_and_different(then.arbitration.by_endpoint, adapter,
                                                  now.arbitration.by_endpoint, channel.endpoint);
    }

    // Sets `rerouted` for each switch whose route differs between the two trees.
    void mark_rerouted(const RouteTree& then, const RouteTree& now,
                       std::vector<std::uint8_t>& rerouted) const {
        std::vector<std::uint8_t> differs(rerouted.size());
        for (const std::uint16_t at : now.arriving()) {
            const SwitchId old = was_.switches[at];
            differs[at] = old == kNone || was_.channels[now.step(at).channel] != then.step(old).channel ||
                          (now.depth(at) > 0 && differs[now.step(at).next] != 0);
        }
        for (SwitchId at{0}; at < rerouted.size(); ++at) {
            const SwitchId old = was_.switches[at];
            rerouted[at] |= now.arrives(at) ? differs[at] : old != kNone && then.arrives(old);
        }
    }

    // The hosts that were on one switch, and are on one.
    struct Sources {
        std::pair<SwitchId, SwitchId> switches;
        unsigned count = 0;
        bool arrived = true, arrives = true;
    };

    std::vector<Sources> sources_by_switches() const {
        std::map<std::pair<SwitchId, SwitchId>, unsigned> counts;
        for (const SharedHost& host : hosts_) ++counts[{host.before.at, host.after.at}];
        std::vector<Sources> all;
        all.reserve(counts.size());
        for (const auto& [switches, count] : counts) all.push_back({switches, count});
        return all;
    }

    void count_lost_and_restored(const SharedHost& to, std::vector<Sources>& all) {
        for (Sources& sources : all) {
            const unsigned pairs = sources.count - (sources.switches == std::pair(to.before.at, to.after.at));
            if (sources.arrived != sources.arrives)
                (sources.arrived ? diff_.host_pairs_lost : diff_.host_pairs_restored) += pairs;
            sources.arrived = sources.arrives = true;
        }
    }

    void compare_routes() {
        std::vector<Sources> by_switches = sources_by_switches();
        std::vector<unsigned> staying(was_.switches.size());
        std::uint64_t moved = 0;
        for (const SharedHost& host : hosts_) {
            moved += host.moved;
            staying[host.after.at] += !host.moved;
        }
        RouteTree then(before_.fabric, before_.tables.unicast), now(after_.fabric, after_.tables.unicast);
        for (const SharedHost& to : hosts_) {
            std::vector<std::uint8_t> rerouted(staying.size(), to.moved);
            for (unsigned offset = 0; offset < std::min(to.before.lid_count, to.after.lid_count); ++offset) {
                then.follow(to.before.lid_at(offset));
                now.follow(to.after.lid_at(offset));
                mark_rerouted(then, now, rerouted);
                for (Sources& from : by_switches) {
                    from.arrived &= then.arrives(from.switches.first);
                    from.arrives &= now.arrives(from.switches.second);
                }
            }
            count_lost_and_restored(to, by_switches);
            std::uint64_t sources = moved;
            for (SwitchId at{0}; at < staying.size(); ++at) sources += rerouted[at] * staying[at];
            diff_.host_pairs_rerouted += sources - rerouted[to.after.at];  // less the destination itself
            diff_.host_pairs_compared += hosts_.size() - 1;
        }
    }

    void compare_path_sls() {
        const auto sl = [](const PathSls& sls, Lid from, Lid to) { return sls ? sls(from, to) : Sl{0}; };
        for (const SharedHost& from : hosts_) {
            for (const SharedHost& to : hosts_) {
                diff_.path_sls_changed +=
                    &from != &to && sl(before_.tables.path_sl, from.before.lid, to.before.lid) !=
                                        sl(after_.tables.path_sl, from.after.lid, to.after.lid);
            }
        }
    }

    void compare_groups() {
        const auto choice = [](const Tables& tables, SwitchId at, Lid lid) {
            const std::span<const Port> ports =
                tables.adaptive ? tables.adaptive->at(at, lid) : std::span<const Port>();
            return ports.first(ports.size() > 1 ? ports.size() : 0);
        };
        for (unsigned number = 1; number < was_.lids.size(); ++number) {
            const auto lid = static_cast<Lid>(number);
            for (SwitchId at{0}; was_.lid(lid) != kNoLid && at < was_.switches.size(); ++at) {
                if (was_.switches[at] == kNone) continue;
                diff_.groups_changed += !std::ranges::equal(
                    choice(before_.tables, was_.switches[at], was_.lid(lid)), choice(after_.tables, at, lid));
            }
        }
    }

    void compare_partitions() {
        for (const EndpointId host : after_.fabric.hosts()) {
            if (was_.endpoints[host] == kNone) continue;
            const Memberships &then = before_.tables.partitions->of[was_.endpoints[host]],
                              &now = after_.tables.partitions->of[host];
            diff_.pkey_tables_changed += !then.empty() && !now.empty() && then != now;
        }
    }

    void compare_multicast() {
        MulticastTables unmatched = after_.tables.multicast;
        for (auto [group, ports] : before_.tables.multicast) {
            for (ChannelId& port : ports) port = now_.ports[port];
            const auto match = unmatched.extract(group);
            if (match.empty() || match.mapped() != ports) diff_.multicast_changed.push_back(group);
        }
        for (const auto& [group, ports] : unmatched) diff_.multicast_changed.push_back(group);
        std::sort(diff_.multicast_changed.begin(), diff_.multicast_changed.end());
    }

    // Old turns count only where both their cables are still there.
    std::vector<Wait> joint_waits(Grain grain) const {
        const auto renumbered = [&](std::uint32_t number) -> std::uint32_t {
            if (grain == Grain::Channels) return now_.channels[number];
            const ChannelVl channel_vl = numbered_channel_vl(number);
            const ChannelId channel = now_.channels[channel_vl.channel];
            return channel == kNone ? kNone : channel_vl_number({channel, channel_vl.vl});
        };
        std::vector<Wait> waits = after_.verdict.turns->waits(after_.fabric, kHostTraffic, grain);
        for (const Wait& old : before_.verdict.turns->waits(before_.fabric, kHostTraffic, grain)) {
            const Wait wait{renumbered(old.holder), renumbered(old.wanted)};
            if (wait.holder != kNone && wait.wanted != kNone) waits.push_back(wait);
        }
        return waits;
    }

    const DiffSide &before_, &after_;
    FabricMatch was_, now_;
    std::vector<SharedHost> hosts_;
    TablesDiff diff_;
};

}  // namespace
}  // namespace analysis

TablesDiff diff_tables(const DiffSide& before, const DiffSide& after) {
    return analysis::Comparison(before, after).run();
}

}  // namespace ibweave
