#include "formats/lists/hostlist.h"

#include "base/counts.h"
#include "base/error.h"
#include "fabric/names.h"
#include "formats/text/scanner.h"

namespace ibweave {
namespace {

[[noreturn]] void refuse_hostlist(std::string_view part, std::string_view cause) {
    constexpr std::size_t kShown = 60;
    throw Error("\"{}{}\" {}", printable(part.substr(0, kShown)), part.size() > kShown ? "..." : "", cause);
}

// How many more names the list may have.
struct Room {
    std::size_t left, limit;
};

[[noreturn]] void refuse_host_count(std::string_view part, Room room) {
    refuse_hostlist(part, fmt::format("takes the list above the limit of {} names; correct the range",
                                      count_text(room.limit)));
}

// From "08-10,12". Numbers are as wide as the first of their range.
std::vector<std::string> numbers_of(std::string_view ranges, std::string_view name, Room room) {
    std::vector<std::string> numbers;
    for (Scanner rest(ranges);;) {
        const std::size_t width = std::min(rest.rest().find_first_not_of("0123456789"), rest.rest().size());
        const Number first = rest.decimal();
        const Number last = rest.eat("-") ? rest.decimal() : first;
        if (!first || !last || *last < *first || width > kLongestHostName)
            refuse_hostlist(name, "has a bad range; write rising numbers, as in n[08-10,12]");
        if (*last - *first >= room.left - numbers.size()) refuse_host_count(name, room);
        for (std::uint64_t step = 0; step <= *last - *first; ++step)
            numbers.push_back(fmt::format("{:0{}}", *first + step, width));
        if (rest.done()) return numbers;
        if (!rest.eat(",")) refuse_hostlist(name, "has a bad range; part its numbers by commas");
    }
}

std::vector<std::string> names_of(std::string_view name, Room room) {
    if (room.left == 0) refuse_host_count(name, room);
    std::vector<std::string> names{""};
    for (std::string_view rest = name; !rest.empty();) {
        const std::size_t open = std::min(rest.find('['), rest.size()), close = rest.find(']');
        const bool has_bracket = open < rest.size();
        if (has_bracket ? close == std::string_view::npos || close < open : close != std::string_view::npos)
            refuse_hostlist(name, "has a bracket without its partner; the list may be cut short");
        const std::vector<std::string> numbers =
            has_bracket ? numbers_of(rest.substr(open + 1, close - open - 1), name,
                                     {room.left / names.size(), room.limit})
                        : std::vector<std::string>{""};
        std::vector<std::string> longer;
        for (const std::string& start : names) {
            for (const std::string& number : numbers) {
                if (longer.emplace_back(start).append(rest.substr(0, open)).append(number).size() >
                    kLongestHostName)
                    refuse_hostlist(name, fmt::format("is longer than a host name's {} bytes; correct it",
                                                      kLongestHostName));
            }
        }
        names = std::move(longer);
        rest.remove_prefix(has_bracket ? close + 1 : rest.size());
    }
    return names;
}

}  // namespace

std::vector<std::string> expand_hostlist(std::string_view list, std::size_t most) {
    std::vector<std::string> hosts;
    bool is_in_bracket = false;
    for (std::size_t start = 0, end = 0; end <= list.size(); ++end) {
        if (end < list.size()) {
            is_in_bracket = list[end] == '[' || (is_in_bracket && list[end] != ']');
            if (is_in_bracket || (list[end] != ',' && !is_blank(list[end]))) continue;
        }
        if (end > start) {
            for (std::string& name : names_of(list.substr(start, end - start), {most - hosts.size(), most}))
                hosts.push_back(std::move(name));
        }
        start = end + 1;
    }
    return hosts;
}

}  // namespace ibweave
