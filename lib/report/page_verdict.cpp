// The top of the report: the verdict, the main figures, and what changed.
#include <algorithm>
#include <cmath>

#include "fabric/counts.h"
#include "report/markup.h"
#include "report/page_parts.h"

namespace ibweave::report {
namespace {

std::string bullet_list(const std::vector<std::string>& items) {
    return items.empty() ? "" : fmt::format("<ul><li>{}</li></ul>", fmt::join(items, "</li>\n<li>"));
}

std::string headline(const Verdict& verdict) {
    if (verdict.safe()) return "Safe: every route arrives, and host traffic cannot deadlock";
    std::vector<std::string> faults;
    if (verdict.hosts.lost_pairs > 0)
        faults.push_back(counted(verdict.hosts.lost_pairs, "host pair") + " lost");
    if (!verdict.hosts.credit_loop.empty()) faults.emplace_back("host traffic can deadlock");
    if (verdict.management.lost_pairs > 0) {
        faults.push_back(counted(verdict.management.lost_pairs, "management pair") + " lost");
    }
    if (verdict.hosts.blocking_maps + verdict.management.blocking_maps > 0)
        faults.emplace_back("SL2VL blocks traffic");
    if (verdict.hosts.broken_groups > 0) faults.emplace_back("multicast is broken");
    return fmt::format("Unsafe: {}", fmt::join(faults, "; "));
}

void add_routing_findings(const Routing& routing, std::vector<std::string>& findings) {
    const Verdict& verdict = routing.verdict;
    if (!verdict.hosts.credit_loop.empty()) {
        findings.push_back(fmt::format(
            R"(A <a href="#loops">credit loop</a> of {} can stop the fabric{}.)",
            counted(verdict.hosts.credit_loop.size(), "lane"),
            routing.safe_on_granted_sls ? " when applications pick their own SL, as UCX and NCCL do" : ""));
    } else if (!verdict.management.credit_loop.empty()) {
        findings.emplace_back(
            R"(Management traffic closes a <a href="#loops">credit loop</a>; host traffic alone has none.)");
    }
    if (!verdict.hosts.arrives() || !verdict.management.arrives()) {
        findings.emplace_back(
            R"(<a href="#lost">Some packets do not arrive</a>. Loads count only those that do.)");
    }
    if (routing.metrics.busiest == kNone) return;
    const double excess = routing.times_bound(routing.metrics.peak_load_by_speed);
    findings.push_back(fmt::format(R"(The <a href="#busiest">busiest link</a> carries {}.)",
                                   excess > 0.995 && excess < 1.005
                                       ? "the least that any tables could give it"
                                       : fmt::format("{:.2f} times the lower bound", excess)));
}

void add_fabric_findings(const Survey& survey, std::vector<std::string>& findings) {
    std::vector<std::string> faults;
    const auto note = [&](std::size_t count, std::string_view noun) {
        if (count > 0) faults.push_back(counted(count, noun));
    };
    note(survey.missing_cable_count(), "missing cable");
    note(survey.slow_cables.size(), "slow cable");
    note(survey.unhealthy_cables.size(), "unhealthy cable");
    note(survey.shape.miscabling.surplus.size(), "unexpected cable");
    if (!faults.empty())
        findings.push_back(fmt::format(R"(<a href="#cabling">{}</a>.)", fmt::join(faults, ", ")));
    if (survey.fabric->component_count() > 1) {
        findings.push_back(fmt::format("The fabric is in {} parts with no cable between them.",
                                       survey.fabric->component_count()));
    }
}

enum class Better { Neither, Lower, Higher };

struct Figure {
    const char* name;
    const char* meaning;
    double (*value)(const Routing&);
    int decimals;
    Better better;
};

constexpr std::array<Figure, 8> kFigures{{
    {"Lost host pairs", "", [](const Routing& r) -> double { return r.verdict.hosts.lost_pairs; }, 0,
     Better::Lower},
    {"Peak load", "host pairs on the busiest link", [](const Routing& r) { return r.verdict.peak_load; }, 0,
     Better::Lower},
    {"Lower bound", "no tables have a lower peak", [](const Routing& r) { return r.metrics.load_bound; }, 0,
     Better::Neither},
    {"Peak over the bound", "with link speeds counted",
     [](const Routing& r) { return r.times_bound(r.metrics.peak_load_by_speed); }, 2, Better::Lower},
    {"Bisection bandwidth", "share of line rate, hosts paired at random",
     [](const Routing& r) { return r.metrics.bisection_bandwidth; }, 3, Better::Higher},
    {"Shift bandwidth", "the same for shifts in order of name",
     [](const Routing& r) { return r.metrics.shift_bandwidth; }, 3, Better::Higher},
    {"Mean hops", "between switches", [](const Routing& r) { return r.metrics.mean_hops; }, 2, Better::Lower},
    {"VLs", "", [](const Routing& r) -> double { return r.verdict.vl_count; }, 0, Better::Neither},
}};

std::string figure_text(const Figure& figure, const Side& side) {
    const double value = figure.value(*side.survey.routing);
    return figure.decimals == 0 ? count_text(std::round(value))
                                : fmt::format("{:.{}f}", value, figure.decimals);
}

std::string figure_change(const Figure& figure, const Side& before, const Side& after) {
    if (figure_text(figure, before) == figure_text(figure, after)) return "";
    const double from = figure.value(*before.survey.routing);
    const double to = figure.value(*after.survey.routing);
    std::string change = from == 0 ? "new" : fmt::format("{:+.1f}%", 100 * (to - from) / from);
    if (figure.better == Better::Neither) return change;
    const bool improved = (to < from) == (figure.better == Better::Lower);
    return fmt::format(R"(<span class="{0}">{1} {0}</span>)", improved ? "better" : "worse", change);
}

}  // namespace

std::string verdict_card(const Side& side) {
    const Survey& survey = side.survey;
    const std::optional<Routing>& routing = survey.routing;
    std::vector<std::string> findings;
    if (routing) add_routing_findings(*routing, findings);
    add_fabric_findings(survey, findings);
    return fmt::format(
        "<section class=\"verdict{}\">{}<strong>{}</strong>{}\n<p class=\"note\">{}: {}, "
        "{}<br>{}</p></section>\n",
        !routing                  ? ""
        : routing->verdict.safe() ? " safe"
                                  : " unsafe",
        side.label, routing ? headline(routing->verdict) : "Cabling only: no tables were given",
        bullet_list(findings), escaped(survey.shape.summary), counted(survey.fabric->hosts().size(), "host"),
        counted(survey.fabric->switches().size(), "switch", "switches"), escaped(survey.source));
}

std::string figures_table(const std::vector<Side>& sides) {
    const bool compared = sides.size() > 1;
    std::vector<Column> columns{{""}};
    for (const Side& side : sides) columns.push_back({side.label, true});
    if (compared) columns.push_back({"Change", true});
    std::vector<Row> rows;
    for (const Figure& figure : kFigures) {
        Row& row = rows.emplace_back(Row{fmt::format("{} <small>{}</small>", figure.name, figure.meaning)});
        for (const Side& side : sides) row.push_back(figure_text(figure, side));
        if (compared) row.push_back(figure_change(figure, sides.front(), sides.back()));
    }
    return fmt::format("<div>{}</div>\n", html_table(columns, rows));
}

std::string changes_list(const Side& after, const TablesDiff& diff) {
    if (diff.empty()) return "<p>Nothing: the fabric and the tables are the same.</p>\n";
    std::vector<std::string> changes;
    const auto note = [&](std::size_t count, std::string_view noun, std::string_view what) {
        if (count > 0) changes.push_back(fmt::format("{} {}", counted(count, noun), what));
    };
    note(diff.fabric.nodes_lost.size(), "node", "lost");
    note(diff.fabric.nodes_gained.size(), "node", "gained");
    note(diff.fabric.cables_lost.size(), "cable", "lost");
    note(diff.fabric.cables_gained.size(), "cable", "gained");
    note(diff.fabric.rates_changed.size(), "cable", "at another rate");
    note(diff.host_pairs_rerouted, "host pair", "rerouted, of " + count_text(diff.host_pairs_compared));
    note(diff.changed.blocks, "block", "of 64 LIDs changed, of " + count_text(diff.blocks_compared));
    note(diff.changed.sl2vl_maps, "SL2VL table", "changed");
    note(diff.changed.arbitration, "port", "with other VL arbitration");
    note(diff.path_sls_changed, "host pair", "on another SL");
    note(diff.multicast_changed.size(), "multicast group", "changed");
    if (diff.transition_loop.empty()) {
        changes.emplace_back("Old and new host routes together have no credit loop.");
        return bullet_list(changes);
    }
    return fmt::format(
        "{}<details><summary>Old and new host routes together have a credit loop</summary>{}</details>\n",
        bullet_list(changes), loop_table(after, diff.transition_loop));
}

}  // namespace ibweave::report
