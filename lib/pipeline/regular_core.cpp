#include "pipeline/regular_core.h"

#include <algorithm>
#include <optional>

#include "graph/search.h"
#include "routing/balance/entry_mover.h"
#include "routing/balance/rounds.h"
#include "routing/balance/search_bound.h"
#include "routing/repair/tree_repair.h"
#include "routing/rules/carried_rule.h"
#include "routing/rules/completed_rule.h"
#include "topology/faults/peeling.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

std::vector<ChannelId> cables_outside(const Miscabling& faults) {
    std::vector<ChannelId> cables = faults.surplus;
    cables.insert(cables.end(), faults.disputed.begin(), faults.disputed.end());
    return cables;
}

class Core {
public:
    Core(const Problem& whole, const Miscabling& faults)
        : whole_(whole),
          peeled_(whole.fabric(), faults.stray_switches, cables_outside(faults)),
          in_core_(whole.fabric(), peeled_.core()),
          in_whole_(peeled_.core(), whole.fabric()),
          cabled_(SwitchGraph::cabled(peeled_.core())),
          problem_(peeled_.core(), whole.roles.matched(in_core_), whole.layers, whole.workers.count(),
                   whole.tuning, whole.budget) {}

    Survey survey(ShapeKind kind) const { return {cabled_, problem_, kind}; }

    // A stray takes the coordinates of the nearest switch that has any, for its hosts' numbers and SLs.
    Shape shape_of_whole(const Shape& own) const {
        Shape shape = peeled_.on_whole_fabric(own);
        if (shape.coordinates.empty()) return shape;
        std::vector<SwitchId> placed(in_whole_.switches.begin(), in_whole_.switches.end());
        breadth_first(SwitchGraph::cabled(whole_.fabric()), placed, [&](SwitchId from, SwitchId to) {
            if (!shape.coordinates[to].empty()) return Meeting::Pass;
            shape.coordinates[to] = shape.coordinates[from];
            return Meeting::Enter;
        });
        return shape;
    }

    TurnRule rule_for_whole(const TurnRule& rule) const {
        return completed(whole_.graph, carried(rule, whole_.graph, in_core_));
    }

    // The core's entries are the formula's. The others are fitted round the loads that those make.
    void apply(const Strategy& strategy, Routes& routes, const HostClass& hosts) const {
        Routes own(problem_, strategy.rule());
        with_own(hosts, [&](const HostClass& own_hosts) { strategy.formula(own, own_hosts); });
        TreeAudit audit(whole_.graph);
        HostClass kept, strays;
        for (const Destination& to : hosts) {
            const Tree tree = routes.tree(to);
            std::ranges::fill(tree, kNoPort);
            (in_core_.lid(to.lid) == kNoLid ? strays : kept).push_back(to);
            if (in_core_.lid(to.lid) == kNoLid) continue;
            const ConstTree entries = own.tables.toward(in_core_.lid(to.lid));
            for (SwitchId at{0}; at < entries.size(); ++at) tree[in_whole_.switches[at]] = entries[at];
            audit.inspect(tree, to.at, &routes.rule);
            audit.clear_unsound(tree);
        }
        Loads loads = loads_of(routes, kept);
        TreeRepair repair(routes, loads, false);
        for (const Destination& to : kept) repair.repair(to, routes.tree(to));
        loads = loads_of(routes, kept);
        add_destinations(routes, strays, false, loads);

        std::vector<Link> added;
        std::ranges::copy_if(whole_.graph.all_links(), std::back_inserter(added),
                             [&](const Link& link) { return in_core_.channels[link.channel] == kNone; });
        const double aim = search_bound(whole_, hosts, loads);
        const PeakLimits limits;
        EntryMover mover(routes, loads, limits);
        for (const Destination& to : hosts) mover.draw_onto(added, to, aim);
    }

    // The core's numbers, and then the strays' hosts.
    std::vector<EndpointId> number(const Proposal::Numbering& numbering, const HostClass& hosts) const {
        std::vector<EndpointId> order;
        with_own(hosts, [&](const HostClass& own_hosts) { order = numbering(own_hosts); });
        for (EndpointId& id : order) id = id == kNone ? id : in_whole_.endpoints[id];
        for (const Destination& to : hosts) {
            if (to.offset == 0 && in_core_.endpoints[to.endpoint] == kNone) order.push_back(to.endpoint);
        }
        return order;
    }

private:
    // Calls `use` with those of the hosts that the core has, if any: as one of its classes, where they are
    // that.
    template <class Use>
    void with_own(const HostClass& hosts, const Use& use) const {
        HostClass own;
        for (Destination to : hosts) {
            to.endpoint = in_core_.endpoints[to.endpoint];
            to.at = in_core_.switches[to.at];
            to.senders = kAllHosts;
            if (to.endpoint != kNone) own.push_back(to);
        }
        const auto same = std::ranges::find(problem_.classes, own);
        if (!own.empty()) use(same != problem_.classes.end() ? *same : own);
    }

    const Problem& whole_;
    Peeled peeled_;
    FabricMatch in_core_;
    FabricMatch in_whole_;
    SwitchGraph cabled_;
    Problem problem_;
};

Strategy extended(const std::shared_ptr<const Core>& core, Strategy strategy) {
    const auto for_whole = [&](const std::function<TurnRule()>& rule) {
        return [core, rule] { return core->rule_for_whole(rule()); };
    };
    if (strategy.formula) {
        strategy.formula = [core, own = strategy](Routes& routes, const HostClass& hosts) {
            core->apply(own, routes, hosts);
        };
    }
    strategy.name += " on the regular core";
    strategy.rule = for_whole(strategy.rule);
    for (std::function<TurnRule()>& rule : strategy.rule_variants) rule = for_whole(rule);
    return strategy;
}

std::optional<Proposal> propose_for_core(const Engine& engine, const Survey& survey, const Shape& shape) {
    const Miscabling& faults = shape.miscabling;
    if (shape.kind == ShapeKind::General || (faults.stray_switches.empty() && cables_outside(faults).empty()))
        return std::nullopt;
    const auto core = std::make_shared<const Core>(survey.problem, faults);
    try {
        const Survey of_core = core->survey(shape.kind);
        require_connected(of_core.cabled);
        Proposal proposal = engine.propose(of_core);
        proposal.shape = core->shape_of_whole(proposal.shape);
        for (Strategy& strategy : proposal.strategies) strategy = extended(core, std::move(strategy));
        if (proposal.number_hosts) {
            proposal.number_hosts = [core, own = proposal.number_hosts](const HostClass& hosts) {
                return core->number(own, hosts);
            };
        }
        return proposal;
    } catch (const Mismatch&) {
        return std::nullopt;
    }
}

}  // namespace

Proposal propose_round_core(const Engine& engine, const Survey& survey, const Shape& shape) {
    std::optional<Proposal> proposal = propose_for_core(engine, survey, shape);
    if (!proposal) return engine.propose(survey);
    std::vector<Strategy> for_whole;
    try {
        for_whole = engine.propose(survey).strategies;
    } catch (const Mismatch&) {
        return *proposal;
    }
    // What serves any graph does better with the whole in view, but is no likelier to win than on the core.
    std::vector<Strategy>& strategies = proposal->strategies;
    const auto general = std::ranges::find_if(strategies, &Strategy::serves_any_graph);
    for (Strategy& strategy : for_whole) {
        if (general != strategies.end())
            strategy.tried_above = std::max(strategy.tried_above, general->tried_above);
    }
    if (std::ranges::any_of(for_whole, &Strategy::serves_any_graph))
        std::erase_if(strategies, std::mem_fn(&Strategy::serves_any_graph));
    strategies.insert(strategies.end(), for_whole.begin(), for_whole.end());
    return *proposal;
}

}  // namespace ibweave
