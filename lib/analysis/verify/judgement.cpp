#include "analysis/verify/judgement.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/verify/route_tree.h"
#include "analysis/verify/worst_ports.h"
#include "base/counts.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

using Grade = Judgement::Grade;

bool has_lmc(const Fabric& fabric) {
    return std::ranges::any_of(fabric.hosts(),
                               [&](EndpointId id) { return fabric.endpoints()[id].lid_count > 1; });
}

// The verdict counts a pair once for each LID that it loses.
std::uint64_t lost_host_pairs(const Fabric& fabric, const Tables& tables, const Verdict& verdict) {
    if (verdict.hosts.lost_pairs == 0 || !has_lmc(fabric)) return verdict.hosts.lost_pairs;
    const ForwardingTables worst =
        tables.adaptive ? analysis::worst_ports(fabric, tables.unicast, *tables.adaptive, 1) : tables.unicast;
    analysis::RouteTree tree(fabric, worst);
    std::uint64_t pairs = 0;
    for (const EndpointId id : fabric.hosts()) {
        const Endpoint& to = fabric.endpoints()[id];
        std::vector<bool> loses(fabric.switches().size());
        for (unsigned offset = 0; offset < to.lid_count; ++offset) {
            tree.follow(to.lid_at(offset));
            for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
                if (!tree.arrives(at) || tree.depth(at) + 2 > kMaxHops) loses[at] = true;
            }
        }
        for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
            const Switch& leaf = fabric.switches()[at];
            if (!loses[at] || leaf.component != fabric.switches()[to.at].component) continue;
            for (EndpointId from = leaf.self; from < leaf.self + leaf.endpoint_count; ++from) {
                const Endpoint& source = fabric.endpoints()[from];
                pairs += from != id && source.is_host() && source.lid_count > 0 &&
                         (!tables.partitions || tables.partitions->may_talk(from, id));
            }
        }
    }
    return pairs;
}

class Judge {
public:
    Judge(const Fabric& fabric, const Tables& tables, const Verdict& verdict)
        : fabric_(fabric),
          tables_(tables),
          verdict_(verdict),
          lost_pairs_(lost_host_pairs(fabric, tables, verdict)),
          inactive_(inactive_cables(fabric.plan())) {}

    Judgement judgement(bool strict, unsigned threads) const {
        if (unreachable_pairs() > 0) return unreachable();
        if (!verdict_.hosts.sound()) return unsafe(threads);
        const bool has_pairs = fabric_.hosts().size() > 1;
        if (has_pairs && !knows_every_route()) {
            return ruling(
                Grade::Unverified, "unverified",
                "UNVERIFIED: packets may take ports that were not checked, so they may be lost or deadlock.");
        }
        if (!verdict_.management.arrives() || (strict && !verdict_.management.sound())) {
            return ruling(Grade::SafeForHosts, "safe for hosts",
                          fmt::format("SAFE FOR HOSTS{}: {}. But {}.", reservation(),
                                      has_pairs ? "every route between them arrives, and cannot deadlock"
                                                : "no route joins two of them",
                                      management_fault()));
        }
        if (!has_pairs) return ruling(Grade::NothingToCheck, "nothing to check", nothing_to_check());
        if (verdict_.strictly_safe()) {
            return ruling(
                Grade::Safe, "safe",
                fmt::format("SAFE{}: every route arrives, and no traffic can deadlock.", reservation()));
        }
        return ruling(Grade::Safe, "safe (management loop)",
                      fmt::format("SAFE{}: every route arrives, and host traffic cannot deadlock. Management "
                                  "traffic closes a credit loop.",
                                  reservation()));
    }

private:
    Judgement ruling(Grade grade, std::string brief, std::string headline) const {
        return {grade,       std::move(headline), std::move(brief),
                unchecked(), unreachable_pairs(), knows_every_route()};
    }

    bool knows_every_route() const { return !tables_.unseen.hides_routes(); }

    std::uint64_t pairs_without_lid() const {
        const std::uint64_t all = fabric_.hosts().size();
        const std::uint64_t without = std::ranges::count_if(
            verdict_.unaddressed, [&](EndpointId id) { return fabric_.endpoints()[id].is_host(); });
        return without * (2 * all - without - 1);
    }

    std::uint64_t unreachable_pairs() const {
        return lost_pairs_ + verdict_.unjoined_host_pairs + pairs_without_lid();
    }

    Judgement unreachable() const {
        const std::uint64_t all = unreachable_pairs();
        std::vector<std::string> causes;
        const auto note = [&](std::uint64_t pairs, std::string_view cause) {
            if (pairs > 0)
                causes.push_back(pairs == all ? std::string(cause)
                                              : fmt::format("{} for {}", cause, count_text(pairs)));
        };
        note(verdict_.unjoined_host_pairs, "no cables join them");
        note(pairs_without_lid(), "a port has no LID");
        note(lost_pairs_, has_lmc(fabric_) ? "the tables lose their packets to one LID or more"
                                           : "the tables lose their packets");
        std::vector<std::string> faults = host_faults();
        faults.insert(faults.begin(), fmt::format("{} cannot reach each other ({})",
                                                  counted(all, "host pair"), fmt::join(causes, "; ")));
        return ruling(Grade::Unreachable, counted(all, "unreachable host pair"),
                      fmt::format("UNSAFE: {}.", fmt::join(faults, "; ")));
    }

    Judgement unsafe(unsigned threads) const {
        const TrafficVerdict& hosts = verdict_.hosts;
        if (hosts.arrives() && knows_every_route() &&
            verify_granted(fabric_, tables_, threads).hosts.sound()) {
            const std::string_view granted = tables_.path_sl ? "the granted SLs" : "SL 0";
            return ruling(
                Grade::UnsafeOnAnySl, fmt::format("safe only on {}", granted),
                fmt::format("UNSAFE on arbitrary SLs, safe on {}: applications that pick their own SL, "
                            "as UCX and NCCL do, can deadlock.",
                            granted));
        }
        return ruling(Grade::Unsafe,
                      !hosts.credit_loop.empty() ? "credit loop"
                      : hosts.broken_groups > 0  ? "broken multicast"
                                                 : "blocked by SL2VL",
                      fmt::format("UNSAFE: {}.", fmt::join(host_faults(), "; ")));
    }

    std::vector<std::string> host_faults() const {
        const TrafficVerdict& hosts = verdict_.hosts;
        std::vector<std::string> faults;
        if (!hosts.credit_loop.empty())
            faults.emplace_back(verdict_.loop_needs_choices
                                    ? "host traffic can deadlock, by a loop that needs the adaptive ports"
                                    : "host traffic can deadlock");
        if (hosts.blocking_maps > 0)
            faults.push_back(counted(hosts.blocking_maps, "SL2VL table") + " blocking traffic");
        if (hosts.broken_groups > 0)
            faults.push_back(counted(hosts.broken_groups, "multicast group") + " broken");
        return faults;
    }

    std::string management_fault() const {
        const TrafficVerdict& management = verdict_.management;
        if (management.lost_pairs > 0) {
            return fmt::format("management traffic, to or from a switch, is lost for {}",
                               counted(management.lost_pairs, "pair"));
        }
        return management.arrives() ? "management traffic closes a credit loop, which --strict forbids"
                                    : "SL2VL blocks management traffic";
    }

    std::string nothing_to_check() const {
        if (fabric_.switchless_host_count() > 0)
            return "NOTHING TO CHECK: 2 hosts share a cable, so there is nothing to route.";
        return fmt::format("NOTHING TO CHECK: the fabric has {}, so no route joins two hosts.",
                           fabric_.hosts().empty() ? "no host" : "one host");
    }

    // The tables count on links that pass no data yet.
    std::string_view reservation() const { return inactive_.empty() ? "" : " as far as checked"; }

    std::vector<SwitchId> switches_without_table() const {
        std::vector<SwitchId> found;
        if (verdict_.hosts.lost_pairs + verdict_.management.lost_pairs == 0) return found;
        for (SwitchId at{0}; at < fabric_.switches().size(); ++at) {
            const auto is_routed = [&](const Endpoint& to) {
                return to.lid_count > 0 && tables_.unicast.port(at, to.lid) != kNoPort;
            };
            if (std::ranges::none_of(fabric_.endpoints(), is_routed)) found.push_back(at);
        }
        return found;
    }

    std::vector<std::string> unchecked() const {
        const auto switches = [](std::size_t count) { return counted(count, "switch", "switches"); };
        const Unseen& unseen = tables_.unseen;
        std::vector<std::string> things;
        if (unseen.adaptive_switches > 0) {
            things.push_back(fmt::format(
                "adaptive routing, which is on in {} with no groups of ports to follow{}",
                switches(unseen.adaptive_switches),
                unseen.private_table_switches > 0 ? "" : fmt::format("; {}", kHiddenRoutesAdvice)));
        }
        if (std::string doubt = doubt_on_adaptivity(fabric_, tables_); !doubt.empty())
            things.push_back(std::move(doubt));
        if (unseen.private_table_switches > 0) {
            things.push_back(fmt::format("the private LFTs of {}; only table 0 was read",
                                         switches(unseen.private_table_switches)));
        }
        if (const std::vector<SwitchId> missing = switches_without_table(); !missing.empty()) {
            things.push_back(fmt::format("{} with no table, first {}; routes through there count as lost",
                                         switches(missing.size()), switch_name(fabric_, missing.front())));
        }
        if (!inactive_.empty()) {
            things.push_back(
                fmt::format("{} not Active, first {}; routes count as arriving, but no data passes "
                            "until a subnet manager activates a link",
                            counted(inactive_.size(), "link that is", "links that are"),
                            cable_name(fabric_, inactive_.front())));
        }
        if (unseen.multicast) things.emplace_back("multicast, since no tables were given");
        // One VL is the worst case, so only a loop is in doubt.
        if (unseen.sl2vl && !verdict_.hosts.credit_loop.empty())
            things.emplace_back("SL2VL, since no tables were given; all traffic is taken to share one VL");
        return things;
    }

    const Fabric& fabric_;
    const Tables& tables_;
    const Verdict& verdict_;
    std::uint64_t lost_pairs_;
    std::vector<CableId> inactive_;
};

}  // namespace

std::vector<std::string> Judgement::lines() const {
    std::vector<std::string> all{headline};
    for (const std::string& thing : unchecked) all.push_back(unchecked_line(thing));
    return all;
}

std::string unchecked_line(std::string_view thing) {
    return fmt::format("Not checked: {}.", thing);
}

// Each switch that can do EDR or more, from Switch-IB on, can also route adaptively.
std::string doubt_on_adaptivity(const Fabric& fabric, const Tables& tables) {
    const auto is_recent = [](const Cable& cable) {
        return cable.rate.counted_speed() >= SignallingRate::Edr;
    };
    if (!tables.unseen.adaptivity || fabric.switches().size() < 2 ||
        std::ranges::none_of(fabric.plan().cables, is_recent))
        return "";
    return "whether adaptive routing is on. These switches can do it, and the files do not tell, so it is "
           "taken to be off; give ibdiagnet's folder, or --adaptive-routing on or off";
}

std::string hidden_route_words(const Unseen& unseen) {
    if (unseen.adaptive_switches == 0)
        return counted(unseen.private_table_switches, "switch has", "switches have") +
               " private LFTs, which were not read";
    return fmt::format("adaptive routing is on in {}, and the groups of ports are not known",
                       counted(unseen.adaptive_switches, "switch", "switches"));
}

Judgement judge(const Fabric& fabric, const Tables& tables, const Verdict& verdict, bool strict,
                unsigned threads) {
    return Judge(fabric, tables, verdict).judgement(strict, threads);
}

}  // namespace ibweave
