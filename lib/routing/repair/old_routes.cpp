#include "routing/repair/old_routes.h"

#include <algorithm>

#include "routing/repair/tree_audit.h"

namespace ibweave {

OldRoutes::OldRoutes(const Problem& problem, const PreviousRoutes& previous)
    : problem_(problem),
      previous_(previous),
      was_(problem.fabric(), previous.fabric),
      tables_(previous.installed != nullptr ? *previous.installed : was_.carry(previous.tables)),
      destinations_(problem.management),
      is_new_(tables_.lid_count()),
      gained_links_(find_gained_links()) {
    for (const HostClass& hosts : problem.classes)
        destinations_.insert(destinations_.end(), hosts.begin(), hosts.end());
    for (const Destination& to : destinations_) {
        if (leads_to(to)) {
            tables_.set(to.at, to.lid, to.exit);
            continue;
        }
        new_hosts_ += to.offset == 0 && problem.fabric().endpoints()[to.endpoint].is_host();
        is_new_[raw(to.lid)] = true;
    }
    for (std::size_t number = 0; number < tables_.lid_count(); ++number) {
        const auto lid = static_cast<Lid>(number);
        if (is_new_[number] || problem.fabric().endpoint_of(lid) == kNone)
            std::ranges::fill(tables_.toward(lid), kNoPort);
    }
}

bool OldRoutes::leads_to(const Destination& to) const {
    const ConstTree tree = tables_.toward(to.lid);
    return tree[to.at] == to.exit || std::ranges::any_of(problem_.graph.links(to.at), [&](const Link& link) {
               return tree[link.to] == link.peer_port;
           });
}

std::vector<Link> OldRoutes::find_gained_links() const {
    const SwitchGraph before = SwitchGraph::usable(previous_.fabric);
    std::vector<Link> gained;
    std::ranges::copy_if(problem_.graph.all_links(), std::back_inserter(gained), [&](const Link& link) {
        const ChannelId was = was_.ports[link.channel];
        if (was == kNone || was_.switches[link.to] == kNone || before.target(was) != was_.switches[link.to])
            return true;
        const auto is_back = [&](SwitchId at) {
            return std::ranges::binary_search(previous_.listening_again, at);
        };
        if (is_back(link.to) || is_back(problem_.graph.origin(link)) ||
            std::ranges::binary_search(previous_.coming_up, problem_.fabric().channels()[link.channel].cable))
            return true;
        const Cable &then = previous_.fabric.cable_of(was), &now = problem_.fabric().cable_of(link.channel);
        const bool was_routed_round = previous_.rule != nullptr && previous_.rule->rank(was, 0) == kClosed;
        return then.rate.gbps() < now.rate.gbps() || (was_routed_round && then.vls < now.vls);
    });
    return gained;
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
