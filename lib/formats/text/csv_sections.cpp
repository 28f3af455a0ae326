#include "formats/text/csv_sections.h"

#include "fabric/names.h"

namespace ibweave {
namespace {

// A spreadsheet saves with any of these, and pads every line with them.
constexpr std::string_view kCsvSeparators = ",;\t";
constexpr std::string_view kCsvPadding = ",;\t\" ";

std::string_view csv_marker(std::string_view line, std::string_view prefix) {
    Scanner text(line);
    text.eat("\"");
    if (!text.eat(prefix)) return {};
    const std::string_view rest = text.rest();
    const std::size_t end = std::min(rest.find_first_of(kCsvPadding), rest.size());
    return rest.find_first_not_of(kCsvPadding, end) == std::string_view::npos ? rest.substr(0, end) : "";
}

}  // namespace

std::string_view csv_section_starting(std::string_view line) {
    return csv_marker(line, "start_");
}

bool CsvSections::next_section() {
    while (csv_section_starting(lines_.line()).empty()) {
        if (!is_open_) lines_.skip();
        if (!csv_marker(lines_.line(), "end_").empty()) is_open_ = false;
        if (!lines_.next()) return false;
    }
    name_ = csv_section_starting(lines_.line());
    is_open_ = true;
    has_columns_ = next_filled_line() && csv_section_starting(lines_.line()).empty();
    if (has_columns_) {
        const std::size_t at = lines_.line().find_first_of(kCsvSeparators);
        row_.name_columns(at == std::string_view::npos ? ',' : lines_.line()[at]);
    }
    return true;
}

bool CsvSections::next_filled_line() {
    while (is_open_ && lines_.next()) {
        const std::string_view line = lines_.line();
        if (!csv_marker(line, "end_").empty()) {
            is_open_ = false;
        } else if (line.find_first_not_of(kCsvPadding) != std::string_view::npos && !line.starts_with('#')) {
            return true;
        } else {
            lines_.skip();
        }
    }
    return false;
}

bool CsvSections::next_row() {
    const bool has_line = has_columns_ && next_filled_line();
    if (has_line && !lines_.ends_abruptly() && csv_section_starting(lines_.line()).empty()) {
        row_.split();
        return true;
    }
    if (is_open_)
        lines_.fail("the section {} has no end: it is truncated; capture it again", printable(name_));
    return false;
}

}  // namespace ibweave
