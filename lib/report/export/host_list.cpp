#include "report/export/host_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "fabric/names.h"

namespace ibweave::report {
namespace {

constexpr std::size_t kMostRangeDigits = 9;

// "01-03,07"
std::string number_ranges(const std::vector<std::string>& numbers) {
    const auto follows = [](const std::string& next, const std::string& last) {
        return next == fmt::format("{:0{}}", std::stoul(last) + 1, last.size());
    };
    std::vector<std::string> ranges;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && follows(numbers[last + 1], numbers[last])) ++last;
        ranges.push_back(first == last ? numbers[first] : numbers[first] + "-" + numbers[last]);
    }
    return fmt::format("{}", fmt::join(ranges, ","));
}

}  // namespace

std::string host_list(std::vector<std::string> names) {
    std::sort(names.begin(), names.end(), in_name_order);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    std::vector<std::string> parts;
    std::map<std::string, std::vector<std::string>> numbers_by_stem;
    for (const std::string& name : names) {
        const std::size_t stem = name.find_last_not_of("0123456789") + 1;
        if (stem == name.size() || name.size() - stem > kMostRangeDigits) {
            parts.push_back(name);
        } else {
            numbers_by_stem[name.substr(0, stem)].push_back(name.substr(stem));
        }
    }
    for (const auto& [stem, numbers] : numbers_by_stem) {
        parts.push_back(numbers.size() == 1 ? stem + numbers[0]
                                            : fmt::format("{}[{}]", stem, number_ranges(numbers)));
    }
    std::sort(parts.begin(), parts.end(), in_name_order);
    return fmt::format("{}", fmt::join(parts, ","));
}

}  // namespace ibweave::report
