// The table of the main figures, for one set of tables or two.
#include <algorithm>
#include <cmath>

#include "base/counts.h"
#include "report/markup.h"
#include "report/page/page_parts.h"

namespace ibweave::report {
namespace {

constexpr double kLeastChangeJudged = 0.01;

enum class Better { Neither, Lower, Higher };

struct Figure {
    const char* name;
    const char* meaning;
    double (*value)(const Routing&);
    int decimals;
    Better better;
    bool is_load = false;  // and so scaled to the fastest link
};

constexpr std::array<Figure, 11> kFigures{{
    {"Peak load", "on the busiest link", [](const Routing& r) { return r.metrics.peak_load_by_speed; }, 0,
     Better::Lower, true},
    {"Lower bound", "no static tables have a lower peak",
     [](const Routing& r) { return r.metrics.load_bound_by_speed; }, 0, Better::Neither, true},
    {"Peak over the bound", "", [](const Routing& r) { return r.times_bound(r.metrics.peak_load_by_speed); },
     2, Better::Lower},
    {"Peak load of the rest", "among the hosts outside the bottlenecks",
     [](const Routing& r) { return r.demand.rest_peak_load; }, 0, Better::Lower, true},
    {"Their lower bound", "", [](const Routing& r) { return r.demand.rest_load_bound; }, 0, Better::Neither,
     true},
    {"Peak load to first LIDs", "", [](const Routing& r) { return r.demand.first_lid_peak_load; }, 0,
     Better::Lower, true},
    {"Rail bandwidth", "share of line rate, all-to-all on each rail",
     [](const Routing& r) { return r.demand.rail_bandwidth; }, 3, Better::Higher},
    {"Partition bandwidth", "the same within each partition",
     [](const Routing& r) { return r.demand.tenant_bandwidth; }, 3, Better::Higher},
    {"Bisection bandwidth", "share of line rate, hosts paired at random",
     [](const Routing& r) { return r.metrics.bisection_bandwidth; }, 3, Better::Higher},
    {"Shift bandwidth", "the same for shifts in order of name",
     [](const Routing& r) { return r.metrics.shift_bandwidth; }, 3, Better::Higher},
    {"Mean hops", "between switches", [](const Routing& r) { return r.metrics.mean_hops; }, 2, Better::Lower},
}};

bool has_figures(const Side& side) {
    return side.survey.has_load() && side.survey.has_true_loads();
}

// That of a class which the fabric lacks is 0.
bool has_figure(const Figure& figure, const Side& side) {
    return has_figures(side) && figure.value(*side.survey.routing) > 0;
}

std::string figure_text(const Figure& figure, const Side& side) {
    if (!has_figure(figure, side)) return "&ndash;";
    const double value = figure.value(*side.survey.routing);
    return figure.decimals == 0 ? count_text(std::round(value))
                                : fmt::format("{:.{}f}", value, figure.decimals);
}

std::string judged(bool improved, std::string_view change = "") {
    return fmt::format(R"(<span class="{0}">{1}{2}{0}</span>)", improved ? "better" : "worse", change,
                       change.empty() ? "" : ": ");
}

// Why the figures are not called better or worse; empty if they are.
std::string_view reason_not_to_judge(const Side& before, const Side& after) {
    const Routing &then = *before.survey.routing, &now = *after.survey.routing;
    if (!before.survey.knows_routes() || !after.survey.knows_routes())
        return "Nothing is called better or worse, as packets may take ports that are not known.";
    if (after.survey.dark_pairs > 0)
        return "Nothing is called better, as host pairs go dark on the way there.";
    if (!before.survey.judgement->serves_hosts() || !after.survey.judgement->serves_hosts())
        return "Load is not called better or worse unless both sets of tables are safe for hosts.";
    if (before.survey.fabric->hosts().size() != after.survey.fabric->hosts().size())
        return "Load is not called better or worse, as the number of hosts differs.";
    if (then.fastest_gbps != now.fastest_gbps)
        return "Load is not called better or worse, as the fastest link, which sets its scale, differs.";
    return "";
}

std::string figure_change(const Figure& figure, const Side& before, const Side& after) {
    const Routing &then = *before.survey.routing, &now = *after.survey.routing;
    if (!has_figure(figure, before) || !has_figure(figure, after)) return "";
    if (figure.is_load && then.fastest_gbps != now.fastest_gbps) return "";
    const double from = figure.value(then), to = figure.value(now);
    if (from == 0 || figure_text(figure, before) == figure_text(figure, after)) return "";
    const double share = std::abs(to - from) / from;
    std::string change = share >= 1 ? fmt::format("{:.1f} times as high", to / from)
                                    : fmt::format("{:.1f}% {}", 100 * share, to < from ? "lower" : "higher");
    if (figure.better == Better::Neither || share < kLeastChangeJudged ||
        !reason_not_to_judge(before, after).empty())
        return change;
    return judged((to < from) == (figure.better == Better::Lower), change);
}

std::string safety_change(const Judgement& before, const Judgement& after) {
    if (!before.knows_every_route || !after.knows_every_route) return "";
    if (before.grade == after.grade || (before.passes() && after.passes())) return "";
    // Between two kinds of unsafe there is nothing to praise.
    return after.grade > before.grade && !after.serves_hosts() ? "" : judged(after.grade > before.grade);
}

std::string reach_change(const Judgement& before, const Judgement& after) {
    const std::uint64_t from = before.unreachable_host_pairs, to = after.unreachable_host_pairs;
    return from == to || !before.knows_every_route || !after.knows_every_route ? "" : judged(to < from);
}

}  // namespace

std::string figures_table(const std::vector<Side>& sides) {
    const Side &before = sides.front(), &after = sides.back();
    const bool compared = sides.size() > 1;
    std::vector<Column> columns{{""}};
    for (const Side& side : sides) columns.push_back({side.label, Column::Kind::Number});
    if (compared) columns.push_back({"Change", Column::Kind::Number});

    std::vector<Row> rows;
    const auto add = [&](std::string name, const auto& cell, std::string change) {
        Row& row = rows.emplace_back(Row{std::move(name)});
        for (const Side& side : sides) row.push_back(cell(side));
        row.push_back(std::move(change));
    };
    const Judgement &then = *before.survey.judgement, &now = *after.survey.judgement;
    add(
        "Safety",
        [](const Side& side) { return "<span class=\"brief\">" + side.survey.judgement->brief + "</span>"; },
        after.survey.dark_pairs > 0 ? "" : safety_change(then, now));
    add(
        "Unreachable host pairs",
        [](const Side& side) {
            const Judgement& judgement = *side.survey.judgement;
            if (judgement.knows_every_route) return count_text(judgement.unreachable_host_pairs);
            return judgement.unreachable_host_pairs == 0
                       ? std::string("not known")
                       : "at least " + count_text(judgement.unreachable_host_pairs);
        },
        reach_change(then, now));
    if (const std::optional<double> dark = after.survey.dark_pairs; compared && dark) {
        add(
            "Dark host pairs <small>for a moment, during the change</small>",
            [&](const Side& side) { return &side == &after ? count_text(*dark) : ""; },
            *dark > 0 ? judged(false) : "");
    }
    for (const Figure& figure : kFigures) {
        if (!has_figure(figure, before) && !has_figure(figure, after)) continue;
        add(
            fmt::format("{} <small>{}</small>", figure.name, figure.meaning),
            [&](const Side& side) { return figure_text(figure, side); },
            figure_change(figure, before, after));
    }
    add(
        "VLs", [](const Side& side) { return count_text(side.survey.verdict->vl_count); }, "");

    std::string_view remark = compared ? reason_not_to_judge(before, after) : "";
    if (!before.survey.has_true_loads() || !after.survey.has_true_loads())
        remark = "Tables that lose packets get no figures of load, as what is lost loads no link.";
    return fmt::format("<div class=\"figures\">{}{}</div>\n", html_table(columns, rows),
                       remark.empty() ? "" : note_of(remark));
}

}  // namespace ibweave::report
