// A list in words that stays short, however many items it has.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/counts.h"

namespace ibweave {

struct ListMarks {
    std::string_view between = ", ", before_rest = " ";
};

// "a, b, c and 12 more". Only the first `most` items are worded.
template <class Item, class Words>
std::string first_few(const std::vector<Item>& items, std::size_t most, const Words& words_of,
                      ListMarks marks = {}) {
    std::string text;
    for (std::size_t i = 0; i < std::min(most, items.size()); ++i)
        text.append(i == 0 ? "" : marks.between).append(words_of(items[i]));
    if (items.size() > most)
        text.append(marks.before_rest).append("and " + count_text(items.size() - most) + " more");
    return text;
}

}  // namespace ibweave
