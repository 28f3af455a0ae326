#include "pipeline/given_tables.h"

#include "analysis/verify/multicast_check.h"
#include "base/counts.h"
#include "fabric/names.h"
#include "pipeline/planning.h"
#include "routing/repair/implied_rule.h"
#include "routing/repair/tree_audit.h"
#include "routing/rules/carried_rule.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

using Use = GivenTables::Use;

constexpr auto kAnyGroup = static_cast<Lid>(kFirstMulticastLid);

// An entry that does not arrive serves nobody, and one that circles does harm.
ForwardingTables arriving_entries(const Fabric& fabric, ForwardingTables tables) {
    const SwitchGraph cabled = SwitchGraph::cabled(fabric);
    TreeAudit audit(cabled);
    for (std::size_t number = 1; number < tables.lid_count(); ++number) {
        const std::span<Port> tree = tables.toward(static_cast<Lid>(number));
        const EndpointId to = fabric.endpoint_of(static_cast<Lid>(number));
        if (to != kNone) audit.inspect(tree, fabric.endpoints()[to].at, nullptr);
        for (SwitchId at{0}; at < tree.size(); ++at) {
            if (to == kNone || !audit.is_sound(at)) tree[at] = kNoPort;
        }
    }
    return tables;
}

TurnRule engines_own_rule(const Setting& setting) {
    for (const Strategy& strategy : setting.proposal.strategies) {
        TurnRule rule = strategy.rule();
        if (has_a_multicast_tree(setting.problem.graph, rule)) return rule;
    }
    throw Mismatch("no rule has room for a multicast tree; please report this");
}

// The first that the routes between hosts obey. One that served before keeps the multicast trees as they are.
TurnRule rule_near(const Setting& setting, const GivenTables& given, const ForwardingTables& tables) {
    const Problem& problem = setting.problem;
    ForwardingTables to_hosts = tables;
    for (const Destination& to : problem.management) std::ranges::fill(to_hosts.toward(to.lid), kNoPort);
    const PreviousRoutes all_routes{problem.fabric(), tables}, host_routes{problem.fabric(), to_hosts};
    const OldRoutes all(problem, all_routes), old(problem, host_routes);
    const auto fits = [&](TurnRule& rule) {
        rule.binds_management &= all.illegal_entries(rule) == 0;
        return rule.layer_count() <= problem.layers && old.illegal_entries(rule) == 0 &&
               has_a_multicast_tree(problem.graph, rule);
    };
    for (const Previous* source : {given.origin, setting.previous}) {
        if (source == nullptr || source->state == nullptr) continue;
        TurnRule rule =
            carried(source->state->rule, problem.graph, FabricMatch(problem.fabric(), source->fabric));
        if (fits(rule)) return rule;
    }
    TurnRule own = engines_own_rule(setting);
    if (fits(own)) return own;
    return implied_rule(problem, old, own, Management::Ignored).value_or(std::move(own));
}

// Any group may come to span all hosts, so a tree that closes a loop is a fault of the tables.
bool has_room_for_multicast(const Fabric& fabric, const Routing& routing) {
    analysis::UsedTurns turns = *routing.verdict.turns;
    return !routing.verdict.hosts.credit_loop.empty() ||
           admit_multicast(fabric, turns, kAnyGroup, routing.backbone.ports_for(fabric, fabric.hosts()))
               .credit_loop.empty();
}

void note_loop_of_multicast(const Fabric& fabric, unsigned threads, Routing& routing) {
    routing.tables.multicast = {{kAnyGroup, routing.backbone.ports_for(fabric, fabric.hosts())}};
    routing.verdict = verify(fabric, routing.tables, threads);
    routing.warnings.emplace_back(
        "the unicast routes have no credit loop, but no multicast tree was found that closes none with them; "
        "use weave or updn");
}

void require_fit_to_restore(const Setting& setting, Routing& routing) {
    if (!routing.verdict.hosts.sound())
        throw Refusal("the tables do not serve the fabric as it is now: {}", first_fault(routing.verdict));
    for (ChannelId id{0}; id < routing.verdict.load.size(); ++id) {
        if (routing.verdict.load[id] > 0 && setting.problem.graph.target(id) == kNone)
            throw Refusal("the tables put traffic on {}, which is drained or suppressed; undrain it first",
                          port_name(setting.problem.fabric(), id));
    }
    if (setting.previous == nullptr) return;
    plan_change(setting, routing, Ways::Any);
    if (routing.update.verdict.dark_pairs > setting.request.allowed_dark_pairs)
        throw Refusal("{} would go dark on the way to the tables; give --allow-loss",
                      counted(routing.update.verdict.dark_pairs, "host pair"));
}

}  // namespace

Routing take_given(const Setting& setting, const GivenTables& given) {
    const Problem& problem = setting.problem;
    const Fabric& fabric = problem.fabric();
    const unsigned threads = setting.request.options.threads;
    Routing routing;
    if (given.use == Use::Observe) {
        routing.tables = given.tables;
        routing.verdict = verify(fabric, routing.tables, threads);
        routing.method = "its own routes, observed";
        routing.state.rule = rule_near(setting, given, given.tables.unicast);
        routing.is_given = true;
        return routing;
    }
    if (setting.in_force != nullptr && !setting.in_force->hindrances.fixed.empty())
        throw Refusal("{} takes no table; check the switch",
                      switch_name(fabric, setting.in_force->hindrances.fixed.front()));
    ForwardingTables tables = arriving_entries(fabric, given.tables.unicast);
    TurnRule rule = rule_near(setting, given, tables);
    MulticastBackbone backbone(problem.graph, rule);
    routing = Finishing(setting).finish_as_is(
        std::move(tables), std::move(rule), std::move(backbone),
        {given.use == Use::Guard ? "its own routes, guarded" : "restored tables"});
    routing.is_given = true;
    routing.warnings.clear();
    routing.state.is_kept = given.use == Use::Restore;
    const bool has_room = has_room_for_multicast(fabric, routing);
    if (given.use == Use::Guard && setting.previous != nullptr)
        plan_change(setting, routing,
                    routing.verdict.hosts.credit_loop.empty() ? Ways::Any : Ways::TowardUnsafe,
                    has_room ? Multicast::StaysIfSafe : Multicast::Cut);
    if (!has_room) note_loop_of_multicast(fabric, threads, routing);
    if (given.use == Use::Restore) require_fit_to_restore(setting, routing);
    return routing;
}

}  // namespace ibweave
