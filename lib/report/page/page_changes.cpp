// What differs between two sets of tables, and between their fabrics.
#include "base/counts.h"
#include "base/first_few.h"
#include "report/markup.h"
#include "report/page/page_parts.h"

namespace ibweave::report {
namespace {

constexpr std::size_t kPartsNamed = 3;

bool can_deadlock(const Side& side) {
    return !side.survey.verdict->hosts.credit_loop.empty();
}

void add_safety_changes(const Side& before, const Side& after, const TablesDiff& diff,
                        std::vector<std::string>& changes) {
    if (diff.host_pairs_lost > 0) {
        changes.push_back(fmt::format(R"(<b class="worse">{} can no longer reach each other.</b>)",
                                      counted(diff.host_pairs_lost, "host pair")));
    }
    for (const Finding& finding : after.findings) {
        if (finding.topic == Topic::Change)
            changes.push_back(fmt::format(R"(<b class="worse">{}.</b>)", finding.title));
    }
    if (diff.host_pairs_restored > 0)
        changes.push_back(
            fmt::format("{} can reach each other again.", counted(diff.host_pairs_restored, "host pair")));
    if (can_deadlock(after)) {
        changes.push_back(
            fmt::format(R"(<b class="worse">{}:</b> the new tables have a {}.)",
                        can_deadlock(before) ? "A deadlock is still possible" : "A deadlock becomes possible",
                        link_to(after.anchor("loops"), "credit loop")));
    } else if (can_deadlock(before) && after.survey.judgement->serves_hosts()) {
        changes.push_back(fmt::format(
            R"(<b class="better">A deadlock is gone:</b> the old tables have a {}, and the new have none.)",
            link_to(before.anchor("loops"), "credit loop")));
    }
}

// One kind of difference between the fabrics.
struct ChangedParts {
    std::string anchor, title, first, table;
};

std::vector<ChangedParts> list_changed_parts(const Side& before, const Side& after, const FabricDiff& diff) {
    std::vector<ChangedParts> all;
    const auto add_nodes = [&](const Side& side, const std::vector<NodeId>& nodes, std::string_view what) {
        if (nodes.empty()) return;
        const auto name = [&](NodeId id) { return node_cell(side, id); };
        all.push_back({fmt::format("nodes-{}", what),
                       fmt::format("{} {}", counted(nodes.size(), "node"), what),
                       ": " + first_few(nodes, kPartsNamed, name, {"; ", "; "}), nodes_table(side, nodes)});
    };
    const auto add_cables = [&](const Side& side, const std::vector<CableId>& cables, std::string_view what) {
        if (cables.empty()) return;
        const Row row = cable_row(side, cables.front());
        all.push_back({fmt::format("cables-{}", what),
                       fmt::format("{} {}", counted(cables.size(), "cable"), what),
                       fmt::format("{} {} {} to {} {}", cables.size() > 1 ? ", first" : ":", row[0], row[1],
                                   row[2], row[3]),
                       cables_table(side, cables)});
    };
    add_nodes(before, diff.nodes_lost, "lost");
    add_nodes(after, diff.nodes_gained, "gained");
    add_cables(before, diff.cables_lost, "lost");
    add_cables(after, diff.cables_gained, "gained");
    if (diff.rates_changed.empty()) return all;
    const auto row_of = [&](std::pair<CableId, CableId> ids) {
        return with_cells(cable_row(after, ids.second),
                          {rate_words(before.survey.fabric->plan().cables[ids.first].rate)});
    };
    all.push_back(
        {"rates-changed", counted(diff.rates_changed.size(), "cable") + " at another rate", "",
         html_table(cable_columns({{"Before", Column::Kind::Word}}), rows_of(diff.rates_changed, row_of))});
    return all;
}

void add_table_changes(const TablesDiff& diff, std::vector<std::string>& changes) {
    const auto add = [&](std::uint64_t count, std::string_view one, std::string_view many,
                         std::string_view what) {
        if (count > 0) changes.push_back(fmt::format("{} {}.", counted(count, one, many), what));
    };
    changes.push_back(fmt::format("{} of {} changed, in {} of {} of 64 LIDs.",
                                  count_text(diff.changed.entries),
                                  counted(diff.entries_compared, "entry", "entries"),
                                  count_text(diff.changed.blocks), counted(diff.blocks_compared, "block")));
    add(diff.changed.entries_added, "entry", "entries", "added, for new destinations");
    add(diff.changed.entries_removed, "entry", "entries", "removed, for destinations that are gone");
    add(diff.host_pairs_on_other_cables(), "host pair", "",
        "rerouted, of " + count_text(diff.host_pairs_compared));
    add(diff.groups_changed, "entry", "entries", "with another choice of adaptive ports");
    add(diff.pkey_tables_changed, "host", "", "with other P_Keys");
    add(diff.changed.sl2vl_maps, "SL2VL table", "", "changed");
    add(diff.changed.arbitration, "port", "", "with other VL arbitration");
    add(diff.path_sls_changed, "host pair", "", "on another SL");
    add(diff.multicast_changed.size(), "multicast group", "", "changed");
}

std::string transit_words(const Side& before, const Side& after, const TablesDiff& diff) {
    if (!after.survey.judgement->serves_hosts() || !before.survey.judgement->knows_every_route) return "";
    if (diff.transition_loop.empty())
        return "<p>In transit, old and new host routes together have no credit loop.</p>\n";
    if (can_deadlock(before)) {
        return "<p>In transit, while some switches still hold the old tables, traffic can deadlock as it can "
               "today. That ends once all hold the new.</p>\n";
    }
    return fmt::format(
        "<p>In transit, packets on old and new routes are in flight together and can deadlock, though "
        "neither set alone can. <code>ibweave diff</code> shows stages that avoid it.</p>\n"
        "<details><summary>The credit loop in transit</summary>{}</details>\n",
        loop_table(after, diff.transition_loop));
}

}  // namespace

std::string changes_list(const Side& before, const Side& after, const TablesDiff& diff) {
    if (diff.empty()) return "<p>Nothing: the fabric and the tables are the same.</p>\n";
    std::vector<std::string> changes;
    add_safety_changes(before, after, diff, changes);
    for (const ChangedParts& parts : list_changed_parts(before, after, diff.fabric))
        changes.push_back(link_to(parts.anchor, parts.title) + parts.first + ".");
    add_table_changes(diff, changes);
    return bullet_list(changes) + transit_words(before, after, diff);
}

std::string changed_parts(const Side& before, const Side& after, const FabricDiff& diff) {
    std::string out;
    for (const ChangedParts& parts : list_changed_parts(before, after, diff))
        out += titled(parts.anchor, parts.title, parts.table);
    return out;
}

}  // namespace ibweave::report
