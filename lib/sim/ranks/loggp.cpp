#include "sim/ranks/loggp.h"

#include "sim/settings.h"

namespace ibweave::sim {

LogGp LogGp::with(std::string_view changes) const {
    constexpr double kLongest = 1e7, kSlowestByte = 1000;
    std::vector<ConfSetting> given;
    while (!changes.empty()) {
        const std::string_view change = changes.substr(0, changes.find(','));
        given.push_back(setting_from(change));
        changes.remove_prefix(std::min(change.size() + 1, changes.size()));
    }
    Settings settings(given);
    const LogGp changed{settings.number("L", latency, 0, kLongest),
                        settings.number("o", overhead, 0, kLongest),
                        settings.number("g", gap, 0, kLongest),
                        settings.number("G", gap_per_byte, 0, kSlowestByte),
                        settings.number("O", overhead_per_byte, 0, kSlowestByte),
                        settings.number("S", eager_bytes, 0, 1e15)};
    settings.refuse_unread("LogGP");
    return changed;
}

}  // namespace ibweave::sim
