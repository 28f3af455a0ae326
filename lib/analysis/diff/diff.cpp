#include "analysis/diff/diff.h"

#include <algorithm>
#include <set>

#include "analysis/verify/route_tree.h"

namespace ibweave {
namespace analysis {
namespace {

Port entry_of(const DiffSide& side, SwitchId at, Lid lid) {
    return lid == kNoLid ? kNoPort : side.tables.unicast.port(at, lid);
}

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
        diff_.by_switch.resize(after.fabric.switches().size());
        for (const EndpointId host : after.fabric.hosts()) {
            const EndpointId old = was_.endpoints[host];
            if (old == kNone || !before.fabric.endpoints()[old].is_host()) continue;
            const Endpoint &then = before.fabric.endpoints()[old], &is = after.fabric.endpoints()[host];
            if (then.lid_count == 0 || is.lid_count == 0) continue;
            hosts_.push_back(
                {then, is, was_.channels[after.fabric.channel_id(is.at, is.switch_port)] == kNone});
        }
    }

    TablesDiff run() {
        diff_.fabric = diff_fabrics(before_.fabric, after_.fabric);
        compare_entries();
        for (ChannelId out{0}; out < was_.channels.size(); ++out) compare_vl_tables(out);
        add_up();
        compare_routes();
        if (before_.tables.path_sl || after_.tables.path_sl) compare_path_sls();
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
        const std::size_t switches = was_.switches.size();
        const std::size_t shared = switches - std::count(was_.switches.begin(), was_.switches.end(), kNone);
        std::vector<bool> block_changed((kMaxUnicastLid / kLidsPerBlock + 1) * switches);
        std::set<std::size_t> blocks;
        for (const LidMatch& lids : match_lids(before_.fabric, after_.fabric)) {
            const bool both = lids.before != kNoLid && lids.after != kNoLid;
            const bool host =
                both && after_.fabric.endpoints()[after_.fabric.endpoint_of(lids.after)].is_host();
            const std::size_t block = raw(lids.after != kNoLid ? lids.after : lids.before) / kLidsPerBlock;
            blocks.insert(block);
            diff_.entries_compared += both ? shared : 0;
            for (SwitchId at{0}; at < switches; ++at) {
                const SwitchId old = was_.switches[at];
                if (old == kNone || entry_of(before_, old, lids.before) == entry_of(after_, at, lids.after))
                    continue;
                ChangeCounts& counts = diff_.by_switch[at];
                ++(both                   ? counts.entries
                   : lids.after != kNoLid ? counts.entries_added
                                          : counts.entries_removed);
                counts.host_entries += host;
                counts.blocks += !block_changed[block * switches + at];
                block_changed[block * switches + at] = true;
            }
        }
        diff_.blocks_compared = blocks.size() * shared;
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

    void add_up() {
        for (const ChangeCounts& counts : diff_.by_switch) {
            for (const auto field :
                 {&ChangeCounts::entries, &ChangeCounts::host_entries, &ChangeCounts::entries_added,
                  &ChangeCounts::entries_removed, &ChangeCounts::blocks, &ChangeCounts::sl2vl_maps,
                  &ChangeCounts::arbitration}) {
                diff_.changed.*field += counts.*field;
            }
        }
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

    void compare_routes() {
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
            }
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
    Counterparts was_, now_;
    std::vector<SharedHost> hosts_;
    TablesDiff diff_;
};

}  // namespace
}  // namespace analysis

TablesDiff diff_tables(const DiffSide& before, const DiffSide& after) {
    return analysis::Comparison(before, after).run();
}

std::vector<LidMatch> match_lids(const Fabric& before, const Fabric& after) {
    const std::vector<EndpointId> was = Counterparts(after, before).endpoints;
    std::vector<LidMatch> matches;
    std::vector<unsigned> matched(before.endpoints().size());
    for (EndpointId id{0}; id < was.size(); ++id) {
        const Endpoint& endpoint = after.endpoints()[id];
        for (unsigned offset = 0; offset < endpoint.lid_count; ++offset) {
            const bool had = was[id] != kNone && offset < before.endpoints()[was[id]].lid_count;
            matches.push_back(
                {had ? before.endpoints()[was[id]].lid_at(offset) : kNoLid, endpoint.lid_at(offset)});
            if (had) ++matched[was[id]];
        }
    }
    for (EndpointId id{0}; id < matched.size(); ++id) {
        const Endpoint& endpoint = before.endpoints()[id];
        for (unsigned offset = matched[id]; offset < endpoint.lid_count; ++offset) {
            matches.push_back({endpoint.lid_at(offset), kNoLid});
        }
    }
    return matches;
}

std::vector<EntryChange> entry_changes(const DiffSide& before, const DiffSide& after,
                                       const std::vector<LidMatch>& lids, SwitchId at) {
    const SwitchId old = before.fabric.find_switch(after.fabric.switches()[at].guid);
    std::vector<EntryChange> changes;
    for (const LidMatch& match : lids) {
        const EntryChange change{match, analysis::entry_of(before, old, match.before),
                                 analysis::entry_of(after, at, match.after)};
        if (change.before != change.after) changes.push_back(change);
    }
    return changes;
}

}  // namespace ibweave
