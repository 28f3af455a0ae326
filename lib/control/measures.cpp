#include "control/measures.h"

#include <fmt/format.h>

#include <algorithm>

namespace ibweave::control {

bool ControlOptions::allow(std::string_view word) {
    const std::size_t remedy = std::ranges::find(kRemedyNames, word) - kRemedyNames.begin();
    if (remedy < allows.size()) allows[remedy] = true;
    const bool is_known = remedy < allows.size() || word == "advise";
    is_on |= is_known;
    return is_known || word == "off";
}

std::string ControlOptions::words() const {
    std::vector<const char*> names;
    for (std::size_t remedy = 0; remedy < allows.size(); ++remedy) {
        if (allows[remedy]) names.push_back(kRemedyNames[remedy]);
    }
    return !is_on ? "off" : names.empty() ? "advise" : fmt::format("{}", fmt::join(names, ","));
}

std::string Action::text() const {
    constexpr std::array<const char*, kStepNames.size()> kOpenings{
        "would", "does not", "decides to", "takes back the decision to", "no longer needs to"};
    return fmt::format("{} {}: {}", kOpenings[raw(step)], deed, evidence);
}

}  // namespace ibweave::control
