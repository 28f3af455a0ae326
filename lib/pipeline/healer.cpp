#include "pipeline/healer.h"

#include <algorithm>

#include "analysis/diff/healing_check.h"
#include "routing/healing/rooted_rule.h"

namespace ibweave {
namespace {

void keep_turns_of_trees(const Fabric& fabric, std::span<const ChannelId> ports, TurnOrder& order) {
    for (const ChannelId in : ports) {
        const Channel& channel = fabric.channels()[in];
        if (!channel.joins_switches()) continue;
        for (const ChannelId out : group_ports_at(fabric, ports, channel.to)) {
            if (out != channel.reverse) order.keep(in, out);
        }
    }
}

}  // namespace

bool Healer::can_heal(const RoutedFabric& routed) {
    const Fabric& fabric = routed.fabric;
    const Verdict& verdict = routed.routing.verdict;
    if (routed.is_refused || fabric.switches().empty() || !verdict.hosts.sound() ||
        verdict.management.looping_pairs > 0)
        return false;
    const SwitchGraph graph = SwitchGraph::usable(fabric);
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        if (verdict.load[id] > 0 && graph.target(id) == kNone) return false;
    }
    return true;
}

Healer::Healer(std::shared_ptr<const RoutedFabric> routed)
    : routed_(std::move(routed)),
      graph_(SwitchGraph::usable(routed_->fabric)),
      order_(graph_, widest_rule()) {
    const analysis::Traffic bound =
        widest_rule().binds_management ? analysis::kAllTraffic : analysis::kHostTraffic;
    for (const analysis::Wait wait :
         routed_->routing.verdict.turns->waits(routed_->fabric, bound, analysis::Grain::Channels))
        order_.keep(ChannelId(wait.holder), ChannelId(wait.wanted));
}

const TurnRule& Healer::widest_rule() const {
    const TurnRule& rule = routed_->routing.state.rule;
    return rule.wider_for_multicast ? *rule.wider_for_multicast : rule;
}

std::vector<bool> Healer::dead_channels(const std::vector<CableId>& dead) const {
    std::vector<bool> is_dead;
    for (const Channel& channel : routed_->fabric.channels())
        is_dead.push_back(std::ranges::binary_search(dead, channel.cable));
    return is_dead;
}

Fabric Healer::fabric_without(const std::vector<CableId>& dead) const {
    return Fabric(without(routed_->fabric.plan(), {}, dead));
}

std::optional<Cure> Healer::cure_beside(const std::vector<CableId>& dead,
                                        std::span<const ChannelId> multicast) const {
    const Routing& routing = routed_->routing;
    std::optional<TurnOrder> with_trees;
    if (!multicast.empty()) keep_turns_of_trees(routed_->fabric, multicast, with_trees.emplace(order_));
    std::optional<HealedRoutes> healed = heal_routes({graph_, routing.tables.unicast, routing.verdict.load,
                                                      routing.state.rule, with_trees ? *with_trees : order_},
                                                     dead_channels(dead));
    if (!healed) return std::nullopt;

    auto& [for_hosts, for_management, pairs] = healed->stages;
    Cure cure{dead, std::move(healed->is_gone), std::move(for_hosts),
              0,    std::move(pairs),           std::move(healed->order)};
    cure.host_stages = cure.stages.size();
    std::ranges::move(for_management, std::back_inserter(cure.stages));
    if (cure.order.widened_at().empty()) return cure;
    // Without a tree the next routing could not keep the rule, and might have to darken pairs to leave it.
    const Fabric left = fabric_without(dead);
    cure.rule = rule_with_a_tree(SwitchGraph::usable(left), cure.order, cure.order.binds_management());
    if (!cure.rule) return std::nullopt;
    return cure;
}

std::optional<Cure> Healer::unchecked_cure(std::vector<CableId> dead,
                                           std::span<const ChannelId> multicast) const {
    std::ranges::sort(dead);
    std::optional<Cure> cure = cure_beside(dead, multicast);
    if (cure || multicast.empty()) return cure;
    cure = cure_beside(dead, {});
    if (cure) cure->cuts_multicast = true;
    return cure;
}

Cure Healer::cure(std::vector<CableId> dead, std::span<const ChannelId> multicast) const {
    std::optional<Cure> cure = unchecked_cure(std::move(dead), multicast);
    if (!cure) throw Refusal("working routes are in the way of a repair");
    const Routing& routing = routed_->routing;
    cure->verdict =
        check_healing({routed_->fabric, routing.tables.unicast, *routing.verdict.turns, cure->dead,
                       cure->cuts_multicast ? std::span<const ChannelId>() : multicast},
                      cure->stages);
    if (!cure->verdict.fault.empty()) throw Refusal("the repair failed its check: {}", cure->verdict.fault);
    return std::move(*cure);
}

RoutedFabric Healer::after(const Cure& cure) const {
    RoutedFabric healed{fabric_without(cure.dead), routed_->engine, routed_->request, routed_->routing};
    Routing& routing = healed.routing;
    RoutingState& state = routing.state;
    routing.kept_previous = routing.is_intermediate = true;
    routing.update = {};

    Stage undoing;
    for (const Stage& stage : cure.stages) {
        stage.apply(routing.tables.unicast);
        for (const auto& [lid, port, at] : stage.writes)
            undoing.writes.push_back({lid, routed_->routing.tables.unicast.port(at, lid), at});
    }
    std::ranges::copy(state.undiverting.writes, std::back_inserter(undoing.writes));
    std::ranges::stable_sort(undoing.writes, {}, &EntryWrite::lid);
    state.undiverting = std::move(undoing);

    const SwitchGraph graph = SwitchGraph::usable(healed.fabric);
    state.rule = cure.rule ? *cure.rule : widest_rule();
    std::optional<MulticastBackbone> backbone = find_backbone(graph, state.rule);
    if (!backbone) {
        if (const std::optional<TurnRule> rooted = rule_with_a_tree(graph, cure.order, false))
            backbone.emplace(graph, *rooted);
    }
    routing.backbone =
        backbone ? std::move(*backbone)
                 : routing.backbone.carried(healed.fabric, FabricMatch(routed_->fabric, healed.fabric));
    routing.verdict = verify(healed.fabric, routing.tables, healed.request.options.threads);
    state.fingerprint = fingerprint(healed.fabric, routing.tables.unicast);
    return healed;
}

}  // namespace ibweave
