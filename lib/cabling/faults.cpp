#include "cabling/faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/counts.h"
#include "base/printable.h"
#include "cabling/parts.h"
#include "fabric/names.h"

namespace ibweave::cabling {
namespace {

using Lines = std::vector<std::string>;

// A node, with the places that its cables lead to.
class NodeLines {
public:
    NodeLines(const FabricPlan& plan, std::string verb) : plan_(plan), verb_(std::move(verb)) {
        for (const Cable& cable : plan.cables) {
            far_ends_[cable.a.node][cable.a.port] = cable.b;
            far_ends_[cable.b.node][cable.b.port] = cable.a;
        }
    }

    Lines operator()(NodeId id) const {
        const Node& node = plan_.nodes[id];
        Lines lines{node_words(node)};
        const auto found = far_ends_.find(id);
        if (found == far_ends_.end()) return lines;
        for (const auto& [port, far] : found->second)
            lines.push_back(fmt::format("{} {} {}", port_words(node, port), verb_, end_words(plan_, far)));
        return lines.size() == 2 ? Lines{lines[0] + " " + lines[1]} : lines;
    }

private:
    const FabricPlan& plan_;
    std::string verb_;
    std::map<NodeId, std::map<Port, CableEnd>> far_ends_;
};

class FaultLister {
public:
    FaultLister(const Fabric& fabric, const Inspection& found)
        : fabric_(fabric), plan_(fabric.plan()), found_(found) {}

    void add_differences(const Expectation& expected) {
        const NodeLines absent(expected.plan, "belongs in"), extra(plan_, "leads to");
        add(FindingKind::AbsentSwitches, expected.absent_switches, "absent switch", "absent switches",
            absent);
        add(FindingKind::AbsentHosts, expected.absent_hosts, "absent host", "absent hosts", absent);
        add_cables(FindingKind::AbsentCables, expected.plan, expected.absent_cables, "missing cable",
                   "missing cables");
        add_inactive();
        add_moves(expected.swaps, expected.moved_cables, false);
        add(FindingKind::SlowedCables, expected.slowed_cables, "cable is slower than expected",
            "cables are slower than expected", [&](std::pair<CableId, CableId> ids) {
                return slow_words(plan_, ids.second, expected.plan.cables[ids.first].rate);
            });
        add_slow();
        std::vector<NodeId> switches, hosts;
        for (const NodeId id : expected.extra_nodes)
            (switch_of(fabric_, id) != kNone ? switches : hosts).push_back(id);
        add(FindingKind::StraySwitches, switches, "stray switch", "stray switches", extra);
        add_cables(FindingKind::ExtraCables, plan_, expected.extra_cables, "extra cable", "extra cables");
        add(FindingKind::ExtraHosts, hosts, "extra host", "extra hosts", extra);
    }

    void add_inferences() {
        add(FindingKind::UnjoinedParts, found_.islands, "part has no cable to the rest",
            "parts have no cable to the rest",
            [&](NodeId id) { return Lines{"the part with " + node_words(plan_.nodes[id])}; });
        add_inactive();
        add_moves(found_.swaps, found_.moves, true);
        add_cables(FindingKind::SuspectCables, plan_, found_.suspects, "cable may be swapped (inferred)",
                   "cables of which two seem swapped (inferred)");
        add_gaps();
        add(FindingKind::MissingUplinks, found_.shortfalls,
            "switch lacks uplinks, perhaps to a switch that is down (inferred)",
            "switches lack uplinks, perhaps to a switch that is down (inferred)",
            [&](const Shortfall& each) { return Lines{gap_end_words(each.end, each.count)}; });
        add_slow();
        add(FindingKind::MissingRails, found_.short_of_rails, "server lacks a rail (inferred)",
            "servers lack a rail (inferred)", missing_rail_words);
        add(FindingKind::CrossedRails, found_.crossed_rails, "adapter is on another rail's leaf (inferred)",
            "adapters are on another rail's leaf (inferred)",
            [&](const CrossedRail& crossed) { return crossed_rail_words(fabric_, crossed); });
        add(FindingKind::StraySwitches, found_.stray_switches, "stray switch (inferred)",
            "stray switches (inferred)", NodeLines(plan_, "leads to"));
        add(FindingKind::UnexpectedCables, found_.surplus, "extra cable (inferred)",
            "extra cables (inferred)", [&](ChannelId id) {
                const CableId cable = fabric_.channels()[id].cable;
                return Lines{cable_words(plan_, cable) + twin_words(cable)};
            });
        add_cables(FindingKind::LoopedCables, plan_, found_.looped_cables, "cable from a switch to itself",
                   "cables from a switch to itself");
    }

    Findings findings;

private:
    template <class Items, class Word>
    void add(FindingKind kind, const Items& items, std::string_view one, std::string_view many,
             const Word& lines_of) {
        add_finding(findings, Topic::Cabling, kind, items, one, many, lines_of);
    }

    void add_cables(FindingKind kind, const FabricPlan& plan, const std::vector<CableId>& cables,
                    std::string_view one, std::string_view many) {
        add(kind, cables, one, many, [&](CableId id) { return Lines{cable_words(plan, id)}; });
    }

    void add_inactive() {
        add_cables(FindingKind::InactiveCables, plan_, found_.inactive_cables, "link is not Active",
                   "links are not Active");
    }

    // The shape does not tell parallel cables apart.
    std::string twin_words(CableId id) const {
        const SwitchId a = switch_of(fabric_, plan_.cables[id].a.node),
                       b = switch_of(fabric_, plan_.cables[id].b.node);
        return std::ranges::count(fabric_.ports(a), b, &Channel::to) > 1
                   ? " (or another between the same two)"
                   : "";
    }

    void add_moves(const std::vector<Swap>& swaps, const std::vector<Move>& moves, bool inferred) {
        const std::string mark = inferred ? " (inferred)" : "";
        const auto line = [&](const Move& move) {
            return move_words(plan_, move) + (inferred ? twin_words(move.cable) : "");
        };
        add(FindingKind::SwappedCables, swaps, "swapped pair of cables" + mark,
            "swapped pairs of cables" + mark, [&](const Swap& swap) {
                return Lines{line(swap[0]), line(swap[1])};
            });
        add(FindingKind::MovedCables, moves, "misplaced cable" + mark, "misplaced cables" + mark,
            [&](const Move& move) { return Lines{line(move)}; });
    }

    std::string gap_end_words(const GapEnd& end, unsigned cables) const {
        return fmt::format("{}{} {}", node_words(fabric_.switch_node(end.at)), end.ports.empty() ? "," : "",
                           likely_port_words(fabric_, end, cables));
    }

    void add_gaps() {
        std::vector<Gap> gaps = found_.gaps;
        std::ranges::stable_sort(gaps, std::greater{}, &Gap::count);
        std::size_t cables = 0;
        for (const Gap& gap : gaps) cables += gap.count;
        add(FindingKind::MissingCables, gaps, "", "", [&](const Gap& gap) {
            return Lines{fmt::format("{}{} to {}",
                                     gap.count > 1 ? counted(gap.count, "cable") + " from " : "",
                                     gap_end_words(gap.a, gap.count), gap_end_words(gap.b, gap.count))};
        });
        if (cables == 0) return;
        findings.back().count = cables;
        findings.back().title = counted(cables, "missing cable") + " (inferred, as are the ports)";
    }

    void add_slow() {
        add(FindingKind::SlowCables, found_.slow_cables, "slow cable", "slow cables",
            [&](const SlowCable& slow) {
                return slow_words(plan_, fabric_.channels()[slow.channel].cable, slow.usual);
            });
    }

    const Fabric& fabric_;
    const FabricPlan& plan_;
    const Inspection& found_;
};

std::string device_words(const Device& device) {
    if (device.first.empty()) return fmt::format("port {}", raw(device.second));
    return printable(device.first) +
           (device.second == Port{1} ? "" : fmt::format(" port {}", raw(device.second)));
}

void add_omissions(const Expectation::Omissions& omits, Lines& lines) {
    if (omits.to_hosts) lines.emplace_back("The plan has no hosts, so their cables were not compared.");
    if (omits.between_switches)
        lines.emplace_back("The plan has no cables between switches, so those were not compared.");
    if (omits.inside_chassis)
        lines.emplace_back("The plan has no links inside a chassis, so those were not compared.");
}

}  // namespace

std::string slow_words(const FabricPlan& plan, CableId id, LinkRate due) {
    return fmt::format("{} runs at {}, not {}", cable_words(plan, id), rate_words(plan.cables[id].rate),
                       rate_words(due));
}

std::string missing_rail_words(const InferredServer& server) {
    Lines missing;
    for (std::size_t rail = 0; rail < server.adapters.size(); ++rail) {
        if (server.adapters[rail] == kNone) missing.push_back(device_words(server.devices[rail]));
    }
    return fmt::format("\"{}\" has {} of {} adapters: {} {} missing", printable(server.name),
                       server.adapters.size() - missing.size(), server.adapters.size(),
                       fmt::join(missing, ", "), missing.size() == 1 ? "is" : "are");
}

std::string crossed_rail_words(const Fabric& fabric, const CrossedRail& crossed) {
    return fmt::format("{} is on {}, a leaf for the rail of {}", endpoint_name(fabric, crossed.adapter),
                       port_name(fabric, fabric.channel_to(fabric.endpoints()[crossed.adapter])),
                       device_words(crossed.usual));
}

Findings findings_of(const Fabric& fabric, const Inspection& inspection) {
    FaultLister lister(fabric, inspection);
    if (inspection.expectation) {
        lister.add_differences(*inspection.expectation);
    } else {
        lister.add_inferences();
    }
    return std::move(lister.findings);
}

std::vector<std::string> caveats(const Fabric& fabric, const Inspection& inspection) {
    const FabricPlan& plan = fabric.plan();
    Lines lines;
    if (const std::vector<SlowCable>& old = inspection.at_their_best; !old.empty()) {
        lines.push_back(
            fmt::format("{} below the usual rate, but at the best that the ports can do, first {} at {}.",
                        counted(old.size(), "cable runs", "cables run"),
                        cable_words(plan, fabric.channels()[old.front().channel].cable),
                        rate_words(fabric.cable_of(old.front().channel).rate)));
    }
    if (!inspection.unrated_cables.empty()) {
        lines.push_back(fmt::format("{} an unknown speed, and may be slow, first {}.",
                                    counted(inspection.unrated_cables.size(), "cable has", "cables have"),
                                    cable_words(plan, inspection.unrated_cables.front())));
    }
    if (!inspection.cabled_otherwise.empty()) {
        lines.push_back(
            fmt::format("{} cabled otherwise than their peers, so regularly that it seems meant, first {}.",
                        counted(inspection.cabled_otherwise.size(), "switch is", "switches are"),
                        node_words(plan.nodes[inspection.cabled_otherwise.front()])));
    }
    if (inspection.slow_as_expected > 0)
        lines.push_back(counted(inspection.slow_as_expected, "cable is", "cables are") +
                        " slow, as expected.");
    if (inspection.expectation) {
        add_omissions(inspection.expectation->omits, lines);
        if (const std::size_t count = inspection.expectation->unnamed_count; count > 0) {
            lines.push_back(counted(count, "unexpected node has", "unexpected nodes have") +
                            " no unique name, and may be what seems absent; give names with "
                            "--node-name-map, or GUIDs in the plan.");
        }
        return lines;
    }
    if (inspection.unexplained > 0)
        lines.emplace_back(
            "The shape is irregular in ways that cannot be laid to one cable, so faults may go unseen.");
    const bool is_known =
        inspection.shape.kind != ShapeKind::General || !inspection.shape.coordinates.empty();
    lines.push_back(
        fmt::format("{} To find them, give an earlier capture or a plan with --expected.",
                    is_known ? "Hosts and switches that are down may leave no trace in a capture."
                             : "The shape is not a known one, so missing and misplaced parts go unseen."));
    return lines;
}

}  // namespace ibweave::cabling
