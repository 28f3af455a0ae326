#include "formats/text/spreadsheet.h"

#include "formats/text/node_text.h"

namespace ibweave {
namespace {

// The apostrophe is among them, so that a name which starts with one is read back whole.
bool needs_apostrophe(std::string_view text) {
    return text.find_first_of("=+-@'") == 0;
}

std::string plain_cell(std::string_view cell) {
    cell = trimmed(cell);
    if (cell.starts_with('\'') && needs_apostrophe(cell.substr(1))) return std::string(cell.substr(1));
    if (cell.size() > 2 && cell.starts_with("=\"") && cell.ends_with('"')) cell = unquoted(cell.substr(1));
    return std::string(cell);
}

class RowSplitter {
public:
    explicit RowSplitter(char separator) : separator_(separator) {}

    void add(std::string_view text) {
        for (std::size_t at = 0; at < text.size(); ++at) {
            const char byte = text[at];
            if (byte == '"' && in_quotes_ && text.substr(at + 1).starts_with('"')) {
                cells_.back() += text[++at];
            } else if (byte == '"' && (in_quotes_ || cells_.back().empty())) {
                in_quotes_ = !in_quotes_;
            } else if (byte == separator_ && !in_quotes_) {
                cells_.emplace_back();
            } else if (!is_blank(byte) || !cells_.back().empty()) {
                cells_.back() += byte;
            }
        }
    }

    bool in_quotes() const { return in_quotes_; }

    std::vector<std::string> finish() {
        for (std::string& cell : cells_) cell = plain_cell(cell);
        return std::move(cells_);
    }

private:
    char separator_;
    bool in_quotes_ = false;
    std::vector<std::string> cells_{""};
};

}  // namespace

std::string spreadsheet_cell(std::string_view text) {
    std::string cell(trimmed(one_line(text)));
    if (needs_apostrophe(cell)) cell.insert(0, "'");
    if (cell.find_first_of(",;\"") == std::string::npos) return cell;
    std::string in_quotes = "\"";
    for (const char byte : cell) in_quotes.append(byte == '"' ? 2 : 1, byte);
    return in_quotes + '"';
}

std::vector<std::string> spreadsheet_cells(std::string_view line, char separator) {
    RowSplitter row(separator);
    row.add(line);
    return row.finish();
}

std::vector<std::string> read_spreadsheet_row(LineReader& lines, char separator) {
    RowSplitter row(separator);
    // Where tabs separate, those at the start stand for empty cells.
    row.add(lines.indent());
    row.add(lines.line());
    const unsigned first_line = lines.number();
    for (std::size_t bytes = 0; row.in_quotes(); bytes += lines.line().size() + 1) {
        if (bytes > kMaxLineBytes || !lines.next())
            throw Error("{}: a quote is opened and not closed; close or remove it", lines.place(first_line));
        row.add(" ");
        row.add(lines.line());
    }
    return row.finish();
}

}  // namespace ibweave
