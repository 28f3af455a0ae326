#include "routing/healing/healed_routes.h"

#include <algorithm>

namespace ibweave {
namespace {

// The turns that one destination adds may leave a later one no way. That one then goes first.
constexpr unsigned kMostHealingAttempts = 8;
// Turns looked at, for each link. Beyond that a sweep is about as quick.
constexpr std::size_t kHealingEffortPerLink = 2'000;

struct BrokenTree {
    Lid lid;
    std::vector<SwitchId> breaks;
};

// A drained cable keeps its switch, though only the sweep puts it back to use.
std::vector<bool> switches_gone(const Fabric& fabric, const std::vector<bool>& is_dead) {
    std::vector<bool> is_gone(fabric.switches().size(), true);
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& port = fabric.channels()[id];
        if (port.joins_switches() && port.to != port.from && !is_dead[id]) is_gone[port.to] = false;
    }
    return is_gone;
}

// It reads one entry for each LID and dead channel.
std::vector<BrokenTree> broken_trees(const SwitchGraph& graph, const ForwardingTables& tables,
                                     const std::vector<bool>& is_dead, const std::vector<bool>& is_gone) {
    const Fabric& fabric = graph.fabric();
    std::vector<std::pair<SwitchId, Port>> ends;
    for (const Link& link : graph.all_links()) {
        if (is_dead[link.channel] && !is_gone[link.to]) ends.emplace_back(link.to, link.peer_port);
    }
    std::vector<BrokenTree> trees;
    for (std::size_t number = 1; number < tables.lid_count(); ++number) {
        BrokenTree tree{static_cast<Lid>(number), {}};
        const EndpointId to = fabric.endpoint_of(tree.lid);
        if (to == kNone || is_gone[fabric.endpoints()[to].at]) continue;
        for (const auto& [at, port] : ends) {
            if (tables.toward(tree.lid)[at] == port) tree.breaks.push_back(at);
        }
        if (!tree.breaks.empty()) trees.push_back(std::move(tree));
    }
    return trees;
}

}  // namespace

std::optional<HealedRoutes> heal_routes(const QuietRoutes& routes, const std::vector<bool>& is_dead) {
    const SwitchGraph& graph = routes.graph;
    const std::vector<bool> is_gone = switches_gone(graph.fabric(), is_dead);
    std::vector<BrokenTree> trees = broken_trees(graph, routes.tables, is_dead, is_gone);
    std::size_t effort_left = kHealingEffortPerLink * graph.link_count();
    for (unsigned attempt = 0; attempt < kMostHealingAttempts; ++attempt) {
        HealedRoutes healed{{.pairs = std::vector<double>(graph.size())}, routes.order, is_gone};
        for (const Link& link : graph.all_links()) {
            if (is_dead[link.channel]) healed.order.close(link.channel);
        }
        const bool may_add_turns = attempt > 0;
        if (may_add_turns) healed.order.be_sparing(routes.rule);
        TreeHealer healer(graph, is_dead, healed.order, routes.load, may_add_turns);
        const auto stuck = std::ranges::find_if(trees, [&](const BrokenTree& tree) {
            return healed.order.effort() > effort_left ||
                   !healer.heal(tree.lid, routes.tables.toward(tree.lid), tree.breaks, healed.stages);
        });
        if (stuck == trees.end()) {
            for (std::vector<Stage>* stages : {&healed.stages.for_hosts, &healed.stages.for_management}) {
                for (Stage& stage : *stages) std::ranges::stable_sort(stage.writes, {}, &EntryWrite::lid);
            }
            return healed;
        }
        if ((may_add_turns && stuck == trees.begin()) || healed.order.effort() > effort_left) break;
        effort_left -= healed.order.effort();
        std::rotate(trees.begin(), stuck, stuck + 1);
    }
    return std::nullopt;
}

}  // namespace ibweave
