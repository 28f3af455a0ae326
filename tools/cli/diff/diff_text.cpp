#include <fmt/format.h>

#include <algorithm>

#include "fabric/names.h"
#include "tools/cli/common/findings_output.h"
#include "tools/cli/common/verdict_output.h"
#include "tools/cli/diff/diff_output.h"

namespace ibweave {
namespace {

std::string share_words(std::uint64_t part, std::uint64_t whole) {
    if (part == 0) return fmt::format("none of {}", count_text(whole));
    const double percent = 100.0 * part / whole;
    return fmt::format("{} of {} ({})", count_text(part), count_text(whole),
                       percent < 0.1 ? "under 0.1%" : fmt::format("{:.1f}%", percent));
}

bool loops_only_together(const DiffView& view) {
    return !view.diff.transition_loop.empty() && view.before.verdict.hosts.credit_loop.empty() &&
           view.after.verdict.hosts.credit_loop.empty();
}

std::string darkness_words(const DiffView& view) {
    const auto dark = std::ranges::find(view.found_after, Topic::Change, &Finding::topic);
    return dark == view.found_after.end() ? "" : fmt::format(" {}.", dark->title);
}

std::string diff_headline(const DiffView& view) {
    if (view.diff.empty())
        return view.knows_every_route() ? "SAME: nothing differs."
                                        : "SAME as far as known: nothing that was read differs.";
    return fmt::format(
               "DIFFERENT: {} changed, {} rerouted.{}",
               counted(view.diff.changed.entries, "entry", "entries"),
               counted(view.diff.host_pairs_rerouted, "host pair"),
               loops_only_together(view) ? " The switch-over can deadlock unless it is staged." : "") +
           darkness_words(view);
}

std::string judgement_lines(const DiffView& view) {
    std::vector<std::string> before = view.on_before.lines(), after = view.on_after.lines(), both;
    for (const std::string& line : view.on_after.lines()) {
        if (std::erase(before, line) > 0 && std::erase(after, line) > 0) both.push_back(line);
    }
    const auto of = [](std::string_view side, const std::vector<std::string>& lines) {
        return lines.empty() ? "" : fmt::format("{:<8}{}\n", side, fmt::join(lines, "\n        "));
    };
    const std::string apart = of("Before", before) + of("After", after);
    return view.on_before.headline == view.on_after.headline ? of("Both", both) + apart
                                                             : apart + of("Both", both);
}

std::string diff_summary(const DiffView& view) {
    const TablesDiff& diff = view.diff;
    const FabricDiff& parts = diff.fabric;
    const Verdict &before = view.before.verdict, &after = view.after.verdict;
    std::string text;
    const auto row = [&](std::string_view label, const std::string& words) {
        text += labelled_row(label, words);
    };
    const auto row_if = [&](std::uint64_t count, std::string_view label, std::string_view noun,
                            std::string_view rest) {
        if (count > 0) row(label, fmt::format("{} {}", counted(count, noun), rest));
    };
    row("Nodes", fmt::format("{} lost, {} gained", count_text(parts.nodes_lost.size()),
                             count_text(parts.nodes_gained.size())));
    row("Cables",
        fmt::format("{} lost, {} gained, {} at another rate", count_text(parts.cables_lost.size()),
                    count_text(parts.cables_gained.size()), count_text(parts.rates_changed.size())));
    row_if(parts.lids_reassigned, "LIDs", "port", "renumbered, which is no change");
    row("Entries changed", share_words(diff.changed.entries, diff.entries_compared));
    if (diff.changed.entries > 0) row("  toward hosts", count_text(diff.changed.host_entries));
    if (diff.changed.entries_added > 0) row("Entries added", count_text(diff.changed.entries_added));
    if (diff.changed.entries_removed > 0) row("Entries removed", count_text(diff.changed.entries_removed));
    row("64-LID blocks", share_words(diff.changed.blocks, diff.blocks_compared));
    row("Host pairs rerouted", share_words(diff.host_pairs_rerouted, diff.host_pairs_compared));
    const bool one_sided = view.before.tables.sl2vl.empty() != view.after.tables.sl2vl.empty();
    row("SL2VL", counted(diff.changed.sl2vl_maps, "table") + " changed" +
                     (one_sided ? "; one side has none, which is taken as all on VL0" : ""));
    row_if(diff.changed.arbitration, "VL arbitration", "port", "changed");
    row_if(diff.path_sls_changed, "Path SLs", "host pair", "changed");
    row_if(diff.multicast_changed.size(), "Multicast", "group", "changed");
    if (diff.groups_changed > 0)
        row("Adaptive routing",
            counted(diff.groups_changed, "entry has", "entries have") + " another choice of ports");
    row_if(diff.pkey_tables_changed, "P_Keys", "host", "changed");
    const auto peak = [](const Verdict& verdict, const Judgement& judgement) {
        return judgement.knows_every_route ? count_text(verdict.peak_load) : "not known";
    };
    row("Peak load", fmt::format("{} -> {}", peak(before, view.on_before), peak(after, view.on_after)));
    row("Old and new together", diff.transition_loop.empty()
                                    ? view.knows_every_route() ? "no credit loop" : "not known"
                                : loops_only_together(view) ? "CREDIT LOOP"
                                                            : "credit loop, as on one side alone");
    return text;
}

std::string cable_words(const FabricPlan& plan, CableId id) {
    const Cable& cable = plan.cables[id];
    return fmt::format("{} to {}", cable_end_name(plan, cable.a), cable_end_name(plan, cable.b));
}

std::string part_lines(const DiffView& view) {
    constexpr std::size_t kListedOfEachKind = 5;
    const FabricPlan &before = view.before.fabric.plan(), &after = view.after.fabric.plan();
    const FabricDiff& parts = view.diff.fabric;
    std::string text;
    const auto list = [&](std::string_view label, const auto& items, const auto& words) {
        const std::size_t shown = view.detail ? items.size() : std::min(items.size(), kListedOfEachKind);
        for (std::size_t i = 0; i < shown; ++i) text += fmt::format("  {} {}\n", label, words(items[i]));
        if (shown == items.size()) return;
        text += fmt::format("  {} ... and {} more, which --detail lists\n", label,
                            count_text(items.size() - shown));
    };
    list("- node ", parts.nodes_lost, [&](NodeId id) { return node_name(before.nodes[id]); });
    list("+ node ", parts.nodes_gained, [&](NodeId id) { return node_name(after.nodes[id]); });
    list("- cable", parts.cables_lost, [&](CableId id) { return cable_words(before, id); });
    list("+ cable", parts.cables_gained, [&](CableId id) { return cable_words(after, id); });
    list("~ cable", parts.rates_changed, [&](const std::pair<CableId, CableId>& ids) {
        return fmt::format("{}: {} -> {}", cable_words(after, ids.second),
                           before.cables[ids.first].rate.name(), after.cables[ids.second].rate.name());
    });
    return text.empty() ? text : "\n" + text;
}

std::string switch_lines(const DiffView& view) {
    std::string text;
    const auto row = [](const auto&... cells) {
        return fmt::format("  {:>8} {:>8} {:>8} {:>8} {:>8} {:>8}  {}\n", cells...);
    };
    for (SwitchId at{0}; at < view.diff.by_switch.size(); ++at) {
        const ChangeCounts& counts = view.diff.by_switch[at];
        if (counts == ChangeCounts{}) continue;
        text += row(counts.entries, counts.entries_added, counts.entries_removed, counts.blocks,
                    counts.sl2vl_maps, counts.arbitration, switch_name(view.after.fabric, at));
    }
    return text.empty()
               ? text
               : "\n" + row("Changed", "Added", "Removed", "Blocks", "SL2VL", "VL arb", "Switch") + text;
}

std::string entry_lines(const DiffView& view, const EntryDiff& entries, SwitchId at) {
    const std::vector<EntryChange> changes = entries.changes(at);
    std::string text = fmt::format("\n{}: {}\n", switch_name(view.after.fabric, at),
                                   counted(changes.size(), "entry differs", "entries differ"));
    const auto port = [](Port entry) { return entry == kNoPort ? "none" : std::to_string(raw(entry)); };
    for (const EntryChange& change : changes) {
        const EntryDestination to = destination_of(view, change);
        text += fmt::format("  port {:>4} -> {:<4}  LID {:<5} {}\n", port(change.before), port(change.after),
                            raw(to.lid), endpoint_name(to.fabric, to.endpoint));
    }
    return text;
}

}  // namespace

std::string diff_text(const DiffView& view) {
    std::string text = fmt::format("{}\n{}\n{}{}", diff_headline(view), judgement_lines(view),
                                   diff_summary(view), part_lines(view));
    if (loops_only_together(view)) {
        text +=
            "\nWhile packets on old and new routes are both in flight, these lanes can wait for each "
            "other:\n" +
            credit_loop_lines(view.after.fabric, view.diff.transition_loop);
    }
    if (view.update) text += "\n" + update_text(*view.update);
    text += also_found_text(view.found_after, {Topic::Routes, Topic::Change}, "Also found after");
    if (view.detail) text += switch_lines(view);
    if (view.switches.empty()) return text;
    const EntryDiff entries = entry_diff_of(view);
    for (const SwitchId at : view.switches) text += entry_lines(view, entries, at);
    return text;
}

}  // namespace ibweave
