// A table whose columns go by name, as ibdiagnet writes it: text is in double quotes, with nothing escaped.
#pragma once

#include <initializer_list>
#include <vector>

#include "formats/text/line_reader.h"

namespace ibweave {

// Empty for a column that the table lacks, whose cells are all empty.
using Column = std::optional<std::size_t>;

// The column with the first of `names` that is among the headings, whatever its letter case, blanks and
// underscores.
Column find_column(const std::vector<std::string>& headings, std::initializer_list<std::string_view> names);

class Columns {
public:
    explicit Columns(const LineReader& lines) : lines_(lines) {}

    // Takes the present line as the names of the columns.
    void name_columns(char separator);
    Column find(std::initializer_list<std::string_view> names) const { return find_column(names_, names); }
    // Likewise, but fails when there is none.
    Column need(std::initializer_list<std::string_view> names) const;

    // In lower case, without blanks and underscores.
    const std::vector<std::string>& names() const { return names_; }

    // Takes the present line as a row. Its cells are valid until the reader moves on.
    void split();
    // Whether the row reaches the last column, and closes its quotes.
    bool is_whole() const;
    // Without blanks and quotes.
    std::string_view text(Column column) const;
    // Each is empty unless the whole cell is a number, and so for "N/A" and "-1". A number is hexadecimal
    // only after 0x.
    Number number(Column column) const { return Scanner(text(column)).only(&Scanner::number); }
    Number hex(Column column) const { return Scanner(text(column)).only(&Scanner::hex); }

private:
    void split_cells(bool to_last_quote);

    const LineReader& lines_;
    char separator_ = ',';
    std::vector<std::string> names_;
    std::vector<std::string_view> cells_;
};

}  // namespace ibweave
