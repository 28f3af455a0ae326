// The report's lists of cables and ports.
#include <algorithm>
#include <cmath>

#include "fabric/counts.h"
#include "fabric/names.h"
#include "report/layout.h"
#include "report/markup.h"
#include "report/page_parts.h"

namespace ibweave::report {
namespace {

constexpr std::size_t kRowsInView = 12;
constexpr std::size_t kBusiestLinksListed = 50;

std::string described(const Node& node, Guid guid) {
    return fmt::format("{} <small>{}</small>", escaped(node.description), guid_text(guid));
}

std::string titled_table(const std::string& title, const std::vector<Column>& columns,
                         const std::vector<Row>& rows) {
    return rows.empty() ? "" : fmt::format("<h3>{}</h3>\n{}", title, html_table(columns, rows));
}

Row cable_row(const Side& side, ChannelId id) {
    return {port_link(side, id), far_end_link(side, id), side.survey.fabric->cable_of(id).rate.name()};
}

std::string cables_table(const Side& side, std::string_view noun, const std::vector<ChannelId>& cables) {
    std::vector<Row> rows;
    rows.reserve(cables.size());
    for (const ChannelId id : cables) rows.push_back(cable_row(side, id));
    return titled_table(counted(rows.size(), noun), {{"From"}, {"To"}, {"Rate"}}, rows);
}

}  // namespace

std::string html_table(const std::vector<Column>& columns, const std::vector<Row>& rows) {
    const auto alignment = [&](std::size_t column) {
        return columns[column].numeric ? R"( class="number")" : "";
    };
    const auto table_of = [&](std::size_t first, std::size_t end) {
        std::string out = "<table><tr>";
        for (std::size_t column = 0; column < columns.size(); ++column) {
            append(out, "<th{}>{}</th>", alignment(column), columns[column].heading);
        }
        for (std::size_t row = first; row < end; ++row) {
            out += "</tr>\n<tr>";
            for (std::size_t column = 0; column < columns.size(); ++column) {
                append(out, "<td{}>{}</td>", alignment(column), rows[row][column]);
            }
        }
        return out + "</tr></table>\n";
    };
    if (rows.size() <= kRowsInView + 4) return table_of(0, rows.size());
    return fmt::format("{}<details><summary>{} more</summary>{}</details>\n", table_of(0, kRowsInView),
                       count_text(rows.size() - kRowsInView), table_of(kRowsInView, rows.size()));
}

std::string switch_link(const Side& side, SwitchId id) {
    const Node& node = side.survey.fabric->switch_node(id);
    return fmt::format(R"(<a href="#{}-{}">{}</a>)", side.figure_id, id, described(node, node.guid));
}

std::string port_link(const Side& side, ChannelId id) {
    const Channel& channel = side.survey.fabric->channels()[id];
    return fmt::format("{} port&nbsp;{}", switch_link(side, channel.from), raw(channel.port));
}

std::string far_end_link(const Side& side, ChannelId id) {
    const Fabric& fabric = *side.survey.fabric;
    const Channel& channel = fabric.channels()[id];
    if (channel.joins_switches()) return port_link(side, channel.reverse);
    return described(fabric.endpoint_node(channel.endpoint), fabric.endpoints()[channel.endpoint].guid);
}

std::string side_heading(const Side& side) {
    return side.label.empty() ? "" : fmt::format("<h3>{}</h3>\n", side.label);
}

std::string loop_table(const Side& side, const CreditLoop& loop) {
    std::vector<Row> rows;
    for (const ChannelVl& channel_vl : loop) {
        rows.push_back({port_link(side, channel_vl.channel), far_end_link(side, channel_vl.channel),
                        fmt::to_string(raw(channel_vl.vl))});
    }
    return "<p class=\"note\">Each lane waits for the next, and the last for the first.</p>\n" +
           html_table({{"From"}, {"To"}, {"VL", true}}, rows);
}

std::string busiest_links(const Side& side) {
    const Routing& routing = *side.survey.routing;
    const std::vector<double>& load = routing.weighted_load;
    std::vector<ChannelId> loaded;
    for (ChannelId id{0}; id < load.size(); ++id) {
        if (load[id] > 0) loaded.push_back(id);
    }
    if (loaded.empty()) return "<p>No host traffic passes between switches.</p>\n";
    std::stable_sort(loaded.begin(), loaded.end(),
                     [&](ChannelId a, ChannelId b) { return load[a] > load[b]; });
    const std::size_t at_peak = std::count(load.begin(), load.end(), load[loaded.front()]);
    loaded.resize(std::min(loaded.size(), kBusiestLinksListed));

    std::vector<Row> rows;
    for (const ChannelId id : loaded) {
        Row& row = rows.emplace_back(cable_row(side, id));
        row.push_back(count_text(std::round(routing.verdict.load[id])));
        row.push_back(fmt::format(R"({:.2f}<span class="swatch" style="background:{}"></span>)",
                                  routing.times_bound(load[id]), kLoadBands[routing.band(load[id])].colour));
    }
    return fmt::format("<p class=\"note\">{} at the peak load.</p>\n", counted(at_peak, "link")) +
           html_table({{"From"}, {"To"}, {"Rate"}, {"Host pairs", true}, {"Over the bound", true}}, rows);
}

std::string cabling_tables(const Side& side) {
    const Survey& survey = side.survey;
    std::vector<Row> missing;
    for (const MissingCable& gap : survey.shape.miscabling.missing) {
        missing.push_back({switch_link(side, gap.a), switch_link(side, gap.b), count_text(gap.count)});
    }
    std::vector<Row> slow;
    for (const SlowCable& cable : survey.slow_cables) {
        slow.emplace_back(cable_row(side, cable.channel)).push_back(cable.usual.name());
    }
    std::string out = titled_table(counted(survey.missing_cable_count(), "missing cable"),
                                   {{"Between"}, {"And"}, {"Cables", true}}, missing) +
                      titled_table(counted(slow.size(), "slow cable"),
                                   {{"From"}, {"To"}, {"Rate"}, {"Usual there"}}, slow) +
                      cables_table(side, "unhealthy cable", survey.unhealthy_cables) +
                      cables_table(side, "unexpected cable", survey.shape.miscabling.surplus);
    if (!has_structure(survey.shape)) {
        return (out.empty() ? "<p>No cable is slow.</p>\n" : out) +
               "<p class=\"note\">Missing cables are known only in a recognised topology.</p>\n";
    }
    return out.empty() ? "<p>No cable is missing, slow or unexpected.</p>\n" : out;
}

}  // namespace ibweave::report
