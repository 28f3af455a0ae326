#include "routing/repair/old_routes.h"

#include <algorithm>

#include "routing/repair/tree_audit.h"
#include "routing/rules/carried_rule.h"

namespace ibweave {

OldRoutes::OldRoutes(const Problem& problem, const PreviousRoutes& previous)
    : problem_(problem),
      previous_(previous),
      was_(problem.fabric(), previous.fabric),
      tables_(was_.carry(previous.tables)),
      destinations_(problem.management),
      is_new_(problem.fabric().endpoints().size()),
      gained_links_(find_gained_links()) {
    for (const HostClass& hosts : problem.classes)
        destinations_.insert(destinations_.end(), hosts.begin(), hosts.end());
    for (const Destination& to : destinations_) {
        const EndpointId was = was_.endpoints[to.endpoint];
        const Endpoint* before = was == kNone ? nullptr : &previous.fabric.endpoints()[was];
        const Tree tree = tables_.toward(to.lid);
        if (before == nullptr || before->lid_count != to.lid_count || before->at != was_.switches[to.at]) {
            new_hosts_ += to.offset == 0 && problem.fabric().endpoints()[to.endpoint].is_host();
            is_new_[to.endpoint] = true;
            std::ranges::fill(tree, kNoPort);
        } else {
            tree[to.at] = to.exit;
        }
    }
}

std::optional<TurnRule> OldRoutes::rule() const {
    if (previous_.rule == nullptr || previous_.rule->layer_count() > problem_.layers) return std::nullopt;
    return carried(*previous_.rule, problem_.graph, was_);
}

std::vector<Link> OldRoutes::find_gained_links() const {
    const SwitchGraph before = SwitchGraph::usable(previous_.fabric);
    std::vector<Link> gained;
    std::ranges::copy_if(problem_.graph.all_links(), std::back_inserter(gained), [&](const Link& link) {
        const ChannelId was = was_.ports[link.channel];
        if (was == kNone || was_.switches[link.to] == kNone || before.target(was) != was_.switches[link.to])
            return true;
        const Cable &then = previous_.fabric.cable_of(was), &now = problem_.fabric().cable_of(link.channel);
        const bool was_routed_round = previous_.rule != nullptr && previous_.rule->rank(was, 0) == kClosed;
        return then.rate.gbps() < now.rate.gbps() || (was_routed_round && then.vls < now.vls);
    });
    return gained;
}

bool OldRoutes::has_lost_a_route() const {
    TreeAudit audit(problem_.graph);
    return std::ranges::any_of(destinations_, [&](const Destination& to) {
        if (is_new(to)) return false;
        audit.inspect(tables_.toward(to.lid), to.at, nullptr);
        return std::ranges::any_of(problem_.demand.toward_all().switches,
                                   [&](SwitchId at) { return !audit.is_sound(at); });
    });
}

bool OldRoutes::agrees_with(const ForwardingTables& other) const {
    return std::ranges::all_of(destinations_, [&](const Destination& to) {
        return is_new(to) || std::ranges::equal(tables_.toward(to.lid), other.toward(to.lid));
    });
}

std::size_t OldRoutes::stride() const {
    return 1 + destinations_.size() * problem_.graph.size() / problem_.tuning.reroute.sampled_entries;
}

std::size_t OldRoutes::illegal_entries(const TurnRule& rule) const {
    TreeAudit audit(problem_.graph);
    std::size_t illegal = 0;
    for (std::size_t i = 0; i < destinations_.size(); i += stride())
        illegal += audit.inspect(tables_.toward(destinations_[i].lid), destinations_[i].at, &rule);
    return illegal;
}

bool OldRoutes::has_other_layers(const TurnRule& rule) const {
    const SwitchGraph& graph = problem_.graph;
    return previous_.layer_of && std::ranges::any_of(graph.all_links(), [&](const Link& out) {
               return layer(Port{0}, out.channel) != rule.layer(out.channel, 0) ||
                      std::ranges::any_of(graph.links(graph.origin(out)), [&](const Link& in) {
                          return in.port != out.port && layer(in.port, out.channel) !=
                                                            rule.layer(out.channel, rule.arrival(in.reverse));
                      });
           });
}

void OldRoutes::clear_unsound(ForwardingTables& tables, const TurnRule* rule) const {
    std::vector<TreeAudit> audits(problem_.workers.count(), TreeAudit(problem_.graph));
    problem_.workers.for_each(destinations_.size(), [&](std::size_t i, unsigned worker) {
        const Tree tree = tables.toward(destinations_[i].lid);
        audits[worker].inspect(tree, destinations_[i].at, rule);
        audits[worker].clear_unsound(tree);
    });
}

}  // namespace ibweave
