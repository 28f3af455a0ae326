// The sections of ibdiagnet2.db_csv, whatever they hold:
//
//   START_LINKS
//   NodeGuid1,PortNum1,NodeGuid2,PortNum2
//   0x0002c90200000010,1,0x0002c90300000070,1
//   END_LINKS
#pragma once

#include "formats/text/columns.h"

namespace ibweave {

// The name of the section that the line starts, or nothing.
std::string_view csv_section_starting(std::string_view line);

class CsvSections {
public:
    // The reader's present line, if it has one, is the first to be looked at.
    explicit CsvSections(LineReader& lines) : lines_(lines), row_(lines) {}

    // Moves to the next section, past what is left of this one. False at the end of the file.
    bool next_section();
    bool is_called(std::string_view name) const { return same_but_for_case(name_, name); }
    // False when the file ended inside a section that next_section() passed over.
    bool is_closed() const { return !is_open_; }
    // The section's columns and, after next_row(), the cells of a row.
    const Columns& row() const { return row_; }
    // False when the section has no line at all, not even names for its columns.
    bool has_columns() const { return has_columns_; }
    // False at the end of the section. Fails if the file ends first.
    bool next_row();

private:
    // Moves to the next line of the section that holds something.
    bool next_filled_line();

    LineReader& lines_;
    Columns row_;
    std::string name_;
    bool is_open_ = false;
    bool has_columns_ = false;
};

}  // namespace ibweave
