// The sections of the report, as HTML.
#pragma once

#include <string>
#include <vector>

#include "analysis/diff/diff.h"
#include "report/page/page_tables.h"
#include "report/summary.h"

namespace ibweave::report {

// `with_cabling`: the page has cabling_tables() of this side.
std::string verdict_card(const Side& side, bool with_cabling);

// These need tables, and are empty where there is nothing to show.
std::string figures_table(const std::vector<Side>& sides);
std::string load_histograms(const std::vector<Side>& sides);
std::string lost_packets(const Side& side);
std::string credit_loops(const Side& side);
std::string loop_table(const Side& side, const CreditLoop& loop);
std::string busiest_links(const Side& side);
std::string jobs_table(const Side& side);

std::string changes_list(const Side& before, const Side& after, const TablesDiff& diff);
std::string changed_parts(const Side& before, const Side& after, const FabricDiff& diff);

std::string counter_tables(const Side& side);
std::string cabling_tables(const Side& side);
std::string partition_tables(const Side& side);
std::string finding_anchor(const Side& side, const Finding& finding);
// Under its title and anchor. Without `table`, a row for each fault, in words.
std::string finding_section(const Side& side, const Finding& finding, std::string table = "");

}  // namespace ibweave::report
