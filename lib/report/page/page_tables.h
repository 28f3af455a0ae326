// What the page's sections are made of: tables, and links into the drawing.
#pragma once

#include <string>
#include <vector>

#include "report/survey.h"

namespace ibweave::report {

// A survey as the page shows it.
struct Side {
    const Survey& survey;
    std::string label;  // "Before" or "After"; empty when it is the only one
    std::string id;     // of its drawing, and the start of each other id that it has
    Findings findings = survey.findings();

    std::string anchor(std::string_view name) const { return id + "-" + std::string(name); }
};

struct Column {
    enum class Kind { Text, Word, Number };  // only text wraps

    std::string heading;
    Kind kind = Kind::Text;
};

// Cells are HTML. Rows past the first few are folded away, and those past a limit left out.
using Row = std::vector<std::string>;
std::string html_table(const std::vector<Column>& columns, const std::vector<Row>& rows);
Row with_cells(Row row, const Row& more);

template <class Item, class MakeRow>
std::vector<Row> rows_of(const std::vector<Item>& items, const MakeRow& make_row) {
    std::vector<Row> rows;
    rows.reserve(items.size());
    for (const Item& item : items) rows.push_back(make_row(item));
    return rows;
}

std::string titled(std::string_view anchor, std::string_view title, std::string_view html);
std::string bullet_list(const std::vector<std::string>& items);
std::string note_of(std::string_view html);
std::string link_to(std::string_view anchor, std::string_view html);

// Description and GUID.
std::string node_cell(const Node& node);
// The same, with a link to the node in the side's drawing.
std::string node_cell(const Side& side, NodeId id);
std::string cable_link(const Side& side, CableId id, std::string_view html);

// From, its port, to, its port and the rate, and then `more`.
std::vector<Column> cable_columns(const std::vector<Column>& more = {});
// The ports link to the cable in the side's drawing.
Row cable_row(const Side& side, CableId id);
// In the direction of the channel.
Row cable_row(const Side& side, ChannelId id);
// From that side of the cable.
Row cable_row(const Side& side, SideId id);

std::string nodes_table(const Side& side, const std::vector<NodeId>& nodes);

template <class Id>
std::string cables_table(const Side& side, const std::vector<Id>& cables) {
    return html_table(cable_columns(), rows_of(cables, [&](Id id) { return cable_row(side, id); }));
}

}  // namespace ibweave::report
