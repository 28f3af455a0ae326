#include "routing/traffic/fitting.h"

#include <algorithm>
#include <utility>

#include "routing/balance/lower_peak.h"
#include "routing/repair/tree_repair.h"
#include "routing/traffic/serving.h"

namespace ibweave {
namespace {

class Fitting {
public:
    Fitting(Routes& routes, Detours detours, const FittedBefore* before)
        : routes_(routes),
          problem_(*routes.problem),
          graph_(problem_.graph),
          patterns_(problem_.demand.known()),
          detours_(detours),
          before_(before),
          uniform_(routes.tables) {
        for (const HostClass& hosts : problem_.classes) uniform_loads_.push_back(loads_of(routes, hosts));
    }

    TrafficFit run() {
        bool has_changed = true;
        if (before_ != nullptr) {
            const OldRoutes old(problem_, before_->in_use);
            in_use_ = old.tables();
            old.clear_unsound(in_use_, &routes_.rule);
            const bool has_rebuilt = carry_over(old);
            has_changed = has_rebuilt || has_news() || before_->fit == nullptr || !old.gained_links().empty();
        }
        if (has_changed) {
            ForwardingTables pinned(problem_.fabric());
            for (const KnownTraffic& traffic : patterns_) serve_in_turn(traffic, pinned);
            level_uniform_load(pinned);
        }
        return {marks(), displaced()};
    }

private:
    bool is_running(const Inflow& inflow) const {
        return before_ != nullptr &&
               (before_->fit == nullptr || std::ranges::binary_search(before_->fit->served, inflow.mark));
    }

    bool has_news() const {
        return std::ranges::any_of(patterns_.front().sinks(), [&](const Sink& sink) {
            return !std::ranges::all_of(sink.inflows,
                                        [&](const Inflow& inflow) { return is_running(inflow); });
        });
    }

    // Sets the entries of `to` along the routes that `from` has for the inflow, unless they are set already.
    void copy_routes(const KnownTraffic& traffic, const Sink& sink, const Inflow& inflow,
                     const ForwardingTables& from, Tree to) const {
        const ConstTree tree = from.toward(sink.to.lid);
        for (const Sender& sender : traffic.senders(inflow)) {
            walk_route(graph_, tree, sender.at, sink.to.at,
                       [&](SwitchId at, ChannelId) { return std::exchange(to[at], tree[at]) == kNoPort; });
        }
    }

    // A tree in use stays whole while the uniform one does. What ended jobs have left in it goes back only
    // when there is new traffic. Returns whether the tree of any host that was there before is another now.
    bool carry_over(const OldRoutes& old) {
        const ForwardingTables was_uniform =
            FabricMatch(problem_.fabric(), before_->in_use.fabric).carry(before_->uniform);
        ForwardingTables known(problem_.fabric());
        std::vector<bool> is_busy(problem_.fabric().endpoints().size());
        for (const KnownTraffic& traffic : patterns_) {
            for (const Sink& sink : traffic.sinks()) {
                for (const Inflow& inflow : sink.inflows) {
                    copy_routes(traffic, sink, inflow, in_use_, known.toward(sink.to.lid));
                    if (is_running(inflow)) is_busy[sink.to.endpoint] = true;
                }
            }
        }
        const bool releases = has_news();
        bool has_rebuilt = false;
        for (std::size_t i = 0; i < problem_.classes.size(); ++i) {
            Loads loads = uniform_loads_[i];
            TreeRepair repair(routes_, loads, detours_.uniform);
            for (const Destination& to : problem_.classes[i]) {
                const ConstTree whole = old.tables().toward(to.lid);
                if (old.is_new(to) || std::ranges::equal(whole, uniform_.toward(to.lid))) continue;
                if ((!releases || is_busy[to.endpoint]) &&
                    std::ranges::equal(was_uniform.toward(to.lid), uniform_.toward(to.lid)) &&
                    is_sound(to, whole)) {
                    std::ranges::copy(whole, routes_.tree(to).begin());
                } else {
                    lay_over(known.toward(to.lid), to, repair);
                    has_rebuilt = true;
                }
            }
        }
        return has_rebuilt;
    }

    // Whether it has every sender's route, and they are legal.
    bool is_sound(const Destination& to, ConstTree whole) const {
        const ConstTree sound = in_use_.toward(to.lid), uniform = uniform_.toward(to.lid);
        for (SwitchId at{0}; at < graph_.size(); ++at) {
            const bool is_bound = routes_.rule.binds(graph_, at, to.at);
            if (sound[at] != whole[at] && (is_bound || whole[at] != uniform[at])) return false;
            if (whole[at] == kNoPort && uniform[at] != kNoPort) return false;
        }
        return true;
    }

    void lay_over(ConstTree known, const Destination& to, TreeRepair& repair) {
        const Tree tree = routes_.tree(to);
        for (SwitchId at{0}; at < graph_.size(); ++at) {
            if (known[at] != kNoPort) tree[at] = known[at];
        }
        if (std::ranges::equal(tree, uniform_.toward(to.lid))) return;
        TreeAudit audit(graph_);
        audit.inspect(tree, to.at, &routes_.rule);
        audit.clear_unsound(tree);
        repair.repair(to, uniform_.toward(to.lid));
    }

    // Earlier patterns are in `pinned`, and this one is added. New traffic first tries to do without moving
    // any that runs.
    void serve_in_turn(const KnownTraffic& traffic, ForwardingTables& pinned) {
        problem_.progress.note("routing for the known traffic");
        ForwardingTables with_running = pinned;
        const bool any_runs = pin_running(with_running);
        serve(routes_, {traffic, with_running, detours_.known});
        if (any_runs)
            serve(routes_, {traffic, pinned, detours_.known, problem_.tuning.gain_for_running_traffic});
        for (const Sink& sink : traffic.sinks()) {
            for (const Inflow& inflow : sink.inflows)
                copy_routes(traffic, sink, inflow, routes_.tables, pinned.toward(sink.to.lid));
        }
    }

    // Those routes of running traffic that are as they were. Returns whether there are any.
    bool pin_running(ForwardingTables& pinned) const {
        bool any_runs = false;
        ForwardingTables unmoved = in_use_;
        TreeAudit audit(graph_);
        for (const Sink& sink : before_ == nullptr ? std::span<const Sink>() : patterns_.front().sinks()) {
            const Tree tree = unmoved.toward(sink.to.lid);
            const ConstTree now = routes_.tree(sink.to);
            for (SwitchId at{0}; at < graph_.size(); ++at) tree[at] = tree[at] == now[at] ? now[at] : kNoPort;
            audit.inspect(tree, sink.to.at, nullptr);
            audit.clear_unsound(tree);
        }
        for (const KnownTraffic& traffic : patterns_) {
            for (const Sink& sink : traffic.sinks()) {
                for (const Inflow& inflow : sink.inflows) {
                    if (!is_running(inflow)) continue;
                    copy_routes(traffic, sink, inflow, unmoved, pinned.toward(sink.to.lid));
                    any_runs = true;
                }
            }
        }
        return any_runs;
    }

    void level_uniform_load(const ForwardingTables& pinned) {
        for (std::size_t i = 0; i < problem_.classes.size(); ++i) {
            const HostClass& hosts = problem_.classes[i];
            const double fair =
                problem_.tuning.uniform_peak_when_fitted * problem_.model.peak(uniform_loads_[i]);
            Loads loads = loads_of(routes_, hosts);
            if (problem_.model.peak(loads) > fair)
                lower_peak(routes_, hosts, loads,
                           {.good_enough = fair, .detours = detours_.uniform, .keep = &pinned});
        }
    }

    std::vector<InflowMark> marks() const {
        std::vector<InflowMark> all;
        for (const Sink& sink : patterns_.front().sinks()) {
            for (const Inflow& inflow : sink.inflows) all.push_back(inflow.mark);
        }
        std::ranges::sort(all);
        return all;
    }

    std::vector<TrafficFit::Entry> displaced() const {
        std::vector<TrafficFit::Entry> entries;
        for (std::size_t number = 1; number < uniform_.lid_count(); ++number) {
            const auto lid = static_cast<Lid>(number);
            const ConstTree uniform = uniform_.toward(lid), fitted = routes_.tables.toward(lid);
            for (SwitchId at{0}; at < graph_.size(); ++at) {
                if (uniform[at] != fitted[at]) entries.push_back({lid, uniform[at], at});
            }
        }
        return entries;
    }

    Routes& routes_;
    const Problem& problem_;
    const SwitchGraph& graph_;
    const std::vector<KnownTraffic>& patterns_;
    Detours detours_;
    const FittedBefore* before_;
    const ForwardingTables uniform_;
    std::vector<Loads> uniform_loads_;  // by class of hosts
    ForwardingTables in_use_;           // those entries that arrive and are legal
};

}  // namespace

ForwardingTables TrafficFit::uniform_routes(ForwardingTables fitted) const {
    for (const Entry& entry : displaced) {
        if (raw(entry.lid) < fitted.lid_count()) fitted.set(entry.at, entry.lid, entry.port);
    }
    return fitted;
}

TrafficFit fit_to_known_traffic(Routes& routes, Detours detours, const FittedBefore* before) {
    return Fitting(routes, detours, before).run();
}

}  // namespace ibweave
