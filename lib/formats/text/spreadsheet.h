// CSV as spreadsheets read and save it: RFC 4180, with any separator.
#pragma once

#include <string>
#include <vector>

#include "formats/text/line_reader.h"

namespace ibweave {

// One cell of untrusted text, which no spreadsheet takes for a formula.
std::string spreadsheet_cell(std::string_view text);

// The cells of one line, without their quotes, the blanks round them, or what keeps them from being formulas.
std::vector<std::string> spreadsheet_cells(std::string_view line, char separator);
// Likewise for the row that starts at the present line. It reads on where a quoted cell has line breaks.
std::vector<std::string> read_spreadsheet_row(LineReader& lines, char separator);

}  // namespace ibweave
