#include "formats/text/columns.h"

#include <algorithm>

namespace ibweave {
namespace {

// The first quote that the separator follows, or else the end.
std::size_t closing_quote(std::string_view text, char separator) {
    for (std::size_t at = text.find('"', 1); at != std::string_view::npos; at = text.find('"', at + 1)) {
        std::size_t next = at + 1;
        while (next < text.size() && text[next] == ' ') ++next;
        if (next == text.size() || text[next] == separator) return at;
    }
    return text.size();
}

}  // namespace

Column find_column(const std::vector<std::string>& headings, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
        const auto found = std::ranges::find(headings, name_key(name), name_key);
        if (found != headings.end()) return found - headings.begin();
    }
    return std::nullopt;
}

void Columns::name_columns(char separator) {
    separator_ = separator;
    split_cells(false);
    names_.clear();
    for (std::size_t column = 0; column < cells_.size(); ++column) names_.push_back(name_key(text(column)));
    while (!names_.empty() && names_.back().empty()) names_.pop_back();
}

Column Columns::need(std::initializer_list<std::string_view> names) const {
    const Column column = find(names);
    if (!column)
        lines_.fail("no column is called \"{}\"; give the file as ibdiagnet wrote it", *names.begin());
    return column;
}

void Columns::split() {
    split_cells(false);
    // A description can hold a quote and then the separator, which makes too many cells.
    const auto is_filled = [](std::string_view cell) { return !cell.empty(); };
    if (cells_.size() > names_.size() && std::any_of(cells_.begin() + names_.size(), cells_.end(), is_filled))
        split_cells(true);
}

void Columns::split_cells(bool to_last_quote) {
    cells_.clear();
    for (std::string_view left = lines_.line();;) {
        while (left.starts_with(' ')) left.remove_prefix(1);
        std::size_t end = 0;
        if (left.starts_with('"')) end = to_last_quote ? left.rfind('"') : closing_quote(left, separator_);
        while (end < left.size() && left[end] != separator_) ++end;
        cells_.push_back(left.substr(0, end));
        if (end == left.size()) return;
        left.remove_prefix(end + 1);
    }
}

bool Columns::is_whole() const {
    const std::string_view last = trimmed(cells_.back());
    return cells_.size() >= names_.size() && (!last.starts_with('"') || unquoted(last).size() < last.size());
}

std::string_view Columns::text(Column column) const {
    if (!column || *column >= cells_.size()) return {};
    const std::string_view cell = trimmed(cells_[*column]);
    return cell.starts_with('"') ? unquoted(cell) : cell;
}

}  // namespace ibweave
