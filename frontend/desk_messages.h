// What the tool asks of the plugin, and what comes back. Each is one line of JSON.
#pragma once

#include <string>
#include <vector>

#include "inputs/json_text.h"

namespace ibweave {

struct DeskRequest {
    static constexpr unsigned kLongestTimeout = 24 * 3600;

    std::string command{};             // the subcommand's name
    std::vector<std::string> names{};  // the parts, or the folder
    std::string reason{};
    bool force = false;
    bool allow_loss = false;
    bool dry_run = false;
    unsigned timeout = 300;  // seconds
};

struct DeskAnswer {
    enum class Kind : std::uint8_t { Done, Refused, BadInput, Preview };  // more follows a preview

    Kind kind = Kind::Done;
    std::vector<std::string> lines{};
    nlohmann::json result = nlohmann::json::object();
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DeskRequest, command, names, reason, force, allow_loss,
                                                dry_run, timeout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeskAnswer, kind, lines, result)

}  // namespace ibweave
