// The sections of the report, as HTML.
#pragma once

#include <string>
#include <vector>

#include "analysis/diff/diff.h"
#include "report/survey.h"

namespace ibweave::report {

// A survey as the page shows it.
struct Side {
    const Survey& survey;
    std::string label;  // "Before" or "After"; empty when it is the only one
    std::string figure_id;
};

struct Column {
    std::string heading;
    bool numeric = false;
};

// Cells are HTML. Rows past the first few are folded away.
using Row = std::vector<std::string>;
std::string html_table(const std::vector<Column>& columns, const std::vector<Row>& rows);
// Each links to the switch in the side's drawing.
std::string switch_link(const Side& side, SwitchId id);
std::string port_link(const Side& side, ChannelId id);
// The port or the host at the other end of the cable.
std::string far_end_link(const Side& side, ChannelId id);
// "<h3>Before</h3>", or nothing.
std::string side_heading(const Side& side);

std::string verdict_card(const Side& side);
std::string figures_table(const std::vector<Side>& sides);
std::string changes_list(const Side& after, const TablesDiff& diff);
std::string loop_table(const Side& side, const CreditLoop& loop);
std::string busiest_links(const Side& side);
std::string cabling_tables(const Side& side);

}  // namespace ibweave::report
