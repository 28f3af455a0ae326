#include "routing/repair/reroute.h"

#include <algorithm>
#include <numeric>

#include "fabric/fabric_match.h"
#include "fabric/parallel.h"
#include "routing/balance/lower_peak.h"
#include "routing/balance/rounds.h"
#include "routing/repair/tree_repair.h"
#include "routing/rules/fitted_order.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

class Rerouting {
public:
    Rerouting(const Problem& problem, const Solution& fresh, const PreviousRoutes& previous)
        : problem_(problem),
          graph_(problem.graph),
          fresh_(fresh),
          previous_(previous),
          detours_(fresh.strategy->paths == Paths::Detours),
          destinations_(problem.management),
          was_(problem.fabric(), previous.fabric, MatchKey::PortGuid),
          is_new_(problem.fabric().endpoints().size()) {
        for (const HostClass& hosts : problem.classes)
            destinations_.insert(destinations_.end(), hosts.begin(), hosts.end());
    }

    // Also a cable that is healthy or fast again.
    bool has_gained_a_cable() const {
        const SwitchGraph before = SwitchGraph::usable(previous_.fabric);
        const std::span<const Link> links = graph_.all_links();
        return std::any_of(links.begin(), links.end(), [&](const Link& link) {
            const SwitchId from = was_.switches[graph_.origin(link)];
            if (from == kNone || was_.switches[link.to] == kNone) return true;
            return next_switch(before, from, link.port) != was_.switches[link.to] ||
                   previous_.fabric.cable_of(before.channel(from, link.port)).rate.gbps() <
                       problem_.fabric().cable_of(link.channel).rate.gbps();
        });
    }

    // A destination that has moved, or has another LMC, counts as new.
    void carry_over() {
        old_ = was_.carry(previous_.tables);
        for (const Destination& to : destinations_) {
            const EndpointId was = was_.endpoints[to.endpoint];
            const Endpoint* before = was == kNone ? nullptr : &previous_.fabric.endpoints()[was];
            const Tree tree = old_.toward(to.lid);
            if (before == nullptr || before->lid_count != to.lid_count ||
                before->at != was_.switches[to.at]) {
                is_new_[to.endpoint] = true;
                std::ranges::fill(tree, kNoPort);
            } else {
                tree[to.at] = to.exit;
            }
        }
    }

    bool fresh_changes_nothing() const {
        return std::all_of(destinations_.begin(), destinations_.end(), [&](const Destination& to) {
            const ConstTree tree = old_.toward(to.lid);
            return is_new_[to.endpoint] ||
                   std::equal(tree.begin(), tree.end(), fresh_.routes->tables.toward(to.lid).begin());
        });
    }

    // Under the rule that the most previous entries obey.
    Solution adopt_rule(const std::vector<Strategy>& strategies) const {
        Solution best{
            fresh_.strategy, std::make_unique<Routes>(*fresh_.routes), fresh_.backbone, {}, fresh_.bound};
        std::size_t fewest = illegal_entries(best.routes->rule);
        const auto consider = [&](TurnRule rule) {
            const std::size_t illegal = illegal_entries(rule);
            if (illegal >= fewest) return;
            try {
                MulticastBackbone backbone(graph_, rule);
                best.routes = std::make_unique<Routes>(problem_, std::move(rule));
                best.backbone = std::move(backbone);
                fewest = illegal;
            } catch (const Mismatch&) {
                return;
            }
        };
        for (const Strategy& strategy : strategies) {
            if (fewest > 0) consider(strategy.rule());
        }
        for (const bool free_first_hop : {false, true}) {
            if (fewest == 0 || (free_first_hop && fresh_.routes->rule.layer_count() == 1)) break;
            ForwardingTables arriving = old_;
            clear_unsound(arriving, nullptr);
            const TurnRule fitted = up_down_rule(
                graph_, fitted_order(problem_, arriving, free_first_hop, fresh_.routes->rule.growth_order));
            consider(free_first_hop ? with_free_first_hop(graph_, fitted) : fitted);
        }
        return best;
    }

    // False if the balance stays too far from that of the fresh routes.
    bool mend(Solution& solution, double threshold) const {
        Routes& routes = *solution.routes;
        routes.tables = old_;
        for (const Destination& to : destinations_) {
            if (!is_built_anew(to) && is_new_[to.endpoint]) {
                const ConstTree tree = fresh_.routes->tables.toward(to.lid);
                std::copy(tree.begin(), tree.end(), routes.tree(to).begin());
            }
        }
        clear_unsound(routes.tables, &routes.rule);
        Loads unused(graph_.channel_count());
        TreeRepair repair(routes, unused, false);
        for (const Destination& to : problem_.management) repair.mend(to, old_.toward(to.lid));
        return std::all_of(problem_.classes.begin(), problem_.classes.end(),
                           [&](const HostClass& hosts) { return mend_class(routes, hosts, threshold); });
    }

private:
    // The formula has a place for a new host; otherwise its tree is fitted to the present loads.
    bool is_built_anew(const Destination& to) const {
        return is_new_[to.endpoint] && !fresh_.strategy->formula &&
               problem_.fabric().endpoints()[to.endpoint].is_host();
    }

    bool mend_class(Routes& routes, const HostClass& hosts, double threshold) const {
        Loads loads = loads_of(routes, hosts);
        TreeRepair repair(routes, loads, detours_);
        HostClass added;
        for (const Destination& to : hosts) {
            if (is_built_anew(to)) {
                added.push_back(to);
            } else {
                repair.mend(to, old_.toward(to.lid));
            }
        }
        loads = loads_of(routes, hosts);
        add_destinations(routes, added, detours_, loads);

        const double fresh_peak = problem_.model.peak(loads_of(*fresh_.routes, hosts));
        // In a small fabric one route more or less is a large fraction, and no reason to move others.
        const unsigned one_route = problem_.demand.toward_all().heaviest;
        const double highest = std::max(threshold * fresh_peak, fresh_peak + one_route);
        PeakLimits limits{.good_enough = fresh_peak, .detours = detours_, .keep = &old_};
        if (lower_peak(routes, hosts, loads, limits).peak <= highest) return true;
        limits = {.good_enough = (fresh_peak + highest) / 2, .detours = detours_};
        return has_lost_a_route() && lower_peak(routes, hosts, loads, limits).peak <= highest;
    }

    bool has_lost_a_route() const {
        TreeAudit audit(graph_);
        return std::any_of(destinations_.begin(), destinations_.end(), [&](const Destination& to) {
            if (is_new_[to.endpoint]) return false;
            audit.inspect(old_.toward(to.lid), to.at, nullptr);
            return std::ranges::any_of(problem_.demand.toward(to).switches,
                                       [&](SwitchId at) { return !audit.is_sound(at); });
        });
    }

    std::size_t illegal_entries(const TurnRule& rule) const {
        const std::size_t stride = 1 + destinations_.size() * graph_.size() / problem_.budget.sampled_entries;
        TreeAudit audit(graph_);
        std::size_t illegal = 0;
        for (std::size_t i = 0; i < destinations_.size(); i += stride) {
            illegal += audit.inspect(old_.toward(destinations_[i].lid), destinations_[i].at, &rule);
        }
        return illegal;
    }

    void clear_unsound(ForwardingTables& tables, const TurnRule* rule) const {
        std::vector<TreeAudit> audits(worker_count(problem_.threads), TreeAudit(graph_));
        parallel_for(destinations_.size(), problem_.threads, [&](std::size_t i, unsigned worker) {
            const Tree tree = tables.toward(destinations_[i].lid);
            audits[worker].inspect(tree, destinations_[i].at, rule);
            audits[worker].clear_unsound(tree);
        });
    }

    const Problem& problem_;
    const SwitchGraph& graph_;
    const Solution& fresh_;
    const PreviousRoutes& previous_;
    bool detours_;
    std::vector<Destination> destinations_;
    FabricMatch was_;
    ForwardingTables old_;
    std::vector<bool> is_new_;  // by endpoint
};

}  // namespace

std::optional<Solution> reroute(const Problem& problem, const std::vector<Strategy>& strategies,
                                const Solution& fresh, const PreviousRoutes& previous, double threshold) {
    Rerouting rerouting(problem, fresh, previous);
    if (rerouting.has_gained_a_cable()) return std::nullopt;
    rerouting.carry_over();
    if (rerouting.fresh_changes_nothing()) return std::nullopt;
    Solution solution = rerouting.adopt_rule(strategies);
    if (!rerouting.mend(solution, threshold)) return std::nullopt;
    return solution;
}

}  // namespace ibweave
