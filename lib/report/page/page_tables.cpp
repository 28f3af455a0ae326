#include "report/page/page_tables.h"

#include <algorithm>

#include "base/counts.h"
#include "fabric/listed_guids.h"
#include "fabric/names.h"
#include "report/arrangement.h"
#include "report/markup.h"
#include "report/summary.h"

namespace ibweave::report {
namespace {

constexpr std::size_t kRowsInView = 12;
constexpr std::size_t kMostRows = 2000;

std::string table_row(std::string_view tag, const std::vector<Column>& columns, const Row& cells) {
    std::string out = "<tr>";
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const Column::Kind kind = columns[column].kind;
        append(out, "<{0}{1}>{2}</{0}>", tag,
               kind == Column::Kind::Number ? R"( class="number")"
               : kind == Column::Kind::Word ? R"( class="word")"
                                            : "",
               cells[column]);
    }
    return out + "</tr>\n";
}

// assets/links.js follows these. A fabric without a switch has no drawing.
std::string drawing_link(const Side& side, std::string_view kind, std::uint32_t index,
                         std::string_view html) {
    if (side.survey.fabric->switches().empty()) return std::string(html);
    return link_to(side.anchor(fmt::format("{}-{}", kind, index)), html);
}

Row row_between(const Side& side, CableId id, CableEnd from, CableEnd to) {
    const FabricPlan& plan = side.survey.fabric->plan();
    Row row;
    for (const CableEnd end : {from, to}) {
        row.push_back(node_cell(side, end.node));
        row.push_back(cable_link(side, id, escaped(port_words(plan.nodes[end.node], end.port))));
    }
    row.push_back(rate_words(plan.cables[id].rate));
    return row;
}

}  // namespace

std::string html_table(const std::vector<Column>& columns, const std::vector<Row>& rows) {
    const std::size_t listed = std::min(rows.size(), kMostRows);
    const std::size_t in_view = listed <= kRowsInView + 4 ? listed : kRowsInView;
    std::string out = R"(<div class="table"><table>)";
    Row headings;
    for (const Column& column : columns) headings.push_back(column.heading);
    if (std::ranges::any_of(headings, [](const std::string& heading) { return !heading.empty(); }))
        append(out, "<thead>{}</thead>", table_row("th", columns, headings));
    for (std::size_t row = 0; row < listed; ++row) {
        if (row == in_view) out += R"(<tbody class="more">)";
        out += table_row("td", columns, rows[row]);
    }
    out += "</table>";
    if (in_view < listed)
        append(out, "<details><summary>{} more</summary></details>", count_text(listed - in_view));
    if (listed < rows.size())
        out += note_of(counted(rows.size() - listed, "more row is", "more rows are") + " left out.");
    return out + "</div>\n";
}

Row with_cells(Row row, const Row& more) {
    row.insert(row.end(), more.begin(), more.end());
    return row;
}

std::string titled(std::string_view anchor, std::string_view title, std::string_view html) {
    return fmt::format("<div id=\"{}\">{}\n{}</div>\n", anchor,
                       title.empty() ? "" : fmt::format("<h3>{}</h3>", title), html);
}

std::string bullet_list(const std::vector<std::string>& items) {
    return items.empty() ? "" : fmt::format("<ul><li>{}</li></ul>", fmt::join(items, "</li>\n<li>"));
}

std::string note_of(std::string_view html) {
    return fmt::format("<p class=\"note\">{}</p>\n", html);
}

std::string link_to(std::string_view anchor, std::string_view html) {
    return fmt::format(R"(<a href="#{}">{}</a>)", anchor, html);
}

std::string node_cell(const Node& node) {
    return fmt::format(R"(<span class="name">{}</span> <small>{}</small>)", escaped(node.description),
                       is_from_list(node.guid) ? "" : guid_text(node.guid));
}

std::string node_cell(const Side& side, NodeId id) {
    return drawing_link(side, "node", id, node_cell(side.survey.fabric->plan().nodes[id]));
}

std::string cable_link(const Side& side, CableId id, std::string_view html) {
    return drawing_link(side, "cable", id, html);
}

std::vector<Column> cable_columns(const std::vector<Column>& more) {
    std::vector<Column> columns{{"From"},
                                {"Port", Column::Kind::Word},
                                {"To"},
                                {"Port", Column::Kind::Word},
                                {"Rate", Column::Kind::Word}};
    columns.insert(columns.end(), more.begin(), more.end());
    return columns;
}

Row cable_row(const Side& side, CableId id) {
    const auto [from, to] = switch_first(side.survey.fabric->plan(), id);
    return row_between(side, id, from, to);
}

Row cable_row(const Side& side, ChannelId id) {
    const Fabric& fabric = *side.survey.fabric;
    const Channel& channel = fabric.channels()[id];
    const Cable& cable = fabric.cable_of(id);
    const CableEnd from{fabric.switches()[channel.from].node, channel.port};
    return row_between(side, channel.cable, from, cable.a == from ? cable.b : cable.a);
}

Row cable_row(const Side& side, SideId id) {
    const Cable& cable = side.survey.fabric->plan().cables[cable_at(id)];
    return id % 2 == 0 ? row_between(side, cable_at(id), cable.a, cable.b)
                       : row_between(side, cable_at(id), cable.b, cable.a);
}

std::string nodes_table(const Side& side, const std::vector<NodeId>& nodes) {
    return html_table({{"Node"}, {"Kind", Column::Kind::Word}}, rows_of(nodes, [&](NodeId id) {
                          const bool is_switch = switch_of(*side.survey.fabric, id) != kNone;
                          return Row{node_cell(side, id), is_switch ? "switch" : "adapter"};
                      }));
}

}  // namespace ibweave::report
