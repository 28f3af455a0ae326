#pragma once

#include <string>
#include <vector>

namespace ibweave {

using TextRow = std::vector<std::string>;

// The first `left_columns` are aligned on the left, and the others on the right. With `ends_in_words`, the
// last cell of each row is free text that takes no part in the widths.
std::string text_table(const std::vector<TextRow>& rows, std::size_t left_columns,
                       bool ends_in_words = false);

}  // namespace ibweave
