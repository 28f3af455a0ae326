#include "manager/multicast_trees.h"

#include <algorithm>
#include <utility>

#include "analysis/verify/multicast_check.h"
#include "routing/repair/fixed_switches.h"

namespace ibweave {
namespace {

void keep_only(std::vector<ChannelId>& ports, const std::vector<ChannelId>& allowed) {
    std::erase_if(ports, [&](ChannelId id) { return !std::ranges::binary_search(allowed, id); });
}

}  // namespace

MulticastTables MulticastTrees::carried_to(const Fabric& fabric, const MulticastTables& trees) const {
    MulticastTables carried = trees;
    if (trees.empty()) return carried;
    const FabricMatch is(routed_->fabric, fabric);
    for (auto& [group, ports] : carried) {
        for (ChannelId& port : ports) port = is.ports[port];
        std::erase(ports, ChannelId{kNone});
    }
    return carried;
}

std::vector<SwitchId> MulticastTrees::stale_in(const Fabric& fabric) const {
    std::vector<SwitchId> switches;
    for (const Guid guid : stale_) {
        if (const SwitchId at = fabric.find_switch(guid); at != kNone) switches.push_back(at);
    }
    return switches;
}

void MulticastTrees::describe(const Fabric& fabric, InForce& held) const {
    held.tables.multicast = carried_to(fabric, held_);
    held.hindrances.stale = stale_in(fabric);
    for (auto& [group, ports] : held.tables.multicast) add_ports_of_strangers(fabric, ports);
}

void MulticastTrees::adopt(std::shared_ptr<const RoutedFabric> routed, const Hindrances& hindrances,
                           Growth growth) {
    hindrances_ = hindrances;
    may_join_.clear();
    out_of_reach_.clear();
    if (routed != routed_) {
        built_ = carried_to(routed->fabric, built_);
        held_ = carried_to(routed->fabric, held_);
        turns_.reset();
    }
    routed_ = std::move(routed);
    growth_ = growth;
    are_grown_ = false;
    for (std::set<Guid>* switches : {&stale_, &deaf_, &strangers_})
        std::erase_if(*switches, [&](Guid guid) { return routed_->fabric.find_switch(guid) == kNone; });
}

bool MulticastTrees::stays(ChannelId branch) const {
    return growth_ == Growth::Any ||
           (growth_ == Growth::None && routed_->routing.backbone.has(routed_->fabric, branch));
}

std::vector<ChannelId> MulticastTrees::ports_in_force() const {
    const auto& channels = routed_->fabric.channels();
    std::vector<bool> is_held(channels.size());
    for (const auto& [group, ports] : held_) {
        for (const ChannelId id : ports) is_held[id] = true;
    }
    std::vector<ChannelId> ports;
    for (ChannelId id{0}; id < channels.size(); ++id) {
        if (is_held[id]) ports.push_back(id);
    }
    if (std::ranges::none_of(ports, [&](ChannelId id) { return channels[id].joins_switches(); }))
        ports.clear();
    return ports;
}

bool MulticastTrees::must_be_cut() const {
    if (growth_ == Growth::Any) return false;
    const std::vector<SwitchId> stale = stale_in(routed_->fabric);
    // A switch that has missed its trees once has most likely only lost its directed route.
    return has_strangers() || stale_ != deaf_ || std::ranges::any_of(held_, [&](const auto& tree) {
               std::vector<ChannelId> left = tree.second;
               cut_back(
                   routed_->fabric, left, [&](ChannelId id) { return stays(id); }, stale);
               return left != tree.second;
           });
}

// The verdict knows neither the entries in doubt nor the routes that a fixed switch drops. The check of plans
// does.
bool MulticastTrees::try_room_for(const std::vector<EndpointId>& members) {
    const Fabric& fabric = routed_->fabric;
    const Routing& routing = routed_->routing;
    std::vector<ChannelId> ports = routing.backbone.ports_for(fabric, members);
    add_ports_of_strangers(fabric, ports);
    add_stuck_ports(fabric, held_, {.fixed = hindrances_.fixed, .stale = stale_in(fabric)}, ports);
    const Tables tables{routing.tables.unicast, routing.tables.sl2vl, {{kNoLid, ports}}};
    if (!check_plan({fabric, tables, tables, hindrances_}, {{{Stage::Kind::Move}}}).fault.empty())
        return false;
    for (const EndpointId id : members) may_join_[id] = true;
    checked_ports_ = std::move(ports);
    return true;
}

// Each tree is a part of that of all members, so one check serves all groups.
void MulticastTrees::find_who_may_join() {
    const Fabric& fabric = routed_->fabric;
    const bool is_unhindered = hindrances_.fixed.empty() && stale_.empty();
    // The backbone of surviving routes is in pieces, which the check cannot take. So beside the unknown trees
    // of another master they get none.
    const bool meets_strangers =
        std::ranges::any_of(stale_, [&](Guid guid) { return strangers_.contains(guid); });
    may_join_.assign(fabric.endpoints().size(), routed_->is_refused ? !meets_strangers : is_unhindered);
    checked_ports_.reset();
    if (!is_unhindered && !routed_->is_refused && !try_room_for(fabric.hosts()))
        try_room_for(hosts_in_the_main_part(fabric, routed_->routing.state.avoided));
}

std::vector<ChannelId> MulticastTrees::whole_tree(Lid group, const std::vector<EndpointId>& members) {
    const Fabric& fabric = routed_->fabric;
    const Routing& routing = routed_->routing;
    std::vector<ChannelId> ports;
    // The backbone of surviving routes may be in pieces.
    for (const std::vector<EndpointId>& joined : routing.backbone.split(fabric, members)) {
        const std::vector<ChannelId> tree = routing.backbone.ports_for(fabric, joined);
        if (tree.size() < 2) continue;
        if (!turns_) turns_ = *routing.verdict.turns;
        // Beside another engine's credit loop every tree would fail, and the alarm is raised already.
        const bool is_beyond_help = routing.is_given && !routing.verdict.hosts.credit_loop.empty();
        const TrafficVerdict verdict =
            is_beyond_help ? TrafficVerdict{} : admit_multicast(fabric, *turns_, group, tree);
        if (!verdict.sound()) {
            throw Error("the tree of group {:#x} failed its check: {}; use the engine updown", raw(group),
                        verdict.problems.empty() ? "it would close a credit loop" : verdict.problems.front());
        }
        add_ports(ports, tree);
    }
    return ports;
}

// Of a stranger that is stale, any port may be in any group.
void MulticastTrees::add_ports_of_strangers(const Fabric& fabric, std::vector<ChannelId>& ports) const {
    for (const SwitchId at : stale_in(fabric)) {
        if (!strangers_.contains(fabric.switches()[at].guid)) continue;
        for (const Channel& port : fabric.ports(at))
            add_ports(ports, std::array{fabric.channel_id(at, port.port)});
    }
}

void MulticastTrees::add_stale_ports(Lid group, std::vector<ChannelId>& ports) const {
    const Fabric& fabric = routed_->fabric;
    add_ports_of_strangers(fabric, ports);
    if (!held_.contains(group)) return;
    for (const SwitchId at : stale_in(fabric)) add_ports(ports, group_ports_at(fabric, held_.at(group), at));
}

std::vector<ChannelId> MulticastTrees::build(Lid group, const std::vector<Guid>& members) {
    if (!routed_) throw Error("no unicast tables are installed; see the refusal above");
    const Fabric& fabric = routed_->fabric;
    if (may_join_.empty()) find_who_may_join();
    std::vector<EndpointId> ends;
    for (const Guid member : members) {
        const EndpointId id = fabric.find_endpoint(member);
        if (id != kNone && may_join_[id] &&
            !out_of_reach_.contains(fabric.switches()[fabric.endpoints()[id].at].guid))
            ends.push_back(id);
    }
    built_[group].clear();
    std::vector<ChannelId> ports = whole_tree(group, ends);
    if (checked_ports_) keep_only(ports, *checked_ports_);
    if (growth_ != Growth::Any) keep_only(ports, held_[group]);
    std::vector<ChannelId> allowed = ports;
    add_stale_ports(group, allowed);
    cut_back(
        fabric, allowed, [&](ChannelId id) { return stays(id); }, stale_in(fabric));
    keep_only(ports, allowed);
    add_ports(held_[group], ports);
    return built_[group] = ports;
}

void MulticastTrees::note_sent(const std::vector<Lid>& groups, const std::vector<Guid>& silent,
                               bool has_erased) {
    if (!routed_) return;
    const std::set<Lid> alive(groups.begin(), groups.end());
    std::erase_if(built_, [&](const auto& tree) { return !alive.contains(tree.first); });
    if (has_erased) {
        deaf_ = std::exchange(stale_, {silent.begin(), silent.end()});
        std::erase_if(strangers_, [&](Guid guid) { return !stale_.contains(guid); });
    } else {
        // OpenSM may have had nothing to send to a stranger.
        std::erase_if(stale_, [&](Guid guid) { return !strangers_.contains(guid); });
    }
    std::erase_if(deaf_, [&](Guid guid) { return !stale_.contains(guid); });
    const MulticastTables before = std::exchange(held_, built_);
    for (const SwitchId at : stale_in(routed_->fabric)) {
        for (const auto& [group, ports] : before)
            add_ports(held_[group], group_ports_at(routed_->fabric, ports, at));
    }
    // One that is only cut off keeps its trees.
    strangers_.merge(std::exchange(out_of_reach_, {}));
    are_grown_ = growth_ == Growth::Any && (has_erased || stale_.empty());
}

}  // namespace ibweave
