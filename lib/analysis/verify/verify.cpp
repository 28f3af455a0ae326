#include "analysis/verify/verify.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "analysis/verify/group_check.h"
#include "analysis/verify/losses.h"
#include "analysis/verify/multicast_check.h"
#include "analysis/verify/sl_carrier.h"
#include "analysis/verify/spreader.h"
#include "analysis/verify/worst_ports.h"
#include "base/parallel.h"

namespace ibweave {
namespace analysis {
namespace {

// Adds up host pairs on each channel. Where the VL depends on the output port alone and no SL is dropped,
// which is the common case, the same pass over a tree records its turns.
class FlowCounter {
public:
    FlowCounter(const Fabric& fabric, unsigned threads)
        : channel_count_(fabric.channels().size()),
          to_host_(fabric.switches().size()),
          to_other_(to_host_.size()),
          workers_(worker_count(threads)) {
        for (const Endpoint& source : fabric.endpoints()) {
            if (source.lid_count == 0) continue;
            to_host_[source.at] += source.is_host() ? 1 : kManagementSource;
            to_other_[source.at] += kManagementSource;
        }
    }

    template <bool RecordsTurns>
    void count(const RouteTree& tree, unsigned worker, UsedTurns& turns) {
        Scratch& scratch = workers_[worker];
        scratch.parts.resize(channel_count_);
        scratch.sources = tree.destination().is_host() ? to_host_ : to_other_;
        const std::uint64_t share = kPartsPerPair / tree.destination().lid_count;
        const std::span<const std::uint16_t> order = tree.arriving();
        const RouteTree::Step* steps = &tree.step(0);
        Sources* sources = scratch.sources.data();
        std::uint64_t* parts = scratch.parts.data();
        Traffic* cells = turns.cells().data();
        for (std::size_t rank = order.size(); rank-- > 1;) {
            const RouteTree::Step step = steps[order[rank]];
            const Sources behind = sources[order[rank]];
            const Sources hosts = behind % kManagementSource;
            sources[step.next] += behind;
            parts[step.channel] += hosts * share;
            if constexpr (RecordsTurns) {
                const Traffic traffic = kHostTraffic * (hosts != 0) | kManagementTraffic * (behind != hosts);
                add_traffic(cells[turns.sl2vl().turn(step.enters, steps[step.next].channel)], traffic);
            }
        }
    }

    std::vector<double> load() const {
        std::vector<double> pairs(channel_count_);  // sums of 128ths, far below 2^53, are exact
        for (const Scratch& scratch : workers_) {
            for (std::size_t id = 0; id < scratch.parts.size(); ++id) {
                pairs[id] += static_cast<double>(scratch.parts[id]) / kPartsPerPair;
            }
        }
        return pairs;
    }

private:
    // Senders of host traffic in the low half, and of management traffic in the high half.
    using Sources = std::uint32_t;
    static constexpr Sources kManagementSource = 1U << 16;
    static_assert(kMaxUnicastLid < kManagementSource);

    struct Scratch {
        std::vector<Sources> sources;
        std::vector<std::uint64_t> parts;
    };

    std::size_t channel_count_;
    std::vector<Sources> to_host_, to_other_;
    std::vector<Scratch> workers_;
};

void follow_unicast(const Fabric& fabric, const Tables& tables, unsigned threads, UsedTurns& turns,
                    Verdict& verdict) {
    FlowCounter flows(fabric, threads);
    Losses losses(fabric, tables.unicast, tables.partitions.get());
    std::optional<SlCarrier> carrier;
    if (turns.sl2vl().depth() > 1 || !turns.sl2vl().passes_every_sl()) {
        carrier.emplace(fabric, turns, kEverySl, nullptr, threads);
    }
    for_each_tree(fabric, tables.unicast, Destinations::All, threads,
                  [&](const RouteTree& tree, unsigned worker) {
                      losses.count(tree);
                      if (!carrier) return flows.count<true>(tree, worker, turns);
                      flows.count<false>(tree, worker, turns);
                      carrier->carry(tree, worker);
                  });
    if (carrier) carrier->finish();
    if (!tables.adaptive) losses.report(verdict);
    verdict.load = tables.adaptive ? spread_load(fabric, tables) : flows.load();
    for (const double load : verdict.load) verdict.peak_load = std::max(verdict.peak_load, load);
}

void follow_groups(const Fabric& fabric, const Tables& tables, unsigned threads, UsedTurns& turns,
                   Verdict& verdict) {
    const ForwardingTables worst = worst_ports(fabric, tables.unicast, *tables.adaptive, threads);
    Losses losses(fabric, worst, tables.partitions.get());
    for_each_tree(fabric, worst, Destinations::All, threads,
                  [&](const RouteTree& tree, unsigned) { losses.count(tree); });
    losses.report(verdict);
    for (TrafficVerdict* traffic : {&verdict.hosts, &verdict.management}) {
        for (std::string& problem : traffic->problems)
            problem.insert(0, "at the worst choice of adaptive ports, ");
    }
    const bool had_loop = !turns.credit_loop(fabric, kHostTraffic).empty();
    add_turns_over_groups(fabric, *tables.adaptive, kEverySl, nullptr, threads, turns);
    verdict.loop_needs_choices = !had_loop && !turns.credit_loop(fabric, kHostTraffic).empty();
}

void add_multicast_turns(const Fabric& fabric, const MulticastTables& groups, SlSet sls, UsedTurns& turns) {
    for (const auto& [group, ports] : groups) {
        for (const TurnUse& use : multicast_turns(fabric, turns.sl2vl(), ports, sls)) turns.add(use);
    }
}

void check_multicast_trees(const Fabric& fabric, const MulticastTables& groups, TrafficVerdict& verdict) {
    for (const auto& [group, ports] : groups) {
        std::string problem = multicast_problem(fabric, group, ports);
        if (problem.empty() || verdict.broken_groups++ >= kProblemsListed) continue;
        verdict.problems.push_back(std::move(problem));
    }
}

// Returns the SLs that are dropped by intent.
SlSet judge_vls(const Fabric& fabric, const UsedTurns& turns, SlSet used, SlSet needed, TrafficVerdict& hosts,
                TrafficVerdict& management) {
    const Traffic traffic = traffic_on(used);
    management.credit_loop = turns.credit_loop(fabric, traffic);
    if (!management.credit_loop.empty())
        hosts.credit_loop = turns.credit_loop(fabric, traffic & kHostTraffic);
    const auto note_blocked = [&](Traffic which, TrafficVerdict& verdict) {
        const UsedTurns::Blocked blocked = turns.blocked(fabric, which, needed);
        verdict.blocking_maps = blocked.count;
        verdict.problems.insert(verdict.problems.end(), blocked.problems.begin(), blocked.problems.end());
        return blocked.dropped_by_intent;
    };
    return note_blocked(traffic & kHostTraffic, hosts) |
           note_blocked(traffic & kManagementTraffic, management);
}

// A map that blocks both on any SL and on the granted ones is told once.
void add_granted_drops(const TrafficVerdict& granted, TrafficVerdict& verdict) {
    if (verdict.blocking_maps > 0) return;
    verdict.blocking_maps = granted.blocking_maps;
    verdict.problems.insert(verdict.problems.end(), granted.problems.begin(), granted.problems.end());
}

void summarise_sharing(const std::vector<std::vector<std::uint16_t>>& by_worker, std::size_t channel_vl_count,
                       GrantedVerdict& verdict) {
    std::uint64_t total = 0, in_use = 0;
    for (std::size_t channel_vl = 0; channel_vl < channel_vl_count; ++channel_vl) {
        unsigned sharing = 0;
        for (const auto& destinations : by_worker)
            sharing += destinations.empty() ? 0 : destinations[channel_vl];
        verdict.most_destinations_per_vl = std::max(verdict.most_destinations_per_vl, sharing);
        total += sharing;
        in_use += sharing > 0;
    }
    if (in_use > 0) verdict.mean_destinations_per_vl = static_cast<double>(total) / in_use;
}

}  // namespace
}  // namespace analysis

std::uint64_t unjoined_host_pairs(const Fabric& fabric) {
    std::vector<std::uint64_t> hosts_in(fabric.component_count());
    std::uint64_t hosts = 0, pairs = 0;
    for (const Endpoint& endpoint : fabric.endpoints()) {
        if (endpoint.lid_count > 0 && endpoint.is_host())
            pairs += 2 * (hosts++ - hosts_in[fabric.switches()[endpoint.at].component]++);
    }
    const std::uint64_t switchless = fabric.switchless_host_count();
    return switchless > 0 ? pairs + switchless * (2 * hosts + switchless - 2) : pairs;
}

Verdict verify(const Fabric& fabric, const Tables& tables, unsigned threads) {
    using namespace analysis;
    Verdict verdict;
    const auto turns = std::make_shared<UsedTurns>(fabric, tables.sl2vl);
    follow_unicast(fabric, tables, threads, *turns, verdict);
    add_multicast_turns(fabric, tables.multicast, kEverySl, *turns);
    if (tables.adaptive) follow_groups(fabric, tables, threads, *turns, verdict);
    check_multicast_trees(fabric, tables.multicast, verdict.hosts);
    const SlSet dropped = judge_vls(fabric, *turns, kEverySl, only(Sl{0}), verdict.hosts, verdict.management);
    if (dropped != 0 && tables.path_sl) {
        const GrantedVerdict granted = verify_granted(fabric, tables, threads);
        add_granted_drops(granted.hosts, verdict.hosts);
        add_granted_drops(granted.management, verdict.management);
    }
    verdict.vl_count = std::popcount(turns->vls(fabric, kHostTraffic));
    verdict.turns = turns;
    return verdict;
}

SlVerdict verify_on_sl(const Fabric& fabric, const Verdict& verdict, Sl sl) {
    using namespace analysis;
    SlVerdict result;
    judge_vls(fabric, *verdict.turns, only(sl), only(sl), result.hosts, result.management);
    result.sl_count = 1;
    result.vl_count = std::popcount(verdict.turns->vls(fabric, kHostTraffic & traffic_on(only(sl))));
    return result;
}

GrantedVerdict verify_granted(const Fabric& fabric, const Tables& tables, unsigned threads) {
    using namespace analysis;
    UsedTurns turns(fabric, tables.sl2vl);
    SlCarrier carrier(fabric, turns, only(Sl{0}), tables.path_sl, threads);
    const std::size_t channel_count = fabric.channels().size();
    std::vector<std::vector<std::uint16_t>> sharing(worker_count(threads));  // then by VL and channel
    for_each_tree(
        fabric, tables.unicast, Destinations::All, threads, [&](const RouteTree& tree, unsigned worker) {
            carrier.carry(tree, worker);
            sharing[worker].resize(channel_count * kVlCount);
            for (const std::uint16_t at : tree.arriving()) {
                if (tree.depth(at) == 0) continue;
                for (unsigned vls = carrier.vls_leaving(tree, worker, SwitchId(at), kHostTraffic); vls != 0;
                     vls &= vls - 1) {
                    ++sharing[worker][std::countr_zero(vls) * channel_count + tree.step(at).channel];
                }
            }
        });
    GrantedVerdict result;
    result.sl_count = std::popcount(carrier.finish() & kHostTraffic);
    if (tables.adaptive)
        add_turns_over_groups(fabric, *tables.adaptive, only(Sl{0}), tables.path_sl, threads, turns);
    add_multicast_turns(fabric, tables.multicast, only(Sl{0}), turns);
    judge_vls(fabric, turns, kEverySl, kEverySl, result.hosts, result.management);
    result.vl_count = std::popcount(turns.vls(fabric, kHostTraffic));
    summarise_sharing(sharing, channel_count * kVlCount, result);
    return result;
}

}  // namespace ibweave
