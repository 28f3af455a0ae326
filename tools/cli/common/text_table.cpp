#include "tools/cli/common/text_table.h"

#include <fmt/format.h>

#include <algorithm>

namespace ibweave {

std::string text_table(const std::vector<TextRow>& rows, std::size_t left_columns, bool ends_in_words) {
    std::vector<std::size_t> widths;
    for (const TextRow& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i + ends_in_words < row.size(); ++i)
            widths[i] = std::max(widths[i], row[i].size());
    }
    std::string text;
    for (const TextRow& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            const bool is_left = i < left_columns || i + ends_in_words >= row.size();
            text += is_left ? fmt::format("{:<{}}  ", row[i], widths[i])
                            : fmt::format("{:>{}}  ", row[i], widths[i]);
        }
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

}  // namespace ibweave
