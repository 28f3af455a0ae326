#include "sim/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/text/scanner.h"

namespace ibweave::sim {

void refuse_setting(std::string_view key, std::string_view value, std::string_view remedy) {
    throw Error("{} is \"{}\"; {}", key, printable(value), remedy);
}

ConfSetting setting_from(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos)
        throw Error("\"{}\" has no value; write KEY=VALUE", printable(text));
    return {std::string(trimmed(text.substr(0, equals))), std::string(trimmed(text.substr(equals + 1)))};
}

std::vector<std::string> Settings::values(std::string_view key) {
    read_.emplace_back(key);
    std::vector<std::string> found;
    for (const ConfSetting& setting : given_) {
        if (setting.key == key) found.push_back(setting.value);
    }
    return found;
}

double Settings::number(std::string_view key, double usual, double lowest, double highest) {
    for (const std::string& text : values(key)) {
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), usual);
        if (error != std::errc{} || end != text.data() + text.size() ||
            !(usual >= lowest && usual <= highest))
            refuse_setting(key, text, fmt::format("give a number from {} to {}", lowest, highest));
    }
    return usual;
}

std::string Settings::choice(std::string_view key, std::string_view usual,
                             const std::vector<std::string_view>& choices) {
    for (const std::string& text : values(key)) {
        const auto found = std::ranges::find_if(
            choices, [&](std::string_view each) { return same_but_for_case(each, text); });
        if (found == choices.end())
            refuse_setting(key, text, fmt::format("give {}", fmt::join(choices, " or ")));
        usual = *found;
    }
    return std::string(usual);
}

void Settings::refuse_unread(std::string_view model) const {
    for (const ConfSetting& setting : given_) {
        if (std::ranges::find(read_, setting.key) != read_.end()) continue;
        if (read_.empty())
            throw Error("the setting \"{}\" has no effect; choose a congestion control",
                        printable(setting.key));
        throw Error("{} has no setting \"{}\"; it has {}", model, printable(setting.key),
                    fmt::join(read_, ", "));
    }
}

}  // namespace ibweave::sim
