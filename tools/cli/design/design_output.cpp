#include "tools/cli/design/design_output.h"

#include <fmt/format.h>

#include <cmath>

#include "report/chart.h"
#include "tools/cli/common/json_parts.h"
#include "tools/cli/common/text_table.h"

namespace ibweave {
namespace {

using design::Design;

std::string gen_command(const DesignReport& report, const Design& design) {
    std::string command = fmt::format("ibweave gen {} --radix {}", design.spec, report.brief.radix);
    if (report.rate) command += " --rate " + report.rate->name();
    if (design.host_ports > report.brief.hosts)
        command += fmt::format(" --absent {}", design.host_ports - report.brief.hosts);
    return command;
}

TextRow design_row(const DesignReport& report, std::size_t number) {
    const Design& design = report.designs[number];
    TextRow row{fmt::format("{:>2}{}", number + 1, design.is_unbeaten ? " *" : ""),
                design.family,
                design.spec,
                count_text(design.host_ports),
                count_text(design.switches),
                count_text(design.cables),
                fmt::format("{:.2f}:1", design.oversubscription),
                percent_text(design.bisection),
                percent_text(design.all_to_all),
                percent_text(design.random_pairs),
                count_text(design.hosts_cut_off),
                design.all_to_all_after_loss ? percent_text(*design.all_to_all_after_loss) : "-"};
    if (design.cost) row.push_back(count_text(std::round(*design.cost)));
    return row;
}

}  // namespace

std::string designs_text(const DesignReport& report) {
    const bool has_prices = report.designs.front().cost.has_value();
    std::vector<TextRow> rows{
        {"", "", "", "Host", "", "", "Over-", "", "All-to-", "Random", "Hosts", "After"},
        {"", "Family", "Spec", "ports", "Switches", "Cables", "subscr.", "Bisection", "all", "pairs", "lost",
         "a loss"}};
    if (has_prices) rows.back().emplace_back("Cost");
    for (std::size_t i = 0; i < report.designs.size(); ++i) rows.push_back(design_row(report, i));
    const auto fastest = std::ranges::max_element(report.designs, {}, &Design::all_to_all);
    return fmt::format(
        "{} for {} on switches of {} ports, the cheapest first.\n\n{}\n"
        "*             Nothing beats it on both {} and all-to-all.\n"
        "Cables        Those between switches. Each host has one more.\n"
        "Bandwidths    Shares of line rate{}. Bisection is what the cables allow. All-to-all and\n"
        "              random pairs are what weave's routes deliver, with qos {}.\n"
        "Hosts lost    With the worst switch.\n"
        "After a loss  All-to-all without the worst cable or switch that cuts no host off.\n\n"
        "To make number {}, the fastest:\n  {} -o fabric.net --plan cables.csv\n",
        counted(report.designs.size(), "network"), counted(report.brief.hosts, "host"), report.brief.radix,
        text_table(rows, 3), has_prices ? "cost" : "the number of switches",
        report.rate ? fmt::format(", {:g} Gb/s at {}", report.rate->gbps(), report.rate->name()) : "",
        report.qos ? "on" : "off", fastest - report.designs.begin() + 1, gen_command(report, *fastest));
}

nlohmann::ordered_json designs_json(const DesignReport& report) {
    const auto design_json = [&](const Design& design) {
        const Json part =
            !design.all_to_all_after_loss ? Json() : Json(design.is_loss_a_switch ? "switch" : "cable");
        return Json{{"family", design.family},
                    {"spec", design.spec},
                    {"command", gen_command(report, design)},
                    {"host_count", design.host_ports},
                    {"switch_count", design.switches},
                    {"switch_cables", design.cables},
                    {"oversubscription", design.oversubscription},
                    {"structural_bisection", design.bisection},
                    {"alltoall_bandwidth", design.all_to_all},
                    {"alltoall_gbps", report.rate ? Json(design.all_to_all * report.rate->gbps()) : Json()},
                    {"bisection_bandwidth", design.random_pairs},
                    {"worst_loss",
                     {{"hosts_cut_off", design.hosts_cut_off},
                      {"part", part},
                      {"alltoall_bandwidth", number_or_null(design.all_to_all_after_loss)}}},
                    {"cost", number_or_null(design.cost)},
                    {"unbeaten", design.is_unbeaten}};
    };
    return {{"version", IBWEAVE_VERSION},
            {"hosts", report.brief.hosts},
            {"radix", report.brief.radix},
            {"rails", report.brief.rails},
            {"rate", report.rate ? Json(report.rate->name()) : Json()},
            {"qos", report.qos},
            {"designs", json_of_each(report.designs, design_json)}};
}

std::string designs_svg(const DesignReport& report) {
    report::Chart chart{.title = fmt::format("{} on switches of {} ports",
                                             counted(report.brief.hosts, "host"), report.brief.radix),
                        .x_label = report.designs.front().cost ? "cost" : "switches",
                        .y_label = "all-to-all, % of line rate",
                        .lines = {{"unbeaten", "#8c959f", {}, report::Stroke::Dashed}},
                        .least_extent = {0, 100}};
    for (std::size_t i = 0; i < report.designs.size(); ++i) {
        const Design& design = report.designs[i];
        const report::Datum point{design.cost.value_or(design.switches), 100 * design.all_to_all};
        if (design.is_unbeaten) chart.lines.front().points.push_back(point);
        auto family = std::ranges::find(chart.lines, design.family, &report::Series::name);
        if (family == chart.lines.end())
            family = chart.lines.insert(
                family,
                {design.family, report::series_colour(chart.lines.size() - 1), {}, report::Stroke::None});
        family->points.emplace_back(point).label = design.is_unbeaten ? std::to_string(i + 1) : "";
    }
    return report::charts_svg({chart});
}

}  // namespace ibweave
