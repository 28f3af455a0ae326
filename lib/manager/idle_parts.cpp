#include "manager/idle_parts.h"

#include <algorithm>
#include <set>
#include <utility>

#include "fabric/names.h"

namespace ibweave {
namespace {

constexpr const char* kMarked = "the last master had marked it as drained";

// By cable: the entries that name one of its ends.
std::vector<std::size_t> entries_by_cable(const Fabric& fabric, const ForwardingTables& tables) {
    std::vector<std::size_t> counts(fabric.plan().cables.size());
    for (const Endpoint& to : fabric.endpoints()) {
        for (unsigned offset = 0; offset < to.lid_count; ++offset) {
            const std::span<const Port> tree = tables.toward(to.lid_at(offset));
            for (SwitchId at{0}; at < tree.size(); ++at) {
                if (raw(tree[at]) > fabric.switches()[at].port_count) continue;
                if (const Channel& out = fabric.channel(at, tree[at]); out.joins_switches())
                    ++counts[out.cable];
            }
        }
    }
    return counts;
}

// Between two switches with more cables than destinations, some cables are idle by chance.
bool has_parallel_with_room(const Fabric& fabric, const Channel& link,
                            const std::vector<std::size_t>& entries) {
    constexpr std::size_t kFewEntries = 4;
    std::size_t most = 0;
    for (const Channel& port : fabric.ports(link.from)) {
        if (port.to == link.to) most = std::max(most, entries[port.cable]);
    }
    return most > 0 && most <= kFewEntries;
}

std::vector<bool> idle_cables(const InForce& held, const Fabric& fabric, const std::vector<PortKey>& spare) {
    const std::vector<std::size_t> entries = entries_by_cable(fabric, held.tables.unicast);
    // A switch without a table tells nothing of its cables.
    const auto routes = [&](SwitchId at) {
        const Lid own = fabric.endpoints()[fabric.switches()[at].self].lid;
        return held.tables.unicast.port(at, own) == Port{0} && !held.hindrances.is_fixed(at);
    };
    std::vector<bool> is_idle(entries.size());
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& link = fabric.channels()[id];
        if (!link.joins_switches() || link.from >= link.to || entries[link.cable] > 0) continue;
        is_idle[link.cable] = fabric.cable_of(id).healthy && !held.is_new[id] && routes(link.from) &&
                              routes(link.to) && !std::ranges::binary_search(spare, key_of(fabric, id)) &&
                              !has_parallel_with_room(fabric, link, entries);
    }
    return is_idle;
}

// Each may leave a neighbour with one cable too.
std::vector<SwitchId> take_dead_ends(const Fabric& fabric, std::vector<bool>& is_idle) {
    std::vector<SwitchId> found;
    std::vector<bool> is_taken(is_idle.size());
    for (bool has_found = true; std::exchange(has_found, false);) {
        for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
            std::size_t idle = 0, in_use = 0;
            for (const Channel& port : fabric.ports(at)) {
                if (!port.joins_switches()) continue;
                idle += is_idle[port.cable];
                in_use += !is_idle[port.cable] && !is_taken[port.cable];
            }
            if (fabric.switches()[at].host_count > 0 || idle < 2 || in_use != 1) continue;
            for (const Channel& port : fabric.ports(at)) {
                if (port.joins_switches()) is_taken[port.cable] = true;
            }
            found.push_back(at);
            has_found = true;
        }
    }
    for (std::size_t cable = 0; cable < is_idle.size(); ++cable)
        is_idle[cable] = is_idle[cable] && !is_taken[cable];
    return found;
}

}  // namespace

std::vector<Drain> drains_shown_by(const InForce& held, const Fabric& fabric,
                                   const std::vector<PortKey>& spare, const Engine& engine,
                                   const Request& request) {
    std::vector<bool> is_idle = idle_cables(held, fabric, spare);
    if (std::ranges::count(is_idle, true) == 0) return {};
    const std::vector<std::size_t> wanted =
        entries_by_cable(fabric, route(fabric, engine, request).tables.unicast);
    std::vector<Drain> drains;
    const auto add = [&](const Part& part) {
        Drain drain = Drain::of(fabric, part, Drain::Source::Tables, "");
        const auto would_get_routes = [&](ChannelId id) { return wanted[fabric.channels()[id].cable] > 0; };
        drain.reason = "the tables in force kept off it when this manager took over";
        if (std::ranges::any_of(drain.channels_in(fabric), would_get_routes))
            drains.push_back(std::move(drain));
    };
    for (const SwitchId at : take_dead_ends(fabric, is_idle)) add({at});
    for (const Channel& link : fabric.channels()) {
        if (link.joins_switches() && link.from < link.to && is_idle[link.cable]) add({link.from, link.port});
    }
    return drains;
}

std::vector<Drain> drains_marked_in(const InForce& held, const Fabric& fabric, unsigned threads) {
    if (held.marked_as_drained.empty()) return {};
    const std::vector<double> load = verify(fabric, {held.tables.unicast}, threads).load;
    std::vector<Drain> drains;
    for (const PortKey& end : held.marked_as_drained) {
        const SwitchId at = fabric.find_switch(end.first);
        if (at == kNone || end.second == Port{0} || raw(end.second) > fabric.switches()[at].port_count)
            continue;
        const ChannelId id = fabric.channel_id(at, end.second);
        const Channel& port = fabric.channels()[id];
        if (port.cable != kNone && (!port.joins_switches() || load[id] + load[port.reverse] > 0)) continue;
        drains.push_back({.name = port_name(fabric, id),
                          .source = Drain::Source::Tables,
                          .reason = kMarked,
                          .places = {{.near = end}}});
    }
    return drains;
}

bool is_bare_mark(const Drain& drain) {
    return drain.source == Drain::Source::Tables && drain.places.size() == 1 &&
           !drain.places.front().joins_switches;
}

void add_marked_parts(const Fabric& fabric, const std::vector<ChannelId>& channels,
                      std::vector<Drain>& drains) {
    std::vector<bool> is_drained(fabric.plan().cables.size());
    const auto add = [&](const Part& part) {
        Drain drain = Drain::of(fabric, part, Drain::Source::Tables, "");
        drain.reason = kMarked;
        drains.push_back(std::move(drain));
    };
    for (const Drain& drain : drains) {
        for (const ChannelId id : drain.channels_in(fabric)) is_drained[fabric.channels()[id].cable] = true;
    }
    std::set<SwitchId> touched;
    for (const ChannelId id : channels) {
        const Channel& link = fabric.channels()[id];
        if (!link.joins_switches() || is_drained[link.cable]) continue;
        is_drained[link.cable] = true;
        touched.insert({link.from, link.to});
        add({link.from, link.port});
    }
    for (const SwitchId at : touched) {
        const auto is_in_use = [&](const Channel& port) {
            return port.joins_switches() && !is_drained[port.cable];
        };
        if (fabric.switches()[at].host_count > 0 || std::ranges::any_of(fabric.ports(at), is_in_use))
            continue;
        const Guid guid = fabric.switches()[at].guid;
        std::erase_if(drains, [&](const Drain& drain) {
            return drain.reason == kMarked && !drain.whole_switch &&
                   (drain.places.front().near.first == guid || drain.places.front().far.first == guid);
        });
        add({at});
    }
}

}  // namespace ibweave
