// The parameters of a model, which asks for each by name. A bad value throws Error.
#pragma once

#include <string_view>

#include "formats/opensm_conf.h"

namespace ibweave::sim {

class Settings {
public:
    explicit Settings(const std::vector<ConfSetting>& given) : given_(given) {}

    // In the order given.
    std::vector<std::string> values(std::string_view key);
    // Each takes the last value, or `usual` if there is none.
    double number(std::string_view key, double usual, double lowest, double highest);
    std::string choice(std::string_view key, std::string_view usual,
                       const std::vector<std::string_view>& choices);
    bool is_on(std::string_view key) { return choice(key, "on", {"on", "off"}) == "on"; }

    void refuse_unread(std::string_view model) const;

private:
    const std::vector<ConfSetting>& given_;
    std::vector<std::string> read_;
};

// From "KEY=VALUE".
ConfSetting setting_from(std::string_view text);

[[noreturn]] void refuse_setting(std::string_view key, std::string_view value, std::string_view remedy);

}  // namespace ibweave::sim
