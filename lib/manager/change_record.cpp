#include "manager/change_record.h"

#include "analysis/diff/fabric_diff.h"
#include "base/counts.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

// A switch explains its cables.
std::string parts_words(const Fabric& fabric, std::vector<NodeId> nodes, const std::vector<CableId>& cables) {
    std::erase_if(nodes, [&](NodeId id) { return fabric.plan().nodes[id].kind != NodeKind::Switch; });
    const std::size_t more = (nodes.empty() ? cables.size() : nodes.size()) - 1;
    if (nodes.empty())
        return "the cable from " + cable_name(fabric, cables.front()) +
               (more > 0 ? " and " + counted(more, "more cable") : "");
    return "the switch " + node_name(fabric.plan().nodes[nodes.front()]) +
           (more > 0 ? " and " + counted(more, "more switch", "more switches") : "");
}

}  // namespace

Mode mode_of(const RoutedFabric& routed) {
    if (routed.routing.state.is_kept) return Mode::Keeping;
    return routed.routing.is_given ? Mode::Guarding : Mode::Routing;
}

ChangeRecord record_of(Mode mode, const RoutedFabric& after, const PlanVerdict& figures, std::uint64_t stages,
                       double seconds) {
    return {.mode = kModeNames[raw(mode)],
            .engine = std::string(after.engine.name),
            .seconds = seconds,
            .stages = stages,
            .entries = figures.entries,
            .moved_share = figures.moved_share(),
            .repaired_pairs = figures.repaired_pairs,
            .dark_pairs = figures.dark_pairs,
            .had_loop = figures.has_loop,
            .peak_load = after.routing.verdict.peak_load};
}

PlanVerdict unstaged_figures(const RoutedFabric& before, const RoutedFabric& after) {
    const Tables& to = after.routing.tables;
    InForce held = InForce::carried(before.fabric, before.routing.tables, after.fabric);
    held.tables.sl2vl = held.maps_toward(after.fabric, to.sl2vl);
    return check_unstaged({after.fabric, held.tables, to});
}

std::string fabric_change_words(const Fabric& before, const Fabric& after) {
    const FabricDiff diff = diff_fabrics(before, after);
    std::vector<std::string> words;
    if (!diff.cables_lost.empty())
        words.push_back("lost " + parts_words(before, diff.nodes_lost, diff.cables_lost));
    if (!diff.cables_gained.empty())
        words.push_back("gained " + parts_words(after, diff.nodes_gained, diff.cables_gained));
    if (!diff.rates_changed.empty())
        words.push_back("another rate on " + counted(diff.rates_changed.size(), "cable"));
    return fmt::format("{}", fmt::join(words, "; "));
}

}  // namespace ibweave
